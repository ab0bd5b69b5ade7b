import type * as lsp from 'vscode-languageserver';
import { version } from '../../../package.json';
import type { FileSystem } from '../project/file-system';
import { FEATURES } from './features';
import { Server, type Feature } from './server';
import * as sync from './sync';

/** Answers a client on a connection. */
export function serve(connection: lsp.Connection, fileSystem: FileSystem, features: readonly Feature[] = FEATURES): void {
  connection.onInitialize((params) => {
    const server = new Server(connection, fileSystem, params);
    const capabilities: lsp.ServerCapabilities = {};
    for (const feature of [sync, ...features]) {
      feature.register(server);
      Object.assign(capabilities, feature.capabilities);
    }
    connection.onInitialized(() => {
      server.log(`Rolecast ${version} on Node ${process.versions.node}, in ${server.workspace.folders.join(', ') || 'no folder'}`);
      server.emit('ready');
    });
    // Work that is under way sees that it is stale, and stops.
    connection.onShutdown(() => void server.generation++);
    return { capabilities: { ...capabilities, ...server.actions.listen() }, serverInfo: { name: 'rolecast', version } };
  });
  connection.listen();
}
