import type { CompareOperator } from './ast';
import { spend } from './budget';
import { decided, keyOf, known } from './coerce';
import { typeError } from './errors';
import { overCandidates } from './join';
import { exact, isNumeric } from './numbers';
import { listingHolds, listingOf } from './partial';
import { described, equals, firstUnknown, not, OMIT_TEXT, touch, typeName, unknownTruth, type Truth } from './python';
import { mayBeUndefined, PartialList, Unknown } from './unknown';
import { Dict, OMIT, PyObject, Undefined, type Value } from './values';

function sign<T>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : a == b ? 0 : NaN;
}

/** Negative if `a` comes first. Throws as the functions of coerce.ts do. */
export function order(a: Value, b: Value): number {
  if (typeof a === 'string' && typeof b === 'string') return sign(a, b);
  known(a);
  known(b);
  if (isNumeric(a) && isNumeric(b)) return sign(exact(a), exact(b));
  if (typeName(a) === typeName(b)) {
    if (a instanceof PyObject && b instanceof PyObject && a.ordinal) return sign(a.ordinal(), b.ordinal?.());
    if (Array.isArray(a) && Array.isArray(b)) {
      const at = a.findIndex((item, index) => index < b.length && !decided(equals(item, b[index] ?? null)));
      return at < 0 ? a.length - b.length : order(a[at] ?? null, b[at] ?? null);
    }
  }
  throw typeError(`cannot compare ${described(a)} with ${described(b)}`);
}

function hasKey(dict: Dict, key: Value): Truth {
  if (dict.has(key)) return true;
  const unknown = Array.isArray(key) ? firstUnknown(key) : undefined;
  if (unknown) return unknownTruth(unknown);
  if (key instanceof Unknown && !(key.traits.symbolic && dict.open)) return dict.size === 0 && !dict.open ? false : unknownTruth(key);
  const value = dict.get(key instanceof Unknown ? key : keyOf(key));
  if (value === undefined && key instanceof Unknown) return unknownTruth(key);
  if (value instanceof Unknown && mayBeUndefined(value)) return unknownTruth(value.cause);
  return value !== undefined && !(value instanceof Undefined);
}

/** Python's `item in container`. */
export function contains(container: Value, item: Value): Truth {
  touch(container);
  if (Array.isArray(container)) {
    spend(container.length / 50);
    if (typeof item === 'string' && container.every((member) => typeof member === 'string')) return container.includes(item);
    return listingHolds(listingOf(container), item);
  }
  if (container instanceof PartialList) return listingHolds(listingOf(container), item);
  if (container instanceof Unknown) return unknownTruth(container);
  if (container instanceof Dict) return hasKey(container, touch(item));
  if (container === OMIT) return contains(OMIT_TEXT, item);
  if (typeof container !== 'string') throw typeError(`cannot look for anything in ${described(container)}`);
  if (item instanceof Unknown) return unknownTruth(item);
  if (typeof touch(item) !== 'string' && item !== OMIT) throw typeError(`cannot look for ${described(item)} in a string`);
  return typeof item === 'string' && container.includes(item);
}

function boundsOf(value: Value): readonly [number, number] | undefined {
  if (value instanceof Unknown) return mayBeUndefined(value) ? undefined : value.traits.bounds;
  return typeof value === 'number' ? [value, value] : undefined;
}

function holds(operator: CompareOperator, difference: number): boolean {
  return operator === '<' ? difference < 0 : operator === '<=' ? difference <= 0 : operator === '>' ? difference > 0 : difference >= 0;
}

function ordered(operator: CompareOperator, a: Value, b: Value): Truth {
  touch(a);
  touch(b);
  const unknown = a instanceof Unknown ? a : b instanceof Unknown ? b : undefined;
  if (unknown) {
    const [left, right] = [boundsOf(a), boundsOf(b)];
    const least = left && right && holds(operator, left[0] - right[1]);
    return left && right && least === holds(operator, left[1] - right[0]) ? least : unknownTruth(unknown);
  }
  try {
    return holds(operator, order(a, b));
  } catch (error) {
    if (error instanceof Unknown) return unknownTruth(error);
    throw error;
  }
}

export function compare(operator: CompareOperator, a: Value, b: Value): Truth {
  if (a instanceof Unknown || b instanceof Unknown) {
    const result = overCandidates([a, b], ([left = null, right = null]) => compare(operator, left, right));
    if (typeof result === 'boolean') return result;
    if (result instanceof Unknown) return unknownTruth(result);
  }
  switch (operator) {
    case '==':
      return equals(a, b);
    case '!=':
      return not(equals(a, b));
    case 'in':
      return contains(b, a);
    case 'not in':
      return not(contains(b, a));
    default:
      return ordered(operator, a, b);
  }
}
