import { expect, test } from 'vitest';
import { sweep, untilSwept } from '../../server/src/base/sweep';
import { sweepNow } from '../support/sweep';

const made = untilSwept((key: object) => [key]);

test('a value is made once, until a sweep that has enough to drop', () => {
  // Earlier tests may have filled the caches.
  sweepNow();
  const key = {};
  const first = made(key);
  sweep();
  expect(made(key)).toBe(first);
  sweepNow();
  expect(made(key)).not.toBe(first);
});
