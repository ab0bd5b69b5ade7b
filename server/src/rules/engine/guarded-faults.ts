import { groupBy } from '../../base/cache';
import { collect } from '../../base/lists';
import type { Cause } from '../../jinja/unknown';
import type { Analysis } from '../../plan/query/analysis';
import { provenanceOfArguments } from '../../plan/query/provenance';
import { guardInDoubt } from '../../plan/query/reach';
import { secretsOfRun } from '../../plan/query/secrets';
import { hostInfo, isChecked, type Setup } from '../../plan/query/setup';
import { isOwnStep, type HostPlan, type Step, type Visit } from '../../plan/query/steps';
import { failsWheneverRun, faultOf } from '../visits/faults';
import type { Gap } from './coverage';
import { wordSystems } from './occurrences';

// What only a real run decides may be the very thing that keeps a system from a fault. So that is no finding, but no all-clear either.

interface Guarded extends Visit {
  readonly guard: Cause;
}

/** An unknown may also hide a name that nothing defines, which is the user's to give. */
function hidingCause({ step, run }: Visit): Cause | undefined {
  const cause = run.outcomeDoubt?.sound;
  return cause && cause.kind !== 'input' && provenanceOfArguments(step, run).inputs.size === 0 ? cause : undefined;
}

/** What stands between a visit and its fault: a guard of the task, or an unknown in one of its expressions. */
function guardOf(visit: Visit): Cause | undefined {
  const { skippedBy, doubt } = visit.run;
  if (skippedBy) return undefined;
  const fault = doubt && faultOf(visit);
  if (!fault) return hidingCause(visit);
  const guard = fault.kind === 'guard' ? undefined : guardInDoubt(visit);
  return guard && !failsWheneverRun(visit) ? guard : undefined;
}

function guardedIn(setup: Setup, plan: HostPlan): Guarded[] {
  if (!isChecked(setup, plan.host) || hostInfo(setup, plan.host).basis === 'guessed') return [];
  const mayStopHost = (step: Step): boolean => step.verdict === 'depends' && step.onFailure === 'stops' && !step.unsupported;
  const steps = plan.steps.filter((step) => mayStopHost(step) && isOwnStep(setup, step));
  return collect(steps, (step) =>
    step.runs.flatMap((run) => {
      const guard = guardOf({ plan, step, run });
      return guard ? { plan, step, run, guard } : [];
    }),
  );
}

export function guardedFaults(analysis: Analysis): Gap[] {
  const { setup, plans, variants } = analysis;
  const all = collect([...plans, ...variants], (plan) => guardedIn(setup, plan));
  return [...groupBy(all, ({ step }) => step.task).values()].flatMap((visits) => {
    const [first] = visits;
    if (!first) return [];
    const hosts = wordSystems(analysis, [...new Map(visits.map((visit) => [visit.plan.host.id, visit])).values()], true);
    const cause = secretsOfRun(first.step, first.run).mask(`This task can fail on ${hosts}. That depends on ${first.guard.text}.`);
    return { kind: 'guarded', location: first.step.task.node, cause };
  });
}
