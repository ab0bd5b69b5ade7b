import { DidChangeConfigurationNotification, DidChangeWatchedFilesNotification, TextDocumentSyncKind } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import type { Server } from './server';
import { readSettings, sectionOf } from './settings';
import { pathOfUri } from './uris';

// Keeps the workspace and the settings in step with the editor.

export const capabilities: lsp.ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

const NEVER_ANSIBLE = /\/(\.git|node_modules|__pycache__)\//;

const pathsOf = (items: readonly { uri: string }[]): string[] => items.flatMap(({ uri }) => pathOfUri(uri) ?? []);

export function register(server: Server): void {
  syncFolders(server);
  syncSettings(server);
  syncDocuments(server);
  syncDisk(server);
}

function syncFolders(server: Server): void {
  const { workspace, connection } = server;
  const { workspaceFolders, rootUri } = server.initializeParams;
  workspace.folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
  // The protocol library takes this notification for itself while it answers `initialize`.
  server.on('ready', () =>
    connection.onNotification('workspace/didChangeWorkspaceFolders', ({ event }: lsp.DidChangeWorkspaceFoldersParams) => {
      const [added, removed] = [pathsOf(event.added), pathsOf(event.removed)];
      workspace.folders = [...workspace.folders.filter((folder) => !removed.includes(folder)), ...added];
      workspace.changedOnDisk([...added, ...removed]);
      server.configure(server.settings);
    }),
  );
}

function syncSettings(server: Server): void {
  const { connection, client } = server;
  const apply = (section: unknown): void => {
    const settings = readSettings(server.initializeParams.initializationOptions, section);
    if (JSON.stringify([...settings.given]) !== JSON.stringify([...server.settings.given])) server.configure(settings);
  };
  apply(undefined);
  connection.onDidChangeConfiguration(({ settings }) =>
    server.background('configuration', async () => {
      const section = sectionOf(settings);
      apply(section === undefined && client.workspace?.configuration ? await connection.workspace.getConfiguration('rolecast') : section);
    }),
  );
  if (client.workspace?.didChangeConfiguration?.dynamicRegistration) {
    server.on('ready', () => connection.client.register(DidChangeConfigurationNotification.type, { section: 'rolecast' }));
  }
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
function rereadDisk({ disk, workspace }: Server, paths?: readonly string[]): boolean {
  const changes = disk.takeChanges(paths);
  if (changes.length > 0) workspace.changedOnDisk(changes);
  return changes.length > 0;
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
  // Vars files, inventories and templates can have any name, and a deleted folder is reported as the folder alone.
  server.on('ready', () => connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] }));
}
