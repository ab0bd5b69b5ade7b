import type { Dialect } from './dialect';
import { TemplateError, typeError } from './errors';
import { join, overCandidates } from './join';
import { OMIT_TEXT, touch } from './python';
import type { Resolver } from './resolver';
import { derive, mayBeUndefined, memberOf, Unknown, type TypeName } from './unknown';
import { Dict, isMarker, OMIT, PyObject, Undefined, type Keywords, type Value } from './values';

export interface Context {
  readonly dialect: Dialect;
  readonly resolver: Resolver;
  /** Whether values are copies that may be changed in place. */
  readonly mutates?: boolean;
}

/** A parameter that was not given is undefined at run time, so that its JS default applies. `*rest` comes as a list, `**rest` as a Dict. */
export type Implementation = (context: Context, input: Value, ...args: Value[]) => Value;

export interface Traits {
  /** It is run with undefined operands too. `old` means only up to 2.18. */
  readonly markers?: true | 'old';
  /** It is run with unknown operands too, unless they have candidates. */
  readonly unknowns?: true;
  /** From 2.19 on, it is undefined if any item of its input is, though it may have no use for it. `values` is for a dict's. */
  readonly readsItems?: true | 'values';
  /** It changes its input, so it runs exactly once, and an unknown that stops it stops the template. */
  readonly mutates?: true;
  /** Up to 2.18, its text is not parsed back into a list or dict, if it is called by its short name. */
  readonly keepsText?: true;
  /** The minor version of ansible-core that brought it. */
  readonly since?: number;
}

/** A filter, test, lookup, method or global function. */
export interface Plugin extends Traits {
  /** The parameters after the input, as Python writes them. Arguments are bound by it. */
  readonly signature: string;
  readonly doc: string;
  /** The type of an unknown result. A `member` of its input may be undefined. */
  readonly returns: TypeName | 'member' | 'any';
  readonly run: Implementation;
}

/** Names that share a plugin are separated by spaces. */
export type Plugins = Readonly<Record<string, Plugin>>;

export function plugin(signature: string, returns: Plugin['returns'], doc: string, run: Implementation, traits?: Traits): Plugin {
  return { signature, returns, doc, run, ...traits };
}

export function byName(...tables: Plugins[]): Map<string, Plugin> {
  return new Map(
    tables.flatMap((table) => Object.entries(table).flatMap(([names, one]) => names.split(' ').map((name) => [name, one] as const))),
  );
}

export const NO_KEYWORDS: Keywords = new Map();

interface Parameter {
  readonly name: string;
  readonly stars: number;
  readonly required: boolean;
  /** Before a `/`: a keyword of its name is one of the others. */
  readonly isPositional: boolean;
}

const parsedSignatures = new Map<string, Parameter[]>();

function parametersOf(signature: string): Parameter[] {
  let parameters = parsedSignatures.get(signature);
  if (!parameters) {
    const matches = [...signature.matchAll(/(\**)(\w+)(=(?:'[^']*'|[^,]*))?/g)];
    parameters = matches.map(({ 1: stars = '', 2: name = '', 3: fallback, index }) => ({
      name,
      stars: stars.length,
      required: !stars && !fallback,
      isPositional: index < signature.indexOf(', /'),
    }));
    parsedSignatures.set(signature, parameters);
  }
  return parameters;
}

function bind(name: string, signature: string, args: readonly Value[], keywords: Keywords): Value[] {
  const parameters = parametersOf(signature);
  let [position, named] = [0, 0];
  const isOwn = (keyword: string): boolean =>
    parameters.some(({ name: own, stars, isPositional }) => own === keyword && !stars && !isPositional);
  const bound = parameters.map((parameter) => {
    if (parameter.stars === 2) {
      named = keywords.size;
      return new Dict([...keywords].filter(([keyword]) => !isOwn(keyword)));
    }
    if (parameter.stars === 1) {
      const rest = args.slice(position);
      position = args.length;
      return rest;
    }
    const keyword = parameter.isPositional ? undefined : keywords.get(parameter.name);
    if (keyword !== undefined && position < args.length) throw typeError(`${name} got '${parameter.name}' twice`);
    if (keyword !== undefined) named++;
    const value = position < args.length ? args[position++] : keyword;
    if (value === undefined && parameter.required) throw typeError(`${name} needs its argument '${parameter.name}'`);
    return value;
  });
  if (position < args.length) throw typeError(`${name} takes at most ${position} arguments, not ${args.length}`);
  if (named < keywords.size) throw typeError(`${name} has no argument '${[...keywords.keys()].find((keyword) => !isOwn(keyword))}'`);
  return bound as Value[];
}

function unknownResult({ returns }: Plugin, source: Unknown, operands: readonly Value[]): Unknown {
  if (returns === 'member') return memberOf(source);
  const type = returns === 'any' ? undefined : returns;
  return operands.some(mayBeUndefined) ? new Unknown(source.cause, { type, maybeUndefined: true }) : derive(source, type);
}

/** What reads `omit` as data sees a string up to 2.18, and an odd object later. */
function omitFor({ returns }: Plugin, native: boolean): Value {
  if (returns !== 'str' && returns !== 'int' && returns !== 'list') return OMIT;
  return native ? OMIT_OBJECT : OMIT_TEXT;
}

const OMIT_OBJECT = new (class extends PyObject {
  readonly typeName = '_OmitType';

  override repr(): string {
    return '<<Omit>>';
  }
})();

function itemsRead({ readsItems }: Plugin, input: Value): readonly Value[] {
  return Array.isArray(input) ? input : input instanceof Dict && readsItems === 'values' ? input.values() : [];
}

const NO_VALUES: readonly Value[] = [];
const isData = (value: Value): boolean => typeof value !== 'object' || Array.isArray(value) || value instanceof Dict;

/** Runs a plugin under the rules that all share for undefined and unknown operands. */
export function invoke(context: Context, name: string, callee: Plugin, input: Value, args: readonly Value[], keywords: Keywords): Value {
  const { native } = context.dialect;
  const isPlain = isData(input) && args.every(isData) && (keywords.size === 0 || [...keywords.values()].every(isData));
  const operands = isPlain ? NO_VALUES : [input, ...args, ...keywords.values()];
  if (!isPlain && callee.markers !== true) {
    const marker = native ? operands.find(isMarker) : undefined;
    if (marker) return marker;
    if (!callee.markers) touch(input);
  }
  const member = native && callee.readsItems ? itemsRead(callee, input).find(isMarker) : undefined;
  if (member) return member;
  const unknown = isPlain || callee.mutates ? undefined : operands.find((operand) => operand instanceof Unknown);
  const listed = unknown && invokeOnCandidates(context, name, callee, operands, [...keywords.keys()]);
  if (listed !== undefined) return listed;
  const bound = callee.signature === '' && args.length + keywords.size === 0 ? NO_VALUES : bind(name, callee.signature, args, keywords);
  if (unknown && !callee.unknowns) return unknownResult(callee, unknown, operands);
  try {
    const subject = input === OMIT ? omitFor(callee, native) : input;
    const result = bound.length === 0 ? callee.run(context, subject) : callee.run(context, subject, ...bound);
    if (callee.keepsText && !native && typeof result === 'string' && !name.includes('.')) context.resolver.keepAsText(result);
    // From 2.19 on an undefined argument makes the result undefined, whether it is used or not.
    const doubtful = unknown && native && callee.markers !== true ? operands.slice(1).find(mayBeUndefined) : undefined;
    return doubtful instanceof Unknown ? join(result, new Undefined(doubtful.cause.text), doubtful.cause) : result;
  } catch (error) {
    if (error instanceof Unknown && !callee.mutates) return unknownResult(callee, error, operands);
    if (native && error instanceof TemplateError && error.marker) return error.marker;
    throw error;
  }
}

/** The last of the operands are those of `keywords`. */
function invokeOnCandidates(
  context: Context,
  name: string,
  callee: Plugin,
  operands: readonly Value[],
  keywords: readonly string[],
): Value | undefined {
  const positional = operands.length - 1 - keywords.length;
  return overCandidates(operands, ([one = null, ...rest]) => {
    const named = new Map(keywords.map((keyword, at) => [keyword, rest[positional + at] ?? null]));
    return invoke(context, name, callee, one, rest.slice(0, positional), named);
  });
}
