import { perObject } from '../base/cache';
import type { Span } from '../base/source';
import type { AnyNode, Expr } from '../jinja/ast';
import { children } from '../jinja/walk';
import type { ExpressionSite } from '../model/expressions';

/** A name that a template binds by itself: by `set`, `for`, `with`, `macro` or `import`. Spans are into the template's source. */
export interface Local {
  readonly name: string;
  readonly writes: Span[];
  readonly reads: Span[];
  /** First set under an `if`, so that a later read may still see the variable of that name. */
  readonly conditional: boolean;
  /** Other templates can name it: a macro, its parameters, or what is imported under its own name. */
  readonly shared: boolean;
}

type Bound = Map<string, Local>;

class Binder {
  readonly locals: Local[] = [];
  private branches = 0;

  private declare(name: string, span: Span, bound: Bound, shared = false, conditional = false): void {
    const local = { name, writes: [span], reads: [], conditional, shared };
    this.locals.push(local);
    bound.set(name, local);
  }

  private bind(target: Expr, bound: Bound, assigns = false): void {
    if (target.kind === 'tuple') for (const item of target.items) this.bind(item, bound, assigns);
    else if (target.kind !== 'name') this.visit(target, bound);
    else if (assigns && bound.has(target.name)) bound.get(target.name)?.writes.push(target);
    else this.declare(target.name, target, bound, false, assigns && this.branches > 0);
  }

  all(nodes: readonly (AnyNode | undefined)[], bound: Bound): void {
    for (const node of nodes) if (node) this.visit(node, bound);
  }

  private visit(node: AnyNode, bound: Bound): void {
    if (node.kind === 'name') bound.get(node.name)?.reads.push(node);
    else if (node.kind === 'for') {
      const inner = new Map(bound);
      this.visit(node.iterable, bound);
      this.bind(node.target, inner);
      this.all([node.filter, ...node.body], inner);
      this.all(node.otherwise, new Map(bound));
    } else if (node.kind === 'set') {
      this.all([node.value, ...(node.body ?? [])], new Map(bound));
      this.bind(node.target, bound, true);
    } else if (node.kind === 'with') {
      const inner = new Map(bound);
      this.all(
        node.assignments.map(({ value }) => value),
        bound,
      );
      for (const { target } of node.assignments) this.bind(target, inner);
      this.all(node.body, inner);
    } else if (node.kind === 'macro' || node.kind === 'callBlock') {
      if (node.kind === 'macro') this.declare(node.name, node.nameSpan, bound, true);
      else this.visit(node.call, bound);
      const inner = new Map(bound);
      for (const { name, nameSpan } of node.parameters) this.declare(name, nameSpan, inner, true);
      this.all([...node.parameters.map(({ fallback }) => fallback), ...node.body], inner);
    } else if (node.kind === 'import') {
      this.visit(node.template, bound);
      for (const { name, alias, aliasSpan } of node.bindings) this.declare(alias, aliasSpan, bound, name === alias);
    } else {
      const depth = Number(node.kind === 'if');
      this.branches += depth;
      this.all(children(node), bound);
      this.branches -= depth;
    }
  }
}

export const localsOf = perObject((site: ExpressionSite): readonly Local[] => {
  const binder = new Binder();
  if (site.template.source.includes('{%')) binder.all(site.nodes, new Map());
  return binder.locals;
});
