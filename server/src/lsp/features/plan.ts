import type * as lsp from 'vscode-languageserver';
import { InputError } from '../../base/errors';
import type { Analysis } from '../../plan/query/analysis';
import { planJson, type HostJson, type PlanJson } from '../../plan/query/plan-json';
import type { Server } from '../server';
import { inSlices } from '../slices';

export const capabilities: lsp.ServerCapabilities = {};

/** `rolecast/plan`: the plan of the role or playbook that holds a file, or null if there is none. */
export function register(server: Server): void {
  server.connection.onRequest(
    'rolecast/plan',
    server.guard('rolecast/plan', async (params: { uri?: unknown } | undefined, token) => {
      if (typeof params?.uri !== 'string') throw new InputError('rolecast/plan takes { "uri": "file:///..." }.');
      const path = server.convert.path(params.uri);
      if (path === undefined) return null;
      await server.planned(path, token);
      const analysis = server.session.tryAnalysis(path);
      if (analysis instanceof InputError) throw analysis;
      const work = analysis && hostByHost(analysis, server.folderOf(path) ?? analysis.setup.project.root);
      return work && (await inSlices(work, () => token.isCancellationRequested))?.value;
    }),
  );
}

/** Wording the reasons of a long plan takes long too. */
function* hostByHost({ setup, plans }: Analysis, base: string): Generator<void, PlanJson> {
  const hosts: HostJson[] = [];
  for (const plan of plans) {
    hosts.push(...planJson(setup, [plan], base).hosts);
    yield;
  }
  return {
    ...planJson(
      setup,
      plans.map((plan) => ({ ...plan, steps: [] })),
      base,
    ),
    hosts,
  };
}
