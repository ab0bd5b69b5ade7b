import { expect, test } from 'vitest';
import type { Dict } from '../../server/src/jinja/values';
import { violationsOf } from '../../server/src/model/argument-spec';
import { parseYamlValue } from '../../server/src/model/values';

const violations = (spec: string, value: string) =>
  violationsOf(parseYamlValue(`a: ${spec}`) as Dict, parseYamlValue(value === '' ? '{}' : `a: ${value}`) as Dict).map(
    ({ kind, path }) => `${kind} ${path.join('.')}`,
  );

test.each([
  ['{type: int}', ['1', '"1"', '1.0', 'null'], ['1.5', 'one', '[1]']],
  ['{type: float}', ['1', '"1.5"'], ['many']],
  ['{type: bool}', ['"yes"', '0'], ['maybe', '2']],
  ['{type: list}', ['a,b', '1', '[]'], ['{b: 1}']],
  ['{type: dict}', ['{}', 'b=1'], ['text', '[]']],
  ['{type: list, elements: int}', ['[1, "2"]', '1,2'], ['[1, two]']],
  ['{choices: [a, b]}', ['a'], ['c', 'null']],
  ['{choices: ["yes", "no"]}', ['true'], ['1']],
  ['{type: int, choices: [80]}', ['"80"'], ['81']],
  ['{type: str, choices: [80]}', [], ['80']],
  ['{type: list, choices: [a, b]}', ['[a, b]'], ['[a, c]']],
  ['{type: int, default: 1}', [''], ['null']],
])('%s', (spec, accepted, refused) => {
  expect(accepted.flatMap((value) => violations(spec, value))).toEqual([]);
  expect(refused.map((value) => violations(spec, value))).toEqual(refused.map(() => ['value a']));
});

const inner = (more: string) => `{type: dict, options: {b: {}, c: {aliases: [see]}}, ${more}}`;

test.each([
  ['{required: true}', '', 'missing a'],
  ['{required: true, default: x}', 'x', 'spec a'],
  ['{type: string}', 'x', 'spec a'],
  ['{default: c, choices: [a]}', '', 'value a'],
  ['{type: list, elements: dict, options: {b: {required: true}}}', '[{b: 1}, {}]', 'missing a.b'],
  ['{type: dict, apply_defaults: true, options: {b: {required: true}}}', '', 'missing a.b'],
  [inner(''), '{see: 1, d: 1}', 'unsupported a.d'],
  [inner('mutually_exclusive: [[b, c]]'), '{b: 1, see: 1}', 'value a'],
  [inner('required_together: [[b, c]]'), '{b: 1}', 'value a'],
  [inner('required_one_of: [[b, c]]'), '{}', 'value a'],
  [inner('required_if: [[b, tls, [c]]]'), '{b: tls}', 'value a'],
  [inner('required_by: {b: c}'), '{b: 1}', 'value a'],
])('%s with %j gives %s', (spec, value, expected) => {
  expect(violations(spec, value)).toEqual([expected]);
});
