import { Float } from '../base/scalars';
import { checkText } from './budget';
import { charactersOf, intOf, known, mappingOf, realOf, textOf, whollyKnown } from './coerce';
import { typeError, valueError } from './errors';
import { fixed, floatText, isInt, isNumeric, nonFiniteText, padExponent } from './numbers';
import { brief, described, repr } from './python';
import { Dict, isTuple, type Value } from './values';

const RADIXES = new Map(Object.entries({ b: 2, o: 8, x: 16, X: 16, d: 10, i: 10, u: 10, n: 10 }));

/** `align` is one of Python's `<`, `>` and `^`. */
export function pad(text: string, width: number, align: string, fill = ' '): string {
  checkText(width);
  const room = Math.max(0, width - charactersOf(text).length);
  const before = align === '>' ? room : align === '^' ? room >> 1 : 0;
  return fill.repeat(before) + text + fill.repeat(room - before);
}

function floatDigits(value: number, type: string, precision: number | undefined): string {
  if (!Number.isFinite(value)) return nonFiniteText(value);
  const digits = Math.min(precision ?? 6, 99);
  if (type === 'f') return fixed(value, digits);
  if (type === '%') return `${fixed(value * 100, digits)}%`;
  if (type === 'e') return padExponent(value.toExponential(digits));
  if (type === '' && precision === undefined) return floatText(value);
  const significant = digits || 1;
  const scientific = value.toExponential(significant - 1);
  const exponent = Number(scientific.split('e')[1]);
  const plain = exponent >= -4 && exponent < significant - (type === '' ? 1 : 0);
  const text = (plain ? fixed(value, significant - 1 - exponent) : padExponent(scientific))
    .replace(/(\.\d*?)0*(?=e|$)/, '$1')
    .replace(/\.(?=e|$)/, '');
  return type === '' && /^\d+$/.test(text) ? `${text}.0` : text;
}

interface NumberStyle {
  readonly type: string;
  readonly precision: number | undefined;
  /** Any of `+`, space, `#`, `,` and `_`. */
  readonly flags: string;
  readonly width: number;
  /** `=` pads between the sign and the digits. */
  readonly align: string;
  readonly fill: string;
}

function formatNumber(value: Value, { type, precision, flags, width, align, fill }: NumberStyle): string {
  const real = realOf(value);
  const radix = RADIXES.get(type);
  if (radix && !Number.isFinite(real) && !isInt(value)) throw valueError(`${brief(value)} is no whole number`);
  const whole = radix && (isInt(value) ? BigInt(value) : BigInt(Math.trunc(real)));
  const negative = typeof whole === 'bigint' ? whole < 0n : real < 0 || Object.is(real, -0);
  let digits =
    typeof whole === 'bigint'
      ? pad((negative ? -whole : whole).toString(radix), precision ?? 0, '>', '0')
      : floatDigits(Math.abs(real), type.toLowerCase(), precision);
  const separator = /[,_]/.exec(flags)?.[0];
  if (separator) digits = digits.replace(/^\d+/, (run) => run.replace(/\B(?=(\d{3})+$)/g, separator));
  const prefix =
    (negative ? '-' : (/\+/.exec(flags)?.[0] ?? / /.exec(flags)?.[0] ?? '')) +
    (flags.includes('#') && radix && radix !== 10 ? `0${type}` : '');
  if (/[A-Z]/.test(type)) digits = digits.toUpperCase();
  return align === '=' ? prefix + pad(digits, width - prefix.length, '>', fill) : pad(prefix + digits, width, align, fill);
}

function character(value: Value): string {
  if (typeof value === 'string' && charactersOf(value).length === 1) return value;
  const code = intOf(value);
  if (code < 0 || code > 0x10ffff) throw valueError(`${code} is no character`);
  return String.fromCodePoint(code);
}

/** Python's `text % values`. */
export function percentFormat(text: string, values: Value): string {
  const rest = Array.isArray(values) && isTuple(values) ? [...values] : [values];
  const next = (): Value => {
    if (rest.length === 0) throw typeError(`too few values for ${brief(text)}`);
    return rest.shift() ?? null;
  };
  const count = (spec: string | undefined): number | undefined =>
    spec === '*' ? intOf(next()) : spec === undefined ? undefined : Number(spec);
  const field = (
    _: string,
    key: string | undefined,
    flags: string,
    widthSpec: string,
    precisionSpec: string | undefined,
    type: string,
  ): string => {
    if (type === '%') return '%';
    const [width = 0, precision] = [count(widthSpec), count(precisionSpec)];
    const value = key === undefined ? next() : mappingOf(values).get(key);
    if (value === undefined) throw valueError(`there is no value named '${key}' for ${brief(text)}`);
    const align = flags.includes('-') ? '<' : '>';
    if (/[srac]/.test(type)) {
      const shown = type === 's' ? textOf(value) : type === 'c' ? character(value) : repr(whollyKnown(value));
      return pad(shown.slice(0, precision), width, align);
    }
    if (!/[diuoxXeEfFgG]/.test(type)) throw valueError(`${brief(text)} has the unknown format '%${type}'`);
    if (/[oxX]/.test(type)) intOf(value);
    const zeros = flags.includes('0') && align === '>';
    return formatNumber(value, { type, precision, flags, width, align: zeros ? '=' : align, fill: zeros ? '0' : ' ' });
  };
  const result = text.replace(/%(?:\(([^)]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?([^]?)/g, field);
  const subscriptable = values instanceof Dict || (Array.isArray(values) && !isTuple(values));
  if (rest.length > 0 && !subscriptable) throw typeError(`too many values for ${brief(text)}`);
  checkText(result.length);
  return result;
}

/** Python's `format(value, spec)`. */
function formatValue(value: Value, spec: string): string {
  if (spec === '') return textOf(value);
  if (typeof known(value) !== 'string' && !isNumeric(value)) throw typeError(`cannot format ${described(value)} as '${spec}'`);
  const parts = /^(?:([^])?([<>^=]))?([-+ ]?#?)(0?)(\d*)([,_]?)(?:\.(\d+))?([a-zA-Z%]?)$/u.exec(spec);
  const [, fill, align, flags = '', zero, width, grouping = '', digits, type = ''] = parts ?? [];
  const precision = digits === undefined ? undefined : Number(digits);
  const allowed =
    typeof value === 'string'
      ? /^s?$/
      : value instanceof Float
        ? /^[eEfFgG%]?$/
        : precision === undefined
          ? /^[bcdnoxXeEfFgG%]?$/
          : /^[eEfFgG%]$/;
  if (!parts || !allowed.test(type)) throw valueError(`cannot format ${described(value)} as '${spec}'`);
  const filler = fill ?? (zero ? '0' : ' ');
  if (typeof value === 'string') return pad(value.slice(0, precision), Number(width), align ?? '<', filler);
  if (type === 'c') return pad(character(value), Number(width), align ?? '>', filler);
  const style = { precision, flags: flags + grouping, width: Number(width), align: align ?? (zero ? '=' : '>'), fill: filler };
  return formatNumber(value, { ...style, type: type || (isInt(value) ? 'd' : '') });
}

/** Python's `text.format(...)`. `member` reads a `.name` or `[key]` of a field. */
export function braceFormat(text: string, args: readonly Value[], named: Dict, member: (value: Value, key: Value) => Value): string {
  let automatic = 0;
  const keyFrom = (word: string): Value => (/^\d+$/.test(word) ? Number(word) : word);
  const expand = (source: string): string =>
    source.replace(/\{\{|\}\}|\{([^{}!:.[]*)([^{}!:]*)(?:!([rsa]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g, field);
  const field = (whole: string, name: string | undefined, path: string, conversion?: string, spec = ''): string => {
    if (whole === '{{' || whole === '}}') return whole.charAt(0);
    if (name === undefined) throw valueError(`${brief(text)} has a single '${whole}'`);
    const key = name === '' ? automatic++ : keyFrom(name);
    let value = typeof key === 'number' ? args[key] : named.get(key);
    if (value === undefined) throw valueError(`there is no value for '${whole}' in ${brief(text)}`);
    for (const [, attribute, item = ''] of path.matchAll(/\.([^.[]+)|\[([^\]]*)\]/g)) value = member(value, attribute ?? keyFrom(item));
    return formatValue(conversion === 's' ? textOf(value) : conversion ? repr(whollyKnown(value)) : value, expand(spec));
  };
  const result = expand(text);
  checkText(result.length);
  return result;
}
