import { perObject } from '../../base/cache';
import { TemplateError } from '../../jinja/errors';
import { mayBeUndefined, Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { assignedNames, taskTitle, type Task } from '../../model/tasks';
import { mergeTables, NO_VARS, valuesTable, type VarTable } from '../../model/variables';
import { Evaluation } from '../scope/evaluation';
import type { Frame } from '../scope/frame';
import type { Scope } from '../scope/scope';
import type { HostRun } from './host-run';
import { isNoLog } from '../scope/secrets';
import { anything } from '../scope/shared-unknowns';
import { type Run } from './steps';
import type { Attempt } from './attempt';
import { causeOf, doubtfulLoopResult, doubtfulResult, failedResult, SKIPPED_RESULT, skippedResult } from './result-values';
import { sharedLoopResult } from './loop-results';

// The variables that hold a task's result.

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

export const readsOwnResult = perObject(({ node, projections }: Task) => projections.size > 0 || /\b_task\b/.test(node.file.slice(node)));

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

function resultOf({ task, run, effectDoubt }: Attempt): Value {
  if (run.skippedBy) return skippedResult(run);
  if (!effectDoubt && run.result === undefined && run.verdict === 'fails') return failedResult(task);
  return effectDoubt || run.result === undefined ? doubtfulResult(task) : run.result;
}

export function assignResult(host: HostRun, task: Task, frame: Frame, value: Value = doubtfulResult(task)): void {
  const secret = (task.noLog ?? frame.noLog) !== undefined && isNoLog(host.scope(frame, task));
  if (task.register) host.state.assign('facts', [{ name: task.register, value, location: task.node.get('register'), secret }], undefined);
}

/** `registered` is what the variable gets, if not the run's own result. */
export function register(attempt: Attempt, registered?: Value): void {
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
  assignResult(host, task, frame, registered ?? result);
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
