import { KeyedCache, perObject } from '../../base/cache';
import { anyKeys } from '../../jinja/open-keys';
import { str } from '../../jinja/python';
import { type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { type Task } from '../../model/tasks';
import type { HostRun } from './host-run';
import { COMMAND_MODULES } from './packages';
import { causeOf, mayBeSkippedByModule, NEVER_CHANGES, openResult } from './result-values';

/** What the scenario says that a task returns. It may name the task, or the variable that it registers. */
export function givenResult({ context }: HostRun, task: Task): Dict | undefined {
  const { results } = context.setup.scenario;
  return results && ((task.name ? results.get(task.name) : undefined) ?? (task.register ? results.get(task.register) : undefined));
}

/** Whether a task must be run in full even where nobody will look at it. */
export function needsItsResult(host: HostRun, task: Task): boolean {
  return task.projections.size > 0 || givenResult(host, task) !== undefined;
}

const completedResults = perObject<Dict, KeyedCache<Dict>>(() => new KeyedCache());

/** With what Ansible derives from the keys that are given. */
export function completed(given: Dict, task: Task, module: string): Dict {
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
