import { groupBy } from '../base/cache';
import type { Location } from '../base/source';
import type { Host } from '../catalog/hosts';
import { FREE_FORM } from '../model/task-action';
import type { Analysis } from '../plan/query/analysis';
import {
  argumentValues,
  changedArguments,
  comparePlans,
  HIDDEN_ARGUMENTS,
  type PackageChange,
  type PlanDifference,
  type TaskChange,
} from './compare';
import { causeOf, reasonOf } from '../plan/query/explain';
import { isSecret, namesBehindArguments } from '../plan/query/scope';
import type { HostPlan, Step, Verdict } from '../plan/query/steps';

// What a change does to each host, as plain data that is safe to publish. An absent side does not get the package, or run the task.

interface Placed {
  readonly name: string;
  readonly location: Location;
  /** Whether `location` is in the older version. */
  readonly isGone: boolean;
}

export interface PackageDelta extends Placed {
  readonly kind: 'package';
  readonly manager: string;
  readonly before: { readonly state: string; readonly verdict: Verdict } | undefined;
  readonly after: { readonly state: string; readonly verdict: Verdict } | undefined;
}

export interface TaskDelta extends Placed {
  readonly kind: 'task';
  readonly before: Verdict | undefined;
  readonly after: Verdict | undefined;
  /** Why it now fails, or what it now depends on. */
  readonly reason: string | undefined;
  readonly isHandler: boolean;
  /** Whether the absent side does run such a task, only less often. */
  readonly isRepeat: boolean;
  /** Set if only its name has changed. */
  readonly oldName: string | undefined;
}

export interface ArgumentDelta extends Placed {
  readonly kind: 'argument';
  /** Undefined for a `no_log` task. */
  readonly argument: string | undefined;
  /** The values that only one side has, of which a loop can give several. Undefined if they are secret. */
  readonly values: { readonly before: readonly string[]; readonly after: readonly string[] } | undefined;
}

export type Delta = PackageDelta | TaskDelta | ArgumentDelta;

export interface HostReview {
  readonly host: Host;
  readonly deltas: readonly Delta[];
}

/** A report may end up in public, so what is named like a secret is treated as one even without `no_log`. */
const SECRET_NAME = /(^|_)(pass(word|wd|phrase)?|secret|token|credentials?|(api|private|secret|access|activation)_?key)$/i;

function packageDelta({ name, before, after }: PackageChange): PackageDelta[] {
  const cell = after ?? before;
  const side = (each: typeof cell): PackageDelta['after'] => each && { state: each.state, verdict: each.verdict };
  return cell
    ? [
        {
          kind: 'package',
          name,
          manager: cell.manager,
          location: cell.step.task.node,
          isGone: !after,
          before: side(before),
          after: side(after),
        },
      ]
    : [];
}

function readsSecret(step: Step): boolean {
  return step.runs.some(
    (run) => run.args && [...namesBehindArguments(step, run)].some((name) => SECRET_NAME.test(name) || isSecret(run.scope, name)),
  );
}

/** What is left of `values` when each of `others` has taken one that equals it. */
function without(values: readonly string[], others: readonly string[]): string[] {
  const spare = groupBy(others, (value) => value);
  return values.filter((value) => spare.get(value)?.pop() === undefined);
}

function argumentDeltas(name: string, names: readonly string[], before: Step, after: Step): ArgumentDelta[] {
  const common = { kind: 'argument', name, location: after.task.node, isGone: false } as const;
  if (names.includes(HIDDEN_ARGUMENTS)) return [{ ...common, argument: undefined, values: undefined }];
  const isHidden = readsSecret(before) || readsSecret(after);
  const [old, current] = [argumentValues(before), argumentValues(after)];
  return names.flatMap((key) => {
    const [was, is] = [old.get(key) ?? [], current.get(key) ?? []];
    // When a loop gains an item, an argument that is the same for every item has not changed.
    if (was.length > 0 && is.length > 0 && new Set([...was, ...is]).size === 1 && names.length > 1) return [];
    const values = isHidden || SECRET_NAME.test(key) ? undefined : { before: without(was, is), after: without(is, was) };
    return [{ ...common, argument: key === FREE_FORM ? after.task.module.replace(/.*\./, '') : key, values }];
  });
}

function reasonFor(step: Step | undefined): string | undefined {
  if (step?.verdict === 'fails' || (step?.verdict === 'depends' && step.deciding.fault)) return reasonOf(step);
  const cause = step && causeOf(step.deciding);
  return cause && `depends on ${cause.text}`;
}

function taskDeltas({ tasks: changes, before: old, after: current }: PlanDifference): Delta[] {
  const gone = new Set(changes.filter(({ after }) => !after));
  const isRenamed = ({ before }: TaskChange, after: Step): boolean =>
    before?.module === after.module &&
    before.verdict === after.verdict &&
    changedArguments(before, after).length === 0 &&
    before.task.node.file.path === after.task.node.file.path &&
    packageNames(before) === packageNames(after);
  const oldNames = new Map(
    changes.map((change) => {
      const { before, after } = change;
      const twin = after && !before ? [...gone].find((each) => isRenamed(each, after)) : undefined;
      if (twin) gone.delete(twin);
      return [change, twin?.title];
    }),
  );
  return changes.flatMap((change): Delta[] => {
    const { title: name, before, after } = change;
    const [step, oldName] = [after ?? before, oldNames.get(change)];
    if (!step || (!after && !gone.has(change))) return [];
    if (before && after && before.verdict === after.verdict) return argumentDeltas(name, change.changedArguments, before, after);
    const verdicts = { before: (oldName === undefined ? before : after)?.verdict, after: after?.verdict };
    const isRepeat =
      !(before && after) && (after ? old : current).steps.some((each) => each.verdict !== 'skipped' && isSameTask(each, step));
    const facts = { reason: reasonFor(after), isHandler: step.frame.inHandlers, isRepeat, oldName };
    return [{ kind: 'task', name, location: step.task.node, isGone: !after, ...verdicts, ...facts }];
  });
}

const isSameTask = ({ task, module }: Step, other: Step): boolean =>
  task.name !== '' && task.name === other.task.name && module === other.module && task.node.file.path === other.task.node.file.path;

const packageNames = ({ runs }: Step): string =>
  runs
    .flatMap((run) => run.packages ?? [])
    .map(({ name }) => name)
    .join();

/** Host by host. A side is undefined where the role or playbook does not exist; the hosts of the two are the same. */
export function reviewOf(before: Analysis | undefined, after: Analysis | undefined): HostReview[] {
  return ((after ?? before)?.plans ?? []).map((plan, index) => {
    const nothing: HostPlan = { ...plan, steps: [] };
    const difference = comparePlans(before?.plans[index] ?? nothing, after?.plans[index] ?? nothing);
    return { host: plan.host, deltas: [...difference.packages.flatMap(packageDelta), ...taskDeltas(difference)] };
  });
}
