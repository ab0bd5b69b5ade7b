import { describe, expect, it } from 'vitest';
import type { CodeAction, Range } from 'vscode-languageserver';
import { checkerOf } from '../../server/src/lsp/checker';
import type { Server } from '../../server/src/lsp/server';
import { FULL_CLIENT, startEditor } from './support/editor';

const [TASKS, VARS] = ['roles/web/tasks/main.yml', 'roles/web/vars/main.yml'];
const PROJECT = `
  #- ${TASKS}
  - name: Install 🚀
    package:
      name: "{{ web_package }}"
  #- ${VARS}
  web_package: nginx
  #- compose.yml
  services: {{ broken
`;
const settings = { hosts: ['debian-12', 'rocky-9'] };
const [QUOTED, UNQUOTED] = ['"{{ web_package }}"', '{{ web_package }}'];

type Editor = Awaited<ReturnType<typeof startEditor>>;
const actionsAt = (editor: Editor, path: string, range: Range, only?: string[]) =>
  editor.connection.sendRequest<CodeAction[]>('textDocument/codeAction', {
    textDocument: { uri: editor.uri(path) },
    range,
    context: { diagnostics: [], only },
  });
const settled = (editor: Editor) => editor.connection.sendRequest('rolecast/plan', { uri: editor.uri(TASKS) }).catch(() => undefined);

describe.each([
  ['a full client', FULL_CLIENT],
  ['a client without optional capabilities', {}],
])('with %s', (_, capabilities) => {
  it('publishes each version once, and a quick fix mends the text', async () => {
    const editor = await startEditor(PROJECT, { settings, capabilities });
    await editor.open(TASKS);
    expect(await editor.diagnostics(TASKS)).toEqual([]);
    await editor.replace(TASKS, QUOTED, UNQUOTED);
    const [diagnostic] = await editor.diagnostics(TASKS);
    expect(diagnostic).toMatchObject({
      source: 'rolecast',
      code: 'yaml-syntax',
      severity: 1,
      range: { start: { line: 2, character: 10 } },
    });
    expect(diagnostic!.codeDescription!.href).toMatch(/^file:.*\/docs\/rules\/yaml-syntax\.md$/);
    const [fix] = await actionsAt(editor, TASKS, diagnostic!.range);
    expect(fix).toMatchObject({ kind: 'quickfix', isPreferred: true, diagnostics: [diagnostic] });
    expect(Object.keys(fix!.edit!)).toEqual([capabilities === FULL_CLIENT ? 'documentChanges' : 'changes']);
    await editor.apply(fix!.edit!);
    expect(editor.document(TASKS).getText()).toContain(QUOTED);
    expect(await editor.diagnostics(TASKS)).toEqual([]);
    expect(editor.published(TASKS).map(({ version }) => version)).toEqual([1, 2, 3]);
  });
});

describe('diagnostics', () => {
  it.each(['#- site.yml\n  - hosts: all', '#- other.txt'])(
    'are made for ansible.cfg, which gets nothing that is meant for YAML: %s',
    async (more) => {
      const CONFIG = 'ansible.cfg';
      const editor = await startEditor(`${PROJECT}  ${more}\n  #- ${CONFIG}\n  [defaults]\n  forks = 9\n  stdout_callback = default`, {
        settings,
      });
      await editor.open(CONFIG);
      expect(await editor.diagnostics(CONFIG)).toEqual([]);
      await editor.replace(CONFIG, '= default', '= yaml');
      const found = await editor.diagnostics(CONFIG);
      expect(found).toMatchObject([{ code: 'removed-from-ansible', range: { start: { line: 2 } } }]);
      for (const method of ['completion', 'hover', 'documentSymbol', 'definition']) {
        const params = { textDocument: { uri: editor.uri(CONFIG) }, position: { line: 1, character: 3 } };
        const answer = await editor.connection.sendRequest(`textDocument/${method}`, params);
        expect(answer?.items ?? answer ?? [], method).toEqual([]);
      }
      const actions = await actionsAt(editor, CONFIG, found[0].range);
      expect(actions.map(({ title }) => title)).toEqual([expect.stringMatching(/^Ignore/)]);
      await editor.apply(actions[0].edit);
      expect(editor.document(CONFIG).getText()).toContain('forks = 9\n# rolecast: ignore[removed-from-ansible]\nstdout_callback');
      expect(await editor.diagnostics(CONFIG)).toEqual([]);
    },
  );

  it('are not made for versions that are already stale', async () => {
    const editor = await startEditor(PROJECT, { settings: { hosts: ['all'] } });
    await Promise.all([editor.open(TASKS), ...Array.from({ length: 30 }, () => editor.replace(TASKS, 'Install', 'Install!'))]);
    await editor.diagnostics(TASKS);
    expect(editor.published(TASKS).length).toBeLessThan(10);
  });

  it('are cleared when the document is closed', async () => {
    const editor = await startEditor(PROJECT, { settings });
    await editor.open(VARS, `a: ${UNQUOTED}\n`);
    expect(await editor.diagnostics(VARS)).toHaveLength(1);
    await editor.close(VARS);
    expect((await editor.until(() => editor.published(VARS)[1])).diagnostics).toEqual([]);
  });

  it('are silent in YAML that is not Ansible, and when turned off', async () => {
    const editor = await startEditor(PROJECT, { settings });
    await editor.open('compose.yml');
    expect(await editor.diagnostics('compose.yml')).toEqual([]);
    const quiet = await startEditor(PROJECT, { settings: { ...settings, diagnostics: false } });
    await quiet.open(VARS, `a: ${UNQUOTED}\n`);
    expect(await quiet.diagnostics(VARS)).toEqual([]);
  });

  it('find a playbook that is broken from the start', async () => {
    const editor = await startEditor(PROJECT, { settings });
    await editor.open('site.yml', `- hosts: all\n  tasks:\n    - debug:\n        msg: ${UNQUOTED}\n`);
    expect(await editor.diagnostics('site.yml')).toMatchObject([{ code: 'yaml-syntax' }]);
  });
});

describe('a name that does not exist', () => {
  it('in a setting is told once, and syntax errors still show', async () => {
    const editor = await startEditor(PROJECT, { settings: { hosts: ['debain-12'] } });
    await editor.open(VARS);
    await editor.diagnostics(VARS);
    await editor.open(TASKS);
    await editor.replace(TASKS, QUOTED, UNQUOTED);
    expect(await editor.diagnostics(TASKS)).toMatchObject([{ code: 'yaml-syntax' }]);
    await settled(editor);
    expect(editor.sent('window/showMessage')).toEqual([
      { type: 2, message: expect.stringContaining('There is no host "debain-12". Did you mean "debian-12"?') },
    ]);
  });

  it('in .rolecast.yml is told too', async () => {
    const editor = await startEditor(`${PROJECT}  #- .rolecast.yml\n  hosts: [rokcy-9]\n`);
    await editor.open(TASKS);
    expect((await editor.until(() => editor.published('.rolecast.yml')[0]?.diagnostics[0])).message).toContain('rocky-9');
  });

  it('cannot put a link into the message', async () => {
    const editor = await startEditor(PROJECT, { settings: { scenario: '[click](https://example.invalid)' } });
    await editor.open(TASKS);
    expect((await editor.until(() => editor.sent('window/showMessage')[0])).message).toContain('[click] (');
  });
});

describe('a finding in a condition', () => {
  const TYPO = `- name: Greet\n  debug: msg=hi\n  when: "'🚀é' and ansible_facts.os_family == 'Redhat'"\n`;
  const onTypo = async (editor: Editor) =>
    (await editor.diagnostics(TASKS)).find(({ range }) => editor.document(TASKS).getText(range).includes('Redhat'));

  it.each([
    ['LF', '\n'],
    ['CRLF', '\r\n'],
  ])('has its exact range after an emoji, and a fix, with %s', async (_, eol) => {
    const editor = await startEditor(PROJECT, { settings });
    const text = TYPO.replaceAll('\n', eol);
    await editor.open(TASKS, text);
    const { range } = (await onTypo(editor))!;
    expect(editor.document(TASKS).getText(range)).toMatch(/^'?Redhat'?$/);
    await editor.apply((await actionsAt(editor, TASKS, range))[0]!.edit!);
    expect(editor.document(TASKS).getText()).toBe(text.replace('Redhat', 'RedHat'));
  });

  it('can be ignored', async () => {
    const editor = await startEditor(PROJECT, { settings });
    await editor.open(TASKS, TYPO);
    const { range, code } = (await onTypo(editor))!;
    await editor.apply((await actionsAt(editor, TASKS, range)).find(({ title }) => title === `Ignore ${code} here`)!.edit!);
    expect((await editor.diagnostics(TASKS)).map((each) => each.code)).not.toContain(code);
  });

  it('stays while another line is half typed', async () => {
    const editor = await startEditor(PROJECT, { settings });
    await editor.open(TASKS, TYPO);
    await onTypo(editor);
    await editor.replace(TASKS, 'msg=hi', 'msg=hi\n  tags: [a,');
    await settled(editor);
    expect(await editor.diagnostics(TASKS)).toContainEqual(expect.objectContaining({ code: 'yaml-syntax' }));
    expect(await onTypo(editor)).toBeDefined();
  });
});

describe('a package map', () => {
  const MAP = `pkgs:\n  a:\n    - ansible_facts.os_family == 'Debian'\n  b:\n    - ansible_facts.os_family == 'RedHat'\n`;
  const REPEATED = 'a: 1\na: 1\nb: 2\nb: 2\n';
  const fixAll = async (editor: Awaited<ReturnType<typeof startEditor>>, text: string) => {
    await editor.open(VARS, text);
    return actionsAt(editor, VARS, editor.rangeOf(VARS, ':'), ['source.fixAll']);
  };

  it('gets all its safe fixes at once, and no guess', async () => {
    const editor = await startEditor(PROJECT, { settings });
    const [all, ...others] = await fixAll(editor, MAP + REPEATED);
    expect([all!.kind, others]).toEqual(['source.fixAll.rolecast', []]);
    await editor.apply(all!.edit!);
    expect(editor.document(VARS).getText()).toBe(`${MAP}a: 1\nb: 2\n`);
  });

  it('is not fixed on save in a role that Galaxy installed', async () => {
    const installed = `  #- ${VARS.replace(/vars\/.*/, 'meta/.galaxy_install_info')}\n  version: 1.0.0\n`;
    expect(await fixAll(await startEditor(PROJECT + installed, { settings }), REPEATED)).toEqual([]);
  });

  it('points from a duplicate key to the other', async () => {
    const editor = await startEditor(PROJECT, { settings });
    await editor.open(VARS, 'web_package: a\nweb_package: b\n');
    expect((await editor.diagnostics(VARS)).filter(({ code }) => code === 'duplicate-key')).toMatchObject([
      { code: 'duplicate-key', relatedInformation: [{ location: { uri: editor.uri(VARS) } }] },
    ]);
  });
});

describe('other open documents', () => {
  it('are checked again after the edited one', async () => {
    const editor = await startEditor(PROJECT, { settings });
    await editor.open(TASKS, '- include_tasks: "{{ file }}.yml"\n');
    await editor.open(VARS, 'file: one\n');
    await editor.open('roles/web/tasks/one.yml', '- debug: msg=one\n');
    await editor.until(() => (editor.published(TASKS).at(-1)?.diagnostics.length === 0 ? true : undefined));
    await editor.replace(VARS, 'one', 'two');
    const { version } = await editor.until(() =>
      editor.published(TASKS).find(({ diagnostics }) => diagnostics.some(({ code }) => code === 'missing-file')),
    );
    expect([version, editor.published(VARS).at(-1)!.version]).toEqual([1, 2]);
  });
});

describe('a long check', () => {
  it('shows progress, and a syntax error before it ends', async () => {
    // The check lasts until the test lets it go.
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    const hold = (server: Server) => {
      const checker = checkerOf(server);
      const check = checker.check.bind(checker);
      checker.check = (path) => released.then(() => check(path));
    };
    const editor = await startEditor(PROJECT, { settings, features: [{ capabilities: {}, register: hold }] });
    await editor.open(VARS, `a: ${UNQUOTED}\n`);
    expect(await editor.diagnostics(VARS)).toMatchObject([{ code: 'yaml-syntax' }]);
    const progress = (kind: string) => editor.until(() => editor.sent('$/progress').find(({ value }) => value.kind === kind));
    expect((await progress('begin')).value.message).toBe('planning main.yml');
    release();
    await progress('end');
  });
});

it('judges a task by what an earlier role makes of the variable that was just edited', async () => {
  const path = 'roles/app/defaults/main.yml';
  const editor = await startEditor(
    `
    #- site.yml
    - { hosts: all, roles: [base, app] }
    #- roles/base/tasks/main.yml
    - package: { name: "{{ app_packages[0] }}" }
    #- roles/app/tasks/main.yml
    - package: { name: "{{ app_tool }}" }
    #- ${path}
    app_packages: [epel-release]
    app_tool: tar`,
    { settings: { hosts: ['rocky-9'] } },
  );
  await editor.open(path);
  expect(await editor.diagnostics(path)).toEqual([]);
  await editor.replace(path, '[epel-release]\napp_tool: tar', '[tar]\napp_tool: htop');
  expect((await editor.diagnostics(path)).map(({ code }) => code)).toEqual(['no-such-package']);
});

describe('an open file is judged as the project uses it', () => {
  const project = `
    #- ansible.cfg
    #- a.yml
    - { hosts: all, tasks: [ping: ] }
    #- b.yml
    - hosts: all
      vars_files: [settings.yml]
      tasks:
        - include_tasks: tasks/outer.yml
        - include_tasks: roles/web/tasks/extra.yml
        - include_role: { name: web }
          vars: { port: eighty }
    #- settings.yml
    names: { Debian: a }
    chosen: "{{ names[ansible_os_family] }}"
    #- tasks/outer.yml
    - include_tasks: ../parts/inner.yml
    - debug: { msg: "{{ chosen }}" }
    #- parts/inner.yml
    - apt: { name: git }
    #- roles/web/tasks/main.yml
    - set_fact: { given: 1 }
    #- roles/web/tasks/extra.yml
    - debug: { msg: "{{ given }}" }
    - set_fact: { given: 2 }
    #- roles/web/tasks/setup-Debian.yml
    - apt: { name: git }
    #- roles/web/tasks/setup-RedHat.yml
    - apt: { name: git }
    #- roles/db/tasks/main.yml
    - { include_vars: "{{ item }}", with_first_found: ["{{ ansible_os_family }}.yml", Debian.yml] }
    - package: { name: "{{ db_package }}" }
    #- roles/db/vars/Debian.yml
    db_package: apache2
    #- roles/db/vars/redhat.yml
    db_package: httpd
    #- roles/web/meta/argument_specs.yml
    argument_specs: { main: { options: { port: { type: int } } } }`;

  it.each([
    ['parts/inner.yml', ['wrong-module']],
    ['settings.yml', ['undefined-on-host']],
    ['b.yml', ['invalid-argument']],
    ['roles/web/tasks/extra.yml', []],
    ['roles/web/tasks/setup-Debian.yml', []],
    ['roles/web/tasks/setup-RedHat.yml', ['wrong-module']],
    ['roles/db/vars/Debian.yml', []],
    ['roles/db/vars/redhat.yml', ['unused-os-file']],
  ])('in %s', async (path, codes) => {
    const editor = await startEditor(project, { settings });
    await editor.open(path);
    expect((await editor.diagnostics(path)).map(({ code }) => code)).toEqual(codes);
  });
});
