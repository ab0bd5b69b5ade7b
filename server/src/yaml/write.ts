import { isRecord } from '../base/records';
import { Float } from '../base/scalars';
import { formatScalar } from './edit';
import type { YamlNode, YamlScalar } from './nodes';

// Values as YAML that Ansible reads back as the same values.

/** A value as YAML gave it. JSON would lose the point of `8.0`, the last digits of a large integer, tags, and the types and order of keys. */
export class Typed {
  constructor(readonly node: YamlNode) {}
}

/** YAML 1.1 takes an exponent only after a point. */
const numberText = (value: number): string => String(value).replace(/^(-?\d+)e/, '$1.0e');

export function floatText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? '.nan' : value > 0 ? '.inf' : '-.inf';
  return Object.is(value, -0) ? '-0.0' : numberText(value).replace(/^-?\d+$/, '$&.0');
}

function scalarText({ value, tag }: YamlScalar, inFlow: boolean): string {
  if (typeof value !== 'string') return value instanceof Float ? floatText(value.value) : String(value);
  if (tag === 'date') return value;
  return tag ? `${tag === 'binary' ? '!!' : '!'}${tag} ${formatScalar(value, 'double')}` : keyText(value, inFlow);
}

/** On one line. Equal values give equal text, however they were written. */
export function nodeText(node: YamlNode, inFlow: boolean): string {
  if (node.kind === 'scalar') return scalarText(node, inFlow);
  if (node.kind === 'seq') return `[${node.items.map((item) => nodeText(item, true)).join(', ')}]`;
  return `{${node.entries.map(({ key, value }) => `${scalarText(key, true)}: ${nodeText(value, true)}`).join(', ')}}`;
}

export const entriesOf = (record: object): [string, unknown][] => Object.entries(record).filter(([, value]) => value !== undefined);

/** Unquoted, `<<` would merge. */
const keyText = (key: string, inFlow: boolean): string => formatScalar(key, key === '<<' ? 'double' : 'plain', inFlow);

/** On one line. `inFlow` is for a place inside `[]` or `{}`. */
export function inlineYaml(value: unknown, inFlow: boolean): string {
  if (value instanceof Typed) return nodeText(value.node, inFlow);
  if (typeof value === 'string') return formatScalar(value, 'plain', inFlow);
  if (Array.isArray(value)) return `[${value.map((item) => inlineYaml(item, true)).join(', ')}]`;
  if (isRecord(value))
    return `{${entriesOf(value)
      .map(([key, item]) => `${keyText(key, true)}: ${inlineYaml(item, true)}`)
      .join(', ')}}`;
  return typeof value === 'number' ? numberText(value) : String(value ?? null);
}

/** As lines from the first column, or undefined for what reads better on one line: scalars, lists of scalars, and what is empty. */
export function blockYaml(value: unknown): string | undefined {
  if (Array.isArray(value) && value.some((item) => isRecord(item) && !(item instanceof Typed))) {
    return value.map((item) => `- ${(blockYaml(item) ?? inlineYaml(item, false)).replaceAll('\n', '\n  ')}`).join('\n');
  }
  const entries = isRecord(value) && !(value instanceof Typed) ? entriesOf(value) : [];
  return entries.length > 0 ? entries.map(([key, item]) => `${keyText(key, false)}:${yamlAfterKey(item)}`).join('\n') : undefined;
}

/** What follows the colon of a key in the first column. */
export function yamlAfterKey(value: unknown): string {
  const block = blockYaml(value);
  return block === undefined ? ` ${inlineYaml(value, false)}` : `\n${block}`.replaceAll('\n', '\n  ');
}
