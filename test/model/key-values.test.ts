import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseKeyValues } from '../../server/src/model/key-values';

test.each<[string, boolean, Record<string, string>, string]>([
  ['name=curl state=present', false, { name: 'curl', state: 'present' }, ''],
  ['a={{ n + 1 }}x b="p q" c=\'\' d=e=f', false, { a: '{{ n + 1 }}x', b: 'p q', c: '', d: 'e=f' }, ''],
  ['line="a\\tb \\d"\nk={% if x %}y{% endif %}', false, { line: 'a\tb \\d', k: '{% if x %}y{% endif %}' }, ''],
  ['file.yml name=x', false, { name: 'x' }, 'file.yml'],
  ['FOO=1 make  all chdir=/src "a b"', true, { chdir: '/src' }, 'FOO=1 make  all "a b"'],
  ['one\n  two \\\n  three\n', true, {}, 'one\n  two three\n'],
])('reads %j', (text, freeForm, pairs, rest) => {
  const result = parseKeyValues(text, freeForm);
  expect([Object.fromEntries(result.pairs.map(({ key, value }) => [key, value])), result.rest, result.error]).toEqual([
    pairs,
    rest,
    undefined,
  ]);
});

test('gives spans inside the quotes', () => {
  expect(parseKeyValues('a=1 key="x y"', false).pairs[1]).toMatchObject({
    keySpan: { start: 4, end: 7 },
    valueSpan: { start: 9, end: 12 },
  });
});

test.each([
  ["echo it's", "'"],
  ['a={{ x', '{{'],
])('refuses %j', (text, opener) => {
  expect(parseKeyValues(text, true).error).toContain(`${opener} is never closed`);
});

test('any text gives spans within it', () => {
  const text = fc.string({ unit: fc.constantFrom(...' \n\t=a"\'\\', '{{', '}}', '{%', 'chdir=', '\\x22', '\\U99999999'), maxLength: 20 });
  fc.assert(
    fc.property(text, fc.boolean(), (source, freeForm) => {
      return parseKeyValues(source, freeForm).pairs.every(
        ({ keySpan, valueSpan: { start, end } }) => keySpan.end < start && start <= end && end <= source.length,
      );
    }),
    { seed: 1, numRuns: 3000 },
  );
});
