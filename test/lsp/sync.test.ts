import { describe, expect, it } from 'vitest';
import type { InlayHint } from 'vscode-languageserver';
import { readSettings } from '../../server/src/lsp/settings';
import type { Feature, Server } from '../../server/src/lsp/server';
import { pathOfUri, uriOfPath } from '../../server/src/lsp/uris';
import type { PlanJson } from '../../server/src/plan/query/plan-json';
import { ROOT } from '../support/project';
import { startEditor } from './support/editor';

const [TASKS, DEFAULTS] = ['roles/web/tasks/main.yml', 'roles/web/defaults/main.yml'];
const PROJECT = `
  #- ${TASKS}
  - package: { name: "{{ web_package | default('none') }}" }
  #- ${DEFAULTS}
  web_package: nginx
`;
const settings = { hosts: ['debian-12'] };

type Editor = Awaited<ReturnType<typeof startEditor>>;
const plan = (editor: Editor, uri = editor.uri(TASKS)) => editor.connection.sendRequest<PlanJson>('rolecast/plan', { uri });
const installed = async (editor: Editor) => (await plan(editor)).hosts[0]!.packages[0]!.name;
const report = (editor: Editor, path: string) =>
  editor.connection.sendNotification('workspace/didChangeWatchedFiles', { changes: [{ uri: editor.uri(path), type: 2 }] });
const feature = (register: Feature['register']): Feature[] => [{ capabilities: {}, register }];

describe('URIs', () => {
  it.each([
    ['file:///c%3A/My%20Roles/a.yml', 'c:/My Roles/a.yml'],
    ['file:///C:/My%20Roles/a.yml', 'c:/My Roles/a.yml'],
    ['file://server/share/a.yml', '//server/share/a.yml'],
    ['file://localhost/srv/a.yml', '/srv/a.yml'],
    ['file:///srv/r%C3%B4le%20%231/100%25.yml', '/srv/rôle #1/100%.yml'],
    ['untitled:Untitled-1', '/.untitled/Untitled-1.yml'],
  ])('%s is %s, and back', (uri, path) => {
    expect(pathOfUri(uri)).toBe(path);
    expect(pathOfUri(uriOfPath(path))).toBe(path);
  });

  it('plans an untitled playbook, and does not take an old revision for the file', async () => {
    const editor = await startEditor(PROJECT, { settings });
    const open = (uri: string, text: string) =>
      editor.connection.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId: 'yaml', version: 1, text } });
    await open('untitled:Untitled-1', '- hosts: all\n  tasks:\n    - package: name=vim\n');
    await open(`git:${ROOT}/${DEFAULTS}?HEAD`, 'web_package: old\n');
    expect((await plan(editor, 'untitled:Untitled-1')).hosts[0]!.packages[0]!.name).toBe('vim');
    expect(await installed(editor)).toBe('nginx');
  });
});

describe('files on disk', () => {
  it('asks the client to watch the folders above an opened one, up to the top of its checkout', async () => {
    const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true } } };
    const editor = await startEditor(`${PROJECT}\n  #- .git/HEAD`, { settings, capabilities, folders: [`${ROOT}/roles`] });
    await installed(editor);
    expect(editor.sent('client/registerCapability')[0].registrations[0].registerOptions.watchers).toEqual([
      { globPattern: '**/*' },
      { globPattern: { baseUri: `file://${ROOT}`, pattern: '*' } },
    ]);
  });

  it('asks the client to watch, and follows files that change, go and come', async () => {
    const editor = await startEditor(PROJECT, { settings });
    expect(await installed(editor)).toBe('nginx');
    expect(editor.sent('client/registerCapability')[0].registrations[0].method).toBe('workspace/didChangeWatchedFiles');
    editor.fileSystem.set(`${ROOT}/${DEFAULTS}`, 'web_package: caddy\n');
    await report(editor, DEFAULTS);
    expect(await installed(editor)).toBe('caddy');
    editor.fileSystem.delete(`${ROOT}/${DEFAULTS}`);
    await report(editor, 'roles/web/defaults');
    expect(await installed(editor)).toBe('none');
    editor.fileSystem.set(`${ROOT}/roles/web/vars/main/a.yml`, 'web_package: httpd\n');
    await report(editor, 'roles/web/vars/main/a.yml');
    expect(await installed(editor)).toBe('httpd');
  });

  it('finds changes at the next save for a client that cannot watch', async () => {
    const editor = await startEditor(PROJECT, { settings, capabilities: {} });
    await editor.open(TASKS);
    expect(await installed(editor)).toBe('nginx');
    editor.fileSystem.set(`${ROOT}/${DEFAULTS}`, 'web_package: caddy\n');
    await editor.connection.sendNotification('textDocument/didSave', { textDocument: { uri: editor.uri(TASKS) } });
    expect(await installed(editor)).toBe('caddy');
    expect(editor.sent('client/registerCapability')).toEqual([]);
  });

  it('keeps what was saved after the document is closed', async () => {
    const editor = await startEditor(PROJECT, { settings, capabilities: {} });
    await editor.open(DEFAULTS);
    await editor.replace(DEFAULTS, 'nginx', 'caddy');
    editor.fileSystem.set(`${ROOT}/${DEFAULTS}`, 'web_package: caddy\n');
    await editor.close(DEFAULTS);
    expect(await installed(editor)).toBe('caddy');
  });

  it('plans nothing anew for a file that no plan has read', async () => {
    let server!: Server;
    const editor = await startEditor(`${PROJECT}  #- run.log\n  one\n`, { settings, features: feature((given) => (server = given)) });
    await installed(editor);
    const { generation } = server;
    editor.fileSystem.set(`${ROOT}/run.log`, 'one\ntwo\n');
    await report(editor, 'run.log');
    await installed(editor);
    expect(server.generation).toBe(generation);
  });
});

describe('folders', () => {
  it('works in a window with a single file', async () => {
    expect((await plan(await startEditor(PROJECT, { settings, folders: [] }))).hosts[0]!.packages).toMatchObject([
      { name: 'nginx', file: TASKS },
    ]);
  });

  it('gives paths from the folder that holds the file, also one that is added later', async () => {
    const editor = await startEditor(PROJECT, { settings, folders: ['/elsewhere'] });
    await editor.connection.sendNotification('workspace/didChangeWorkspaceFolders', {
      event: { added: [{ uri: editor.uri('roles/web'), name: 'web' }], removed: [] },
    });
    expect((await plan(editor)).hosts[0]!.tasks[0]!.file).toBe('tasks/main.yml');
  });
});

describe('settings', () => {
  it('follows a change', async () => {
    const editor = await startEditor(PROJECT, { settings });
    await editor.connection.sendNotification('workspace/didChangeConfiguration', {
      settings: { rolecast: { extraVars: { web_package: "{{ 'CADDY' | lower }}" } } },
    });
    expect(await installed(editor)).toBe('caddy');
  });

  it('leaves out a value of the wrong type, and says so', () => {
    const read = readSettings({ hosts: 'debian-12', groups: {}, selinux: 'enforcin', inlayHints: false });
    expect(read).toMatchObject({ hosts: undefined, groups: undefined, selinux: undefined, inlayHints: false });
    expect(read.problems).toEqual([
      expect.stringContaining('Did you mean "enforcing"?'),
      expect.stringContaining('rolecast.hosts must be a list'),
    ]);
  });

  it('reads no inventory or facts outside the workspace', async () => {
    for (const outside of [{ inventory: '/secret/hosts' }, { inventory: '../secret/hosts' }, { hosts: ['/secret/facts.json'] }]) {
      const editor = await startEditor(PROJECT, { settings: { ...settings, ...outside } });
      editor.fileSystem.set('/secret/hosts', '[all:vars]\nweb_package=leaked\n');
      editor.fileSystem.set('/secret/facts.json', '{"ansible_facts": {"ansible_distribution": "leaked"}}');
      await expect(plan(editor)).rejects.toThrow('/secret/');
    }
  });
});

describe('requests', () => {
  it('logs one that throws, and answers the next', async () => {
    const editor = await startEditor(PROJECT, {
      settings,
      features: feature((server) =>
        server.connection.onRequest(
          'test/throw',
          server.guard('test/throw', () => JSON.parse('{')),
        ),
      ),
    });
    expect(await editor.connection.sendRequest('test/throw', {})).toBeNull();
    expect(editor.sent('window/logMessage').at(-1).message).toContain('test/throw failed: SyntaxError');
    expect(await installed(editor)).toBe('nginx');
  });

  it('answers others while a long plan is made', async () => {
    const tasks = Array.from(
      { length: 300 },
      (_, index) => `- debug: msg="{{ ansible_facts.distribution }} ${index}"\n  when: ansible_facts.os_family != 'x'\n`,
    );
    const editor = await startEditor(PROJECT, { settings: { hosts: ['all'] } });
    await editor.open(TASKS, tasks.join(''));
    const order: string[] = [];
    const range = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };
    await Promise.all([
      plan(editor).then(() => order.push('plan')),
      editor.connection
        .sendRequest<InlayHint[]>('textDocument/inlayHint', { textDocument: { uri: editor.uri(DEFAULTS) }, range })
        .then(() => order.push('hints')),
    ]);
    expect(order).toEqual(['hints', 'plan']);
  }, 60_000);
});
