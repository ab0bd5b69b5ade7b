import type { RoleCall } from '../../model/role-meta';
import { flattenTasks, type Task } from '../../model/tasks';
import type { Frame } from '../scope/frame';

/** Whether a play calls a role after the last of its own tasks, so that the role cannot matter to them. */
export function followsOwnTasks({ play, roles }: Frame, call: RoleCall | Task): boolean {
  if (!play || roles.length > 0) return false;
  const tasks = flattenTasks([...(call.kind === 'task' ? play.preTasks : []), ...play.tasks, ...play.postTasks]);
  return tasks.slice(tasks.findIndex((task) => task === call) + 1).every((task) => task.inclusion?.of === 'role');
}
