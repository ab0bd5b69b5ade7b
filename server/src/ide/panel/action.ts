import { perObject } from '../../base/cache';
import { relativePath } from '../../base/paths';
import { oneLine } from '../../base/words';
import { str } from '../../jinja/python';
import { PartialList, Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { FREE_FORM } from '../../model/task-action';
import { taskTitle } from '../../model/tasks';
import { originOf } from '../../model/values';
import { showValue } from '../../plan/query/clauses';
import { reasonOf } from '../../plan/query/explain';
import { isNoLog, isSecret, namesBehindArguments, namesReadBy, readTemplate, type Scope } from '../../plan/query/scope';
import type { HostPlan, Run, Step } from '../../plan/query/steps';
import type { ActionView, RunView, StepView } from './messages';
import { placeOf, startOfFile } from './places';
import type { Table } from './table';
import { stopBefore } from '../../plan/query/stops';
import { templateCall } from '../../plan/query/files';
import { maskedValue, secretsOfRun } from '../../plan/query/secrets';
import { shownRendering } from '../preview';

// What a task does on one host: its arguments, loop items, vars files and template.

const HIDDEN = '‹hidden by no_log›';
const MAX_RUNS = 100;
const MAX_VALUE_LENGTH = 2000;
const MAX_TEMPLATE_LENGTH = 50_000;
const MAX_SUMMARY_LENGTH = 200;

function valueText(value: Value, root: string): string {
  const show = (each: Value): string => {
    if (each instanceof PartialList)
      return `[${[...each.members.map((member) => show(member.value) + (member.doubt ? '?' : '')), ...(each.open ? ['…'] : [])].join(', ')}]`;
    if (each instanceof Unknown) return `‹${each.traits.candidates ? showValue(each) : each.cause.text}›`;
    if (Array.isArray(each)) return `[${each.map(show).join(', ')}]`;
    if (each instanceof Dict)
      return `{${each
        .entries()
        .map(([key, member]) => `${str(key)}: ${show(member)}`)
        .join(', ')}}`;
    return typeof each === 'string' ? (each.startsWith(`${root}/`) ? relativePath(root, each) : each || "''") : showValue(each);
  };
  const text = show(value);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
}

/** Whether a value that a `no_log` task set could be among what a run shows. */
function showsSecret(step: Step, run: Run): boolean {
  return isNoLog(run.scope) || [...namesBehindArguments(step, run)].some((name) => isSecret(run.scope, name));
}

const rootOf = (scope: Scope): string => scope.hostScope.context.setup.project.root;

const shownText = (value: Value, step: Step, run: Run): string => valueText(maskedValue(value, secretsOfRun(step, run)), rootOf(run.scope));

/** Each with its name, which is empty for free-form text. */
export function argumentsOf(step: Step, run: Run): [string, string][] {
  const { task } = step;
  const readsSecret = (raw: Value): boolean =>
    [...namesReadBy(run.scope, (templar) => templar.expand(raw))].some((name) => isSecret(run.scope, name));
  const hidesAny = showsSecret(step, run);
  const hidesAll = hidesAny && (isNoLog(run.scope) || task.loop !== undefined);
  return (run.args?.entries() ?? []).map(([name, value]) => {
    const raw = task.args.get(name);
    const isHidden =
      hidesAll ||
      (raw === undefined
        ? hidesAny || readsSecret([...step.frame.moduleDefaults, task.moduleDefaults ?? null])
        : hidesAny && readsSecret(raw));
    return [name === FREE_FORM ? '' : str(name), isHidden ? HIDDEN : shownText(value, step, run)];
  });
}

function templateOf(step: Step, run: Run): RunView['template'] {
  const source = step.module === 'template' && !isNoLog(run.scope) ? run.args?.get('src') : undefined;
  const file = typeof source === 'string' ? originOf(readTemplate(run.scope, source))?.file : undefined;
  if (!file) return undefined;
  const text = shownRendering(templateCall(run.scope, file, run.args), secretsOfRun(step, run));
  return { place: startOfFile(file.path), text: text.length > MAX_TEMPLATE_LENGTH ? `${text.slice(0, MAX_TEMPLATE_LENGTH)}…` : text };
}

function runView(step: Step, run: Run): RunView {
  const isItem = run.item !== undefined;
  const isHidden = isItem && showsSecret(step, run);
  return {
    verdict: run.verdict,
    item: run.item === undefined ? undefined : isHidden ? HIDDEN : shownText(run.item, step, run),
    reason: isItem && !isHidden && run.verdict !== 'runs' ? reasonOf(step, run) : undefined,
    args: argumentsOf(step, run),
    loaded: isNoLog(run.scope) ? [] : (run.loaded ?? []).map(startOfFile),
    template: templateOf(step, run),
  };
}

function moduleText({ module, deciding: { backend } }: Step): string {
  return [...new Set([module, backend ?? module].map((name) => name.replace(/.*\./, '')))].join(' → ');
}

export function actionView(step: Step): ActionView {
  const runs = step.runs.filter((run) => run.args ?? run.item !== undefined);
  return {
    title: taskTitle(step.task),
    place: placeOf(step.task.node),
    module: moduleText(step),
    noLog: isNoLog(step.scope),
    runs: runs.slice(0, MAX_RUNS).map((run) => runView(step, run)),
    more: Math.max(0, runs.length - MAX_RUNS),
  };
}

function summaryOf(step: Step): string {
  const { verdict, deciding, runs, task } = step;
  if (verdict !== 'runs') return reasonOf(step);
  if (isNoLog(step.scope)) return HIDDEN;
  // Its arguments are the message of a failure that does not happen.
  if (step.module === 'assert') return 'its conditions hold';
  if (deciding.loaded?.length)
    return `loads ${runs
      .flatMap((run) => run.loaded ?? [])
      .map((path) => relativePath(rootOf(step.scope), path))
      .join(', ')}`;
  const args = argumentsOf(step, deciding)
    .map(([name, value]) => (name ? `${name}: ${value}` : value))
    .join(' · ');
  return task.loop && runs.length > 1 ? `${runs.length} items, such as ${args}` : args;
}

const keysByTask = perObject(
  (table: Table) => new Map(table.tasks.flatMap(({ task, row }) => (task ? [[task.task, row.key] as const] : []))),
);

/** A host's plan in run order. */
export function stepViews(table: Table, plan: HostPlan): StepView[] {
  const column = table.plans.indexOf(plan);
  const keys = new Map(table.tasks.map(({ task, row }) => [task?.cells[column], row.key]));
  return plan.steps.map((step) => ({
    title: taskTitle(step.task),
    verdict: step.verdict,
    module: moduleText(step),
    summary: oneLine(summaryOf(step)).slice(0, MAX_SUMMARY_LENGTH),
    place: placeOf(step.task.node),
    isStopped: step.verdict !== 'skipped' && stopBefore(plan, step) !== undefined,
    // A row holds only the strongest of a host's visits to it.
    row: keys.get(step) ?? keysByTask(table).get(step.task) ?? '',
  }));
}
