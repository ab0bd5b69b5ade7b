import { LIMITS } from '../base/limits';
import type { CallBlockStatement, Expr, ForStatement, MacroStatement, OutputStatement, SetStatement, Statement } from './ast';
import { checkSize, pastLimit, spend } from './budget';
import { itemsOf } from './coerce';
import { compile, type Style } from './compile';
import { compileCall } from './compile-calls';
import { deepCopy } from './contents';
import { typeError, valueError } from './errors';
import { compileBlock, compileImport, compileInclude } from './inheritance';
import { Loop, Namespace } from './objects';
import { checkOutput, KeptText, resultOf } from './output';
import { described, OMIT_TEXT, touch, truthy } from './python';
import { builtinPlugin } from './registry';
import { Scope, type Block, type Run } from './run';
import { derive, memberOf, Unknown } from './unknown';
import { Callable, Dict, tuple, Undefined, type Value } from './values';
import { walk } from './walk';

/** Filters that hand on a member or an argument as it is. */
const PASSING = /^(ansible\.builtin\.)?(d|default|ternary|first|last|mandatory|extract)$/;

function assign(run: Run, target: Expr, value: Value): void {
  if (target.kind === 'name') return (run.scope ??= new Scope()).set(target.name, value);
  if (target.kind === 'attribute' && target.object.kind === 'name') {
    const namespace = run.scope?.get(target.object.name);
    if (namespace instanceof Unknown) throw namespace;
    if (!(namespace instanceof Namespace)) throw valueError(`'${target.object.name}' is no namespace, so it cannot be assigned into`);
    namespace.members.set(target.name, value);
  } else if (target.kind === 'tuple') {
    const items = value instanceof Unknown ? target.items.map(() => memberOf(value)) : itemsOf(value);
    if (items.length !== target.items.length) throw valueError(`cannot unpack ${described(value)} into ${target.items.length} names`);
    target.items.forEach((item, at) => assign(run, item, items[at] ?? null));
  }
}

/** Runs a body in a scope of its own, and gives its output as one value. */
export function capture(run: Run, body: Block, scope = new Scope(run.scope)): Value {
  if (run.depth > LIMITS.expressionDepth) throw pastLimit(`${LIMITS.expressionDepth} nested macros`);
  const output: Value[] = [];
  run.depth++;
  try {
    run.within(scope, () => body(run, output));
  } finally {
    run.depth--;
  }
  return resultOf(run, output);
}

function compileOutput({ expression }: OutputStatement, style: Style): Block {
  const evaluate = compile(expression, style);
  const makesText = expression.kind === 'filter' && builtinPlugin('filter', expression.name)?.keepsText && !expression.name.includes('.');
  const passes =
    expression.kind === 'filter' ? PASSING.test(expression.name) : expression.kind !== 'binary' && expression.kind !== 'literal';
  const isKept = (run: Run, value: Value): boolean => passes && typeof value === 'string' && run.resolver.isKeptAsText(value);
  const markKept = (run: Run, value: Value): Value => {
    if (typeof value === 'string') return (makesText && value !== OMIT_TEXT) || isKept(run, value) ? new KeptText(value) : value;
    if (!(value instanceof Unknown)) return value;
    return makesText ? new KeptText(value) : value.traits.candidates?.some((one) => isKept(run, one)) ? derive(value) : value;
  };
  return (run, output) => {
    const value = run.mutates ? deepCopy(evaluate(run)) : evaluate(run);
    checkOutput(run, value);
    output.push(run.dialect.native || run.mode === 'text' ? value : markKept(run, value));
  };
}

/** Thrown by `{% break %}` and `{% continue %}`, and caught by their loop. */
class LoopSignal {
  constructor(readonly leavesLoop: boolean) {}
}

/** Runs the body of a loop once, and returns whether the loop goes on. */
function goesOn(pass: () => void): boolean {
  try {
    pass();
    return true;
  } catch (thrown) {
    if (thrown instanceof LoopSignal) return !thrown.leavesLoop;
    throw thrown;
  }
}

function compileFor(node: ForStatement, style: Style): Block {
  const [iterable, filter] = [compile(node.iterable, style), node.filter && compile(node.filter, style)];
  const [body, otherwise] = [compileBody(node.body, style), compileBody(node.otherwise, style)];
  const loop = (run: Run, output: Value[], source: Value, depth: number): void => {
    const outer = run.scope;
    const withItem = <T>(item: Value, compute: () => T): T =>
      run.within(new Scope(outer), () => {
        spend(1);
        run.at = node.target;
        assign(run, node.target, item);
        return compute();
      });
    run.at = node.iterable;
    const all = itemsOf(source);
    if (typeof source === 'string') run.resolver.options.watcher?.operation([source], [...all]);
    const items = filter ? all.filter((item) => withItem(item, () => run.decide(truthy(filter(run))))) : all;
    const recurse = (inner: Value): Value => capture(run, (_, into) => loop(run, into, inner, depth + 1), new Scope(outer));
    const state = new Loop(items, depth, node.recursive ? recurse : undefined);
    for (; state.index < items.length; state.index++) {
      const pass = (): void => {
        run.scope?.set('loop', state);
        body(run, output);
      };
      if (!withItem(items[state.index] ?? null, () => goesOn(pass))) break;
    }
    if (items.length === 0) run.within(new Scope(outer), () => otherwise(run, output));
  };
  return (run, output) => loop(run, output, iterable(run), 0);
}

function compileSet(node: SetStatement, style: Style): Block {
  const [evaluate, body] = [compile(node.value, style), node.body && compileBody(node.body, style)];
  return (run) => {
    if (body) run.captured = capture(run, body);
    const value = evaluate(run);
    checkSize(value);
    run.at = node.target;
    assign(run, node.target, value);
  };
}

function compileMacro(node: MacroStatement | CallBlockStatement, style: Style): (run: Run) => Callable {
  const name = node.kind === 'macro' ? node.name : 'caller';
  const parameters = node.parameters.map((parameter) => ({
    name: parameter.name,
    fallback: parameter.fallback && compile(parameter.fallback, style),
  }));
  const body = compileBody(node.body, style);
  const used = new Set<string>();
  walk(node.body, (part) => void (part.kind === 'name' && used.add(part.name)));
  return (run) => {
    const [home, { template }] = [(run.scope ??= new Scope()), run];
    return new Callable(name, (args, keywords) => {
      spend(5);
      const [scope, rest, caller] = [new Scope(home), new Map(keywords), run.template];
      const take = (key: string): Value | undefined => (rest.delete(key) ? keywords.get(key) : undefined);
      if (args.length > parameters.length && !used.has('varargs')) throw typeError(`${name} takes at most ${parameters.length} arguments`);
      const bindAndRun: Block = (_, output) => {
        parameters.forEach((parameter, at) => {
          const given = at < args.length ? args[at] : take(parameter.name);
          scope.set(parameter.name, given !== undefined ? given : parameter.fallback ? parameter.fallback(run) : absent(parameter.name));
        });
        if (used.has('caller')) scope.set('caller', take('caller') ?? absent('caller'));
        if (rest.size > 0 && !used.has('kwargs')) throw typeError(`${name} has no argument '${[...rest.keys()][0]}'`);
        scope.set('varargs', tuple(args.slice(parameters.length)));
        scope.set('kwargs', new Dict(rest));
        body(run, output);
      };
      run.template = template;
      const result = capture(run, bindAndRun, scope);
      run.template = caller;
      return result;
    });
  };
}

function absent(parameter: string): Undefined {
  return new Undefined(parameter, { container: null, message: `the macro's argument '${parameter}' was not given` });
}

function compileStatement(node: Statement, style: Style): Block {
  switch (node.kind) {
    case 'text':
      return (_, output) => void output.push(node.text);
    case 'output':
      return compileOutput(node, style);
    case 'if': {
      const branches = node.branches.map(({ test, body }) => ({ test: compile(test, style), body: compileBody(body, style) }));
      const otherwise = compileBody(node.otherwise, style);
      return (run, output) => (branches.find(({ test }) => run.decide(truthy(test(run))))?.body ?? otherwise)(run, output);
    }
    case 'for':
      return compileFor(node, style);
    case 'loopControl':
      return () => {
        throw new LoopSignal(node.leavesLoop);
      };
    case 'set':
      return compileSet(node, style);
    case 'with': {
      const [values, body] = [node.assignments.map(({ value }) => compile(value, style)), compileBody(node.body, style)];
      return (run, output) => {
        const given = values.map((value) => value(run));
        run.within(new Scope(run.scope), () => {
          node.assignments.forEach(({ target }, at) => assign(run, target, given[at] ?? null));
          body(run, output);
        });
      };
    }
    case 'macro': {
      const macro = compileMacro(node, style);
      return (run) => (run.scope ??= new Scope()).set(node.name, macro(run));
    }
    case 'callBlock': {
      const caller = compileMacro(node, style);
      const call = node.call.kind === 'call' ? compileCall(node.call, style, (run) => ['caller', caller(run)]) : compile(node.call, style);
      return (run, output) => void output.push(touch(call(run)));
    }
    case 'filterBlock': {
      const [filter, body] = [compile(node.filter, style), compileBody(node.body, style)];
      return (run, output) => {
        run.captured = capture(run, body);
        output.push(touch(filter(run)));
      };
    }
    case 'block':
      return compileBlock(node.name, compileBody(node.body, style));
    case 'include':
    case 'extends':
      return compileInclude(node, style);
    case 'import':
      return compileImport(node, style);
  }
}

export function compileBody(nodes: readonly Statement[], style: Style): Block {
  const steps = nodes.map((node) => ({ node, block: compileStatement(node, style) }));
  return (run, output) => {
    for (const { node, block } of steps) {
      if (run.tracer) run.tracer.statement(run, output, node, block);
      else block(run, output);
    }
  };
}
