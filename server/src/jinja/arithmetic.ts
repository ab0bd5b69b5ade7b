import { Float } from '../base/scalars';
import type { BinaryOperator } from './ast';
import { checkItems, checkText, pastLimit, spend } from './budget';
import { textOf } from './coerce';
import { asSumOf } from './contents';
import { addTimes } from './datetime';
import { typeError, valueError } from './errors';
import { percentFormat } from './format';
import { overCandidates } from './join';
import { integer, isInt, isNumeric, toNumber, type Int } from './numbers';
import { concatListings, fromListing, listingOf } from './partial';
import { described, firstUnknown, touch, typeName } from './python';
import { derive, mayBeUndefined, Unknown, unmodelled, type TypeName } from './unknown';
import { isTuple, like, OMIT, Sequence, type Value } from './values';

/** Python itself refuses to print an int of more than 4,300 digits. */
const MAX_BITS = 14_000;

function bits(value: bigint): number {
  return (value < 0n ? -value : value).toString(2).length;
}

function intArithmetic(operator: BinaryOperator, left: Int, right: Int): Value {
  if (typeof left === 'number' && typeof right === 'number' && (operator === '+' || operator === '-')) {
    const result = operator === '+' ? left + right : left - right;
    if (Number.isSafeInteger(result)) return result;
  }
  const [a, b] = [BigInt(left), BigInt(right)];
  if (operator === '+') return integer(a + b);
  if (operator === '-') return integer(a - b);
  if (operator === '*' || operator === '**') {
    if ((operator === '*' ? bits(a) + bits(b) : (bits(a) - 1) * Number(b)) > MAX_BITS) throw pastLimit(`${MAX_BITS} bits in a number`);
    return integer(operator === '*' ? a * b : a ** (bits(a) === 1 && b > 2n ? 2n + (b % 2n) : b));
  }
  const remainder = ((a % b) + b) % b;
  return integer(operator === '%' ? remainder : (a - remainder) / b);
}

function floatArithmetic(operator: BinaryOperator, a: number, b: number): number {
  if (operator === '+') return a + b;
  if (operator === '-') return a - b;
  if (operator === '*') return a * b;
  if (operator === '/') return a / b;
  if (operator === '**') {
    if (a < 0 && !Number.isInteger(b)) throw unmodelled('a complex number');
    if (!Number.isFinite(a ** b) && Number.isFinite(a + b)) throw valueError(`${a} ** ${b} is out of range`);
    return a ** b;
  }
  const remainder = a % b !== 0 && a % b < 0 !== b < 0 ? (a % b) + b : a % b || Math.sign(b) * 0;
  return operator === '%' ? remainder : Math.round((a - remainder) / b);
}

function isAddable(value: Value): value is Value[] {
  return Array.isArray(value) && (!(value instanceof Sequence) || isTuple(value));
}

function repeat(value: Value, times: Value): Value | undefined {
  if (!isInt(times)) return undefined;
  const count = Math.max(0, Number(times));
  if (typeof value === 'string') {
    checkText(value.length * count);
    return value && value.repeat(count);
  }
  if (!isAddable(value)) return undefined;
  spend(value.length * count);
  return like(
    value,
    Array.from({ length: value.length * count }, (_, at) => value[at % value.length] ?? null),
  );
}

/** Text from parts of which some may be unknown. */
export function concatenate(parts: readonly Value[], show: (part: Value) => string = textOf): string | Unknown {
  let text = '';
  let unknown: Unknown | undefined;
  for (const part of parts) {
    const found = typeof part === 'string' ? undefined : firstUnknown(part);
    if (!found) text += typeof part === 'string' ? part : show(part);
    else if (!unknown || found.cause.mayFail || (mayBeUndefined(found) && !mayBeUndefined(unknown) && !unknown.cause.mayFail))
      unknown = found;
  }
  checkText(text.length);
  return unknown
    ? new Unknown(unknown.cause, { type: 'str', maybeUndefined: mayBeUndefined(unknown), truthy: text !== '' || undefined })
    : text;
}

function unknownResult(operator: BinaryOperator, a: Value, b: Value, unknown: Unknown): Value {
  const types = [typeName(a), typeName(b)];
  const both = (...allowed: string[]): boolean => types.every((type) => allowed.includes(type));
  if (operator === '+' && types.includes('list') && both('list', 'unknown'))
    return asSumOf(fromListing(concatListings(listingOf(a), listingOf(b))), a, b);
  if (operator === '+' && types.includes('str') && both('str', 'unknown')) return concatenate([a, b]);
  let type: TypeName | undefined = operator === '%' && types[0] === 'str' ? 'str' : undefined;
  if (both('int', 'float', 'bool') && operator !== '**') type = operator === '/' || types.includes('float') ? 'float' : 'int';
  return derive(b instanceof Unknown && mayBeUndefined(b) ? b : unknown, type);
}

function compute(operator: BinaryOperator, a: Value, b: Value): Value | undefined {
  if (isNumeric(a) && isNumeric(b)) {
    if ((operator === '/' || operator === '//' || operator === '%') && toNumber(b) === 0) throw valueError('division by zero');
    if (isInt(a) && isInt(b) && operator !== '/' && !(operator === '**' && toNumber(b) < 0)) return intArithmetic(operator, a, b);
    return new Float(floatArithmetic(operator, toNumber(a), toNumber(b)));
  }
  if (operator === '%' && typeof a === 'string') return percentFormat(a, b);
  if (operator === '*') return repeat(a, b) ?? repeat(b, a);
  if (operator === '+' && [a, b].every((one) => typeof one === 'string' || one === OMIT)) return concatenate([a, b]);
  if (operator === '+' && isAddable(a) && isAddable(b) && typeName(a) === typeName(b)) {
    checkItems(a.length + b.length);
    spend((a.length + b.length) / 100);
    return like(a, [...a, ...b]);
  }
  return operator === '+' || operator === '-' ? addTimes(a, b, operator === '+' ? 1 : -1) : undefined;
}

export function arithmetic(operator: BinaryOperator, a: Value, b: Value): Value {
  touch(a);
  touch(b);
  const unknown = a instanceof Unknown ? a : b instanceof Unknown ? b : undefined;
  const listed = unknown && overCandidates([a, b], ([left = null, right = null]) => arithmetic(operator, left, right));
  if (listed !== undefined) return listed;
  try {
    if (operator === '~') return concatenate([a, b]);
    const result = unknown ? unknownResult(operator, a, b, unknown) : compute(operator, a, b);
    if (result !== undefined) return result;
  } catch (error) {
    if (error instanceof Unknown) return derive(error, operator === '%' ? 'str' : undefined);
    throw error;
  }
  throw typeError(`cannot apply '${operator}' to ${described(a)} and ${described(b)}`);
}

export function signed(operator: '+' | '-', value: Value): Value {
  touch(value);
  if (value instanceof Float) return operator === '-' ? new Float(-value.value) : value;
  if (isInt(value) || value instanceof Unknown) return arithmetic(operator, 0, value);
  throw typeError(`cannot apply '${operator}' to ${described(value)}`);
}
