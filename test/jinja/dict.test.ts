import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dict } from '../../server/src/jinja/values';

test('a dict and its copies change apart from each other, as Maps do', () => {
  const keys = [...'abcdefghijklmnop'];
  const change = fc.record({ kind: fc.constantFrom('set', 'set', 'set', 'delete', 'copy'), of: fc.nat(), key: fc.constantFrom(...keys) });
  fc.assert(
    fc.property(fc.array(change, { minLength: 30, maxLength: 80 }), (changes) => {
      const pairs = [{ dict: new Dict(), map: new Map<string, number>() }];
      changes.forEach(({ kind, of, key }, value) => {
        // The latest ones are changed most, so that some grow large enough for an index.
        const { dict, map } = pairs.at(-1 - (of % Math.min(pairs.length, 2)))!;
        if (kind === 'copy') pairs.push({ dict: dict.copy(), map: new Map(map) });
        else if (kind === 'delete') expect(dict.delete(key)).toBe(map.delete(key));
        else expect(dict.set(key, value).size).toBe(map.set(key, value).size);
      });
      for (const { dict, map } of pairs) {
        expect(dict.entries()).toEqual([...map]);
        expect(keys.map((key) => dict.get(key))).toEqual(keys.map((key) => map.get(key)));
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});
