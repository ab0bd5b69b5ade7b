import { MessageType } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import { InputError } from '../../base/errors';
import type { Host } from '../../catalog/hosts';
import { cacheFolder } from '../../package-index/cache';
import { hostsWithoutIndex } from '../../package-index/host-index';
import type { Analysis } from '../../plan/query/analysis';
import { hostInfo } from '../../plan/query/setup';
import { MISSING_INDEXES, UPDATE_INDEXES } from '../index-protocol';
import type { Server } from '../server';

export const capabilities: lsp.ServerCapabilities = {};

function analysisOf({ convert, session }: Server, uri: unknown): Analysis | undefined {
  const path = typeof uri === 'string' ? convert.path(uri) : undefined;
  return path === undefined ? undefined : session.analysisFor(path, true);
}

/** A guess is no reason to download anything. */
function missing({ setup, ready }: Analysis): Host[] {
  const installing = ready.filter(({ steps }) => steps.some(({ runs }) => runs.some(({ packages }) => packages?.length)));
  const known = installing.map(({ host }) => host).filter((host) => hostInfo(setup, host).basis !== 'guessed');
  return hostsWithoutIndex(setup.project, known);
}

async function download(server: Server, hosts: readonly Host[], token: lsp.CancellationToken): Promise<void> {
  const { workspace } = server;
  const { updateHosts } = await import('../../package-index/update');
  const abort = new AbortController();
  token.onCancellationRequested(() => abort.abort());
  const ready: string[] = [];
  try {
    for await (const { hosts: same, outcome } of updateHosts(hosts, { fileSystem: workspace.fileSystem, signal: abort.signal })) {
      const ids = same.map(({ id }) => id).join(', ');
      if (outcome?.kind === 'updated' || outcome?.kind === 'unchanged') ready.push(ids);
      else if (outcome?.kind === 'failed' && !abort.signal.aborted)
        server.show(MessageType.Warning, `Rolecast got no index for ${ids}: ${outcome.message}`);
    }
  } finally {
    workspace.changedOnDisk([cacheFolder(workspace.fileSystem)]);
    server.emit('changed', undefined);
  }
  if (ready.length > 0) server.show(MessageType.Info, `Rolecast has the package indexes of ${ready.join(', ')}.`);
}

/** The command is the server's only use of the network. */
export function register(server: Server): void {
  server.connection.onRequest(
    MISSING_INDEXES,
    server.guard(MISSING_INDEXES, (params: { uri?: unknown } | undefined) => {
      const analysis = analysisOf(server, params?.uri);
      return analysis ? missing(analysis).map(({ title }) => title) : [];
    }),
  );
  server.actions.addCommand(UPDATE_INDEXES, async ([uri, onlyMissing], token) => {
    const path = typeof uri === 'string' ? server.convert.path(uri) : undefined;
    const analysis = path === undefined ? undefined : await server.planned(path, token, { ownTasksOnly: true });
    if (!analysis) throw new InputError('Open a file of the role or playbook whose hosts need package indexes.');
    const hosts = onlyMissing === true ? missing(analysis) : analysis.setup.hosts;
    await download(server, hosts, token);
  });
}
