import { accessSync, chmodSync, chownSync, constants, mkdirSync, renameSync, rmSync, statSync, writeFileSync, type Stats } from 'node:fs';
import { dirName } from '../base/paths';

/** False if only root could give the copy that owner. */
function takesOwner(copy: string, { uid, gid, mode }: Stats): boolean {
  try {
    const own = statSync(copy);
    if (own.uid !== uid || own.gid !== gid) chownSync(copy, uid, gid);
    chmodSync(copy, mode);
    return true;
  } catch {
    return false;
  }
}

/** Writes a file whole or not at all, and keeps its mode, owner and hard links. A symbolic link would be replaced, so pass the real path. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const old = statSync(path, { throwIfNoEntry: false });
  // A rename would get past the file's own protection.
  if (old) accessSync(path, constants.W_OK);
  mkdirSync(dirName(path), { recursive: true });
  const copy = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(copy, content, { flag: 'wx', mode: old?.mode, flush: true });
    if (!old || (old.nlink === 1 && takesOwner(copy, old))) return renameSync(copy, path);
  } catch (error) {
    rmSync(copy, { force: true });
    throw error;
  }
  // Only writing in place keeps the rest. Should that fail halfway, the copy is left, with all of the text.
  writeFileSync(path, content, { flush: true });
  rmSync(copy);
}
