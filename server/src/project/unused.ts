import { cached } from '../base/cache';
import { baseName, isInside, joinPath } from '../base/paths';
import { callSitesOf, findCallSite } from './call-sites';
import { entryPointsOf } from './entry-points';
import { isTestFile, type Project } from './project';
import type { Role } from './role';
import { isPublished } from './third-party';

// The code that a project of playbooks keeps and never runs. A name that is mentioned anywhere may be used in a way that no call shows.

export type Unused = 'role' | 'task file' | 'example';

/** With fewer, a role that nothing calls is as likely to be the one that is being written. */
const FEWEST_CALLED_ROLES = 3;

/** Whether its playbooks are how its roles get run. Otherwise it is a store of roles, and others call them. */
function runsItsRoles(project: Project): boolean {
  const called = project.roles.filter((role) => findCallSite(role, () => true)).length;
  return !isPublished(project) && called >= FEWEST_CALLED_ROLES && called >= project.roles.length / 3;
}

/** The YAML files and scripts, without their comments. */
function codeOf(project: Project): { path: string; text: string }[] {
  return project.files
    .filter((path) => /(\.(ya?ml|sh|py)|\/Makefile)$/.test(path))
    .map((path) => ({ path, text: project.read(path)?.text.replace(/(^|[ \t])#.*/gm, '') ?? '' }));
}

/** As a whole value, or as a part of a path, outside `own`. */
function isMentioned(project: Project, name: string, own: string): boolean {
  const pattern = new RegExp(`(?:[-:,[] +|["'=/[])${name.replace(/\W/g, '\\$&')}(?:\\.ya?ml)?(?:["',\\]}/]| }| +\\w+=|[ \\t]*\\r?$)`, 'm');
  return project.derive(codeOf).some(({ path, text }) => text.includes(name) && !isInside(own, path) && pattern.test(text));
}

const noAnswers = (): Map<string, boolean> => new Map();

function isUnusedRole(role: Role): boolean {
  const { project, path } = role;
  const isTested = project.workspace.isDirectory(joinPath(path, 'molecule'));
  return !isTested && callSitesOf(role).length === 0 && !isMentioned(project, baseName(path), path);
}

function isUnusedTaskFile(role: Role, path: string): boolean {
  const isLoose = entryPointsOf(role).some((name) => name !== undefined && role.entryFiles('tasks', name).includes(path));
  return isLoose && !isMentioned(role.project, baseName(path).replace(/\.ya?ml$/, ''), path);
}

/** Why no run of the project's playbooks gets to a file. Undefined if one may. */
export function whyUnused(project: Project, path: string): Unused | undefined {
  const role = project.roleOf(path) ?? project.roles.find((each) => isInside(each.path, path));
  if (!role || !project.derive(runsItsRoles)) return undefined;
  const known = project.derive(noAnswers);
  if (cached(known, role.path, () => isUnusedRole(role))) return 'role';
  if (isTestFile(project, path) && !isTestFile(project, `${role.path}/`))
    return path.includes('/molecule/') || role.yamlFiles.includes(path) ? undefined : 'example';
  return cached(known, path, () => isUnusedTaskFile(role, path)) ? 'task file' : undefined;
}
