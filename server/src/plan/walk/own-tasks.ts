import type { RoleCall } from '../../model/role-meta';
import { flattenTasks, type Task } from '../../model/tasks';
import { isThirdParty } from '../../project/third-party';
import type { Frame } from '../scope/frame';
import type { Setup } from '../setup/setup';
import type { Step } from './steps';

export function isOwnStep({ role }: Setup, step: Step): boolean {
  return step.frame.roles[0] === role;
}

/** Another role's or the play's handler is checked with the tasks that notify it: its owner's plans do not tell on which hosts it runs. */
export function isCheckedStep(setup: Setup, step: Step): boolean {
  if (isOwnStep(setup, step)) return true;
  const { inHandlers, roles } = step.frame;
  return inHandlers && step.deciding.skippedBy !== 'not-notified' && !(roles[0] && isThirdParty(roles[0]));
}

/** Whether a play calls a role after the last of its own tasks, so that the role cannot matter to them. */
export function followsOwnTasks({ play, roles }: Frame, call: RoleCall | Task): boolean {
  if (!play || roles.length > 0) return false;
  const tasks = flattenTasks([...(call.kind === 'task' ? play.preTasks : []), ...play.tasks, ...play.postTasks]);
  return tasks.slice(tasks.findIndex((task) => task === call) + 1).every((task) => task.inclusion?.of === 'role');
}
