import { Dict, type Value } from '../../jinja/values';

/** A value as YAML on one line. Undefined for one that is not plain data, such as a vaulted one. */
export function yamlText(value: Value): string | undefined {
  if (typeof value === 'string')
    return /^[a-z_/][\w./-]*$/i.test(value) && !/^(true|false|yes|no|on|off|null)$/i.test(value) ? value : JSON.stringify(value);
  if (value === null || typeof value !== 'object') return String(value);
  const members = Array.isArray(value)
    ? value.map(yamlText)
    : value instanceof Dict
      ? value.entries().map((entry) => entry.map(yamlText))
      : undefined;
  if (!members || members.flat().includes(undefined)) return undefined;
  return Array.isArray(value)
    ? `[${members.join(', ')}]`
    : `{${members.map((entry) => (Array.isArray(entry) ? entry.join(': ') : entry)).join(', ')}}`;
}
