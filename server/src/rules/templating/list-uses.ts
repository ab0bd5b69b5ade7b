import { untilSwept } from '../../base/sweep';
import type { Expr } from '../../jinja/ast';
import type { ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import { nodesOf, parentOf, Subexpression, wholeOf } from '../expressions/subexpressions';

/** A place that goes through the items of a value. */
export interface ListUse {
  /** The value. */
  readonly expr: Subexpression;
  /** A filter's name, or `loop`, `with_items`, `for`, `[]` or `+`. */
  readonly by: string;
  /** The attribute that it reads of each item, if it does. */
  readonly attribute: Expr | undefined;
}

const SET_FILTERS = new Set(['difference', 'intersect', 'union', 'symmetric_difference', 'zip', 'product']);
const LIST_FILTERS = new Set([
  ...SET_FILTERS,
  'select',
  'reject',
  'selectattr',
  'rejectattr',
  'map',
  'first',
  'last',
  'sort',
  'unique',
  'join',
  'list',
  'min',
  'max',
  'sum',
  'random',
  'shuffle',
  'flatten',
  'reverse',
  'batch',
  'groupby',
  'length',
  'count',
]);

export const listUsesIn = untilSwept((site: ExpressionSite): ListUse[] => {
  const use = (node: Expr, by: string, attribute?: Expr): ListUse => ({ expr: new Subexpression(site, node), by, attribute });
  const uses = nodesOf(site).flatMap((node): ListUse[] => {
    if (node.kind === 'for') return [use(node.iterable, 'for')];
    if (node.kind === 'item') return node.index.kind === 'literal' && typeof node.index.value === 'number' ? [use(node.object, '[]')] : [];
    if (node.kind === 'binary' && node.operator === '+')
      return node.right.kind === 'list' ? [use(node.left, '+')] : node.left.kind === 'list' ? [use(node.right, '+')] : [];
    const name = node.kind === 'filter' ? builtinName(node.name) : '';
    if (node.kind !== 'filter' || !LIST_FILTERS.has(name)) return [];
    const attribute = /attr$|^groupby$/.test(name) ? node.args[0] : node.keywords.find((each) => each.name === 'attribute')?.value;
    return [use(node.input, name, attribute), ...(SET_FILTERS.has(name) ? node.args.map((each) => use(each, name)) : [])];
  });
  const loop = site.owner?.kind === 'task' && site.owner.loop?.node === site.scalar ? site.owner.loop : undefined;
  const whole = loop && /^(|items|list)$/.test(builtinName(loop.lookup ?? '')) ? wholeOf(site) : undefined;
  return whole ? [...uses, use(whole.node, site.keyword)] : uses;
});

/** Whether a `| length` only asks if there is anything, which text answers as well as a list. */
export function onlyTestsEmptiness({ expr, by }: ListUse): boolean {
  const filter = by === 'length' || by === 'count' ? expr.parent : undefined;
  const above = filter && parentOf(expr.site, filter);
  if (above?.kind !== 'compare') return filter !== undefined && above?.kind !== 'output' && above?.kind !== 'binary';
  const bound = above.right.kind === 'literal' ? above.right.value : undefined;
  return bound === 0 || (bound === 1 && (above.operator === '>=' || above.operator === '<'));
}
