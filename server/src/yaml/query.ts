import { touches, type SourceFile, type Span } from '../base/source';
import type { YamlEntry, YamlNode, YamlScalar, YamlSeq } from './nodes';
import { SeqNode } from './tree';

export function stringOf(node: YamlNode | undefined): string | undefined {
  return node?.kind === 'scalar' && typeof node.value === 'string' ? node.value : undefined;
}

/** Every scalar that is a value at or below `node`, in order. Keys are left out, and one that aliases repeat comes once. */
export function scalarsOf(node: YamlNode | undefined): YamlScalar[] {
  const scalars: YamlScalar[] = [];
  const seen = new Set<YamlNode>();
  const visit = (next: YamlNode): void => {
    if (seen.has(next)) return;
    seen.add(next);
    if (next.kind === 'scalar') scalars.push(next);
    else if (next.kind === 'seq') next.items.forEach(visit);
    else for (const entry of next.entries) visit(entry.value);
  };
  if (node) visit(node);
  return scalars;
}

/** An item as written in its list: from its dash, and for an alias not where the item's node is. */
export function itemSpan(seq: YamlSeq, index: number): Span {
  const bounds = seq instanceof SeqNode ? seq.bounds : [];
  const item = seq.items[index] ?? seq;
  return { start: bounds[2 * index] ?? item.start, end: bounds[2 * index + 1] ?? item.end };
}

export type PathStep = YamlNode | YamlEntry;

export function isEntry(step: PathStep): step is YamlEntry {
  return !('kind' in step);
}

/**
 * The nodes and entries from the root down to `offset`: a map, its entry, then that entry's key or value, and so on. Blanks after
 * `key:` or `-` count as the empty value. The path ends at the entry or list where an alias stands, and is empty outside the root.
 */
export function nodePathAt(root: YamlNode | undefined, offset: number): PathStep[] {
  const path: PathStep[] = [];
  if (!root) return path;
  const { text } = root.file;
  let before = offset;
  while (text[before - 1] === ' ') before--;
  const at = text[before - 1] === ':' || text[before - 1] === '-' ? before : offset;
  const holds = (span: Span): boolean => touches(span, offset) || span.end === at;
  for (let node: YamlNode | undefined = root; node && holds(node);) {
    path.push(node);
    if (node.kind === 'map') {
      const entry: YamlEntry | undefined = node.written.findLast(({ span }) => holds(span));
      if (entry) path.push(entry);
      node = entry && (touches(entry.key, offset) ? entry.key : entry.value);
    } else node = node.kind === 'seq' ? node.items.findLast(holds) : undefined;
  }
  return path;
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
