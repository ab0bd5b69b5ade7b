import { cached } from '../base/cache';
import { LIMITS } from '../base/limits';
import { slotOf } from './keys';
import { Unknown, type Cause } from './unknown';
import type { Dict, OpenKeys, Value } from './values';

/** For a dict that may have any other key. */
export function anyKeys(cause: Cause): OpenKeys {
  return { cause, get: () => new Unknown(cause, { maybeUndefined: true }) };
}

/**
 * The unstored keys of a dict that is made from others. A loop that may or may not add to a dict asks the one before it twice in each
 * round, so answers are kept, and a long chain is not followed.
 */
export function keysDerivedFrom(sources: readonly Dict[], cause: Cause, get: OpenKeys['get']): OpenKeys {
  const depth = 1 + Math.max(...sources.map(({ open }) => open?.depth ?? 0));
  if (depth > LIMITS.expressionDepth) return anyKeys(cause);
  const answers = new Map<unknown, Value | undefined>();
  return { cause, depth, get: (key) => cached(answers, slotOf(key), () => get(key)) };
}
