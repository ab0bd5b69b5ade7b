import { spend } from './budget';
import { Template } from './template';
import { Dict, isMarker, like, OMIT, PyObject, Sequence, type Value } from './values';

/** What a value can hold, at any depth. */
export const HOLDS = { template: 1, marker: 2, omit: 4, sequence: 8, object: 16 } as const;
const UNIT = 32;
/** A smaller container is walked faster than a WeakMap is kept. */
const WORTH_KEEPING = 24;

/** The number of parts times UNIT, plus the flags. Values never change, so each container is walked once. */
const summaries = new WeakMap<object, number>();

const isLeaf = (value: Value): boolean => typeof value !== 'object' || value instanceof Template;
const isFewScalars = (value: Value[] | Dict): boolean => Array.isArray(value) && value.length < WORTH_KEEPING && value.every(isLeaf);

function summary(value: Value): number {
  if (typeof value !== 'object' || value === null) return UNIT;
  if (value instanceof Template) return UNIT + HOLDS.template;
  if (!Array.isArray(value) && !(value instanceof Dict)) {
    return UNIT + (isMarker(value) ? HOLDS.marker : value === OMIT ? HOLDS.omit : value instanceof PyObject ? HOLDS.object : 0);
  }
  let result = isFewScalars(value) ? undefined : summaries.get(value);
  if (result !== undefined) return result;
  let [size, flags] = [1, value instanceof Sequence ? HOLDS.sequence : 0];
  for (const member of Array.isArray(value) ? value : value.values()) {
    const inner = summary(member);
    size = Math.min(size + Math.floor(inner / UNIT), 2 ** 24);
    flags |= inner % UNIT;
  }
  result = size * UNIT + flags;
  if (size > WORTH_KEEPING) summaries.set(value, result);
  return result;
}

export function holds(value: Value, flags: number): boolean {
  return (summary(value) & flags) !== 0;
}

/** Shared parts count each time. */
export function sizeOf(value: Value): number {
  return Math.floor(summary(value) / UNIT);
}

/** A copy that a template may change. */
export function deepCopy(value: Value): Value {
  spend(0.1);
  if (Array.isArray(value)) return like(value, value.map(deepCopy));
  if (!(value instanceof Dict)) return value;
  const copy = new Dict(value.entries().map(([key, member]) => [key, deepCopy(member)]));
  const { open } = value;
  const get = (key: Value): Value | undefined => {
    const member = open?.get(key);
    return member === undefined ? undefined : deepCopy(member);
  };
  if (open) copy.open = { cause: open.cause, get };
  return copy;
}
