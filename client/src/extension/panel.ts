import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import { State, type LanguageClient } from 'vscode-languageclient/node';
import type { ComparisonView, FromWebview, Place, Reply, ToWebview } from '../../../server/src/ide/panel/messages';
import { copy, exportRows, importHosts, pickRole, saveScenario, writeExpectation } from './panel-dialogs';
import { askAbout, isCancellation, messageOf, serverPath, withoutLinks, type Ask } from './panel-link';
import { collectPaths, isFromWebview, restoredState } from './panel-validation';
import { setSystem } from './systems';
import { registerFileDiffs, showFileDiff } from './file-diffs';

const VIEW_TYPE = 'rolecast.plan';
/** Lets a burst of keystrokes pass, and the diagnostics go first. */
const REFRESH_MILLISECONDS = 120;

const WITH_DIALOG: readonly FromWebview['type'][] = ['export', 'saveScenario', 'importHost', 'setSystem', 'browse'];

function pageOf(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomBytes(18).toString('base64');
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; font-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Host Plan</title>
<link rel="stylesheet" nonce="${nonce}" href="${asset('panel.css')}">
</head>
<body><script nonce="${nonce}" src="${asset('panel.js')}"></script></body>
</html>`;
}

const isPlannable = (editor: vscode.TextEditor | undefined): editor is vscode.TextEditor => editor?.document.uri.scheme === 'file';

class HostPanel {
  private readonly openable = new Set<string>();
  private readonly running = new Map<number, vscode.CancellationTokenSource>();
  private timer: NodeJS.Timeout | undefined;
  private isDisposed = false;
  /** Where a link in the panel put the cursor. Following it there would take the plan away from under the user. */
  private revealed: { path: string; position: vscode.Position } | undefined;
  private isRevealing = false;
  private comparison: ComparisonView | undefined;

  constructor(
    readonly panel: vscode.WebviewPanel,
    private readonly client: LanguageClient,
    extensionUri: vscode.Uri,
    private uri: string | undefined,
    private pinned: boolean,
  ) {
    const dist = vscode.Uri.joinPath(extensionUri, 'dist');
    panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    panel.webview.html = pageOf(panel.webview, dist);
    const subscriptions = [
      panel.webview.onDidReceiveMessage((message: unknown) => this.receive(message)),
      panel.onDidChangeViewState(() => this.refreshSoon()),
      client.onNotification('rolecast/panelChanged', () => this.refreshSoon()),
      client.onDidChangeState(({ newState }) => newState === State.Running && this.refreshSoon()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
    ];
    panel.onDidDispose(() => {
      this.isDisposed = true;
      clearTimeout(this.timer);
      for (const each of subscriptions) each.dispose();
      for (const source of this.running.values()) source.cancel();
      if (client.isRunning()) this.ask('close', {}).catch(() => undefined);
    });
  }

  private get ask(): Ask {
    return askAbout(this.client, this.uri);
  }

  private get otherColumn(): vscode.ViewColumn {
    return this.panel.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
  }

  private post(message: ToWebview): void {
    if (!this.isDisposed) void this.panel.webview.postMessage(message);
  }

  private refresh(): void {
    this.post({ type: 'follow', uri: this.uri, pinned: this.pinned });
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.panel.visible && this.refresh(), REFRESH_MILLISECONDS);
  }

  /** A file that is not Ansible's leaves the plan as it is. */
  async show(uri: vscode.Uri): Promise<void> {
    const wanted = uri.toString();
    if (wanted === this.uri || !(await askAbout(this.client, wanted)('target', {}).catch(() => null))) return;
    this.uri = wanted;
    this.refresh();
  }

  private async follow(editor: vscode.TextEditor | undefined): Promise<void> {
    if (this.pinned || this.isRevealing || !isPlannable(editor) || editor !== vscode.window.activeTextEditor) return;
    const path = serverPath(editor.document.uri);
    // A file that the panel opened is a part of its plan, even if it belongs to another role.
    if (path === this.revealed?.path && editor.selection.active.isEqual(this.revealed.position)) return;
    if (path !== this.revealed?.path) {
      this.revealed = undefined;
      await this.show(editor.document.uri);
    }
    this.post({ type: 'cursor', path, line: editor.selection.active.line + 1 });
  }

  private async reveal({ path, line, column }: Place, focus: boolean): Promise<void> {
    const position = new vscode.Position(Math.max(0, line - 1), Math.max(0, column - 1));
    const editors = vscode.window.visibleTextEditors.filter(
      ({ viewColumn }) => viewColumn !== undefined && viewColumn !== this.panel.viewColumn,
    );
    const beside = editors.find(({ document }) => serverPath(document.uri) === path) ?? editors[0];
    const viewColumn = beside?.viewColumn ?? this.otherColumn;
    this.revealed = { path, position };
    this.isRevealing = true;
    try {
      await vscode.window.showTextDocument(vscode.Uri.file(path), {
        viewColumn,
        preserveFocus: !focus,
        preview: true,
        selection: new vscode.Range(position, position),
      });
    } finally {
      this.isRevealing = false;
    }
  }

  private async answer({ id, kind, params }: Extract<FromWebview, { type: 'ask' }>): Promise<void> {
    const runsGit = kind === 'refs' || (kind === 'compare' && params.comparison.of === 'git');
    if (runsGit && !vscode.workspace.isTrusted)
      return this.post({ type: 'reply', id, reply: { error: 'Rolecast runs git only in a trusted workspace.' } });
    const source = new vscode.CancellationTokenSource();
    this.running.set(id, source);
    // The server gives up on a long answer at an edit, after which the webview asks again.
    const reply: Reply<unknown> | undefined = await this.ask(kind, params, source.token).then(
      (answer) => ({ answer }),
      (error: unknown) => (isCancellation(error) ? undefined : { error: messageOf(error) }),
    );
    if (this.running.get(id) === source) this.running.delete(id);
    if (!reply || source.token.isCancellationRequested) return;
    collectPaths(reply, this.openable);
    if (kind !== 'compare' || 'error' in reply) return this.post({ type: 'reply', id, reply });
    this.comparison = reply.answer as ComparisonView;
    this.post({ type: 'reply', id, reply: { answer: { ...this.comparison, files: [] } } });
  }

  private async receive(message: unknown): Promise<void> {
    if (!isFromWebview(message))
      return this.client.outputChannel.appendLine('The host panel sent a message that is not valid. It was ignored.');
    await this.act(message).catch((error: unknown) => void vscode.window.showErrorMessage(`Rolecast: ${withoutLinks(messageOf(error))}`));
    // A dialog leaves the keyboard outside the webview.
    if (WITH_DIALOG.includes(message.type) && !this.isDisposed && this.panel.active) this.panel.reveal();
  }

  private async act(message: FromWebview): Promise<void> {
    const show = (place: Place): Promise<void> => this.reveal(place, true);
    switch (message.type) {
      case 'ask':
        return this.answer(message);
      case 'cancel':
        return this.running.get(message.id)?.cancel();
      case 'open':
        return this.openable.has(message.place.path) ? this.reveal(message.place, message.focus) : undefined;
      case 'copy':
        return copy(message.text);
      case 'export':
        return exportRows(this.ask, { matrix: message.matrix, rows: message.rows, merge: message.merge });
      case 'expect':
        return writeExpectation(this.ask, { matrix: message.matrix, row: message.row, hosts: message.hosts }, show);
      case 'saveScenario':
        return saveScenario(this.ask, show).then((name) => void (name && this.post({ type: 'scenarioSaved', name })));
      case 'importHost':
        return importHosts(this.ask, show).then((ids) => ids && this.post({ type: 'hostsImported', ids }));
      case 'setSystem':
        return setSystem(this.ask, message.names);
      case 'diffFile':
        return this.comparison && showFileDiff(this.comparison, message.file, this.otherColumn);
      case 'browse':
        return pickRole().then((uri) => uri && this.show(uri));
      case 'ready':
        // A webview that was hidden starts anew, and counts its questions from 1 again.
        for (const source of this.running.values()) source.cancel();
        this.refresh();
        return this.follow(vscode.window.activeTextEditor);
      case 'pin': {
        this.pinned = message.pinned;
        this.revealed = undefined;
        const editor = vscode.window.visibleTextEditors.find(isPlannable);
        if (!this.pinned && editor) await this.show(editor.document.uri);
        return this.refresh();
      }
    }
  }
}

export function registerPanel(context: vscode.ExtensionContext, client: LanguageClient): void {
  let current: HostPanel | undefined;
  const adopt = (panel: vscode.WebviewPanel, uri: string | undefined, pinned: boolean): void => {
    const adopted = (current = new HostPanel(panel, client, context.extensionUri, uri, pinned));
    panel.onDidDispose(() => (current = current === adopted ? undefined : current));
  };
  const showPlan = async (given: unknown): Promise<void> => {
    const editor = vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors.find(isPlannable);
    const uri = given instanceof vscode.Uri ? given : isPlannable(editor) ? editor.document.uri : undefined;
    if (current) {
      current.panel.reveal();
      if (uri) await current.show(uri);
      return;
    }
    // A hidden panel that came back from a reload has a tab, but is restored only when it is shown.
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(VIEW_TYPE)),
    );
    if (!current) adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Host Plan', vscode.ViewColumn.Beside), uri?.toString(), false);
  };
  let asked = 0;
  const markAnsibleFile = async (): Promise<void> => {
    const [editor, turn] = [vscode.window.activeTextEditor, ++asked];
    if (!editor || !client.isRunning()) return;
    const target = isPlannable(editor) && (await askAbout(client, editor.document.uri.toString())('target', {}).catch(() => null));
    if (turn === asked) await vscode.commands.executeCommand('setContext', 'rolecast.hasPlan', Boolean(target));
  };
  context.subscriptions.push(
    registerFileDiffs(),
    vscode.commands.registerCommand('rolecast.showPlan', showPlan),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel, state) => {
        const { uri, pinned } = restoredState(state);
        if (current) panel.dispose();
        else adopt(panel, uri, pinned);
      },
    }),
    vscode.window.onDidChangeActiveTextEditor(markAnsibleFile),
    vscode.workspace.onDidSaveTextDocument(markAnsibleFile),
  );
  void markAnsibleFile();
}
