import { perObject } from '../../base/cache';
import { anyKeys } from '../../jinja/open-keys';
import { Unknown, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { rawOf } from '../../model/keywords';
import { hasTemplates } from '../../model/values';
import type { Definition } from '../../model/variables';
import { expandQuietly } from '../scope/evaluation';
import { causesIn, type Run, type Step } from './steps';

const FAILED_TASK: Cause = { kind: 'result', text: 'the task that failed' };

/** What Ansible does by itself, so that the plan knows whether it succeeds. */
const DECIDED = new Set('set_fact debug assert fail include_vars include_tasks include_role group_by add_host'.split(' '));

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
  const name = expandQuietly(scope, rawOf(task.node, 'name') ?? '');
  const failedTask = partly([...(name === undefined ? [] : [['name', name] as [string, Value]]), ['action', task.module]]);
  const { result } = deciding;
  return variablesOf(failedTask, !task.loop && result instanceof Dict && result.get('failed') === true ? result : ANY_FAILURE);
});

/** What a `rescue` is told of the failure. Without a step, any task of the block may have failed. */
export function failureVariables(failed: Step | undefined): readonly Definition[] {
  return failed ? ofStep(failed) : OF_ANY_TASK;
}
