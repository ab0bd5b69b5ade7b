import { InputError } from '../../base/errors';
import { joinPath } from '../../base/paths';

/** Below a project's root; holds a file `HOST.txt` for each host. */
export const INDEX_FOLDER = '.rolecast/index';

const VERSION = 1;
const HEADER = /^# rolecast package index, version (\d+)(?:, from (.*))?$/s;

export interface PackageIndex {
  readonly names: ReadonlySet<string>;
  /** The names of the files that it was read from. */
  readonly origins: string[];
}

export function indexPath(root: string, hostId: string): string {
  return joinPath(root, INDEX_FOLDER, `${hostId}.txt`);
}

/** Sorted by code unit, so that the file is the same in every locale. */
export function writeIndex(names: Iterable<string>, origins: readonly string[]): string {
  const header = `# rolecast package index, version ${VERSION}, from ${JSON.stringify([...new Set(origins)])}`;
  return `${[header, ...[...new Set(names)].sort()].join('\n')}\n`;
}

function parseOrigins(json: string): string[] | undefined {
  try {
    const origins: unknown = JSON.parse(json);
    return Array.isArray(origins) && origins.every((origin) => typeof origin === 'string') ? origins : undefined;
  } catch {
    return undefined;
  }
}

/** Throws an InputError that names `fileName` and the line. */
export function parseIndex(text: string, fileName = 'package index'): PackageIndex {
  const refuse = (line: number, cause: string): InputError => new InputError(`${fileName}:${line}: ${cause}`);
  const [first = '', ...lines] = text.split(/\r\n?|\n/).map((line) => line.trim());
  const [, version, json = '[]'] = HEADER.exec(first) ?? [];
  if (version === undefined) throw refuse(1, 'not a package index: the header line is missing. Write it with `rolecast index add`.');
  if (Number(version) !== VERSION) throw refuse(1, `the format has version ${version}, and this Rolecast reads version ${VERSION}.`);
  const origins = parseOrigins(json);
  if (!origins) throw refuse(1, 'the header must end in a JSON list of file names.');
  const names = new Set<string>();
  for (const [at, line] of lines.entries()) {
    if (line === '' || line.startsWith('#')) continue;
    if (/[\s<=>]/.test(line)) throw refuse(at + 2, 'expected one package name on the line.');
    names.add(line);
  }
  return { names, origins };
}
