import type { Host } from '../catalog/hosts';
import { mayRun, type Member, type Setup } from '../plan/query/setup';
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

export function joinReaches(all: readonly Reach[]): Reach {
  const joined = (part: keyof Reach): Member[] => [...new Set(all.flatMap((reach) => reach[part]))];
  return { changes: joined('changes'), files: joined('files'), failures: joined('failures') };
}

export const machinesIn = (members: readonly Member[]): string[] => [...new Set(members.flatMap(({ machines }) => machines))];
