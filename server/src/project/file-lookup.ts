import { dirName, isAbsolutePath, joinPath, resolvePath } from '../base/paths';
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

/** The paths that Ansible tries for `include_tasks` or `import_tasks`, in order. */
export function taskFileCandidates(name: string, search: FileSearch, dynamic: boolean, taskFile: string): string[] {
  if (isAbsolute(name)) return [resolvePath(search.playbookFolder, name)];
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
      [...folders, ...nested, search.playbookFolder, joinPath(search.playbookFolder, 'tasks')].map((folder) => resolvePath(folder, name)),
    ),
  ];
}

/** Ansible's `ansible_search_path`. */
export function searchPath(search: FileSearch, taskFile: string): string[] {
  return [...new Set([...search.roles.map((role) => role.path), dirName(taskFile), search.playbookFolder])];
}

/** The paths that Ansible tries for a vars file, a template or a file to copy. `subfolder` is `vars`, `templates` or `files`. */
export function dataFileCandidates(name: string, subfolder: string | undefined, folders: readonly string[]): string[] {
  if (isAbsolute(name)) return [name.startsWith('~') ? name : resolvePath('/', name)];
  const inFolder = (folder: string): string[] => [
    ...(subfolder ? [resolvePath(joinPath(folder, subfolder), name)] : []),
    resolvePath(folder, name),
  ];
  return folders.flatMap((folder) => {
    // Below a role's tasks folder, the role's own subfolder is tried first.
    const parent = dirName(folder);
    const ofRole = parent.endsWith('/tasks')
      ? [resolvePath(joinPath(dirName(parent), subfolder ?? '.'), name), resolvePath(parent, name)]
      : [];
    return [...ofRole, ...inFolder(folder)];
  });
}

/** `outside`: it may exist where the project is not allowed to look. */
export type Found = { readonly path: string } | 'missing' | 'outside';

export function firstExisting(project: Project, candidates: readonly string[]): Found {
  const path = candidates.find((each) => project.workspace.kind(each) !== undefined && project.mayRead(each));
  if (path !== undefined) return { path };
  const [first] = candidates;
  const leaves = (each: string): boolean => each.startsWith('~') || !project.mayRead(each);
  return first !== undefined && (leaves(first) || candidates.some((each) => project.workspace.kind(each) && leaves(each)))
    ? 'outside'
    : 'missing';
}

export function pathOf(found: Found): string | undefined {
  return typeof found === 'string' ? undefined : found.path;
}
