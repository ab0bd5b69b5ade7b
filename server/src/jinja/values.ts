import type { Scalar } from '../base/scalars';
import type { Span } from '../base/source';
import type { TemplateError } from './errors';
import { Keys } from './keys';
import type { Template } from './template';
import type { Cause, Unknown } from './unknown';

/** Values are shared, so nothing may change one once it has been handed on. */
export type Value = Scalar | Value[] | Dict | Unknown | Undefined | Failure | Omit | Template | PyObject;

/** A sequence that is no list to Python: a tuple, a range or a dict's keys. */
export class Sequence extends Array<Value> {
  typeName = 'tuple';
  /** The names that a named tuple's items also have. */
  declare fields?: readonly string[];
  /** How a range is printed. */
  declare label?: string;

  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }
}

export function sequence(typeName: string, items: Iterable<Value>): Value[] {
  const result = new Sequence();
  result.typeName = typeName;
  for (const item of items) result.push(item);
  return result;
}

export function tuple(items: Iterable<Value>): Value[] {
  return sequence('tuple', items);
}

/** One value or a list of them, as a list. Nothing and null give an empty one. */
export const listOf = (value: Value | undefined): Value[] =>
  Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];

export function isTuple(value: Value): boolean {
  return value instanceof Sequence && value.typeName === 'tuple';
}

/** A sequence of the same Python type as `model`. */
export function like(model: Value[], items: Value[]): Value[] {
  return model instanceof Sequence ? sequence(model.typeName, items) : items;
}

/** The part of a dict that is not stored: a host's unrecorded facts, other hosts' variables. */
export interface OpenKeys {
  readonly cause: Cause;
  /** How many dicts, each made from the next, an answer may go through. */
  readonly depth?: number;
  /** Undefined if the key is certainly absent. */
  get(key: Value): Value | undefined;
}

const NO_KEYS = new Keys().shared();

/** An ordered mapping with Python's key equality: `1`, `1.0` and `true` are one key, and `'1'` is another. */
export class Dict {
  /** Set if the dict is only partly known. `get` asks it; `has`, `size` and the iterators see the stored keys alone. */
  open?: OpenKeys;
  private ownKeys = NO_KEYS;
  private ownValues: Value[] = [];

  constructor(entries?: Iterable<readonly [Value, Value]>) {
    if (entries) for (const entry of entries) this.set(entry[0], entry[1]);
  }

  get size(): number {
    return this.ownValues.length;
  }

  get(key: Value): Value | undefined {
    const position = this.ownKeys.positionOf(key);
    return position < 0 ? this.open?.get(key) : this.ownValues[position];
  }

  has(key: Value): boolean {
    return this.ownKeys.positionOf(key) >= 0;
  }

  set(key: Value, value: Value): this {
    const position = this.ownKeys.positionOf(key);
    if (position < 0) (this.ownKeys = this.ownKeys.own()).add(key);
    this.ownValues[position < 0 ? this.ownValues.length : position] = value;
    return this;
  }

  /** Takes time in proportion to the dict's size, unless the key is the last. */
  delete(key: Value): boolean {
    const position = this.ownKeys.positionOf(key);
    if (position < 0) return false;
    (this.ownKeys = this.ownKeys.own()).remove(position);
    this.ownValues.splice(position, 1);
    return true;
  }

  /** The values, without a copy. */
  get members(): readonly Value[] {
    return this.ownValues;
  }

  keys(): Value[] {
    return this.ownKeys.all.slice();
  }

  values(): Value[] {
    return this.ownValues.slice();
  }

  entries(): [Value, Value][] {
    return this.ownKeys.all.map((key, position) => [key, this.ownValues[position] ?? null]);
  }

  /** A shallow copy that is free to change. With `values`, which it keeps, it has those under the same keys. */
  copy(values = this.values()): Dict {
    const copy = new Dict();
    copy.ownKeys = this.ownKeys.shared();
    copy.ownValues = values;
    copy.open = this.open;
    return copy;
  }
}

/** The value of `omit`, which drops the argument that holds it. */
export class Omit {
  readonly omit = true;
}

export const OMIT = new Omit();

export interface UndefinedDetails {
  readonly container?: Value;
  readonly key?: Value;
  readonly template?: Template;
  readonly span?: Span;
  readonly message?: string;
}

/** A name or key that does not exist. Reading further into it gives the same one again. */
export class Undefined {
  /** What lacked the key. Absent for an undefined variable. */
  readonly container: Value | undefined;
  readonly key: Value | undefined;
  /** Where it arose. The evaluator fills these in for one that a filter made. */
  template: Template | undefined;
  span: Span | undefined;
  readonly message: string;

  constructor(
    /** The variable, or the missing key. */
    readonly name: string,
    details: UndefinedDetails = {},
  ) {
    this.container = details.container;
    this.key = details.key;
    this.template = details.template;
    this.span = details.span;
    this.message = details.message ?? (details.container === undefined ? `'${name}' is undefined` : `there is no key '${name}'`);
  }
}

/** A container's member whose template failed. The error is raised when the member is used. */
export class Failure {
  constructor(readonly error: TemplateError) {}
}

/** Stands for a value, and raises an error when it is used. */
export type Marker = Undefined | Failure;

export function isMarker(value: Value | undefined): value is Marker {
  return value instanceof Undefined || value instanceof Failure;
}

/** Any other Python object: a function, a loop, a namespace, a date. */
export abstract class PyObject {
  abstract readonly typeName: string;

  /** Undefined if it has no attribute of that name. */
  attribute?(name: string): Value | undefined;

  /** Objects of one type that have this are compared by it. */
  ordinal?(): number;

  get truthy(): boolean {
    return true;
  }

  repr(): string {
    return `<${this.typeName}>`;
  }

  str(): string {
    return this.repr();
  }
}

export type Keywords = ReadonlyMap<string, Value>;

export class Callable extends PyObject {
  readonly typeName = 'function';

  constructor(
    readonly name: string,
    readonly call: (args: Value[], keywords: Keywords) => Value,
  ) {
    super();
  }

  override repr(): string {
    return `<function ${this.name}>`;
  }
}

class Blank extends PyObject {
  readonly typeName = 'Undefined';

  override get truthy(): boolean {
    return false;
  }

  override repr(): string {
    return 'Undefined';
  }

  override str(): string {
    return '';
  }
}

/** What `a if false` gives: undefined, but harmless to print or test. */
export const BLANK: PyObject = new Blank();
