import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';

const cleanUps = [];

/** Runs `action` when the process ends, by Ctrl+C too. Later actions run first. */
export function atExit(action) {
  if (cleanUps.unshift(action) > 1) return;
  process.once('exit', () => cleanUps.forEach((cleanUp) => cleanUp()));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(128 + constants.signals[signal]));
}

/** A new folder outside the checkout, removed when the process ends. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'rolecast-')));
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export function temporaryCopy(folder, filter) {
  const copy = join(temporaryFolder(), basename(resolve(folder)));
  cpSync(folder, copy, { recursive: true, verbatimSymlinks: true, ...(filter && { filter }) });
  return copy;
}
