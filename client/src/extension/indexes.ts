import * as vscode from 'vscode';
import { ExecuteCommandRequest, type LanguageClient } from 'vscode-languageclient/node';
import { firstFew } from '../../../server/src/base/words';
import { MISSING_INDEXES, UPDATE_INDEXES } from '../../../server/src/lsp/index-protocol';
import { messageOf, withoutLinks } from './panel-link';

const OFFERED = 'offeredIndexes';
const MAX_NAMES = 3;

/** Offers the download once on this machine. Nothing is fetched unless the user says so. `onDidPlan` gives the URI of each planned document. */
export function registerIndexes(client: LanguageClient, state: vscode.Memento, onDidPlan: vscode.Event<string>): vscode.Disposable {
  const download = (uri: string | undefined, onlyMissing: boolean): Thenable<unknown> =>
    vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: 'Rolecast: downloading package indexes', cancellable: true },
      (_, token) =>
        client
          .sendRequest(ExecuteCommandRequest.type, { command: UPDATE_INDEXES, arguments: [uri, onlyMissing] }, token)
          .catch(
            (error: unknown) =>
              token.isCancellationRequested || void vscode.window.showErrorMessage(`Rolecast: ${withoutLinks(messageOf(error))}`),
          ),
    );
  const asked = new Set<string>();
  const offer = async (uri: string): Promise<void> => {
    if (state.get(OFFERED) || !vscode.workspace.isTrusted || asked.has(uri)) return;
    asked.add(uri);
    const titles = await client.sendRequest<string[] | null>(MISSING_INDEXES, { uri }).catch(() => null);
    if (!titles?.length || state.get(OFFERED)) return;
    await state.update(OFFERED, true);
    const message =
      `Rolecast can check every package name against the repositories of ${withoutLinks(firstFew(titles, MAX_NAMES))}, once it has downloaded their indexes. ` +
      'It will not ask again: "Rolecast: Update Package Indexes" does this at any time.';
    if ((await vscode.window.showInformationMessage(message, 'Download', 'No')) === 'Download') await download(uri, true);
  };
  return vscode.Disposable.from(
    onDidPlan(offer),
    vscode.commands.registerCommand('rolecast.updateIndexes', () =>
      download(vscode.window.activeTextEditor?.document.uri.toString(), false),
    ),
  );
}
