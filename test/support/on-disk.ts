import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { normalizePath } from '../../server/src/base/paths';
import { run } from '../../server/src/cli/run';
import { diskFileSystem } from '../../server/src/project/disk-file-system';

export function temporaryFolder() {
  const folder = normalizePath(realpathSync.native(mkdtempSync(join(tmpdir(), 'rolecast test '))));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function putFile(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** The command line, run in a folder of the real disk. */
export async function rolecastIn(cwd: string, args: string[]) {
  let [stdout, stderr] = ['', ''];
  const status = await run(args, {
    cwd: normalizePath(cwd),
    fileSystem: diskFileSystem,
    columns: undefined,
    colour: false,
    out: (text) => (stdout += text),
    err: (text) => (stderr += text),
    readInput: async () => '',
  });
  return { status, stdout, stderr };
}

/** A role in a temporary folder, since `--fix` writes to the disk. Every check of it gets the `flags`. */
export function roleOnDisk(files: Record<string, string>, flags: string[]) {
  const root = temporaryFolder();
  const at = (path: string) => join(root, 'role', path);
  const write = (path: string, text: string) => putFile(at(path), text);
  for (const [path, text] of Object.entries(files)) write(path, text);
  const check = (...args: string[]) => rolecastIn(at('.'), ['check', ...flags, ...args]);
  return { at, write, check, read: (path: string) => readFileSync(at(path), 'utf8') };
}
