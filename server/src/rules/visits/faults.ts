import { Unknown } from '../../jinja/unknown';
import { provenanceOf, provenanceOfArguments, provenanceOfConditions, type Provenance } from '../../plan/query/provenance';
import { Evaluation, namesBehindArguments, namesBehindValue, namesReadBy } from '../../plan/query/scope';
import { renderingFault, renderingOf } from '../../plan/query/sources';
import { allConditions, conditionsOf, type Fault, type Run, type Step } from '../../plan/query/steps';
import type { Visit } from '../engine/rule';

// What a visit fails on, and what went into that.

/** A run's fault, or that of the file that it renders. */
export function faultOf({ step, run }: Pick<Visit, 'step' | 'run'>): Fault | undefined {
  return run.fault ?? renderingFault(step, run);
}

/** The variables that the failing part of a task reads. */
export function namesBehindFault({ step, run }: Visit, fault: Fault): ReadonlySet<string> {
  if (fault.value !== undefined) return namesBehindValue(run.scope, fault.value);
  const conditions = fault.condition ? [fault.condition] : fault.phase === 'when' ? conditionsOf(step) : [];
  const rendering = run.fault ? undefined : renderingOf(step, run);
  const read = namesReadBy(rendering?.scope ?? run.scope, (templar) =>
    rendering ? rendering.render(templar) : conditions.map(({ value }) => templar.condition(value)),
  );
  return new Set([
    ...read,
    ...(conditions.length === 0 || read.has(step.task.loop?.variable ?? '') ? namesBehindArguments(step, run) : []),
  ]);
}

export function provenanceOfFault(step: Step, run: Run, fault: Fault): Provenance {
  if (fault.condition) return provenanceOfConditions(run.scope, [fault.condition]);
  const { value } = fault;
  if (value !== undefined) return provenanceOf(run.scope, (templar) => templar.expand(value));
  const { loop } = step.task;
  if (loop && fault.phase === 'loop') return provenanceOf(step.scope, (templar) => templar.expand(loop.value));
  const rendering = fault === run.fault ? undefined : renderingOf(step, run);
  return rendering ? provenanceOf(rendering.scope, rendering.render) : provenanceOfArguments(step, run);
}

/** Whether the values behind a fault are the same on every system, and no undecided condition looks at them. */
export function failsWheneverRun({ step, run }: Visit): boolean {
  const fault = faultOf({ step, run });
  if (!fault || fault.kind === 'module' || fault.kind === 'guard') return false;
  const { variables, traits, probes } = provenanceOfFault(step, run, fault);
  // What decides on the task may also decide on the one that sets the name.
  const lacksName = fault.error?.undefined !== undefined && fault.error.undefined.container === undefined;
  if (lacksName || traits.size + probes.size > 0) return false;
  const undecided = allConditions(step).filter((condition) => new Evaluation(run.scope).decide(condition) instanceof Unknown);
  return ![...provenanceOfConditions(run.scope, undecided).variables].some((name) => variables.has(name));
}
