import { perObject } from '../../base/cache';
import { resultFields } from '../../catalog/results';
import { str } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Unknown, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { type Condition } from '../../model/keywords';
import { taskTitle, type Task } from '../../model/tasks';
import { type Run } from './steps';

// A result is an open dict: the few keys that are certain, over any number that only a real run knows.

/** What Ansible does by itself, so that the plan knows whether it succeeds. */
export const DECIDED = new Set('set_fact debug assert fail include_vars include_tasks include_role group_by add_host'.split(' '));

export const NEVER_CHANGES = new Set([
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

export const causeOf = perObject((task: Task): Cause => ({
  kind: 'result',
  text: `the result of "${taskTitle(task)}"`,
  variable: task.register,
  of: 'register',
  task: task.node,
}));
const anyResult = perObject((task: Task) => new Unknown(causeOf(task), { maybeUndefined: true }));

export function openResult(task: Task, known: readonly [string, Value][], module?: string, isAbsent?: (key: string) => boolean): Dict {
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

export const mayBeSkippedByModule = (task: Task): boolean =>
  ['creates', 'removes'].some((name) => task.arguments.has(name)) || task.node.get('check_mode') !== undefined;

/** The result of a task that may or may not run. */
export const doubtfulResult = perObject((task: Task) => openResult(task, []));
/** That of a task that fails before its module is called. */
export const failedResult = perObject((task: Task) =>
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

export const SKIPPED_RESULT = new Dict([
  ['changed', false],
  ['skipped', true],
  ['skip_reason', 'Conditional result was False'],
]);
const skippedByCondition = perObject(({ value }: Condition) =>
  SKIPPED_RESULT.copy().set('false_condition', value instanceof Template ? value.source : value),
);

export function skippedResult({ skippedBy }: Run): Dict {
  return skippedBy === 'empty-loop' ? EMPTY_LOOP_RESULT : typeof skippedBy === 'object' ? skippedByCondition(skippedBy) : SKIPPED_RESULT;
}

const EMPTY_LOOP_RESULT = new Dict([
  ['changed', false],
  ['skipped', true],
  ['skipped_reason', 'No items in the list'],
  ['results', []],
]);

export const doubtfulLoopResult = perObject((task: Task) => openResult(task, [['results', new Unknown(causeOf(task), { type: 'list' })]]));

/** That of a loop whose items are all skipped, once the user has given the input that it lacks. */
export const skippedLoopResult = perObject((task: Task) =>
  openResult(task, [
    ['changed', false],
    ['skipped', true],
    ['results', new Unknown(causeOf(task), { type: 'list' })],
  ]),
);
