import { perObject } from '../base/cache';
import { HOLDS, holds } from './contents';
import { TemplateError } from './errors';
import { mayBeUndefined, PartialList, Unknown, type Cause } from './unknown';
import { BLANK, type Value } from './values';

// An unknown can swallow a fault: in a branch that may not be taken, or beside an operand that may never use it. Its cause then says so.

const failing = perObject((cause: Cause): Cause => ({ ...cause, mayFail: true, sound: cause }));

function withCause(value: Unknown, cause: Cause): Unknown {
  return value instanceof PartialList
    ? new PartialList(cause, value.members, value.open, value.excludes, mayBeUndefined(value))
    : new Unknown(cause, value.traits);
}

const isFault = (part: Value | TemplateError): boolean =>
  part instanceof TemplateError ||
  (part !== BLANK && holds(part, HOLDS.marker)) ||
  (part instanceof Unknown && part.cause.sound !== undefined);

/** Marks a result if it is unknown, and one of the parts that it was made from is a fault. */
export function withHiddenFaults(result: Value, parts: () => readonly (Value | TemplateError)[]): Value {
  return result instanceof Unknown && !result.cause.mayFail && parts().some(isFault) ? withCause(result, failing(result.cause)) : result;
}

/** For what takes an undefined input, as `default` does. */
export function cured(value: Value): Value {
  return value instanceof Unknown && value.cause.sound ? withCause(value, value.cause.sound) : value;
}
