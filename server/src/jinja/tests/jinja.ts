import { arithmetic } from '../arithmetic';
import type { CompareOperator } from '../ast';
import { known, textOf } from '../coerce';
import { compare } from '../compare';
import { isLower, isUpper } from '../methods/strings';
import type { PluginKind } from '../options';
import { plugin, type Context, type Plugin, type Plugins } from '../plugin';
import { equals, not, touch, typeName, unknownTruth, type Truth } from '../python';
import { findPlugin } from '../registry';
import { mayBeUndefined, Unknown, unmodelled } from '../unknown';
import { BLANK, Callable, Failure, OMIT, Undefined, type Value } from '../values';

export function test(signature: string, doc: string, run: Plugin['run']): Plugin {
  return plugin(signature, 'bool', doc, run);
}

function isDefined(_: Context, value: Value): Truth {
  if (value instanceof Failure) touch(value);
  if (value instanceof Unknown && mayBeUndefined(value)) return unknownTruth(value.cause);
  return !(value instanceof Undefined) && value !== BLANK;
}

function typeTest(doc: string, ...types: string[]): Plugin {
  return plugin(
    '',
    'bool',
    doc,
    ({ dialect }, value) => {
      if (value instanceof Unknown && (!value.traits.type || mayBeUndefined(value))) throw value;
      return types.includes(value === OMIT && !dialect.native ? 'str' : typeName(value));
    },
    { markers: 'old', unknowns: true },
  );
}

function sameAs(value: Value, other: Value): Truth {
  const isSingleton = (one: Value): boolean => one === null || typeof one === 'boolean';
  if (
    value instanceof Unknown &&
    value.traits.type &&
    !mayBeUndefined(value) &&
    isSingleton(other) &&
    typeName(value) !== typeName(other)
  ) {
    return false;
  }
  const unknown = [value, other].find((one) => one instanceof Unknown);
  if (unknown) return unknownTruth(unknown);
  if (isSingleton(value) || isSingleton(other) || value === OMIT) return value === other;
  return typeName(value) === typeName(other) && equals(value, other) !== false ? unmodelled("an object's identity", 'bool') : false;
}

function constant(value: Value, doc: string): Plugin {
  return plugin('', 'bool', doc, (_, input) => sameAs(input, value), { markers: 'old', unknowns: true });
}

function comparison(operator: CompareOperator, doc: string): Plugin {
  return plugin(operator === 'in' ? 'seq' : 'other', 'bool', doc, (_, value, other) => compare(operator, value, other), {
    markers: 'old',
    unknowns: true,
  });
}

function leaves(value: Value, divisor: Value, remainder: number): Truth {
  return equals(arithmetic('%', value, divisor), remainder);
}

function exists(kind: PluginKind): Plugin {
  return test(
    '',
    `Whether there is a ${kind} of this name.`,
    (c, name) =>
      findPlugin(kind, textOf(known(name)), c.dialect.minor) !== undefined || unmodelled('the plugins that are installed', 'bool'),
  );
}

const SEQUENCES = ['str', 'list', 'tuple', 'dict', 'range'];

export const jinjaTests = (): Plugins => ({
  defined: plugin('', 'bool', 'Whether the variable or key exists.', isDefined, { markers: true, unknowns: true }),
  undefined: plugin('', 'bool', 'Whether the variable or key does not exist.', (c, value) => not(isDefined(c, value)), {
    markers: true,
    unknowns: true,
  }),
  none: constant(null, 'Whether the value is null.'),
  true: constant(true, 'Whether the value is the boolean true, and not just truthy.'),
  false: constant(false, 'Whether the value is the boolean false, and not just falsy.'),
  boolean: typeTest('Whether the value is true or false.', 'bool'),
  integer: typeTest('Whether the value is an int.', 'int'),
  float: typeTest('Whether the value is a float.', 'float'),
  number: typeTest('Whether the value is an int, a float or a boolean.', 'int', 'float', 'bool'),
  string: typeTest('Whether the value is a string.', 'str'),
  mapping: typeTest('Whether the value is a dict.', 'dict'),
  sequence: typeTest('Whether the value is a list, a string or a dict.', ...SEQUENCES),
  iterable: {
    ...typeTest(
      'Whether the value can be looped over, as lists, strings and dicts can.',
      ...SEQUENCES,
      'dict_keys',
      'dict_values',
      'dict_items',
    ),
    markers: undefined,
  },
  callable: plugin(
    '',
    'bool',
    'Whether the value is a function or a macro.',
    (_, value) => value instanceof Callable || value instanceof Undefined,
    { markers: 'old' },
  ),
  escaped: test(
    '',
    'Whether the text is marked as safe HTML.',
    (_, value) => typeof value === 'string' && unmodelled("a string's HTML mark", 'bool'),
  ),
  sameas: plugin('other', 'bool', 'Whether the two are one object.', (_, value, other) => sameAs(value, other), {
    markers: 'old',
    unknowns: true,
  }),
  'eq == equalto': comparison('==', 'Whether the two are equal.'),
  'ne !=': comparison('!=', 'Whether the two differ.'),
  'lt < lessthan': comparison('<', 'Whether the value is less than the other.'),
  'le <=': comparison('<=', 'Whether the value is at most the other.'),
  'gt > greaterthan': comparison('>', 'Whether the value is more than the other.'),
  'ge >=': comparison('>=', 'Whether the value is at least the other.'),
  in: comparison('in', 'Whether the value is in the list, dict or text.'),
  odd: test('', 'Whether the number is odd.', (_, value) => leaves(value, 2, 1)),
  even: test('', 'Whether the number is even.', (_, value) => leaves(value, 2, 0)),
  divisibleby: test('num', 'Whether the number divides evenly by another.', (_, value, divisor) => leaves(value, divisor, 0)),
  lower: test('', 'Whether the text is all in lower case.', (_, value) => isLower(textOf(value))),
  upper: test('', 'Whether the text is all in upper case.', (_, value) => isUpper(textOf(value))),
  filter: exists('filter'),
  test: exists('test'),
});
