import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type * as lsp from 'vscode-languageserver';
import type { SourceFile } from '../../base/source';
import { glancesIn, hasGlances, type Glance } from '../../ide/glance';
import { skippedOn } from '../../ide/glance-skipped';
import type { Analysis } from '../../plan/query/analysis';
import { availableHosts } from '../../plan/query/setup';
import { targetFor } from '../../semantic/targets';
import { cancelled } from '../cancellation';
import { rangeOf, spanOf } from '../convert';
import { PIN_CHOICES, PIN_HOST, SKIPPED, type PinChoice, type PinParams, type SkippedParams } from '../glance-protocol';
import type { Server } from '../server';
import { inSlices } from '../slices';

export const capabilities: lsp.ServerCapabilities = { inlayHintProvider: true, codeLensProvider: {} };

/** VS Code cuts longer hints short, and changing its limit for YAML would affect every YAML file. */
const VS_CODE_HINT_LENGTH = 40;

export function register(server: Server): void {
  registerHints(server);
  registerRefresh(server);
  registerPin(server);
}

/** Each with the text that its offsets are in. */
async function glances(
  server: Server,
  setting: 'inlayHints' | 'codeLens',
  params: lsp.CodeLensParams & { range?: lsp.Range },
  token: lsp.CancellationToken,
): Promise<[Glance, SourceFile][]> {
  const file = server.convert.file(params.textDocument);
  while (file && server.settingsFor(file.path)[setting] && hasGlances(server.session.analysisFor(file.path, true), file.path)) {
    const analysis = await server.planned(file.path, token, { variants: true, ownTasksOnly: true });
    if (!analysis) break;
    // This answer makes a client keep the hints that it has, where an empty one would make them flicker.
    if (server.convert.file(params.textDocument) !== file)
      throw new ResponseError(LSPErrorCodes.ContentModified, 'The document has changed.');
    const { generation } = server;
    const isNarrow = setting === 'inlayHints' && server.isVsCode && server.documents.languageOf(file.path) !== 'ansible';
    const work = glancesIn(analysis, file.path, params.range && spanOf(file, params.range), isNarrow ? VS_CODE_HINT_LENGTH : undefined);
    const done = await inSlices(work, () => generation !== server.generation || token.isCancellationRequested);
    if (done) return done.value.map((glance) => [glance, file]);
    if (token.isCancellationRequested) throw cancelled();
  }
  return [];
}

function registerHints(server: Server): void {
  server.connection.languages.inlayHint.on(
    server.guard('inlayHint', async (params, token) =>
      (await glances(server, 'inlayHints', params, token)).map(([{ offset, label, tooltip }, file]): lsp.InlayHint => ({
        position: file.positionAt(offset),
        label,
        tooltip: { kind: 'markdown', value: tooltip },
        paddingLeft: true,
      })),
    ),
  );
  server.connection.onCodeLens(
    server.guard('codeLens', async (params, token) =>
      (await glances(server, 'codeLens', params, token)).map(([{ start, label }, file]): lsp.CodeLens => ({
        range: rangeOf(file, { start, end: start }),
        // VS Code would draw `$(name)` as an icon.
        command: { title: label.replaceAll('$(', '\\$('), command: 'rolecast.showPlan' },
      })),
    ),
  );
}

/** A client asks again by itself for the document that is edited, but not when another file or a setting changes what holds there. */
function registerRefresh(server: Server): void {
  const { connection, client } = server;
  const versions = new Map<string, number | undefined>();
  let isDue = false;
  const refresh = (): void => {
    if (isDue) return;
    isDue = true;
    setTimeout(
      () =>
        server.background('refresh', () => {
          isDue = false;
          return Promise.allSettled([
            client.workspace?.inlayHint?.refreshSupport && connection.languages.inlayHint.refresh(),
            client.workspace?.codeLens?.refreshSupport && connection.sendRequest('workspace/codeLens/refresh'),
          ]);
        }),
      100,
    ).unref();
  };
  server.on('configured', refresh);
  server.on('closed', (path) => versions.delete(path));
  server.on('analysed', (path) => {
    const version = server.documents.versionOf(path);
    const { inlayHints, codeLens } = server.settingsFor(path);
    if (versions.get(path) === version && (inlayHints || codeLens)) refresh();
    versions.set(path, version);
  });
}

function registerPin(server: Server): void {
  const { connection, convert, documents } = server;
  /** Undefined until the client shows that it knows of pinning. */
  let pinned: string | null | undefined;
  const send = async (path: string, analysis: Analysis | undefined): Promise<void> => {
    const file = server.workspace.source(path);
    if (pinned === undefined || !file || !(analysis ?? targetFor(server.workspace, path))) return;
    const host = analysis && [...analysis.setup.hosts, ...availableHosts(analysis.setup.project)].find(({ id }) => id === pinned);
    const skipped = analysis && server.settingsFor(path).dimSkipped ? skippedOn(analysis, path, host) : { wholeFile: false, spans: [] };
    await connection.sendNotification(SKIPPED, {
      uri: convert.uri(path),
      version: documents.versionOf(path),
      host: host?.id ?? null,
      wholeFile: skipped.wholeFile,
      ranges: skipped.spans.map((span) => rangeOf(file, span)),
    } satisfies SkippedParams);
  };
  server.on('analysed', send);
  server.on('unplanned', (path) => send(path, undefined));
  connection.onNotification(PIN_HOST, (params: PinParams | undefined) =>
    server.background(PIN_HOST, async () => {
      pinned = typeof params?.host === 'string' ? params.host : null;
      for (const path of documents.paths) await send(path, await server.planned(path, undefined, { ownTasksOnly: true }));
    }),
  );
  connection.onRequest(
    PIN_CHOICES,
    server.guard(PIN_CHOICES, (params: { uri?: string } | undefined): PinChoice[] => {
      const path = convert.path(params?.uri ?? '');
      const setup = path === undefined ? undefined : server.session.analysisFor(path)?.setup;
      const hosts = new Map([...(setup?.hosts ?? []), ...availableHosts(setup?.project)].map((host) => [host.id, host]));
      return [...hosts.values()].map(({ id, title }) => ({ id, title, planned: setup?.hosts.some((host) => host.id === id) === true }));
    }),
  );
}
