import { cached, perObject } from '../../base/cache';
import type { Host } from '../../catalog/hosts';
import type { Play } from '../../model/playbook';
import { mayRun, type Member } from '../../project/fleet/fleet';
import { fleetsOf, type Fleets } from './fleets';
import { callSiteOn, type Setup } from './setup';

/** What all the machines that a host stands for in a play have in common. */
export interface Placement {
  /** In order of precedence, without `all`. */
  readonly groups: readonly string[];
  /** Set if there is only one, whose own variables then apply. */
  readonly machine: string | undefined;
}

function findPlacement({ roster }: Fleets, members: readonly Member[]): Placement | undefined {
  const machines = members.flatMap((member) => member.machines);
  // A member without names is any machine of its groups.
  const [first, ...others] = members.flatMap((member) =>
    member.machines.length > 0
      ? member.machines.map((name) => roster.machines.get(name)?.groups ?? [])
      : member.groups.map((group) => roster.anyOf(group, undefined).groups),
  );
  if (!first) return undefined;
  const groups = first.filter((group) => group !== 'all' && group !== 'ungrouped' && others.every((each) => each.includes(group)));
  return { groups, machine: others.length === 0 ? machines[0] : undefined };
}

const placements = perObject<readonly Member[], Map<string, Placement | undefined>>(() => new Map());

/** A system that only one group runs is planned with that group's variables. Undefined where the user chose the hosts or the groups. */
export function placementOf(setup: Setup, play: Play, host: Host): Placement | undefined {
  const { project, inventory, scenario, fleet, role, path } = setup;
  if (!fleet.isDeployment || scenario.groups || scenario.alone) return undefined;
  const fleets = fleetsOf(project, inventory);
  const playbook = role ? callSiteOn(setup, host)?.playbook : path;
  if (!fleets.hasMachines || playbook === undefined) return undefined;
  const members = fleets.ofPlay(play, playbook);
  const running = (): Member[] => members.filter((member) => member.basis !== 'guessed' && mayRun(member, host));
  return cached(placements(members), host.id, () => findPlacement(fleets, running()));
}
