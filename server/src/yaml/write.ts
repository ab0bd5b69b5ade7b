import { isRecord } from '../base/records';
import { formatScalar } from './edit';

// Plain JSON values as YAML that Ansible reads back as the same values.

const entriesOf = (record: object): [string, unknown][] => Object.entries(record).filter(([, value]) => value !== undefined);

/** Unquoted, `<<` would merge. */
const keyText = (key: string, inFlow: boolean): string => formatScalar(key, key === '<<' ? 'double' : 'plain', inFlow);

/** On one line. `inFlow` is for a place inside `[]` or `{}`. */
export function inlineYaml(value: unknown, inFlow: boolean): string {
  if (typeof value === 'string') return formatScalar(value, 'plain', inFlow);
  if (Array.isArray(value)) return `[${value.map((item) => inlineYaml(item, true)).join(', ')}]`;
  if (isRecord(value))
    return `{${entriesOf(value)
      .map(([key, item]) => `${keyText(key, true)}: ${inlineYaml(item, true)}`)
      .join(', ')}}`;
  // YAML 1.1 takes an exponent only after a point.
  return String(value ?? null).replace(/^(-?\d+)e/, '$1.0e');
}

/** As lines from the first column, or undefined for what reads better on one line: scalars, lists of scalars, and what is empty. */
export function blockYaml(value: unknown): string | undefined {
  if (Array.isArray(value) && value.some(isRecord)) {
    return value.map((item) => `- ${(blockYaml(item) ?? inlineYaml(item, false)).replaceAll('\n', '\n  ')}`).join('\n');
  }
  const entries = isRecord(value) ? entriesOf(value) : [];
  return entries.length > 0 ? entries.map(([key, item]) => `${keyText(key, false)}:${yamlAfterKey(item)}`).join('\n') : undefined;
}

/** What follows the colon of a key in the first column. */
export function yamlAfterKey(value: unknown): string {
  const block = blockYaml(value);
  return block === undefined ? ` ${inlineYaml(value, false)}` : `\n${block}`.replaceAll('\n', '\n  ');
}
