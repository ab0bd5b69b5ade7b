import { Float, type Scalar } from '../base/scalars';
import { integer } from './numbers';

const ESCAPES = new Map(
  Object.entries({ '\n': '', '\\': '\\', "'": "'", '"': '"', a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }),
);

/** Applies Python's string escapes. Undefined if one is malformed. */
export function unescape(text: string): string | undefined {
  let valid = true;
  const result = text.replace(/\\([0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])/g, (whole, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCharCode(parseInt(code, 8));
    if (!/^[xuU]/.test(code)) return ESCAPES.get(code) ?? whole;
    const point = parseInt(code.slice(1), 16);
    valid &&= point <= 0x10ffff;
    return valid ? String.fromCodePoint(point) : '';
  });
  return valid ? result : undefined;
}

/** The value of a number token. */
export function numberValue(text: string): Scalar {
  const digits = text.replaceAll('_', '');
  return /^\d+[.e]/i.test(digits) ? new Float(Number(digits)) : integer(BigInt(digits));
}

/** Text as a Jinja string in single quotes. */
export function singleQuoted(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`;
}
