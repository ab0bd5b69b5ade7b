import { perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import type { Cause } from '../../jinja/unknown';
import { Scope } from '../scope/scope';
import { deferredStep } from '../walk/deferred-step';
import type { Run, Step } from '../walk/steps';
import { changesOf } from './changes';
import type { Change, Effect } from './effect';
import type { EffectLog } from './log';

/** What a step does to its own host, or may do. A run that fails only for its module's sake counts, since the plan goes on as if it worked. */
export const effectsOf = perObject((step: Step): readonly Effect[] =>
  collect(step.runs, (run) =>
    run.skippedBy || run.delegate !== undefined || (!run.args && !run.input)
      ? []
      : changesOf(step, run).map((change): Effect => ({ ...change, step, run })),
  ),
);

function effectsOfEntry(entry: EffectLog['entry']): readonly Effect[] {
  const step = entry instanceof Scope ? deferredStep(entry) : 'runs' in entry ? entry : undefined;
  return step ? effectsOf(step) : [];
}

/** The effects of one kind in a log, the earliest first. */
export function effectsIn<K extends Change['kind']>(log: EffectLog | undefined, kind: K): Effect<K>[] {
  const found: Effect[] = [];
  for (let each = log; each; each = each.previous) {
    const effects = effectsOfEntry(each.entry);
    for (let at = effects.length - 1; at >= 0; at--) if (effects[at]?.kind === kind) found.push(effects[at] as Effect);
  }
  return found.reverse() as Effect<K>[];
}

/** Why the log may lack anything at all: a role or task file that could not be followed. */
export function gapIn(log: EffectLog | undefined): Cause | undefined {
  for (let each = log; each; each = each.previous) if ('kind' in each.entry) return each.entry;
  return undefined;
}

/** The effects of one kind before a run: of earlier plays, roles and tasks, and of the earlier items of its own loop. */
export function effectsBefore<K extends Change['kind']>({ step, run }: { step: Step; run?: Run | undefined }, kind: K): Effect<K>[] {
  const earlierRuns = run ? step.runs.slice(0, step.runs.indexOf(run)) : [];
  const own = earlierRuns.length === 0 ? [] : effectsOf(step).filter((each) => each.kind === kind && earlierRuns.includes(each.run));
  return [...effectsIn(step.before, kind), ...(own as Effect<K>[])];
}
