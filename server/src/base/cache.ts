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

type Level = Map<unknown, unknown>;

/** A cache whose key has several parts, each compared by identity. It spares joining them to a text. */
export class KeyedCache<V> {
  private size = 0;
  /** By the length of the key. Each map holds those for the next part, and the last holds the values. */
  private roots: Level[] | undefined;

  /** Past `limit` values, it starts afresh. */
  constructor(private readonly limit = Infinity) {}

  get(key: readonly unknown[], make: () => V): V {
    if (!this.roots || this.size > this.limit) {
      this.roots = new Array<Level>(key.length + 1);
      this.size = 0;
    }
    const last = key.length - 1;
    let level = (this.roots[key.length] ??= new Map());
    for (let at = 0; at < last; at++) {
      let next = level.get(key[at]) as Level | undefined;
      if (!next) level.set(key[at], (next = new Map()));
      level = next;
    }
    const known = level.get(key[last]);
    if (known !== undefined || level.has(key[last])) return known as V;
    this.size++;
    const made = make();
    level.set(key[last], made);
    return made;
  }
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
