import { describe, expect, it } from 'vitest';
import type { CodeLens, InlayHint, MarkupContent } from 'vscode-languageserver';
import type { PinChoice, SkippedParams } from '../../server/src/lsp/glance-protocol';
import { startEditor } from './support/editor';

const [TASKS, VARS] = ['tasks/main.yml', 'vars/main.yml'];
const hosts = ['debian-12', 'ubuntu-24.04', 'rocky-9', 'opensuse-tumbleweed', 'flatcar'];
const ROLE = `
  #- defaults/main.yml
  ntp_enabled: false
  #- ${VARS}
  flavour: plain
  pkgs:
    apparmor:
      - "{{ ansible_facts.os_family == 'Debian' }}"
    chrony:
      - "{{ ntp_enabled }}"
    curl: []
    etcd:
      - "{{ ansible_facts.os_family == 'RedHat' }}"
      - "{{ 'etcd' in group_names }}"
    fancy:
      - "{{ flavour == 'fancy' }}"
    lucky:
      - "{{ lookup('env', 'LUCK') == 'yes' }}"
    pacman:
      - "{{ ansible_facts.os_family == 'Archlinux' }}"
  #- vars/Debian.yml
  service: ssh
  #- vars/other.yml
  service: sshd
  #- ${TASKS}
  - name: Load
    include_vars: { file: "{{ 'Debian' if ansible_facts.os_family == 'Debian' else 'other' }}.yml" }
  - name: Install
    package:
      name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}"
    when: ansible_facts.os_family != 'Flatcar'
  - name: Debian only
    when: ansible_facts.os_family == 'Debian'
    block:
      - name: Probe
        command: probe
        register: probe
      - name: React
        command: react
        when: probe.rc == 0 and 'x' in probe.stdout
      - include_tasks: debian.yml
  - name: Time
    include_tasks: time.yml
    when: ntp_enabled
  #- tasks/debian.yml
  - command: update
  #- tasks/time.yml
  - name: Sync
    command: sync
    when: ansible_facts.os_family == 'RedHat'
`;
const EVERYWHERE = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };

type Editor = Awaited<ReturnType<typeof startEditor>>;
const ask = (editor: Editor, path: string) =>
  editor.connection.sendRequest<InlayHint[]>('textDocument/inlayHint', { textDocument: { uri: editor.uri(path) }, range: EVERYWHERE });

/** Each hint after the text that it follows. */
async function hints(editor: Editor, path: string) {
  const textBefore = ({ position }: InlayHint) =>
    editor
      .document(path)
      .getText({ start: { ...position, character: 0 }, end: position })
      .trim();
  return (await ask(editor, path)).map((hint) => `${textBefore(hint)} «${hint.label}»`);
}

async function opened(path: string, settings = {}, fixture = ROLE) {
  const editor = await startEditor(fixture, { settings: { hosts, ...settings } });
  await editor.open(path);
  return editor;
}

describe('inlay hints', () => {
  it('say where each package applies', async () => {
    expect(await hints(await opened(VARS), VARS)).toEqual([
      'apparmor: «Debian, Ubuntu»',
      'chrony: «off by default: ntp_enabled»',
      'curl: [] «all but Flatcar»',
      'etcd: «Rocky · only in group etcd»',
      'fancy: «skipped because of flavour»',
      'lucky: «depends»',
      'pacman: «none of the 5 hosts»',
    ]);
  });

  it('say where each conditional task and block applies', async () => {
    expect(await hints(await opened(TASKS), TASKS)).toEqual([
      '- name: Install «all but Flatcar»',
      '- name: Debian only «Debian, Ubuntu»',
      '- name: React «Debian, Ubuntu · depends»',
      '- name: Time «off by default: ntp_enabled»',
    ]);
  });

  it('do not call a task dead that is behind an option', async () => {
    expect(await hints(await opened('tasks/time.yml'), 'tasks/time.yml')).toEqual(['- name: Sync «Rocky · off by default: ntp_enabled»']);
  });

  it('read the structured form', async () => {
    const editor = await opened(
      VARS,
      {},
      `
      #- defaults/main.yml
      want: false
      #- ${VARS}
      pkgs:
        a: { os: { families: [Debian] } }
        b: { enabled: "{{ want }}", os: { families: [RedHat] } }
    `,
    );
    expect((await ask(editor, VARS)).map(({ label }) => label)).toEqual(['Debian, Ubuntu', 'Rocky · off by default: want']);
  });

  it('have a tooltip that names every host', async () => {
    const [, chrony] = await ask(await opened(VARS), VARS);
    expect((chrony!.tooltip as MarkupContent).value).toBe('- Only with `ntp_enabled: true`: **all but Flatcar**\n- Skipped: **Flatcar**');
  });

  it('stay on their lines while the text is half typed', async () => {
    const editor = await opened(VARS);
    const before = await hints(editor, VARS);
    await editor.replace(VARS, '  curl', '  cups:\n    - "{{ \n  curl');
    expect(await hints(editor, VARS)).toEqual(before);
  });

  it('are asked for again when another file changes them', async () => {
    const editor = await opened(VARS);
    await editor.open('defaults/main.yml');
    await editor.diagnostics(VARS);
    const count = editor.sent('workspace/inlayHint/refresh').length;
    await editor.replace('defaults/main.yml', 'false', 'true');
    await editor.until(() => editor.sent('workspace/inlayHint/refresh').length > count || undefined);
    expect(await hints(editor, VARS)).toContain('chrony: «all but Flatcar»');
  });

  it('can give way to code lenses', async () => {
    const editor = await opened(TASKS, { inlayHints: false, codeLens: true });
    const [lens] = await editor.connection.sendRequest<CodeLens[]>('textDocument/codeLens', { textDocument: { uri: editor.uri(TASKS) } });
    expect(lens).toMatchObject({ range: { start: { line: 2 } }, command: { title: 'all but Flatcar', command: 'rolecast.showPlan' } });
    expect(await hints(editor, TASKS)).toEqual([]);
  });
});

describe('a pinned host', () => {
  /** The first line of each dimmed range. */
  async function dimmed(path: string, host: string, settings = {}, fixture = ROLE) {
    const editor = await opened(path, settings, fixture);
    await editor.connection.sendNotification('rolecast/pinHost', { host });
    const skipped: SkippedParams = await editor.until(() => editor.sent('rolecast/skipped')[0]);
    return skipped.wholeFile ? 'the file' : skipped.ranges.map((range) => editor.document(path).getText(range).split('\n')[0]);
  }

  it('dims the tasks, blocks and entries that it skips, and not what depends', async () => {
    expect(await dimmed(TASKS, 'rocky-9')).toEqual(['name: Debian only', 'name: Time']);
    expect(await dimmed(TASKS, 'debian-12')).toEqual(['name: Time']);
    expect(await dimmed(VARS, 'debian-12')).toEqual(['chrony:', 'etcd:', 'fancy:', 'pacman:']);
  });

  it('dims the files that it does not load', async () => {
    expect([await dimmed('vars/Debian.yml', 'rocky-9'), await dimmed('tasks/debian.yml', 'rocky-9')]).toEqual(['the file', 'the file']);
    expect([await dimmed('vars/Debian.yml', 'debian-12'), await dimmed('tasks/debian.yml', 'debian-12')]).toEqual([[], []]);
  });

  it('need not be one of the planned hosts', async () => {
    expect(await dimmed(TASKS, 'fedora-42')).toEqual(['name: Debian only', 'name: Time']);
  });

  it('does not dim a role that a playbook imports', async () => {
    expect(
      await dimmed(
        'site.yml',
        'rocky-9',
        {},
        `
      #- site.yml
      - hosts: all
        tasks:
          - { command: a, when: false }
          - import_role: { name: web }
      #- roles/web/tasks/main.yml
      - command: b
    `,
      ),
    ).toEqual(['{ command: a, when: false }']);
  });

  it('dims nothing when that is turned off', async () => {
    expect(await dimmed(TASKS, 'rocky-9', { dimSkipped: false })).toEqual([]);
  });

  it('is chosen from the planned hosts first', async () => {
    const editor = await opened(TASKS);
    const choices = await editor.connection.sendRequest<PinChoice[]>('rolecast/pinChoices', { uri: editor.uri(TASKS) });
    expect(choices.filter(({ planned }) => planned).map(({ id }) => id)).toEqual(hosts);
    expect(choices.map(({ id }) => id)).toContain('fedora-42');
  });
});
