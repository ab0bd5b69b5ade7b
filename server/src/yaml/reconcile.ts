import { isRecord } from '../base/records';
import { Float } from '../base/scalars';
import type { TextEdit } from '../base/source';
import { addEntry, addItem, indentOf, removeEntry, removeItem } from './edit';
import type { YamlEntry, YamlMap, YamlNode, YamlSeq } from './nodes';
import { itemSpan } from './query';
import { blockYaml, entriesOf, inlineYaml, nodeText, Typed, yamlAfterKey } from './write';

// Edits that make a node hold another value, and touch only the entries and items that differ. A value is JSON, with `Typed` parts.

const nameOf = ({ key }: YamlEntry): string => (typeof key.value === 'string' ? key.value : key.file.slice(key));
const valueAt = (map: YamlMap, name: string): YamlEntry | undefined => map.entries.find((entry) => nameOf(entry) === name);
/** The order of keys counts only within a `Typed`. */
export function holdsValue(node: YamlNode | undefined, value: unknown): boolean {
  if (!node || value === undefined) return !node && value === undefined;
  if (value instanceof Typed) return nodeText(node, true) === nodeText(value.node, true);
  if (node.kind === 'seq')
    return Array.isArray(value) && value.length === node.items.length && node.items.every((item, at) => holdsValue(item, value[at]));
  if (node.kind === 'map') {
    const fields = isRecord(value) ? entriesOf(value) : undefined;
    return fields?.length === node.entries.length && fields.every(([name, item]) => holdsValue(valueAt(node, name)?.value, item));
  }
  const own = node.value instanceof Float ? node.value.value : typeof node.value === 'bigint' ? Number(node.value) : node.value;
  return Object.is(own, value) || own === value;
}

function replaceValue(map: YamlMap, { key, span }: YamlEntry, value: unknown): TextEdit[] {
  const { file } = map;
  const text = map.flow ? ` ${inlineYaml(value, true)}` : yamlAfterKey(value).replaceAll('\n', file.eol + indentOf(map));
  const lineEnd = file.lineSpan(file.positionAt(span.end).line).end;
  // A comment beside the key stays there, above a new block.
  const comment = text.startsWith(file.eol) ? file.text.slice(span.end, lineEnd) : '';
  return [{ start: key.end, end: span.end + comment.length, text: `:${comment}${text}` }];
}

function changeEntry(map: YamlMap, name: string, value: unknown): TextEdit[] {
  const entry = valueAt(map, name);
  if (!entry || !map.written.includes(entry))
    return addEntry(map, name, map.flow ? inlineYaml(value, true) : yamlAfterKey(value).replace(/^ /, ''));
  const isAlias = entry.value.start < entry.span.start;
  const isEmptyMap = entry.value.kind === 'map' && entry.value.entries.length === 0;
  return (isAlias || isEmptyMap ? undefined : stepTowards(entry.value, value)) ?? replaceValue(map, entry, value);
}

function stepInMap(map: YamlMap, fields: readonly (readonly [string, unknown])[]): TextEdit[] | undefined {
  const changed = fields.find(([name, item]) => !holdsValue(valueAt(map, name)?.value, item));
  if (changed) return changeEntry(map, ...changed);
  const spare = map.written.find((entry) => entry.key.value !== '<<' && !fields.some(([name]) => name === nameOf(entry)));
  return spare && removeEntry(map, spare);
}

function stepInList(list: YamlSeq, values: readonly unknown[]): TextEdit[] | undefined {
  const { items, flow } = list;
  if (items.length === 0) return undefined;
  const differing = items.findIndex((item, at) => !holdsValue(item, values[at]));
  const at = differing < 0 ? items.length : differing;
  const [item, wanted] = [items[at], values[at]];
  if (item && (wanted === undefined || items.slice(at).some((each) => holdsValue(each, wanted)))) return removeItem(list, at);
  const isReplaced = item && item.start >= itemSpan(list, at).start && !values.slice(at).some((each) => holdsValue(item, each));
  return (
    (isReplaced ? stepTowards(item, wanted) : undefined) ??
    addItem(list, (flow ? undefined : blockYaml(wanted)) ?? inlineYaml(wanted, flow), at)
  );
}

/** Undefined unless the keys are text and come out in their order when new ones are added at the end. */
function typedFields(map: YamlMap, { entries }: YamlMap): [string, Typed][] | undefined {
  const isPlain = [...map.entries, ...entries].every(({ key }) => typeof key.value === 'string' && !key.tag);
  const kept = map.entries.map(nameOf).filter((name) => entries.some((entry) => nameOf(entry) === name));
  return isPlain && kept.every((name, at) => name === entries[at]?.key.value)
    ? entries.map((entry) => [nameOf(entry), new Typed(entry.value)])
    : undefined;
}

/** One step, since the edits of two could overlap. Undefined if the node must be written anew. */
export function stepTowards(node: YamlNode, value: unknown): TextEdit[] | undefined {
  if (!(value instanceof Typed)) {
    if (node.kind === 'map') return isRecord(value) ? stepInMap(node, entriesOf(value)) : undefined;
    return node.kind === 'seq' && Array.isArray(value) ? stepInList(node, value) : undefined;
  }
  // A tag on the old collection would cover what is added to it.
  if (nodeText(node, true).includes('!unsafe')) return undefined;
  const wanted = value.node;
  if (node.kind === 'seq' && wanted.kind === 'seq')
    return stepInList(
      node,
      wanted.items.map((item) => new Typed(item)),
    );
  const fields = node.kind === 'map' && wanted.kind === 'map' ? typedFields(node, wanted) : undefined;
  return fields && node.kind === 'map' ? stepInMap(node, fields) : undefined;
}
