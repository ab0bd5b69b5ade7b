import { baseName, dirName, isInside, joinPath, normalizePath } from '../base/paths';
import { looksLikeRole } from './role';
import type { Workspace } from './workspace';

export const CONFIG_FILE = '.rolecast.yml';

const ROOT_MARKERS = ['ansible.cfg', 'galaxy.yml', 'MANIFEST.json'];

/** The parent of any folder named `roles` could be a home folder, so it must show some sign of being a project. */
export function holdsProject(workspace: Workspace, folder: string): boolean {
  const isSign = (name: string): boolean =>
    /^(\.git|\.rolecast.*|ansible\.cfg|playbooks|tasks|group_vars|MANIFEST\.json|[^.].*\.ya?ml)$/.test(name);
  return workspace.folders.some((opened) => isInside(opened, folder)) || workspace.list(folder).some(isSign);
}

function isInRolesOfProject(workspace: Workspace, folder: string): boolean {
  return baseName(dirName(folder)) === 'roles' && holdsProject(workspace, dirName(dirName(folder)));
}

/** A path and the folders above it, up to the top of its git checkout. A role that is a checkout of its own inside a project is not the top. */
export function ancestorsOf(workspace: Workspace, path: string): string[] {
  const folders = [path];
  for (let folder = path; dirName(folder) !== folder;) {
    if (workspace.kind(joinPath(folder, '.git')) && !isInRolesOfProject(workspace, folder)) break;
    folder = dirName(folder);
    folders.push(folder);
  }
  return folders;
}

/** The top of the git checkout that holds a path. A home folder that keeps its settings in git is none. */
export function checkoutOf(workspace: Workspace, path: string): string | undefined {
  const top = ancestorsOf(workspace, path).at(-1) ?? path;
  const { HOME, USERPROFILE } = workspace.env;
  return workspace.kind(joinPath(top, '.git')) && top !== normalizePath(HOME ?? USERPROFILE ?? '/') ? top : undefined;
}

/** For a file in `group_vars`, or in the `tasks`, `vars` or `templates` beside a playbook: the folder that holds those. */
function folderOfPlaybooks(workspace: Workspace, folders: readonly string[]): string | undefined {
  const holdsYaml = (folder: string): boolean => workspace.list(folder).some((name) => /^[^.].*\.ya?ml$/.test(name));
  const part = folders
    .slice(0, -1)
    .slice(0, 4)
    .find((each) => /\/(group|host)_vars$/.test(each) || (/\/(tasks|handlers|vars|templates)$/.test(each) && holdsYaml(dirName(each))));
  return part === undefined ? undefined : dirName(part);
}

/** The folder of the playbooks that keep a collection of their own beside them. A repository of collections has no such signs. */
function keeperOf(workspace: Workspace, collection: string, folders: readonly string[]): string | undefined {
  const keeper = /^(.*?)(?:\/collections)?\/ansible_collections\/\w+\/\w+$/.exec(collection)?.[1];
  const isApart = [CONFIG_FILE, 'MANIFEST.json'].some((name) => workspace.kind(joinPath(collection, name)));
  const isSign = (name: string): boolean => /^((site|playbook|main)\.ya?ml|playbooks|group_vars|inventor(y|ies)\b.*)$/.test(name);
  return keeper !== undefined && !isApart && folders.includes(keeper) && workspace.list(keeper).some(isSign) ? keeper : undefined;
}

/** Two may be an old and a new copy of one role. */
const FEWEST_ROLES = 3;

/** Whether roles lie right in a folder, as in a repository that is made to be somebody's `roles`. */
export function holdsRoles(workspace: Workspace, folder: string): boolean {
  return workspace.list(folder).filter((name) => looksLikeRole(workspace, joinPath(folder, name))).length >= FEWEST_ROLES;
}

/**
 * The nearest folder that is marked as a project; else the one above `roles/`; else a checkout or an opened folder of several
 * roles; else the role, or the folder of the playbooks or the file.
 */
export function findRoot(workspace: Workspace, path: string): string {
  const folders = ancestorsOf(workspace, workspace.isDirectory(path) ? path : dirName(path));
  const has = (folder: string, name: string): boolean => workspace.kind(joinPath(folder, name)) !== undefined;
  const isMarked = (folder: string): boolean =>
    has(folder, CONFIG_FILE) ||
    (ROOT_MARKERS.some((name) => has(folder, name)) && !(isInRolesOfProject(workspace, folder) && looksLikeRole(workspace, folder)));
  // A role that Galaxy installed may ship its own settings.
  const candidates = folders.filter(isMarked);
  const marked = candidates.find((folder) => !has(folder, 'meta/.galaxy_install_info')) ?? candidates[0];
  if (marked !== undefined) {
    const keeper = keeperOf(workspace, marked, folders);
    return keeper === undefined ? marked : findRoot(workspace, keeper);
  }
  const roles = folders.filter((folder) => baseName(folder) === 'roles');
  const ofProject = roles.find((folder) => holdsProject(workspace, dirName(folder)) && !looksLikeRole(workspace, dirName(folder)));
  if (ofProject !== undefined) return dirName(ofProject);
  if (roles[0] !== undefined) return dirName(roles[0]);
  return (
    folders.find((folder) => (has(folder, '.git') || workspace.folders.includes(folder)) && holdsRoles(workspace, folder)) ??
    folders.slice(0, 4).find((folder) => looksLikeRole(workspace, folder)) ??
    folders.slice(0, 3).find((folder) => has(folder, 'roles')) ??
    folderOfPlaybooks(workspace, folders) ??
    folders[0] ??
    path
  );
}
