import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually, openExample, rolecast } from '../editor';

const VARS = 'roles/baseline/vars/main.yml';

/** Opens a file, and types `text` over `before`. Returns the position of the `$0` in `text`. */
async function edit(path: string, before: string, text: string) {
  const editor = await openExample(path);
  const { document } = editor;
  const start = document.getText().indexOf(before);
  await rolecast();
  await editor.edit((builder) =>
    builder.replace(new vscode.Range(document.positionAt(start), document.positionAt(start + before.length)), text.replace('$0', '')),
  );
  return { editor, uri: document.uri, position: document.positionAt(start + text.indexOf('$0')) };
}

function suggestion(uri: vscode.Uri, position: vscode.Position, label: string) {
  return eventually(`the suggestion ${label}`, async () => {
    const { items } = await vscode.commands.executeCommand<vscode.CompletionList>(
      'vscode.executeCompletionItemProvider',
      uri,
      position,
      undefined,
      10,
    );
    return items.find((item) => typeof item.label === 'object' && item.label.label === label);
  });
}

function hoverText(uri: vscode.Uri, position: vscode.Position) {
  return eventually('a hover', async () => {
    const hovers = await vscode.commands.executeCommand<vscode.Hover[]>('vscode.executeHoverProvider', uri, position);
    return hovers.flatMap(({ contents }) => contents.map((each) => (each as vscode.MarkdownString).value)).join('\n');
  });
}

describe('completion', () => {
  it('offers the values of a fact in a package map, with hosts and docs', async () => {
    const { editor, uri, position } = await edit(VARS, "'Redhat'", "'Re$0'");
    const item = await suggestion(uri, position, 'RedHat');
    assert.match((item.label as vscode.CompletionItemLabel).description!, /EL|RedHat family/);
    assert.match((item.documentation as vscode.MarkdownString).value, /^The value on /);
    await editor.edit((builder) => builder.replace(item.range as vscode.Range, item.insertText as string));
    assert.equal(editor.document.lineAt(position.line).text.trim(), `- "{{ ansible_facts.os_family == 'RedHat' }}"`);
  });

  it('offers the variables of a role in a template', async () => {
    const { uri, position } = await edit('roles/baseline/templates/chrony.conf.j2', '{{', '{{ baseline_$0 }}{{');
    assert.equal((await suggestion(uri, position, 'baseline_debug_tools')).kind, vscode.CompletionItemKind.Variable);
  });
});

describe('hover', () => {
  it('says where a package is installed, unsaved edits included', async () => {
    const { uri, position } = await edit(VARS, 'rsync: []', `rs$0ync:\n    - "{{ ansible_facts.distribution == 'Ubuntu' }}"`);
    assert.match(await hoverText(uri, position), /^`rsync` is installed on \*\*Ubuntu\*\*/);
  });
});

describe("beside Red Hat's extension", () => {
  it('leaves the docs of a module to it, and still says what the module becomes on each host', async () => {
    await rolecast();
    const { document } = await openExample('roles/baseline/tasks/time.yml');
    const position = document.positionAt(document.getText().search(/package:/) + 1);
    const hoverText = () =>
      eventually('the hover', async () => {
        const hovers = await vscode.commands.executeCommand<vscode.Hover[]>('vscode.executeHoverProvider', document.uri, position);
        return hovers.flatMap(({ contents }) => contents.map((each) => (each as vscode.MarkdownString).value)).join('');
      });
    await vscode.languages.setTextDocumentLanguage(document, 'yaml');
    const alone = await hoverText();
    await vscode.languages.setTextDocumentLanguage(document, 'ansible');
    const beside = await hoverText();
    await vscode.languages.setTextDocumentLanguage(document, 'yaml');
    assert.match(beside, /becomes `apt`/);
    assert.ok(beside.length < alone.length);
  });
});
