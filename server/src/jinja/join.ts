import { Float } from '../base/scalars';
import { sizeOf } from './contents';
import { TemplateError } from './errors';
import { keysDerivedFrom } from './open-keys';
import { holdsMarker, truthy, typeName } from './python';
import { mayBeUndefined, PartialList, Unknown, type Cause, type Member, type TypeName } from './unknown';
import { Dict, Failure, Sequence, Undefined, type Value } from './values';

const MAX_CANDIDATES = 16;
const MAX_JOINED_PARTS = 20_000;
const TYPE_NAMES: readonly TypeName[] = ['bool', 'int', 'float', 'str', 'list', 'dict'];

/** Whether one can stand for the other. Stricter than `==`, for which `1` and `true` are equal. */
export function identical(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (a instanceof Float) return b instanceof Float && Object.is(a.value, b.value);
  if (a instanceof Undefined) return b instanceof Undefined;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && typeName(a) === typeName(b) && a.every((item, at) => identical(item, b[at]));
  }
  return a instanceof Dict && b instanceof Dict && a.open === b.open && identical(a.keys(), b.keys()) && identical(a.values(), b.values());
}

/** All that a value can be, if that is a short list. */
export function candidatesOf(value: Value): readonly Value[] | undefined {
  if (!(value instanceof Unknown)) return [value];
  const { candidates, type, maybeUndefined, truthy } = value.traits;
  if (candidates) {
    return maybeUndefined && !candidates.some((one) => one instanceof Undefined)
      ? [...candidates, new Undefined(value.cause.text)]
      : candidates;
  }
  if (type !== 'bool' || maybeUndefined) return undefined;
  return truthy === undefined ? [true, false] : [truthy];
}

/** As `candidatesOf`, without the case that it is undefined, in which it names nothing. */
export function definedCandidatesOf(value: Value): readonly Value[] | undefined {
  return candidatesOf(value)?.filter((one) => !(one instanceof Undefined));
}

function common<T>(values: readonly Value[], trait: (value: Value) => T): T | undefined {
  const traits = values.map(trait);
  return traits.every((one) => one === traits[0]) ? traits[0] : undefined;
}

function listMembers(value: Value): readonly Member[] | undefined {
  if (value instanceof PartialList) return value.members;
  return Array.isArray(value) && !(value instanceof Sequence) ? value.map((item) => ({ value: item, doubt: undefined })) : undefined;
}

function joinMembers(a: readonly Member[], b: readonly Member[], cause: Cause): Member[] {
  const unmatched = [...b];
  const members = a.map(({ value, doubt }) => {
    const at = unmatched.findIndex((other) => identical(other.value, value));
    return { value, doubt: at < 0 ? (doubt ?? cause) : (unmatched.splice(at, 1)[0]?.doubt ?? doubt) };
  });
  return [...members, ...unmatched.map(({ value, doubt }) => ({ value, doubt: doubt ?? cause }))];
}

function joinLists(a: Value, b: Value, cause: Cause): PartialList | undefined {
  const [left, right] = [listMembers(a), listMembers(b)];
  if (!left || !right || left.length * right.length > 1_000_000) return undefined;
  const open = [a, b].some((list) => list instanceof PartialList && list.open);
  const lacks = (list: Value, one: Value): boolean =>
    list instanceof PartialList ? list.excludes.includes(one) : listMembers(list)?.length === 0;
  const excludes = ([a, b].find((list) => list instanceof PartialList)?.excludes ?? []).filter((one) => lacks(a, one) && lacks(b, one));
  return new PartialList(cause, joinMembers(left, right, cause), open, excludes, mayBeUndefined(a) || mayBeUndefined(b));
}

/** The keys that both have are stored, and the others are left to `open`. */
function joinDicts(a: Dict, b: Dict, cause: Cause): Dict {
  const get = (key: Value): Value | undefined => {
    const [left, right] = [a.get(key), b.get(key)];
    if (left === undefined && right === undefined) return undefined;
    const absent = new Undefined(String(key), { container: left === undefined ? a : b, key });
    return join(left === undefined ? absent : left, right === undefined ? absent : right, cause);
  };
  const result = new Dict(a.keys().flatMap((key) => (b.has(key) ? [[key, get(key) ?? null] as const] : [])));
  if (a.open || b.open || !identical(a.keys(), b.keys())) result.open = keysDerivedFrom([a, b], cause, get);
  return result;
}

/** The value that is one of two. */
export function join(a: Value, b: Value, cause: Cause): Value {
  if (a !== b && sizeOf(a) + sizeOf(b) > MAX_JOINED_PARTS) return new Unknown(cause, { maybeUndefined: true });
  if (identical(a, b)) return a;
  if (a instanceof Failure || b instanceof Failure) return new Unknown(cause, { maybeUndefined: true });
  // A member that would raise an error is only maybe there, so nothing may touch it.
  if (!(a instanceof Undefined || b instanceof Undefined) && (holdsMarker(a) || holdsMarker(b))) {
    return new Unknown(cause, { maybeUndefined: true });
  }
  if (a instanceof Dict && b instanceof Dict) return joinDicts(a, b, cause);
  return joinLists(a, b, cause) ?? oneOf([a, b], cause);
}

function oneOf(values: readonly Value[], cause: Cause): Unknown {
  const defined = values.filter((value) => !(value instanceof Undefined));
  const maybeUndefined = defined.length < values.length || values.some(mayBeUndefined);
  const lists = values.map(candidatesOf);
  const all = lists.every((list) => list !== undefined) ? lists.flat() : undefined;
  const candidates = all?.filter((one, at) => all.findIndex((other) => identical(one, other)) === at);
  if (candidates && candidates.length <= MAX_CANDIDATES) {
    return new Unknown(cause, { candidates, type: commonType(defined), maybeUndefined });
  }
  const [only] = defined;
  if (defined.length === 1 && only instanceof PartialList) return new PartialList(cause, only.members, only.open, only.excludes, true);
  const truth = defined.length < values.length ? undefined : common(values, truthy);
  return new Unknown(cause, { type: commonType(defined), maybeUndefined, truthy: typeof truth === 'boolean' ? truth : undefined });
}

function commonType(values: readonly Value[]): TypeName | undefined {
  const name = common(values, typeName);
  return TYPE_NAMES.find((type) => type === name);
}

/** Joins the outcomes of alternatives. It is an error only if all are. */
export function joinOutcomes(outcomes: readonly (Value | TemplateError)[], cause: Cause): Value {
  const [first] = outcomes;
  if (first instanceof TemplateError && outcomes.every((one) => one instanceof TemplateError && one.kind === first.kind)) throw first;
  const values = outcomes.map((one) => (one instanceof TemplateError ? (one.marker ?? new Unknown(cause)) : one));
  if (values.every((value) => value instanceof Undefined) && outcomes.some((one) => one instanceof TemplateError)) {
    return new Unknown(cause, { maybeUndefined: true });
  }
  return values.reduce((a, b) => join(a, b, cause));
}

export function outcomeOf(compute: () => Value): Value | TemplateError {
  try {
    return compute();
  } catch (error) {
    if (error instanceof TemplateError) return error;
    if (error instanceof Unknown) return new Unknown(error.cause, { maybeUndefined: true });
    throw error;
  }
}

/** Computes with each combination of the operands' candidates. Undefined if there are none, or too many. */
export function overCandidates(operands: readonly Value[], compute: (operands: readonly Value[]) => Value): Value | undefined {
  let cause: Cause | undefined;
  let combinations = [operands];
  for (const [at, operand] of operands.entries()) {
    if (!(operand instanceof Unknown)) continue;
    const candidates = candidatesOf(operand);
    if (!candidates?.length || candidates.some((one) => one instanceof Unknown && candidatesOf(one))) continue;
    if (combinations.length * candidates.length > MAX_CANDIDATES) return undefined;
    cause ??= operand.cause;
    combinations = combinations.flatMap((chosen) => candidates.map((one) => chosen.with(at, one)));
  }
  return (
    cause &&
    joinOutcomes(
      combinations.map((combination) => outcomeOf(() => compute(combination))),
      cause,
    )
  );
}
