import { expect, test } from 'vitest';
import { checkSchema } from '../../server/src/model/schema-check';
import { parse } from '../yaml/helpers';

const check = (text: string, schema: object) =>
  checkSchema(parse(text).root!, schema).map((problem) => `${problem.file.slice(problem)}: ${problem.message}`);

const SCHEMA = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  $id: 'https://example.com/packages.json',
  propertyNames: { pattern: '^[a-z_]+$' },
  additionalProperties: { oneOf: [{ type: 'array', items: { type: 'string' }, uniqueItems: true }, { $ref: '#/$defs/rule' }] },
  $defs: {
    rule: {
      type: 'object',
      additionalProperties: false,
      properties: { groups: { type: 'array', minItems: 1 }, os: { enum: ['Debian', 'RedHat'] } },
    },
  },
};

test.each([
  ['a: [x]\n__proto__: {}\nconstructor: { os: Debian }', []],
  ['a: [x, 9]', ['9: This item must be text, but it is a number. Put it in quotes.']],
  ['a: { grups: [x] }', ['grups: Unknown key `grups`. Did you mean `groups`?']],
  ['a: { os: Redhat }\nb: { groups: [] }', ['Redhat: `os` cannot be `Redhat`. Did you mean `RedHat`?', '[]: `groups` must not be empty.']],
  ['a:\nb: []', ['a: `a` must be a list or a mapping, but it is empty.']],
  ['A/b: []', ['A/b: The key `A/b` must match `^[a-z_]+$`.']],
])('blames the nearest alternative in %j', (text, problems) => expect(check(text, SCHEMA)).toEqual(problems));

test.each([{ $ref: 'https://example.com/other.json' }, { type: 'nonsense' }, { pattern: '(' }, { $ref: '#' }])(
  'the unusable schema %j finds nothing',
  (schema) => {
    expect(check('a', schema)).toEqual([]);
  },
);

test('a runaway pattern is stopped', () => {
  expect(checkSchema(parse(`${'a'.repeat(60)}b`).root!, { pattern: '^(a+)+$' })).toMatchObject([{ keyword: 'limit' }]);
});
