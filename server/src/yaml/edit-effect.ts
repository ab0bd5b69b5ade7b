import { applyEdits, meet, SourceFile, type Span, type TextEdit } from '../base/source';
import type { YamlDocument, YamlMap, YamlNode, YamlScalar, YamlSeq } from './nodes';
import { parseYaml } from './parse';
import { commentsIn, itemSpan, scalarsOf } from './query';
import { sameData } from './same-data';

// Checks an edit by parsing the result: text that it does not touch must mean what it meant before.

/** `spills`: it breaks the syntax, changes data that it does not touch, or turns a comment into data. */
export type EditEffect = 'contained' | 'drops-comment' | 'spills';

/** A collection with fewer members is parsed whole. */
const MIN_MEMBERS = 8;

interface Member {
  readonly start: number;
  readonly key?: YamlScalar;
  readonly value: YamlNode;
}

function membersOf(node: YamlMap | YamlSeq): Member[] {
  return node.kind === 'map'
    ? node.written.map(({ key, value, span }) => ({ start: span.start, key, value }))
    : node.items.map((value, index) => ({ start: itemSpan(node, index).start, value }));
}

/** Whether an edit overlaps a span, or adds text right beside it on the same line. */
function changes({ start, end, text }: TextEdit, span: Span): boolean {
  if (start < span.end && span.start < end) return true;
  return (end === span.start && /[^\r\n]$/.test(text)) || (start === span.end && /^[^\r\n]/.test(text));
}

function keepsUntouched(before: YamlNode, after: YamlNode | undefined, edits: readonly TextEdit[]): boolean {
  const isTouched = (span: Span): boolean => edits.some((edit) => changes(edit, span));
  const moved = (offset: number): number =>
    edits.reduce((at, { start, end, text }) => (end <= offset ? at + text.length - (end - start) : at), offset);

  const isKept = (old: YamlNode, now: YamlNode | undefined): boolean => {
    if (old.kind === 'scalar') return isTouched(old) || (now !== undefined && sameData(old, now));
    const byStart = new Map((now?.kind === old.kind ? membersOf(now) : []).map((member) => [member.start, member]));
    if (old.kind === 'map' && now?.kind === 'map') {
      const inForce = new Set(now.entries.map(({ key }) => key.start));
      if (!old.entries.every(({ key }) => inForce.has(moved(key.start)) || isTouched(key))) return false;
    }
    return membersOf(old).every(({ start, key, value }) => {
      const twin = byStart.get(moved(start));
      if (!twin || edits.some((edit) => edit.start <= start && start < edit.end)) return isTouched(key ?? { start, end: start + 1 });
      if (key && !isKept(key, twin.key)) return false;
      const isAlias = value.start < start;
      return isAlias ? meet(twin.value, { start: moved(value.start), end: moved(value.end) }) : isKept(value, twin.value);
    });
  };
  return isKept(before, after);
}

function commentsOf({ file, root }: YamlDocument): string[] {
  return commentsIn(file, { start: 0, end: file.text.length }, root ? [root] : []).map(({ text }) => text);
}

function compare(before: YamlDocument, after: YamlDocument, edits: readonly TextEdit[]): EditEffect {
  if (after.problems.length > before.problems.length) return 'spills';
  // What the parser makes of a broken file is a guess, which a repair may well change.
  const isBroken = before.problems.some(({ kind }) => kind === 'syntax');
  if (before.root && !isBroken && !keepsUntouched(before.root, after.root, edits)) return 'spills';
  const left = commentsOf(after);
  const lost = commentsOf(before).filter((text) => left.splice(left.includes(text) ? left.indexOf(text) : left.length, 1).length === 0);
  const inData = ({ root }: YamlDocument, text: string): number =>
    scalarsOf(root).filter(({ value }) => String(value).includes(text)).length;
  if (lost.some((text) => inData(after, text) > inData(before, text))) return 'spills';
  return lost.length > 0 ? 'drops-comment' : 'contained';
}

/** The members of a long block collection that hold a range, with one neighbour on each side. `limit` is where the collection's lines end. */
function excerptAround(node: YamlNode, range: Span, limit: number): Span | undefined {
  if (node.kind === 'scalar' || node.flow || range.start < node.start) return undefined;
  const { file } = node;
  const count = node.kind === 'map' ? node.written.length : node.items.length;
  const startOf = (index: number): number => (node.kind === 'map' ? node.written[index]?.span : itemSpan(node, index))?.start ?? limit;
  const lineStart = (index: number): number => (index < count ? file.lineSpan(file.positionAt(startOf(index)).line).start : limit);
  let first = 0;
  while (first + 1 < count && startOf(first + 1) <= range.start) first++;
  let last = first;
  while (last + 1 < count && startOf(last + 1) < range.end) last++;
  const child = node.kind === 'map' ? node.written[first]?.value : node.items[first];
  const isInChild = child && first === last && startOf(first) <= child.start && range.end <= lineStart(first + 1);
  const inner = isInChild ? excerptAround(child, range, lineStart(first + 1)) : undefined;
  return inner ?? (count < MIN_MEMBERS ? undefined : { start: startOf(Math.max(first - 1, 0)), end: lineStart(last + 2) });
}

/** A quick proof from an excerpt, so that checking each of a file's many edits does not parse the whole file each time. */
function isContainedInExcerpt({ file, root }: YamlDocument, edits: readonly TextEdit[]): boolean {
  const range = { start: Math.min(...edits.map(({ start }) => start)), end: Math.max(...edits.map(({ end }) => end)) };
  const excerpt = root && excerptAround(root, range, file.text.length);
  // An alias outside the excerpt may need an anchor that is edited.
  if (!excerpt || edits.some((edit) => /(^|[\s[{,])&\w/.test(file.slice(edit)))) return false;
  const indent = file.positionAt(excerpt.start).character;
  const text = ' '.repeat(indent) + file.slice(excerpt);
  const shift = indent - excerpt.start;
  const local = edits.map((edit) => ({ start: edit.start + shift, end: edit.end + shift, text: edit.text }));
  const before = parseYaml(new SourceFile(file.path, text));
  const after = parseYaml(new SourceFile(file.path, applyEdits(text, local)));
  const [old, now] = [before.root, after.root];
  // A new key may repeat one outside the excerpt.
  const addsKey = old?.kind === 'map' && now?.kind === 'map' && now.entries.some(({ key }) => !old.entry(String(key.value)));
  return !addsKey && before.problems.every(({ kind }) => kind !== 'syntax') && compare(before, after, local) === 'contained';
}

export function effectOfEdits(document: YamlDocument, edits: readonly TextEdit[]): EditEffect {
  if (edits.length === 0 || isContainedInExcerpt(document, edits)) return 'contained';
  const { path, text } = document.file;
  return compare(document, parseYaml(new SourceFile(path, applyEdits(text, edits))), edits);
}
