import { groupBy, perObject } from '../base/cache';
import { relativePath, withoutFolder } from '../base/paths';
import { repr, str, toBoolean } from '../jinja/python';
import type { Dict } from '../jinja/values';
import { taskTitle } from '../model/tasks';
import { filesOf, traceOf, withGapsAs, type Content, type HostFile } from '../plan/query/files';
import { packagesOf, type PackageCell } from '../plan/query/matrix';
import { isNoLog, type Scope } from '../plan/query/scope';
import type { Setup } from '../plan/query/setup';
import { strongest, type HostPlan, type Step } from '../plan/query/steps';
import { align, outOfOrder, type Pair } from './align';
import { Equivalence, type Divergence, type Version } from './residuals/equivalence';
import { residualsOfCode } from './residuals/partial-evaluation';
import { digest, residualText, type Residual } from './residuals/residual';
import { knownFields, type Fields, type StepFields } from './residuals/step-fields';

// Compares two plans. The result points into them and holds real values, secrets included: `changes.ts` makes it fit to show.

/** One side is absent where the host does not get the package there. */
export interface PackageChange extends Pair<PackageCell> {
  readonly name: string;
}

/** An argument or keyword whose values differ. A loop gives several. */
export interface FieldChange {
  readonly name: string;
  readonly isKeyword: boolean;
  readonly before: readonly Residual[];
  readonly after: readonly Residual[];
  readonly divergences: readonly Divergence[];
}

/** One side is absent where the host skips the task there, or does not have it. */
export interface TaskChange extends Pair<Step> {
  readonly title: string;
  /** Set where both sides have the task. */
  readonly fields: readonly FieldChange[];
  /** The names of `fields`, where the verdict is the same. */
  readonly changedArguments: readonly string[];
  /** Whether it runs at another point among the other tasks. */
  readonly isMoved: boolean;
}

/** One side is absent where the plan does not write the file there. */
export interface FileChange extends Pair<HostFile> {
  readonly dest: string;
  /** Set where the texts are the same, and what stands behind their markers is not. */
  readonly divergences: readonly Divergence[];
}

export interface Plans {
  readonly before: HostPlan;
  readonly after: HostPlan;
  /** The new name of each variable that the comparison has found to be renamed. */
  readonly renames: Map<string, string>;
}

export interface PlanDifference extends Plans {
  readonly packages: readonly PackageChange[];
  readonly tasks: readonly TaskChange[];
  readonly files: readonly FileChange[];
  /** Every step with its twin, the skipped ones too. */
  readonly pairs: readonly Pair<Step>[];
}

const setupOf = (scope: Scope): Setup => scope.hostScope.context.setup;

export function relocated(scope: Scope, text: string): string {
  const { project, role } = setupOf(scope);
  return withoutFolder(withoutFolder(text, role?.path ?? project.root), project.root).replaceAll(`'${role?.path ?? project.root}'`, "'.'");
}

/** `source` is a template, which may give names of its own. */
function versionAt(plan: HostPlan, { scope, task }: Step, source = ''): Version {
  const isLocal = (name: string): boolean =>
    name === task.register || name === task.loop?.variable || new RegExp(`\\b${name}\\b`).test(source);
  return { has: (name) => scope.defines(name) || plan.scope.defines(name) || isLocal(name), relocated: (text) => relocated(scope, text) };
}

export function equivalenceAt(plans: Plans, before: Step, after: Step, sources: readonly (string | undefined)[] = []): Equivalence {
  return new Equivalence(versionAt(plans.before, before, sources[0]), versionAt(plans.after, after, sources[1]), plans.renames);
}

function packageChanges(before: HostPlan, after: HostPlan): PackageChange[] {
  const index = (plan: HostPlan): Map<string, PackageCell[]> =>
    groupBy(packagesOf(plan), ({ name, state, manager }) => `${name} ${state === 'absent'} ${manager === 'pip'}`);
  const [old, current] = [index(before), index(after)];
  // A package whose task gains or loses `no_log` neither comes nor goes.
  const isHiddenIn = (plan: HostPlan, cell: PackageCell | undefined): boolean =>
    plan.steps.some(({ runs }) => runs.some((run) => run.packages?.some(({ name }) => name === cell?.name) && isNoLog(run.scope)));
  return [...new Set([...old.keys(), ...current.keys()])].sort().flatMap((key) => {
    const [a, b] = [strongest(old.get(key) ?? []), strongest(current.get(key) ?? [])];
    if ((!a && isHiddenIn(before, b)) || (!b && isHiddenIn(after, a))) return [];
    return a?.verdict === b?.verdict && a?.state === b?.state ? [] : [{ name: (a ?? b)?.name ?? '', before: a, after: b }];
  });
}

const PACKAGE_NAMES = /^(name|pkg|package)$/;

const argumentsText = perObject((args: Dict) =>
  digest(
    args
      .entries()
      .map(([key, value]) => `${str(key)}=${repr(value)}`)
      .sort()
      .join(),
  ),
);

/** Tasks are matched by role, name and module, so that moving one to another line or file is no change. */
function pairsOf(before: HostPlan, after: HostPlan): Pair<Step>[] {
  const targets = [before.scope.frame.roles[0], after.scope.frame.roles[0]];
  const kind = ({ frame, module }: Step): string => {
    const [role] = frame.roles;
    return `${!role || targets.includes(role) ? '' : relativePath(role.project.root, role.path)}\0${frame.inHandlers}\0${module}`;
  };
  const title = ({ task }: Step): string => task.name || (task.inclusion ? taskTitle(task) : '');
  const values = ({ runs, task, verdict }: Step): string => verdict + runs.map(({ args }) => argumentsText(args ?? task.args)).join();
  const named = (step: Step): string => `${kind(step)}\0${title(step)}`;
  // The last key finds a task that has only been given another name.
  return align(before.steps, after.steps, [(step) => named(step) + values(step), named, (step) => kind(step) + values(step)]);
}

/** In `key=value` text every value is a string, which the module converts. */
function isRespelt(name: string, before: Step, after: Step, old: readonly Residual[], current: readonly Residual[]): boolean {
  const isText = ({ task }: Step): boolean => task.arguments.has(name) && !task.arguments.get(name)?.node;
  const plain = (residual: Residual | undefined): string | boolean => {
    const text = residualText(residual ?? []).replace(/^'([^']*)'$/, '$1');
    return /^\d+$/.test(text) ? text : (toBoolean(text) ?? text);
  };
  const isKnown = (residual: Residual): boolean => residual.length === 1 && typeof residual[0] === 'string';
  return (
    isText(before) !== isText(after) &&
    old.length === current.length &&
    old.every((each, at) => isKnown(each) && plain(each) === plain(current[at]))
  );
}

/** A variable that a `set_fact` gives another name stands under the new one. */
function withNewNames(old: Fields, current: Fields, equivalence: Equivalence): Fields {
  const fresh = [...current.keys()].filter((name) => !old.has(name));
  return new Map(
    [...old].map(([name, values]) => {
      const [renamed] = current.has(name) ? [] : fresh.splice(0, 1);
      return [renamed !== undefined && equivalence.isSameName(name, renamed) ? renamed : name, values];
    }),
  );
}

export function fieldChanges(
  before: Step,
  after: Step,
  fields: readonly [StepFields, StepFields],
  equivalence: Equivalence,
): FieldChange[] {
  const changes = (old: Fields, current: Fields, isKeyword: boolean): FieldChange[] =>
    [...new Set([...current.keys(), ...old.keys()])].flatMap((name) => {
      const [was = [], is = []] = [old.get(name), current.get(name)];
      const divergences = equivalence.divergencesOfAll(was, is);
      const isSame = divergences.length === 0 || (!isKeyword && isRespelt(name, before, after, was, is));
      return isSame ? [] : [{ name, isKeyword, before: was, after: is, divergences }];
    });
  const [old, current] = fields;
  const oldArguments = after.module === 'set_fact' ? withNewNames(old.arguments, current.arguments, equivalence) : old.arguments;
  return [...changes(oldArguments, current.arguments, false), ...changes(old.keywords, current.keywords, true)];
}

const packageNames = ({ runs }: Step): string[] =>
  runs.flatMap((run) => (run.skippedBy ? [] : (run.packages ?? []))).map(({ name }) => name);

/** The packages that a task names are compared as packages, in any order and however they are spread over a loop. */
function withoutPackages(fields: StepFields, step: Step, listed: ReadonlySet<string>): StepFields {
  const isListed = step.runs.every(
    (run) => run.skippedBy ?? (run.packages && !run.unknownPackages && !run.packages.some(({ byCommand }) => byCommand)),
  );
  if (!isListed) return fields;
  const distinct = (all: Residual[]): Residual[] => [...new Map(all.map((each) => [residualText(each), each])).values()];
  const others = [...fields.arguments].filter(([name]) => !PACKAGE_NAMES.test(name)).map(([name, all]) => [name, distinct(all)] as const);
  const names = [...new Set(packageNames(step))].filter((name) => isNoLog(step.scope) || !listed.has(name)).sort();
  return { ...fields, arguments: new Map([...others, ['name', names.map((name) => [repr(name)])]]) };
}

function taskChanges(plans: Plans, pairs: readonly Pair<Step>[], packages: readonly PackageChange[]): TaskChange[] {
  const reached = (step: Step | undefined): Step | undefined => (step?.verdict === 'skipped' ? undefined : step);
  const moved = outOfOrder(
    pairs.filter(({ before, after }) => reached(before) && reached(after)),
    plans.before.steps,
  );
  const listed = new Set(packages.map(({ name }) => name));
  const fieldsOf = (step: Step): StepFields => withoutPackages(knownFields(step), step, listed);
  return pairs.flatMap((pair) => {
    const [before, after, isMoved] = [reached(pair.before), reached(pair.after), moved.has(pair)];
    const task = (after ?? before)?.task;
    const fields =
      before && after ? fieldChanges(before, after, [fieldsOf(before), fieldsOf(after)], equivalenceAt(plans, before, after)) : [];
    const isAlike = before?.verdict === after?.verdict;
    if (!task || (isAlike && fields.length === 0 && !isMoved && before?.task.name === task.name)) return [];
    return [{ title: taskTitle(task), before, after, fields, changedArguments: isAlike ? fields.map(({ name }) => name) : [], isMoved }];
  });
}

/** A marker shows source, which a renamed variable changes. */
const withoutMarkers = (text: string): string => text.replace(/\u2039[^\u203a]*\u203a/g, '‹›');

const textWithoutMarkers = perObject((content: Content): string =>
  content.complete ? content.text : content.lines.map((line) => withGapsAs(line, '‹›')).join(''),
);

const comparableText = ({ content, run }: HostFile): string => relocated(run.scope, textWithoutMarkers(content));

/** What stands behind the markers of a file. Those of its edits are compared as the arguments of their tasks. */
function unknownParts(file: HostFile): Residual[] {
  const { template, sourcePath } = file;
  if (file.written.complete) return [];
  const trace = template && traceOf(template);
  if (trace) return residualsOfCode(template.scope, [...trace.lines.flatMap(({ gaps }) => gaps), ...trace.behindGaps]);
  const bytes = sourcePath === undefined ? undefined : setupOf(file.run.scope).project.workspace.fileSystem.read(sourcePath);
  return bytes ? [[`${bytes.length} bytes, with the checksum ${digest(bytes)}`]] : [];
}

function fileChanges(plans: Plans): FileChange[] {
  const place = ({ dest, run }: HostFile): string => `${run.delegate !== undefined} ${relocated(run.scope, withoutMarkers(dest))}`;
  const keys = [
    (file: HostFile): string => `${place(file)} ${file.fate} ${taskTitle(file.step.task)}`,
    (file: HostFile): string => `${place(file)} ${file.fate}`,
    place,
  ];
  return align(filesOf(plans.before), filesOf(plans.after), keys).flatMap(({ before, after }): FileChange[] => {
    const dest = (after ?? before)?.dest ?? '';
    if (!before || !after || comparableText(before) !== comparableText(after)) return [{ dest, before, after, divergences: [] }];
    const equivalence = equivalenceAt(plans, before.step, after.step, [before.source?.text, after.source?.text]);
    const divergences = equivalence.divergencesOfAll(unknownParts(before), unknownParts(after));
    return divergences.length > 0 ? [{ dest, before, after, divergences }] : [];
  });
}

/** The two may be of different hosts, entry points or versions of a role. */
export function comparePlans(before: HostPlan, after: HostPlan): PlanDifference {
  const [packages, pairs] = [packageChanges(before, after), pairsOf(before, after)];
  const plans = { before, after, renames: new Map<string, string>() };
  return { ...plans, packages, pairs, tasks: taskChanges(plans, pairs, packages), files: fileChanges(plans) };
}

export function changedSteps({ packages, tasks, files }: PlanDifference): Set<Step | undefined> {
  const ofFiles = files.flatMap(({ before, after }) => [before, after]);
  const ofPackages = packages.flatMap(({ before, after }) => [before, after]);
  const steps = new Set([
    ...tasks.flatMap(({ before, after }) => [before, after]),
    ...[...ofFiles, ...ofPackages].map((each) => each?.step),
  ]);
  steps.delete(undefined);
  return steps;
}
