import { builtinName } from '../../model/task-action';
import { tasksOf, type TaskItem } from '../../model/tasks';
import { mapOf } from '../../model/values';
import { mayBeReached } from '../../plan/query/reach';
import { trailOf } from '../../plan/query/scope';
import type { RuleContext, Visit } from '../engine/context';
import type { HostReport } from '../engine/host-report';

/** Whether the `rescue` that catches a task's failure only fails in its turn. */
function isRescuedInVain({ step }: Visit): boolean {
  if (step.onFailure !== 'rescued' || step.task.failedWhen.length > 0) return false;
  const rescues = trailOf(step.frame).flatMap(({ kind, node }) => (kind === 'block' ? (mapOf(node)?.get('rescue') ?? []) : []));
  const fails = (item: TaskItem): boolean => item.kind === 'task' && builtinName(item.module) === 'fail' && item.when.length === 0;
  return rescues.length > 0 && rescues.every((rescue) => tasksOf(rescue).some(fails));
}

/** Reports on a visit that is reached or may well be, and claims its fault. */
export function reportAt<V extends Visit>(context: RuleContext, visit: V, report: HostReport<V>): void {
  context.claim(visit.run);
  if (mayBeReached(visit))
    context.reportOn(visit, { ...report, despite: () => true, evenIfHandled: report.evenIfHandled ?? isRescuedInVain(visit) });
}
