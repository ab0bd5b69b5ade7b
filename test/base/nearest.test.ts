import { distance } from 'fastest-levenshtein';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nearest } from '../../server/src/base/nearest';

test('finds a word exactly if it is within the edits allowed', () => {
  const word = fc.stringMatching(/^[abA]{0,8}$/);
  fc.assert(
    fc.property(word, word, fc.constantFrom(0, 1, 2, Infinity), (typed, known, most) => {
      expect(nearest(typed, [known], most)).toBe(distance(typed.toLowerCase(), known.toLowerCase()) <= most ? known : undefined);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
