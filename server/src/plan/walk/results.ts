import { KeyedCache, perObject } from '../../base/cache';
import { resultFields } from '../../catalog/results';
import type { Semantics } from '../../catalog/semantics';
import { TemplateError } from '../../jinja/errors';
import { anyKeys } from '../../jinja/open-keys';
import { str } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { mayBeUndefined, Unknown, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { rawOf, type Condition } from '../../model/keywords';
import { assignedNames, taskTitle, type Task } from '../../model/tasks';
import { mergeTables, NO_VARS, valuesTable, type VarTable } from '../../model/variables';
import type { PlanContext } from './context';
import { Evaluation, expandQuietly, templateFault } from '../scope/evaluation';
import type { Frame } from '../scope/frame';
import type { Scope } from '../scope/scope';
import { isSimulated } from './gathering';
import type { HostRun } from './host-run';
import { probe } from './probes';
import { isNoLog } from '../scope/secrets';
import { anything } from '../scope/shared-unknowns';
import { COMMAND_MODULES } from './packages';
import { causesIn, type Run } from './steps';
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

function openResult(task: Task, known: readonly [string, Value][], module?: string, isAbsent?: (key: string) => boolean): Dict {
  const result = new Dict(known);
  const fields = module === undefined ? undefined : resultFields(module);
  const get = (key: Value): Value | undefined => {
    if (isAbsent?.(str(key))) return undefined;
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

/** What Ansible does by itself runs no program, and so has none of these. */
const OF_A_PROGRAM = /^(rc|cmd|std(out|err)(_lines)?)$/;

const RESULTS_KEPT = 256;

/** The result of a task that may or may not run. */
const doubtfulResult = perObject((task: Task) => openResult(task, []));
/** That of a task that fails before its module is called. */
const failedResult = perObject((task: Task) =>
  openResult(
    task,
    [
      ['failed', true],
      ['changed', false],
    ],
    undefined,
    (key) => key === 'skipped',
  ),
);
/** For the results that are the same on every host. */
const plainResults = perObject<Task, KeyedCache<Dict>>(() => new KeyedCache(RESULTS_KEPT));

export const SKIPPED_RESULT = new Dict([
  ['changed', false],
  ['skipped', true],
  ['skip_reason', 'Conditional result was False'],
]);
const skippedByCondition = perObject(({ value }: Condition) =>
  SKIPPED_RESULT.copy().set('false_condition', value instanceof Template ? value.source : value),
);

function skippedResult({ skippedBy }: Run): Dict {
  return skippedBy === 'empty-loop' ? EMPTY_LOOP_RESULT : typeof skippedBy === 'object' ? skippedByCondition(skippedBy) : SKIPPED_RESULT;
}

const EMPTY_LOOP_RESULT = new Dict([
  ['changed', false],
  ['skipped', true],
  ['skipped_reason', 'No items in the list'],
  ['results', []],
]);

/** What the scenario says that a task returns. It may name the task, or the variable that it registers. */
function givenResult({ context }: HostRun, task: Task): Dict | undefined {
  const { results } = context.setup.scenario;
  return results && ((task.name ? results.get(task.name) : undefined) ?? (task.register ? results.get(task.register) : undefined));
}

/** Whether a task must be run in full even where nobody will look at it. */
export function needsItsResult(host: HostRun, task: Task): boolean {
  return task.projections.size > 0 || givenResult(host, task) !== undefined;
}

const completedResults = perObject<Dict, KeyedCache<Dict>>(() => new KeyedCache());

/** With what Ansible derives from the keys that are given. */
function completed(given: Dict, task: Task, module: string): Dict {
  return completedResults(given).get([task, module], () => {
    const isCommand = COMMAND_MODULES.has(module) && !mayBeSkippedByModule(task);
    const rc = given.get('rc');
    const result = openResult(task, [['failed', rc !== undefined && str(rc) !== '0']], module);
    if (isCommand || NEVER_CHANGES.has(module)) result.set('changed', isCommand);
    for (const stream of ['stdout', 'stderr']) {
      const text = given.get(stream);
      if (typeof text === 'string') result.set(`${stream}_lines`, text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/));
    }
    for (const [key, value] of given.entries()) result.set(key, partlyGiven(value, causeOf(task)));
    return result;
  });
}

/** `{stat: {exists: true}}` does not say that `stat` has no other key. */
function partlyGiven(value: Value, cause: Cause): Value {
  if (!(value instanceof Dict)) return value;
  const dict = value.copy(value.members.map((member) => partlyGiven(member, cause)));
  dict.open = anyKeys(cause);
  return dict;
}

function moduleResult({ task, frame, module, run, host, returned }: Attempt): Dict {
  const given = run.fault ? undefined : givenResult(host, task);
  if (given) {
    const result = completed(given, task, module);
    if (result.get('failed') === true)
      run.fault = { kind: 'guard', phase: 'action', message: 'the scenario gives it a result that is a failure' };
    return result;
  }
  const isOnHost = run.delegate === undefined && isSimulated(host.state.gathered);
  const answer = run.args && isOnHost && !run.fault ? probe(host.host, module, run.args, causeOf(task)) : undefined;
  if (answer) return openResult(task, [['failed', false], ...answer], module);
  const mayFail = (task.ignoreErrors ?? frame.ignoreErrors ?? false) !== false || task.failedWhen.length > 0 || frame.rescued;
  const isDecided = returned !== undefined && !run.input && causesIn(run.args ?? SKIPPED_RESULT).length === 0;
  const failed = run.outcomeDoubt ? undefined : run.fault ? true : mayFail && !isDecided ? undefined : false;
  return plainResults(task).get([module, failed, ...(returned ?? []).map(([, value]) => value)], () => {
    const known: [string, Value][] = [...(returned ?? [])];
    if (failed !== undefined) known.push(['failed', failed]);
    if (NEVER_CHANGES.has(module)) known.push(['changed', false]);
    return openResult(task, known, module, returned && ((key) => OF_A_PROGRAM.test(key)));
  });
}

const undecided = perObject((task: Task) => new Unknown(causeOf(task), { type: 'bool' }));
const amendedResults = perObject<Dict, KeyedCache<Dict>>(() => new KeyedCache());

function withOutcome(result: Dict, key: 'changed' | 'failed', outcome: boolean | Unknown): Dict {
  return amendedResults(result).get([key, outcome], () => result.copy().set(key, outcome));
}

const OWN_RESULT = '_task';

/** What `register` and `_task` hold. `loop` is the result of the whole loop, once that has ended. */
function resultVariables(host: Pick<HostRun, 'context'>, task: Task, result: Value, loop?: Value): VarTable {
  const registered = task.register ? valuesTable([[task.register, loop ?? result]]) : NO_VARS;
  if (!host.context.setup.semantics.hasRegisterProjections || !readsOwnResult(task)) return registered;
  const own = new Dict([
    ['result', result],
    ['polymorphic_result', loop ?? result],
  ]);
  if (task.loop) own.set('loop_result', loop ?? doubtfulLoopResult(task));
  return mergeTables([registered, task.projections, valuesTable([[OWN_RESULT, own]])]);
}

const readsOwnResult = perObject(({ node, projections }: Task) => projections.size > 0 || node.file.slice(node).includes(OWN_RESULT));

/** What a task's `changed_when`, `until` and the like see: its result, and the facts that it has just set. */
export function withOwnResult({ host, task, frame, run }: Attempt, result: Value = SKIPPED_RESULT): Scope {
  return host
    .scope(frame, task)
    .with(run.scope.locals)
    .with(resultVariables(host, task, result));
}

/** From its second item on, a loop sees the result of the item before. */
export function withEarlierResult(scope: Scope, earlier: readonly Run[]): Scope {
  const { task, hostScope } = scope;
  const last = earlier.at(-1);
  return task && last && readsOwnResult(task) ? scope.with(resultVariables(hostScope, task, last.result ?? SKIPPED_RESULT)) : scope;
}

/** Applies `changed_when`, `failed_when` and `until`, which can turn a failure into a success and are themselves able to fail. */
export function judgeResult(attempt: Attempt): void {
  const { host, task, frame, run } = attempt;
  const isRead = task.register !== undefined || (task.notify ?? frame.notify) !== undefined || frame.rescued || readsOwnResult(task);
  if (!isRead && task.changedWhen.length + task.failedWhen.length + task.until.length === 0 && !givenResult(host, task)) return;
  const result = judged(attempt, judged(attempt, moduleResult(attempt), 'changed', task.changedWhen), 'failed', task.failedWhen);
  run.result = task.until.length === 0 || run.fault ? result : retried(attempt, result);
}

/** A module is taken to get there in the end. What Ansible does by itself comes out the same on every attempt. */
function retried(attempt: Attempt, result: Dict): Dict {
  const { task, run, host } = attempt;
  if (!attempt.returned && !givenResult(host, task)) return result;
  if (expandQuietly(run.scope, rawOf(task.node, 'retries')) === 0) return result;
  const { falseAt, doubt, error } = new Evaluation(withOwnResult(attempt, result)).all(task.until);
  if (error && !doubt) run.fault = templateFault(error.error, 'result', error.condition);
  else if (falseAt)
    run.fault = { kind: 'guard', phase: 'result', message: 'its until never holds', condition: falseAt, location: falseAt.node };
  return run.fault ? withOutcome(result, 'failed', true) : result;
}

function judged(attempt: Attempt, result: Dict, key: 'changed' | 'failed', conditions: readonly Condition[]): Dict {
  if (conditions.length === 0) return result;
  const { task, run, module } = attempt;
  const scope = withOwnResult(attempt, result);
  const { falseAt, doubt, error } = new Evaluation(scope).all(conditions);
  const outcome = falseAt ? false : doubt || error ? undecided(task) : true;
  if (error && !doubt) {
    run.fault ??= templateFault(error.error, 'result', error.condition);
    return withOutcome(result, 'failed', true);
  }
  if (key === 'failed' && run.fault?.phase === 'action' && outcome !== true) {
    if (outcome === false) run.fault = undefined;
    else run.outcomeDoubt = causeOf(task);
  } else if (key === 'failed' && outcome === true && (NEVER_CHANGES.has(module) || result.size > 1)) {
    const condition = conditions.at(-1);
    run.fault ??= { kind: 'guard', phase: 'result', message: 'its failed_when is true', condition, location: condition?.node };
  }
  return withOutcome(result, key, outcome);
}

function resultOf({ task, run, effectDoubt }: Attempt): Value {
  if (run.skippedBy) return skippedResult(run);
  if (!effectDoubt && run.result === undefined && run.verdict === 'fails') return failedResult(task);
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
  if (!task.register && task.projections.size === 0) return;
  // The plan goes on past a failure that would stop the host, and takes nothing for granted after it.
  const goesOn = frame.rescued || (task.ignoreErrors ?? frame.ignoreErrors) !== undefined;
  const result = run.result === undefined && !run.skippedBy && !goesOn ? doubtfulResult(task) : resultOf(attempt);
  if (!run.skippedBy) run.result = result;
  assignResult(host, task, frame, result);
  if (!task.loop || run.item === undefined) project(host, task, frame, resultVariables(host, task, result, task.loop && result));
}

const someValue = perObject((task: Task) => new Unknown(causeOf(task)));
const surelyDefined = perObject((value: Unknown) => new Unknown(value.cause, { type: value.traits.type }));
const defined = (value: Value): Value => (value instanceof Unknown && mayBeUndefined(value) ? surelyDefined(value) : value);

/** Evaluates a `register` that is a mapping. An expression that cannot be evaluated is only a warning to Ansible, and gives an unknown. */
function project(host: HostRun, task: Task, frame: Frame, variables: VarTable): void {
  if (task.projections.size === 0) return;
  const scope = host.scope(frame, task).with(variables);
  const secret = isNoLog(scope);
  const definitions = [...task.projections.values()].map(({ name, location, node, value: raw }) => {
    const value = new Evaluation(scope).expand(raw);
    return { name, location, node, secret, value: value instanceof TemplateError ? someValue(task) : defined(value) };
  });
  host.state.assign('facts', definitions, undefined);
}

export function registerLoop(host: HostRun, task: Task, frame: Frame, runs: readonly Run[], hasDoubtfulItems: boolean): void {
  if (!task.register && task.projections.size === 0) return;
  const result = hasDoubtfulItems ? doubtfulLoopResult(task) : sharedLoopResult(host, task, runs);
  assignResult(host, task, frame, result);
  const last = hasDoubtfulItems ? doubtfulResult(task) : (runs.at(-1)?.result ?? SKIPPED_RESULT);
  project(host, task, frame, resultVariables(host, task, last, result));
}

function sharedLoopResult({ context }: HostRun, task: Task, runs: readonly Run[]): Dict {
  const last = lastLoopResults(context).get(task);
  if (last?.runs.length === runs.length && last.runs.every((run, at) => isSameResult(run, runs[at]))) return last.result;
  const result = loopResult(task, runs, context.setup.semantics);
  lastLoopResults(context).set(task, { runs, result });
  return result;
}

const doubtfulLoopResult = perObject((task: Task) => openResult(task, [['results', new Unknown(causeOf(task), { type: 'list' })]]));

/** A result that the last host had too is the same object, so that what comes of it is recalled. */
const lastLoopResults = perObject<PlanContext, Map<Task, { runs: readonly Run[]; result: Dict }>>(() => new Map());

const isSameResult = (a: Run, b: Run | undefined): boolean => a.result === b?.result && a.item === b?.item && a.skippedBy === b?.skippedBy;

/** An item's result holds the variables of the loop too. */
function itemResult(run: Run): Dict {
  const { result, scope } = run;
  const copy = (result instanceof Dict ? result : skippedResult(run)).copy();
  const valueOf = (name: Value | undefined): Value | undefined => (name === undefined ? undefined : scope.locals.get(str(name))?.value);
  for (const name of [valueOf('ansible_loop_var'), 'ansible_loop_var', valueOf('ansible_index_var'), 'ansible_index_var', 'ansible_loop']) {
    const value = valueOf(name);
    if (name !== undefined && value !== undefined) copy.set(name, value);
  }
  return copy;
}

function loopResult(task: Task, runs: readonly Run[], { loopResultHasSkipped }: Semantics): Dict {
  const results = runs.map(itemResult);
  if (runs.every(({ skippedBy }) => skippedBy)) {
    return new Dict([
      ['results', results],
      ['skipped', true],
      ['changed', false],
      ['msg', 'All items skipped'],
    ]);
  }
  const isAny = (key: string): boolean | undefined => {
    const values = results.map((result) => result.get(key) ?? false);
    return values.includes(true) ? true : values.every((value) => value === false) ? false : undefined;
  };
  const [changed, failed] = [isAny('changed'), isAny('failed')];
  const known: [string, Value][] = [['results', results]];
  if (changed !== undefined) known.push(['changed', changed]);
  if (failed !== undefined) known.push(['msg', failed ? 'One or more items failed' : 'All items completed']);
  const ran = results.some((result) => result.get('skipped') === undefined);
  if (ran && loopResultHasSkipped) known.push(['skipped', false]);
  // Until 2.21 dropped `skipped`, it was `failed` that a loop which succeeded lacked.
  if (failed === true || (failed === false && !loopResultHasSkipped)) known.push(['failed', failed]);
  const absent = loopResultHasSkipped ? (failed === false ? 'failed' : undefined) : ran ? 'skipped' : undefined;
  return openResult(task, known, undefined, (key) => key === absent);
}
