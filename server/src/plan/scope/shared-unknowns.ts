import { cached, perObject } from '../../base/cache';
import { join } from '../../jinja/join';
import { Unknown, type Cause } from '../../jinja/unknown';
import { Dict, Undefined, type Value } from '../../jinja/values';
import { hasTemplates } from '../../model/values';
import type { Definition } from '../../model/variables';

// Outcomes are recalled by the identity of what they read, so equal unknowns on different hosts must be one object.

const MAX_SHARED = 10_000;
const unknowns = new Map<string, Unknown>();

/** A value of which nothing is known, not even that it is defined. */
export const anything = perObject((cause: Cause): Unknown => {
  if (cause.task) return new Unknown(cause, { maybeUndefined: true });
  if (unknowns.size > MAX_SHARED) unknowns.clear();
  return cached(unknowns, `${cause.kind} ${cause.variable} ${cause.text}`, () => new Unknown(cause, { maybeUndefined: true }));
});

const MAX_JOINS = 256;
const joinsOf = perObject<Unknown, Map<Value, Map<Value, Value>>>(() => new Map());

/** A value that was perhaps assigned, over what holds otherwise. */
export function perhapsAssigned({ name, value }: Definition, otherwise: Value | undefined, doubt: Cause): Value {
  if (value === otherwise || (value instanceof Unknown && isAlike(value, otherwise))) return value;
  const any = anything(doubt);
  const byValue = joinsOf(any);
  if (byValue.size > MAX_JOINS) byValue.clear();
  const key = otherwise === undefined ? `\0${name}` : otherwise;
  const known = byValue.get(value)?.get(key);
  if (known !== undefined) return known;
  if (hasTemplates(value) || hasTemplates(otherwise ?? null)) return any;
  const joins = cached(byValue, value, () => new Map<Value, Value>());
  if (joins.size > MAX_JOINS) joins.clear();
  return cached(joins, key, () => join(value, otherwise === undefined ? new Undefined(name) : otherwise, doubt));
}

const isPlain = (value: Unknown): boolean => value.constructor === Unknown && !value.traits.symbolic && !value.traits.candidates;

function isLikeUnknown(a: Unknown, b: Unknown): boolean {
  const [one, other] = [a.traits, b.traits];
  if (one.type !== other.type || one.maybeUndefined !== other.maybeUndefined || one.truthy !== other.truthy) return false;
  return isPlain(a) && isPlain(b) && a.cause.text === b.cause.text && one.bounds?.join() === other.bounds?.join();
}

function areAlike(a: readonly Value[], b: readonly Value[]): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at] && !isAlike(a[at], b[at])) return false;
  return true;
}

/** Whether one value can stand for another, though each has unknowns of its own. */
export function isAlike(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b || typeof a !== 'object') return a === b;
  if (Array.isArray(a)) return Array.isArray(b) && a.constructor === b.constructor && areAlike(a, b);
  if (a instanceof Dict) return b instanceof Dict && a.open === b.open && areAlike(a.members, b.members) && areAlike(a.keys(), b.keys());
  return a instanceof Unknown && b instanceof Unknown && isLikeUnknown(a, b);
}

export function inputCause(name: string): Cause {
  const text = name === 'ansible_facts' ? 'facts, which nothing has gathered' : `${name}, which nothing defines`;
  return { kind: 'input', text, variable: name };
}

const namesakes = new Map<string, Unknown>();

/** `namespace` and `query` are functions until the user sets them, which is what code that does not call them expects. */
export const namesakeOf = (name: string): Unknown => cached(namesakes, name, () => new Unknown(inputCause(name)));

/** Whether a read found only the function of that name, as every call of one does. */
export const isNamesake = (name: string, raw: Value | undefined): boolean => raw instanceof Unknown && namesakes.get(name) === raw;
