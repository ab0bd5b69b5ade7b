import { expect, test } from 'vitest';
import { KeyedCache } from '../../server/src/base/cache';

test('a KeyedCache tells keys apart by each part and by their length, and keeps undefined', () => {
  const cache = new KeyedCache<string | undefined>();
  const part = {};
  const keys = [[part], [part, undefined], [{}], [], [1], ['1']];
  const values = ['a', undefined, 'c', 'd', 'e', 'f'];
  expect(keys.map((key, index) => cache.get(key, () => values[index]))).toEqual(values);
  expect(keys.map((key) => cache.get([...key], () => 'made again'))).toEqual(values);
});

test('a KeyedCache starts afresh past its limit', () => {
  const cache = new KeyedCache<string>(2);
  for (const key of [1, 2, 3]) cache.get([key], () => 'old');
  expect(cache.get([1], () => 'new')).toBe('new');
});
