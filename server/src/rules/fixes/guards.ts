import type { Fix, RuleContext, Visit } from '../engine/rule';
import { hostsOf, visitsToTask } from '../visits/peers';
import { guess } from './fix';
import { hasFacts, hostCondition } from './host-condition';
import { addGuard } from './task-edits';

/** `condition` reads facts. */
export function guardFix({ step }: Visit, condition: string | undefined): Fix[] {
  return condition === undefined || !hasFacts(step)
    ? []
    : guess(`Run the task only when \`${condition}\``, addGuard(step.task.node, condition));
}

/** A condition that rules out the hosts of some visits to a task, and keeps the others that get to it. `facts` are those that say best why. */
export function conditionAgainst(context: RuleContext, failing: readonly Visit[], facts?: readonly string[]): string | undefined {
  const [first] = failing;
  if (!first || !hasFacts(first.step)) return undefined;
  const unwanted = hostsOf(failing);
  const others = visitsToTask(context, first).filter(({ plan, run }) => !run.skippedBy && !unwanted.some(({ id }) => id === plan.host.id));
  return hostCondition(hostsOf(others), unwanted, { file: first.step.task.node.file, semantics: context.setup.semantics, facts });
}

/** Skips a task on the hosts where it fails. */
export function skipFix(context: RuleContext, failing: readonly Visit[], facts?: readonly string[]): Fix[] {
  return failing[0] ? guardFix(failing[0], conditionAgainst(context, failing, facts)) : [];
}
