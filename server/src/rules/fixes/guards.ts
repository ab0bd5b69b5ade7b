import type { Fix, RuleContext, Visit } from '../engine/rule';
import { hostsOf, visitsToTask } from '../visits/peers';
import { editorOnly, guess } from './fix';
import { hasFacts, hostCondition, type ConditionStyle } from './host-condition';
import { addGuard } from './task-edits';

/** `condition` reads facts. */
export function guardFix({ step }: Visit, condition: string | undefined): Fix[] {
  return condition === undefined || !hasFacts(step)
    ? []
    : guess(`Run the task only when \`${condition}\``, addGuard(step.task.node, condition));
}

export interface Skipping extends Pick<ConditionStyle, 'facts'> {
  /** The task is for the hosts on which it works, as `apt` is for Debian's family, so the condition may name those. */
  readonly isForOthers?: boolean;
  /** There is a way to make the task work, which skipping it would hide. */
  readonly isLastResort?: boolean;
}

/** A condition that rules out the hosts of some visits to a task, and keeps the others that get to it. */
export function conditionAgainst(context: RuleContext, failing: readonly Visit[], { facts, isForOthers }: Skipping): string | undefined {
  const [first] = failing;
  if (!first || !hasFacts(first.step)) return undefined;
  const unwanted = hostsOf(failing);
  const others = visitsToTask(context, first).filter(({ plan, run }) => !run.skippedBy && !unwanted.some(({ id }) => id === plan.host.id));
  return hostCondition(hostsOf(others), unwanted, {
    file: first.step.task.node.file,
    semantics: context.setup.semantics,
    facts,
    names: isForOthers ? undefined : 'unwanted',
  });
}

/** Skips a task on the hosts where it fails. */
export function skipFix(context: RuleContext, failing: readonly Visit[], skipping: Skipping): Fix[] {
  const fixes = failing[0] ? guardFix(failing[0], conditionAgainst(context, failing, skipping)) : [];
  return skipping.isLastResort ? editorOnly(fixes) : fixes;
}
