import { groupBy } from '../base/cache';
import { InputError } from '../base/errors';
import type { FileEdit } from '../base/file-edits';
import { applyEdits } from '../base/source';
import { isPlaybook } from '../model/playbook';
import { routesIn } from '../project/call-routes';
import { callSitesOf, findCallSite, playOf, type CallSite } from '../project/call-sites';
import { loadInventory, type InventorySource } from '../project/inventory-source';
import { projectFor, type Project } from '../project/project';
import { looksLikeRole, type Role } from '../project/role';
import type { Workspace } from '../project/workspace';
import { Analysis } from '../plan/query/analysis';
import { setUp, type Scenario, type Setup, type Target } from '../plan/query/setup';

// The other side of a comparison, planned in the same circumstances, so that only the role or playbook makes a difference.

/** Undefined if that version of the project does not have it. */
export function targetIn(workspace: Workspace, path: string): Target | undefined {
  const project = projectFor(workspace, path);
  if (workspace.isDirectory(path)) return looksLikeRole(workspace, path) ? { project, path, role: project.role(path) } : undefined;
  const document = workspace.document(path);
  return document && (isPlaybook(document.root) || document.problems.length > 0) ? { project, path, role: undefined } : undefined;
}

/** Undefined where that version lacks it. */
export function inventoryIn(project: Project, paths: readonly string[]): InventorySource | undefined {
  try {
    return loadInventory(project, paths);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

const areAlike = (a: CallSite, b: CallSite): boolean => a.location.file.path === b.location.file.path && a.tasksFrom === b.tasksFrom;
const textOf = ({ location }: CallSite): string => location.file.slice(location).replaceAll('\r', '');

/** The same call in another version, whatever line it is on there. */
function twinCall(role: Role, site: CallSite, isChosen: boolean): CallSite | undefined {
  const isAlike = (other: CallSite): boolean => areAlike(site, other);
  const firstIn = (version: Role): CallSite | undefined =>
    findCallSite(version, (other) => isAlike(other) && other.playbook === site.playbook) ?? findCallSite(version, isAlike);
  // A host may get the role from a later call of the same file.
  if (!isChosen && firstIn(site.role)?.id === site.id) return firstIn(role);
  const [here, there] = [callSitesOf(site.role).filter(isAlike), callSitesOf(role).filter(isAlike)];
  const [same, ...others] = there.filter((other) => textOf(other) === textOf(site));
  return same && others.length === 0 ? same : (there[here.findIndex(({ id }) => id === site.id)] ?? there[0]);
}

/** The same route to a role in another version. Undefined if that has none, or if it cannot be told which. */
export function twinRoute(role: Role, site: CallSite): CallSite | undefined {
  const [here = [], there = []] = [site.role, role].map((each) =>
    routesIn(each.project, site.playbook)
      .get(each)
      ?.filter((other) => areAlike(site, other)),
  );
  const keyOf = (each: CallSite): string => `${playOf(each)?.name}\0${textOf(each)}`;
  const [same, ...others] = there.filter((other) => keyOf(other) === keyOf(site));
  const isUnique = others.length === 0 && here.filter((other) => keyOf(other) === keyOf(site)).length === 1;
  if (same && isUnique) return same;
  return here.length === there.length ? there[here.indexOf(site)] : undefined;
}

/** `target` on the hosts, and with the Ansible version and scenario, of `like`. */
export function analyseLike(target: Target, like: Setup, tasksFrom = like.scenario.tasksFrom): Analysis {
  const { hosts, hostSource, fleet, kinds, semantics, ansible, callSite, otherCallSites = [] } = like;
  const { limit, hosts: named } = like.scenario;
  // The scenario is already filled in, and its name, hosts, limit and call site may mean nothing in the other project. The hosts are
  // replaced below: naming some only spares the search for them, which is needed where it also tells which plays run on which.
  const searched = fleet.ofPlay ? (named === like.project.config.hosts ? undefined : named) : ['all'];
  const isSameEntry = target.path === like.path && tasksFrom === like.scenario.tasksFrom;
  const twinOf = (site: CallSite | undefined): CallSite | undefined =>
    isSameEntry && target.role && site ? twinCall(target.role, site, like.scenario.callSite !== undefined) : undefined;
  const twin = like.scenario.route && target.role ? twinRoute(target.role, like.scenario.route) : twinOf(callSite);
  // A chosen call also decides the groups and the inventory's variables.
  const route = like.scenario.callSite === undefined ? undefined : twin;
  // A limit takes the project's only inventory, even if nothing names that.
  const inventory =
    limit !== undefined && like.inventory ? (inventoryIn(target.project, like.inventory.paths) ?? like.inventory) : undefined;
  const setup = setUp(target, {
    ...like.scenario,
    name: undefined,
    hosts: searched,
    limit: undefined,
    callSite: route?.id,
    route,
    tasksFrom,
  });
  return new Analysis({
    ...setup,
    ...{ hosts, hostSource, kinds, semantics, ansible },
    fleet: { ...fleet, ofPlay: fleet.ofPlay && setup.fleet.ofPlay },
    otherCallSites: new Map(
      [...otherCallSites].flatMap(([host, site]) => ((other) => (other ? [[host, other] as const] : []))(twinOf(site))),
    ),
    ...(limit !== undefined && {
      scenario: { ...setup.scenario, limit },
      inventory: setup.inventory ?? inventory,
      groups: like.groups,
      groupsFromPlays: false,
    }),
    ...(twin && { callSite: twin, tasksFrom: like.tasksFrom }),
  });
}

/** The same target, scenario and hosts in another workspace. */
export function analyseIn(workspace: Workspace, like: Setup): Analysis {
  const project = projectFor(workspace, like.path);
  return analyseLike({ project, path: like.path, role: like.role && project.role(like.path) }, like);
}

/** The new text of each file that the edits touch. */
export function textsAfter(workspace: Workspace, edits: readonly FileEdit[]): Map<string, string> {
  return new Map(
    [...groupBy(edits, ({ path }) => path)].map(([path, all]) => {
      const text = all.flatMap((each) => ('create' in each ? each.create : []))[0] ?? workspace.source(path)?.text ?? '';
      return [
        path,
        applyEdits(
          text,
          all.flatMap((each) => ('edits' in each ? each.edits : [])),
        ),
      ];
    }),
  );
}

export function workspaceAfter(workspace: Workspace, edits: readonly FileEdit[]): Workspace {
  return workspace.withEdits(textsAfter(workspace, edits));
}

/** The same role or playbook in another version of the project. Undefined if that lacks it, or lacks the entry point. */
export function analyseVersion(workspace: Workspace, like: Setup): Analysis | undefined {
  const target = targetIn(workspace, like.path);
  const lacksEntry = like.tasksFrom !== undefined && target?.role?.entryFiles('tasks', like.tasksFrom).length === 0;
  return target && !lacksEntry ? analyseLike(target, like) : undefined;
}

/** Past this many machines, those that are alike share a plan. */
export const MAX_SINGLE_MACHINES = 100;

/** Where the systems of a fleet are declared, its machines are planned, each with its own name, groups and variables. */
export function analyseForReview(target: Target, scenario: Scenario): Analysis {
  const setup = setUp(target, scenario);
  const { members } = setup.fleet;
  const machines = new Set(members.flatMap((member) => member.machines));
  const isFleet = members.every(({ basis, machines: own }) => basis === 'declared' && own.length > 0) && machines.size > 0;
  const limit =
    setup.scenario.limit ?? (isFleet && !setup.scenario.groups && setup.scenario.inventoryHost === undefined ? 'all' : undefined);
  return new Analysis(
    limit === undefined ? setup : setUp(target, { ...scenario, limit, eachMachine: machines.size <= MAX_SINGLE_MACHINES }),
  );
}

/** Whether none of the limit's machines gets the role. */
export const isOutsideLimit = ({ setup: { scenario, fleet } }: Analysis): boolean =>
  scenario.limit !== undefined && fleet.members.every(({ standsInFor }) => standsInFor !== undefined);
