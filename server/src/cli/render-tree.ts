import { lstatSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { groupBy } from '../base/cache';
import { InputError, messageOf } from '../base/errors';
import { dirName, joinPath, normalizePath, relativePath } from '../base/paths';
import { counted } from '../base/words';
import type { Host } from '../catalog/hosts';
import type { HostFile } from '../plan/query/files';
import { renderedDest, maskedText } from '../review/file-text';
import type { Terminal } from './command';
import { printable } from './terminal-text';

/** A path's parts, with nothing in them that leads up or to another drive. */
function partsOf(path: string): string[] {
  return normalizePath(`/${path.replace(/^[/\\]+/, '')}`)
    .split(/[/\\]/)
    .filter((part) => part !== '' && part !== '..')
    .map((part) => (process.platform === 'win32' ? part.replaceAll(':', '_') : part));
}

/** Follows no link below `root`, since one could lead out of it. */
function writeBelow(root: string, parts: readonly string[], data: string | Uint8Array, isPrivate: boolean): void {
  const path = joinPath(root, ...parts);
  for (let folder = dirName(path); folder.length > root.length; folder = dirName(folder))
    if (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) throw new Error(`${folder} is a link`);
  mkdirSync(dirName(path), { recursive: true });
  rmSync(path, { force: true });
  writeFileSync(path, data, { flag: 'wx', mode: isPrivate ? 0o600 : 0o666 });
}

function whyLeftOut({ isDestKnown, base, run }: HostFile): string | undefined {
  if (run.delegate !== undefined) return 'written on another machine';
  if (!isDestKnown) return 'only a real run knows the path';
  return base === 'host' ? 'the plan only edits what the host has' : undefined;
}

function dataOf(file: HostFile, withSecrets: boolean, { fileSystem }: Terminal): string | Uint8Array {
  const text = withSecrets ? file.content.text : maskedText(file);
  // A byte order mark, or another encoding, is lost in the text.
  const isAsCopied = file.base === 'copy' && file.edits.length === 0 && text === file.content.text;
  return (isAsCopied && file.source ? fileSystem.read(file.source.path) : undefined) ?? text;
}

/** Writes `folder/HOST/DEST`, and returns the exit status. */
export function writeTrees(
  folder: string,
  all: readonly { host: Host; files: readonly HostFile[] }[],
  withSecrets: boolean,
  terminal: Terminal,
): number {
  let root: string;
  try {
    mkdirSync(folder, { recursive: true });
    root = normalizePath(realpathSync(folder));
  } catch (error) {
    throw new InputError(`--out: ${messageOf(error)}`);
  }
  const remarks: { dest: string; text: string }[] = [];
  let [count, status] = [0, 0];
  for (const { host, files } of all) {
    for (const file of files.filter(({ fate }) => fate === 'stays')) {
      const [dest, reason] = [renderedDest(file), whyLeftOut(file)];
      if (reason) {
        remarks.push({ dest, text: `Left out (${reason})` });
        continue;
      }
      try {
        const data = dataOf(file, withSecrets, terminal);
        writeBelow(root, [partsOf(host.id).join('_') || '_', ...partsOf(withSecrets ? file.dest : dest)], data, withSecrets);
        count++;
        if (typeof data === 'string' && (!file.content.complete || data !== file.content.text))
          remarks.push({ dest, text: 'With ‹markers›' });
      } catch (error) {
        remarks.push({ dest, text: `Not written (${messageOf(error)})` });
        status = 2;
      }
    }
  }
  terminal.err(
    `Wrote ${counted(count, 'file')} for ${counted(all.length, 'host')} to ${printable(relativePath(terminal.cwd, folder) || '.')}\n`,
  );
  for (const [text, same] of groupBy(remarks, (remark) => remark.text))
    terminal.err(`${printable(`${text}: ${[...new Set(same.map(({ dest }) => dest))].join(', ')}`)}\n`);
  return status;
}
