import { createHash } from 'node:crypto';
import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { dirName, isInside, joinPath, normalizePath, resolvePath } from '../base/paths';
import type { FileSystem } from '../project/file-system';
import { projectFor } from '../project/project';
import { Workspace } from '../project/workspace';
import { git, GitError, gitLine, gitRecords, readBlobNow, readBlobs } from './git';
import { GitFileSystem, type TreeEntry } from './git-file-system';
import { normalisedFiles, withLineEndsOf } from './line-ends';

/** Up to this much of the files that plans mostly need is read at once. Any other costs a process, if it has changed since. */
const PRELOAD_BYTES = 64 * 1024 * 1024;
const LIKELY_READ = /\.(ya?ml|json|j2|cfg|ini)$|\/[^./]+$/;
const MAX_BRANCHES = 30;
const MAX_TAGS = 10;

/** What marks an untracked folder as installed rather than newly written: Galaxy's records, or a repository of its own. */
const INSTALLED = /\/(?:meta\/\.galaxy_install_info|MANIFEST\.json|)$/;

async function topOf(workspace: Workspace, path: string): Promise<string> {
  let folder = workspace.realPath(path);
  while (workspace.fileSystem.stat(folder)?.kind !== 'directory' && dirName(folder) !== folder) folder = dirName(folder);
  try {
    return workspace.realPath(normalizePath(await gitLine(folder, ['rev-parse', '--show-toplevel'])));
  } catch (error) {
    throw error instanceof GitError && /not a git repository/.test(error.message)
      ? new InputError(`${path} is not in a git repository.`)
      : error;
  }
}

/** The ref goes to git as input, where nothing is an option. */
async function commitOf(top: string, ref: string): Promise<string> {
  const lookUp = async (name: string): Promise<string | undefined> =>
    /^([0-9a-f]{40,}) \w+ \d+\n$/.exec((await git(top, ['cat-file', '--batch-check'], `${name}\n`)).toString())?.[1];
  const object = /^[^-\p{Cc}]\P{Cc}*$/u.test(ref) ? await lookUp(ref) : undefined;
  const commit = object && (await lookUp(`${object}^{commit}`));
  if (commit) return commit;
  const isShallow = (await gitLine(top, ['rev-parse', '--is-shallow-repository'])) === 'true';
  throw new InputError(`The repository has no commit "${ref}".${isShallow ? ' It is a shallow clone: fetch the base first.' : ''}`);
}

async function entriesOf(top: string, commit: string): Promise<TreeEntry[]> {
  return (await gitRecords(top, ['ls-tree', '-r', '-l', '-z', '--full-tree', commit])).flatMap((record): TreeEntry[] => {
    const tab = record.indexOf('\t');
    const [mode, , id = '', size] = record.slice(0, tab).split(/ +/);
    const path = joinPath(top, record.slice(tab + 1));
    const kind = mode === '120000' ? 'link' : mode === '160000' ? 'submodule' : 'file';
    return path !== top && isInside(top, path) ? [{ path, kind, id, size: Number(size) }] : [];
  });
}

/** What no commit has, and yet belongs to every version: ignored files, and installed roles and collections. */
async function dependenciesOf(top: string): Promise<string[]> {
  const others = ['ls-files', '-z', '--others', '--exclude-standard'];
  const [ignored, untracked] = await Promise.all([gitRecords(top, [...others, '--ignored', '--directory']), gitRecords(top, others)]);
  const installed = untracked.filter((name) => INSTALLED.test(name)).map((name) => name.replace(INSTALLED, ''));
  return ['.git', ...ignored, ...installed].map((name) => joinPath(top, name));
}

/** The tree at a commit, with the blobs that a plan of the project at `root` is likely to read. */
async function readTree(top: string, ref: string, root: string): Promise<{ entries: TreeEntry[]; blobs: Map<string, Uint8Array> }> {
  const incomplete = new InputError(`This partial clone lacks files of "${ref}", and Rolecast fetches nothing. Clone without --filter.`);
  const entries = await entriesOf(top, await commitOf(top, ref)).catch((error: unknown) => {
    throw error instanceof GitError && /promisor/.test(error.message) ? incomplete : error;
  });
  const likely = entries.filter(({ path, kind }) => kind === 'link' || (kind === 'file' && isInside(root, path) && LIKELY_READ.test(path)));
  if (likely.some(({ size }) => Number.isNaN(size))) throw incomplete;
  let room = PRELOAD_BYTES;
  const preloaded = likely.filter(({ size }) => size <= LIMITS.fileBytes && (room -= size) >= 0);
  return {
    entries,
    blobs: await readBlobs(
      top,
      preloaded.map(({ id }) => id),
    ),
  };
}

/** The file on disk, if git would give it the entry's id. */
function unchangedBytes(disk: FileSystem, { path, size, id }: TreeEntry): Uint8Array | undefined {
  const bytes = disk.stat(path)?.size === size ? disk.read(path) : undefined;
  const hash =
    bytes &&
    createHash(id.length > 40 ? 'sha256' : 'sha1')
      .update(`blob ${size}\0`)
      .update(bytes);
  return hash?.digest('hex') === id ? bytes : undefined;
}

/**
 * The same paths as they are at a git ref, in the repository that holds `path`. `.rolecast.yml` stays as it is now, so that both
 * versions are planned in the same circumstances. Each of `fallbacks` that the ref lacks comes from disk.
 */
export async function workspaceAtRef(
  workspace: Workspace,
  path: string,
  ref: string,
  fallbacks: readonly string[] = [],
): Promise<Workspace> {
  const top = await topOf(workspace, path);
  const { root, config, configFolder, configPath } = projectFor(workspace, path);
  const [{ entries, blobs }, dependencies] = await Promise.all([readTree(top, ref, workspace.realPath(root)), dependenciesOf(top)]);
  const normalised = await normalisedFiles(top, entries);
  const ofConfig = [...config.customHosts.values()].flatMap(({ file }) => file ?? []).concat(config.hosts ?? []);
  const kept = [...fallbacks, ...ofConfig.map((name) => resolvePath(configFolder, name))].flatMap(
    (each) => workspace.fileSystem.realPath(each) ?? [],
  );
  const fileSystem = new GitFileSystem(workspace.fileSystem, {
    top,
    entries,
    fromDisk: [...dependencies, ...kept],
    blob: (entry) => {
      const bytes = blobs.get(entry.id) ?? unchangedBytes(workspace.fileSystem, entry) ?? readBlobNow(top, entry.id);
      return bytes && normalised.has(entry.path) ? withLineEndsOf(workspace.fileSystem.read(entry.path), bytes) : bytes;
    },
  });
  if (fileSystem.isOnDisk(workspace.realPath(path)))
    throw new InputError(`${path} is not tracked by git, so "${ref}" has no version of it.`);
  const atRef = new Workspace(fileSystem, workspace.folders);
  return configPath === undefined ? atRef : atRef.withEdits(new Map([[configPath, workspace.goodDocument(configPath)?.file.text ?? '']]));
}

export interface RefChoice {
  readonly ref: string;
  /** The subject of its commit. */
  readonly description: string;
}

/** For a picker: the last two commits, the main branches, then other branches and tags, the newest first. */
export async function likelyRefs(workspace: Workspace, path: string): Promise<RefChoice[]> {
  const top = await topOf(workspace, path);
  const list = async (count: number, patterns: readonly string[]): Promise<RefChoice[]> => {
    const format = '--format=%(refname:short)%00%(symref)%00%(contents:subject)';
    const lines = (await gitLine(top, ['for-each-ref', '--sort=-creatordate', `--count=${count}`, format, ...patterns])).split('\n');
    return lines
      .map((line) => line.split('\0'))
      .flatMap(([ref, target, description = '']) => (ref && !target ? [{ ref, description }] : []));
  };
  const lastCommits = async (): Promise<RefChoice[]> => {
    const lines = (
      await gitLine(top, ['rev-list', '--max-count=2', '--first-parent', '--format=>%s', '--ignore-missing', 'HEAD', '--'])
    ).split('\n');
    return lines
      .filter((line) => line.startsWith('>'))
      .map((line, index) => ({ ref: index === 0 ? 'HEAD' : 'HEAD~1', description: line.slice(1) }));
  };
  const main = ['heads', 'remotes/*'].flatMap((place) => ['main', 'master', 'devel', 'develop'].map((name) => `refs/${place}/${name}`));
  const all = await Promise.all([
    lastCommits(),
    list(MAX_BRANCHES, main),
    list(MAX_BRANCHES, ['refs/heads', 'refs/remotes']),
    list(MAX_TAGS, ['refs/tags']),
  ]);
  return [...new Map(all.flat().map((choice) => [choice.ref, choice])).values()];
}
