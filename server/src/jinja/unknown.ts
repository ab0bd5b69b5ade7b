import type { Location } from '../base/source';
import { Undefined, type Value } from './values';

/** Why only a real run can know a value. */
export interface Cause {
  readonly kind: 'input' | 'fact' | 'inventory' | 'result' | 'lookup' | 'plugin' | 'vault' | 'random' | 'include' | 'limit' | 'unmodelled';
  /** For people alone. Reads after "depends on": `the result of "Check swap"`, `lookup('env')`. */
  readonly text: string;
  /** The variable that a user could set to settle it. */
  readonly variable?: string;
  /** Of a `result`: what `task` registers, or whether it changes anything. */
  readonly of?: 'register' | 'change';
  readonly task?: Location;
  /** The name of a `lookup`. */
  readonly lookup?: string;
  /** As things stand it would be an error, such as a file that is not there, though a real run may find otherwise. */
  readonly mayFail?: boolean;
  /** Set if it may fail because it hides a fault: the cause without that. */
  readonly sound?: Cause;
  /** The names of a file that an include or a lookup wants, and does not find in the project. */
  readonly absent?: readonly string[];
}

/** A cache may hold an older object for the same cause. */
export function isSameCause(a: Cause | undefined, b: Cause | undefined): boolean {
  return a?.text === b?.text && a?.kind === b?.kind && a?.variable === b?.variable;
}

/** Of two reasons for doubt, one that the user's inputs cannot settle counts first. */
export function weightier(first: Cause | undefined, second: Cause | undefined): Cause | undefined {
  return !first || (first.kind === 'input' && second && second.kind !== 'input') ? second : first;
}

export type TypeName = 'bool' | 'int' | 'float' | 'str' | 'list' | 'dict';

export interface UnknownTraits {
  readonly type?: TypeName;
  /** It is certainly one of these, which may include an `Undefined`. */
  readonly candidates?: readonly Value[];
  /** Whether `is defined` could be false. A value with a `type` and without this flag is certainly defined. */
  readonly maybeUndefined?: boolean;
  /** Stands for one fixed value, so it equals itself: `inventory_hostname`. */
  readonly symbolic?: boolean;
  /** Its truthiness, where that is certain: `x and false`, text with a known part. */
  readonly truthy?: boolean;
  /** The least and the most that an int can be: the length of a partly known list. */
  readonly bounds?: readonly [number, number];
}

export class Unknown {
  constructor(
    readonly cause: Cause,
    readonly traits: UnknownTraits = {},
  ) {}
}

export interface Member {
  readonly value: Value;
  /** Why it may not be in the list. Undefined if it certainly is. */
  readonly doubt: Cause | undefined;
}

/**
 * A list of unknown length, of which something is known: a package map in which one condition is unknown still yields the other packages.
 * The order of its members is the likely one, and no result rests on it.
 */
export class PartialList extends Unknown {
  constructor(
    cause: Cause,
    readonly members: readonly Member[],
    /** Whether it may hold more than `members`. */
    readonly open: boolean,
    /** Values that it certainly does not hold. */
    readonly excludes: readonly Value[] = [],
    maybeUndefined = false,
  ) {
    super(cause, { type: 'list', maybeUndefined });
  }
}

export function mayBeUndefined(value: Value | undefined): boolean {
  return (
    value instanceof Unknown && (value.traits.maybeUndefined ?? value.traits.candidates?.some((one) => one instanceof Undefined) ?? false)
  );
}

/** What an operation on an unknown value gives. */
export function derive(source: Unknown, type?: TypeName): Unknown {
  return new Unknown(source.cause, { type, maybeUndefined: mayBeUndefined(source) });
}

/** A part of an unknown value, which may not exist. */
export function memberOf(source: Unknown): Unknown {
  return new Unknown(source.cause, { maybeUndefined: true });
}

export function unmodelled(text: string, type?: TypeName): Unknown {
  return new Unknown({ kind: 'unmodelled', text }, { type });
}
