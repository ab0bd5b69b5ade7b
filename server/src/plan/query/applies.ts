import { perObject } from '../../base/cache';
import type { Cause } from '../../jinja/unknown';
import type { Condition } from '../../model/keywords';
import { entryConditions, entryGroups, type PackageMap } from '../../model/package-map';
import type { TaskItem } from '../../model/tasks';
import { mapOf, rawValue, textOf } from '../../model/values';
import type { YamlEntry } from '../../yaml/nodes';
import { stepsOf } from './analysis';
import { merge, type Assumption } from '../variants/assumptions';
import { assumptionsForTags } from '../variants/opening-tags';
import { assumptionsFor } from '../variants/solver';
import { conditionClause, decidingClauses, stoppingClause, type Clause } from './clauses';
import { entryClauses } from './entry-clauses';
import { consumerOf } from './explain-package';
import { trailOf } from '../scope/frame';
import type { Scope } from '../scope/scope';
import { conditionsOf, strongest, type HostPlan, type Step, type Verdict } from '../walk/steps';

// Whether a task, a block or an entry of a package map applies on a host: the short answer, where explain.ts gives the long one.

export interface Applies {
  readonly verdict: Verdict;
  /** Under `depends`. */
  readonly cause?: Cause | undefined;
  /** Under `skipped`: the options and groups that would switch it on. Empty if it could be on, but it is not known how. */
  readonly offBy?: readonly Assumption[] | undefined;
  /** Under `skipped`: a variable that keeps it off. There is none if the host's facts alone do, or the host never gets there. */
  readonly blocker?: () => string | undefined;
  /** Under `fails`: the fault is not the entry's, but that of the task that takes its map. */
  readonly failsWithTask?: boolean;
}

const SKIPPED: Applies = { verdict: 'skipped' };

const stepsInside = perObject((plan: HostPlan) => {
  const byNode = new Map<unknown, Step[]>();
  for (const step of plan.steps) {
    for (const { node } of trailOf(step.frame)) if (!byNode.get(node)?.push(step)) byNode.set(node, [step]);
  }
  return byNode;
});

/** A block and an import are no steps themselves. */
function isContainer(item: TaskItem): boolean {
  return item.kind === 'block' || item.inclusion?.dynamic === false;
}

/** The visits of a host to a task, or to the tasks that a block or import holds. */
export function stepsFor(plan: HostPlan, item: TaskItem): readonly Step[] {
  return item.kind === 'task' && !isContainer(item) ? stepsOf(plan, item) : (stepsInside(plan).get(item.node) ?? []);
}

/** The conditions that a step inherits from outside an item, and the item's own. */
function conditionsThrough(step: Step, item: TaskItem): readonly Condition[] {
  const all = conditionsOf(step);
  return all.slice(0, all.findLastIndex((each) => item.when.includes(each)) + 1);
}

function ofClauses(clauses: readonly Clause[]): Verdict {
  const deciding = stoppingClause(clauses);
  if (deciding) return deciding.outcome === 'false' ? 'skipped' : 'fails';
  return clauses.some(({ outcome }) => outcome === 'unknown') ? 'depends' : 'runs';
}

function variablesDeciding(clause: Clause): string[] {
  return decidingClauses(clause)
    .flatMap(({ readings }) => readings)
    .filter(({ level }) => level !== 'fact')
    .map(({ variable }) => variable);
}

function blockerIn(clauses: readonly Clause[]): string | undefined {
  const failing = clauses
    .flatMap((clause) => (clause.operator === 'and' ? clause.children : [clause]))
    .filter(({ outcome }) => outcome === 'false');
  const variables = failing.map(variablesDeciding);
  return variables.some((names) => names.length === 0) ? undefined : variables[0]?.[0];
}

const clausesOf = (step: Step, conditions: readonly Condition[]): Clause[] =>
  conditions.map((condition) => conditionClause(step.deciding.scope, condition));

function ofStep({ verdict, deciding }: Step): Applies {
  // A task that is certainly reached applies, though only a real run knows how it ends.
  if (verdict === 'depends')
    return deciding.doubt || deciding.skippedBy ? { verdict, cause: deciding.doubt ?? deciding.input } : { verdict: 'runs' };
  return { verdict };
}

function ofContainer(step: Step, item: TaskItem): Applies {
  const verdict = ofClauses(clausesOf(step, conditionsThrough(step, item)));
  return verdict === 'depends' || (verdict === 'runs' && step.frame.doubt)
    ? { verdict: 'depends', cause: step.deciding.doubt }
    : { verdict };
}

/** For an item with conditions. `variants` are the host's further plans, which know of what the defaults never reach. */
export function itemApplies(plan: HostPlan, item: TaskItem, variants: readonly HostPlan[]): Applies {
  const onPlan = (each: HostPlan): Applies | undefined => {
    const steps = stepsFor(each, item);
    return strongest(
      isContainer(item) ? steps.filter(({ task }) => task === steps[0]?.task).map((step) => ofContainer(step, item)) : steps.map(ofStep),
    );
  };
  const found = onPlan(plan);
  if (found && found.verdict !== 'skipped') return found;
  const [step] = stepsFor(plan, item);
  const conditions = step ? conditionsThrough(step, item) : [];
  const needed = step && (assumptionsForTags(step, conditions) ?? assumptionsFor(step.deciding.scope, conditions));
  if (needed) return { verdict: 'skipped', offBy: needed };
  const [opened] = variants.filter((each) => (onPlan(each)?.verdict ?? 'skipped') !== 'skipped').flatMap((each) => stepsFor(each, item));
  if (!opened) return step ? { ...SKIPPED, blocker: () => blockerIn(clausesOf(step, conditions)) } : SKIPPED;
  const gates = trailOf(opened.frame)
    .reverse()
    .flatMap((each) => each.gates ?? []);
  return { verdict: 'skipped', offBy: assumptionsFor(plan.scope, [...gates, ...conditionsThrough(opened, item)]) ?? [] };
}

function entryAssumptions(scope: Scope, map: PackageMap, entry: YamlEntry): Assumption[] | undefined {
  const fields = map.form === 'structured' ? mapOf(entry.value) : undefined;
  if (mapOf(fields?.get('os'))?.entries.length && entryClauses(scope, map, entry).at(-1)?.outcome === 'false') return undefined;
  const found = assumptionsFor(
    scope,
    entryConditions(map, entry).map((node) => ({ value: rawValue(node) })),
    false,
  );
  const groups = entryGroups(map, entry);
  const [name] = groups.some((each) => scope.hostScope.groups.has(each)) ? [] : groups;
  return found && (name === undefined ? found : [...found, { kind: 'group', name }]);
}

/** `isConsumed`: a task takes the map on some host. If none does, the entry's own conditions are all there is to go by. */
export function entryApplies(plan: HostPlan, map: PackageMap, entry: YamlEntry, isConsumed: boolean): Applies {
  const step = consumerOf(plan, map);
  const scope = step?.scope ?? plan.scope;
  const bindings = scope.bindings(map.definition.name);
  if (isConsumed && (!step || !bindings.some(({ definition }) => definition.node === map.node))) return SKIPPED;
  const name = textOf(entry.key);
  const runs = step?.runs ?? [];
  const action = strongest(
    runs.flatMap((run) => (run.packages ?? []).filter((each) => each.name === name).map((each) => ({ ...each, run }))),
  );
  if (action) return { verdict: action.verdict, cause: action.doubt ?? action.run.doubt, failsWithTask: true };
  const isSettled = step !== undefined && runs.every((run) => run.verdict === 'skipped' || (run.packages && !run.unknownPackages));
  const verdict = isSettled ? 'skipped' : ofClauses(entryClauses(scope, map, entry));
  // Where the task fails or its packages cannot be told, an entry whose conditions hold shares its fate.
  if (verdict === 'runs' && step) return { verdict: step.verdict === 'fails' ? 'fails' : 'depends', failsWithTask: true };
  if (verdict !== 'skipped') return { verdict };
  const own = entryAssumptions(scope, map, entry);
  const ofTask = own && step?.verdict === 'skipped' ? assumptionsFor(step.deciding.scope, conditionsOf(step)) : [];
  const blocker = (): string | undefined =>
    blockerIn([...entryClauses(scope, map, entry), ...(step ? clausesOf(step, conditionsOf(step)) : [])]);
  return { verdict, offBy: own && ofTask && merge(ofTask, own), blocker };
}
