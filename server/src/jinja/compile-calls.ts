import type { Arguments, CallExpr, FilterExpr, TestExpr } from './ast';
import { dictOf, itemsOf, stringOf } from './coerce';
import { compile, placed, type Evaluate, type Style } from './compile';
import { typeError } from './errors';
import { globalOf, isGlobal, isLookupFunction } from './globals';
import { cured, withHiddenFaults } from './hidden-faults';
import { overCandidates } from './join';
import { isMutator } from './methods/methods';
import { invoke, NO_KEYWORDS } from './plugin';
import { described, not, touch, truthy } from './python';
import { builtinPlugin, pluginFor } from './registry';
import type { Run } from './run';
import { asTemplates, isTemplated } from './template';
import { memberOf, Unknown } from './unknown';
import { Callable, isMarker, type Keywords, type Value } from './values';
import { argumentsOf, walk } from './walk';

export interface Given {
  readonly args: Value[];
  readonly keywords: Keywords;
}

const NOTHING: Given = { args: [], keywords: NO_KEYWORDS };

/** The result is an Unknown if it cannot be told which arguments there are. */
function compileArguments(node: Arguments, style: Style): (run: Run) => Given | Unknown {
  if (argumentsOf(node).length === 0) return () => NOTHING;
  const positional = node.args.map((arg) => compile(arg, style));
  const named = node.keywords.map(({ name, value }) => [name, compile(value, style)] as const);
  const [spreadArgs, spreadKeywords] = [node.spreadArgs, node.spreadKeywords].map((spread) => spread && compile(spread, style));
  return (run) => {
    const args = positional.map((arg) => arg(run));
    const keywords = named.length === 0 ? NO_KEYWORDS : new Map(named.map(([name, value]) => [name, value(run)]));
    if (!spreadArgs && !spreadKeywords) return { args, keywords };
    try {
      const more = spreadKeywords
        ? dictOf(spreadKeywords(run))
            .entries()
            .map(([key, value]) => [stringOf(key), value] as const)
        : [];
      return { args: spreadArgs ? [...args, ...itemsOf(spreadArgs(run))] : args, keywords: new Map([...keywords, ...more]) };
    } catch (error) {
      if (error instanceof Unknown && !run.mutates) return memberOf(error);
      throw error;
    }
  };
}

export function compilePlugin(node: FilterExpr | TestExpr, style: Style): Evaluate {
  const { kind, name } = node;
  const [input, given] = [compile(node.input, style), compileArguments(node, style)];
  const builtin = builtinPlugin(kind, name);
  const negated = node.kind === 'test' && node.negated;
  return (run) => {
    run.at = node.nameSpan;
    const callee = builtin ?? pluginFor(run, kind, name);
    const value = callee.markers === true ? cured(input(run)) : input(run);
    const call = given(run);
    if (call instanceof Unknown) return call;
    run.at = node;
    const operands = (): Value[] => [callee.markers === true ? null : value, ...call.args, ...call.keywords.values()];
    const result = withHiddenFaults(placed(run, node, invoke(run, name, callee, value, call.args, call.keywords)), operands);
    run.resolver.options.watcher?.operation([value, ...call.args, ...call.keywords.values()], result);
    return negated ? not(truthy(result)) : result;
  };
}

function call(run: Run, callee: Value, { args, keywords }: Given): Value {
  if (callee instanceof Callable) return callee.call(args, keywords);
  if (isMarker(callee)) return run.dialect.native ? callee : touch(callee);
  if (!(callee instanceof Unknown)) throw typeError(`${described(callee)} cannot be called`);
  const listed = overCandidates([callee], ([one = null]) => call(run, one, { args, keywords }));
  return listed === undefined ? memberOf(callee) : listed;
}

/** A variable hides the function of its name. One that may not be set is taken not to. */
function isHidden(run: Run, name: string): boolean {
  if (run.scope?.get(name) !== undefined) return true;
  const raw = run.resolver.find(name);
  return raw !== undefined && !(raw instanceof Unknown);
}

function holdsTemplateText(node: CallExpr): boolean {
  let found = false;
  walk(
    argumentsOf(node),
    (part) => (found ||= part.kind === 'literal' && typeof part.value === 'string' && isTemplated(part.value)) || undefined,
  );
  return found;
}

/** `extra` gives more keywords: the `caller` of a call block. */
export function compileCall(node: CallExpr, style: Style, extra?: (run: Run) => [string, Value]): Evaluate {
  const name = node.callee.kind === 'name' && isGlobal(node.callee.name) ? node.callee.name : undefined;
  // Lookups expand `{{ }}` in their arguments.
  const expandsArguments = name !== undefined && isLookupFunction(name) && holdsTemplateText(node);
  const [target, given] = [compile(node.callee, style), compileArguments(node, expandsArguments ? { ...style, embedded: false } : style)];
  const changes = node.callee.kind === 'attribute' && isMutator(node.callee.name);
  return (run) => {
    const callee = name !== undefined && !isHidden(run, name) ? (globalOf(run, name) ?? null) : target(run);
    if (name !== undefined && !(callee instanceof Callable || callee instanceof Unknown || isMarker(callee)))
      throw typeError(`the variable ${name} hides the function of that name`);
    if (changes && callee instanceof Unknown) throw callee;
    const values = given(run);
    if (values instanceof Unknown) return values;
    let { args, keywords } = values;
    if (extra) keywords = new Map([...keywords, extra(run)]);
    if (expandsArguments) {
      args = args.map((arg) => run.resolver.resolve(asTemplates(arg)));
      keywords = new Map([...keywords].map(([key, value]) => [key, run.resolver.resolve(asTemplates(value))]));
    }
    run.at = node;
    const result = withHiddenFaults(placed(run, node, call(run, callee, { args, keywords })), () => [...args, ...keywords.values()]);
    run.resolver.options.watcher?.call(callee, [...args, ...keywords.values()], result);
    return result;
  };
}
