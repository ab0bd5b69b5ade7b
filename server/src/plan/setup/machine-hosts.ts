import { cached, groupBy, perObject } from '../../base/cache';
import { InputError } from '../../base/errors';
import type { Host } from '../../catalog/hosts';
import type { Play } from '../../model/playbook';
import { hasTemplates } from '../../model/values';
import type { Member } from '../../project/fleet/fleet';
import type { Systems } from '../../project/fleet/infer';
import type { Machine } from '../../project/fleet/machines';
import { hostTablesOf, type InventorySource } from '../../project/inventory-source';
import { mayGrowAtRunTime } from '../../project/made-groups';
import type { Project } from '../../project/project';
import { fleetsOf, type Fleets } from './fleets';
import { playsIn } from '../../project/call-sites';
import { groupsNamedIn, patternText } from './play-pattern';
import { didYouMean, type Scenario } from './scenario';

// With a limit, a host is one machine of the inventory, which is planned for all the machines of its kind.

interface MachineHost extends Host {
  readonly machine: string;
  /** The id of the host that it was made from. */
  readonly system: string;
}

/** The machine that a host is, if a limit made it. */
export const machineOf = (host: Host): string | undefined => (host as Partial<MachineHost>).machine;

/** The id that reports give for a host: for a machine, that of its system. */
export const systemIdOf = (host: Host): string => (host as Partial<MachineHost>).system ?? host.id;

const copiesOf = perObject<Host, Map<string, MachineHost>>(() => new Map());

/** The same object each time, so that what is cached for a host stays valid. */
export function asMachine(fleets: Fleets, machine: string, system: Host, isOnlySystem: boolean): Host {
  const recorded = fleets.declared.recorded.get(machine);
  const isRecorded = recorded && fleets.declared.ofRecorded(machine)?.hosts[0] === system;
  const base = isRecorded ? recorded.host : system;
  const id = isOnlySystem ? machine : `${machine} (${system.id})`;
  return cached(copiesOf(base), id, () => ({ ...base, id, title: `${machine} (${system.title})`, machine, system: system.id }));
}

/** Another machine that runs the same system. */
export function renamedMachine(host: Host, machine: string): Host {
  return cached(copiesOf(host), machine, () => ({ ...host, id: machine, machine, system: systemIdOf(host) }));
}

/** The machines that a play runs on, in order. Undefined unless a static inventory tells. */
export function machinesOfPlay(
  {
    project,
    inventory,
    scenario,
  }: { readonly project: Project; readonly inventory: InventorySource | undefined; readonly scenario: Scenario },
  play: Play,
): readonly Machine[] | undefined {
  const isOpen = hasTemplates(play.hosts) || groupsNamedIn(play.hosts).some((group) => mayGrowAtRunTime(project, group));
  if (inventory?.inventory.dynamic !== false || isOpen || play.node.get('order')) return undefined;
  const { roster } = fleetsOf(project, inventory);
  const limited = new Set(scenario.limit === undefined ? roster.machines.values() : roster.listed(scenario.limit));
  return roster.listed(patternText(play.hosts)).filter((machine) => limited.has(machine));
}

/** Machines that are alike as far as the inventory shows, and the systems that they may run. */
export interface Kind {
  readonly machines: readonly string[];
  readonly groups: readonly string[];
  readonly systems: Systems;
}

export function memberOf(fleets: Fleets, { machines, groups, systems }: Kind): Member {
  const hosts = systems.hosts.map((system) => asMachine(fleets, machines[0] ?? '', system, systems.hosts.length === 1));
  return { ...systems, hosts, groups, machines };
}

/** Throws an `InputError` if the limit selects no machine. */
export function limitedMachines({ roster, source }: Fleets, limit: string): readonly Machine[] {
  if (!source) throw new InputError(`The limit "${limit}" needs an inventory. Name one with -i.`);
  const machines = roster.listed(limit);
  if (machines.length > 0) return machines;
  if (roster.machines.size === 0 && !source.inventory.dynamic)
    throw new InputError(`The inventory has no machines for the limit "${limit}".`);
  const why = source.inventory.dynamic
    ? ' Scripts and plugins are never run: save `ansible-inventory --list --yaml`, and give that with -i.'
    : '';
  throw new InputError(
    `The limit "${limit}" matches no machine of the inventory.${why || didYouMean(limit, [...roster.groups.keys(), ...roster.machines.keys()])}`,
  );
}

/** `chosen` are the hosts that the user named, which then stand for every machine's system. */
export function kindsOf(fleets: Fleets, machines: readonly Machine[], playbooks: readonly string[], chosen: readonly Host[]): Kind[] {
  const { project, source } = fleets;
  const plays = playbooks.flatMap((path) => playsIn(project, path));
  const given: Systems | undefined = chosen.length > 0 ? { hosts: chosen, basis: 'declared', evidence: [] } : undefined;
  const limited = new Set(machines);
  // The first machine of a play runs its `run_once` tasks.
  const firstOf = new Map<Play, Machine | undefined>(
    plays.map((play) => [play, [...(fleets.roster.ofPlay(play) ?? machines)].find((each) => limited.has(each))]),
  );
  const hasRunOnce = project.files.some((path) => /\.ya?ml$/.test(path) && project.read(path)?.text.includes('run_once'));
  const folders = [...new Set(playbooks.map((path) => path.slice(0, path.lastIndexOf('/'))))];
  const described = machines.map((machine) => {
    const systems = given ?? fleets.ofMachine(machine, playbooks);
    const variables = folders.flatMap((folder) =>
      hostTablesOf(project, source, folder, machine.name ?? '').flatMap((table) => [...table.keys()]),
    );
    const places = plays.map((play) =>
      hasRunOnce && firstOf.get(play) === machine ? 2 : Number(fleets.roster.ofPlay(play)?.has(machine)),
    );
    return { machine, systems, key: [systems.hosts.map(({ id }) => id), machine.groups, [...new Set(variables)].sort(), places].join(' ') };
  });
  return [...groupBy(described, ({ key }) => key).values()].flatMap((same) => {
    const [first] = same;
    const machinesOfKind = same.flatMap(({ machine }) => machine.name ?? []);
    return first ? [{ machines: machinesOfKind, groups: first.machine.groups.slice(-1), systems: first.systems }] : [];
  });
}
