import { perObject } from '../../base/cache';
import { encloses, type Location } from '../../base/source';
import { oneLine } from '../../base/words';
import { taskTitle } from '../../model/tasks';
import { isEntry, nodePathAt } from '../../yaml/query';
import { trailOf } from '../scope/frame';
import { refusedDeed, type HostPlan, type Problem, type Step } from '../walk/steps';
import { reasonOf } from './explain';

// A plan goes on past a task that fails or a file that Ansible refuses, so that one fault does not hide the rest. A real run does not.

/** What ends a real run. */
export interface Stop {
  /** Absent for a refusal. */
  readonly step: Step | undefined;
  readonly location: Location;
  /** A clause, such as `"Install" fails`. */
  readonly event: string;
  reason(): string;
}

/** The first task that certainly fails and that nothing rescues or ignores. */
export const fatalStepOf = perObject((plan: HostPlan): Step | undefined =>
  plan.steps.find(({ verdict, onFailure }) => verdict === 'fails' && onFailure === 'stops'),
);

const firstRefusal = perObject(
  ({ problems }: HostPlan): Problem | undefined =>
    problems.filter(({ kind, isIncluded }) => kind === 'refused' && !isIncluded).sort((a, b) => a.stepsBefore - b.stepsBefore)[0],
);

export const stopOf = perObject((plan: HostPlan): Stop | undefined => {
  const [step, refusal] = [fatalStepOf(plan), firstRefusal(plan)];
  if (step && (!refusal || plan.steps.indexOf(step) < refusal.stepsBefore))
    return { step, location: step.task.node, event: `"${oneLine(taskTitle(step.task))}" fails`, reason: () => reasonOf(step) };
  return (
    refusal && {
      step: undefined,
      location: refusal.location,
      event: `Ansible refuses to ${refusedDeed(refusal)}`,
      reason: () => refusal.reason.replace(/\.$/, ''),
    }
  );
});

/** The `always` of a block around the failed task still runs. A section's node is its key in the block. */
function runsAnyway(step: Step, stop: Step): boolean {
  if (stop.deciding.fault?.aborts) return false;
  const sections = trailOf(step.frame).flatMap(({ kind, node }) => (kind === 'always' && node ? [node] : []));
  const places = [stop.task.node, ...trailOf(stop.frame).flatMap(({ node }) => node ?? [])];
  return sections.some((key) => {
    const root = stop.scope.hostScope.context.setup.project.load(key.file.path)?.root;
    const block = nodePathAt(root, key.start).findLast(
      (each) => !isEntry(each) && each.kind === 'map' && each.entry('always')?.key === key,
    );
    return block !== undefined && !isEntry(block) && places.some((node) => node.file === block.file && encloses(block, node));
  });
}

const stepsPastStop = perObject((plan: HostPlan): ReadonlySet<Step> => {
  const failed = stopOf(plan)?.step;
  const { steps } = plan;
  if (failed) return new Set(steps.slice(steps.indexOf(failed) + 1).filter((step) => !runsAnyway(step, failed)));
  return new Set(steps.slice(firstRefusal(plan)?.stepsBefore ?? steps.length));
});

/** What ends a real run before it gets to a step. */
export function stopBefore(plan: HostPlan, step: Step): Stop | undefined {
  return stepsPastStop(plan).has(step) ? stopOf(plan) : undefined;
}
