import type { Host } from '../catalog/hosts';
import { mayRun, ownInventory, type Member, type Setup } from '../plan/query/setup';
import type { Step } from '../plan/query/steps';
import { changedSteps, type PlanDifference } from './compare';

/** The machines that get what changes on a host with the options as they are. A playbook's host stands for those of all its plays. */
export interface Reach {
  readonly changes: readonly Member[];
  readonly files: readonly Member[];
  readonly failures: readonly Member[];
}

export const NO_REACH: Reach = { changes: [], files: [], failures: [] };

function membersAt(setup: Setup, host: Host, steps: Iterable<Step | undefined>): Member[] {
  const members = [...steps].flatMap((step) => {
    const play = step?.frame.play;
    const ofPlay = play && step.scope.hostScope.context.setup.fleet.ofPlay?.get(play);
    return step ? [ofPlay ?? setup.fleet.members] : [];
  });
  return [...new Set([...new Set(members)].flat())].filter((member) => mayRun(member, host));
}

export function reachOf(setup: Setup, difference: PlanDifference): Reach {
  const { files, tasks, after: plan } = difference;
  const failing = [
    ...tasks.flatMap(({ before, after }) => (after?.verdict === 'fails' && before?.verdict !== 'fails' ? after : [])),
    ...files.flatMap(({ before, after }) => (after?.failure && !before?.failure ? after.step : [])),
  ];
  const writing = files.map(({ before, after }) => (after ?? before)?.step);
  return {
    changes: membersAt(setup, plan.host, changedSteps(difference)),
    files: membersAt(setup, plan.host, writing),
    failures: membersAt(setup, plan.host, failing),
  };
}

/** For a difference with the host in further groups: the machines that really are in those. Its files are not named beside the others'. */
export function reachInGroups(setup: Setup, difference: PlanDifference, groups: readonly string[]): Reach {
  const inventory = (setup.inventory ?? ownInventory(setup.project))?.inventory;
  const ofGroups = groups.map((group) => new Set(inventory?.hostsOf(group)));
  const narrowed = (members: readonly Member[]): Member[] =>
    members
      .map((member) => ({ ...member, groups, machines: member.machines.filter((name) => ofGroups.every((each) => each.has(name))) }))
      .filter(({ machines }) => machines.length > 0);
  const { changes, failures } = reachOf(setup, difference);
  return { changes: narrowed(changes), files: [], failures: narrowed(failures) };
}

export function joinReaches(all: readonly Reach[]): Reach {
  const joined = (part: keyof Reach): Member[] => [...new Set(all.flatMap((reach) => reach[part]))];
  return { changes: joined('changes'), files: joined('files'), failures: joined('failures') };
}

export const machinesIn = (members: readonly Member[]): string[] => [...new Set(members.flatMap(({ machines }) => machines))];
