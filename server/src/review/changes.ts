import { cached, groupBy, perObject } from '../base/cache';
import { Secrets } from '../base/secrets';
import type { Location } from '../base/source';
import { FREE_FORM } from '../model/task-action';
import { taskTitle, type Task } from '../model/tasks';
import { causeOf, reasonOf } from '../plan/query/explain';
import type { HostFile } from '../plan/query/files';
import { isNoLog } from '../plan/query/scope';
import { secretsOfRun, secretsOfStep } from '../plan/query/secrets';
import { mayComeFromCaller } from '../plan/query/setup';
import type { HostPlan, Run, Step, Verdict } from '../plan/query/steps';
import { fatalStepOf } from '../plan/query/stops';
import type { Severity } from '../rules/engine/rule';
import { diffLibrary } from './align';
import { relocated, type FieldChange, type FileChange, type PackageChange, type PlanDifference, type TaskChange } from './compare';
import type { Divergence } from './residuals/equivalence';
import { isHiddenFile, maskedDest, maskedText, secretsOfFile } from './file-text';
import { digest, residualText, type Residual } from './residuals/residual';

// What differs on a host, as plain data with its secrets masked.

interface Placed {
  readonly name: string;
  readonly location: Location | undefined;
  /** Whether `location` is in the older version. */
  readonly isGone: boolean;
  /** The options under which it shows, each in words. Absent if the defaults show it. */
  readonly under?: readonly string[];
}

/** An absent side does not get the package. */
export interface PackageDelta extends Placed {
  readonly kind: 'package';
  readonly manager: string;
  readonly before: { readonly state: string; readonly verdict: Verdict } | undefined;
  readonly after: { readonly state: string; readonly verdict: Verdict } | undefined;
}

/** An absent side does not run the task. */
export interface TaskDelta extends Placed {
  readonly kind: 'task';
  readonly before: Verdict | undefined;
  readonly after: Verdict | undefined;
  /** Why it now fails, or what it now depends on. */
  readonly reason: string | undefined;
  /** Whether its failure ends a real run. The plan, and so the comparison, goes on. */
  readonly stopsRun: boolean;
  /** Whether it is of a new role or playbook whose own checks stop the run. They turn away nothing that worked before. */
  readonly isTurnedAway: boolean;
  readonly isHandler: boolean;
  /** Whether the absent side does run such a task, only less often. */
  readonly isRepeat: boolean;
  /** Set if its name has changed. */
  readonly oldName: string | undefined;
  /** Set if it has moved: the task that it now follows, or `''` if it is the first. */
  readonly follows: string | undefined;
}

export interface ArgumentDelta extends Placed {
  readonly kind: 'argument';
  /** Undefined for a `no_log` task. */
  readonly argument: string | undefined;
  readonly isKeyword: boolean;
  /** Set if the values are those of a variable that the argument reads. */
  readonly variable: string | undefined;
  /** The values that only one side has, of which a loop can give several. Undefined if only a secret changes. */
  readonly values: { readonly before: readonly string[]; readonly after: readonly string[] } | undefined;
}

/** The name is the path on the host. An absent side does not have the file. */
export interface FileDelta extends Placed {
  readonly kind: 'file';
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** A unified diff. Empty if the change is in a part that is hidden or not known. */
  readonly patch: string;
  /** What has changed behind a marker. */
  readonly behind: readonly { readonly variable: string | undefined; readonly before: string; readonly after: string }[];
  /** Why its template now fails. */
  readonly failure: string | undefined;
}

/** The values are as JSON has them. An absent side does not define it. */
export interface VariableDelta extends Placed {
  readonly kind: 'variable';
  readonly before: unknown;
  readonly after: unknown;
}

/** The name is the rule's id. One that `isGone` is no longer found. */
export interface FindingDelta extends Placed {
  readonly kind: 'finding';
  readonly severity: Severity;
  readonly message: string;
}

/** Code that has changed, and whose effect no plan shows. */
export interface PossibleDelta extends Placed {
  readonly kind: 'possible';
  /** A `call` is one that is not followed, and an `input` is a variable that only a role outside the project may read. */
  readonly of: 'task' | 'variable' | 'file' | 'plugin' | 'encrypted' | 'lookup' | 'settings' | 'call' | 'input' | 'requirement';
  /** The variables whose values decide whether it makes a difference. */
  readonly variables: readonly string[];
}

/** A file for the old release that has no counterpart for the new one. The name is that of the counterpart. */
export interface MissingDelta extends Placed {
  readonly kind: 'missing';
}

export type Delta = PackageDelta | TaskDelta | ArgumentDelta | FileDelta | VariableDelta | FindingDelta | PossibleDelta | MissingDelta;

const secretsOf = (...steps: readonly (Step | undefined)[]): Secrets =>
  Secrets.union(steps.flatMap((step) => (step ? secretsOfStep(step) : [])));

function packageDeltas({ name, before, after }: PackageChange): PackageDelta[] {
  const cell = after ?? before;
  const side = (each: typeof cell): PackageDelta['after'] => each && { state: each.state, verdict: each.verdict };
  if (!cell) return [];
  const [location, shown] = [cell.step.task.node, secretsOf(before?.step, after?.step).mask(name)];
  return [{ kind: 'package', name: shown, manager: cell.manager, location, isGone: !after, before: side(before), after: side(after) }];
}

/** What is left of `values` when each of `others` has taken one that equals it. */
function without(values: readonly string[], others: readonly string[]): string[] {
  const spare = groupBy(others, (value) => value);
  return values.filter((value) => spare.get(value)?.pop() === undefined);
}

/** Masked, and undefined if nothing else differs. */
function shownValues(was: readonly string[], is: readonly string[], secrets: Secrets): ArgumentDelta['values'] {
  const [old, current] = [without(was, is), without(is, was)].map((values) => values.map((value) => secrets.mask(value))) as [
    string[],
    string[],
  ];
  return old.length > 0 && old.join() === current.join() ? undefined : { before: old, after: current };
}

/** Any one run has all the secrets of its loop. */
function secretsOfField({ name, isKeyword }: FieldChange, steps: readonly Step[]): Secrets {
  const runsOf = ({ runs, deciding }: Step): readonly Run[] =>
    isKeyword && name === 'loop' ? [deciding] : runs.filter(({ verdict }) => verdict !== 'skipped');
  return Secrets.union(steps.flatMap((step) => runsOf(step).map((run) => secretsOfRun(step, run))));
}

const maskedValuesOf = perObject<Task, Map<string, ArgumentDelta['values']>>(() => new Map());

function argumentDeltas(name: string, fields: readonly FieldChange[], before: Step, after: Step): ArgumentDelta[] {
  const common = { kind: 'argument', name, location: after.task.node, isGone: false, variable: undefined } as const;
  const isHidden = [before, after].some(({ scope, runs }) => isNoLog(scope) || runs.some((run) => isNoLog(run.scope)));
  // Finding secrets evaluates a task again, so hosts with the same values share the answer.
  const masked = (field: FieldChange, was: readonly string[], is: readonly string[]): ArgumentDelta['values'] =>
    cached(maskedValuesOf(after.task), digest(JSON.stringify([was, is])), () =>
      shownValues(was, is, secretsOfField(field, [before, after])),
    );
  const texts = ({ scope }: Step, all: readonly Residual[]): string[] => all.map((each) => relocated(scope, residualText(each)));
  const isShown = ({ name: field }: FieldChange): boolean => !isHidden || /^(no_log|become\w*|notify|tags)$/.test(field);
  const shown = fields.filter(isShown).flatMap((field): ArgumentDelta[] => {
    const [was, is] = [texts(before, field.before), texts(after, field.after)];
    // When a loop gains an item, an argument that is the same for every item has not changed.
    if (was.length !== is.length && was.length > 0 && is.length > 0 && new Set([...was, ...is]).size === 1 && fields.length > 1) return [];
    const argument = field.name === FREE_FORM ? after.task.module.replace(/.*\./, '') : field.name;
    const own = { ...common, argument, isKeyword: field.isKeyword };
    if (was.join() !== is.join()) return [{ ...own, values: isHidden ? shownValues(was, is, new Secrets()) : masked(field, was, is) }];
    return field.divergences.map(({ variable, before: old, after: current }) => ({
      ...own,
      variable,
      values: masked(field, texts(before, [old]), texts(after, [current])),
    }));
  });
  return fields.every(isShown) ? shown : [...shown, { ...common, argument: undefined, isKeyword: false, values: undefined }];
}

function reasonFor(step: Step | undefined): string | undefined {
  if (step?.verdict === 'fails' || (step?.verdict === 'depends' && step.deciding.fault)) return reasonOf(step);
  const cause = step && causeOf(step.deciding);
  return cause && secretsOfStep(step).mask(`depends on ${cause.text}`);
}

const isSameTask = ({ task, module }: Step, other: Step): boolean =>
  task.name !== '' && task.name === other.task.name && module === other.module && task.node.file.path === other.task.node.file.path;

function taskBefore({ steps }: HostPlan, step: Step): string {
  const previous = steps.slice(0, steps.indexOf(step)).findLast(({ verdict }) => verdict !== 'skipped');
  return previous ? taskTitle(previous.task) : '';
}

/** An entry point that is compared by itself lacks what its callers set. */
function verdictOf({ verdict, deciding: { fault }, scope }: Step): Verdict {
  return verdict === 'fails' && fault && mayComeFromCaller(scope.hostScope.context.setup, fault) ? 'depends' : verdict;
}

const isOwnCheck = (step: Step | undefined): boolean => step?.deciding.fault?.kind === 'guard' || step?.module === 'validate_argument_spec';

function taskDeltas({ title: name, before, after, fields, isMoved }: TaskChange, plans: PlanDifference): Delta[] {
  const step = after ?? before;
  if (!step) return [];
  const oldName = before && after && before.task.name !== after.task.name ? taskTitle(before.task) : undefined;
  const isAlike = before?.verdict === after?.verdict;
  const other = after ? plans.before : plans.after;
  const own: TaskDelta = {
    kind: 'task',
    name,
    location: step.task.node,
    isGone: !after,
    before: before && verdictOf(before),
    after: after && verdictOf(after),
    reason: isAlike ? undefined : reasonFor(after),
    stopsRun: after !== undefined && after === fatalStepOf(plans.after),
    isTurnedAway: plans.before.steps.length === 0 && isOwnCheck(fatalStepOf(plans.after)),
    isHandler: step.frame.inHandlers,
    isRepeat: !(before && after) && other.steps.some((each) => each.verdict !== 'skipped' && isSameTask(each, step)),
    oldName,
    follows: isMoved ? taskBefore(plans.after, step) : undefined,
  };
  // A task that fails has no arguments to compare, and the new verdict says what became of its condition.
  const isTold = ({ name: field, isKeyword }: FieldChange): boolean =>
    !isAlike && (!before?.deciding.args || !after?.deciding.args || (isKeyword && /^(when|loop)$/.test(field)));
  const changed =
    before && after
      ? argumentDeltas(
          name,
          fields.filter((field) => !isTold(field)),
          before,
          after,
        )
      : [];
  return isAlike && oldName === undefined && !isMoved ? changed : [own, ...changed];
}

/** A file that differs nearly everywhere is shown as replaced whole, since the search for the shortest patch would take too long. */
const MAX_EDIT_LENGTH = 2_000;

function patchOf(dest: string, before: string | undefined, after: string | undefined): string {
  const { structuredPatch } = diffLibrary();
  const hunksOf = (
    old = '',
    current = '',
  ): { oldStart: number; oldLines: number; newStart: number; newLines: number; lines: string[] }[] | undefined =>
    structuredPatch('', '', old, current, '', '', { context: 3, maxEditLength: MAX_EDIT_LENGTH })?.hunks;
  const linesOf = (mark: string, text = ''): string[] =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => mark + line);
  const [gone, added] = [linesOf('-', before), linesOf('+', after)];
  const hunks = hunksOf(before, after) ?? [
    { oldStart: 1, oldLines: gone.length, newStart: 1, newLines: added.length, lines: [...gone, ...added] },
  ];
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const body = hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  return hunks.length === 0
    ? ''
    : [`--- ${before === undefined ? '/dev/null' : dest}`, `+++ ${after === undefined ? '/dev/null' : dest}`, ...body, ''].join('\n');
}

function fileDeltas({ before, after, divergences }: FileChange): FileDelta[] {
  const file = after ?? before;
  if (!file) return [];
  const sides = [before, after].filter((each) => each !== undefined);
  const secrets = Secrets.union(sides.map(secretsOfFile));
  // A file that either side hides stays hidden, or the patch would show the other.
  const hidden = sides.find(isHiddenFile);
  const textOf = (each: HostFile | undefined): string | undefined => each && maskedText(hidden ?? each, secrets);
  const shown = (residual: Residual): string => secrets.mask(residualText(residual));
  const behind = (hidden ? [] : divergences).map((each: Divergence) => ({
    variable: each.variable,
    before: shown(each.before),
    after: shown(each.after),
  }));
  const [name, old, current] = [maskedDest(file), textOf(before), textOf(after)];
  const failure = after?.failure && !before?.failure ? secrets.mask(after.failure.message) : undefined;
  const location = file.step.task.node;
  return [
    { kind: 'file', name, location, isGone: !after, before: old, after: current, patch: patchOf(name, old, current), behind, failure },
  ];
}

export function deltasOf(difference: PlanDifference): Delta[] {
  const { packages, tasks, files } = difference;
  return [...packages.flatMap(packageDeltas), ...files.flatMap(fileDeltas), ...tasks.flatMap((change) => taskDeltas(change, difference))];
}

/** Equal for the same change, on whichever host and under whichever options. Unless `isExact`, the lines around a file's change do not count. */
export function identityOf(delta: Delta, isExact = true): string {
  const { location, under, ...rest } = delta;
  const edits = delta.kind === 'file' && {
    before: undefined,
    after: undefined,
    patch: isExact ? delta.patch : delta.patch.match(/^[-+].*/gm),
  };
  const place = delta.kind === 'package' || delta.kind === 'variable' ? undefined : location;
  return JSON.stringify([{ ...rest, ...edits }, isExact && under, place?.file.path, place?.start]);
}
