import { expect, test } from 'vitest';
import { extentOf, type BinaryExpr } from '../../server/src/jinja/ast';
import { parseCondition, parseTemplate } from '../../server/src/jinja/parser';
import { freeNames, rootsOf, walk } from '../../server/src/jinja/walk';

const parse = (source: string) => (/\{[{%]/.test(source) ? parseTemplate(source) : parseCondition(source));

test.each([
  ['{{ ansible_facts. }}', 'output attribute name', '}}', "Expected a name after '.', but found '}}'."],
  ['x | ', 'filter name', '|', "Expected a filter's name after this."],
  ["a == 'Red", 'compare name literal', "'Red", "This string has no closing '."],
  ["{{ a in ['x', }} b", 'output compare name list literal missing text', '}}', "Expected an expression, but found '}}'."],
  ['a = 1', 'name', '=', "Expected an operator or the end, but found '='. Compare with '=='."],
  ['{% if a %}{{ b }}', 'if name output name', 'if', "This has no '{% endif %}'."],
  ['{% for a in b %}{% if a %}{% endfor %}', 'for name name if name', 'if', "This has no '{% endif %}'."],
  ['{% cycle a %}x', 'text', 'cycle', "There is no 'cycle' statement."],
])('%s keeps its tree, with one error', (source, kinds, place, message) => {
  const parsed = parse(source);
  const found: string[] = [];
  walk(rootsOf(parsed), (node) => void found.push(node.kind));
  expect(found.join(' ')).toBe(kinds);
  expect(parsed.errors.map((error) => [source.slice(error.start, error.end), error.message])).toEqual([[place, message]]);
});

test('a span holds the parentheses of its parts, and an extent its own', () => {
  const source = '((a) + b)';
  const node = parseCondition(source).expression as BinaryExpr;
  expect([node, extentOf(node), node.left, node.operatorSpan].map(({ start, end }) => source.slice(start, end))).toEqual([
    '(a) + b',
    source,
    'a',
    '+',
  ]);
});

test('free names leave out what the template binds', () => {
  const source =
    '{% set a = a %}{% for b, c in d if b %}{{ a ~ c ~ loop ~ e }}{% endfor %}{{ b }}{% macro m(f) %}{{ f ~ m() }}{% endmacro %}';
  expect(freeNames(parseTemplate(source)).map((node) => node.name)).toEqual(['a', 'd', 'e', 'b']);
});
