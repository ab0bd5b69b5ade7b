import { perObject } from '../../base/cache';
import { anyKeys } from '../../jinja/open-keys';
import { toBoolean } from '../../jinja/python';
import { Unknown, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { rawOf } from '../../model/keywords';
import { hasTemplates } from '../../model/values';
import type { Definition } from '../../model/variables';
import { expandQuietly } from '../scope/evaluation';
import type { Scope } from '../scope/scope';
import { DECIDED } from './result-values';
import { causesIn, type Run, type Step } from './steps';

const FAILED_TASK: Cause = { kind: 'result', text: 'the task that failed' };

/** `raw` is an `ignore_errors`. A text that is no boolean fails the task, and then counts as true. */
export function ignoresErrors(scope: Scope, raw: Value | undefined): boolean {
  const ignored = expandQuietly(scope, raw);
  return ignored instanceof Unknown || (ignored !== undefined && (toBoolean(ignored) ?? (typeof ignored === 'string' && ignored !== '')));
}

/** Whether a task may send its host to the `rescue` around it. */
export function mayFail({ task, frame, module, runs, onFailure }: Step): boolean {
  if (onFailure === 'ignored' && !hasTemplates(task.ignoreErrors ?? frame.ignoreErrors ?? null)) return false;
  const succeeds = (run: Run): boolean => {
    if (run.fault ?? run.input ?? run.outcomeDoubt ?? run.doubtedBy) return false;
    if (run.skippedBy) return true;
    if (!run.args || causesIn(run.args).length > 0 || run.item instanceof Unknown || task.until.length > 0) return false;
    if (task.changedWhen.length + task.failedWhen.length === 0) return DECIDED.has(module) || module === 'meta';
    const { result } = run;
    const isDecided = (key: string): boolean => result instanceof Dict && typeof result.get(key) === 'boolean';
    return result instanceof Dict && result.get('failed') === false && (task.changedWhen.length === 0 || isDecided('changed'));
  };
  return !runs.every(succeeds);
}

function partly(known: [string, Value][]): Dict {
  const dict = new Dict(known);
  dict.open = anyKeys(FAILED_TASK);
  return dict;
}

const ANY_FAILURE = partly([['failed', true]]);

function variablesOf(task: Value, result: Value): Definition[] {
  return [
    { name: 'ansible_failed_task', value: task },
    { name: 'ansible_failed_result', value: result },
  ];
}

const OF_ANY_TASK = variablesOf(new Unknown(FAILED_TASK, { type: 'dict' }), ANY_FAILURE);

const ofStep = perObject(({ task, scope, deciding }: Step) => {
  // Ansible names the task that validates a role's arguments.
  const name = expandQuietly(scope, rawOf(task.node, 'name') ?? (task.module === 'validate_argument_spec' ? undefined : ''));
  const failedTask = partly([...(name === undefined ? [] : [['name', name] as [string, Value]]), ['action', task.module]]);
  const { result } = deciding;
  return variablesOf(failedTask, !task.loop && result instanceof Dict && result.get('failed') === true ? result : ANY_FAILURE);
});

/** What a `rescue` is told of the failure. Without a step, any task of the block may have failed. */
export function failureVariables(failed: Step | undefined): readonly Definition[] {
  return failed ? ofStep(failed) : OF_ANY_TASK;
}
