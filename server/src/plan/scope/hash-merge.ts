import { cached, perObject } from '../../base/cache';
import { Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';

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
