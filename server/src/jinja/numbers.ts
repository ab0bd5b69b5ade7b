import { Float } from '../base/scalars';
import type { Value } from './values';

/** Python's bool is an int. */
export type Int = number | bigint | boolean;
export type Numeric = Int | Float;

export function isInt(value: Value): value is Int {
  return typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint';
}

export function isNumeric(value: Value): value is Numeric {
  return isInt(value) || value instanceof Float;
}

export function toNumber(value: Numeric): number {
  return value instanceof Float ? value.value : Number(value);
}

/** For comparisons, which JS does exactly between a number and a bigint. */
export function exact(value: Numeric): number | bigint {
  return typeof value === 'bigint' ? value : toNumber(value);
}

export function integer(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** Drops the fraction of a finite number. */
export function truncate(value: number): number | bigint {
  return integer(BigInt(Math.trunc(value)));
}

export function nonFiniteText(value: number): string {
  return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
}

/** Python writes an exponent with at least two digits. */
export function padExponent(text: string): string {
  return text.replace(/e([+-])(\d)$/, 'e$10$2');
}

export function floatText(value: number): string {
  if (!Number.isFinite(value)) return nonFiniteText(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (Math.abs(value) >= 1e16 || Math.abs(value) < 1e-4) return padExponent(value.toExponential());
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

/** Like `toFixed`, except that an exact half goes to the even digit. */
export function fixed(value: number, digits: number): string {
  if (Math.abs(value) >= 1e21) return `${BigInt(value)}${digits > 0 ? `.${'0'.repeat(digits)}` : ''}`;
  if (digits > 60) return value.toFixed(Math.min(digits, 100));
  const long = value.toFixed(100);
  const cut = long.length - 100 + digits;
  const kept = long.slice(0, digits === 0 ? cut - 1 : cut);
  return /^50*$/.test(long.slice(cut)) && /[02468]$/.test(kept) ? kept : value.toFixed(digits);
}

const PREFIXES = new Map([
  ['0b', 2],
  ['0o', 8],
  ['0x', 16],
]);

/** Python's `int(text, base)`. Undefined if it is no int. */
export function parseInteger(text: string, base = 10): number | bigint | undefined {
  if (base === 10 && /^\d{1,15}$/.test(text)) return Number(text);
  const [, sign, body = ''] = /^([+-]?)(\w{1,4300})$/.exec(text.trim().toLowerCase()) ?? [];
  const prefixed = PREFIXES.get(body.slice(0, 2));
  const radix = base === 0 ? (prefixed ?? 10) : base;
  const digits = prefixed === radix ? body.slice(2).replace(/^_/, '') : body;
  if (!/^[^_]+(_[^_]+)*$/.test(digits)) return undefined;
  let result = 0n;
  for (const char of digits.replaceAll('_', '')) {
    const digit = parseInt(char, radix);
    if (Number.isNaN(digit)) return undefined;
    result = result * BigInt(radix) + BigInt(digit);
  }
  return integer(sign === '-' ? -result : result);
}

/** Python's `float(text)`. Undefined if it is no float. */
export function parseReal(text: string): number | undefined {
  const clean = text
    .trim()
    .toLowerCase()
    .replace(/(?<=\d)_(?=\d)/g, '');
  if (/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/.test(clean)) return Number(clean);
  if (/^[+-]?inf(inity)?$/.test(clean)) return clean.startsWith('-') ? -Infinity : Infinity;
  return /^[+-]?nan$/.test(clean) ? NaN : undefined;
}
