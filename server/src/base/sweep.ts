import { perObject } from './cache';

// What is worked out from a file serves its own role's check and seldom the next, but would stay for as long as the file does.

/** A project that makes fewer is small, and has them all made only once. */
export const WORTH_SWEEPING = 10_000;

const sweepers: (() => void)[] = [];
let entries = 0;

/** As `perObject`, for what is large and can be made again. Call it only at the top level of a module. */
export function untilSwept<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const counted = (key: K): V => {
    entries++;
    return compute(key);
  };
  let cache = perObject(counted);
  onSweep(() => (cache = perObject(counted)));
  return (key) => cache(key);
}

export function onSweep(drop: () => void): void {
  sweepers.push(drop);
}

/** Empties all those caches together. Only between checks: within one, what they hold is compared by identity. */
export function sweep(): void {
  if (entries < WORTH_SWEEPING) return;
  entries = 0;
  for (const drop of sweepers) drop();
}
