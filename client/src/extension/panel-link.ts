import * as vscode from 'vscode';
import { LSPErrorCodes, ResponseError, type LanguageClient } from 'vscode-languageclient/node';
import type { Requests } from '../../../server/src/ide/panel/messages';

/** Asks the language server about the file that the panel follows. It rejects with a message for people. */
export type Ask = <Kind extends keyof Requests>(
  kind: Kind,
  params: Requests[Kind]['params'],
  token?: vscode.CancellationToken,
) => Promise<Requests[Kind]['answer']>;

export function askAbout(client: LanguageClient, uri: string | undefined): Ask {
  return async (kind, params, token) => {
    const request = { kind, uri: uri ?? '', params };
    const answer = await (token
      ? client.sendRequest<never>('rolecast/panel', request, token)
      : client.sendRequest<never>('rolecast/panel', request));
    if (answer === null && kind !== 'target' && kind !== 'close')
      throw new Error('Rolecast met a fault of its own. "Rolecast: Show Log" has the details.');
    return answer;
  };
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A path as the server writes it: forward slashes, and on Windows a drive letter in lower case. */
export function serverPath(uri: vscode.Uri): string {
  return process.platform === 'win32' ? uri.fsPath.replaceAll('\\', '/') : uri.fsPath;
}

/** A notification turns `[text](command:...)` into a link, and a message may quote a repository's text. */
export function withoutLinks(message: string): string {
  return message.replaceAll('](', '] (');
}

/** VS Code would draw `$(name)` as an icon. */
export const withoutIcons = (text: string): string => text.replaceAll('$(', '\\$(');

export const isCancellation = (error: unknown): boolean =>
  error instanceof vscode.CancellationError || (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled);
