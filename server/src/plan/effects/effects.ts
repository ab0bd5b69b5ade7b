import { perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import type { Cause } from '../../jinja/unknown';
import type { Task } from '../../model/tasks';
import type { VarTable } from '../../model/variables';
import { Evaluation } from '../scope/evaluation';
import { Scope } from '../scope/scope';
import { deferredStep } from '../walk/deferred-step';
import type { Run, Step } from '../walk/steps';
import { changesOf, mayChange } from './changes';
import type { Change, Effect } from './effect';
import type { EffectLog } from './log';

type Entry = EffectLog['entry'];

interface Place {
  readonly step: Step;
  readonly run?: Run | undefined;
}

/** What a step does to its own host, or may do. A run that fails counts, since the plan goes on as if it worked. */
export const effectsOf = perObject((step: Step): readonly Effect[] =>
  collect(step.runs, (run) =>
    run.skippedBy || run.delegate !== undefined || (!run.args && !run.input && !run.fault)
      ? []
      : changesOf(step, run).map((change): Effect => ({ step, run, ...change })),
  ),
);

const isStep = (entry: Entry): entry is Step => 'runs' in entry;
const isOptions = (entry: Entry): entry is VarTable => entry instanceof Map;

const withOptions = perObject((options: VarTable) =>
  perObject((scope: Scope) => {
    const { step, reads } = deferredStep(scope);
    return [...options.keys()].some((name) => reads.has(name)) ? deferredStep(scope.with(options)).step : step;
  }),
);

/** The effects of one kind in a log, the latest first. A task is evaluated only when its turn comes, and only if `accepts` takes it. */
function* latestEffects<K extends Change['kind']>(
  log: EffectLog | undefined,
  kind: K,
  accepts?: (task: Task) => boolean,
): Generator<Effect<K>> {
  const isAsked = (task: Task): boolean => mayChange(task, kind) && (accepts?.(task) ?? true);
  let options: VarTable | undefined;
  for (let each = log; each; each = each.previous) {
    const { entry } = each;
    let step: Step | undefined;
    if (entry instanceof Scope) {
      if (entry.task && isAsked(entry.task)) step = options ? withOptions(options)(entry) : deferredStep(entry).step;
    } else if (isOptions(entry)) options = entry;
    else if (isStep(entry) && isAsked(entry.task)) step = entry;
    if (!step) continue;
    const effects = effectsOf(step);
    for (let at = effects.length - 1; at >= 0; at--) if (effects[at]?.kind === kind) yield effects[at] as Effect<K>;
  }
}

/** The effects of one kind in a log, the earliest first. */
export function effectsIn<K extends Change['kind']>(log: EffectLog | undefined, kind: K): Effect<K>[] {
  return [...latestEffects(log, kind)].reverse();
}

/** Quicker than a search of `effectsIn`, since it stops at the latest effect that passes. */
export function hasEffect<K extends Change['kind']>(
  log: EffectLog | undefined,
  kind: K,
  test: (effect: Effect<K>) => boolean,
  accepts?: (task: Task) => boolean,
): boolean {
  for (const effect of latestEffects(log, kind, accepts)) if (test(effect)) return true;
  return false;
}

function isOpenedBy({ deciding: { skippedBy, scope } }: Step, options: VarTable): boolean {
  return typeof skippedBy === 'object' && !new Evaluation(scope.with(options)).all([skippedBy]).falseAt;
}

const OPENED_INCLUDE: Cause = { kind: 'include', text: 'what an earlier include does once the options are changed' };

/** Why the log may lack anything at all: a role or task file that was not followed. */
export function gapIn(log: EffectLog | undefined): Cause | undefined {
  let options: VarTable | undefined;
  for (let each = log; each; each = each.previous) {
    const { entry } = each;
    if ('kind' in entry) return entry;
    if (isOptions(entry)) options = entry;
    else if (options && isStep(entry) && entry.task.inclusion && isOpenedBy(entry, options)) return OPENED_INCLUDE;
  }
  return undefined;
}

/** The effects of one kind that the earlier items of a run's own loop have. */
export function effectsOfEarlierItems<K extends Change['kind']>({ step, run }: Place, kind: K): Effect<K>[] {
  const earlierRuns = run ? step.runs.slice(0, step.runs.indexOf(run)) : [];
  if (earlierRuns.length === 0 || !mayChange(step.task, kind)) return [];
  return effectsOf(step).filter((each): each is Effect<K> => each.kind === kind && earlierRuns.includes(each.run));
}

/** The effects of one kind before a run: of earlier plays, roles and tasks, and of the earlier items of its own loop. */
export function effectsBefore<K extends Change['kind']>(place: Place, kind: K): Effect<K>[] {
  return [...effectsIn(place.step.before, kind), ...effectsOfEarlierItems(place, kind)];
}

/** As a search of `effectsBefore` that stops at the latest effect which passes. */
export function hasEffectBefore<K extends Change['kind']>(
  place: Place,
  kind: K,
  test: (effect: Effect<K>) => boolean = () => true,
): boolean {
  return effectsOfEarlierItems(place, kind).some(test) || hasEffect(place.step.before, kind, test);
}
