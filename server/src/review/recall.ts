import { cached, perObject } from '../base/cache';
import { Evaluation, type Scope } from '../plan/query/scope';

const recallKeys = perObject<object, Map<string, object>>(() => new Map());

/** Computes once for all the hosts on which it reads the same values. */
export function recall<T>(scope: Scope, subject: object, purpose: string, compute: () => T): T {
  return new Evaluation(scope).recall(
    cached(recallKeys(subject), purpose, () => ({})),
    compute,
  ) as T;
}
