import type { Span } from '../base/source';
import { getAttribute, getItem, getSlice } from './access';
import { arithmetic, signed } from './arithmetic';
import type { AttributeExpr, CompareExpr, DictExpr, Expr, ItemExpr, LogicalExpr, NameExpr } from './ast';
import { sharedName } from './cache';
import { keyOf } from './coerce';
import { compare } from './compare';
import { compileCall, compilePlugin } from './compile-calls';
import { HOLDS, holds } from './contents';
import { TemplateError } from './errors';
import { globalOf, varsDict } from './globals';
import { withHiddenFaults } from './hidden-faults';
import { either, shortCircuit } from './logic';
import { isDictMethod } from './methods/methods';
import { not, truthy } from './python';
import type { Run } from './run';
import { isTemplated, Template } from './template';
import { derive, Unknown } from './unknown';
import { BLANK, Dict, Failure, OMIT, tuple, Undefined, type Value } from './values';

export type Evaluate = (run: Run) => Value;

export interface Style {
  /** Expands `{{ }}` inside string literals, as a condition does from 2.19 on. */
  readonly embedded: boolean;
}

/** Gives a new Undefined its place. */
export function placed(run: Run, span: Span, value: Value): Value {
  if (value instanceof Undefined && !value.template) [value.template, value.span] = [run.template, span];
  return value;
}

function nameValue(run: Run, node: NameExpr, raw: Value | undefined): Value {
  if (raw === undefined) return globalOf(run, node.name) ?? new Undefined(node.name, { template: run.template, span: node });
  const value = run.resolver.resolve(raw);
  if (value instanceof Failure && !run.dialect.native) throw value.error;
  return run.own(placed(run, node, value));
}

function compileName(node: NameExpr): Evaluate {
  const { name } = node;
  return (run) => {
    const local = run.scope?.get(name);
    if (local !== undefined) return local;
    if (name === 'omit') return OMIT;
    if (name !== 'vars') return nameValue(run, node, run.resolver.find(name));
    // The dict reads through this Templar, so a result that may hold it is no use to another.
    run.resolver.markVolatile();
    return varsDict(run);
  };
}

type Step = AttributeExpr | ItemExpr;

/** `a.b[c].d`. From 2.19 on only the member that it ends at is expanded, so members can read their siblings. */
function compilePath(last: Step, style: Style): Evaluate {
  const steps: { node: Step; key: Evaluate }[] = [];
  let root: Expr = last;
  for (; root.kind === 'attribute' || root.kind === 'item'; root = root.object) {
    const name = root.kind === 'attribute' ? root.name : '';
    steps.unshift({ node: root, key: root.kind === 'item' ? compile(root.index, style) : () => name });
  }
  const start = compile(root, style);
  const variable = root.kind === 'name' && root.name !== 'omit' ? root : undefined;
  const firstKey = literalKey(steps[0]?.node);
  const keyedName = variable && firstKey !== undefined ? sharedName(`${variable.name}.${firstKey}`) : undefined;
  const laterSteps = steps.slice(1);
  return (run) => {
    const { resolver } = run;
    let value: Value;
    let isRaw = false;
    const isLocal = !variable || run.scope?.get(variable.name) !== undefined;
    const byKey =
      keyedName !== undefined && !isLocal && !run.mutates && variable.name === resolver.keyed ? resolver.find(keyedName) : undefined;
    if (byKey !== undefined) value = byKey;
    else if (isLocal) value = start(run);
    else if (variable.name === 'vars') value = varsDict(run);
    else {
      const raw = resolver.find(variable.name);
      isRaw = run.dialect.native && !run.mutates && isRawContainer(raw);
      value = isRaw ? (raw ?? null) : nameValue(run, variable, raw);
    }
    for (const step of byKey === undefined ? steps : laterSteps) {
      const { node } = step;
      const key = step.key(run);
      const member = isRaw ? rawMember(value, key, node) : undefined;
      const outer = value;
      run.at = node;
      if (member !== undefined) {
        isRaw = isRawContainer(member);
        value = isRaw ? member : resolver.resolve(member);
      } else {
        const container = isRaw ? resolver.resolve(value) : value;
        isRaw = false;
        value = placed(run, node, node.kind === 'attribute' ? getAttribute(run, container, node.name) : getItem(run, container, key));
      }
      resolver.options.watcher?.member(outer, key, value);
    }
    return isRaw ? resolver.resolve(value) : value;
  };
}

/** The key that a step names outright, unless it may be a dict's method. */
function literalKey(step: Step | undefined): string | undefined {
  if (step?.kind === 'item') return step.index.kind === 'literal' && typeof step.index.value === 'string' ? step.index.value : undefined;
  return step && !/^(get|keys|values|items|copy|update|pop|popitem|setdefault|clear|fromkeys|__.*)$/.test(step.name)
    ? step.name
    : undefined;
}

function isRawContainer(raw: Value | undefined): raw is Dict | Value[] {
  return (raw instanceof Dict || Array.isArray(raw)) && holds(raw, HOLDS.template);
}

function rawMember(container: Value, key: Value, step: Step): Value | undefined {
  if (Array.isArray(container)) return typeof key === 'number' ? container.at(key) : undefined;
  if (!(container instanceof Dict) || typeof key === 'object' || (step.kind === 'attribute' && isDictMethod(step.name))) return undefined;
  return container.has(key) ? container.get(key) : undefined;
}

function compileDict(node: DictExpr, style: Style): Evaluate {
  const entries = node.entries.map(({ key, value }) => [compile(key, style), compile(value, style)] as const);
  return (run) => {
    const pairs = entries.map(([key, value]) => [key(run), value(run)] as const);
    run.at = node;
    try {
      return new Dict(pairs.map(([key, value]) => [keyOf(key), value]));
    } catch (error) {
      if (error instanceof Unknown) return withHiddenFaults(derive(error, 'dict'), () => pairs.flat());
      throw error;
    }
  };
}

function compileLogical(node: LogicalExpr, style: Style): Evaluate {
  const [left, right, keeps] = [compile(node.left, style), compile(node.right, style), node.operator === 'or'];
  return (run) => {
    const value = left(run);
    const truth = truthy(value);
    if (truth instanceof Unknown && !run.mutates) return shortCircuit(value, truth, keeps, () => right(run));
    return run.decide(truth) === keeps ? value : right(run);
  };
}

function compileCompare(node: CompareExpr, style: Style): Evaluate {
  const left = compile(node.left, style);
  const links = [node, ...node.more].map(({ operator, right }) => ({ operator, right: compile(right, style) }));
  const from = (run: Run, at: number, a: Value): Value => {
    const link = links[at];
    if (!link) return true;
    const b = link.right(run);
    run.at = node;
    const truth = compare(link.operator, a, b);
    if (truth === false || at === links.length - 1) return truth;
    return truth === true ? from(run, at + 1, b) : shortCircuit(truth, truth, false, () => from(run, at + 1, b));
  };
  return (run) => from(run, 0, left(run));
}

/** Turns an expression into a closure. */
export function compile(node: Expr, style: Style): Evaluate {
  switch (node.kind) {
    case 'literal': {
      const { value } = node;
      if (!style.embedded || typeof value !== 'string' || !isTemplated(value)) return () => value;
      return (run) => run.resolver.resolve(new Template(value));
    }
    case 'name':
      return compileName(node);
    case 'list':
    case 'tuple': {
      const items = node.items.map((item) => compile(item, style));
      return node.kind === 'list' ? (run) => items.map((item) => item(run)) : (run) => tuple(items.map((item) => item(run)));
    }
    case 'dict':
      return compileDict(node, style);
    case 'attribute':
    case 'item':
      return compilePath(node, style);
    case 'slice': {
      const object = compile(node.object, style);
      const bounds = [node.from, node.to, node.step].map((bound) => bound && compile(bound, style));
      return (run) => {
        const [container, values] = [object(run), bounds.map((bound) => (bound ? bound(run) : null))];
        run.at = node;
        const part = getSlice(container, values);
        run.resolver.options.watcher?.operation([container], part);
        return part;
      };
    }
    case 'call':
      return compileCall(node, style);
    case 'filter':
    case 'test':
      return compilePlugin(node, style);
    case 'unary': {
      const [{ operator }, operand] = [node, compile(node.operand, style)];
      return (run) => {
        const value = operand(run);
        run.at = node;
        return operator === 'not' ? not(truthy(value)) : signed(operator, value);
      };
    }
    case 'binary': {
      const [left, right] = [compile(node.left, style), compile(node.right, style)];
      return (run) => {
        const [a, b] = [left(run), right(run)];
        run.at = node;
        const result = withHiddenFaults(arithmetic(node.operator, a, b), () => [a, b]);
        run.resolver.options.watcher?.operation([a, b], result);
        return result;
      };
    }
    case 'logical':
      return compileLogical(node, style);
    case 'compare':
      return compileCompare(node, style);
    case 'conditional': {
      const [test, then] = [compile(node.test, style), compile(node.then, style)];
      const otherwise = node.otherwise ? compile(node.otherwise, style) : (): Value => BLANK;
      return (run) => {
        const truth = truthy(test(run));
        if (truth instanceof Unknown && !run.mutates)
          return either(
            truth,
            () => then(run),
            () => otherwise(run),
          );
        return run.decide(truth) ? then(run) : otherwise(run);
      };
    }
    case 'captured':
      return (run) => run.captured;
    case 'missing':
      return (run) => {
        throw new TemplateError('syntax', 'Expected an expression.', { template: run.template, span: node });
      };
  }
}
