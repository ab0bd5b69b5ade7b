import { Float, type Scalar } from '../base/scalars';

// The plain scalars that PyYAML gives a type to. They are those of YAML 1.1, less `y`, `n`, and floats without a dot or an exponent's sign.
const WORDS = new Map<string, Scalar>([
  ['', null],
  ['~', null],
]);
for (const [word, value] of Object.entries({ null: null, yes: true, true: true, on: true, no: false, false: false, off: false })) {
  for (const form of [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)]) WORDS.set(form, value);
}
const INT = /^[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const FLOAT = /^(?:[-+]?\d[\d_]*(?:\.[\d_]*(?:[eE][-+]\d+)?|(?::[0-5]?\d)+\.[\d_]*)|\.\d[\d_]*(?:[eE][-+]\d+)?)$/;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const DATE = /^\d{4}-(?:\d\d-\d\d|\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?)$/;
/** Python refuses to read an integer with more digits. */
const LONGEST_NUMBER = 4300;

/** The value of a plain scalar. A date stays text: see `isDate`. */
export function resolvePlain(text: string): Scalar {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  if (text.charAt(0) > '9' || text.length > LONGEST_NUMBER) return text;
  if (INT.test(text)) return integerOf(text) ?? text;
  return FLOAT.test(text) || NOT_FINITE.test(text) ? (floatOf(text) ?? text) : text;
}

/** The value of an unquoted word in a JSON file. */
export function resolveJson(text: string): Scalar {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  return /^-?\d+$/.test(text) ? (integerOf(text) ?? text) : new Float(Number(text));
}

/** The value under `!!int`, `!!float`, `!!bool` or `!!null`, or undefined if the text is not of that type. */
export function resolveAs(type: string, text: string): Scalar | undefined {
  if (type === 'int') return integerOf(text);
  if (type === 'float') return floatOf(text);
  if (type === 'null') return null;
  const word = WORDS.get(text.toLowerCase());
  return typeof word === 'boolean' ? word : undefined;
}

function integerOf(text: string): number | bigint | undefined {
  const digits = text.replace(/^[-+]|_/g, '');
  if (digits.length > LONGEST_NUMBER || !/^(?:0b[01]+|0x[\da-fA-F]+|0[0-7]*|[1-9]\d*(?::\d+)*)$/.test(digits)) return undefined;
  const size = /^0\d/.test(digits) ? BigInt(`0o${digits}`) : digits.split(':').reduce((sum, part) => sum * 60n + BigInt(part), 0n);
  const value = text.startsWith('-') ? -size : size;
  return size <= Number.MAX_SAFE_INTEGER ? Number(value) : value;
}

function floatOf(text: string): Float | undefined {
  const digits = text.replace(/^[-+]|_/g, '').toLowerCase();
  if (digits === '.nan') return new Float(NaN);
  const size = digits === '.inf' ? Infinity : digits.split(':').reduce((sum, part) => sum * 60 + (part ? Number(part) : NaN), 0);
  return Number.isNaN(size) ? undefined : new Float(text.startsWith('-') ? -size : size);
}

export function isDate(text: string): boolean {
  return text[4] === '-' && DATE.test(text);
}

/** Whether text for which `isDate` holds names a day and a time that exist. */
export function isRealDate(text: string): boolean {
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = text.split(/\D+/, 6).map(Number);
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return year > 0 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day && hour < 24 && minute < 60 && second < 60;
}
