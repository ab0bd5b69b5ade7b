import { perObject } from '../../base/cache';
import { trailOf } from '../scope/frame';
import type { HostPlan, Step } from '../walk/steps';
import { encloses } from '../../base/source';
import { isEntry, nodePathAt } from '../../yaml/query';

// A plan goes on past a task that fails, so that one fault does not hide the rest. A real run does not.

/** The first task that certainly fails and that nothing rescues or ignores. */
export const stopOf = perObject((plan: HostPlan): Step | undefined =>
  plan.steps.find(({ verdict, onFailure }) => verdict === 'fails' && onFailure === 'stops'),
);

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
  const stop = stopOf(plan);
  return new Set(stop ? plan.steps.slice(plan.steps.indexOf(stop) + 1).filter((step) => !runsAnyway(step, stop)) : []);
});

/** The failure that ends a real run before it gets to a step. */
export function stopBefore(plan: HostPlan, step: Step): Step | undefined {
  return stepsPastStop(plan).has(step) ? stopOf(plan) : undefined;
}
