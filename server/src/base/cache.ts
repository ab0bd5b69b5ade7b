interface Store<K, V> {
  get(key: K): V | undefined;
  has(key: K): boolean;
  set(key: K, value: V): unknown;
}

/** The value stored under `key`, made and stored first if there is none. */
export function cached<K, V>(store: Store<K, V>, key: K, make: () => V): V {
  const known = store.get(key);
  if (known !== undefined || store.has(key)) return known as V;
  const made = make();
  store.set(key, made);
  return made;
}

/** Computes once for each object, and forgets with the object. */
export function perObject<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const store = new WeakMap<K, V>();
  // Not through `cached`: this is called everywhere, and would make a closure each time.
  return (key) => {
    const known = store.get(key);
    if (known !== undefined || store.has(key)) return known as V;
    const made = compute(key);
    store.set(key, made);
    return made;
  };
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
