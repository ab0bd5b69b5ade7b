import { PassThrough } from 'node:stream';
import { onTestFinished } from 'vitest';
import { createConnection } from 'vscode-languageserver';
import * as lsp from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { FEATURES } from '../../../server/src/lsp/features';
import { serve } from '../../../server/src/lsp/serve';
import type { Feature } from '../../../server/src/lsp/server';
import { pathOfUri, uriOfPath } from '../../../server/src/lsp/uris';
import { openFixture, ROOT } from '../../support/project';
import { isAbsolutePath } from '../../../server/src/base/paths';
import type { MemoryFileSystem } from '../../../server/src/project/memory-file-system';

export const FULL_CLIENT: lsp.ClientCapabilities = {
  workspace: {
    applyEdit: true,
    configuration: true,
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true, resourceOperations: ['create'] },
    didChangeWatchedFiles: { dynamicRegistration: true },
    inlayHint: { refreshSupport: true },
    codeLens: { refreshSupport: true },
  },
  textDocument: {
    publishDiagnostics: { relatedInformation: true, versionSupport: true, codeDescriptionSupport: true },
    codeAction: { resolveSupport: { properties: ['edit'] }, isPreferredSupport: true, disabledSupport: true },
    completion: { completionItem: { snippetSupport: true, documentationFormat: ['markdown'] } },
    hover: { contentFormat: ['markdown'] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  },
  window: { workDoneProgress: true },
};

interface Options {
  settings?: unknown;
  capabilities?: lsp.ClientCapabilities;
  /** `[]` is a window with a single file. */
  folders?: string[];
  features?: Feature[];
  /** In place of the fixture's files. */
  disk?: MemoryFileSystem;
  /** By folder: what it answers to `workspace/configuration`. */
  folderSettings?: Record<string, unknown>;
}

/** The real server in memory, over the project of a fixture, and a client for it. Paths are relative to the project. */
export async function startEditor(
  fixture: string,
  { settings, capabilities = FULL_CLIENT, folders = [ROOT], features = [], disk, folderSettings = {} }: Options = {},
) {
  const { files, cursor, fileSystem: ownDisk } = openFixture(fixture);
  const fileSystem = disk ?? ownDisk;
  const [up, down] = [new PassThrough(), new PassThrough()];
  const watchDog = { shutdownReceived: false, initialize() {}, exit() {} };
  const serverSide = createConnection((logger) => lsp.createProtocolConnection(up, down, logger), watchDog);
  serve(serverSide, fileSystem, [...FEATURES, ...features]);
  const connection = lsp.createMessageConnection(new lsp.StreamMessageReader(down), new lsp.StreamMessageWriter(up));
  /** Every notification and request of the server. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  const received: { method: string; params: any }[] = [];
  const waiting = new Set<() => void>();
  const record = (method: string, params: unknown) => {
    received.push({ method, params });
    for (const wake of [...waiting]) wake();
    return null;
  };
  connection.onNotification(record);
  connection.onRequest(record);
  connection.onRequest('workspace/configuration', ({ items }: lsp.ConfigurationParams) =>
    items.map(({ scopeUri = '' }) => folderSettings[pathOfUri(scopeUri) ?? ''] ?? null),
  );
  connection.onUnhandledProgress((params) => record('$/progress', params));
  connection.listen();
  onTestFinished(async () => {
    await connection.sendRequest('shutdown');
    connection.dispose();
    serverSide.dispose();
  });

  const uri = (path: string) => uriOfPath(isAbsolutePath(path) ? path : `${ROOT}/${path}`);
  const documents = new Map<string, TextDocument>();
  const document = (path: string) => documents.get(uri(path))!;
  const sent = (method: string) => received.filter((each) => each.method === method).map(({ params }) => params);
  const until = <T>(find: () => T | undefined) =>
    new Promise<T>((resolve) => {
      const check = () => {
        const found = find();
        if (found === undefined) return;
        waiting.delete(check);
        resolve(found);
      };
      waiting.add(check);
      check();
    });
  const published = (path: string): lsp.PublishDiagnosticsParams[] =>
    sent('textDocument/publishDiagnostics').filter((each) => each.uri === uri(path));
  const change = (target: TextDocument, contentChanges: lsp.TextDocumentContentChangeEvent[]) => {
    TextDocument.update(target, contentChanges, target.version + 1);
    return connection.sendNotification('textDocument/didChange', {
      textDocument: { uri: target.uri, version: target.version },
      contentChanges,
    });
  };
  const rangeOf = (path: string, text: string): lsp.Range => {
    const start = document(path).getText().indexOf(text);
    if (start < 0) throw new Error(`${path} does not hold ${text}`);
    return { start: document(path).positionAt(start), end: document(path).positionAt(start + text.length) };
  };

  function open(path: string, text = files[path.startsWith('/') ? path : `${ROOT}/${path}`]!, languageId = 'yaml') {
    documents.set(uri(path), TextDocument.create(uri(path), languageId, 1, text));
    return connection.sendNotification('textDocument/didOpen', { textDocument: { uri: uri(path), languageId, version: 1, text } });
  }

  const workspaceFolders = folders.map((folder) => ({ uri: uri(folder), name: folder }));
  const result: lsp.InitializeResult = await connection.sendRequest('initialize', {
    processId: null,
    rootUri: null,
    workspaceFolders,
    capabilities,
    initializationOptions: settings,
  });
  await connection.sendNotification('initialized', {});

  return {
    connection,
    fileSystem,
    cursor,
    uri,
    sent,
    until,
    published,
    rangeOf,
    document,
    capabilities: result.capabilities,
    open,
    /** Tells the server that files have changed on disk. */
    report: (...paths: string[]) =>
      connection.sendNotification('workspace/didChangeWatchedFiles', { changes: paths.map((path) => ({ uri: uri(path), type: 2 })) }),
    setText: (path: string, text: string) => change(document(path), [{ text }]),
    close: (path: string) => connection.sendNotification('textDocument/didClose', { textDocument: { uri: uri(path) } }),
    /** Types over the first `before`. */
    replace: (path: string, before: string, text: string) => change(document(path), [{ range: rangeOf(path, before), text }]),
    /** The parameters of a request at the start of the first `text`. */
    at: (path: string, text: string) => ({ textDocument: { uri: uri(path) }, position: rangeOf(path, text).start }),
    /** The latest for the document's current version. */
    diagnostics: (path: string) => until(() => published(path).findLast(({ version }) => version === document(path).version)?.diagnostics),
    /** It opens the documents that are not open, as an editor does. */
    async apply({ changes = {}, documentChanges = [] }: lsp.WorkspaceEdit) {
      const edited = documentChanges.flatMap((each) =>
        'edits' in each ? [[each.textDocument.uri, each.edits as lsp.TextEdit[]] as const] : [],
      );
      for (const [target, edits] of [...Object.entries(changes), ...edited]) {
        if (!documents.has(target)) await open(pathOfUri(target)!, files[pathOfUri(target)!] ?? '');
        await change(documents.get(target)!, [{ text: TextDocument.applyEdits(documents.get(target)!, edits) }]);
      }
    },
  };
}
