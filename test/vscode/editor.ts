// Helpers for the tests in suite/, which run inside the extension host on a temporary copy of examples/.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { RolecastApi } from '../../client/src/extension/extension';

export function exampleUri(path: string): vscode.Uri {
  return vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0]!.uri, path);
}

export async function openExample(path: string): Promise<vscode.TextEditor> {
  return vscode.window.showTextDocument(exampleUri(path));
}

/** Asks until the answer is truthy, and returns it. */
export async function eventually<T>(what: string, ask: () => T | PromiseLike<T>, milliseconds = 60_000): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + milliseconds; Date.now() < deadline; await sleep(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** The running extension. Something must have woken it: this does not. */
export async function rolecast(): Promise<RolecastApi> {
  const extension = vscode.extensions.getExtension<RolecastApi>('rolecast.rolecast')!;
  return eventually('the extension to activate', () => (extension.isActive ? extension.exports : undefined));
}

/** Drops unsaved edits and closes every tab. It runs after each test. */
export async function resetEditors(): Promise<void> {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
}
