import { KeyedCache, perObject } from '../../base/cache';
import { resultFields } from '../../catalog/results';
import { str } from '../../jinja/python';
import { Unknown, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import type { Condition } from '../../model/keywords';
import { assignedNames, taskTitle, type Task } from '../../model/tasks';
import { valuesTable } from '../../model/variables';
import type { PlanContext } from './context';
import { Evaluation, templateFault } from '../scope/evaluation';
import type { Frame } from '../scope/frame';
import type { HostRun } from './host-run';
import { probe } from './probes';
import { isNoLog } from '../scope/secrets';
import { anything } from '../scope/shared-unknowns';
import type { Run } from './steps';
import type { Attempt } from './task-runner';

// What tasks register. A result is an open dict: the few keys that are certain, over any number that only a real run knows.

const NEVER_CHANGES = new Set([
  'set_fact',
  'include_vars',
  'assert',
  'fail',
  'debug',
  'stat',
  'slurp',
  'find',
  'setup',
  'package_facts',
  'service_facts',
  'getent',
]);

const causeOf = perObject((task: Task): Cause => ({
  kind: 'result',
  text: `the result of "${taskTitle(task)}"`,
  variable: task.register,
  of: 'register',
  task: task.node,
}));
const anyResult = perObject((task: Task) => new Unknown(causeOf(task), { maybeUndefined: true }));

function openResult(task: Task, known: [string, Value][], module?: string): Dict {
  const result = new Dict(known);
  const fields = module === undefined ? undefined : resultFields(module);
  const get = (key: Value): Value | undefined => {
    if (key === 'skipped' && module !== undefined && !mayBeSkippedByModule(task)) return undefined;
    const type = fields?.get(str(key))?.type;
    // A type is promised only for the few that no module leaves null.
    return type && /^(rc|changed|failed|std(out|err)(_lines)?)$/.test(str(key))
      ? new Unknown(causeOf(task), { type, maybeUndefined: true })
      : anyResult(task);
  };
  result.open = { cause: causeOf(task), get };
  return result;
}

const mayBeSkippedByModule = (task: Task): boolean =>
  ['creates', 'removes'].some((name) => task.arguments.has(name)) || task.node.get('check_mode') !== undefined;

/** The result of a task that may or may not run. */
const doubtfulResult = perObject((task: Task) => openResult(task, []));
/** For the results that are the same on every host. */
const plainResults = perObject<Task, KeyedCache<Dict>>(() => new KeyedCache());

export const SKIPPED_RESULT = new Dict([
  ['changed', false],
  ['skipped', true],
  ['skip_reason', 'Conditional result was False'],
]);
const EMPTY_LOOP_RESULT = new Dict([
  ['changed', false],
  ['skipped', true],
  ['skipped_reason', 'No items in the list'],
  ['results', []],
]);

function moduleResult({ task, frame, module, run, host }: Attempt): Dict {
  const answer = run.args && run.delegate === undefined && !run.fault ? probe(host.host, module, run.args, causeOf(task)) : undefined;
  if (answer) return openResult(task, [['failed', false], ...answer], module);
  const mayFail =
    (task.ignoreErrors ?? frame.ignoreErrors ?? false) !== false ||
    task.failedWhen.length > 0 ||
    frame.rescued ||
    run.outcomeDoubt !== undefined;
  const failed = run.fault && !run.outcomeDoubt ? true : mayFail ? undefined : false;
  return plainResults(task).get([module, failed], () => {
    const known: [string, Value][] = failed === undefined ? [] : [['failed', failed]];
    if (NEVER_CHANGES.has(module)) known.push(['changed', false]);
    return openResult(task, known, module);
  });
}

const undecided = perObject((task: Task) => new Unknown(causeOf(task), { type: 'bool' }));
const amendedResults = perObject<Dict, KeyedCache<Dict>>(() => new KeyedCache());

function withOutcome(result: Dict, key: 'changed' | 'failed', outcome: boolean | Unknown): Dict {
  return amendedResults(result).get([key, outcome], () => result.copy().set(key, outcome));
}

/** Applies `changed_when` and `failed_when`, which can turn a failure into a success and are themselves able to fail. */
export function judgeResult(attempt: Attempt): void {
  const { task, frame, run } = attempt;
  const notifies = (task.notify ?? frame.notify) !== undefined;
  if (!task.register && !notifies && task.changedWhen.length === 0 && task.failedWhen.length === 0) return;
  run.result = judged(attempt, judged(attempt, moduleResult(attempt), 'changed', task.changedWhen), 'failed', task.failedWhen);
}

function judged(
  { host, task, frame, run, module }: Attempt,
  result: Dict,
  key: 'changed' | 'failed',
  conditions: readonly Condition[],
): Dict {
  if (conditions.length === 0) return result;
  // The conditions see the facts that the task itself has just set.
  const now = host.scope(frame, task).with(run.scope.locals);
  const scope = task.register ? now.with(valuesTable([[task.register, result]])) : now;
  const { falseAt, doubt, error } = new Evaluation(scope).all(conditions);
  const outcome = falseAt ? false : doubt || error ? undecided(task) : true;
  if (error && !doubt) run.fault ??= templateFault(error.error, 'result', error.condition);
  else if (key === 'failed' && run.fault?.phase === 'action' && outcome !== true) {
    if (outcome === false) run.fault = undefined;
    else run.outcomeDoubt = causeOf(task);
  } else if (key === 'failed' && outcome === true && (NEVER_CHANGES.has(module) || result.size > 1)) {
    const condition = conditions.at(-1);
    run.fault ??= { kind: 'guard', phase: 'result', message: 'its failed_when is true', condition, location: condition?.node };
  }
  return withOutcome(result, key, outcome);
}

function resultOf({ task, run, effectDoubt }: Attempt): Value {
  if (run.skippedBy) return run.skippedBy === 'empty-loop' ? EMPTY_LOOP_RESULT : SKIPPED_RESULT;
  return effectDoubt || run.result === undefined ? doubtfulResult(task) : run.result;
}

export function assignResult(host: HostRun, task: Task, frame: Frame, value: Value = doubtfulResult(task)): void {
  const secret = (task.noLog ?? frame.noLog) !== undefined && isNoLog(host.scope(frame, task));
  if (task.register) host.state.assign('facts', [{ name: task.register, value, location: task.node.get('register'), secret }], undefined);
}

export function register(attempt: Attempt): void {
  const { host, task, run, frame } = attempt;
  // The plan goes on past a failure, and what the task should have set must not fail all over again.
  if (run.fault && run.fault.phase !== 'action' && !frame.rescued && (task.ignoreErrors ?? frame.ignoreErrors) === undefined) {
    const value = anything({ kind: 'result', text: `"${taskTitle(task)}", which may fail` });
    host.state.assign(
      'facts',
      assignedNames(task).map((name) => ({ name, value })),
      run.verdict === 'fails' ? undefined : value.cause,
    );
    if (attempt.module === 'include_vars') host.loseTrack(value.cause, frame.roles[0]?.assigned('vars'));
    else if (task.inclusion) host.loseTrack(value.cause);
  }
  if (!task.register) return;
  const result = resultOf(attempt);
  if (!run.skippedBy) run.result = result;
  assignResult(host, task, frame, result);
}

export function registerLoop(host: HostRun, task: Task, frame: Frame, runs: readonly Run[], hasDoubtfulItems: boolean): void {
  if (!task.register || !task.loop) return;
  if (hasDoubtfulItems) return assignResult(host, task, frame, doubtfulLoopResult(task));
  const last = lastLoopResults(host.context).get(task);
  if (last?.runs.length === runs.length && last.runs.every((run, at) => isSameResult(run, runs[at])))
    return assignResult(host, task, frame, last.result);
  const result = loopResult(task, task.loop.variable, runs);
  lastLoopResults(host.context).set(task, { runs, result });
  assignResult(host, task, frame, result);
}

const doubtfulLoopResult = perObject((task: Task) => openResult(task, [['results', new Unknown(causeOf(task), { type: 'list' })]]));

/** A result that the last host had too is the same object, so that what comes of it is recalled. */
const lastLoopResults = perObject<PlanContext, Map<Task, { runs: readonly Run[]; result: Dict }>>(() => new Map());

const isSameResult = (a: Run, b: Run | undefined): boolean => a.result === b?.result && a.item === b?.item && a.skippedBy === b?.skippedBy;

function loopResult(task: Task, variable: string, runs: readonly Run[]): Dict {
  const results = runs.map(({ result, item }) =>
    (result instanceof Dict ? result : SKIPPED_RESULT)
      .copy()
      .set(variable, item ?? null)
      .set('ansible_loop_var', variable),
  );
  if (!runs.every(({ skippedBy }) => skippedBy)) return openResult(task, [['results', results]]);
  return new Dict([
    ['results', results],
    ['skipped', true],
    ['changed', false],
    ['msg', 'All items skipped'],
  ]);
}
