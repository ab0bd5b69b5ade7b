import type * as lsp from 'vscode-languageserver';
import { projectFor } from '../../project/project';
import { checkerOf } from '../checker';
import { diagnosticOf } from '../diagnostic';
import type { Server } from '../server';

export const capabilities: lsp.ServerCapabilities = {};

/** A fault in `.rolecast.yml` changes what every file is checked on, so it is reported while that file is closed too. */
export function register(server: Server): void {
  const published = new Map<string, string>();
  const report = async (opened: string, isSuspect: boolean): Promise<void> => {
    const project = projectFor(server.workspace, opened);
    const suspect = isSuspect || project.configResult.problems.length > 0 ? project.configPath : undefined;
    for (const path of new Set([suspect ?? [], [...published.keys()]].flat())) {
      if (server.documents.versionOf(path) !== undefined) {
        published.delete(path);
        continue;
      }
      const findings = server.settingsFor(path).diagnostics && server.workspace.isFile(path) ? checkerOf(server).withoutPlan(path) : [];
      const diagnostics = findings.map((finding) => diagnosticOf(finding, server.convert));
      const text = JSON.stringify(diagnostics);
      if (text === (published.get(path) ?? '[]')) continue;
      if (diagnostics.length > 0) published.set(path, text);
      else published.delete(path);
      await server.connection.sendDiagnostics({ uri: server.convert.uri(path), diagnostics });
    }
  };
  server.on('analysed', (path, { setup }) => report(path, setup.hostErrors.length > 0));
  server.on('unplanned', (path) => report(path, true));
  server.on('closed', (path) => published.delete(path));
}
