import type { Dialect } from './dialect';
import { TemplateError } from './errors';
import { overCandidates } from './join';
import { invoke, type Context } from './plugin';
import { findDeep, firstUnknown, toBoolean, touch, typeName } from './python';
import { pluginFor, shortName } from './registry';
import { mayBeUndefined, PartialList, Unknown } from './unknown';
import type { Dict, Value } from './values';

/** Lookups that need nothing but their terms and variables, so the planner is not asked. */
const PURE = /^(vars|varnames|dict|items|list|nested|together|indexed_items|subelements|sequence|flattened|cartesian)$/;

export const convertsData = (options: Dict): boolean => toBoolean(options.get('convert_data') ?? true) !== false;

/** Whether what the `template` lookup gives is never parsed back into data. */
export function keepsText(dialect: Dialect, options: Dict): boolean {
  return !dialect.native && (dialect.nativeResults === true || !convertsData(options));
}

/** The list of a lookup's results, or an Unknown. From 2.19 on it may be an Undefined. */
export function runLookup(context: Context, name: string, terms: Value[], options: Dict): Value {
  const { resolver } = context;
  const short = shortName(name);
  if (!PURE.test(short) && resolver.options.lookup) {
    let found: Value | undefined = null;
    try {
      found = resolver.options.lookup(short, terms, options, resolver.templar);
    } finally {
      if (found !== undefined) resolver.markVolatile();
    }
    if (short === 'template' && Array.isArray(found) && keepsText(context.dialect, options))
      for (const text of found) if (typeof text === 'string') resolver.keepAsText(text);
    if (found !== undefined) return Array.isArray(found) || found instanceof Unknown ? found : [found];
  }
  const keywords = new Map(options.entries().map(([key, value]) => [String(key), value]));
  return invoke(context, name, pluginFor(context, 'lookup', name), null, terms, keywords);
}

function unwrapped(found: Value): Value {
  if (found instanceof Unknown) {
    const listed = overCandidates([found], ([one = null]) => unwrapped(one));
    const isText = found instanceof PartialList && !found.open && found.members.every((one) => !one.doubt && typeName(one.value) === 'str');
    return (
      listed ??
      new Unknown(found.cause, { type: isText || found.traits.type === 'str' ? 'str' : undefined, maybeUndefined: mayBeUndefined(found) })
    );
  }
  if (!Array.isArray(found) || found.length === 0) return found;
  if (found.length === 1) return found[0] ?? null;
  if (!found.every((item) => typeof item === 'string' || item instanceof Unknown)) return found;
  const unknown = found.find((item) => item instanceof Unknown);
  return unknown ? new Unknown(unknown.cause, { maybeUndefined: found.some(mayBeUndefined) }) : found.join(',');
}

/** With `errors='ignore'`, a file that is not there fails nothing. */
function forgiven(found: Value): Value {
  const cause = firstUnknown(found)?.cause;
  return cause?.absent ? new Unknown({ kind: cause.kind, text: cause.text }) : found;
}

/** A lookup as a template calls it. */
export function callLookup(context: Context, name: string, terms: Value[], given: Dict, wantList: boolean): Value {
  const options = given.copy();
  const tolerant = options.get('errors') === 'ignore' || options.get('errors') === 'warn';
  options.delete('errors');
  options.delete('allow_unsafe');
  if (!context.dialect.native) findDeep(terms, (part) => void touch(part));
  try {
    const result = runLookup(context, name, terms, options);
    const found = tolerant ? forgiven(result) : result;
    return wantList ? found : unwrapped(found);
  } catch (error) {
    if (!tolerant || !(error instanceof TemplateError) || error.kind === 'undefined') throw error;
    // A lookup that does not exist is an error all the same.
    pluginFor(context, 'lookup', name);
    return wantList ? [] : null;
  }
}
