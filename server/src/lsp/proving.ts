import type * as lsp from 'vscode-languageserver';
import { InputError } from '../base/errors';
import { withProgress } from './progress';
import type { Server } from './server';
import { inSlices } from './slices';

/** Runs the proof of an edit while other requests go on. Undefined if it was cancelled. */
export async function proved<T>(
  server: Server,
  proof: Generator<void, T>,
  token: lsp.CancellationToken,
): Promise<{ value: T } | undefined> {
  const { revision } = server.workspace;
  const isStale = (): boolean => revision !== server.workspace.revision;
  const done = await withProgress(
    server,
    'Comparing plans before and after',
    inSlices(proof, () => token.isCancellationRequested || isStale()),
  );
  if (isStale()) throw new InputError('A file changed while the plans were compared. Try again.');
  return done;
}
