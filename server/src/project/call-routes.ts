import { graphOf, importedPlaybooks, type Routes } from './call-graph';
import type { CallSite } from './call-sites';
import { isTestFile, type Project } from './project';
import type { Role } from './role';

// One call may be reached on several routes, each with variables of its own: a dependency of a role that two plays call, for one.

/** Unlike a line, it outlives the fixes of a check. */
export interface Route {
  readonly playbook: string;
  /** Among the playbook's routes to the role. */
  readonly index: number;
}

export const routesIn = (project: Project, playbook: string): Routes['byRole'] => graphOf(project).routesIn(playbook).byRole;

/** The likeliest first. A playbook that another imports may need what that one does before, so no route starts in it, nor in a test. */
export function playbooksCalling(role: Role): string[] {
  const { project } = role;
  const isStart = (playbook: string): boolean => !isTestFile(project, playbook) && !project.derive(importedPlaybooks).has(playbook);
  return graphOf(project).playbooks.filter((playbook) => isStart(playbook) && routesIn(project, playbook).has(role));
}

export const routesTo = (role: Role): CallSite[] =>
  playbooksCalling(role).flatMap((playbook) => routesIn(role.project, playbook).get(role) ?? []);

/** Of a call site that `routesIn` gave. */
export function routeOf(site: CallSite): Route {
  const { role, playbook } = site;
  return { playbook, index: routesIn(role.project, playbook).get(role)?.indexOf(site) ?? -1 };
}

export const callSiteAt = (role: Role, { playbook, index }: Route): CallSite | undefined =>
  routesIn(role.project, playbook).get(role)?.[index];
