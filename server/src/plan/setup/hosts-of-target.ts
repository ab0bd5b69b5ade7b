import { canManage, type Host } from '../../catalog/hosts';
import type { Semantics } from '../../catalog/semantics';
import { callSitesIn, playOf, realCallSitesOf, type CallSite } from '../../project/call-sites';
import { mayRun, membersFor, type Fleet, type HostSource } from '../../project/fleet/fleet';
import { asMember, standIns } from '../../project/fleet/infer';
import type { InventorySource } from '../../project/inventory-source';
import type { Project } from '../../project/project';
import type { Role } from '../../project/role';
import { besideListedHosts, fleetOfPlaybook, fleetOfRole, hostsOf, type FleetChoice } from './fleet-choice';
import { expectEdits, fleetsOf, type Fleets } from './fleets';
import { resolveHosts } from './host-choice';
import { kindsOf, limitedMachines, memberOf, type Kind } from './machine-hosts';
import type { Scenario } from './scenario';

/** What is known of a target before its hosts are chosen. */
interface Subject {
  readonly project: Project;
  readonly path: string;
  readonly role: Role | undefined;
  readonly scenario: Scenario;
  readonly inventory: InventorySource | undefined;
  readonly callSite: CallSite | undefined;
  readonly tasksFrom: string | undefined;
}

export interface ChosenHosts {
  readonly hosts: readonly Host[];
  readonly hostSource: HostSource;
  /** Why these hosts, and what each stands for. */
  readonly fleet: Fleet;
  /** Hosts that `.rolecast.yml` names and that were left out, each as a message. */
  readonly hostErrors: readonly string[];
  /** By host id, the call through which a host gets the role, where that is not the setup's `callSite`. */
  readonly otherCallSites?: ReadonlyMap<string, CallSite> | undefined;
  /** With a limit, the machines that the inventory shows to be alike. */
  readonly kinds?: readonly Kind[] | undefined;
}

/** The real machines under `custom_hosts` that no scenario, test or entry of `fleet` makes use of. */
function importedHosts(project: Project): Host[] {
  const { customHosts, scenarios, tests, fleet } = project.config;
  const users = [
    ...scenarios.values(),
    ...tests,
    ...tests.flatMap(({ scenario }) => (typeof scenario === 'object' ? [scenario] : [])),
    ...fleet,
  ];
  const ids = [...customHosts].flatMap(([id, { file }]) =>
    file === undefined || users.some(({ hosts }) => hosts?.includes(id)) ? [] : [id],
  );
  return ids.length === 0 ? [] : resolveHosts(project, ids, () => undefined);
}

/** The calls that reach a role's entry point: the setup's own first. */
function callsOf({ role, callSite, scenario }: Subject): CallSite[] {
  if (!role || !callSite) return [];
  const isAnother = ({ id, tasksFrom }: CallSite): boolean => id !== callSite.id && tasksFrom === callSite.tasksFrom;
  return [callSite, ...(scenario.callSite === undefined ? realCallSitesOf(role).filter(isAnother) : [])];
}

/** The hosts of these kinds of machines. For a role, each gets it from the first play that runs on it. */
export function hostsOfKinds(subject: Subject, kinds: readonly Kind[]): Pick<ChosenHosts, 'hosts' | 'fleet' | 'otherCallSites' | 'kinds'> {
  const fleets = fleetsOf(subject.project, subject.inventory);
  const members = kinds.map((kind) => memberOf(fleets, kind));
  const calls = callsOf(subject);
  const otherCallSites = new Map(
    members.flatMap(({ hosts, machines: [name = ''] }) => {
      const site = calls.find((each) => reaches(fleets, each, name));
      return site && site !== subject.callSite ? hosts.map(({ id }) => [id, site] as const) : [];
    }),
  );
  return { kinds, otherCallSites, hosts: members.flatMap(({ hosts }) => hosts), fleet: { members, unsimulated: [], isDeployment: true } };
}

function reaches(fleets: Fleets, site: CallSite, name: string): boolean {
  const [play, machine] = [playOf(site), fleets.roster.machines.get(name)];
  return play !== undefined && machine !== undefined && (fleets.roster.ofPlay(play)?.has(machine) ?? true);
}

function byLimit(subject: Subject, limit: string, named: readonly Host[]): Omit<ChosenHosts, 'hostErrors'> {
  const fleets = fleetsOf(subject.project, subject.inventory);
  const calls = callsOf(subject);
  const limited = limitedMachines(fleets, limit);
  const reached = limited.filter(({ name = '' }) => calls.some((site) => reaches(fleets, site, name)));
  const playbooks = subject.role ? [...new Set(calls.map(({ playbook }) => playbook))] : [subject.path];
  const kinds = kindsOf(fleets, reached.length > 0 ? reached : limited, playbooks, named);
  // A role that these machines never get can be planned on them, and is not judged by their systems.
  const standsInFor = 'the machines that get this role';
  const aside = kinds.map((kind) => ({ ...kind, systems: { ...kind.systems, standsInFor } }));
  return { ...hostsOfKinds(subject, calls.length > 0 && reached.length === 0 ? aside : kinds), hostSource: 'the machines of the limit' };
}

function byEvidence({ project, path, role, scenario, inventory, callSite, tasksFrom }: Subject): FleetChoice {
  const fleets = fleetsOf(project, inventory);
  if (role) expectEdits(project, role.yamlFiles);
  const machine = fleets.roster.machines.get(scenario.inventoryHost ?? '');
  if (!machine)
    return role ? fleetOfRole(fleets, role, tasksFrom, callSite, scenario.callSite !== undefined) : fleetOfPlaybook(fleets, path);
  const systems = fleets.ofMachine(machine, role ? [callSite?.playbook ?? []].flat() : [path]);
  const members = [{ ...systems, groups: machine.groups.slice(-1), machines: [machine.name ?? ''] }];
  return {
    fleet: { members, unsimulated: [], isDeployment: true },
    source: systems.basis === 'declared' ? '.rolecast.yml' : 'the systems that the project names',
  };
}

/** `isChosen`: the scenario's hosts come from a flag or a setting, not from `.rolecast.yml`. Throws an `InputError`. */
export function chooseHosts(subject: Subject, isChosen: boolean): ChosenHosts {
  const { project, scenario, role, callSite } = subject;
  const hostErrors: string[] = [];
  // `hosts` says what a project supports, and `fleet` what it runs, which is the more exact.
  const isOverruled =
    !isChosen && project.config.fleet.length > 0 && scenario.hosts === project.config.hosts && (!role || callSite !== undefined);
  const named =
    isOverruled || !scenario.hosts
      ? []
      : resolveHosts(project, scenario.hosts, isChosen ? undefined : ({ message }) => hostErrors.push(message));
  if (scenario.limit !== undefined) return { ...byLimit(subject, scenario.limit, named), hostErrors };
  if (named.length > 0) {
    const ofPlay = isChosen || role ? undefined : besideListedHosts(project, subject.path, named);
    const fleet = { members: membersFor(named, 'declared'), ofPlay, unsimulated: [], isDeployment: false };
    return { hosts: named, hostSource: isChosen ? 'chosen' : '.rolecast.yml', fleet, hostErrors };
  }
  const { fleet, source, callSites = [] } = byEvidence(subject);
  const members = [...fleet.members, ...membersFor(importedHosts(project), 'declared')];
  const otherCallSites = new Map<string, CallSite>();
  for (const [host, { id, playbook }] of callSites) {
    const site = id === callSite?.id ? undefined : [...callSitesIn(project, playbook)].find((each) => each.id === id && each.role === role);
    if (site) otherCallSites.set(host, site);
  }
  return { hosts: hostsOf(members), hostSource: source, fleet: { ...fleet, members }, hostErrors, otherCallSites };
}

/** A role's platforms are often out of date. Faults that do not depend on the OS must be found all the same. */
function withStandIns(chosen: ChosenHosts): ChosenHosts {
  const { hosts, fleet } = chosen;
  const member = asMember(standIns('releases that this Ansible can manage', fleet.members[0]?.evidence ?? []));
  return { ...chosen, hosts: [...hosts, ...member.hosts], fleet: { ...fleet, members: [...fleet.members, member] } };
}

/**
 * Spares the plans of releases that are merely possible, and that this Ansible could not manage. Their members still list them.
 * `isAskedFor`: the user named this Ansible, and so is told of the clash.
 */
export function withoutUnmanageable(chosen: ChosenHosts, semantics: Semantics, isAskedFor: boolean): ChosenHosts {
  const isManaged = (host: Host): boolean => canManage(host, semantics);
  if (chosen.hosts.every(isManaged) || chosen.kinds) return chosen;
  if (!chosen.hosts.some(isManaged)) return chosen.hostSource === 'galaxy_info.platforms' && !isAskedFor ? withStandIns(chosen) : chosen;
  const members = chosen.fleet.members.filter(({ isBranch, hosts }) => !isBranch || hosts.some(isManaged));
  const certain = members.filter(({ basis, hosts }) => basis === 'declared' || !hosts.some(isManaged));
  const hosts = chosen.hosts.filter((host) => isManaged(host) || certain.some((member) => mayRun(member, host)));
  return { ...chosen, hosts, fleet: { ...chosen.fleet, members } };
}
