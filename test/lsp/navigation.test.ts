import { describe, expect, it } from 'vitest';
import type * as lsp from 'vscode-languageserver';
import { FULL_CLIENT, startEditor } from './support/editor';

const TASKS = 'tasks/main.yml';
const ROLE = `
  #- defaults/main.yml
  port: 80
  #- templates/a.j2
  {{ port }}
  #- tasks/main.yml
  - name: Render
    template: {src: a.j2, dest: /a}
    when: port > 1 and port < 100
  - set_fact: {ansible_os_family: RedHat}
    when: ansible_os_family == 'Rocky'`;

async function open(capabilities = FULL_CLIENT) {
  const editor = await startEditor(ROLE, { settings: { hosts: ['debian-12'] }, capabilities });
  await editor.open(TASKS);
  const ask = <T>(method: string, params: object) => editor.connection.sendRequest<T>(method, params);
  const action = async (text: string, title: string) => {
    const params = {
      textDocument: { uri: editor.uri(TASKS) },
      range: editor.rangeOf(TASKS, text),
      context: { diagnostics: [], only: ['refactor'] },
    };
    return (await ask<lsp.CodeAction[]>('textDocument/codeAction', params)).find((each) => each.title.startsWith(title))!;
  };
  const execute = ({ command, arguments: args }: lsp.Command) => ask('workspace/executeCommand', { command, arguments: args });
  return { ...editor, ask, action, execute, text: () => editor.document(TASKS).getText() };
}

describe('navigation', () => {
  it('answers over the standard requests', async () => {
    const { ask, at, uri } = await open();
    const textDocument = { uri: uri(TASKS) };
    expect(await ask('textDocument/definition', at(TASKS, 'port'))).toMatchObject([
      { uri: uri('defaults/main.yml'), range: { end: { line: 0, character: 4 } } },
    ]);
    expect(await ask('textDocument/references', { ...at(TASKS, 'port'), context: { includeDeclaration: false } })).toHaveLength(3);
    expect(await ask('textDocument/documentHighlight', at(TASKS, 'port'))).toHaveLength(2);
    expect(await ask('textDocument/documentLink', { textDocument })).toMatchObject([{ target: uri('templates/a.j2') }]);
    expect(await ask('textDocument/documentSymbol', { textDocument })).toMatchObject([
      { name: 'Render' },
      { children: [{ name: 'ansible_os_family' }] },
    ]);
    expect(await ask('workspace/symbol', { query: 'rend' })).toMatchObject([{ name: 'Render' }]);
  });

  it('renames, or fails with the reason', async () => {
    const { ask, at } = await open();
    expect(
      (await ask<lsp.WorkspaceEdit>('textDocument/rename', { ...at(TASKS, 'port'), newName: 'web_port' })).documentChanges,
    ).toHaveLength(3);
    await expect(ask('textDocument/prepareRename', at(TASKS, 'ansible_os_family'))).rejects.toThrow('it is a fact');
  });
});

describe('refactorings', () => {
  const SPLIT = '  when:\n    - port > 1\n    - port < 100\n';

  it('gives the edit when an action is resolved', async () => {
    const { ask, action, apply, text } = await open();
    const offered = await action('and', 'Split');
    expect(offered.edit).toBeUndefined();
    await apply((await ask<lsp.CodeAction>('codeAction/resolve', offered)).edit!);
    expect(text()).toContain(SPLIT);
  });

  it('gives a command to a client that does not resolve', async () => {
    const { action, execute, sent, apply, text } = await open({});
    await execute((await action('and', 'Split')).command!);
    await apply(sent('workspace/applyEdit')[0].edit);
    expect(text()).toContain(SPLIT);
  });

  it('shows a refusal only when the action is chosen', async () => {
    const { ask, action, execute, sent, until } = await open();
    const resolved = await ask<lsp.CodeAction>('codeAction/resolve', await action("ansible_os_family == 'Rocky'", 'Use'));
    expect([resolved.edit, sent('window/showMessage')]).toEqual([undefined, []]);
    await execute(resolved.command!);
    expect((await until(() => sent('window/showMessage')[0])).message).toContain('changed nothing');
  });

  it('asks for hosts where the arguments name none', async () => {
    const { connection, action, execute, sent, apply, text } = await open();
    connection.onRequest('window/showMessageRequest', () => ({ title: 'Suse family' }));
    await execute((await action('Render', 'Not on')).command!);
    await apply(sent('workspace/applyEdit')[0].edit);
    expect(text()).toContain("- ansible_os_family != 'Suse'\n");
  });

  it('says what is wrong with its arguments', async () => {
    await expect((await open()).execute({ title: '', command: 'rolecast.refactor', arguments: [{ id: 1 }] })).rejects.toThrow(
      'takes { "id"',
    );
  });
});
