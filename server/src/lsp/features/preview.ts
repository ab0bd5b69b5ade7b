import type * as lsp from 'vscode-languageserver';
import { InputError } from '../../base/errors';
import type { SourceFile } from '../../base/source';
import { previewChoices, previewOf } from '../../ide/preview';
import type { Analysis } from '../../plan/query/analysis';
import { PREVIEW, PREVIEW_CHANGED, PREVIEW_CHOICES, type PreviewParams } from '../preview-protocol';
import type { Server } from '../server';

export const capabilities: lsp.ServerCapabilities = {};

async function planned(server: Server, uri: unknown, token: lsp.CancellationToken): Promise<[Analysis, SourceFile]> {
  const path = typeof uri === 'string' ? server.convert.path(uri) : undefined;
  if (path === undefined) throw new InputError('A preview takes the "uri" of a template on disk.');
  const analysis = (await server.planned(path, token)) ?? server.session.tryAnalysis(path);
  if (analysis instanceof InputError) throw analysis;
  if (!analysis) throw new InputError('This template belongs to no role or playbook.');
  const file = analysis.setup.project.read(path);
  if (!file) throw new InputError('The template is gone.');
  return [analysis, file];
}

export function register(server: Server): void {
  const { connection } = server;
  let isWatched = false;
  connection.onRequest(
    PREVIEW_CHOICES,
    server.guard(PREVIEW_CHOICES, async (params: Partial<PreviewParams> | undefined, token) =>
      previewChoices(...(await planned(server, params?.uri, token))),
    ),
  );
  connection.onRequest(
    PREVIEW,
    server.guard(PREVIEW, async (params: Partial<PreviewParams> | undefined, token) => {
      isWatched = true;
      return previewOf(...(await planned(server, params?.uri, token)), { host: String(params?.host), dest: params?.dest });
    }),
  );
  // Once for each request, so that it stops when the last preview is closed.
  server.on('changed', async () => {
    if (!isWatched) return;
    isWatched = false;
    await connection.sendNotification(PREVIEW_CHANGED);
  });
}
