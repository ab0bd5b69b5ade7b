import { joinPath, relativePath } from '../base/paths';
import { git, gitLine } from './git';
import type { TreeEntry } from './git-file-system';

// Git may store a file with LF and check it out with CRLF, as it does by default on Windows. That is no change.

const CR = 0x0d;

/** The paths of those whose line ends git turns into LF as it stores them. */
export async function normalisedFiles(top: string, entries: readonly TreeEntry[]): Promise<Set<string>> {
  const [answers, autocrlf] = await Promise.all([
    git(top, ['check-attr', '-z', '--stdin', 'text', 'eol'], entries.map(({ path }) => `${relativePath(top, path)}\0`).join('')),
    gitLine(top, ['config', '--default=false', 'core.autocrlf']),
  ]);
  const isOnByDefault = !/^(false|no|off|0)$/i.test(autocrlf);
  const files = [...answers.toString().matchAll(/([^\0]+)\0text\0([^\0]*)\0\1\0eol\0([^\0]*)\0/g)];
  return new Set(
    files.flatMap(([, name = '', text, eol]) =>
      (text === 'unspecified' ? isOnByDefault || eol === 'lf' || eol === 'crlf' : text !== 'unset') ? joinPath(top, name) : [],
    ),
  );
}

/** A blob of such a file, with CRLF if every line has that on disk. Git leaves binary data alone, and text that it has stored with a CR. */
export function withLineEndsOf(onDisk: Uint8Array | undefined, blob: Uint8Array): Uint8Array {
  if (!onDisk?.includes(CR)) return blob;
  const [current, stored] = [Buffer.from(onDisk).toString('latin1'), Buffer.from(blob).toString('latin1')];
  const isConverted = current.includes('\r\n') && !/(?<!\r)\n/.test(current) && !/[\0\r]/.test(stored);
  return isConverted ? Buffer.from(stored.replaceAll('\n', '\r\n'), 'latin1') : blob;
}
