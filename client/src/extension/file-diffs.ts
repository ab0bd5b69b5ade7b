import * as vscode from 'vscode';
import type { ComparisonView } from '../../../server/src/ide/panel/messages';

const SCHEME = 'rolecast-compared';
const texts = new Map<string, string>();
let lastId = 0;

/** Opens the two versions of a host's file in the diff editor. */
export async function showFileDiff(comparison: ComparisonView, index: number, viewColumn: vscode.ViewColumn): Promise<void> {
  const file = comparison.files[index];
  if (!file) return;
  const name = file.dest.replace(/.*\//, '');
  const sides = [file.before, file.after].map((text) => {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${++lastId}/${name}` });
    texts.set(uri.toString(), text);
    return uri;
  });
  await vscode.commands.executeCommand('vscode.diff', ...sides, `${name}: ${comparison.before} ↔ ${comparison.after}`, { viewColumn });
}

export function registerFileDiffs(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => {
      const text = texts.get(uri.toString());
      // VS Code keeps the document while it is open.
      texts.delete(uri.toString());
      return text ?? '';
    },
  });
}
