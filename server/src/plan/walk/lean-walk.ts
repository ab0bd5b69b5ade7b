import { cached, perObject } from '../../base/cache';
import type { Cause } from '../../jinja/unknown';
import { builtinName } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { mayChange } from '../effects/changes';
import { Evaluation, type Judgement } from '../scope/evaluation';
import { trailOf, type Frame } from '../scope/frame';
import { mayReadTheHost } from './guards';
import type { HostRun } from './host-run';
import { setsOtherFacts } from './module-facts';
import { assignResult } from './register';
import { SKIPPED_RESULT } from './result-values';
import { conditionsOf } from './steps';

// Short cuts for tasks that nobody will look at. Each leaves the host's state as it would be, or less certain.

const SETS_STATE = /^(set_fact|include_vars|meta|group_by|add_host|setup|gather_facts|getent|\w+_facts)$/;
const MAY_BE_A_PROBE = /release|_version|ostree-booted/;

function argumentsText({ arguments: given }: Task): string {
  return [...given.values()].map(({ location }) => location.file.slice(location)).join('\n');
}

const effectOf = perObject((task: Task): 'state' | 'guard' | 'result' | 'none' => {
  const module = builtinName(task.module);
  if (task.inclusion || SETS_STATE.test(module) || module.includes('{{')) return 'state';
  if (task.register)
    return MAY_BE_A_PROBE.test(argumentsText(task) + (task.loop?.node.file.slice(task.loop.node) ?? '')) ? 'state' : 'result';
  return module === 'assert' || module === 'fail' ? 'guard' : 'none';
});

function isAboutTheHost(host: HostRun, task: Task, frame: Frame): boolean {
  if (task.when.length === 0 && task.that.length === 0) return true;
  return cached(host.context.guards, task, () => {
    const conditions = [...trailOf(frame).flatMap(({ gates }) => gates ?? []), ...frame.conditions, ...task.when, ...task.that];
    const nodes = [...conditions.map(({ node }) => node), ...(task.loop ? [task.loop.node] : [])];
    return frame.rescued || mayReadTheHost(host.scope(frame, task), nodes.map((node) => node.file.slice(node)).join('\n'));
  });
}

/** True if a task's conditions hold, the reason if they may, and undefined if they do not. */
export function mayRun(host: HostRun, task: Task, frame: Frame): true | Cause | undefined {
  const conditions = conditionsOf({ frame, task });
  const { falseAt, doubt } = conditions.length === 0 ? ({} as Judgement) : new Evaluation(host.scope(frame, task)).all(conditions);
  return falseAt ? undefined : (frame.doubt ?? doubt ?? true);
}

/** Does the little that is needed for a task, and returns true; or returns false if it must be run in full. */
export function passOver(host: HostRun, task: Task, frame: Frame): boolean {
  const effect = setsOtherFacts(host.project, builtinName(task.module)) ? 'state' : effectOf(task);
  if (effect === 'state' || effect === 'guard') return effect === 'guard' && !isAboutTheHost(host, task, frame);
  const { state } = host;
  const scope = host.scope(frame, task);
  if (mayChange(task)) state.append(scope);
  if (effect === 'none') return true;
  state.setter = scope;
  assignResult(host, task, frame, task.loop || mayRun(host, task, frame) ? undefined : SKIPPED_RESULT);
  state.setter = undefined;
  return true;
}
