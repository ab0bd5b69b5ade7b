import { TemplateError } from '../../jinja/errors';
import type { Template } from '../../jinja/template';
import { Dict, like, type Value } from '../../jinja/values';
import { templatedKeys } from '../../model/values';

// Ansible never expands a mapping's key in place. It does once `dict2items` or `keys()` has made it a value in a loop's item or a fact.

/** Down to the members of a list's items, where those filters put keys. */
const DEPTH = 2;

function holdsKey(value: Value, depth: number): boolean {
  if (typeof value === 'string') return templatedKeys.has(value);
  const members = depth === 0 ? undefined : Array.isArray(value) ? value : value instanceof Dict && !value.open ? value.members : undefined;
  return members !== undefined && members.some((member) => holdsKey(member, depth - 1));
}

/** Where `expand` returns an error in place of throwing it, the key stays as it is: a fact fails only when it is read. */
export function withKeysExpanded(value: Value, templar: { expand(key: Template): Value | TemplateError }, depth = DEPTH): Value {
  if (templatedKeys.size === 0 || !holdsKey(value, depth)) return value;
  const expanded = (member: Value): Value => withKeysExpanded(member, templar, depth - 1);
  if (Array.isArray(value)) return like(value, value.map(expanded));
  if (value instanceof Dict) return new Dict(value.entries().map(([key, member]) => [key, expanded(member)]));
  const key = typeof value === 'string' ? templatedKeys.get(value) : undefined;
  const result = key ? templar.expand(key) : value;
  return result instanceof TemplateError ? value : result;
}
