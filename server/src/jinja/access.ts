import { spend } from './budget';
import { TextCache } from './cache';
import { charactersOf, isHashable, optionalInt } from './coerce';
import { typeError, valueError } from './errors';
import { join, overCandidates } from './join';
import { methodOf } from './methods/methods';
import { isInt } from './numbers';
import type { Context } from './plugin';
import { brief, described, firstUnknown, str, touch, typeName } from './python';
import { Template } from './template';
import { derive, mayBeUndefined, memberOf, PartialList, Unknown, unmodelled } from './unknown';
import { Dict, isMarker, like, PyObject, Sequence, Undefined, type Value } from './values';

function describeMiss(container: Value, key: Value): string {
  if (container instanceof Dict) return `there is no key ${brief(key)}`;
  if (Array.isArray(container) && isInt(key)) return `a list of ${container.length} has no item ${key}`;
  return `${described(container)} has no ${brief(key)}`;
}

function missing(container: Value, key: Value): Undefined {
  return new Undefined(str(key), { container, key, message: describeMiss(container, key) });
}

/** A dict's keys and values cannot be indexed up to 2.18. */
function isIndexable(value: Value): value is Value[] {
  return Array.isArray(value) && !typeName(value).startsWith('dict_');
}

function stored(context: Context, container: Value, key: Value): Value | undefined {
  if (container instanceof Dict) {
    const value = isHashable(key) ? container.get(key) : undefined;
    return value instanceof Template ? context.resolver.resolve(value) : value;
  }
  if (!isInt(key)) return undefined;
  const items = typeof container === 'string' ? charactersOf(container) : isIndexable(container) ? container : undefined;
  return items?.at(Number(key));
}

/** Templates can reach these up to 2.18. */
const INTERNALS = ['__class__', '__len__', '__contains__', '__getitem__', '__iter__'];

function attributeOf(context: Context, container: Value, name: string): Value | undefined {
  if (container instanceof Sequence && container.fields?.includes(name)) return container[container.fields.indexOf(name)];
  if (name.startsWith('__') && !context.dialect.native && INTERNALS.includes(name)) return unmodelled(`Python's ${name}`);
  return container instanceof PyObject ? container.attribute?.(name) : methodOf(context, container, name);
}

/** `container.name`: a method wins over a key. */
export function getAttribute(context: Context, container: Value, name: string): Value {
  if (isMarker(container)) return container;
  if (container instanceof Unknown) {
    const listed = overCandidates([container], ([one = null]) => getAttribute(context, one, name));
    return listed === undefined ? memberOf(container) : listed;
  }
  let value = attributeOf(context, container, name);
  if (value === undefined) value = stored(context, container, name);
  return value === undefined ? missing(container, name) : value;
}

function unknownItem(context: Context, container: Value, key: Value, unknown: Unknown): Value {
  const listed = overCandidates([container, key], ([one = null, index = null]) => getItem(context, one, index));
  if (listed !== undefined) return listed;
  // Whoever made an open dict may know a symbolic key: `hostvars[inventory_hostname]`.
  const own = container instanceof Dict && key instanceof Unknown && key.traits.symbolic ? stored(context, container, key) : undefined;
  return own === undefined ? memberOf(unknown) : own;
}

/** `container[key]`: a key wins over a method. */
export function getItem(context: Context, container: Value, key: Value): Value {
  const plain = typeof key === 'string' && container instanceof Dict && !container.open ? container.get(key) : undefined;
  if (plain !== undefined && !(plain instanceof Template)) return plain;
  if (isMarker(container)) return container;
  if (isMarker(key)) return container instanceof Dict || context.dialect.native ? touch(key) : key;
  const unknown = container instanceof Unknown ? container : firstUnknown(key);
  if (unknown) return unknownItem(context, container, key, unknown);
  let value = stored(context, container, key);
  if (value === undefined && typeof key === 'string') value = attributeOf(context, container, key);
  return value === undefined ? missing(container, key) : value;
}

const keysInPath = new TextCache((path): Value[] => path.split('.').map((part) => (/^\d+$/.test(part) ? Number(part) : part)), 100_000);

/** Reads a path such as `stat.exists` or `tags.0`, as the `attribute` argument of a filter does. */
export function pathGetter(context: Context, path: Value, fallback: Value = null): (item: Value) => Value {
  const keys = typeof path === 'string' ? keysInPath.get(path) : path === null ? [] : [path];
  const step = (item: Value, key: Value): Value => {
    const value = getItem(context, item, key);
    if (fallback !== null && value instanceof Unknown) return orElse(value, fallback);
    return fallback !== null && value instanceof Undefined ? fallback : value;
  };
  const [only] = keys;
  return keys.length === 1 && only !== undefined ? (item) => step(item, only) : (item) => keys.reduce(step, item);
}

/** The value, or the fallback if it turns out undefined. */
export function orElse(value: Unknown, fallback: Value): Value {
  if (!mayBeUndefined(value)) return value;
  const { cause, traits } = value;
  const candidates = traits.candidates?.filter((one) => !(one instanceof Undefined));
  if (candidates) return [...candidates, fallback].reduce((a, b) => join(a, b, cause));
  if (value instanceof PartialList) return join(new PartialList(cause, value.members, value.open, value.excludes), fallback, cause);
  return join(new Unknown(cause, { ...traits, maybeUndefined: false, symbolic: false }), fallback, cause);
}

export function getSlice(container: Value, bounds: readonly Value[]): Value {
  const operands = [container, ...bounds];
  if (isMarker(container)) return container;
  bounds.forEach(touch);
  const unknown = operands.find((operand) => operand instanceof Unknown);
  if (unknown) {
    const type = typeName(container);
    return (
      overCandidates(operands, ([one = null, ...rest]) => getSlice(one, rest)) ??
      derive(unknown, type === 'str' || type === 'list' ? type : undefined)
    );
  }
  const items = typeof container === 'string' ? charactersOf(container) : isIndexable(container) ? container : undefined;
  if (items === undefined) throw typeError(`cannot slice ${described(container)}`);
  const [from, to, step = 1] = bounds.map(optionalInt);
  if (step === 0) throw valueError('the step of a slice cannot be 0');
  if (step === 1 && typeof items === 'string') return items.slice(from, to);
  const [lowest, highest] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const clamp = (bound: number): number => Math.min(highest, Math.max(lowest, bound < 0 ? bound + items.length : bound));
  const end = to === undefined ? (step > 0 ? highest : lowest) : clamp(to);
  const picked: Value[] = [];
  for (let at = from === undefined ? (step > 0 ? lowest : highest) : clamp(from); (end - at) * step > 0; at += step)
    picked.push(items[at] ?? null);
  spend(picked.length / 50);
  return Array.isArray(container) ? like(container, picked) : picked.join('');
}
