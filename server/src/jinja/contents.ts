import { spend } from './budget';
import { Template } from './template';
import { PartialList, Unknown } from './unknown';
import { Dict, isMarker, like, OMIT, PyObject, Sequence, type Value } from './values';

/** What a value can hold, at any depth. */
export const HOLDS = { template: 1, marker: 2, omit: 4, sequence: 8, object: 16 } as const;
const UNIT = 32;
const MAX_SIZE = 2 ** 24;
/** A smaller container is walked faster than a WeakMap is kept. */
const WORTH_KEEPING = 24;

/** The number of parts times UNIT, plus the flags. Values never change, so each container is walked once. */
const summaries = new WeakMap<object, number>();

function summary(value: Value): number {
  if (typeof value !== 'object' || value === null) return UNIT;
  if (Array.isArray(value)) return summaryOfAll(value, value);
  if (value instanceof Template) return UNIT + HOLDS.template;
  if (value instanceof Dict) return summaryOfAll(value, value.members);
  if (value instanceof Unknown) return sizeOfUnknown(value) * UNIT;
  return UNIT + (isMarker(value) ? HOLDS.marker : value === OMIT ? HOLDS.omit : value instanceof PyObject ? HOLDS.object : 0);
}

/** What is known of it counts, or a loop could nest it without bound. */
function sizeOfUnknown(value: Unknown): number {
  const { candidates } = value.traits;
  if (!(value instanceof PartialList)) return candidates ? Math.floor(summaryOfAll(value, candidates) / UNIT) : 1;
  const kept =
    summaries.get(value) ??
    summaryOfAll(
      value,
      value.members.map((member) => member.value),
    );
  return Math.floor(kept / UNIT);
}

function summaryOfAll(container: object, members: readonly Value[]): number {
  let mayBeKept = members.length >= WORTH_KEEPING;
  for (let at = 0; !mayBeKept && at < members.length; at++)
    mayBeKept = typeof members[at] === 'object' && !(members[at] instanceof Template);
  const kept = mayBeKept ? summaries.get(container) : undefined;
  if (kept !== undefined) return kept;
  let size = 1;
  let flags = container instanceof Sequence ? HOLDS.sequence : 0;
  for (let at = 0; at < members.length; at++) {
    const member = members[at] ?? null;
    const inner = typeof member === 'object' ? summary(member) : UNIT;
    size = Math.min(size + Math.floor(inner / UNIT), MAX_SIZE);
    flags |= inner % UNIT;
  }
  if (size > WORTH_KEEPING) summaries.set(container, size * UNIT + flags);
  return size * UNIT + flags;
}

/** For the sum of two lists that is partly known. A loop that adds one item at a time would otherwise walk all the earlier ones again. */
export function asSumOf(sum: Value, a: Value, b: Value): Value {
  if (!(sum instanceof PartialList)) return sum;
  const size = Math.min(sizeOf(a) + sizeOf(b) - 1, MAX_SIZE);
  if (size > WORTH_KEEPING) summaries.set(sum, size * UNIT);
  return sum;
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
  if (open) copy.open = { ...open, get };
  return copy;
}
