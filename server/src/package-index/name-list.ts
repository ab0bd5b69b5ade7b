import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { joinPath } from '../base/paths';
import { decodeText } from '../base/text';
import type { Project } from '../project/project';

// The index that `rolecast index add` keeps in a project: text, so that it can be committed and reviewed.

/** Below a project's root. `HOST.txt` stands in for the distribution's index, and `HOST.extra.txt` adds to it. */
const INDEX_FOLDER = '.rolecast/index';

const VERSION = 1;
const HEADER = /^# rolecast package index, version (\d+)(?:, from (.*))?$/s;

export interface NameList {
  readonly names: ReadonlySet<string>;
  /** The names of the files that it was read from. */
  readonly origins: string[];
}

export function indexPath(root: string, stem: string): string {
  return joinPath(root, INDEX_FOLDER, `${stem}.txt`);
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
export function parseIndex(text: string, fileName = 'package index'): NameList {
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

/** The names of the project's lists, without `.txt`. */
export function storedLists({ workspace, configFolder }: Project): string[] {
  return workspace
    .list(joinPath(configFolder, INDEX_FOLDER))
    .filter((name) => name.endsWith('.txt'))
    .map((name) => name.slice(0, -4));
}

/** Throws an InputError if the file is damaged. */
export function readList(project: Project, stem: string): NameList | undefined {
  const { workspace } = project;
  const path = indexPath(project.configFolder, stem);
  if (!workspace.isFile(path) || !project.mayRead(path)) return undefined;
  // Read past the workspace: Debian's index is larger than a source file may be.
  const bytes = (workspace.fileSystem.stat(path)?.size ?? 0) > LIMITS.indexBytes ? undefined : workspace.fileSystem.read(path);
  if (!bytes) throw new InputError(`${path}: the file cannot be read, or is too large.`);
  return parseIndex(decodeText(bytes).text, path);
}
