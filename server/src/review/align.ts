import type * as Diff from 'diff';
import { groupBy } from '../base/cache';

/** One side is absent for an item that only the other list has. */
export interface Pair<T> {
  readonly before: T | undefined;
  readonly after: T | undefined;
}

export const diffLibrary = (): typeof Diff => require('diff') as typeof Diff;

/** The items of the longest common subsequence. */
function inOrder<T>(before: readonly T[], after: readonly T[], keyOf: (item: T) => string): [T, T][] {
  const numbers = new Map<string, number>();
  const numbered = (items: readonly T[]): number[] =>
    items.map(keyOf).map((key) => numbers.get(key) ?? (numbers.set(key, numbers.size), numbers.size - 1));
  const [old, current] = [numbered(before), numbered(after)];
  // Items that only one side has are left out first, since the search takes time by the number of differences.
  const shared = (items: readonly T[], keys: readonly number[], others: ReadonlySet<number>): [T[], number[]] => [
    items.filter((_, at) => others.has(keys[at] ?? -1)),
    keys.filter((key) => others.has(key)),
  ];
  const [[oldItems, oldKeys], [newItems, newKeys]] = [shared(before, old, new Set(current)), shared(after, current, new Set(old))];
  const pairs: [T, T][] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of diffLibrary().diffArrays(oldKeys, newKeys)) {
    if (!added && !removed) for (let at = 0; at < count; at++) pairs.push([oldItems[oldAt + at] as T, newItems[newAt + at] as T]);
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return pairs;
}

/**
 * Pairs the items of two lists, in the order of the second and then what is gone. Each key, from the strictest, pairs the items that are
 * left: first those that keep their order, then any.
 */
export function align<T>(before: readonly T[], after: readonly T[], keys: readonly ((item: T) => string)[]): Pair<T>[] {
  const twins = new Map<T, T>();
  const gone = new Set(before);
  const pair = (old: T, current: T): void => void (twins.set(current, old), gone.delete(old));
  const left = (): T[] => after.filter((item) => !twins.has(item));
  for (const keyOf of keys) {
    if (gone.size === 0 || twins.size === after.length) break;
    for (const [old, current] of inOrder([...gone], left(), keyOf)) pair(old, current);
    const spare = groupBy(gone, keyOf);
    for (const current of left()) {
      const old = spare.get(keyOf(current))?.shift();
      if (old !== undefined) pair(old, current);
    }
  }
  return [
    ...after.map((item) => ({ before: twins.get(item), after: item })),
    ...[...gone].map((item) => ({ before: item, after: undefined })),
  ];
}

/** The fewest pairs that must be moved to turn the order of `before` into that of `pairs`. */
export function outOfOrder<T>(pairs: readonly Pair<T>[], before: readonly T[]): Set<Pair<T>> {
  const places = new Map(before.map((item, at) => [item, at]));
  const placeOf = (pair: Pair<T>): number => places.get(pair.before as T) ?? -1;
  const sorted = [...pairs].sort((a, b) => placeOf(a) - placeOf(b));
  if (sorted.every((pair, at) => pair === pairs[at])) return new Set();
  const kept = new Set(inOrder(sorted, pairs, (pair) => String(placeOf(pair))).map(([pair]) => pair));
  return new Set(pairs.filter((pair) => !kept.has(pair)));
}
