import { perObject } from '../../base/cache';
import type { Host } from '../../catalog/hosts';
import { TextCache } from '../../jinja/cache';
import { splitPattern } from '../../jinja/host-pattern';
import type { Cause } from '../../jinja/unknown';
import { mayRun } from '../../project/fleet/fleet';
import { mayGrowAtRunTime } from '../../project/made-groups';
import { inventoryName } from '../scope/host-scope';
import { fleetsOf } from '../setup/fleets';
import { playsIn } from '../../project/call-sites';
import { hostVariant } from '../setup/host-choice';
import { asMachine, machinesOfPlay, renamedMachine } from '../setup/machine-hosts';
import { isOnController, groupsNamedIn, isControllerOnly, playMatches } from '../setup/play-pattern';
import { groupsOn, type Setup } from '../setup/setup';
import { HostRun, initialState } from './host-run';

// Which hosts a play runs on.

const membershipCauses = new TextCache((pattern): Cause => ({ kind: 'inventory', text: `whether the host is one of ${pattern}` }), 100_000);

/** For a machine of a static inventory, unless tasks may change the groups. Otherwise undefined. */
function isListed({ context: { setup }, state }: HostRun, name: string, pattern: string): boolean | undefined {
  const { project, inventory, groups } = setup;
  if (inventory?.inventory.dynamic !== false || state.unknownGroup || groups.length > 0) return undefined;
  const terms = splitPattern(pattern).map((term) => term.replace(/^[&!]/, ''));
  const isChanged = (): boolean => [...state.groups.keys()].some((group) => mayGrowAtRunTime(project, group));
  if (groupsNamedIn(terms).some((group) => mayGrowAtRunTime(project, group)) || (/[*~?]/.test(pattern) && isChanged())) return undefined;
  return fleetsOf(project, inventory)
    .roster.listed(pattern)
    .some((machine) => machine.name === name);
}

/** A plan shows plays on `localhost` where the playbook has no others. A check walks them in any case. */
const standsForController = perObject(
  ({ role, scenario, project, path }: Setup) => !role && (scenario.ownTasksOnly === true || playsIn(project, path).every(isOnController)),
);

/** To be in all the groups that the plays name does not get a host into `web*` or `all:!db`. For a check, it stands for their hosts too. */
function mayStandFor({ context: { setup }, host, state, playFrame: { play } }: HostRun, pattern: string): boolean {
  if (!setup.groupsFromPlays || !setup.scenario.ownTasksOnly || !/[*?~!]/.test(pattern)) return false;
  const isSorted = [...state.groups.keys()].some((group) => mayGrowAtRunTime(setup.project, group));
  return !isSorted && ((play && setup.fleet.ofPlay?.get(play))?.some((member) => mayRun(member, host)) ?? true);
}

/** False if a play with this pattern does not run on the host; else the reason, if there is one, why it may not. */
export function isTargeted(host: HostRun, pattern: string): false | Cause | undefined {
  const machine = inventoryName(host.context, host.host);
  if (machine === undefined && pattern !== '' && isControllerOnly(pattern))
    return standsForController(host.context.setup) ? undefined : false;
  const listed = machine === undefined ? undefined : isListed(host, machine, pattern);
  if (listed !== undefined) return listed ? undefined : false;
  const { groups } = host.scope(host.playFrame).hostScope;
  const ungrouped = groups.size === 0 || groupsOn(host.context.setup, host.host).includes('ungrouped') ? ['ungrouped'] : [];
  const all = [...groups.keys(), ...ungrouped];
  const certain = all.filter((group) => !groups.get(group));
  const certainly = playMatches(pattern, machine ?? host.host.id, certain);
  const possibly = certain.length === all.length ? certainly : playMatches(pattern, machine ?? host.host.id, all);
  if (certainly === true && possibly === true) return undefined;
  const mayBeOne = certainly || possibly || (host.state.unknownGroup && !isControllerOnly(pattern)) || mayStandFor(host, pattern);
  return mayBeOne ? membershipCauses.get(pattern) : false;
}

/** Another machine of the inventory, if its system is known. */
function machineNamed({ context: { setup }, host, playFrame: { play } }: HostRun, name: string): Host | undefined {
  const fleets = fleetsOf(setup.project, setup.inventory);
  const machine = setup.inventory && fleets.roster.machines.get(name);
  if (!machine) return undefined;
  if (setup.scenario.hosts?.length) return renamedMachine(host, name);
  const [system, another] = fleets.ofMachine(machine, play ? [play.node.file.path] : []).hosts;
  return system && !another ? hostVariant(asMachine(fleets, name, system, true), setup.scenario) : undefined;
}

/** The first machine of the current play, as it is before any task. Undefined where the inventory or that machine's system does not tell. */
export function firstHostOf(run: HostRun): HostRun | 'self' | undefined {
  const { context, host } = run;
  const { play } = run.playFrame;
  const { setup } = context;
  const own = inventoryName(context, host);
  const [first] = (own !== undefined && play && !play.node.get('serial') && machinesOfPlay(setup, play)) || [];
  if (first?.name === undefined || !play) return undefined;
  if (first.name === own) return 'self';
  const other = machineNamed(run, first.name);
  return other && new HostRun(context, other, initialState(context, other));
}
