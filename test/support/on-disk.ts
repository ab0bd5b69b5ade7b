import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { normalizePath } from '../../server/src/base/paths';
import { run } from '../../server/src/cli/run';
import { diskFileSystem } from '../../server/src/project/disk-file-system';

/** A role in a temporary folder, since `--fix` writes to the disk. Every check of it gets the `flags`. */
export function roleOnDisk(files: Record<string, string>, flags: string[]) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'rolecast-check-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const at = (path: string) => join(root, 'role', path);
  const write = (path: string, text: string) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  const check = async (...args: string[]) => {
    let [stdout, stderr] = ['', ''];
    const status = await run(['check', ...flags, ...args], {
      cwd: normalizePath(at('.')),
      fileSystem: diskFileSystem,
      columns: undefined,
      colour: false,
      out: (text) => (stdout += text),
      err: (text) => (stderr += text),
      readInput: async () => '',
    });
    return { status, stdout, stderr };
  };
  return { at, write, check, read: (path: string) => readFileSync(at(path), 'utf8') };
}
