import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually, openExample, rolecast } from '../editor';

const VARS = 'roles/baseline/vars/main.yml';

async function withSetting(key: string, value: unknown, action: () => Promise<unknown>) {
  const set = (to: unknown) => vscode.workspace.getConfiguration('rolecast').update(key, to, true);
  try {
    await set(value);
    await action();
  } finally {
    await set(undefined);
  }
}

async function hintAfter(document: vscode.TextDocument, text: string) {
  const hints = await vscode.commands.executeCommand<vscode.InlayHint[]>(
    'vscode.executeInlayHintProvider',
    document.uri,
    new vscode.Range(0, 0, document.lineCount, 0),
  );
  return hints.find(({ position }) => document.lineAt(position).text.trim() === text)?.label;
}

describe('at a glance', () => {
  it('shows inlay hints, which follow the settings', async () => {
    const { document } = await openExample(VARS);
    assert.equal(await eventually('a hint', () => hintAfter(document, 'apparmor:')), ' → Debian, Ubuntu');
    await withSetting('hosts', ['rocky-9'], () =>
      eventually('another hint', async () => (await hintAfter(document, 'apparmor:')) === ' → not on rocky-9'),
    );
  });

  it('shows code lenses when asked to', async () => {
    const { document } = await openExample(VARS);
    await withSetting('codeLens', true, async () => {
      const lens = await eventually(
        'a lens',
        async () => (await vscode.commands.executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', document.uri))[0],
      );
      assert.equal(lens.command?.command, 'rolecast.showPlan');
    });
  });

  it('keeps the pinned host over a restart', async () => {
    const { pinnedHost } = await rolecast();
    try {
      await vscode.commands.executeCommand('rolecast.pinHost', 'rocky-9');
      await vscode.commands.executeCommand('rolecast.restartServer');
      const { document } = await openExample('roles/baseline/tasks/prepare-Debian.yml');
      await eventually('the file to be dimmed', () => pinnedHost.skippedIn(document.uri)?.wholeFile);
    } finally {
      await vscode.commands.executeCommand('rolecast.unpinHost');
    }
  });
});
