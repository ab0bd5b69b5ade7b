import { describe, expect, it } from 'vitest';
import type { CodeAction, Range } from 'vscode-languageserver';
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
  editor.connection.sendRequest<CodeAction[]>('textDocument/codeAction', { textDocument: { uri: editor.uri(path) }, range, context: { diagnostics: [], only } });
const settled = (editor: Editor) => editor.connection.sendRequest('rolecast/plan', { uri: editor.uri(TASKS) }).catch(() => undefined);

describe.each([['a full client', FULL_CLIENT], ['a client without optional capabilities', {}]])('with %s', (_, capabilities) => {
  it('publishes each version once, and a quick fix mends the text', async () => {
    const editor = await startEditor(PROJECT, { settings, capabilities });
    await editor.open(TASKS);
    expect(await editor.diagnostics(TASKS)).toEqual([]);
    await editor.replace(TASKS, QUOTED, UNQUOTED);
    const [diagnostic] = await editor.diagnostics(TASKS);
    expect(diagnostic).toMatchObject({ source: 'rolecast', code: 'yaml-syntax', severity: 1, range: { start: { line: 2, character: 10 } } });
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
    expect(editor.sent('window/showMessage')).toEqual([{ type: 2, message: expect.stringContaining('There is no host "debain-12". Did you mean "debian-12"?') }]);
  });

  it('in .rolecast.yml is told too', async () => {
    const editor = await startEditor(`${PROJECT}  #- .rolecast.yml\n  hosts: [rokcy-9]\n`);
    await editor.open(TASKS);
    expect((await editor.until(() => editor.sent('window/showMessage')[0])).message).toContain('Did you mean "rocky-9"?');
  });

  it('cannot put a link into the message', async () => {
    const editor = await startEditor(PROJECT, { settings: { scenario: '[click](https://example.invalid)' } });
    await editor.open(TASKS);
    expect((await editor.until(() => editor.sent('window/showMessage')[0])).message).toContain('[click] (');
  });
});
