import { Template } from '../jinja/template';
import { Dict, OMIT, type Value } from '../jinja/values';
import { isDefaultFilter, soleExpression } from '../model/expressions';
import type { Provenance } from '../plan/query/provenance';
import { expandQuietly, isUsersLevel, type Scope } from '../plan/query/scope';

const ASKS_FOR_A_VALUE = /^(<[^<>]+>|(change|replace|set)[ _-]?(me|this)(\b.*|_.*)?|todo|fixme|tbd)$/i;

export function isEmpty(value: Value): boolean {
  return value === null || value === '' || (Array.isArray(value) && value.length === 0) || (value instanceof Dict && value.size === 0);
}

export function isBlank(value: Value | undefined): boolean {
  return value === undefined || isEmpty(value) || (typeof value === 'string' && ASKS_FOR_A_VALUE.test(value));
}

function isPlaceholder(value: Value | undefined): boolean {
  return isBlank(value) || value === false || (value instanceof Dict && value.values().some(isPlaceholder));
}

/** Whether a variable's value comes from a place that users override. */
export function isUsers(scope: Scope, name: string): boolean {
  const level = scope.binding(name)?.level;
  return isUsersLevel(level) || level === 'assumed';
}

/** Whether a value is `{{ input | default(...) }}`, and nothing defines the input. */
function fallsBack(scope: Scope, raw: Value | undefined): boolean {
  const node = raw instanceof Template ? soleExpression(raw, false) : undefined;
  if (node?.kind !== 'filter' || !isDefaultFilter(node.name)) return false;
  return node.input.kind === 'name' && !scope.defines(node.input.name);
}

/** Whether a variable is left empty for the user to fill: as a default, as a blank in a vars file, or as a part of a fact. */
export function isLeftToFill(scope: Scope, name: string): boolean {
  const raw = scope.find(name);
  const level = scope.binding(name)?.level;
  if (level === 'include_vars' || level === 'vars file' || (level === 'play var' && raw === null)) return raw === null;
  // A parameter of the call replaces a role's var.
  if (level === 'role var') return !scope.frame.play && isBlank(raw);
  if (level === 'set_fact') return raw instanceof Dict && !raw.open && isPlaceholder(raw);
  // From 2.19, `with_items` makes one item of an empty mapping.
  if (level === 'loop') return raw instanceof Dict && isEmpty(raw);
  if (!isUsers(scope, name)) return false;
  if (isPlaceholder(raw)) return true;
  // `{{ input | default({}) }}` is as empty as `{}`. A derived `false` is an answer.
  const value = expandQuietly(scope, raw);
  return value === OMIT || (value instanceof Dict && value.size === 0) || (isBlank(value ?? false) && fallsBack(scope, raw));
}

/** Whether a value was made from an option that has none until the user gives it one. */
export function readsUnsetOption(scope: Scope, { options }: Provenance): boolean {
  return [...options].some((name) => {
    const value = isUsers(scope, name) ? expandQuietly(scope, scope.find(name)) : undefined;
    return value === null || value === OMIT;
  });
}
