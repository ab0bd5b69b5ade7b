import type { CompareOperator } from '../ast';
import { flagOf, textOf } from '../coerce';
import { compare, order } from '../compare';
import { TemplateError, valueError, type ErrorKind } from '../errors';
import { pep440, semverParse } from '../libraries';
import { parseInteger } from '../numbers';
import type { Context } from '../plugin';
import { brief } from '../python';
import type { Value } from '../values';

function incomparable(kind: ErrorKind, a: Value, b: Value, why: string): TemplateError {
  return new TemplateError(kind, `cannot compare the versions ${brief(a)} and ${brief(b)}: ${why}`, { cause: 'incomparable-versions' });
}

const OPERATORS = new Map<Value, CompareOperator>([
  ['==', '=='],
  ['=', '=='],
  ['eq', '=='],
  ['!=', '!='],
  ['<>', '!='],
  ['ne', '!='],
  ['<', '<'],
  ['lt', '<'],
  ['<=', '<='],
  ['le', '<='],
  ['>', '>'],
  ['gt', '>'],
  ['>=', '>='],
  ['ge', '>='],
]);

/** Runs of digits become numbers; dots only separate. */
export function looseParts(version: string): Value[] {
  return version
    .split(/(\d+|[a-z]+|\.)/)
    .filter((part) => part !== '' && part !== '.')
    .map((part) => (/^\d/.test(part) ? (parseInteger(part) ?? part) : part));
}

function loose(a: string, b: string): number {
  try {
    return order(looseParts(a), looseParts(b));
  } catch {
    throw incomparable('type', a, b, 'one has a number where the other has text');
  }
}

function invalid(version: string, type: string): never {
  throw valueError(`${brief(version)} is no ${type} version`);
}

function strictParts(version: string): Value[] {
  const [, major, minor, patch = 0, stage = 'final', build = 0] =
    /^(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?$/.exec(version) ?? invalid(version, 'strict');
  return [Number(major), Number(minor), Number(patch), stage, Number(build)];
}

function semantic(a: string, b: string): number {
  const parse = (version: string): import('semver').SemVer =>
    (/^\d\S*$/.test(version) ? semverParse()(version) : null) ?? invalid(version, 'semantic');
  return parse(a).compare(parse(b));
}

function python(a: string, b: string): number {
  const valid = (version: string): string => pep440().valid(version.trim()) ?? invalid(version, 'PEP 440');
  return pep440().compare(valid(a), valid(b));
}

const SCHEMES = new Map<Value, (a: string, b: string) => number>([
  ['loose', loose],
  ['strict', (a, b) => order(strictParts(a), strictParts(b))],
  ['semver', semantic],
  ['semantic', semantic],
  ['pep440', python],
]);

export function compareVersions(
  _: Context,
  value: Value,
  other: Value,
  operator: Value = 'eq',
  strict: Value = null,
  type: Value = null,
): Value {
  if (strict !== null && type !== null) throw valueError("give either 'strict' or 'version_type', not both");
  if (!flagOf(value) || !flagOf(other)) throw incomparable('other', value, other, 'one is empty');
  const scheme = SCHEMES.get(flagOf(strict) ? 'strict' : flagOf(type) ? type : 'loose');
  if (!scheme) throw valueError(`there is no version type ${brief(type)}`);
  const relation = OPERATORS.get(operator);
  if (!relation) throw valueError(`there is no version operator ${brief(operator)}`);
  return compare(relation, scheme(textOf(value), textOf(other)), 0);
}
