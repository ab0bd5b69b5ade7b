import { cached } from '../base/cache';
import { baseName, dirName, isInside, joinPath, resolvePath } from '../base/paths';
import { mapOf, textOf } from '../model/values';
import type { Project } from './project';
import { looksLikeRole, ROLE_PARTS, type Role } from './role';

/** Where a role is named. */
export interface RoleSearch {
  readonly playbookFolder: string;
  /** The role that depends on it or includes it. */
  readonly from: Role | undefined;
  /** The `collections` of the play, and of the task and its blocks. */
  readonly collections: readonly string[];
}

/** `namespace.name`, if the project is a collection. */
function ownCollection(project: Project): string | undefined {
  const galaxy = mapOf(project.load(joinPath(project.root, 'galaxy.yml'))?.root);
  const info = galaxy ?? mapOf(mapOf(project.load(joinPath(project.root, 'MANIFEST.json'))?.root)?.get('collection_info'));
  const [namespace, name] = [textOf(info?.get('namespace')), textOf(info?.get('name'))];
  return namespace && name ? `${namespace}.${name}` : undefined;
}

/** The folders in which a collection may be installed. */
export function collectionFolders(project: Project, collection: string, playbookFolder: string): string[] {
  const inside = collection.replace('.', '/');
  const installedBeside = /^(.*)\/ansible_collections\//.exec(`${project.root}/`)?.[1];
  const bases = [joinPath(playbookFolder, 'collections'), ...project.collectionsPath, ...(installedBeside ? [installedBeside] : [])];
  const folders = bases.map((base) => joinPath(base, baseName(base) === 'ansible_collections' ? inside : `ansible_collections/${inside}`));
  return project.derive(ownCollection) === collection ? [project.root, ...folders] : folders;
}

/** The installed collection that holds a role or playbook. */
export function installedCollection(path: string): string | undefined {
  return /\/ansible_collections\/(\w+)\/(\w+)\/(?:roles|playbooks)(?:\/|$)/.exec(path)?.slice(1).join('.');
}

/** The collection of a role, as it was called. The project's own roles are in its collection only when they are called by its name. */
export function collectionOf(role: Role, calledAs: string): string | undefined {
  const own = role.project.derive(ownCollection);
  return installedCollection(role.path) ?? (calledAs.startsWith(`${own}.`) ? own : undefined);
}

/** The file that an `import_playbook` in the playbook `from` names: one of a collection, or a path. It may not exist. */
export function findPlaybook(project: Project, name: string, from: string): string {
  const [, collection, below = ''] = /^(\w+\.\w+)\.([\w.]+?)(?:\.ya?ml)?$/.exec(name) ?? [];
  const stems = collection === undefined ? [] : collectionFolders(project, collection, dirName(from));
  const inCollection = stems.flatMap((base) =>
    ['', '.yml', '.yaml'].map((ending) => joinPath(base, 'playbooks', below.replaceAll('.', '/') + ending)),
  );
  return inCollection.find((path) => project.workspace.isFile(path)) ?? resolvePath(dirName(from), name);
}

function collectionCandidates(project: Project, name: string, search: RoleSearch): string[] {
  const [, collection, role] = /^(\w+\.\w+)\.([\w.]+)$/.exec(name) ?? [];
  const named = collection && role ? [[collection, role.replaceAll('.', '/')]] : [];
  const home = installedCollection(search.from?.path ?? '') ?? installedCollection(search.playbookFolder);
  const listed = [...(home ? [home] : []), ...(search.from?.meta.collections ?? []), ...search.collections].map((each) => [each, name]);
  return [...named, ...listed].flatMap(([each = '', folder = '']) =>
    collectionFolders(project, each, search.playbookFolder).map((base) => joinPath(base, `roles/${folder}`)),
  );
}

/** A checkout of a role is seldom in a folder with the name that its own tests call it by. */
function isOwnName(project: Project, name: string): boolean {
  if (!looksLikeRole(project.workspace, project.root)) return false;
  const own = project.role(project.root).meta.galaxyName ?? baseName(project.root).replace(/^ansible-(role-)?/, '');
  return name === own || name.endsWith(`.${own}`);
}

/** Finds a role in Ansible's order. A path that leaves the project and its role folders is not followed. */
export function findRole(project: Project, name: string, search: RoleSearch): Role | undefined {
  const key = [name, search.playbookFolder, search.from?.path, ...search.collections].join('\0');
  return cached(project.derive(foundRoles), key, () => searchRole(project, name, search));
}

const foundRoles = (): Map<string, Role | undefined> => new Map();

function searchRole(project: Project, name: string, search: RoleSearch): Role | undefined {
  const { workspace } = project;
  const folders = [
    joinPath(search.playbookFolder, 'roles'),
    ...project.rolesPath,
    ...(search.from ? [dirName(search.from.path)] : []),
    search.playbookFolder,
    project.root,
  ];
  const isRole = (path: string): boolean =>
    looksLikeRole(workspace, path) || ROLE_PARTS.some((part) => workspace.isDirectory(joinPath(path, part)));
  const inCollection = collectionCandidates(project, name, search).filter((path) => !name.includes('..') && workspace.isDirectory(path));
  const inFolders = folders.flatMap((folder) => {
    const path = resolvePath(folder, name);
    return workspace.isDirectory(path) && (isInside(folder, path) || project.mayRead(path)) ? [path] : [];
  });
  const candidates = [...inCollection, ...inFolders];
  // Ansible takes any folder for a role. But the project's root is a guess, and its `roles` may be a part of the documentation.
  const isRolesFolder = (folder: string): boolean =>
    folder === folders[0] || (baseName(folder) === 'roles' && workspace.list(folder).some((each) => isRole(joinPath(folder, each))));
  const found = candidates.find(isRole) ?? candidates.find((path) => isRolesFolder(dirName(path)));
  if (found === undefined) return isOwnName(project, name) ? project.role(project.root) : undefined;
  // A link such as playbooks/roles -> ../roles must not make two roles of one.
  const real = workspace.realPath(found);
  const realRoot = workspace.realPath(project.root);
  return project.role(isInside(realRoot, real) ? project.root + real.slice(realRoot.length) : found);
}
