import { SourceFile, type Location, type Span, type TextEdit } from '../base/source';
import type { YamlEntry, YamlMap, YamlNode, YamlScalar, YamlSeq } from './nodes';
import { parseYaml } from './parse';
import { itemSpan } from './query';
import { readScalarText, type Style } from './scalar-text';
import { ScalarNode } from './tree';

// Edits that change as little text as they can, so that comments, quotes and line ends stay. In the text that is passed in,
// lines end in `\n` and are indented as if the new entry or item stood in the first column.

// eslint-disable-next-line no-control-regex
const NEEDS_ESCAPE = /[\0-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/;

function escapeDouble(text: string): string {
  const hex = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).slice(1, -1).replace(new RegExp(NEEDS_ESCAPE, 'g'), hex);
}

/** What `text` reads as without quotes, if that is one whole plain scalar. */
function asPlain(text: string, inFlow: boolean): YamlScalar | undefined {
  if (text === '' || NEEDS_ESCAPE.test(text) || /^(?:---|\.\.\.)(?: |$)/.test(text)) return undefined;
  const { root, problems } = parseYaml(new SourceFile('', inFlow ? `- [${text}]` : `- ${text}`));
  const outer = root?.kind === 'seq' ? root.items[0] : undefined;
  const node = inFlow && outer?.kind === 'seq' ? outer.items[0] : outer;
  return problems.length === 0 && node?.kind === 'scalar' && node.style === 'plain' && node.file.slice(node) === text ? node : undefined;
}

function isPlainText(text: string, inFlow: boolean): boolean {
  const node = asPlain(text, inFlow);
  return node?.value === text && node.tag === undefined;
}

/** A string as a YAML scalar on one line, in the preferred style if that can hold it. `inFlow` is for a place inside `[]` or `{}`. */
export function formatScalar(text: string, preferredStyle: Style = 'plain', inFlow = false): string {
  if (preferredStyle === 'plain' && isPlainText(text, inFlow)) return text;
  const singleIsSimpler = preferredStyle !== 'double' && /["\\]/.test(text) && !text.includes("'");
  const single = (preferredStyle === 'single' || singleIsSimpler) && !NEEDS_ESCAPE.test(text);
  return single ? `'${text.replaceAll("'", "''")}'` : `"${escapeDouble(text)}"`;
}

/** Replaces a span of a scalar's string value. Where its style cannot hold the result, the scalar is written anew in quotes. */
export function replaceInScalar(scalar: YamlScalar, spanInValue: Span, text: string): TextEdit[] {
  const { file, style } = scalar;
  const { body, inFlow } = scalar instanceof ScalarNode ? scalar : { body: undefined, inFlow: true };
  const isText = typeof scalar.value === 'string' && scalar.tag !== 'date';
  const old = typeof scalar.value === 'string' ? scalar.value : file.slice(scalar);
  const value = old.slice(0, spanInValue.start) + text + old.slice(spanInValue.end);
  const { start, end } = scalar.locate(spanInValue);
  const isBlock = style === 'literal' || style === 'folded';

  let written = style === 'double' ? escapeDouble(text) : style === 'single' ? text.replaceAll("'", "''") : text;
  if (isBlock) written = text.replaceAll('\n', file.eol + ' '.repeat(body?.indent ?? 0));
  const inset = style === 'single' || style === 'double' ? 1 : 0;
  const place = body ?? { start: scalar.start + inset, end: scalar.end - inset, indent: 0 };
  const source = file.text.slice(place.start, start) + written + file.text.slice(end, place.end);
  let fits = readScalarText(source, style, { ...place, start: 0, end: source.length }, false).value === value;
  if (style !== 'double') fits &&= !NEEDS_ESCAPE.test(isBlock ? text.replaceAll('\n', '') : text);
  // The first line of a block sets its indentation.
  if (isBlock) fits &&= old.trim() !== '' && /^\s*/.exec(value)?.[0] === /^\s*/.exec(old)?.[0];
  if (style === 'plain') {
    fits &&= old !== '' && (isText ? isPlainText(value.replaceAll('\n', ' '), inFlow) : asPlain(value, inFlow) !== undefined);
  }
  if (fits) return [{ start, end, text: written }];

  const headerComment = isBlock ? (/^\S+(\s+#.*)/.exec(file.text.slice(scalar.start, lineAt(file, scalar.start).end))?.[1] ?? '') : '';
  const space = scalar.start === scalar.end ? ' ' : '';
  return [{ start: scalar.start, end: scalar.end, text: space + formatScalar(value, style, inFlow) + headerComment }];
}

function lineAt(file: SourceFile, offset: number): Span {
  const line = file.lineSpan(file.positionAt(offset).line);
  return line.start === 0 && file.text.startsWith('\ufeff') ? { start: 1, end: line.end } : line;
}

/** The spaces that put a new line in the column where `node` starts: that of a block map's keys, or of a block list's dashes. */
export function indentOf(node: Location): string {
  return node.file.text.slice(lineAt(node.file, node.start).start, node.start).replace(/[^\t]/g, ' ');
}

function startsLine(file: SourceFile, offset: number): boolean {
  return file.text.slice(lineAt(file, offset).start, offset).trim() === '';
}

/** The whole lines of an entry or item, with the last line's end and the comment lines directly above. */
export function blockSpan(file: SourceFile, span: Span): Span {
  const first = lineAt(file, span.start);
  const indent = file.slice(first).search(/\S/);
  let { start } = first;
  for (let line = file.positionAt(start).line - 1; line >= 0; line--) {
    const above = lineAt(file, file.lineSpan(line).start);
    // One that is indented further belongs to the value above, and may even be text in a block scalar.
    if ((/^\s*#/.exec(file.slice(above))?.[0].length ?? Infinity) > indent + 1) break;
    start = above.start;
  }
  return { start, end: file.lineSpan(file.positionAt(span.end).line + 1).start };
}

/** `valueText` is YAML: one that starts with `\n` is a nested block. `position` is an index in `map.written`, by default the end. */
export function addEntry(map: YamlMap, key: string, valueText: string, position = map.written.length): TextEdit[] {
  const keyText = formatScalar(key, map.flow && map.written[0]?.key.style === 'double' ? 'double' : 'plain', map.flow);
  const space = valueText === '' || valueText.startsWith('\n') ? '' : ' ';
  return insert(
    map,
    map.written.map(({ span }) => span),
    `${keyText}:${space}${valueText}`,
    position,
  );
}

/** `text` is the item's YAML, without a dash. */
export function addItem(seq: YamlSeq, text: string, position = seq.items.length): TextEdit[] {
  return insert(seq, itemSpans(seq), seq.flow ? text : `- ${text.replace(/\n(?=.)/g, '\n  ')}`, position);
}

/** Removes an entry of `map.written`, with its comments. A map that loses its last entry becomes `{}`. */
export function removeEntry(map: YamlMap, entry: YamlEntry): TextEdit[] {
  return remove(
    map,
    map.written.map(({ span }) => span),
    map.written.indexOf(entry),
  );
}

/** Removes an item, given as its node or its index, with its comments. A list that loses its last item becomes `[]`. */
export function removeItem(seq: YamlSeq, item: YamlNode | number): TextEdit[] {
  return remove(seq, itemSpans(seq), typeof item === 'number' ? item : seq.items.indexOf(item));
}

function itemSpans(seq: YamlSeq): Span[] {
  return seq.items.map((_, index) => itemSpan(seq, index));
}

function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

function insert(collection: YamlMap | YamlSeq, members: readonly Span[], text: string, position: number): TextEdit[] {
  const { file, flow } = collection;
  const [next, last] = [members[position], members.at(-1)];
  const neighbour = next ?? last;
  if (!neighbour) return [insertion(collection.start + 1, text)];
  // The `a: 1` in `[a: 1]` is a map without braces of its own.
  if (flow && members[0]?.start === collection.start) {
    const pair = file.slice(collection);
    return [{ start: collection.start, end: collection.end, text: next ? `{${text}, ${pair}}` : `{${pair}, ${text}}` }];
  }
  const ownLine = startsLine(file, neighbour.start);
  if (flow && !ownLine) return [next ? insertion(next.start, `${text}, `) : insertion(neighbour.end, `, ${text}`)];

  const indent = indentOf({ file, ...neighbour });
  const lines = text
    .replace(/\n+$/, '')
    .replace(/\n(?=.)/g, `\n${indent}`)
    .replaceAll('\n', file.eol);
  if (next && !ownLine) return [insertion(next.start, lines + file.eol + indent)];
  if (next) return [insertion(blockSpan(file, next).start, indent + lines + (flow ? ',' : '') + file.eol)];
  const lineEnd = lineAt(file, neighbour.end).end;
  const rest = file.text.slice(neighbour.end, lineEnd);
  if (!flow) return [insertion(lineEnd, file.eol + indent + lines)];
  if (/^\s*,\s*(?:#.*)?$/.test(rest)) return [insertion(lineEnd, `${file.eol}${indent}${lines},`)];
  const comment = /^\s*#.*/.exec(rest)?.[0] ?? '';
  return [{ start: neighbour.end, end: neighbour.end + comment.length, text: `,${comment}${file.eol}${indent}${lines}` }];
}

function remove(collection: YamlMap | YamlSeq, members: readonly Span[], index: number): TextEdit[] {
  const { file } = collection;
  const member = members[index];
  if (!member) return [];
  if (members.length === 1) return [empty(collection)];
  if (collection.flow) return removeFromFlow(file, member, members[index - 1], members[index + 1]);
  const lines = blockSpan(file, member);
  if (startsLine(file, member.start)) return [{ ...lines, text: '' }];
  // The member shares its line with a dash, so what follows moves up beside that.
  return [{ start: member.start, end: lines.end + file.text.slice(lines.end).search(/\S/), text: '' }];
}

function empty(collection: YamlMap | YamlSeq): TextEdit {
  const { file, start, kind, flow } = collection;
  const text = kind === 'map' ? '{}' : '[]';
  if (flow) return { start, end: collection.end, text };
  const { end } = lineAt(file, collection.end);
  if (!startsLine(file, start)) return { start, end, text };
  const above = file.text.slice(0, blockSpan(file, collection).start).trimEnd();
  if (/^[^#]*:$/.test(above.slice(lineAt(file, above.length).start))) return { start: above.length, end, text: ` ${text}` };
  // A dash may stand in its key's column, but a bracket may not.
  return { start, end, text: kind === 'seq' && above.includes(':') ? `  ${text}` : text };
}

/** Where the comma after a member of a flow collection is, if it has one. */
function commaAfter(file: SourceFile, member: Span): number | undefined {
  const gap = /(?:\s|#.*(?!.))*,/y;
  gap.lastIndex = member.end;
  return gap.test(file.text) ? gap.lastIndex - 1 : undefined;
}

function removeFromFlow(file: SourceFile, member: Span, previous: Span | undefined, next: Span | undefined): TextEdit[] {
  const comma = commaAfter(file, member);
  const end = comma === undefined ? member.end : comma + 1;
  const rest = file.text.slice(end, lineAt(file, end).end);
  // JSON allows no comma after the last member.
  const spare = comma === undefined && previous ? commaAfter(file, previous) : undefined;
  const edits = spare === undefined ? [] : [{ start: spare, end: spare + 1, text: '' }];
  if (startsLine(file, member.start) && /^\s*(?:#.*)?$/.test(rest)) {
    return [...edits, { ...blockSpan(file, { start: member.start, end }), text: '' }];
  }
  if (next && /^\s*[^\s#]/.test(rest)) return [{ start: member.start, end: end + rest.search(/\S/), text: '' }];
  let { start } = member;
  while (file.text[start - 1] === ' ') start--;
  return [...edits, { start, end, text: '' }];
}
