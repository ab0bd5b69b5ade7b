import { Float } from '../../base/scalars';
import { arithmetic, signed } from '../arithmetic';
import { flagOf, intOf, realOf, stringOf, textOf } from '../coerce';
import { valueError } from '../errors';
import { fixed, isInt, isNumeric, parseInteger, parseReal, toNumber, truncate } from '../numbers';
import { plugin, type Plugins } from '../plugin';
import { brief } from '../python';
import { derive, Unknown } from '../unknown';
import type { Value } from '../values';

function realFrom(value: Value): number | undefined {
  return typeof value === 'string' ? parseReal(value) : isNumeric(value) ? toNumber(value) : undefined;
}

function toInt(value: Value, fallback: Value, base: Value): Value {
  if (value instanceof Unknown && value.traits.type === 'int') return value;
  if (value instanceof Unknown) {
    if (isInt(fallback)) throw value;
    return derive(value);
  }
  if (isInt(value)) return typeof value === 'boolean' ? Number(value) : value;
  const parsed = typeof value === 'string' ? parseInteger(value, intOf(base)) : undefined;
  if (parsed !== undefined) return parsed;
  const real = realFrom(value);
  return real !== undefined && Number.isFinite(real) ? truncate(real) : fallback;
}

function roundHalfEven(value: number, digits: number): number {
  if (!Number.isFinite(value)) return value;
  return digits >= 0 ? Number(fixed(value, digits)) : Number(fixed(value / 10 ** -digits, 0)) * 10 ** -digits;
}

function round(value: Value, digits: number, method: Value): Value {
  if (method !== 'common' && method !== 'ceil' && method !== 'floor') {
    throw valueError(`the method is 'common', 'ceil' or 'floor', not ${brief(method)}`);
  }
  const real = realOf(value);
  if (method !== 'common') return new Float((Math[method](real * 10 ** digits) + 0) / 10 ** digits);
  if (!isInt(value)) return new Float(roundHalfEven(real, digits));
  return digits >= 0 ? arithmetic('+', value, 0) : truncate(roundHalfEven(real, Math.max(digits, -300)));
}

const UNITS = 'BKMGTPEZY';
const UNIT_NAMES = ['', 'kilo', 'mega', 'giga', 'tera', 'peta', 'exa', 'zetta', 'yotta'];

function humanReadable(size: number, isBits: boolean, unit: string | undefined): string {
  const fitting = [...UNITS].findLastIndex((letter, power) => (unit ? unit.toUpperCase() === letter : size >= 1024 ** power));
  const power = Math.max(0, fitting);
  const suffix = power === 0 ? (isBits ? 'bits' : 'Bytes') : UNITS.charAt(power) + (isBits ? 'b' : 'B');
  return `${fixed(size / 1024 ** power, 2)} ${suffix}`;
}

function humanToBytes(text: string, defaultUnit: string | undefined, isBits: boolean): Value {
  const [, digits, unit = defaultUnit ?? 'B'] = /^(\d*\.?\d+)\s*([A-Za-z]+)?\s*$/.exec(text) ?? [];
  const letter = unit.charAt(0).toUpperCase();
  const power = UNITS.indexOf(letter);
  const spelled = unit.toLowerCase() === UNIT_NAMES[power] + (isBits ? 'bit' : 'byte');
  const valid = unit.length === 1 || spelled || (power > 0 && unit === letter + (isBits ? 'b' : 'B'));
  if (digits === undefined || power < 0 || !valid) throw valueError(`${brief(text)} is no size`);
  return truncate(roundHalfEven(Number(digits) * 1024 ** power, 0));
}

function fileSize(value: Value, binary: boolean): string {
  const [size, base] = [realFrom(value), binary ? 1024 : 1000];
  if (size === undefined) throw valueError(`${brief(value)} is no number`);
  if (size < base) return size === 1 ? '1 Byte' : `${Math.trunc(size)} Bytes`;
  const power = [...UNITS].findLastIndex((_, at) => size >= base ** at);
  return `${fixed(size / base ** power, 1)} ${binary ? `${UNITS.charAt(power)}iB` : `${UNITS.charAt(power).replace('K', 'k')}B`}`;
}

function finite(result: number): Float {
  if (!Number.isFinite(result)) throw valueError('the result is no real number');
  return new Float(result);
}

function optionalText(value: Value): string | undefined {
  return value === null ? undefined : stringOf(value);
}

export const jinjaNumberFilters = (): Plugins => ({
  int: plugin(
    'default=0, base=10',
    'int',
    'The value as an int, or the default if it is no number.',
    (_, value, fallback = 0, base = 10) => toInt(value, fallback, base),
    { unknowns: true },
  ),
  float: plugin(
    'default=0.0',
    'float',
    'The value as a float, or the default if it is no number.',
    (_, value, fallback = new Float(0)) => {
      if (value instanceof Unknown) return derive(value, fallback instanceof Float ? 'float' : undefined);
      const real = realFrom(value);
      return real === undefined ? fallback : new Float(real);
    },
    { unknowns: true },
  ),
  abs: plugin('', 'any', 'The number without its sign.', (_, value) => signed(realOf(value) < 0 ? '-' : '+', value)),
  round: plugin(
    "precision=0, method='common'",
    'any',
    "The number rounded; a half goes to the even digit, unless the method is `'ceil'` or `'floor'`.",
    (_, value, digits = 0, method = 'common') => round(value, intOf(digits), method),
  ),
  filesizeformat: plugin('binary=false', 'str', 'A number of bytes as `13.0 kB`.', (_, value, binary = false) =>
    fileSize(value, flagOf(binary)),
  ),
});

export const numberFilters = (): Plugins => ({
  log: plugin('base=e', 'float', 'The logarithm.', (_, value, base = new Float(Math.E)) =>
    finite(realOf(base) === 10 ? Math.log10(realOf(value)) : Math.log(realOf(value)) / Math.log(realOf(base))),
  ),
  pow: plugin('y', 'float', 'The number raised to a power, as a float.', (_, value, power) => finite(realOf(value) ** realOf(power))),
  root: plugin('base=2', 'float', 'The square root, or another root.', (_, value, base = 2) =>
    finite(realOf(base) === 2 ? Math.sqrt(realOf(value)) : realOf(value) ** (1 / realOf(base))),
  ),
  human_readable: plugin('isbits=false, unit=none', 'str', 'A number of bytes as `1.50 KB`.', (_, value, isBits = false, unit = null) =>
    humanReadable(realOf(value), flagOf(isBits), optionalText(unit)),
  ),
  human_to_bytes: plugin(
    'default_unit=none, isbits=false',
    'int',
    'A size such as `2G` as a number of bytes.',
    (_, value, unit = null, isBits = false) => humanToBytes(textOf(value), optionalText(unit), flagOf(isBits)),
  ),
});
