import * as vscode from 'vscode';
import { State, type LanguageClient } from 'vscode-languageclient/node';
import {
  PREVIEW,
  PREVIEW_CHANGED,
  PREVIEW_CHOICES,
  type Preview,
  type PreviewChoice,
  type PreviewParams,
} from '../../../server/src/lsp/preview-protocol';
import { messageOf, withoutIcons, withoutLinks } from './panel-link';

const SCHEME = 'rolecast-preview';
/** Lets a burst of keystrokes pass. */
const REFRESH_MILLISECONDS = 100;

/** The name ends as the destination's does, from which VS Code takes the language. */
function uriOf(params: PreviewParams): vscode.Uri {
  const name = (params.dest ?? decodeURIComponent(params.uri).replace(/\.j2$/, '')).replace(/.*\//, '');
  return vscode.Uri.from({ scheme: SCHEME, path: `/${params.host.replaceAll('/', '-')}: ${name}`, query: JSON.stringify(params) });
}

const paramsOf = ({ query }: vscode.Uri): PreviewParams => JSON.parse(query) as PreviewParams;

/** What a template renders on a host, as a read-only document. A lens above it names the host, and changes it. */
class Previews implements vscode.TextDocumentContentProvider, vscode.CodeLensProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly onDidChangeCodeLenses = this.lensesChanged.event;
  readonly shown = new Map<string, Preview>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly client: LanguageClient) {}

  refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) this.changed.fire(uri);
    }, REFRESH_MILLISECONDS);
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const params = paramsOf(uri);
    const failed = (note: string): Preview => ({ host: params.host, text: '', note });
    const preview = await this.client.sendRequest<Preview | null>(PREVIEW, params).catch((error: unknown) => failed(messageOf(error)));
    this.shown.set(uri.toString(), preview ?? failed('"Rolecast: Show Log" says why there is no preview'));
    this.lensesChanged.fire();
    return preview?.text ?? '';
  }

  provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
    const preview = this.shown.get(uri.toString());
    if (!preview) return [];
    const lens = (title: string, command: string): vscode.CodeLens =>
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command, arguments: [uri] });
    return [
      lens(`${withoutIcons([preview.host, preview.dest].filter(Boolean).join(': '))} $(chevron-down)`, 'rolecast.previewOnHost'),
      lens('Compare with another host', 'rolecast.compareOnHosts'),
      ...(preview.note ? [lens(withoutIcons(preview.note), '')] : []),
    ];
  }

  private async pick(uri: string, title: string, but?: PreviewParams): Promise<PreviewParams | undefined> {
    const choices = (await this.client.sendRequest<PreviewChoice[] | null>(PREVIEW_CHOICES, { uri })) ?? [];
    const items = choices
      .filter(({ host, dest }) => host !== but?.host || dest !== but.dest)
      .map(({ host, dest, sameAs }) => ({
        label: withoutIcons(host),
        description: withoutIcons([dest ?? 'no task writes it here', sameAs && `same text as on ${sameAs}`].filter(Boolean).join(' · ')),
        params: { uri, host, dest },
      }));
    return (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.params;
  }

  /** `from` is a template, or a preview whose host is to change. */
  async open(from: vscode.Uri, host?: string): Promise<void> {
    const isPreview = from.scheme === SCHEME;
    const uri = isPreview ? paramsOf(from).uri : from.toString();
    const params = host === undefined ? await this.pick(uri, 'Preview on which host?') : { uri, host };
    if (!params) return;
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const old = tabs.find(({ input }) => isPreview && input instanceof vscode.TabInputText && input.uri.toString() === from.toString());
    const viewColumn = old?.group.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(uriOf(params), { viewColumn, preserveFocus: !old, preview: false });
    if (old && uriOf(params).toString() !== from.toString()) await vscode.window.tabGroups.close(old);
  }

  async compare(from: vscode.Uri): Promise<void> {
    const first = from.scheme === SCHEME ? paramsOf(from) : await this.pick(from.toString(), 'Compare which host?');
    const second = first && (await this.pick(first.uri, `Compare ${first.host} with which host?`, first));
    if (!first || !second) return;
    const title = `${decodeURIComponent(first.uri).replace(/.*\//, '')}: ${first.host} ↔ ${second.host}`;
    const viewColumn = from.scheme === SCHEME ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside;
    await vscode.commands.executeCommand('vscode.diff', uriOf(first), uriOf(second), title, { viewColumn });
  }
}

export function registerPreview(client: LanguageClient): vscode.Disposable {
  const previews = new Previews(client);
  const command = (id: string, act: (from: vscode.Uri, host?: string) => Promise<void>): vscode.Disposable =>
    vscode.commands.registerCommand(id, async (given: unknown, host: unknown) => {
      const from = given instanceof vscode.Uri ? given : vscode.window.activeTextEditor?.document.uri;
      if (!from) return;
      await act(from, typeof host === 'string' ? host : undefined).catch(
        (error: unknown) => void vscode.window.showErrorMessage(`Rolecast: ${withoutLinks(messageOf(error))}`),
      );
    });
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, previews),
    vscode.languages.registerCodeLensProvider({ scheme: SCHEME }, previews),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => previews.shown.delete(uri.toString())),
    client.onNotification(PREVIEW_CHANGED, () => previews.refreshSoon()),
    client.onDidChangeState(({ newState }) => newState === State.Running && previews.refreshSoon()),
    command('rolecast.previewOnHost', (from, host) => previews.open(from, host)),
    command('rolecast.compareOnHosts', (from) => previews.compare(from)),
  );
}
