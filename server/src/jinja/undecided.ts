import { perObject } from '../base/cache';
import { collect } from '../base/lists';
import { untilSwept } from '../base/sweep';
import type { AnyNode, CallExpr, Expr, MacroStatement, Statement } from './ast';
import { compile } from './compile';
import { TemplateError } from './errors';
import { isMutator } from './methods/methods';
import { Namespace } from './objects';
import { truthy } from './python';
import { Scope, type Run } from './run';
import { compileBody } from './statements';
import type { Template } from './template';
import { Unknown, type Cause } from './unknown';
import { targetNames, walk } from './walk';

// How a template goes on past statements that may or may not have run.

export const bodyOf = untilSwept((body: readonly Statement[]) => compileBody(body, { embedded: false }));

const evaluatorOf = untilSwept((expression: Expr) => compile(expression, { embedded: false }));

export function located(error: TemplateError, run: Run): TemplateError {
  if (!error.template) [error.template, error.span] = [run.template, run.at];
  return error;
}

/** Rethrows what must end the whole template. */
export function reasonOf(thrown: unknown, run: Run): Cause | TemplateError {
  if (thrown instanceof Unknown && thrown.cause.kind !== 'limit') return thrown.cause;
  if (!(thrown instanceof TemplateError)) throw thrown;
  return located(thrown, run);
}

export function decideTest(run: Run, test: Expr): boolean | Cause | TemplateError {
  const { template } = run;
  try {
    return run.decide(truthy(evaluatorOf(test)(run)));
  } catch (thrown) {
    const reason = reasonOf(thrown, run);
    run.template = template;
    return reason;
  }
}

export function rootName(node: Expr): string | undefined {
  if (node.kind === 'name') return node.name;
  return node.kind === 'attribute' || node.kind === 'item' ? rootName(node.object) : undefined;
}

export function isMutation(node: AnyNode): node is CallExpr {
  return node.kind === 'call' && node.callee.kind === 'attribute' && isMutator(node.callee.name);
}

/** What running a statement may do besides printing. */
interface SideEffects {
  /** Its assignments, imports and calls that change a value in place. `isInner`: in a scope that ends with it. */
  readonly changes: readonly { readonly part: AnyNode; readonly isInner: boolean }[];
  readonly calls: boolean;
  /** It has a `break` or `continue` for a loop around it. */
  readonly exits: boolean;
}

export const sideEffectsOf = perObject((statement: Statement): SideEffects => {
  const changes: SideEffects['changes'][number][] = [];
  let [calls, exits] = [false, false];
  const visit = (part: AnyNode, isInner: boolean): void => {
    if (part.kind === 'set' || part.kind === 'import' || isMutation(part)) changes.push({ part, isInner });
    calls ||= part.kind === 'call';
    exits ||= part.kind === 'loopControl' && !isInner;
  };
  walk(statement, (part) => {
    if (part.kind !== 'for' && part.kind !== 'macro') return visit(part, false);
    walk(part, (inner) => visit(inner, true));
    return false;
  });
  return { changes, calls, exits };
});

export class Undecided {
  private readonly macros = new Map<MacroStatement, Template>();
  /** Lists and mappings that code in doubt may have changed in place. They stay unknown in every scope. */
  private readonly spoiled = new Map<string, Unknown>();

  /** Call it before each statement. */
  meet(run: Run, node: Statement): void {
    if (node.kind === 'macro') this.macros.set(node, run.template);
    if (this.spoiled.size > 0) for (const [name, unknown] of this.spoiled) (run.scope ??= new Scope()).set(name, unknown);
  }

  /** The macros that a statement may call, each with its file. */
  macrosFor(node: Statement): (readonly [MacroStatement, Template])[] {
    return sideEffectsOf(node).calls ? [...this.macros] : [];
  }

  /** What the statements may have set is unknown from then on. */
  forget(run: Run, nodes: readonly Statement[], unknown: Unknown, isOwnScope = false): void {
    const scope = (run.scope ??= new Scope());
    for (const { part, isInner } of collect(nodes, (node) => sideEffectsOf(node).changes)) {
      if (part.kind === 'set' && part.target.kind === 'attribute') {
        const namespace = scope.get(rootName(part.target) ?? '');
        if (namespace instanceof Namespace) namespace.members.set(part.target.name, unknown);
      } else if (isMutation(part)) {
        const name = rootName(part.callee);
        if (name !== undefined) this.spoiled.set(name, unknown);
      } else if (isInner || isOwnScope) continue;
      else if (part.kind === 'set') for (const name of targetNames(part.target)) scope.set(name, unknown);
      else if (part.kind === 'import') for (const { alias } of part.bindings) scope.set(alias, unknown);
    }
  }
}
