import { perObject } from '../base/cache';
import { baseName, dirName, isInside, joinPath, resolvePath } from '../base/paths';
import type { Project } from './project';
import { ancestorsOf, holdsRoles } from './project-root';
import { requirementFiles, requirementsIn } from './requirements';
import { looksLikeRole, type Role } from './role';

function requiredRoles(project: Project): Set<string> {
  const documents = requirementFiles(project).filter(({ file }) => !file.path.includes('/molecule/'));
  return new Set(documents.flatMap(requirementsIn).flatMap(({ kind, name }) => (kind === 'role' ? name : [])));
}

const submodules = perObject(({ workspace, root }: Project) =>
  ancestorsOf(workspace, root).flatMap((folder) =>
    [...(workspace.source(joinPath(folder, '.gitmodules'))?.text ?? '').matchAll(/^\s*path\s*=\s*(.*\S)/gm)]
      .map(([, path = '']) => resolvePath(folder, path))
      .filter((path) => !isInside(path, root)),
  ),
);

/** Whether a role is somebody else's: installed by Galaxy, listed in a requirements file, a git submodule, or part of an installed collection. */
export function isThirdParty({ project, path }: Role): boolean {
  const { workspace, root } = project;
  if (path === root) return false;
  const collection = dirName(dirName(path));
  return (
    workspace.isFile(joinPath(path, 'meta/.galaxy_install_info')) ||
    ((collection !== root || collection.includes('/ansible_collections/')) && workspace.isFile(joinPath(collection, 'MANIFEST.json'))) ||
    project.derive(requiredRoles).has(baseName(path)) ||
    submodules(project).some((folder) => isInside(folder, path))
  );
}

/** The roles that a requirements file lists, and that are not installed. */
export function rolesToFetch(project: Project): string[] {
  return [...project.derive(requiredRoles)].filter((name) => !project.roles.some((role) => baseName(role.path) === name));
}

/** Whether a path, as a task writes it, leads into a required role that is not installed, or a submodule that is not checked out. */
export function isYetToFetch(project: Project, path: string): boolean {
  const absent = project.derive(rolesToFetch);
  const empty = submodules(project).flatMap((folder) => (project.workspace.list(folder).length === 0 ? baseName(folder) : []));
  return path
    .split('/')
    .slice(0, -1)
    .some((name) => empty.includes(name) || absent.includes(name));
}

/** Whether git ignores a file, as a task names it, or a folder in its name. Only its users have it then. */
export function isIgnoredByGit({ workspace, root }: Project, name: string): boolean {
  const files = ancestorsOf(workspace, root).flatMap((folder) => workspace.source(joinPath(folder, '.gitignore')) ?? []);
  const patterns = files.flatMap(({ text }) => text.match(/^[^\s#!]+/gm) ?? []);
  const ignored = patterns.map((pattern) => baseName(pattern.replace(/\/\**$/, '')));
  return name.split('/').some((part) => part !== '' && ignored.includes(part));
}

/** A role may have a playbook or two to try it with. */
const PLAYBOOKS_OF_A_ROLE = 2;

/** A folder of playbooks may have `tasks/main.yml` too. */
function isLoneRole(project: Project): boolean {
  const { workspace, root } = project;
  if (!looksLikeRole(workspace, root)) return false;
  const role = project.role(root);
  // A folder of roles has a `meta` of its own only so that `ansible-galaxy` will install it.
  if (role.entryFiles('meta').length > 0) return role.files('tasks').length > 0 || !holdsRoles(workspace, root);
  const beside = workspace.list(root).filter((name) => /^[^.].*\.ya?ml$/.test(name));
  return beside.filter((name) => project.mayBePlaybook(joinPath(root, name))).length <= PLAYBOOKS_OF_A_ROLE;
}

/** Whether the project is itself a role or a collection, which others run in their own way. */
export const isPublished = perObject(
  (project: Project) => isLoneRole(project) || /^namespace:/m.test(project.read(joinPath(project.root, 'galaxy.yml'))?.text ?? ''),
);

const hasOwnPapers = ({ project, path }: Role): boolean =>
  project.workspace.list(path).some((name) => /^(licen[sc]e|copying|changelog)\b/i.test(name));

/** Whether a role was copied in from elsewhere: it has a licence or a changelog of its own, where the project's roles do not all have. */
export function isCopiedIn(role: Role): boolean {
  return !isPublished(role.project) && hasOwnPapers(role) && !role.project.roles.every(hasOwnPapers);
}
