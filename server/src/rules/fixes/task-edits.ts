import type { FileEdit } from '../../base/file-edits';
import type { TextEdit } from '../../base/source';
import type { Project } from '../../project/project';
import { addEntry, addItem, blockSpan, formatScalar, indentOf, removeItem } from '../../yaml/edit';
import type { YamlEntry, YamlMap, YamlSeq } from '../../yaml/nodes';
import { isEntry, nodePathAt } from '../../yaml/query';

/** Whether an entry's value is written in this map, and not reached through an alias or a merge key. */
export function isWrittenIn(map: YamlMap, entry: YamlEntry): boolean {
  return map.written.includes(entry) && entry.value.start >= entry.span.start;
}

function conditionEdits(task: YamlMap, condition: string): TextEdit[] | undefined {
  const entry = task.entry('when');
  if (!entry) {
    const block = task.written.findIndex(({ key }) => key.value === 'block');
    return addEntry(task, 'when', formatScalar(condition, 'plain', task.flow), block < 0 ? undefined : block);
  }
  const { key, value } = entry;
  const { file } = task;
  // An anchored condition is shared with other tasks.
  if (!isWrittenIn(task, entry) || value.kind === 'map' || /^\s*:\s*[&!]/.test(file.text.slice(key.end, value.start))) return undefined;
  if (value.kind === 'seq') return addItem(value, formatScalar(condition, 'plain', value.flow), 0);
  if (value.value === null) return [{ start: value.start, end: value.end, text: ` ${formatScalar(condition, 'plain', task.flow)}` }];
  const written = file.slice(value);
  if (task.flow) return [{ start: value.start, end: value.end, text: `[${formatScalar(condition, 'plain', true)}, ${written}]` }];
  const dash = `${file.eol}${indentOf(key)}  - `;
  const comment = /[ \t]+#.*/.exec(file.text.slice(key.end, value.start))?.[0] ?? '';
  const text = `:${comment}${dash}${formatScalar(condition)}${dash}${written.replace(/\n(?=[^\r\n])/g, '\n  ')}`;
  return [{ start: key.end, end: value.end, text }];
}

/** Adds a condition to a task or block, before those that it has, so that it guards them too. Undefined where `when` is shared. */
export function addGuard(task: YamlMap, condition: string): FileEdit | undefined {
  const edits = conditionEdits(task, condition);
  return edits && { path: task.file.path, edits };
}

/** The comments above a task stay with it. Those that open a file are about the file, unless they silence a rule. */
function startWithComments({ file, end }: YamlMap, lineStart: number): number {
  const { start } = blockSpan(file, { start: lineStart, end });
  const isHeading = /^(\s|---|#.*(?!.))*$/.test(file.text.slice(0, start)) && !file.text.slice(start, lineStart).includes('ignore[');
  const at = isHeading ? lineStart : start;
  return file.text[at] === '\ufeff' ? at + 1 : at;
}

/** Adds a task beside another. `text` is its YAML without a dash, with `\n` line ends. Undefined in a list that is written in brackets. */
export function addTask(neighbour: YamlMap, text: string, where: 'before' | 'after'): FileEdit | undefined {
  const { file } = neighbour;
  const line = file.lineSpan(file.positionAt(neighbour.start).line);
  const [, indent] = /^\ufeff?( *)- +$/.exec(file.text.slice(line.start, neighbour.start)) ?? [];
  if (indent === undefined) return undefined;
  const lines = `- ${text.trimEnd().replace(/\n(?=.)/g, `\n${indent}  `)}`.replaceAll('\n', file.eol);
  const gap = file.eol + file.eol;
  const at = where === 'after' ? file.lineSpan(file.positionAt(neighbour.end).line).end : startWithComments(neighbour, line.start);
  return { path: file.path, edits: [{ start: at, end: at, text: where === 'after' ? gap + indent + lines : indent + lines + gap }] };
}

/** The `when` of a new task. */
export function whenText(conditions: readonly string[]): string {
  return conditions.length === 1 ? `when: ${conditions.join('')}` : `when:${conditions.map((each) => `\n  - ${each}`).join('')}`;
}

function unindented(text: string, depth: number): string {
  return text.replace(/\r\n?/g, '\n').replace(new RegExp(`\n {0,${depth}}`, 'g'), '\n');
}

/** An entry as written, as if its key stood in the first column, with `\n` line ends: for copying it into another task. */
export function entryText({ key, span }: YamlEntry): string {
  return unindented(key.file.slice(span), indentOf(key).length);
}

/** The same of a task, for `addTask`. */
export function taskText(task: YamlMap): string {
  return unindented(task.file.slice(task), task.file.positionAt(task.start).character);
}

export function listHolding(project: Project, task: YamlMap): YamlSeq | undefined {
  const path = nodePathAt(project.load(task.file.path)?.root, task.start);
  return path.find((step): step is YamlSeq => !isEntry(step) && step.kind === 'seq' && step.items.includes(task));
}

/** Undefined where a comment would go with it. */
export function removeTask(list: YamlSeq, task: YamlMap): FileEdit | undefined {
  const edits = removeItem(list, task);
  return edits.some((edit) => task.file.slice(edit).includes('#')) ? undefined : { path: task.file.path, edits };
}

/** Joins the edits that are to the same file. Undefined if one of them could not be made. */
export function together(...parts: readonly (FileEdit | undefined)[]): FileEdit[] | undefined {
  const byPath = new Map<string, FileEdit>();
  for (const part of parts) {
    if (!part) return undefined;
    const known = byPath.get(part.path);
    byPath.set(
      part.path,
      known && 'edits' in known && 'edits' in part ? { path: part.path, edits: [...known.edits, ...part.edits] } : part,
    );
  }
  return [...byPath.values()];
}
