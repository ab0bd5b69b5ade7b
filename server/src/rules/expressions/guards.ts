import type { AnyNode, Expr } from '../../jinja/ast';
import { parentOf, type Subexpression } from './subexpressions';

/** An expression that must have a certain truth. */
export interface Guard {
  readonly expr: Subexpression;
  readonly wanted: boolean;
}

/** `evaluated`: Ansible gets to it. `decides`: its value can change the outcome too, which what follows it may also prevent. */
export type Need = 'evaluated' | 'decides';

function guardsOfChild(parent: AnyNode, child: AnyNode, need: Need): [Expr, boolean][] {
  if (parent.kind === 'logical') {
    const sibling = child === parent.right ? parent.left : need === 'decides' ? parent.right : undefined;
    return sibling ? [[sibling, parent.operator === 'and']] : [];
  }
  if (parent.kind === 'conditional') return child === parent.test ? [] : [[parent.test, child === parent.then]];
  if (parent.kind !== 'if') return [];
  const own = parent.branches.findIndex(({ test, body }) => test === child || body.some((each) => each === child));
  return parent.branches
    .slice(0, own < 0 ? undefined : own + 1)
    .flatMap(({ test }, index) => (test === child ? [] : [[test, index === own]]));
}

/** What stands between a part of a site and the whole, the outermost first. */
export function guardsOf(expr: Subexpression, need: Need): Guard[] {
  const guards: Guard[] = [];
  let child: AnyNode = expr.node;
  for (let parent = parentOf(expr.site, child); parent; child = parent, parent = parentOf(expr.site, child)) {
    guards.unshift(...guardsOfChild(parent, child, need).map(([node, wanted]) => ({ expr: expr.at(node), wanted })));
  }
  return guards;
}
