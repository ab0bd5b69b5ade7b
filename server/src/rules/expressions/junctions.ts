import { cached, perObject } from '../../base/cache';
import { untilSwept } from '../../base/sweep';
import type { Expr } from '../../jinja/ast';
import type { ExpressionSite } from '../../model/expressions';
import { itemsOf } from '../../model/values';
import type { Role } from '../../project/role';
import type { YamlMap } from '../../yaml/nodes';
import { parentOf, type Subexpression } from './subexpressions';

const junctionsIn = untilSwept<ExpressionSite, Map<Expr, object>>(() => new Map());
const entriesByCondition = perObject(
  ({ entries }: YamlMap) =>
    new Map<object | undefined, object>(entries.flatMap((entry) => itemsOf(entry.value).map((item) => [item, entry] as const))),
);

/** What the tests that are joined by one operator have in common: the top of their `and` or `or`, or their list of conditions. */
export function junctionOf(role: Role | undefined, { site, node }: Subexpression, operator: 'and' | 'or'): object {
  let top = node;
  for (let parent = parentOf(site, top); parent?.kind === 'logical' && parent.operator === operator; parent = parentOf(site, top))
    top = parent;
  const parent = parentOf(site, top);
  // Equal texts share their syntax tree, so a node alone would join tests that are far apart.
  const own = cached(junctionsIn(site), top, () => ({}));
  if (operator === 'or' || (parent && parent.kind !== 'output')) return own;
  if (site.isCondition) return site.owner?.node.get(site.keyword) ?? own;
  const map = role?.packageMaps.find(({ form, node }) => form === 'conditions' && entriesByCondition(node).has(site.scalar));
  return (map && entriesByCondition(map.node).get(site.scalar)) ?? own;
}
