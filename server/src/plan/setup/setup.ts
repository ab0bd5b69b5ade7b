import { groupBy, perObject } from '../../base/cache';
import { InputError } from '../../base/errors';
import { isAbsolutePath, relativePath } from '../../base/paths';
import { lineOf } from '../../base/source';
import { firstFew } from '../../base/words';
import { canManage, factsFor, type Host } from '../../catalog/hosts';
import { semanticsFor, withTemplating, type Semantics } from '../../catalog/semantics';
import { isPlaybook } from '../../model/playbook';
import { ansibleFor, namedAnsible, type VersionChoice } from '../../project/ansible-version';
import { entryPointName } from '../../project/call-finder';
import { playsIn, callSiteKey, callSiteNamed, callSitesOf, findCallSite, type CallSite } from '../../project/call-sites';
import { hostInfo, mayRun, type Member } from '../../project/fleet/fleet';
import { entryPointFor, entryPointsOf } from '../../project/entry-points';
import { loadInventory, type InventorySource } from '../../project/inventory-source';
import { projectFor, type Project } from '../../project/project';
import { looksLikeRole, type Role } from '../../project/role';
import { findRole } from '../../project/role-lookup';
import type { Workspace } from '../../project/workspace';
import type { Fault } from '../scope/fault';
import { fleetsOf } from './fleets';
import { hostVariant } from './host-choice';
import { chooseHosts, withoutUnmanageable, type ChosenHosts } from './hosts-of-target';
import { groupsOfPlay } from './play-groups';
import type { Roster } from './roster';
import { didYouMean, withConfig, type Scenario } from './scenario';

/** What is planned. `role` is absent for a playbook. */
export interface Target {
  readonly project: Project;
  readonly path: string;
  readonly role: Role | undefined;
}

/** A target with every choice made. It holds for one revision of the workspace. */
export interface Setup extends Target, ChosenHosts {
  readonly scenario: Scenario;
  readonly semantics: Semantics;
  /** Why `semantics` are those of this version. */
  readonly ansible: VersionChoice;
  readonly groups: readonly string[];
  /** Set where no group was chosen for a playbook, so that the host was put in all that its plays name. */
  readonly groupsFromPlays: boolean;
  readonly inventory: InventorySource | undefined;
  readonly callSite: CallSite | undefined;
  readonly tasksFrom: string | undefined;
  readonly varsFrom: readonly Role[];
  /** Of a playbook: the plays with these `hosts` run on every host, and the others on none. */
  readonly onlyPlays?: ReadonlySet<string>;
}

/** A host that the project's Ansible cannot manage is checked only if the user asked for it. */
export function isChecked(setup: Setup, host: Host): boolean {
  return canManage(host, setup.semantics) || (setup.hostSource !== 'galaxy_info.platforms' && hostInfo(setup, host).basis === 'declared');
}

/** Of each family that a role claims and that has no checked host, the newest release. Its files and variables are judged all the same. */
export const hostsOfOldFamilies = perObject((setup: Setup): ReadonlySet<Host> => {
  const claimed = setup.hostSource === 'galaxy_info.platforms' ? setup.hosts.filter((host) => !hostInfo(setup, host).standsInFor) : [];
  const families = [...groupBy(claimed, ({ facts }) => facts.os_family).values()].filter(
    (hosts) => !hosts.some((host) => isChecked(setup, host)),
  );
  const hasManager = (host: Host): boolean => factsFor(host, setup.semantics).pkg_mgr !== 'unknown';
  return new Set(families.flatMap((hosts) => hosts.findLast(hasManager) ?? []));
});

/** The call through which a host gets the role. Hosts of other groups get it from other plays. */
export function callSiteOn({ callSite, otherCallSites }: Setup, host: Host): CallSite | undefined {
  return otherCallSites?.get(host.id) ?? callSite;
}

/** Whether it is another entry point than `main`, and the call site does not name it. */
export const isUncalledEntry = ({ tasksFrom, callSite }: Setup): boolean => tasksFrom !== undefined && tasksFrom !== callSite?.tasksFrom;

/** No call names this entry point, so whatever runs it, as by an include of its path, may have set the variable. */
export function mayComeFromCaller(setup: Setup, { error }: Fault): boolean {
  return isUncalledEntry(setup) && error?.undefined !== undefined && error.undefined.container === undefined;
}

/** The groups that a host starts in. In a playbook, those are the ones whose plays run on its system. */
export const groupsOn = (setup: Setup, host: Host): readonly string[] => startingGroups(setup)(host);

const startingGroups = perObject((setup: Setup) => perObject((host: Host) => findGroups(setup, host)));

function findGroups({ groups, groupsFromPlays, fleet, scenario }: Setup, host: Host): readonly string[] {
  const isOwn = ({ standsInFor, basis }: Member): boolean => standsInFor === undefined || basis !== 'guessed';
  const plays = [...(groupsFromPlays ? (fleet.ofPlay ?? []) : [])].filter(([, members]) =>
    members.some((member) => isOwn(member) && mayRun(member, host)),
  );
  return plays.length === 0 ? groups : [...new Set(plays.flatMap(([play]) => groupsOfPlay(play, scenario)))];
}

function roleTarget(role: Role): Target {
  return { project: role.project, path: role.path, role };
}

/** The role or playbook that holds a file, if there is one. */
export function targetHolding(workspace: Workspace, path: string): Target | undefined {
  const project = projectFor(workspace, path);
  const role = project.roleOf(path);
  if (role) return roleTarget(role);
  return /\.ya?ml$/.test(path) && isPlaybook(project.load(path)?.root) ? { project, path, role: undefined } : undefined;
}

/** For a path that the user gave: a role's folder or a playbook. */
export function targetAt(workspace: Workspace, path: string, cwd: string): Target {
  const project = projectFor(workspace, path);
  const shown = (each: string): string => relativePath(cwd, each) || '.';
  if (workspace.isDirectory(path) && looksLikeRole(workspace, path)) return roleTarget(project.role(path));
  const document = workspace.isFile(path) ? workspace.document(path) : undefined;
  const [problem] = document?.problems ?? [];
  if (document && problem) throw new InputError(`${shown(path)}:${lineOf({ file: document.file, ...problem })}: ${problem.message}`);
  if (isPlaybook(document?.root)) return { project, path, role: undefined };
  const holder = workspace.kind(path) && project.roleOf(path);
  const around = workspace.isDirectory(project.root) ? project : projectFor(workspace, cwd);
  const candidates = [...around.playbooks, ...around.roles.map((role) => role.path)].map(shown);
  if (!workspace.kind(path)) throw new InputError(`${shown(path)} does not exist.${didYouMean(shown(path), candidates)}`);
  const examples = candidates.length > 0 ? ` Name one of them: ${firstFew(candidates, 3)}.` : '';
  throw new InputError(`${shown(path)} is neither a role nor a playbook.${holder ? ` Did you mean "${shown(holder.path)}"?` : examples}`);
}

function chooseEntryPoint(role: Role, scenario: Scenario): string | undefined {
  const { tasksFrom } = scenario;
  if (tasksFrom === undefined) return entryPointFor(role, role.path);
  if (role.entryFiles('tasks', tasksFrom).length > 0 || entryPointName(tasksFrom) === undefined) return entryPointName(tasksFrom);
  throw new InputError(
    `The role ${role.name} has no task file "${tasksFrom}".${didYouMean(
      tasksFrom,
      entryPointsOf(role).map((name) => name ?? 'main'),
    )}`,
  );
}

function chooseCall(role: Role, scenario: Scenario): Pick<Setup, 'callSite' | 'tasksFrom'> {
  const tasksFrom = chooseEntryPoint(role, scenario);
  if (scenario.alone) return { callSite: undefined, tasksFrom };
  if (scenario.callSite === undefined) {
    const callSite = findCallSite(role, (site) => site.tasksFrom === tasksFrom) ?? findCallSite(role, () => true);
    return { callSite, tasksFrom };
  }
  const callSite = scenario.route ?? callSiteNamed(role, scenario.callSite);
  if (!callSite)
    throw new InputError(
      `The role ${role.name} is not called at ${scenario.callSite}.${didYouMean(
        scenario.callSite,
        callSitesOf(role).map(scenario.callSite.includes('#') ? callSiteKey : ({ id }) => id),
      )}`,
    );
  return { callSite, tasksFrom: scenario.tasksFrom === undefined ? callSite.tasksFrom : tasksFrom };
}

/** Those that lie in the project, whether or not a plan uses them. */
export const ownInventory = (project: Project): InventorySource | undefined => fleetsOf(project, undefined).source;

/** Of several that lie in the project, such as staging and production, the user must choose. */
function onlyInventory(project: Project): InventorySource | undefined {
  const source = ownInventory(project);
  if (!source || source.paths.length === 1) return source;
  throw new InputError(
    `The project has several inventories. Name one with -i: ${source.paths.map((path) => relativePath(project.root, path)).join(', ')}.`,
  );
}

export function chooseInventory(project: Project, scenario: Scenario): InventorySource | undefined {
  const configured = scenario.alone
    ? undefined
    : project.ansibleConfig?.inventory.filter((path) => project.workspace.kind(path) && project.mayRead(path));
  const paths = [scenario.inventory ?? configured ?? []].flat();
  const { inventoryHost, limit } = scenario;
  const needsOne = paths.length === 0 && (limit ?? inventoryHost) !== undefined;
  const source = needsOne ? onlyInventory(project) : paths.length === 0 ? undefined : loadInventory(project, paths);
  if (inventoryHost === undefined || source?.inventory.hosts.has(inventoryHost)) return source;
  throw new InputError(`The inventory has no host "${inventoryHost}".${didYouMean(inventoryHost, source?.inventory.hosts.keys() ?? [])}`);
}

/** The machines of the project's own inventory. Throws an `InputError` if that cannot be read. */
export function rosterOf(project: Project): Roster {
  return fleetsOf(project, chooseInventory(project, withConfig(project, {}))).roster;
}

function roleNamed({ project, role }: Target, name: string): Role {
  const isFolder = isAbsolutePath(name) && project.workspace.isDirectory(name) && project.mayRead(name);
  const found = isFolder ? project.role(name) : findRole(project, name, { playbookFolder: project.root, from: role, collections: [] });
  if (!found)
    throw new InputError(
      `There is no role "${name}".${didYouMean(
        name,
        project.roles.map((each) => each.name),
      )}`,
    );
  return found;
}

/** Throws an `InputError` if the scenario names something that does not exist. */
export function setUp(target: Target, given: Scenario): Setup {
  const { project, role } = target;
  const scenario = withConfig(project, given);
  const inventory = chooseInventory(project, scenario);
  const call = role ? chooseCall(role, scenario) : { callSite: undefined, tasksFrom: undefined };
  const chosen = chooseHosts({ project, role, path: target.path, scenario, inventory, ...call }, given.hosts !== undefined);
  const isListed = chosen.hostSource !== 'chosen' && chosen.hostSource !== '.rolecast.yml';
  const ansible =
    scenario.ansible === undefined
      ? ansibleFor(project, isListed ? chosen.hosts : [])
      : namedAnsible(scenario.ansible, given.ansible ? 'chosen' : '.rolecast.yml');
  const semantics = withTemplating(semanticsFor(ansible.version), project.templating);
  const planned = withoutUnmanageable(chosen, semantics, scenario.ansible !== undefined);
  const groupsFromPlays = !role && !scenario.alone && !scenario.groups && (scenario.inventoryHost ?? scenario.limit) === undefined;
  const groupsOfPlays = (): string[] => [...new Set(playsIn(project, target.path).flatMap((play) => groupsOfPlay(play, scenario)))];
  return {
    project,
    role,
    scenario,
    groupsFromPlays,
    path: target.path,
    semantics,
    ansible,
    ...planned,
    hosts: planned.hosts.map((host) => hostVariant(host, scenario)),
    groups: groupsFromPlays ? groupsOfPlays() : (scenario.groups ?? []),
    inventory,
    varsFrom: (scenario.varsFrom ?? []).map((name) => roleNamed(target, name)),
    ...call,
  };
}
