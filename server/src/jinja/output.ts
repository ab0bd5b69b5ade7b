import { concatenate } from './arithmetic';
import { checkItems } from './budget';
import { textOf } from './coerce';
import { HOLDS, holds, sizeOf } from './contents';
import { isMoment } from './datetime';
import { typeError } from './errors';
import { overCandidates } from './join';
import { brief, described, findDeep, touch, typeName } from './python';
import { parseBack } from './python-literal';
import type { Run } from './run';
import { mayBeUndefined, PartialList, Unknown } from './unknown';
import { Dict, isMarker, isTuple, OMIT, PyObject, Sequence, type Value } from './values';

/** Text that is not parsed back into data, up to 2.18. */
export class KeptText extends PyObject {
  readonly typeName = 'str';

  constructor(readonly text: string | Unknown) {
    super();
  }
}

function withoutOmit(value: Value, native: boolean, leaf: (value: Value) => Value): Value {
  if (value instanceof PartialList && native && value.members.some((member) => member.value === OMIT)) {
    return new PartialList(
      value.cause,
      value.members.filter((member) => member.value !== OMIT),
      value.open,
      value.excludes,
      mayBeUndefined(value),
    );
  }
  if (!holds(value, HOLDS.marker | HOLDS.omit | HOLDS.sequence | HOLDS.object)) return value;
  const own = leaf(touch(value));
  if (Array.isArray(own)) return own.filter((item) => !native || item !== OMIT).map((item) => withoutOmit(item, native, leaf));
  if (!(own instanceof Dict)) return own;
  const dict = new Dict();
  for (const [key, member] of own.entries()) if (member !== OMIT) dict.set(key, withoutOmit(member, native, leaf));
  if (own.open) dict.open = own.open;
  return dict;
}

/** A value as a module gets it: plain data, with no undefined member. */
export function finalize(root: Value, native: boolean): Value {
  return withoutOmit(root, native, (value) => {
    if (isMoment(value)) return textOf(value);
    if (native && value instanceof PyObject) throw typeError(`${described(value)} cannot be stored in a variable`);
    if (native && typeName(value) === 'range') throw typeError(`${brief(value)} needs \`| list\` to be stored or looped over`);
    return value instanceof PyObject ? value.str() : value;
  });
}

/** How a value is printed among other text. */
function show(native: boolean, value: Value): string {
  if (value === null || (native && value === OMIT)) return '';
  if (native && typeName(value) !== 'range') return textOf(withoutOmit(value, true, (part) => part));
  return textOf(!native && value instanceof Sequence && !isTuple(value) ? [...value] : value);
}

export function toText(run: Run, parts: readonly Value[]): string | Unknown {
  return concatenate(
    parts.map((part) => (part instanceof KeptText ? part.text : part)),
    (part) => show(run.dialect.native, part),
  );
}

/** Up to 2.18 a value is printed and parsed back, which leaves a number as text and may turn text into anything. */
function unknownThroughText(value: Unknown): Unknown {
  const { type, symbolic, truthy } = value.traits;
  if (symbolic || type === 'bool' || type === 'list' || type === 'dict') return value;
  const maybeUndefined = mayBeUndefined(value);
  if (type === 'int' || type === 'float') return new Unknown(value.cause, { type: 'str', maybeUndefined, truthy: true });
  return new Unknown(value.cause, { maybeUndefined, truthy });
}

function oldResult(run: Run, parts: readonly Value[]): Value {
  if (parts.length === 1 && parts[0] instanceof KeptText) return parts[0].text;
  const printed = parts.filter((part) => part !== '' && part !== null);
  const [first = ''] = printed;
  if (printed.length === 1) {
    if (first instanceof Unknown) return unknownThroughText(first);
    const isData = first instanceof Dict || (Array.isArray(first) && !isTuple(first));
    if (isData && !holds(first, HOLDS.object)) return first instanceof Sequence ? [...first] : first;
  }
  const text = toText(run, printed);
  if (typeof text === 'string') return parseBack(text);
  const mayBeData =
    typeof first === 'string' ? /^[[{]/.test(first) : printed.every((part) => typeof part !== 'string' || part.trim() === '');
  return mayBeData ? new Unknown(text.cause, { maybeUndefined: mayBeUndefined(text) }) : text;
}

function nativeResult(run: Run, parts: readonly Value[]): Value {
  if (parts.length === 1) return parts[0] ?? null;
  const printed = parts.filter((part) => part !== null);
  return printed.length <= 1 ? (printed[0] ?? null) : (printed.find(isMarker) ?? toText(run, printed));
}

/** The value of a template or a macro, from all that it put out. */
export function resultOf(run: Run, parts: readonly Value[]): Value {
  if (parts.some((part) => part instanceof Unknown)) {
    const listed = overCandidates(parts, (chosen) => resultOf(run, chosen));
    if (listed !== undefined) return listed;
  }
  if (run.dialect.native) return nativeResult(run, parts);
  if (run.mode !== 'value') return toText(run, parts);
  const [only = ''] = parts;
  return run.dialect.nativeResults && parts.length === 1 && typeof only !== 'string' && !(only instanceof KeptText)
    ? only
    : oldResult(run, parts);
}

/** Checks what a `{{ }}` gave. */
export function checkOutput(run: Run, value: Value): void {
  if (typeof value !== 'object') return;
  checkItems(sizeOf(value));
  if ((!run.dialect.native || run.mode !== 'value') && holds(value, HOLDS.marker)) findDeep(value, (part) => void touch(part));
}

export function finalNewlines(text: string): number {
  let count = 0;
  while (text[text.length - 1 - count] === '\n') count++;
  return count;
}

/** Ansible puts back the final line breaks that Jinja dropped. */
export function withFinalNewlines(source: string, value: Value): Value {
  if (!source.endsWith('\n')) return value;
  if (typeof value === 'string') return value + '\n'.repeat(Math.max(0, finalNewlines(source) - finalNewlines(value)));
  if (!(value instanceof Unknown) || (value.traits.type ?? 'str') !== 'str') return value;
  const listed = overCandidates([value], ([one = null]) => withFinalNewlines(source, one));
  const { type, truthy } = value.traits;
  return listed === undefined ? new Unknown(value.cause, { type, maybeUndefined: mayBeUndefined(value), truthy }) : listed;
}
