import type { Project } from '../../project/project';
import type { YamlMap, YamlSeq } from '../../yaml/nodes';
import { isEntry } from '../../yaml/query';
import { pathTo } from '../names/origin';

/** A task as written, as if it stood in the first column, with `\n` line ends: for `addTask`. */
export function taskText(task: YamlMap): string {
  const depth = task.file.positionAt(task.start).character;
  return task.file
    .slice(task)
    .replace(/\r\n?/g, '\n')
    .replace(new RegExp(`\n {1,${Math.max(depth, 1)}}`, 'g'), '\n');
}

export function listHolding(project: Project, task: YamlMap): YamlSeq | undefined {
  return pathTo(project, task).flatMap((step) => (!isEntry(step) && step.kind === 'seq' && step.items.includes(task) ? [step] : []))[0];
}
