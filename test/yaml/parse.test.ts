import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { YamlMap, YamlNode } from '../../server/src/yaml/nodes';
import { isEntry, nodePathAt, scalarsOf, stringOf } from '../../server/src/yaml/query';
import { parse, plain } from './helpers';

describe('half-typed text', () => {
  // The text, what is underlined, a part of the message, and what is still read.
  test.each<[string, string, string, unknown]>([
    ['a: {{ x }}/bin # c\nb: 1', '{{ x }}/bin', 'quotes', { a: '{{ x }}/bin', b: 1 }],
    ["- {{ x == 'a #1' }}\n- b", "{{ x == 'a #1' }}", 'quotes', ["{{ x == 'a #1' }}", 'b']],
    ['a: {{ x\n  | y }}\nb: 1', '{{ x\n  | y }}', 'quotes', { a: '{{ x | y }}', b: 1 }],
    ['a: {{ x\nb: 1', '{{ x', 'quotes', { a: '{{ x', b: 1 }],
    ['a: [{{ x }}, b]', '{{ x }}', 'quotes', { a: ['{{ x }}', 'b'] }],
    ['a: [lib{{ x }}-dev, b]', 'lib{{ x }}-dev', 'quotes', { a: ['lib{{ x }}-dev', 'b'] }],
    ['a: { k: {{ x }} }', '{{ x }}', 'quotes', { a: { k: '{{ x }}' } }],
    ['{{ k }}: 1\nb: 2', '{{ k }}', 'quotes', { '{{ k }}': 1, b: 2 }],
    ["a: x{{ {'k': 1} }}", "x{{ {'k': 1} }}", 'quotes', { a: "x{{ {'k': 1} }}" }],
    ['name: Step: one\nb: 1', ':', 'needs quotes', { name: 'Step: one', b: 1 }],
    ['when: "x" in names\nb: 1', '"x" in names', 'starts with a quote', { when: '"x" in names', b: 1 }],
    ['when: [a] | length\nb: 1', '[a] | length', 'in quotes', { when: '[a] | length', b: 1 }],
    ['a: "{{ x\nb: "y"\n', '"{{ x', 'never closed', { a: '{{ x', b: 'y' }],
    ['a: [x, y\nb: 1', '[', 'never closed', { a: ['x', 'y'], b: 1 }],
    ['- name: x\n  whe\n  apt: y', 'whe', 'no colon', [{ name: 'x', whe: null, apt: 'y' }]],
    ['a: 1\nb:2\nc: 3', 'b:2', 'space must follow', { a: 1, 'b:2': null, c: 3 }],
    ['a:\n    b: 1\n  c: 2\nd: 3', 'c: 2', 'not in line', { a: { b: 1, c: 2 }, d: 3 }],
    ['- a: 1\n - b: 2\n- c', '-', 'not in line', [{ a: 1 }, { b: 2 }, 'c']],
    ['a: 1\n  b: 2\nc: 3', 'b:', 'indentation', { a: 1, b: 2, c: 3 }],
    ['a: 1\n- x\nc: 3', '- x', 'among keys', { a: 1, c: 3 }],
    ['- a\nb\n- c', 'b', 'needs a `- `', ['a', 'c']],
    ['a: "^\\d"', '\\d', 'backslash', { a: '^\\d' }],
    ['a: &base 1\nb: *bsae', '*bsae', '`*base`', { a: 1, b: '*bsae' }],
    ['a: 1\nb:\xa02', 'b:\xa02', 'no-break space', { a: 1, 'b:\xa02': null }],
    ['a:\n\tb: 1', '\t', 'tab', { a: { b: 1 } }],
  ])('%j', (text, underlined, message, value) => {
    const { file, root, problems } = parse(text);
    expect(problems.map((problem) => file.slice(problem))).toEqual([underlined]);
    expect(problems[0]!.message).toContain(message);
    expect(problems[0]!.kind).toBe(underlined.includes('{{') && !underlined.startsWith('"') ? 'unquoted-template' : 'syntax');
    expect(plain(root)).toEqual(value);
  });
});

test.each([
  ['a:\n  b:\n# c\n    foo\n  d: 1', { a: { b: 'foo', d: 1 } }],
  ['a:\n>-\n  p\nc: 1', { a: 'p', c: 1 }],
  ['&k key: 1\nb: *k', { key: 1, b: 'key' }],
  ['? a\n: 1\n? b', { a: 1, b: null }],
])('reads %j', (text, value) => {
  const { root, problems } = parse(text);
  expect([plain(root), problems]).toEqual([value, []]);
});

test.each([
  ['2 MB', `a: ${'é'.repeat(1_100_000)}`],
  ['100 levels', '['.repeat(5000)],
  ['100 levels', '- '.repeat(5000)],
  ['100 levels', `- &a0 x\n${Array.from({ length: 200 }, (_, n) => `- &a${n + 1} [*a${n}]\n`).join('')}`],
  ['10000 aliases', `- &a x\n${'- *a\n'.repeat(10_001)}`],
  ['1000000 values', `- &a0 x\n${Array.from({ length: 30 }, (_, n) => `- &a${n + 1} [*a${n}, *a${n}]\n`).join('')}`],
])('refuses input past the limit of %s', (limit, text) => {
  expect(parse(text)).toMatchObject({ root: undefined, problems: [{ kind: 'limit', message: expect.stringContaining(limit) }] });
});

describe('positions in scalars', () => {
  const STYLES = [
    'a: one # c',
    'a: é😀 one\n  two\n\n  three',
    "a: 'it''s one\n two'",
    'a: "\\t\\u00e9 one \\\n  two\\n\\U0001F600 three"',
    'a: |2 # c\n   one\n\n  two\nb: 1',
    'a: >-\n  one\n  two\n\n    three\n',
    '{"a": "\\"one\\" two"}',
  ];
  const SAVED = STYLES.flatMap((text) =>
    [text, text.replaceAll('\n', '\r\n'), text.replaceAll('\n', '\r'), `\ufeff${text}`].map((saved) => [saved, text]),
  );

  test.each(SAVED)('%j', (saved, clean) => {
    const { file, root, problems } = parse(saved);
    const scalar = scalarsOf(root)[0]!;
    expect([plain(root), problems]).toEqual([plain(parse(clean).root), []]);
    for (const { 0: word, index } of stringOf(scalar)!.matchAll(/one|two|three/g)) {
      const location = scalar.locate({ start: index, end: index + word.length });
      expect(file.slice(location)).toBe(word);
      expect([scalar.indexAt(location.start), scalar.indexAt(location.end)]).toEqual([index, index + word.length]);
    }
  });

  test('a span covers whole escapes', () => {
    const { file, root } = parse('"a\\u00e9b"');
    expect(file.slice(scalarsOf(root)[0]!.locate({ start: 1, end: 2 }))).toBe('\\u00e9');
  });
});

test('spans leave out anchors, tags and comments', () => {
  const { file, root } = parse('a: &x !unsafe\n  - 1 # c\n\nb: *x\nc: |\n  t\n\nd:\n');
  const { written } = root as YamlMap;
  expect(written.map(({ value }) => file.slice(value))).toEqual(['- 1', '- 1', '|\n  t', '']);
  expect(written.map(({ span }) => file.slice(span))).toEqual(['a: &x !unsafe\n  - 1', 'b: *x', 'c: |\n  t', 'd:']);
});

test.each([
  ['- a:\n    b$c: 1', 'seq map a: map bc: bc'],
  ['a: [x, y$]', 'map a: seq y'],
  ['a:\n  b: $', 'map a: map b: null'],
  ['a: &x 1\nb: *$x', 'map b:'],
])('the path at %j', (marked, path) => {
  const steps = nodePathAt(parse(marked.replace('$', '')).root, marked.indexOf('$'));
  expect(
    steps.map((step) => (isEntry(step) ? `${step.key.value}:` : step.kind === 'scalar' ? String(step.value) : step.kind)).join(' '),
  ).toBe(path);
});

test('any text gives a tree and problems that lie within it', () => {
  const pieces = fc.constantFrom(
    ...' \n\r\t:-?,[]{}#&*!|>\'"\\%a1\x02\ufeff\u2028',
    '\n  ',
    ': ',
    '- ',
    '{{',
    '}}',
    '---',
    '&a ',
    '*a',
    '<<: ',
    'k: ',
  );
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 40, size: 'max' }), (text) => {
      const { root, problems } = parse(text);
      const within = ({ start, end }: { start: number; end: number }) => start >= 0 && start <= end && end <= text.length;
      const sound = (node: YamlNode): boolean => {
        if (node.kind === 'scalar') return within(node) && within(node.locate({ start: 0, end: String(node.value).length }));
        return (
          within(node) &&
          (node.kind === 'seq' ? node.items.every(sound) : node.written.every((entry) => within(entry.span) && sound(entry.value)))
        );
      };
      return problems.every((problem) => within(problem) && !problem.message.includes('cannot read')) && (!root || sound(root));
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) },
  );
});
