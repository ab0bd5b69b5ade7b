import { contains, type Location } from '../../base/source';
import { playsOf } from '../../model/playbook';
import { tasksOf } from '../../model/tasks';
import { trailOf } from '../../plan/query/scope';
import type { Step } from '../../plan/query/steps';
import type { YamlSeq } from '../../yaml/nodes';
import { isEntry } from '../../yaml/query';
import type { Cursor } from '../cursor';

const TASK_LISTS = /^(block|rescue|always|pre_tasks|tasks|post_tasks|handlers)$/;

/** The lists of tasks around the cursor, the innermost first. */
export function taskListsAt({ document, yamlPath }: Cursor): YamlSeq[] {
  const root = document?.root;
  const lists: YamlSeq[] = root?.kind === 'seq' && playsOf(root).length === 0 ? [root] : [];
  for (const entry of root?.kind === 'seq' ? yamlPath.filter(isEntry) : []) {
    if (!TASK_LISTS.test(String(entry.key.value))) break;
    if (entry.value.kind === 'seq') lists.unshift(entry.value);
  }
  return lists.filter((list) => !list.flow && tasksOf(list).length === list.items.length);
}

export function isWithin(outer: Location, inner: Location | undefined): boolean {
  return inner?.file.path === outer.file.path && contains(outer, inner);
}

/** Whether a step is written in a part of a file, or brought in from there. */
export function comesFrom(step: Step | undefined, where: Location): boolean {
  return step !== undefined && (isWithin(where, step.task.node) || trailOf(step.frame).some(({ node }) => isWithin(where, node)));
}
