import { DidChangeConfigurationNotification, DidChangeWatchedFilesNotification, TextDocumentSyncKind } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import { ancestorsOf, checkoutOf } from '../project/project-root';
import type { Server } from './server';
import { readSettings, sectionOf, type Settings } from './settings';
import { pathOfUri, uriOfPath } from './uris';

// Keeps the workspace and the settings in step with the editor.

export const capabilities: lsp.ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

const NEVER_ANSIBLE = /\/(\.git|node_modules|__pycache__)\//;

const pathsOf = (items: readonly { uri: string }[]): string[] => items.flatMap(({ uri }) => pathOfUri(uri) ?? []);

export function register(server: Server): void {
  const { workspaceFolders, rootUri } = server.initializeParams;
  server.workspace.folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
  syncFolders(server, syncSettings(server));
  syncDocuments(server);
  syncDisk(server);
}

function syncFolders(server: Server, refreshSettings: () => Promise<void>): void {
  const { workspace, connection } = server;
  // The protocol library takes this notification for itself while it answers `initialize`.
  server.on('ready', () =>
    connection.onNotification('workspace/didChangeWorkspaceFolders', ({ event }: lsp.DidChangeWorkspaceFoldersParams) => {
      const [added, removed] = [pathsOf(event.added), pathsOf(event.removed)];
      workspace.folders = [...workspace.folders.filter((folder) => !removed.includes(folder)), ...added];
      workspace.changedOnDisk([...added, ...removed]);
      server.configure(server.settings, server.folderSettings);
      server.background('configuration', refreshSettings);
    }),
  );
}

/** In a window with several folders each may have settings of its own. */
async function folderSections({ connection, client, workspace }: Server): Promise<Map<string, unknown>> {
  const { folders } = workspace;
  if (folders.length < 2 || !client.workspace?.configuration) return new Map();
  const items = folders.map((folder) => ({ scopeUri: uriOfPath(folder), section: 'rolecast' }));
  const sections: unknown[] | null = await connection.workspace.getConfiguration(items);
  return new Map(folders.map((folder, index) => [folder, sections?.[index]]));
}

/** Returns the function that asks for the folders' settings again. */
function syncSettings(server: Server): () => Promise<void> {
  const { connection, client } = server;
  const { initializationOptions } = server.initializeParams;
  let [section, turn] = [undefined as unknown, 0];
  const textOf = (settings: Settings, byFolder: ReadonlyMap<string, Settings>): string =>
    JSON.stringify([['', settings] as const, ...byFolder].map(([folder, { given }]) => [folder, [...given]]));
  const apply = (sections: ReadonlyMap<string, unknown>): void => {
    const settings = readSettings(initializationOptions, section);
    const byFolder = new Map([...sections].map(([folder, own]) => [folder, readSettings(initializationOptions, section, own)]));
    if (textOf(settings, byFolder) !== textOf(server.settings, server.folderSettings)) server.configure(settings, byFolder);
  };
  const refresh = async (): Promise<void> => {
    const own = ++turn;
    if (server.workspace.folders.length < 2) return apply(new Map());
    const sections = await folderSections(server);
    if (own === turn) apply(sections);
  };
  apply(new Map());
  server.on('ready', refresh);
  connection.onDidChangeConfiguration(({ settings }) =>
    server.background('configuration', async () => {
      const sent = sectionOf(settings);
      section = sent === undefined && client.workspace?.configuration ? await connection.workspace.getConfiguration('rolecast') : sent;
      await refresh();
    }),
  );
  if (client.workspace?.didChangeConfiguration?.dynamicRegistration) {
    server.on('ready', () => connection.client.register(DidChangeConfigurationNotification.type, { section: 'rolecast' }));
  }
  return refresh;
}

function syncDocuments(server: Server): void {
  const { connection, documents } = server;
  const edited = (path: string | undefined): void => {
    if (path !== undefined) server.emit('changed', path);
  };
  connection.onDidOpenTextDocument((params) => {
    // Nobody reports changes outside the workspace folders either.
    const [path] = pathsOf([params.textDocument]);
    if (path !== undefined && (!canWatch(server) || server.folderOf(path) === undefined)) rereadDisk(server);
    edited(documents.open(params));
  });
  connection.onDidChangeTextDocument((params) => edited(documents.change(params)));
  connection.onDidCloseTextDocument((params) => {
    const path = documents.close(params);
    if (path === undefined) return;
    server.emit('closed', path, params.textDocument.uri);
    server.emit('changed', undefined);
  });
}

const canWatch = ({ client }: Server): boolean => client.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;

/** Takes in what has changed on disk near `paths`, or anywhere. */
function rereadDisk({ disk, workspace, documents }: Server, paths?: readonly string[]): boolean {
  const changes = disk.takeChanges(paths);
  if (changes.length === 0) return false;
  workspace.changedOnDisk(changes);
  documents.followDisk();
  return true;
}

function watchersFor({ workspace, client }: Server): lsp.FileSystemWatcher[] {
  // Pins and READMEs may lie above an opened folder, in its checkout.
  const above = client.workspace?.didChangeWatchedFiles?.relativePatternSupport
    ? workspace.folders.flatMap((folder) => (checkoutOf(workspace, folder) ? ancestorsOf(workspace, folder).slice(1) : []))
    : [];
  // Vars files, inventories and templates can have any name, and a deleted folder is reported as the folder alone.
  return [{ globPattern: '**/*' }, ...above.map((folder) => ({ globPattern: { baseUri: uriOfPath(folder), pattern: '*' } }))];
}

function syncDisk(server: Server): void {
  const { connection } = server;
  const reread = (paths: readonly string[] | undefined): void => {
    if (rereadDisk(server, paths)) server.emit('changed', undefined);
  };
  connection.onDidChangeWatchedFiles(({ changes }) => reread(pathsOf(changes).filter((path) => !NEVER_ANSIBLE.test(path))));
  connection.onDidSaveTextDocument(({ textDocument }) =>
    reread(canWatch(server) && server.workspace.folders.length > 0 ? pathsOf([textDocument]) : undefined),
  );
  if (!canWatch(server)) return;
  server.on('ready', () => connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: watchersFor(server) }));
}
