import { groupBy } from '../../base/cache';
import { textFact } from '../../catalog/hosts';
import { playsIn, findCallSite, type CallSite } from '../../project/call-sites';
import type { Evidence } from '../../project/fleet/fleet';
import type { Systems } from '../../project/fleet/infer';
import { isController, type Machine } from '../../project/fleet/machines';
import { machinesIn } from '../../project/machine-facts';
import { isTestFile, type Project } from '../../project/project';
import type { Role } from '../../project/role';
import { isThirdParty } from '../../project/third-party';
import { fleetOfPlaybook, fleetOfRole, type FleetChoice } from './fleet-choice';
import { Fleets } from './fleets';
import { withConfig, type Scenario } from './scenario';
import { chooseInventory } from './setup';

// A whole project's systems, in as few entries of `fleet` as say them.

/** A group or a machine, and what it runs. */
export interface SurveyEntry {
  readonly name: string;
  readonly systems: Systems;
}

export interface Survey {
  /** Otherwise the entries are what the project claims, and have no names. */
  readonly isDeployment: boolean;
  readonly entries: readonly SurveyEntry[];
  /** Whether its roles and playbooks claim different distributions, so that no one list is true of them all. */
  readonly isMixed: boolean;
  readonly inventories: readonly string[];
}

const keyOf = ({ hosts, basis, standsInFor }: Systems): string =>
  standsInFor ?? (basis === 'guessed' ? '' : hosts.map(({ id }) => id).join());

function realPlaybooks({ project }: Fleets): string[] {
  return project.playbooks.filter((path) => !isTestFile(project, path));
}

function merged(all: readonly Systems[]): Systems | undefined {
  const evidence = new Map(
    all.flatMap((each) => each.evidence).map((each): [string, Evidence] => [`${each.location.file.path}:${each.location.start}`, each]),
  );
  return all[0] && { ...all[0], evidence: [...evidence.values()] };
}

/** Parents come before their children, and machines last, so that a later entry is the more specific. */
function surveyOfMachines(fleets: Fleets): SurveyEntry[] {
  const { project, roster } = fleets;
  const playbooks = realPlaybooks(fleets);
  const targeted = playbooks.flatMap((path) => playsIn(project, path)).flatMap((play) => [...(fleets.roster.ofPlay(play) ?? [])]);
  // Beside listed machines, a name that the inventory lacks is a group that a run makes, or one that is out of use.
  const isComplete = roster.machines.size > 0 && roster.inventory?.dynamic === false;
  const machines = [...new Set([...roster.machines.values(), ...(isComplete ? [] : targeted)])].filter(
    ({ name, groups }) => !isController(name ?? groups.at(-1) ?? ''),
  );
  const systemsOf = new Map(machines.map((machine): [Machine, Systems] => [machine, fleets.ofMachine(machine, playbooks)]));
  const said = new Map<Machine, string>();
  const entries: SurveyEntry[] = [];
  const add = (name: string, members: readonly Machine[]): void => {
    const byKey = [
      ...groupBy(
        members.flatMap((machine) => systemsOf.get(machine) ?? []),
        keyOf,
      ),
    ].sort(([, a], [, b]) => b.length - a.length);
    const [[key, most] = ['', []]] = byKey;
    const isSimulated = byKey.every(([each, [first]]) => each !== '' && first?.standsInFor === undefined);
    // An exception under `all` can be written only for a machine whose system is known.
    const fits = byKey.length === 1 || (name === 'all' && isSimulated && most.length > members.length / 2);
    const systems = merged(most);
    if (!systems || !fits || members.every((machine) => said.get(machine) === key)) return;
    entries.push({ name, systems });
    for (const machine of members) said.set(machine, key);
  };
  const groups = [...new Set(machines.flatMap((machine) => machine.groups))];
  for (const group of roster.inventory?.ancestry(groups) ?? groups)
    if (group !== 'ungrouped')
      add(
        group,
        machines.filter((machine) => machine.groups.includes(group)),
      );
  for (const machine of machines) if (machine.name !== undefined) add(machine.name, [machine]);
  return entries;
}

function distributionsOf({ fleet }: FleetChoice): string {
  const claimed = fleet.members.filter(({ basis }) => basis !== 'guessed');
  const names = claimed.flatMap(({ hosts, standsInFor }) => standsInFor ?? hosts.map(({ facts }) => textFact(facts, 'distribution')));
  return [...new Set(names)].sort().join();
}

/** For a project without machines: what its playbooks and roles are for. */
function surveyOfClaims(fleets: Fleets): Survey {
  const { project } = fleets;
  const playbooks = project.roles.some(({ path }) => path === project.root) ? [] : realPlaybooks(fleets);
  const roles = project.roles.filter((role) => !isTestFile(project, `${role.path}/`) && !isThirdParty(role));
  const callOf = (role: Role): CallSite | undefined => findCallSite(role, ({ tasksFrom }) => tasksFrom === undefined);
  const choices = [
    ...playbooks.map((path) => fleetOfPlaybook(fleets, path)),
    ...roles.map((role) => fleetOfRole(fleets, role, undefined, callOf(role), false)),
  ];
  const members = [
    ...groupBy(
      choices.flatMap(({ fleet }) => fleet.members),
      keyOf,
    ).values(),
  ].flatMap((same) => same.slice(0, 1));
  const claimed = members.some(({ basis }) => basis !== 'guessed') ? members.filter(({ basis }) => basis !== 'guessed') : members;
  return {
    isDeployment: false,
    entries: claimed.map((systems) => ({ name: '', systems })),
    isMixed: new Set(choices.map(distributionsOf).filter(Boolean)).size > 1,
    inventories: [],
  };
}

/** `facts` are files or folders with the facts of its machines. Throws an `InputError` if one has none. */
export function surveyFleet(project: Project, scenario: Scenario, facts: readonly string[]): Survey {
  for (const path of facts) machinesIn(project, path);
  const fleets = new Fleets(project, chooseInventory(project, withConfig(project, scenario)), [...project.config.facts, ...facts]);
  if (!fleets.isDeployment) return surveyOfClaims(fleets);
  return { isDeployment: true, entries: surveyOfMachines(fleets), isMixed: false, inventories: fleets.source?.paths ?? [] };
}
