import * as vscode from 'vscode';
import { State, type LanguageClient } from 'vscode-languageclient/node';
import {
  PIN_CHOICES,
  PIN_HOST,
  SKIPPED,
  type PinChoice,
  type PinParams,
  type SkippedParams,
} from '../../../server/src/lsp/glance-protocol';

const STATE_KEY = 'pinnedHost';

interface HostItem extends vscode.QuickPickItem {
  readonly host?: string | null;
}

/** The host in the status bar, and the dimming of what it skips. */
export class PinnedHost {
  private readonly item = vscode.window.createStatusBarItem('rolecast.pinnedHost', vscode.StatusBarAlignment.Right, 101);
  private readonly dimmed = vscode.window.createTextEditorDecorationType({
    opacity: '0.5',
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  /** By URI, for each open document that is Ansible's. */
  private readonly skipped = new Map<string, SkippedParams>();

  private readonly planned = new vscode.EventEmitter<string>();
  /** With the URI of a document, whenever it has been planned. */
  readonly onDidPlan = this.planned.event;

  constructor(
    private readonly client: LanguageClient,
    private readonly context: vscode.ExtensionContext,
  ) {
    this.item.name = 'Rolecast: Pinned Host';
    this.item.command = 'rolecast.pinHost';
    context.subscriptions.push(
      this.item,
      this.dimmed,
      vscode.commands.registerCommand('rolecast.pinHost', (host?: unknown) => (typeof host === 'string' ? this.pin(host) : this.pick())),
      vscode.commands.registerCommand('rolecast.unpinHost', () => this.pin(null)),
      client.onNotification(SKIPPED, (params: SkippedParams) => {
        this.skipped.set(params.uri, params);
        this.show();
        this.planned.fire(params.uri);
      }),
      client.onDidChangeState(({ newState }) => newState === State.Running && this.tellServer()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.show()),
      vscode.window.onDidChangeActiveTextEditor(() => this.show()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.skipped.delete(uri.toString())),
    );
  }

  private get host(): string | null {
    return this.context.workspaceState.get<string>(STATE_KEY) ?? null;
  }

  skippedIn(uri: vscode.Uri | undefined): SkippedParams | undefined {
    return uri && this.skipped.get(uri.toString());
  }

  private async pin(host: string | null): Promise<void> {
    await this.context.workspaceState.update(STATE_KEY, host ?? undefined);
    await this.tellServer();
  }

  private tellServer(): Promise<void> {
    return this.client.sendNotification(PIN_HOST, { host: this.host } satisfies PinParams);
  }

  private async pick(): Promise<void> {
    const uri = vscode.window.activeTextEditor?.document.uri.toString();
    const choices = await this.client.sendRequest<PinChoice[] | null>(PIN_CHOICES, { uri });
    const section = (label: string, planned: boolean): HostItem[] => [
      { label, kind: vscode.QuickPickItemKind.Separator },
      ...(choices ?? []).filter((each) => each.planned === planned).map(({ id, title }) => ({ label: id, description: title, host: id })),
    ];
    const unpin: HostItem[] = this.host === null ? [] : [{ label: `Unpin ${this.host}`, description: 'dim nothing', host: null }];
    const picked = await vscode.window.showQuickPick([...unpin, ...section('planned here', true), ...section('other hosts', false)], {
      placeHolder: 'Pin a host: what it skips is dimmed',
      matchOnDescription: true,
    });
    if (picked?.host !== undefined) await this.pin(picked.host);
  }

  private show(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const skipped = this.skippedIn(editor.document.uri);
      // Until the plan of newer text comes, the editor moves the old ranges along by itself.
      if (skipped?.version !== editor.document.version) continue;
      editor.setDecorations(
        this.dimmed,
        skipped.ranges.map((range) => this.client.protocol2CodeConverter.asRange(range)),
      );
    }
    const active = this.skippedIn(vscode.window.activeTextEditor?.document.uri);
    void vscode.commands.executeCommand('setContext', 'rolecast.inAnsibleFile', active !== undefined);
    const settings = vscode.workspace.getConfiguration('rolecast', vscode.window.activeTextEditor?.document.uri);
    if (!active || !settings.get('dimSkipped', true)) return this.item.hide();
    this.item.text =
      active.host === null
        ? '$(pin) Pin host'
        : `$(pinned) ${active.host.replaceAll('$(', '\\$(')}${active.wholeFile ? ': file not loaded' : ''}`;
    this.item.tooltip =
      active.host === null
        ? 'Rolecast: pin a host, to dim what it skips'
        : `Rolecast dims what ${active.host} skips. Click to pin another host.`;
    this.item.show();
  }
}
