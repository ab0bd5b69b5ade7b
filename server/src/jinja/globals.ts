import { LIMITS } from '../base/limits';
import { pastLimit, spend } from './budget';
import { dictFrom, flagOf, intOf, listOf, mappingOf, stringOf } from './coerce';
import { typeError, valueError } from './errors';
import { callLookup } from './lookup';
import { Cycler, Namespace } from './objects';
import { byName, invoke, plugin, type Plugin } from './plugin';
import { str } from './python';
import { shortName } from './registry';
import type { Run } from './run';
import { Template } from './template';
import { Unknown } from './unknown';
import { Callable, Dict, isMarker, sequence, Undefined, type Keywords, type Value } from './values';

function range(bounds: Value[]): Value {
  if (bounds.length === 0 || bounds.length > 3) throw typeError(`range takes 1 to 3 arguments, not ${bounds.length}`);
  const [from = 0, to = 0, step = 1] = (bounds.length === 1 ? [0, ...bounds] : bounds).map(intOf);
  if (step === 0) throw valueError('the step of a range cannot be 0');
  const length = Math.max(0, Math.ceil((to - from) / step));
  // Python does not build it either, and `range(10**9) | random` is common.
  if (length > LIMITS.evaluationSteps)
    return new Unknown(pastLimit(`${LIMITS.evaluationSteps} items`).cause, { type: 'list', truthy: true });
  spend(length);
  const label = `range(${from}, ${to}${step === 1 ? '' : `, ${step}`})`;
  return Object.assign(
    sequence(
      'range',
      Array.from({ length }, (_, at) => from + at * step),
    ),
    { label },
  );
}

/** The arguments of Python's `dict()`. */
export function dictFromArguments(args: Value, named: Value): Dict {
  const [source = [], extra] = listOf(args);
  if (extra !== undefined) throw typeError('dict takes at most one argument without a name');
  const dict = dictFrom(source);
  for (const [key, value] of mappingOf(named).entries()) dict.set(key, value);
  return dict;
}

function joiner(separator: Value): Callable {
  let calls = 0;
  return new Callable('joiner', () => (calls++ > 0 ? separator : ''));
}

let globals: Map<string, Plugin> | undefined;

/** The functions that every template can call. They have no input. */
export function globalFunctions(): ReadonlyMap<string, Plugin> {
  return (globals ??= byName({
    lookup: plugin(
      'name, /, *terms, wantlist=false, **options',
      'member',
      'Runs a lookup. Several strings are joined with commas, and a single result is unwrapped.',
      (c, _, name, terms, wantlist = false, options) => callLookup(c, stringOf(name), listOf(terms), mappingOf(options), flagOf(wantlist)),
      { unknowns: true },
    ),
    'query q': plugin(
      'name, /, *terms, wantlist=true, **options',
      'list',
      'Runs a lookup, and always gives a list.',
      (c, _, name, terms, _list, options) => callLookup(c, stringOf(name), listOf(terms), mappingOf(options), true),
      { unknowns: true },
    ),
    range: plugin('*bounds', 'any', 'The ints from a start (0 if left out) up to but not including a stop, by a step.', (_c, _, bounds) =>
      range(listOf(bounds)),
    ),
    dict: plugin(
      '*pairs, **members',
      'dict',
      'A dict from pairs or named arguments.',
      (_c, _, pairs, members) => dictFromArguments(pairs, members),
      { unknowns: true },
    ),
    namespace: plugin(
      '*pairs, **members',
      'any',
      'An object whose attributes can be set from inside a loop.',
      (_c, _, pairs, members) => new Namespace(dictFromArguments(pairs, members)),
      { mutates: true, markers: true },
    ),
    undef: plugin(
      'hint=none',
      'member',
      'An undefined value, with a hint for whoever must set it.',
      (_c, _, hint = null) =>
        new Undefined('undef()', { container: null, message: hint === null ? 'a value is required here' : str(hint) }),
    ),
    now: plugin(
      'utc=false, fmt=none',
      'any',
      'The current date and time.',
      (_c, _, _utc, format = null) =>
        new Unknown({ kind: 'random', text: 'the time of the run' }, { type: format === null ? undefined : 'str' }),
    ),
    lipsum: plugin(
      'n=5, html=true, min=20, max=100',
      'str',
      'Random filler text.',
      () => new Unknown({ kind: 'random', text: 'random text' }, { type: 'str' }),
    ),
    cycler: plugin('*items', 'any', 'Gives the items in turn through `next()`.', (_c, _, items) => new Cycler(listOf(items)), {
      mutates: true,
    }),
    joiner: plugin(
      "sep=', '",
      'any',
      'A function that gives nothing on its first call, and the separator after that.',
      (_c, _, separator = ', ') => joiner(separator),
      { mutates: true },
    ),
  }));
}

export function isGlobal(name: string): boolean {
  return globalFunctions().has(name);
}

export function isLookupFunction(name: string): boolean {
  return name === 'lookup' || name === 'query' || name === 'q';
}

/** `lookup('env', NAME, default=undef())` fails only where the variable is not set. */
function withoutUndefinedDefault([lookup]: readonly Value[], keywords: Keywords): Keywords {
  const isLazy = typeof lookup === 'string' && shortName(lookup) === 'env' && isMarker(keywords.get('default') ?? null);
  return isLazy ? new Map([...keywords].filter(([name]) => name !== 'default')) : keywords;
}

export function globalOf(run: Run, name: string): Callable | undefined {
  const callee = globalFunctions().get(name);
  const call = (args: Value[], keywords: Keywords): Value => (callee ? invoke(run, name, callee, null, args, keywords) : null);
  return (
    callee &&
    new Callable(name, isLookupFunction(name) ? (args, keywords) => run.own(call(args, withoutUndefinedDefault(args, keywords))) : call)
  );
}

/** The `vars` variable. Up to 2.18 it gives a templated string as it was written. */
export function varsDict(run: Run): Dict {
  const { resolver } = run;
  const get = (name: Value): Value | undefined => {
    const raw = typeof name === 'string' ? resolver.find(name) : undefined;
    if (raw === undefined) return undefined;
    return raw instanceof Template && !run.dialect.native ? raw.source : run.own(resolver.resolve(raw));
  };
  const dict = new Dict();
  dict.open = { cause: { kind: 'unmodelled', text: 'the list of all variables' }, get };
  return dict;
}
