import { cached } from '../base/cache';
import type { Play } from '../model/playbook';
import { builtinName } from '../model/task-action';
import { flattenTasks, tasksOf, type Task } from '../model/tasks';
import type { Hop } from './call-sites';
import type { Project } from './project';

export const isSetter = ({ module }: Task): boolean => /^(set_fact|include_vars)$/.test(builtinName(module));

export function tasksBefore(project: Project, play: Play | undefined, item: Hop['item']): Task[] {
  const isInPlay = item.node.file === play?.node.file;
  if (item.kind === 'role') return isInPlay ? flattenTasks(play.preTasks) : [];
  if (item.kind !== 'task') return [];
  const all = flattenTasks(
    isInPlay ? [...play.preTasks, ...play.tasks, ...play.postTasks] : tasksOf(project.load(item.node.file.path)?.root),
  );
  return all.slice(0, Math.max(0, all.indexOf(item)));
}

const known = new WeakMap<Hop['item'], readonly Task[]>();

/** For each hop, the `set_fact` and `include_vars` tasks that stand before it in its own play or file. */
export function settersBefore(project: Project, hops: readonly Hop[]): (readonly Task[])[] {
  const play = hops.find((hop) => hop.kind === 'play')?.item;
  return hops.map(({ item }) => cached(known, item, () => tasksBefore(project, play, item).filter(isSetter)));
}
