import type * as lsp from 'vscode-languageserver';
import { perObject } from '../base/cache';
import type { Cursor } from '../ide/cursor';
import { PlanMemory, type Purpose, type ReadyPlans } from '../ide/ready-plans';
import type { Manners } from '../ide/surroundings';
import type { Server } from './server';

// What completion and hover share.

/** How long to wait for fresh plans, in milliseconds, before answering from older ones or from fewer hosts. */
const PATIENCE = { completion: { outdated: 100, partial: 500 }, hover: { outdated: 500, partial: 1500 } } as const;

export const memoryOf = perObject((server: Server) => {
  const memory = new PlanMemory(server.session);
  server.on('analysed', (path, analysis) => memory.remember(path, analysis));
  server.on('changed', (path) => path === undefined && memory.distrust());
  server.on('closed', (path) => memory.forget(path));
  return memory;
});

export async function plansFor(
  server: Server,
  cursor: Cursor,
  purpose: Purpose,
  token: lsp.CancellationToken,
): Promise<ReadyPlans | undefined> {
  const ready = memoryOf(server).at(cursor, purpose);
  if (!ready || ready.state === 'valid') return ready;
  await server.planned(cursor.file.path, token, { within: PATIENCE[purpose][ready.state] });
  return memoryOf(server).at(cursor, purpose);
}

export function mannersFor(server: Server, path: string): Manners {
  return { besideAnsibleExtension: server.documents.languageOf(path) === 'ansible', uriOf: (each) => server.convert.uri(each) };
}

/** Our Markdown reads well enough as text, once its escapes and link targets are gone. */
export function markup(markdown: string, formats: readonly lsp.MarkupKind[] | undefined): lsp.MarkupContent {
  if (!formats || formats.includes('markdown')) return { kind: 'markdown', value: markdown };
  return {
    kind: 'plaintext',
    value: markdown.replace(
      /\\(.)|\[((?:\\.|[^\]\\])*)\]\(\w+:[^)]*\)|\*\*|&nbsp;/g,
      (_, escaped?: string, label?: string) => escaped ?? label?.replace(/\\(.)/g, '$1') ?? '',
    ),
  };
}
