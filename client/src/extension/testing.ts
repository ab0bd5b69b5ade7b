import * as vscode from 'vscode';
import { State, type LanguageClient } from 'vscode-languageclient/node';
import type { TestJson, TestMessageJson, TestResultJson } from '../../../server/src/lsp/features/testing';
import { messageOf } from './panel-link';
import { messageMarkdown } from '../../../server/src/base/markdown';

const CONFIG_GLOB = '**/.rolecast.yml';
const RELIST_MILLISECONDS = 200;

const childrenOf = (items: vscode.TestItemCollection): vscode.TestItem[] => [...items].map(([, item]) => item);

/** The tests of each `.rolecast.yml`, in the Testing view. The controller is made with the first test, so that others see no empty view. */
class Tests implements vscode.Disposable {
  private controller: vscode.TestController | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly client: LanguageClient) {}

  dispose(): void {
    clearTimeout(this.timer);
    this.controller?.dispose();
  }

  listSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => this.list().catch((error: unknown) => this.client.error('The tests could not be listed.', error, false)),
      RELIST_MILLISECONDS,
    );
  }

  markOutdated(): void {
    this.controller?.invalidateTestResults();
  }

  private createController(): vscode.TestController {
    const controller = vscode.tests.createTestController('rolecast', 'Rolecast');
    controller.refreshHandler = () => this.list();
    controller.createRunProfile('Run', vscode.TestRunProfileKind.Run, (request, token) => this.run(controller, request, token), true);
    return controller;
  }

  private async list(): Promise<void> {
    if (!this.client.isRunning()) return;
    const { code2ProtocolConverter, protocol2CodeConverter } = this.client;
    const all = await Promise.all(
      (await vscode.workspace.findFiles(CONFIG_GLOB, '**/node_modules/**')).map(async (uri) => ({
        uri,
        tests: (await this.client.sendRequest<TestJson[] | null>('rolecast/tests', { uri: code2ProtocolConverter.asUri(uri) })) ?? [],
      })),
    );
    const files = all.filter(({ tests }) => tests.length > 0);
    if (files.length === 0 && !this.controller) return;
    const controller = (this.controller ??= this.createController());
    controller.items.replace(
      files.map(({ uri, tests }) => {
        const file =
          controller.items.get(uri.toString()) ?? controller.createTestItem(uri.toString(), vscode.workspace.asRelativePath(uri), uri);
        file.children.replace(
          tests.map(({ id, name, path, range }) => {
            // VS Code would draw `$(name)` as an icon.
            const item = file.children.get(id) ?? controller.createTestItem(id, name.replaceAll('$(', '\\$('), uri);
            item.description = path === name ? '' : path;
            item.range = protocol2CodeConverter.asRange(range);
            return item;
          }),
        );
        return file;
      }),
    );
  }

  private async run(controller: vscode.TestController, request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const run = controller.createTestRun(request);
    const isWanted = (item: vscode.TestItem): boolean =>
      !request.exclude?.some((excluded) => excluded === item || excluded === item.parent);
    try {
      await this.list();
      const items = (request.include ?? childrenOf(controller.items))
        .flatMap((item) => (item.parent ? [item] : childrenOf(item.children)))
        .filter(isWanted);
      for (const item of items) run.enqueued(item);
      for (const item of items) if (!token.isCancellationRequested) await this.runOne(run, item, token);
    } finally {
      run.end();
    }
  }

  private async runOne(run: vscode.TestRun, item: vscode.TestItem, token: vscode.CancellationToken): Promise<void> {
    const started = Date.now();
    run.started(item);
    try {
      const uri = item.uri && this.client.code2ProtocolConverter.asUri(item.uri);
      const result = await this.client.sendRequest<TestResultJson | null>('rolecast/runTest', { uri, id: item.id }, token);
      if (!result) return run.skipped(item);
      const lines = [`${item.label}: ${result.status}`, ...result.messages.map((message) => `  ${this.textOf(message)}`)];
      run.appendOutput(lines.map((line) => `${line.replace(/\p{Cc}/gu, ' ')}\r\n`).join(''), undefined, item);
      const messages = result.messages.filter(({ kind }) => kind !== 'note').map((message) => this.messageOf(message));
      if (result.status === 'passed') run.passed(item, Date.now() - started);
      else if (result.status === 'error') run.errored(item, messages, Date.now() - started);
      else run.failed(item, messages, Date.now() - started);
    } catch (error) {
      if (token.isCancellationRequested) run.skipped(item);
      else run.errored(item, new vscode.TestMessage(messageOf(error)));
    }
  }

  private messageOf(remark: TestMessageJson): vscode.TestMessage {
    // The peek wraps Markdown, and cuts plain text off at its edge.
    const result = new vscode.TestMessage(new vscode.MarkdownString(messageMarkdown(this.textOf(remark))));
    result.location = this.client.protocol2CodeConverter.asLocation(remark.location);
    return result;
  }

  private textOf({ message, cause }: TestMessageJson): string {
    if (!cause) return message;
    const { uri, range } = this.client.protocol2CodeConverter.asLocation(cause);
    return `${message} (${vscode.workspace.asRelativePath(uri)}:${range.start.line + 1})`;
  }
}

export function registerTesting(client: LanguageClient): vscode.Disposable {
  const tests = new Tests(client);
  const watcher = vscode.workspace.createFileSystemWatcher(CONFIG_GLOB);
  const relist = (): void => tests.listSoon();
  relist();
  return vscode.Disposable.from(
    tests,
    watcher,
    watcher.onDidCreate(relist),
    watcher.onDidChange(relist),
    watcher.onDidDelete(relist),
    vscode.workspace.onDidChangeWorkspaceFolders(relist),
    client.onDidChangeState(({ newState }) => newState === State.Running && relist()),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length === 0 || !/\.(ya?ml|j2)$/.test(document.uri.path)) return;
      tests.markOutdated();
      if (document.uri.path.endsWith('/.rolecast.yml')) relist();
    }),
  );
}
