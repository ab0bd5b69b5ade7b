import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually, exampleUri, openExample } from '../editor';

const VARS = 'roles/baseline/vars/main.yml';

const diagnosticOn = (document: vscode.TextDocument, text: string) =>
  vscode.languages
    .getDiagnostics(document.uri)
    .find(({ source, range }) => source === 'rolecast' && document.getText(range).includes(text));

describe('diagnostics', () => {
  for (const language of ['yaml', 'ansible']) {
    it(`mark a misspelt family under ${language}, link to the rule, and go with the quick fix`, async () => {
      const document = await vscode.languages.setTextDocumentLanguage((await openExample(VARS)).document, language);
      const { range, code } = await eventually('the diagnostic', () => diagnosticOn(document, 'Redhat'));
      assert.ok((await vscode.workspace.fs.stat((code as { target: vscode.Uri }).target)).size > 0);
      const [fix] = await vscode.commands.executeCommand<vscode.CodeAction[]>(
        'vscode.executeCodeActionProvider',
        document.uri,
        range,
        'quickfix',
      );
      assert.ok(await vscode.workspace.applyEdit(fix!.edit!));
      assert.ok(!document.getText().includes('Redhat'));
      await eventually(
        'the diagnostic to go',
        () => !vscode.languages.getDiagnostics(document.uri).some((each) => each.range.isEqual(range)),
      );
    });
  }

  it('follow a file that changes on disk', async () => {
    const config = exampleUri('.rolecast.yml');
    const original = await vscode.workspace.fs.readFile(config);
    const { document } = await openExample(VARS);
    await eventually('the diagnostic', () => diagnosticOn(document, 'Redhat'));
    try {
      await vscode.workspace.fs.writeFile(config, Buffer.from('exclude: [roles/baseline]\n'));
      await eventually('the diagnostic to go', () => !diagnosticOn(document, 'Redhat'));
    } finally {
      await vscode.workspace.fs.writeFile(config, original);
    }
    await eventually('the diagnostic to come back', () => diagnosticOn(document, 'Redhat'));
  });
});
