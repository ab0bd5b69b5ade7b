import type { Span, SourceFile, TextEdit } from '../../base/source';
import { indentOf, removeEntry } from '../../yaml/edit';
import type { YamlEntry, YamlMap, YamlNode } from '../../yaml/nodes';
import { scalarsOf } from '../../yaml/query';

/** From the start of a span's first line to the end of its last, without the line end. */
export function linesOf(file: SourceFile, { start, end }: Span): Span {
  return { start: file.lineSpan(file.positionAt(start).line).start, end: file.lineSpan(file.positionAt(end).line).end };
}

/** The comments on the lines of a span that holds these nodes. */
export function commentsIn(file: SourceFile, span: Span, nodes: readonly YamlNode[]): string[] {
  const scalars = nodes.flatMap(scalarsOf);
  const { start, end } = linesOf(file, span);
  const comments: string[] = [];
  const hash = /(?<=^|\s)#/gm;
  const text = file.text.slice(start, end);
  for (let match = hash.exec(text); match; match = hash.exec(text)) {
    const at = start + match.index;
    if (scalars.some((scalar) => scalar.start <= at && at < scalar.end)) continue;
    const comment = /.*/.exec(text.slice(match.index))?.[0] ?? '';
    comments.push(comment.trimEnd());
    hash.lastIndex = match.index + comment.length;
  }
  return comments;
}

/** Whether an entry has an anchor or is an alias, so that changing it would change another place. */
export function isShared({ key, value, span }: YamlEntry): boolean {
  return value.start < span.start || /(^|[\s[{,])&[\w-]+(\s|$)/.test(key.file.slice(span));
}

/** Removes an entry and leaves its comments where it stood. */
export function removeKeepingComments(map: YamlMap, entry: YamlEntry): TextEdit[] {
  const { file } = map;
  const lines = linesOf(file, entry.span);
  if (map.flow || file.text.slice(lines.start, entry.span.start).trim() !== '') return removeEntry(map, entry);
  const comments = commentsIn(file, entry.span, [entry.key, entry.value]).map((comment) => indentOf(entry.key) + comment + file.eol);
  return [{ start: lines.start, end: file.lineSpan(file.positionAt(lines.end).line + 1).start, text: comments.join('') }];
}

/** Gives an entry a list as its value, in a block with the comments that the old value had. `items` are YAML, of one line each. */
export function replaceWithList(map: YamlMap, entry: YamlEntry, items: readonly string[]): TextEdit[] {
  const { file } = map;
  const { key, value, span } = entry;
  if (map.flow) return [{ start: key.end, end: span.end, text: `: [${items.join(', ')}]` }];
  const indent = file.eol + (value.kind === 'seq' && !value.flow && value.start > span.start ? indentOf(value) : `${indentOf(key)}  `);
  const [first, ...comments] = commentsIn(file, span, [key, value]);
  const lines = [...comments, ...items.map((item) => `- ${item}`)].map((line) => indent + line);
  return [{ start: key.end, end: linesOf(file, span).end, text: `:${items.length === 0 ? ' []' : ''}${first ? ` ${first}` : ''}${lines.join('')}` }];
}
