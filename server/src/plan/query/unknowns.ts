import { groupBy } from '../../base/cache';
import { nearest } from '../../base/nearest';
import type { Cause } from '../../jinja/unknown';
import { textOf } from '../../model/values';
import type { YamlMap } from '../../yaml/nodes';
import { conditionText } from '../scope/evaluation';
import type { Scenario } from '../setup/scenario';
import { allConditions, type HostPlan, type Step } from '../walk/steps';
import { causeOf } from './explain';
import { secretsOfStep } from './secrets';

/** What a scenario can give, so that a plan need not depend on it. */
export type Remedy =
  | { readonly kind: 'variable' | 'result'; readonly name: string }
  | { readonly kind: 'assume'; readonly condition: string }
  | { readonly kind: 'limit' };

/** Something that only a real run knows. */
export interface DecidingUnknown {
  /** Reads after "depends on". */
  readonly text: string;
  /** How many tasks depend on it, on any host. */
  readonly tasks: number;
  readonly remedy: Remedy | undefined;
}

/** The condition that most of the tasks hang on. To assume one that settles only a few would not help. */
function commonCondition(steps: readonly Step[]): string | undefined {
  const conditions = [
    ...new Map(steps.map(({ task, deciding: { doubtedBy } }) => [task, doubtedBy && conditionText(doubtedBy.value)])).values(),
  ];
  return [...groupBy(conditions, (text) => text)].find(([text, same]) => text !== undefined && 2 * same.length >= conditions.length)?.[0];
}

function remedyFor({ kind, variable, of, task }: Cause, steps: readonly Step[]): Remedy | undefined {
  const register = of === 'register' && task && 'entries' in task ? textOf((task as YamlMap).get('register')) : undefined;
  if (register !== undefined) return { kind: 'result', name: register };
  if (variable !== undefined) return { kind: 'variable', name: variable };
  if (kind === 'inventory' && steps[0]?.scope.hostScope.machine === undefined) return { kind: 'limit' };
  const condition = commonCondition(steps);
  return condition === undefined ? undefined : { kind: 'assume', condition };
}

/** The unknowns that decide the most tasks, the weightiest first. Whether a handler is notified is left out: every handler depends on that. */
export function decidingUnknowns(plans: readonly HostPlan[], most: number): DecidingUnknown[] {
  const doubted = plans.flatMap(({ steps }) =>
    steps.flatMap((step) => {
      const cause = step.verdict === 'depends' && !step.frame.inHandlers ? causeOf(step.deciding) : undefined;
      return cause ? [{ step, cause }] : [];
    }),
  );
  return [...groupBy(doubted, ({ cause }) => cause.text).values()]
    .map((same) => ({ first: same[0], steps: same.map(({ step }) => step), tasks: new Set(same.map(({ step }) => step.task)).size }))
    .sort((a, b) => b.tasks - a.tasks)
    .slice(0, most)
    .flatMap(({ first, steps, tasks }) =>
      first ? [{ text: secretsOfStep(first.step).mask(first.cause.text), tasks, remedy: remedyFor(first.cause, steps) }] : [],
    );
}

/** An assumed condition or a given result that a plan has no use for. */
export interface Unused {
  readonly kind: 'assume' | 'result';
  readonly text: string;
  readonly meant: string | undefined;
}

/** A task on the way to a role is not among a plan's steps, so a name that any variable in scope has counts as used. */
export function unusedIn(plans: readonly HostPlan[], { assume, results }: Pick<Scenario, 'assume' | 'results'>): Unused[] {
  const steps = assume?.size || results?.size ? plans.flatMap((plan) => plan.steps) : [];
  const conditions = new Set(
    steps.flatMap((step) => [...allConditions(step), ...step.task.that]).flatMap(({ value }) => conditionText(value) ?? []),
  );
  const names = new Set(steps.flatMap(({ task }) => [task.name, task.register ?? task.name]));
  const isInScope = (name: string): boolean => plans.some(({ scope }) => scope.defines(name));
  return [
    ...[...(assume?.keys() ?? [])].flatMap((text): Unused[] =>
      conditions.has(text) ? [] : [{ kind: 'assume', text, meant: nearest(text, conditions) }],
    ),
    ...[...(results?.keys() ?? [])].flatMap((text): Unused[] =>
      names.has(text) || isInScope(text) ? [] : [{ kind: 'result', text, meant: nearest(text, names) }],
    ),
  ];
}
