import { cached, perObject } from '../base/cache';
import { Unknown } from '../jinja/unknown';
import { Dict, type Value } from '../jinja/values';
import { mergeTables, type Definition, type VarTable } from './variables';

const mergesOver = perObject<Dict, WeakMap<Dict, Dict>>(() => new WeakMap());

/** `hash_behaviour = merge`. It works on values before templating, so a template that would yield a dict replaces or is replaced. */
export function mergeHashes(lower: Value | undefined, higher: Value): Value {
  if (lower instanceof Unknown && higher instanceof Dict) return new Unknown(lower.cause, { type: 'dict' });
  if (!(lower instanceof Dict) || !(higher instanceof Dict)) return higher;
  return cached(mergesOver(lower), higher, () => {
    const merged = lower.copy();
    for (const [key, value] of higher.entries()) merged.set(key, mergeHashes(lower.get(key), value));
    return merged;
  });
}

/** `higher` with its dict merged into what `lower` holds. */
export function mergedOver(lower: Value | undefined, higher: Definition): Definition {
  const { name, location, node, secret } = higher;
  const value = mergeHashes(lower, higher.value);
  return value === higher.value ? higher : { name, location, node, secret, value };
}

/** Later tables win. With `mergesHashes`, dicts of one name are merged. */
export function combineTables(tables: readonly VarTable[], mergesHashes: boolean): VarTable {
  if (!mergesHashes || tables.length <= 1) return mergeTables(tables);
  const combined = new Map<string, Definition>();
  for (const table of tables) for (const [name, definition] of table) combined.set(name, mergedOver(combined.get(name)?.value, definition));
  return combined;
}
