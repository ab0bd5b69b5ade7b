import { cached } from '../base/cache';
import { dirName } from '../base/paths';
import type { Play } from '../model/playbook';
import type { RoleCall } from '../model/role-meta';
import { flattenTasks, literalArgument, tasksOf, type Task } from '../model/tasks';
import { textOf } from '../model/values';
import { entryPointName } from './call-finder';
import { isSetter, tasksBefore } from './call-setters';
import type { Hop } from './call-sites';
import { filesReachedFrom } from './entry-points';
import type { Project } from './project';
import type { Role } from './role';
import { findRole } from './role-lookup';

function settersOfRole(role: Role, tasksFrom: string | undefined): Task[] {
  const { project } = role;
  const maySet = (path: string): boolean => /set_fact|include_vars/.test(project.read(path)?.text ?? '');
  const files = role.files('tasks').some(maySet) ? filesReachedFrom(role, tasksFrom).filter(maySet) : [];
  return files.flatMap((path) => flattenTasks(tasksOf(project.load(path)?.root)).filter(isSetter));
}

/** The roles that its own play, file or list of dependencies calls before an item. */
function callsBefore(project: Project, play: Play, item: Hop['item']): (RoleCall | Task)[] {
  const { path } = item.node.file;
  const isInPlay = path === play.node.file.path;
  const tasks = tasksBefore(project, play, item).filter(({ inclusion }) => inclusion?.of === 'role');
  if (item.kind !== 'role')
    return isInPlay && item.kind === 'task' && !flattenTasks(play.preTasks).includes(item) ? [...play.roles, ...tasks] : tasks;
  const siblings = isInPlay ? play.roles : (project.roleOf(path)?.meta.dependencies ?? []);
  return [...tasks, ...siblings.slice(0, Math.max(0, siblings.indexOf(item)))];
}

/** As `settersBefore`, for the tasks of the roles that are called before the hops. */
export function settersOfRolesBefore(project: Project, hops: readonly Hop[]): Task[] {
  const play = hops.find((hop) => hop.kind === 'play')?.item;
  if (!play) return [];
  const place = { playbookFolder: dirName(play.node.file.path), collections: play.collections };
  const settersOf = (call: RoleCall | Task): Task[] => {
    const name = call.kind === 'role' ? textOf(call.nameNode) : literalArgument(call, call.inclusion?.argument ?? '');
    const role = name === undefined ? undefined : findRole(project, name, { ...place, from: project.roleOf(call.node.file.path) });
    return role ? settersOfRole(role, call.kind === 'task' ? entryPointName(literalArgument(call, 'tasks_from')) : undefined) : [];
  };
  const byCall = project.derive(settersByCall);
  return hops.flatMap(({ item }) => callsBefore(project, play, item)).flatMap((call) => cached(byCall, call, () => settersOf(call)));
}

const settersByCall = (): Map<RoleCall | Task, Task[]> => new Map();
