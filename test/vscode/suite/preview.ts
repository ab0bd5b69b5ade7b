import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually, openExample, rolecast } from '../editor';

const previews = () => vscode.window.visibleTextEditors.filter(({ document }) => document.uri.scheme === 'rolecast-preview');

describe('Preview on Host', () => {
  it('opens beside the template, and follows the typing', async () => {
    await rolecast();
    const editor = await openExample('roles/baseline/templates/chrony.conf.j2');
    await vscode.commands.executeCommand('rolecast.previewOnHost', editor.document.uri, 'rocky-9');
    const { document, viewColumn } = await eventually('the preview', () => previews()[0]);
    assert.notEqual(viewColumn, editor.viewColumn);
    assert.match(document.getText(), /server time1.example.com iburst/);
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), '# {{ ansible_facts.distribution }}\n'));
    await eventually('the new line', () => document.getText().startsWith('# Rocky\n'));
    const lenses = await vscode.commands.executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', document.uri);
    assert.match(lenses[0]!.command!.title, /^rocky-9: \/etc\/chrony.conf/);
  });
});
