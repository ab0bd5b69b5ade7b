import { asSentence } from '../../base/words';
import { builtinName } from '../../model/task-action';
import { tasksOf, type TaskItem } from '../../model/tasks';
import { mapOf } from '../../model/values';
import { mayBeReached } from '../../plan/query/reach';
import { trailOf } from '../../plan/query/scope';
import type { HostReport } from '../engine/host-report';
import { negated } from '../engine/host-wording';
import type { RuleContext, Severity, Visit } from '../engine/rule';
import { failsWheneverRun } from './faults';
import { skipFix, type Skipping } from '../fixes/guards';

/** Whether the `rescue` that catches a task's failure only fails in its turn. */
function isRescuedInVain({ step }: Visit): boolean {
  if (step.onFailure !== 'rescued' || step.task.failedWhen.length > 0) return false;
  const rescues = trailOf(step.frame).flatMap(({ kind, node }) => (kind === 'block' ? (mapOf(node)?.get('rescue') ?? []) : []));
  const fails = (item: TaskItem): boolean => item.kind === 'task' && builtinName(item.module) === 'fail' && item.when.length === 0;
  return rescues.length > 0 && rescues.every((rescue) => tasksOf(rescue).some(fails));
}

/** Reports on a visit that is reached or may well be, or that no system would get through, and claims its fault. */
export function reportAt<V extends Visit>(context: RuleContext, visit: V, report: HostReport<V>): void {
  context.claim(visit.run);
  const isReached = mayBeReached(visit);
  // Tracing a fault is dear, and matters only to these.
  const mayMatter = !visit.run.skippedBy && (!isReached || visit.step.onFailure === 'rescued');
  const wheneverRun = mayMatter && (report.wheneverRun ?? failsWheneverRun(visit));
  if (isReached || wheneverRun)
    context.reportOn(visit, { ...report, wheneverRun, despite: () => true, evenIfHandled: report.evenIfHandled ?? isRescuedInVain(visit) });
  else if (!visit.run.skippedBy && report.severity !== 'hint') context.behindGuards.push(visit);
}

export interface Failure<V extends Visit> extends Partial<Omit<HostReport<V>, 'message' | 'severity'>> {
  /** Reads before "on HOSTS", in the place of "Fails". */
  readonly outcome?: string | undefined;
  /** Offers to skip the task on these hosts, after the other fixes. */
  readonly skip?: Skipping | undefined;
}

/**
 * Reports "Fails on HOSTS: WHY.", at the task's module unless a location is given. Hosts with different texts get a finding each. A
 * function words one finding for all of them.
 */
export function reportFailure<V extends Visit>(
  context: RuleContext,
  visit: V,
  severity: Severity,
  why: string | ((all: readonly V[]) => string),
  { outcome = 'Fails', skip, fixes, ...more }: Failure<V> = {},
): void {
  const isNegative = /\bnot?\b/.test(outcome);
  reportAt(context, visit, {
    key: `${outcome} ${typeof why === 'string' ? why : ''}`,
    location: visit.step.task.moduleLocation,
    severity,
    message: (hosts, all) =>
      asSentence(`${outcome} on ${isNegative ? negated(hosts) : hosts}: ${typeof why === 'string' ? why : why(all)}`),
    fixes: (all) => [...(fixes?.(all) ?? []), ...(skip ? skipFix(context, all, skip) : [])],
    ...more,
  });
}
