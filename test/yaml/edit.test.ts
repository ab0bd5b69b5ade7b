import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits, type TextEdit } from '../../server/src/base/source';
import { addEntry, addItem, blockSpan, formatScalar, indentOf, removeEntry, removeItem, replaceInScalar } from '../../server/src/yaml/edit';
import type { YamlMap, YamlNode, YamlSeq } from '../../server/src/yaml/nodes';
import { scalarsOf } from '../../server/src/yaml/query';
import { parse, plain } from './helpers';

/** Edits the node under the key `a`, or the first item, with both kinds of line end. */
function check(before: string, after: string, edit: (node: YamlNode) => TextEdit[]) {
  for (const eol of before.includes('\n') ? ['\n', '\r\n'] : ['\n']) {
    const { file, root } = parse(before.replaceAll('\n', eol));
    const result = applyEdits(file.text, edit(root!.kind === 'map' ? root!.get('a')! : (root as YamlSeq).items[0]!));
    expect(result).toBe(after.replaceAll('\n', eol));
    expect(parse(result).problems).toEqual([]);
  }
}

test.each([
  ['a: x == OLD # c', "'y'", "a: x == 'y' # c"],
  ['a: OLD in x # c', "'y'", 'a: "\'y\' in x" # c'],
  ['a: OLD', 'yes', 'a: "yes"'],
  ['a: x OLD', '{{ y }}', 'a: x {{ y }}'],
  ['a: [x OLD]', '{{ y }}', 'a: ["x {{ y }}"]'],
  ["a: 'x OLD'", "'y'", "a: 'x ''y'''"],
  ['a: "x\n  OLD"', '"\\', 'a: "x\n  \\"\\\\"'],
  ['a: | # c\n  x OLD\n', 'p\nq', 'a: | # c\n  x p\n  q\n'],
  ['a: >- # c\n  OLD\n', ' p', 'a: " p" # c\n'],
])('replaces in %j with %j', (before, text, after) => {
  check(before, after, (node) => {
    const scalar = scalarsOf(node)[0]!;
    const start = String(scalar.value).indexOf('OLD');
    return replaceInScalar(scalar, { start, end: start + 3 }, text);
  });
});

test('a replacement always gives the value that was asked for', () => {
  const text = fc.string({ unit: fc.constantFrom(...' \n\t:#-,[{\'"\\|&*1xé'), maxLength: 4 });
  const sources = fc.constantFrom(
    'a: x y',
    'a: x\n  y\n\n  z',
    "a: 'x''\n  y'",
    'a: "x\\n \\\n y"',
    'a: |\n  x\n   y',
    'a: >-\n  x\n  y',
    'a: [x y]',
  );
  fc.assert(
    fc.property(sources, fc.nat(6), fc.nat(3), text, (source, from, length, inserted) => {
      const { file, root } = parse(`${source}\nb: 1\n`);
      const scalar = scalarsOf(root)[0]!;
      const value = String(scalar.value);
      const [start, end] = [Math.min(from, value.length), Math.min(from + length, value.length)];
      const result = parse(applyEdits(file.text, replaceInScalar(scalar, { start, end }, inserted)));
      expect([scalarsOf(result.root).map(plain), result.problems]).toEqual([[value.slice(0, start) + inserted + value.slice(end), 1], []]);
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 2000) },
  );
});

test('quotes only what needs it', () => {
  expect(['g++', '8.10', '', '{{ x }}', '\\d: 1', 'a\nb', '2024-01-01'].map((text) => formatScalar(text))).toEqual([
    'g++',
    '"8.10"',
    '""',
    '"{{ x }}"',
    "'\\d: 1'",
    '"a\\nb"',
    '"2024-01-01"',
  ]);
});

test.each<[string, string, number | undefined, string]>([
  ['a:\n  x: 1 # c\nb: 2', '1', undefined, 'a:\n  x: 1 # c\n  k: 1\nb: 2'],
  ['a:\n  # on x\n  x: 1\n', '\n  - p', 0, 'a:\n  k:\n    - p\n  # on x\n  x: 1\n'],
  ['- x: 1\n', '1', 0, '- k: 1\n  x: 1\n'],
  ['a: {}', '1', undefined, 'a: {k: 1}'],
  ['a: { x: 1 }', '1', undefined, 'a: { x: 1, k: 1 }'],
  ['{"a": {\n  "x": 1\n}}', '1', undefined, '{"a": {\n  "x": 1,\n  "k": 1\n}}'],
])('adds an entry to %j', (before, value, position, after) =>
  check(before, after, (node) => addEntry(node as YamlMap, 'k', value, position)),
);

test.each([
  ['x: &x 1\na:\n- *x\n', 'p: 1\nq: 2', 'x: &x 1\na:\n- *x\n- p: 1\n  q: 2\n'],
  ['a: [x]', 'y', 'a: [x, y]'],
  ['a: [\n  x, # c\n]', 'y', 'a: [\n  x, # c\n  y,\n]'],
])('adds an item to %j', (before, text, after) => check(before, after, (node) => addItem(node as YamlSeq, text)));

test.each<[string, number, string]>([
  ['a:\n  x: |\n    # text\n  # on y\n  y: 2 # c\nb: 1', 1, 'a:\n  x: |\n    # text\nb: 1'],
  ['- x: 1\n  y: 2\n', 0, '- y: 2\n'],
  ['a:\n  x: 1\nb: 1', 0, 'a: {}\nb: 1'],
  ['a:\n- x\nb: 1', 0, 'a: []\nb: 1'],
  ['a: # c\n- x\nb: 1', 0, 'a: # c\n  []\nb: 1'],
  ['a:\n  - x\n  - y\n', 0, 'a:\n  - y\n'],
  ['a: [x, y, z]', 1, 'a: [x, z]'],
  ['a: { x: 1, y: 2 }', 1, 'a: { x: 1 }'],
  ['a: [\n  x, # on x\n  y # on y\n]', 1, 'a: [\n  x # on x\n]'],
])('removes from %j', (before, index, after) => {
  check(before, after, (node) => (node.kind === 'map' ? removeEntry(node, node.written[index]!) : removeItem(node as YamlSeq, index)));
});

test('finds the lines and the column of an item', () => {
  const { file, root } = parse('\ufeff# top\n\n# on it\n- a: 1\n  b: 2 # c\n- c\n');
  const item = (root as YamlSeq).items[0]!;
  expect([file.slice(blockSpan(file, item)), indentOf(item)]).toEqual(['# on it\n- a: 1\n  b: 2 # c\n', '  ']);
});
