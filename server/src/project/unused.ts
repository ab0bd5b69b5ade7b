import { cached } from '../base/cache';
import { baseName, dirName, isInside, joinPath, relativePath } from '../base/paths';
import { escapeRegExp } from '../base/words';
import { callSitesOf, findCallSite } from './call-sites';
import { entryPointsOf } from './entry-points';
import { isTestFile, type Project } from './project';
import type { Role } from './role';
import { findRole } from './role-lookup';
import { isPublished } from './third-party';

// The code that a project of playbooks keeps and never runs. A name that is mentioned anywhere may be used in a way that no call shows.

export type Unused = 'role' | 'task file' | 'template' | 'example' | 'documentation' | 'retired';

/** With fewer, a role that nothing calls is as likely to be the one that is being written. */
const FEWEST_CALLED_ROLES = 3;

/** Whether its playbooks are how its roles get run. Otherwise it is a store of roles, and others call them. */
function runsItsRoles(project: Project): boolean {
  const called = project.roles.filter((role) => findCallSite(role, () => true)).length;
  return !isPublished(project) && called >= FEWEST_CALLED_ROLES && called >= project.roles.length / 3;
}

/** The folders of the roles that its playbooks call, if it has an inventory to run them on. */
function foldersInUse(project: Project): Set<string> {
  const hasInventory = !isPublished(project) && (project.ansibleConfig?.inventory.length ?? 0) > 0;
  const isCalled = (role: Role): boolean => findCallSite(role, ({ playbook }) => !isTestFile(project, playbook)) !== undefined;
  return new Set(hasInventory ? project.roles.filter(isCalled).map(({ path }) => dirName(path)) : []);
}

/** Whether a role has been put away: the roles that run lie elsewhere, and Ansible would not find it by its name. */
function isShelved(role: Role): boolean {
  const { project, path } = role;
  const folders = project.derive(foldersInUse);
  const search = { playbookFolder: project.root, from: undefined, collections: [] };
  return folders.size > 0 && !folders.has(dirName(path)) && findRole(project, baseName(path), search) !== role;
}

/** The YAML files and scripts, without their comments. */
function codeOf(project: Project): { path: string; text: string }[] {
  return project.files
    .filter((path) => /(\.(ya?ml|sh|py)|\/Makefile)$/.test(path))
    .map((path) => ({ path, text: project.read(path)?.text.replace(/(^|[ \t])#.*/gm, '') ?? '' }));
}

const END_OF_VALUE = `(?:["',\\]}/]| }| +\\w+=|[ \\t]*\\r?$)`;

/** As a whole value, or as a part of a path. */
const anywhere = (name: string): RegExp => new RegExp(`(?:[-:,[] +|["'=/[])${escapeRegExp(name)}(?:\\.ya?ml)?${END_OF_VALUE}`, 'm');

/** As a play or a task would name a role, or one of its files. */
const asRole = (name: string): RegExp =>
  new RegExp(
    `(?:\\b(?:roles|dependencies):(?:\\s+-.*)*\\s+- +|\\brole: +|\\broles: +\\[.*|_role:[^]{0,80}name[:=] *|(?:roles|\\.\\.)/)["']?(?:[\\w.-]+/)*${escapeRegExp(name)}${END_OF_VALUE}`,
    'm',
  );

function choosesRolesByVariable(project: Project): boolean {
  return project.derive(codeOf).some(({ text }) => /(\brole: +|_role:[^]{0,80}name[:=] *|\broles:\s+(- +)?)["']?\{\{/.test(text));
}

/** With its suffix, or as an entry point. */
const asTaskFile = (name: string): RegExp =>
  new RegExp(`\\b${escapeRegExp(name)}\\.ya?ml\\b|_from[:=].*\\b${escapeRegExp(name)}${END_OF_VALUE}`, 'm');

function choosesEntriesByVariable(project: Project): boolean {
  return project.derive(codeOf).some(({ text }) => /\btasks_from[:=].*\{\{|_tasks[:=].*\{\{.*\/tasks\//.test(text));
}

/** The files that have a name. `patternFor` gives what counts in a file. Those inside `own` do not. */
function mentionsOf(project: Project, name: string, own: string, patternFor: (path: string) => (name: string) => RegExp): string[] {
  return project
    .derive(codeOf)
    .filter(({ path, text }) => text.includes(name) && !isInside(own, path) && patternFor(path)(name).test(text))
    .map(({ path }) => path);
}

const noAnswers = (): Map<string, boolean> => new Map();

function isUnusedRole(role: Role): boolean {
  const { project, path } = role;
  const isTested = project.workspace.isDirectory(joinPath(path, 'molecule'));
  const patternFor = (file: string): typeof anywhere =>
    /\.ya?ml$/.test(file) && !project.derive(choosesRolesByVariable) ? asRole : anywhere;
  const isInUnusedRole = (file: string): boolean => ((caller) => caller !== undefined && isUnusedRole(caller))(project.roleOf(file));
  const known = project.derive(noAnswers);
  return cached(known, path, () => {
    // Roles that name each other count as used.
    known.set(path, false);
    return !isTested && callSitesOf(role).length === 0 && mentionsOf(project, baseName(path), path, patternFor).every(isInUnusedRole);
  });
}

function isUnusedTaskFile(role: Role, path: string): boolean {
  const isLoose = entryPointsOf(role).some((name) => name !== undefined && role.entryFiles('tasks', name).includes(path));
  const pattern = role.project.derive(choosesEntriesByVariable) ? anywhere : asTaskFile;
  return isLoose && mentionsOf(role.project, baseName(path).replace(/\.ya?ml$/, ''), path, () => pattern).length === 0;
}

/** Whether the project's code has a text anywhere. */
export const isMentioned = (project: Project, text: string): boolean => project.derive(codeOf).some((file) => file.text.includes(text));

export const isDocumentation = (project: Project, path: string): boolean => /^\/docs?(\/|$)/.test(project.fromRoot(path));

/** `archive` and `old` may be what a folder is about, so they count only alone, or beside a word for what it holds. */
const PUT_AWAY = /^_?((roles|playbooks)[_.-])?(archived?|attic|unused|old(er)?)([_-](versions?|roles|playbooks))?$/i;
const RETIRED = /(^|[_-])(deprecated|obsolete|retired)([_-]|$)/i;

/** Whether a file lies, below `named`, in a folder for what has been put away, and its project's other code does not name that folder. */
export function isRetired(project: Project, named: string, path: string): boolean {
  const parts = relativePath(named, dirName(path)).split('/');
  const at = parts.findIndex((part) => PUT_AWAY.test(part) || RETIRED.test(part));
  const folder = joinPath(named, parts.slice(0, at + 1).join('/'));
  const isSearched = project.ansibleConfig?.rolesPath.some((each) => isInside(folder, each));
  if (at < 0 || isSearched || project.roles.some((role) => isInside(role.path, folder))) return false;
  return cached(project.derive(noAnswers), folder, () => mentionsOf(project, baseName(folder), folder, () => anywhere).length === 0);
}

/** Why no run of the project's playbooks gets to a file. Undefined if one may. */
export function whyUnused(project: Project, path: string): Unused | undefined {
  if (isDocumentation(project, path)) return 'documentation';
  const role = project.roleOf(path) ?? project.roles.find((each) => isInside(each.path, path));
  if (!role || !(project.derive(runsItsRoles) || isShelved(role))) return undefined;
  if (isUnusedRole(role)) return 'role';
  if (isTestFile(project, path) && !isTestFile(project, `${role.path}/`))
    return path.includes('/molecule/') || role.yamlFiles.includes(path) ? undefined : 'example';
  return cached(project.derive(noAnswers), path, () => isUnusedTaskFile(role, path)) ? 'task file' : undefined;
}
