import type { AnyNode, Arguments, Expr, NameExpr, Parameter, ParsedCondition, ParsedTemplate, Statement } from './ast';

function present(...nodes: (AnyNode | undefined)[]): AnyNode[] {
  return nodes.filter((node) => node !== undefined);
}

export function argumentsOf(node: Arguments): Expr[] {
  return [...node.args, ...node.keywords.map((keyword) => keyword.value), node.spreadArgs, node.spreadKeywords].filter(
    (one) => one !== undefined,
  );
}

function fallbacks(parameters: readonly Parameter[]): Expr[] {
  return parameters.flatMap((parameter) => parameter.fallback ?? []);
}

/** In source order. The targets of `for`, `set` and `with` are among them. */
export function children(node: AnyNode): readonly AnyNode[] {
  switch (node.kind) {
    case 'literal':
    case 'name':
    case 'missing':
    case 'captured':
    case 'text':
    case 'loopControl':
      return [];
    case 'list':
    case 'tuple':
      return node.items;
    case 'dict':
      return node.entries.flatMap((entry) => [entry.key, entry.value]);
    case 'attribute':
      return [node.object];
    case 'item':
      return [node.object, node.index];
    case 'slice':
      return present(node.object, node.from, node.to, node.step);
    case 'call':
      return [node.callee, ...argumentsOf(node)];
    case 'filter':
    case 'test':
      return [node.input, ...argumentsOf(node)];
    case 'unary':
      return [node.operand];
    case 'binary':
    case 'logical':
      return [node.left, node.right];
    case 'compare':
      return [node.left, node.right, ...node.more.map((comparison) => comparison.right)];
    case 'conditional':
      return present(node.then, node.test, node.otherwise);
    case 'output':
      return [node.expression];
    case 'if':
      return [...node.branches.flatMap((branch) => [branch.test, ...branch.body]), ...node.otherwise];
    case 'for':
      return [...present(node.target, node.iterable, node.filter), ...node.body, ...node.otherwise];
    case 'set':
      return [node.target, node.value, ...(node.body ?? [])];
    case 'with':
      return [...node.assignments.flatMap(({ target, value }) => [target, value]), ...node.body];
    case 'macro':
      return [...fallbacks(node.parameters), ...node.body];
    case 'callBlock':
      return [...fallbacks(node.parameters), node.call, ...node.body];
    case 'filterBlock':
      return [node.filter, ...node.body];
    case 'block':
      return node.body;
    case 'include':
    case 'extends':
    case 'import':
      return [node.template];
  }
}

/** Parents come before their children. A visitor that returns `false` skips the node's children. */
export function walk(nodes: AnyNode | readonly AnyNode[], visit: (node: AnyNode, parent: AnyNode | undefined) => unknown): void {
  const step = (node: AnyNode, parent: AnyNode | undefined): void => {
    if (visit(node, parent) !== false) for (const child of children(node)) step(child, node);
  };
  for (const node of 'kind' in nodes ? [nodes] : nodes) step(node, undefined);
}

export function rootsOf(parsed: ParsedTemplate | ParsedCondition): readonly AnyNode[] {
  return 'body' in parsed ? parsed.body : [parsed.expression];
}

export function targetNames(target: Expr): string[] {
  if (target.kind === 'name') return [target.name];
  return target.kind === 'tuple' ? target.items.flatMap(targetNames) : [];
}

/** The names that a statement binds for the statements after it. */
function namesSetBy(node: AnyNode): string[] {
  if (node.kind === 'set') return targetNames(node.target);
  if (node.kind === 'macro') return [node.name];
  return node.kind === 'import' ? node.bindings.map((binding) => binding.alias) : [];
}

/** The names that come from outside the template: variables, and global functions such as `lookup`. */
export function freeNames(parsed: ParsedTemplate | ParsedCondition): NameExpr[] {
  const found: NameExpr[] = [];
  const roots = rootsOf(parsed);
  const all = (nodes: readonly (AnyNode | undefined)[], bound: Set<string>): void => nodes.forEach((node) => node && visit(node, bound));
  const inner = (body: readonly Statement[], bound: Set<string>, names: string[] = []): void => all(body, new Set([...bound, ...names]));
  const visit = (node: AnyNode, bound: Set<string>): void => {
    if (node.kind === 'name') {
      if (!bound.has(node.name)) found.push(node);
    } else if (node.kind === 'for') {
      visit(node.iterable, bound);
      all([node.filter, ...node.body], new Set([...bound, ...targetNames(node.target), 'loop']));
      inner(node.otherwise, bound);
    } else if (node.kind === 'set') {
      all([node.target.kind === 'attribute' ? node.target : undefined, node.value], bound);
      if (node.body) inner(node.body, bound);
    } else if (node.kind === 'with') {
      all(
        node.assignments.map(({ value }) => value),
        bound,
      );
      inner(
        node.body,
        bound,
        node.assignments.flatMap(({ target }) => targetNames(target)),
      );
    } else if (node.kind === 'macro' || node.kind === 'callBlock') {
      if (node.kind === 'callBlock') visit(node.call, bound);
      // A macro runs later, so it also sees what the template defines after it.
      const names = [
        ...node.parameters.map(({ name }) => name),
        ...roots.flatMap(namesSetBy),
        ...namesSetBy(node),
        'caller',
        'varargs',
        'kwargs',
      ];
      all([...fallbacks(node.parameters), ...node.body], new Set([...bound, ...names]));
    } else if (node.kind === 'block') inner(node.body, bound, ['super']);
    else all(children(node), bound);
    for (const name of namesSetBy(node)) bound.add(name);
  };
  all(roots, new Set());
  return found;
}

/** The operands of a chain of one operator, or the node itself. */
export function operandsOf(node: Expr, operator: 'and' | 'or'): Expr[] {
  return node.kind === 'logical' && node.operator === operator
    ? [...operandsOf(node.left, operator), ...operandsOf(node.right, operator)]
    : [node];
}

export function stringIn(node: Expr | undefined): string | undefined {
  return node?.kind === 'literal' && typeof node.value === 'string' ? node.value : undefined;
}
