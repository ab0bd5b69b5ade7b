import { perObject } from '../../base/cache';
import type { Regex } from '../../jinja/regex';
import type { VarTable } from '../../model/variables';

interface Search {
  /** Of the table, when it was searched. A table may gain names, and never loses one. */
  readonly size: number;
  readonly names: readonly string[];
}

const searchesOf = perObject<object, WeakMap<Regex, Search>>(() => new WeakMap());

/** `varnames` searches thousands of names. Hosts share their tables, so each is searched once. */
export function namesMatching(table: VarTable | ReadonlySet<string>, pattern: Regex): readonly string[] {
  const known = searchesOf(table).get(pattern);
  if (known?.size === table.size) return known.names;
  const names = [...table.keys()].filter((name) => pattern.find(name));
  searchesOf(table).set(pattern, { size: table.size, names });
  return names;
}
