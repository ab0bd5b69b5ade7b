import { accessSync, chmodSync, constants, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirName } from '../base/paths';

/** Writes a file whole or not at all, and keeps its mode. A link at `path` would be replaced, so pass the real path. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  // A rename would get past the file's own protection.
  if (mode !== undefined) accessSync(path, constants.W_OK);
  mkdirSync(dirName(path), { recursive: true });
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, content, { flag: 'wx', mode, flush: true });
    if (mode !== undefined) chmodSync(temporary, mode);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
