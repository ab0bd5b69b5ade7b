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

interface Branch<V> {
  next: Map<unknown, Branch<V>> | undefined;
  leaf: { readonly value: V } | undefined;
}

/** A cache whose key has several parts, each compared by identity. It spares joining them to a text. */
export class KeyedCache<V> {
  private size = 0;
  private root: Branch<V> | undefined;

  /** Past `limit` values, it starts afresh. */
  constructor(private readonly limit = Infinity) {}

  get(key: readonly unknown[], make: () => V): V {
    if (!this.root || this.size > this.limit) {
      this.root = { next: undefined, leaf: undefined };
      this.size = 0;
    }
    let branch = this.root;
    for (let at = 0; at < key.length; at++) {
      const branches = (branch.next ??= new Map<unknown, Branch<V>>());
      let next = branches.get(key[at]);
      if (!next) branches.set(key[at], (next = { next: undefined, leaf: undefined }));
      branch = next;
    }
    if (branch.leaf) return branch.leaf.value;
    this.size++;
    return (branch.leaf = { value: make() }).value;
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
