import { groupBy } from '../../base/cache';
import { collect } from '../../base/lists';
import type { Cause } from '../../jinja/unknown';
import { provenanceOfArguments } from '../../plan/query/provenance';
import { guardInDoubt } from '../../plan/query/reach';
import { secretsOfRun } from '../../plan/query/secrets';
import { hostInfo, isChecked, type Setup } from '../../plan/query/setup';
import { isOwnStep, type HostPlan, type Step, type Visit } from '../../plan/query/steps';
import { failsWheneverRun, faultOf } from '../visits/faults';
import type { RuleContext } from './context';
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

const guardedBy = ({ plan, step, run }: Visit, guard: Cause | undefined): Guarded[] => (guard ? [{ plan, step, run, guard }] : []);

function isOfUsersSystem(setup: Setup, { host }: HostPlan): boolean {
  return isChecked(setup, host) && hostInfo(setup, host).basis !== 'guessed';
}

function mayStopHost(setup: Setup, step: Step): boolean {
  return step.verdict === 'depends' && step.onFailure === 'stops' && !step.unsupported && isOwnStep(setup, step);
}

function guardedIn(setup: Setup, plan: HostPlan): Guarded[] {
  const steps = isOfUsersSystem(setup, plan) ? plan.steps.filter((step) => mayStopHost(setup, step)) : [];
  const visits = collect(steps, (step) => step.runs.map((run) => ({ plan, step, run })));
  return collect(visits, (visit) => guardedBy(visit, guardOf(visit)));
}

/** Plans know the faults of expressions and modules. Only the rules know that a host lacks a package, a service or the like. */
export function guardedFaults({ analysis, setup, plans, variants, behindGuards }: RuleContext): Gap[] {
  const isSimulated = (plan: HostPlan): boolean => isOfUsersSystem(setup, plan) && hostInfo(setup, plan.host).standsInFor === undefined;
  const ofRules = behindGuards.filter(({ plan, step, run }) => isSimulated(plan) && mayStopHost(setup, step) && !faultOf({ step, run }));
  const all = [
    ...collect([...plans, ...variants], (plan) => guardedIn(setup, plan)),
    ...collect(ofRules, (visit) => guardedBy(visit, guardInDoubt(visit))),
  ];
  return [...groupBy(all, ({ step }) => step.task).values()].flatMap((visits) => {
    const [first] = visits;
    if (!first) return [];
    const hosts = wordSystems(analysis, [...new Map(visits.map((visit) => [visit.plan.host.id, visit])).values()], true);
    const cause = secretsOfRun(first.step, first.run).mask(`This task can go wrong on ${hosts}. That depends on ${first.guard.text}.`);
    return { kind: 'guarded', location: first.step.task.node, cause };
  });
}
