import { baseName, dirName, joinPath } from '../base/paths';
import { looksLikeRole } from './role';
import type { Workspace } from './workspace';

export const CONFIG_FILE = '.rolecast.yml';

const ROOT_MARKERS = [CONFIG_FILE, 'ansible.cfg', 'galaxy.yml', 'MANIFEST.json'];

/** A path and the folders above it, up to the top of its git checkout. A role that is a checkout of its own, under `roles/`, is not the top. */
export function ancestorsOf(workspace: Workspace, path: string): string[] {
  const folders = [path];
  for (let folder = path; dirName(folder) !== folder; ) {
    if (workspace.kind(joinPath(folder, '.git')) && baseName(dirName(folder)) !== 'roles') break;
    folder = dirName(folder);
    folders.push(folder);
  }
  return folders;
}

/** The nearest folder that is marked as a project; else the one above `roles/`; else the role, or the folder of the file. */
export function findRoot(workspace: Workspace, path: string): string {
  const folders = ancestorsOf(workspace, workspace.isDirectory(path) ? path : dirName(path));
  const has = (folder: string, name: string): boolean => workspace.kind(joinPath(folder, name)) !== undefined;
  const isRoleInProject = (folder: string): boolean => baseName(dirName(folder)) === 'roles' && !has(folder, CONFIG_FILE);
  const marked = folders.find((folder) => ROOT_MARKERS.some((name) => has(folder, name)) && !isRoleInProject(folder));
  if (marked !== undefined) return marked;
  const roles = folders.findLast((folder) => baseName(folder) === 'roles');
  if (roles !== undefined) return dirName(roles);
  const nearby = folders.slice(0, 4);
  const above = nearby.find((folder) => looksLikeRole(workspace, folder)) ?? folders.slice(0, 3).find((folder) => has(folder, 'roles'));
  return above ?? folders[0] ?? path;
}
