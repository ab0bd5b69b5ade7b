export function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** As `flatMap`, which V8 runs ten times as slowly. For what is done once for each host and task. */
export function collect<T, U>(items: readonly T[], partsOf: (item: T, at: number) => readonly U[]): U[] {
  const all: U[] = [];
  for (let at = 0; at < items.length; at++) for (const part of partsOf(items[at] as T, at)) all.push(part);
  return all;
}

/** One list after the other. It may be one of the two, so it must not be changed. */
export function joined<T>(first: readonly T[], second: readonly T[]): readonly T[] {
  return second.length === 0 ? first : first.length === 0 ? second : [...first, ...second];
}
