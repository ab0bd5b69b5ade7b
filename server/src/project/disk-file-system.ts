import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { normalizePath } from '../base/paths';
import type { FileStat, FileSystem } from './file-system';

/** What is missing, forbidden or behind a cycle of links is simply not there. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function stat(path: string): FileStat | undefined {
  const found = attempt(() => statSync(path, { throwIfNoEntry: false }));
  if (found?.isFile()) return { kind: 'file', size: found.size };
  return found?.isDirectory() ? { kind: 'directory', size: 0 } : undefined;
}

export const diskFileSystem: FileSystem = {
  env: process.env,
  cwd: normalizePath(process.cwd()),
  stat,
  // Reading a FIFO would block, and a device may never end.
  read: (path) => (stat(path)?.kind === 'file' ? attempt(() => readFileSync(path)) : undefined),
  list: (path) => attempt(() => readdirSync(path).sort()) ?? [],
  isClosed: (folder) => stat(folder)?.kind === 'directory' && attempt(() => readdirSync(folder)) === undefined,
  realPath: (path) => attempt(() => normalizePath(realpathSync.native(path))),
};
