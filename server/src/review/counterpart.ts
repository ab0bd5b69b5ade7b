import { isPlaybook } from '../model/playbook';
import { callSitesOf, findCallSite, type CallSite } from '../project/call-sites';
import { projectFor } from '../project/project';
import { looksLikeRole, type Role } from '../project/role';
import type { Workspace } from '../project/workspace';
import { Analysis } from '../plan/query/analysis';
import { setUp, type Setup, type Target } from '../plan/query/setup';

// The other side of a comparison, planned in the same circumstances, so that only the role or playbook makes a difference.

/** Undefined if that version of the project does not have it. */
export function targetIn(workspace: Workspace, path: string): Target | undefined {
  const project = projectFor(workspace, path);
  if (workspace.isDirectory(path)) return looksLikeRole(workspace, path) ? { project, path, role: project.role(path) } : undefined;
  const document = workspace.document(path);
  return document && (isPlaybook(document.root) || document.problems.length > 0) ? { project, path, role: undefined } : undefined;
}

/** The same call in another version, whatever line it is on there. */
function twinCall(role: Role, site: CallSite, isChosen: boolean): CallSite | undefined {
  const isAlike = (other: CallSite): boolean => other.location.file.path === site.location.file.path && other.tasksFrom === site.tasksFrom;
  if (!isChosen) return findCallSite(role, (other) => isAlike(other) && other.playbook === site.playbook) ?? findCallSite(role, isAlike);
  const textOf = ({ location }: CallSite): string => location.file.slice(location).replaceAll('\r', '');
  const [here, there] = [callSitesOf(site.role).filter(isAlike), callSitesOf(role).filter(isAlike)];
  const [same, ...others] = there.filter((other) => textOf(other) === textOf(site));
  return same && others.length === 0 ? same : (there[here.findIndex(({ id }) => id === site.id)] ?? there[0]);
}

/** `target` on the hosts, and with the Ansible version and scenario, of `like`. */
export function analyseLike(target: Target, like: Setup, tasksFrom = like.scenario.tasksFrom): Analysis {
  const { hosts, hostSource, fleet, semantics, ansibleSource, callSite } = like;
  // The scenario is already filled in, and its name, hosts and call site may mean nothing in the other project.
  // The hosts are replaced below: naming some only spares the search for those that the project claims.
  const scenario = { ...like.scenario, name: undefined, hosts: ['all'], callSite: undefined, tasksFrom };
  const setup = setUp(target, scenario);
  const isSameEntry = target.path === like.path && tasksFrom === like.scenario.tasksFrom;
  const twin = isSameEntry && target.role && callSite && twinCall(target.role, callSite, like.scenario.callSite !== undefined);
  return new Analysis({
    ...setup,
    hosts,
    hostSource,
    fleet,
    semantics,
    ansibleSource,
    ...(twin && { callSite: twin, tasksFrom: like.tasksFrom }),
  });
}

/** The same role or playbook in another version of the project. Undefined if that lacks it, or lacks the entry point. */
export function analyseVersion(workspace: Workspace, like: Setup): Analysis | undefined {
  const target = targetIn(workspace, like.path);
  const lacksEntry = like.tasksFrom !== undefined && target?.role?.entryFiles('tasks', like.tasksFrom).length === 0;
  return target && !lacksEntry ? analyseLike(target, like) : undefined;
}
