import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type * as lsp from 'vscode-languageserver';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { ROOT } from '../support/project';
import { startEditor } from './support/editor';

type Editor = Awaited<ReturnType<typeof startEditor>>;
const settings = { hosts: ['debian-12', 'rocky-9'] };
const TASKS = 'roles/web/tasks/main.yml';
const RED_HAT = 'roles/web/vars/RedHat.yml';
const codes = (editor: Editor, path: string) =>
  editor
    .published(path)
    .at(-1)
    ?.diagnostics.map(({ code }) => code);
const becomes = (editor: Editor, path: string, test: (codes: unknown[]) => boolean) =>
  editor.until(() => (codes(editor, path) && test(codes(editor, path)!)) || undefined);

describe('a tab whose file is deleted', () => {
  async function afterCheckout(edit: boolean) {
    const editor = await startEditor(
      `#- ${TASKS}\n- include_vars: '{{ ansible_facts.os_family }}.yml'\n#- roles/web/vars/Debian.yml\na: 1\n#- ${RED_HAT}\na: 2`,
      { settings },
    );
    await editor.open(TASKS);
    await editor.open(RED_HAT);
    if (edit) await editor.replace(RED_HAT, '2', '3');
    await editor.diagnostics(RED_HAT);
    editor.fileSystem.delete(`${ROOT}/${RED_HAT}`);
    await editor.report(RED_HAT);
    return editor;
  }

  it('is no part of the project while it is unmodified', async () => {
    const editor = await afterCheckout(false);
    await becomes(editor, TASKS, (all) => all.includes('missing-file'));
    await editor.replace(RED_HAT, '2', '3');
    await becomes(editor, TASKS, (all) => !all.includes('missing-file'));
  });

  it('stays if it has unsaved edits', async () => {
    const editor = await afterCheckout(true);
    const plan = await editor.connection.sendRequest('rolecast/plan', { uri: editor.uri(TASKS) });
    expect(plan).toMatchObject({ hosts: [{}, { host: 'rocky-9', tasks: [{ verdict: 'runs' }] }] });
  });
});

describe('a bad host', () => {
  it('costs only itself, and shows among the problems while .rolecast.yml is closed', async () => {
    const facts = '{ "ansible_facts": { "ansible_distribution": "Debian" } }';
    const editor = await startEditor(
      `#- ${TASKS}\n- ping:\n#- .rolecast.yml\nhosts: [rocky-9, web1]\ncustom_hosts: { web1: { file: web1.json } }\n#- web1.json\n${facts}`,
    );
    await editor.open(TASKS);
    await editor.diagnostics(TASKS);
    editor.fileSystem.delete(`${ROOT}/web1.json`);
    await editor.report('web1.json');
    await becomes(editor, '.rolecast.yml', (all) => all.includes('invalid-config'));
    const view = { kind: 'view', uri: editor.uri(TASKS), params: { choices: [], findings: false } };
    expect(await editor.connection.sendRequest('rolecast/panel', view)).toMatchObject({
      hosts: [{ id: 'rocky-9' }],
      notices: [{ kind: 'error', message: expect.stringContaining('web1.json') }],
    });
    editor.fileSystem.set(`${ROOT}/web1.json`, facts);
    await editor.report('web1.json');
    await becomes(editor, '.rolecast.yml', (all) => all.length === 0);
  });

  it('does not keep a host pinned', async () => {
    const editor = await startEditor(`#- ${TASKS}\n- { ping: , when: false }`, { settings });
    const dimmed = (count: number) => editor.until(() => editor.sent('rolecast/skipped').at(-1)?.ranges.length === count || undefined);
    await editor.open(TASKS);
    await editor.connection.sendNotification('rolecast/pinHost', { host: 'rocky-9' });
    await dimmed(1);
    await editor.connection.sendNotification('workspace/didChangeConfiguration', { settings: { rolecast: { hosts: ['rocy-9'] } } });
    await editor.connection.sendNotification('rolecast/pinHost', { host: null });
    await dimmed(0);
    expect(editor.sent('rolecast/skipped').at(-1).host).toBeNull();
  });
});

describe('after random edits, file operations and branch switches', () => {
  const VERSIONS: Record<string, string[]> = {
    [TASKS]: [
      "- include_vars: '{{ ansible_facts.os_family }}.yml'\n- package: { name: '{{ name_ }}' }\n  when: wanted\n",
      "- include_tasks: more.yml\n- template: { src: a.j2, dest: '/{{ name_ }}' }\n  notify: restart\n",
      "- import_tasks: more.yml\n  when: \"'web' in group_names\"\n- debug: { msg: '{{ from_base }}' }\n",
    ],
    'roles/web/tasks/more.yml': ['- set_fact: { name_: set }\n', '- apt: { name: curl }\n', '- include_role: { name: base }\n'],
    'roles/web/defaults/main.yml': ['name_: nginx\nwanted: true\n', 'wanted: false\n', "name_: '{{ missing }}'\nwanted: true\n"],
    'roles/web/vars/Debian.yml': ['name_: apache2\n', 'other: 1\n'],
    [RED_HAT]: ['name_: httpd\n', 'name_: apache2\nwanted: true\n'],
    'roles/web/templates/a.j2': ['{{ name_ }}\n', '{{ ansible_facts.lsb.id }}\n'],
    'roles/web/handlers/main.yml': ['- { name: restart, ping: }\n', '- { name: reload, ping: }\n'],
    'roles/web/meta/main.yml': ['dependencies: [base]\n', 'galaxy_info: { platforms: [{ name: Debian, versions: [bookworm] }] }\n'],
    'roles/base/tasks/main.yml': ['- set_fact: { from_base: 1 }\n', '- package: { name: epel-release }\n'],
    'site.yml': ['- { hosts: all, roles: [web] }\n', '- { hosts: web, vars: { wanted: false }, roles: [base, web] }\n'],
    'group_vars/all.yml': ['name_: caddy\n', 'wanted: true\n'],
    'hosts.ini': ['[web]\nweb1\n[web:vars]\nname_=lighttpd\n', '[db]\ndb1\n'],
    'ansible.cfg': ['[defaults]\ninventory = hosts.ini\n', '[defaults]\ninject_facts_as_vars = false\n'],
    '.rolecast.yml': [
      'hosts: [debian-12, rocky-9]\n',
      'hosts: [rocky-9]\ndefaults: { vars: { wanted: true } }\n',
      'hosts: [debian-13, nope]\n',
    ],
  };
  const PATHS = Object.keys(VERSIONS);
  const textOf = (path: string, version: number) => VERSIONS[path]![version % VERSIONS[path]!.length]!;
  const step = fc.record({
    kind: fc.constantFrom('type', 'type', 'half type', 'save', 'open', 'close', 'write', 'delete', 'delete folder', 'switch'),
    path: fc.constantFrom(...PATHS),
    version: fc.nat(5),
    /** For each file its version on the other branch; from 5 up it has none. */
    branch: fc.array(fc.nat(6), { minLength: PATHS.length, maxLength: PATHS.length }),
    waits: fc.boolean(),
  });

  /** Code actions wait for the findings of the current text. */
  async function answers(editor: Editor, open: readonly string[]) {
    const ask = (method: string, params: object) => editor.connection.sendRequest(method, params).catch(({ message }) => message);
    const all: Record<string, unknown> = {};
    for (const path of [TASKS, 'site.yml']) all[`plan of ${path}`] = await ask('rolecast/plan', { uri: editor.uri(path) });
    for (const path of open) {
      const whole = {
        textDocument: { uri: editor.uri(path) },
        range: { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } },
      };
      const actions: lsp.CodeAction[] | null = await ask('textDocument/codeAction', {
        ...whole,
        context: { diagnostics: [], only: ['quickfix'] },
      });
      all[`findings in ${path}`] = actions?.map(({ title, diagnostics }) => [title, diagnostics]);
      all[`hints in ${path}`] = await ask('textDocument/inlayHint', whole);
    }
    return all;
  }

  it('answers as a fresh server does', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 16 }), async (steps) => {
        const onDisk = new Map(PATHS.map((path) => [path, textOf(path, 0)]));
        const diskOf = () => new MemoryFileSystem(Object.fromEntries([...onDisk].map(([path, text]) => [`${ROOT}/${path}`, text])));
        const editor = await startEditor('', { disk: diskOf() });
        const [open, dirty] = [new Set<string>(), new Set<string>()];
        const openTab = async (path: string) => {
          if (!open.has(path) && onDisk.has(path)) await (open.add(path), editor.open(path, onDisk.get(path)));
          return open.has(path);
        };
        // The server must have taken in what came before, since the disk is not in the queue of its messages.
        const write = async (texts: [string, string | undefined][], reported = texts.map(([path]) => path)) => {
          await editor.connection.sendRequest('rolecast/panel', { kind: 'target', uri: editor.uri(TASKS), params: {} });
          for (const [path, text] of texts) {
            if (text === undefined) editor.fileSystem.delete((onDisk.delete(path), `${ROOT}/${path}`));
            else editor.fileSystem.set((onDisk.set(path, text), `${ROOT}/${path}`), text);
          }
          await editor.report(...reported);
          for (const [path, text] of texts) if (text !== undefined && open.has(path) && !dirty.has(path)) await editor.setText(path, text);
        };
        await openTab(TASKS);
        for (const { kind, path, version, branch, waits } of steps) {
          const [text, folder] = [textOf(path, version), path.replace(/\/[^/]*$/, '')];
          if (kind === 'open') await openTab(path);
          else if (kind.endsWith('type') && (await openTab(path))) {
            if (kind === 'half type') await editor.setText(path, `${text}x: "{{ [`).then(() => answers(editor, []));
            // The comment keeps the text apart from the saved one, as an editor's dirty mark does.
            await editor.setText(path, `${text}${path.endsWith('.j2') ? '' : '#'} unsaved ${editor.document(path).version}\n`);
            dirty.add(path);
          } else if (kind === 'save' && dirty.delete(path)) await write([[path, editor.document(path).getText()]]);
          else if (kind === 'close' && open.delete(path)) await (dirty.delete(path), editor.close(path));
          else if (kind === 'write' || kind === 'delete') await write([[path, kind === 'write' ? text : undefined]]);
          else if (kind === 'delete folder')
            await write(
              PATHS.filter((each) => each.startsWith(folder)).map((each) => [each, undefined]),
              [folder],
            );
          else if (kind === 'switch') await write(PATHS.map((each, at) => [each, branch[at]! < 5 ? textOf(each, branch[at]!) : undefined]));
          if (waits) await answers(editor, [...open]);
        }
        const fresh = await startEditor('', { disk: diskOf() });
        const living = [...open].filter((path) => dirty.has(path) || onDisk.has(path));
        for (const path of living) await fresh.open(path, editor.document(path).getText());
        expect(await answers(editor, living)).toEqual(await answers(fresh, living));
      }),
      { seed: Number(process.env.SEED ?? 17), numRuns: Number(process.env.RUNS ?? 15), endOnFailure: true },
    );
  }, 300_000);
});
