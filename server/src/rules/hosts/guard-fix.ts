import { hostCondition } from '../fixes/host-condition';
import { addGuard } from '../fixes/task-edits';
import type { RuleContext, Visit } from '../engine/context';
import type { Fix } from '../engine/rule';
import { hostsOf, visitsToTask } from './peers';

export function guardFix({ step }: Visit, condition: string | undefined): Fix[] {
  const edit = condition === undefined ? undefined : addGuard(step.task.node, condition);
  return edit ? [{ title: `Run the task only when \`${condition ?? ''}\``, safe: false, edits: [edit] }] : [];
}

/** Skips a task on the hosts where it fails. `facts` are those that say best why it does. */
export function skipFix(context: RuleContext, failing: readonly Visit[], facts?: readonly string[]): Fix[] {
  const [first] = failing;
  if (!first) return [];
  const unwanted = hostsOf(failing);
  const others = visitsToTask(context, first).filter(({ plan, run }) => !run.skippedBy && !unwanted.some(({ id }) => id === plan.host.id));
  return guardFix(
    first,
    hostCondition(hostsOf(others), unwanted, { file: first.step.task.node.file, semantics: context.setup.semantics, facts }),
  );
}
