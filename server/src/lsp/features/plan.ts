import type * as lsp from 'vscode-languageserver';
import { InputError } from '../../base/errors';
import { planJson } from '../../plan/plan-json';
import type { Server } from '../server';

export const capabilities: lsp.ServerCapabilities = {};

/** `rolecast/plan`: the plan of the role or playbook that holds a file, or null if there is none. */
export function register(server: Server): void {
  server.connection.onRequest('rolecast/plan', server.guard('rolecast/plan', async (params: { uri?: unknown } | undefined, token) => {
    if (typeof params?.uri !== 'string') throw new InputError('rolecast/plan takes { "uri": "file:///..." }.');
    const path = server.convert.path(params.uri);
    if (path === undefined) return null;
    await server.planned(path, token);
    const analysis = server.session.tryAnalysis(path);
    if (analysis instanceof InputError) throw analysis;
    return analysis && planJson(analysis.setup, analysis.plans, server.folderOf(path) ?? analysis.setup.project.root);
  }));
}
