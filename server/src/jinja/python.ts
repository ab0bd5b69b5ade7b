import { LIMITS } from '../base/limits';
import { Float } from '../base/scalars';
import { undefinedError } from './errors';
import { exact, floatText, isNumeric } from './numbers';
import { Template } from './template';
import { mayBeUndefined, PartialList, Unknown, type Cause } from './unknown';
import { Dict, Failure, isMarker, OMIT, Omit, PyObject, Sequence, Undefined, type Value } from './values';

/** Yes, no, or why it cannot be told. */
export type Truth = boolean | Unknown;

/** What `omit` is up to 2.18: a string that nobody would write. */
export const OMIT_TEXT = '__omit_place_holder__0000000000000000000000000000000000000000';

export function unknownTruth(source: Unknown | Cause): Unknown {
  if (!(source instanceof Unknown)) return new Unknown(source, { type: 'bool' });
  return new Unknown(source.cause, { type: 'bool', maybeUndefined: mayBeUndefined(source) });
}

export function not(truth: Truth): Truth {
  return typeof truth === 'boolean' ? !truth : truth;
}

/** Raises the error that an undefined or failed value stands for. */
export function touch(value: Value): Value {
  if (typeof value !== 'object') return value;
  if (value instanceof Undefined) throw undefinedError(value);
  if (value instanceof Failure) throw value.error;
  return value;
}

/** The answer that all of an unknown's candidates agree on. */
function agreed(value: Unknown, ask: (candidate: Value) => Truth): Truth {
  const answers = value.traits.candidates?.map((candidate) => (isMarker(candidate) ? undefined : ask(candidate)));
  const first = answers?.[0];
  return typeof first === 'boolean' && answers?.every((answer) => answer === first) ? first : unknownTruth(value);
}

/** Throws a TemplateError for an undefined or failed value, as Jinja does. */
export function truthy(value: Value): Truth {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Dict) return value.size > 0 || (value.open ? unknownTruth(value.open.cause) : false);
  if (value instanceof Float) return value.value !== 0;
  if (value instanceof PartialList) return value.members.some((member) => !member.doubt) || unknownTruth(value);
  if (value instanceof Unknown) return value.traits.truthy ?? ((value.traits.bounds?.[0] ?? 0) > 0 || agreed(value, truthy));
  touch(value);
  return !(value instanceof PyObject) || value.truthy;
}

const NUMBER_TYPES = ['bool', 'int', 'float'];

function unknownEquals(a: Unknown, b: Value): Truth {
  if (a === b && a.traits.symbolic) return true;
  if (a.traits.candidates) return agreed(a, (candidate) => equals(candidate, b));
  if (mayBeUndefined(a) || mayBeUndefined(b)) return unknownTruth(mayBeUndefined(a) ? a : (b as Unknown));
  const [own, other] = [a.traits.type, b instanceof Unknown ? b.traits.type : typeName(b)];
  const bothNumbers = NUMBER_TYPES.includes(own ?? '') && NUMBER_TYPES.includes(other ?? '');
  if (own && other && own !== other && !bothNumbers && !(b instanceof Sequence)) return false;
  const [truthOfA, truthOfB] = [truthy(a), truthy(b)];
  if (typeof truthOfA === 'boolean' && truthOfB === !truthOfA) return false;
  const { bounds } = a.traits;
  if (bounds && isNumeric(b) && (exact(b) < bounds[0] || exact(b) > bounds[1])) return false;
  return unknownTruth(a);
}

function allEqual(pairs: Iterable<readonly [Value, Value | undefined]>): Truth {
  let result: Truth = true;
  for (const [a, b] of pairs) {
    if (b === undefined) return false;
    // Python stops at the first difference, so an error after an unknown pair may never be met.
    if (result !== true && (holdsMarker(a) || holdsMarker(b))) return result;
    const same = equals(a, b);
    if (same === false) return false;
    if (result === true) result = same;
  }
  return result;
}

/** Python's `==`. Throws a TemplateError for an undefined or failed value. */
export function equals(a: Value, b: Value): Truth {
  if (typeof a === 'string' && typeof b === 'string') return a === b;
  touch(a);
  touch(b);
  if (a instanceof Unknown) return unknownEquals(a, b);
  if (b instanceof Unknown) return unknownEquals(b, a);
  if (isNumeric(a) && isNumeric(b)) return exact(a) == exact(b);
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && typeName(a) === typeName(b) && allEqual(a.map((item, index) => [item, b[index]]));
  }
  if (a instanceof Dict && b instanceof Dict) {
    const open = a.open ?? b.open;
    if (open) return (a.size > 0 && !b.open && b.size === 0) || (b.size > 0 && !a.open && a.size === 0) ? false : unknownTruth(open.cause);
    return a.size === b.size && allEqual(a.entries().map(([key, value]) => [value, b.get(key)]));
  }
  if (a instanceof PyObject && b instanceof PyObject && a.ordinal && a.typeName === b.typeName) return a.ordinal() === b.ordinal?.();
  return (a === OMIT ? OMIT_TEXT : a) === (b === OMIT ? OMIT_TEXT : b);
}

/** Python's name for a value's type. */
export function typeName(value: Value): string {
  if (value === null) return 'NoneType';
  if (typeof value === 'string' || value instanceof Template) return 'str';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value !== 'object') return 'int';
  if (value instanceof Sequence || value instanceof PyObject) return value.typeName;
  if (Array.isArray(value)) return 'list';
  if (value instanceof Dict) return 'dict';
  if (value instanceof Float) return 'float';
  if (value instanceof Unknown) return value.traits.type ?? 'unknown';
  return value instanceof Omit ? 'omit' : 'undefined';
}

export function hex(code: number, width: number): string {
  return code.toString(16).padStart(width, '0');
}

const ESCAPED = new Map([
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
  ['\\', '\\\\'],
]);

function quoted(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const body = text.replace(/[^ -&(-[\]-~]/gu, (char) => {
    if (char === "'") return quote === char ? "\\'" : char;
    if (char !== '\\' && !/[\p{C}\p{Z}]/u.test(char)) return char;
    const code = char.codePointAt(0) ?? 0;
    return ESCAPED.get(char) ?? (code < 0x100 ? `\\x${hex(code, 2)}` : code < 0x10000 ? `\\u${hex(code, 4)}` : `\\U${hex(code, 8)}`);
  });
  return quote + body + quote;
}

function joined<T>(items: readonly T[], show: (item: T) => string): string {
  let text = '';
  for (const item of items) {
    if (text.length > LIMITS.evaluationText) return `${text}, ...`;
    text += text === '' ? show(item) : `, ${show(item)}`;
  }
  return text;
}

/** Python's `repr`. It never throws: an unknown shows as `?`. */
export function repr(value: Value): string {
  if (typeof value === 'string') return quoted(value);
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value !== 'object') return String(value);
  if (value instanceof Float) return floatText(value.value);
  if (Array.isArray(value)) {
    const [type, items] = [typeName(value), joined(value, repr)];
    if (type === 'tuple') return value.length === 1 ? `(${items},)` : `(${items})`;
    if (value instanceof Sequence && value.label) return value.label;
    return type === 'list' ? `[${items}]` : `${type}([${items}])`;
  }
  if (value instanceof Dict) {
    const entries = joined(value.entries(), ([key, member]) => `${repr(key)}: ${repr(member)}`);
    return `{${entries}${value.open ? (entries ? ', ?' : '?') : ''}}`;
  }
  if (value instanceof Template) return quoted(value.source);
  if (value instanceof PyObject) return value.repr();
  if (value instanceof Unknown) return '?';
  return value instanceof Omit ? 'omit' : value instanceof Failure ? 'Error' : 'Undefined';
}

/** Python's `str`. It never throws: an unknown shows as `?`. */
export function str(value: Value): string {
  if (typeof value === 'string') return value;
  if (value instanceof Template) return value.source;
  return value instanceof PyObject ? value.str() : repr(value);
}

/** A value as an error message shows it. */
export function brief(value: Value): string {
  const text = repr(value);
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

/** A value with its type, for an error message: `str '9'`. */
export function described(value: Value): string {
  if (value instanceof Undefined) return 'an undefined value';
  return value === null || value === OMIT || value instanceof PyObject ? brief(value) : `${typeName(value)} ${brief(value)}`;
}

/** The first answer of `pick` for the value or anything inside it. */
export function findDeep<T>(value: Value, pick: (part: Value) => T | undefined): T | undefined {
  if (typeof value !== 'object') return undefined;
  let found = pick(value);
  const members = Array.isArray(value) ? value : value instanceof Dict ? value.members : [];
  for (let index = 0; found === undefined && index < members.length; index++) found = findDeep(members[index] ?? null, pick);
  return found;
}

function ownUnknown(value: Value): Unknown | undefined {
  if (value instanceof Unknown) return value;
  return value instanceof Dict && value.open ? new Unknown(value.open.cause, { type: 'dict' }) : undefined;
}

/** Looks at any depth. A dict that is only partly known counts. */
export function firstUnknown(value: Value): Unknown | undefined {
  return findDeep(value, ownUnknown);
}

export function holdsMarker(value: Value): boolean {
  return findDeep(value, (part) => isMarker(part) || undefined) ?? false;
}

/** How Ansible reads a module's boolean argument. Undefined if it is none. */
export function toBoolean(value: Value): boolean | undefined {
  if (isNumeric(value)) return exact(value) == 1 ? true : exact(value) == 0 ? false : undefined;
  if (typeof value !== 'string') return undefined;
  const word = value.trim().toLowerCase();
  if (['y', 'yes', 'on', '1', 'true', 't'].includes(word)) return true;
  return ['n', 'no', 'off', '0', 'false', 'f'].includes(word) ? false : undefined;
}
