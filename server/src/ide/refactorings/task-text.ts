import type { Location, SourceFile, Span } from '../../base/source';
import { playsOf } from '../../model/playbook';
import { tasksOf } from '../../model/tasks';
import { trailOf } from '../../plan/frame';
import type { Step } from '../../plan/steps';
import type { YamlNode, YamlSeq } from '../../yaml/nodes';
import { isEntry, scalarsOf } from '../../yaml/query';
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
  return inner?.file.path === outer.file.path && outer.start <= inner.start && inner.end <= outer.end;
}

/** Whether a step is written in a part of a file, or brought in from there. */
export function comesFrom(step: Step | undefined, where: Location): boolean {
  return step !== undefined && (isWithin(where, step.task.node) || trailOf(step.frame).some(({ node }) => isWithin(where, node)));
}

/** The comments in a span of a file, each with its `#`. `nodes` are what is written there. */
export function commentsIn(file: SourceFile, span: Span, nodes: readonly YamlNode[]): (Span & { text: string })[] {
  const scalars = nodes.flatMap(scalarsOf);
  const comments: (Span & { text: string })[] = [];
  for (const { index } of file.slice(span).matchAll(/(?<=^|\s)#/g)) {
    const start = span.start + index;
    if ([...scalars, ...comments].some((each) => each.start <= start && start < each.end)) continue;
    const { end } = file.lineSpan(file.positionAt(start).line);
    comments.push({ start, end, text: file.text.slice(start, end).trimEnd() });
  }
  return comments;
}
