import { KeyedCache } from '../base/cache';
import { baseName, dirName, isAbsolutePath, joinPath, resolvePath } from '../base/paths';
import type { Project } from './project';
import type { Role } from './role';

/** Where a task stands, as far as that decides which file a relative name means. */
export interface FileSearch {
  readonly playbookFolder: string;
  /** The task's role, then those that led to it. */
  readonly roles: readonly Role[];
  /** The files that included the task's own, as their includes name them; the innermost first. */
  readonly includes: readonly string[];
  readonly inHandlers: boolean;
}

const isAbsolute = (name: string): boolean => name.startsWith('~') || isAbsolutePath(name);

/** After a link to a folder, `..` leads to the parent of its target, as in `{{ role_path }}/../..` of a linked role. */
function throughLinks({ workspace }: Project, name: string): string {
  const at = isAbsolutePath(name) ? name.indexOf('/../') : -1;
  if (at <= 0) return name;
  const physical = resolvePath(workspace.realPath(name.slice(0, at)), name.slice(at + 1));
  return workspace.realPath(physical) === workspace.realPath(resolvePath('/', name)) ? name : physical;
}

/** The paths that Ansible tries for `include_tasks` or `import_tasks`, in order. It is taken to be run in the project's root. */
export function taskFileCandidates(project: Project, name: string, search: FileSearch, dynamic: boolean, taskFile: string): string[] {
  if (isAbsolute(name)) return [resolvePath(search.playbookFolder, throughLinks(project, name))];
  const role = search.roles[0];
  const base = role ? joinPath(role.path, search.inHandlers ? 'handlers' : 'tasks') : search.playbookFolder;
  const besideIncludes: string[] = [];
  let below = '';
  for (const include of search.includes) {
    const folder = include.includes('/') ? include.slice(0, include.lastIndexOf('/')) : '.';
    below = isAbsolute(below) ? below : `${folder}/${below}`;
    besideIncludes.push(resolvePath(base, below));
  }
  const ofRole = role ? [base, joinPath(role.path, 'tasks'), role.path] : [];
  const own = dirName(taskFile);
  const folders = dynamic ? [...ofRole, ...besideIncludes, own] : [...besideIncludes, own, ...ofRole];
  // Ansible also tries a `tasks` folder below the including file's, which need not exist for `../name` to lead back out of it.
  const nested = dynamic ? besideIncludes.map((folder) => joinPath(folder, 'tasks')) : [];
  return [
    ...new Set(
      [
        ...folders,
        ...nested,
        search.playbookFolder,
        joinPath(search.playbookFolder, 'tasks'),
        ...(role ? [joinPath(project.root, 'tasks')] : []),
      ].map((folder) => resolvePath(folder, name)),
    ),
  ];
}

/** Ansible's `ansible_search_path`. */
export function searchPath(search: FileSearch, taskFile: string): string[] {
  return [...new Set([...search.roles.map((role) => role.path), dirName(taskFile), search.playbookFolder])];
}

/**
 * The paths that Ansible tries for a vars file, a template or a file to copy. `subfolder` is `vars`, `templates` or `files`.
 * A name that starts with `..` leads out of a subfolder only if that `exists`.
 */
export function dataFileCandidates(
  name: string,
  subfolder: string | undefined,
  folders: readonly string[],
  exists: (folder: string) => boolean = () => true,
): string[] {
  if (isAbsolute(name)) return [name.startsWith('~') ? name : resolvePath('/', name)];
  const bases = folders.flatMap((folder) => {
    // Below a role's tasks folder, the role's own subfolder is tried first.
    const parent = dirName(folder);
    const ofRole = parent.endsWith('/tasks') ? [joinPath(dirName(parent), subfolder ?? '.'), parent] : [];
    return [...ofRole, ...(subfolder ? [joinPath(folder, subfolder)] : []), folder];
  });
  return bases.filter((base) => !name.startsWith('../') || exists(base)).map((base) => resolvePath(base, name));
}

/** A link that leads nowhere is mostly one to what is kept out of the repository, such as secrets. */
function isBehindBrokenLink(project: Project, path: string): boolean {
  const { workspace } = project;
  const folder = dirName(path);
  if (folder === path || workspace.kind(path)) return false;
  return workspace.kind(folder)
    ? project.mayRead(folder) && workspace.list(folder).includes(baseName(path))
    : isBehindBrokenLink(project, folder);
}

/** `outside`: it may exist where the project is not allowed to look, or where this checkout has nothing. */
export type Found = { readonly path: string } | 'missing' | 'outside';

export function firstExisting(project: Project, candidates: readonly string[]): Found {
  const path = candidates.find((each) => project.workspace.kind(each) !== undefined && project.mayRead(each));
  if (path !== undefined) return { path };
  const leaves = (each: string): boolean => each.startsWith('~') || !project.mayRead(each);
  // A name that stays inside the project from some folder of the search means that place.
  const isOutside =
    candidates.length > 0 && (candidates.every(leaves) || candidates.some((each) => project.workspace.kind(each) && leaves(each)));
  return isOutside || candidates.some((each) => isBehindBrokenLink(project, each)) ? 'outside' : 'missing';
}

const MAX_NAMES = 1000;

/** Looks up names on one search path, and remembers the answers. `first_found` tries many names in the same few folders. */
export function dataFileFinder(project: Project, subfolder: string | undefined, folders: readonly string[]): (name: string) => Found {
  const isDirectory = (path: string): boolean => project.workspace.isDirectory(path);
  const [found, byFolder] = [new KeyedCache<Found>(MAX_NAMES), new KeyedCache<string[]>(MAX_NAMES)];
  const candidates = (name: string): string[] => {
    const [, folder, file] = /^((?:[^/]+\/)*)(\w[^/\\:]*)$/.exec(name) ?? [];
    if (folder === undefined) return dataFileCandidates(name, subfolder, folders, isDirectory);
    const starts = (): string[] =>
      [...new Set(dataFileCandidates(`${folder}_`, subfolder, folders, isDirectory))].map((path) => path.slice(0, -1));
    return byFolder.get([folder], starts).map((start) => start + file);
  };
  return (name) => found.get([name], () => firstExisting(project, candidates(throughLinks(project, name))));
}

export function pathOf(found: Found): string | undefined {
  return typeof found === 'string' ? undefined : found.path;
}
