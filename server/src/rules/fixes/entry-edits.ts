import type { Span, SourceFile, TextEdit } from '../../base/source';
import { indentOf, removeEntry } from '../../yaml/edit';
import type { YamlEntry, YamlMap, YamlNode } from '../../yaml/nodes';
import { commentsIn } from '../../yaml/query';

/** From the start of a span's first line to the end of its last, without the line end. */
export function linesOf(file: SourceFile, { start, end }: Span): Span {
  return { start: file.lineSpan(file.positionAt(start).line).start, end: file.lineSpan(file.positionAt(end).line).end };
}

/** The comments on the lines of a span that holds these nodes. */
function commentsOnLines(file: SourceFile, span: Span, nodes: readonly YamlNode[]): string[] {
  return commentsIn(file, linesOf(file, span), nodes).map(({ text }) => text);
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
  // A comment that is indented further could become part of a block scalar above, so those below the entry move out too.
  const below = new RegExp(`(?:\\s*[\\r\\n][ \\t]{${indentOf(entry.key).length + 1},}#.*)*`, 'y');
  below.lastIndex = lines.end;
  const end = lines.end + (below.exec(file.text)?.[0].length ?? 0);
  const comments = commentsOnLines(file, { start: entry.span.start, end }, [entry.key, entry.value]);
  const text = comments.map((comment) => indentOf(entry.key) + comment + file.eol).join('');
  return [{ start: lines.start, end: file.lineSpan(file.positionAt(end).line + 1).start, text }];
}

/** Gives an entry a list as its value, in a block with the comments that the old value had. `items` are YAML, of one line each. */
export function replaceWithList(map: YamlMap, entry: YamlEntry, items: readonly string[]): TextEdit[] {
  const { file } = map;
  const { key, value, span } = entry;
  if (map.flow) return [{ start: key.end, end: span.end, text: `: [${items.join(', ')}]` }];
  const indent = file.eol + (value.kind === 'seq' && !value.flow && value.start > span.start ? indentOf(value) : `${indentOf(key)}  `);
  const [first, ...comments] = commentsOnLines(file, span, [key, value]);
  const lines = [...comments, ...items.map((item) => `- ${item}`)].map((line) => indent + line);
  return [
    {
      start: key.end,
      end: linesOf(file, span).end,
      text: `:${items.length === 0 ? ' []' : ''}${first ? ` ${first}` : ''}${lines.join('')}`,
    },
  ];
}
