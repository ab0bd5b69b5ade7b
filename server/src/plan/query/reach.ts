import { cached } from '../../base/cache';
import { traitOfFact } from '../../catalog/probes';
import { Unknown, type Cause } from '../../jinja/unknown';
import { Evaluation, expandQuietly } from '../scope/evaluation';
import { trailOf } from '../scope/frame';
import { isNeverTrue } from '../scope/never-true';
import { allConditions, type HostPlan, type Run, type Step, type Visit } from '../walk/steps';
import { dependsOnSystem, provenanceOf, provenanceOfConditions, type Probe } from './provenance';

// Whether a task that only a real run decides on can still be reached on a host.

/** Whether an unknown could be the very thing that keeps a task from this kind of system. Results are judged by their probes. */
function mayTellTheSystem({ kind, variable, lookup, of }: Cause): boolean {
  if (kind === 'fact') return variable === undefined || traitOfFact(variable.replace(/^ansible_/, '')) !== undefined;
  if (kind === 'result') return of !== 'register' && of !== 'change';
  // The controller's environment is another way to give an option.
  return kind === 'lookup' ? lookup !== 'env' : !['input', 'inventory', 'random', 'vault'].includes(kind);
}

/** What is removed only where it is found may never be on this system. */
function isRemovedIfFound({ packages = [] }: Run, { subjects }: Probe): boolean {
  return packages.some(({ name, state }) => state === 'absent' && subjects.some((subject) => subject.name.endsWith(name)));
}

function guardAmongConditions(step: Step, run: Run): Cause | undefined {
  for (const condition of allConditions(step)) {
    const { doubt } = new Evaluation(run.scope).all([condition]);
    if (!doubt) continue;
    const { probes, traits } = provenanceOfConditions(run.scope, [condition]);
    const isOfSystem = (probe: Probe): boolean => probe.traits.length > 0 || isRemovedIfFound(run, probe);
    if (mayTellTheSystem(doubt) || traits.has('software') || [...probes].some(isOfSystem) || isNeverTrue(run.scope, condition))
      return doubt;
  }
  return undefined;
}

/** A plan enters each file that an include may name. Which one it is may go by the system. */
function guardAmongFileChoices({ scope }: Run): Cause | undefined {
  for (const { task } of trailOf(scope.frame)) {
    const written = task?.inclusion ? (task.args.get(task.inclusion.argument) ?? null) : null;
    const name = expandQuietly(scope, written);
    if (name instanceof Unknown && dependsOnSystem(provenanceOf(scope, (templar) => templar.expand(written)))) return name.cause;
  }
  return undefined;
}

/** A handler is no easier to reach than the tasks that notify it. */
function mayBeNotified(plan: HostPlan, { task: node }: Cause): boolean {
  const notified = ({ task, frame }: Step): readonly unknown[] => task.notify ?? frame.notify ?? [];
  const names = plan.steps.filter(({ task }) => task.node === node).flatMap(notified);
  return plan.steps.some(
    (step) =>
      notified(step).some((name) => names.includes(name)) && (step.frame.inHandlers || mayBeReached({ plan, step, run: step.deciding })),
  );
}

const guards = new WeakMap<Run, Cause | undefined>();

/** Of all that keeps a run in doubt, the first that may be a guard for the system. A handler's turn or a file of the role's own is none. */
export function guardInDoubt({ plan, step, run }: Visit): Cause | undefined {
  const { doubt } = run;
  if (!doubt) return undefined;
  return cached(guards, run, () =>
    mayTellTheSystem(doubt) || (doubt.of === 'change' && !mayBeNotified(plan, doubt))
      ? doubt
      : (guardAmongConditions(step, run) ?? guardAmongFileChoices(run)),
  );
}

export function mayBeReached(visit: Visit): boolean {
  return !visit.run.skippedBy && !guardInDoubt(visit);
}
