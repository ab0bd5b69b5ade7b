import { accessOf, accessPath } from '../../jinja/access-paths';
import { meantBy } from '../../model/spelling';
import { rosterOf } from '../../plan/query/setup';
import type { Fix, Rule, RuleContext } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { finderOf } from '../expressions/subexpressions';
import { isGuarded, isTested, reasonToMiss } from './absent-groups';

const membershipsIn = finderOf(['compare'], ({ left, operator, right, more }) => {
  const [holder, group = 'all', ...deeper] = (right.kind === 'call' ? undefined : accessPath(right)) ?? [];
  const isOfGroup = holder === 'groups' && group !== 'all' && group !== 'ungrouped' && deeper.length === 0;
  return isOfGroup && accessPath(left)?.join() === 'inventory_hostname' && operator.endsWith('in') && more.length === 0;
});

/** The inventory of a project that others run is only a sample. */
function isInOwnInventory({ setup, project }: RuleContext, group: string): boolean {
  return setup.fleet.isDeployment && rosterOf(project).groups.has(group);
}

export const membershipByGroups: Rule = {
  id: 'membership-by-groups',
  manual: {
    summary: "Membership is tested with `inventory_hostname in groups['x']`, which fails if the inventory has no such group.",
    why: "`'x' in group_names` asks the same and is simply false then. It is a warning where the group is not in the inventory or not among the groups chosen. Otherwise it is a hint, once for each group in a file, unless a deployment’s own inventory has the group.",
    bad: `
      - name: Greet the reflectors
        debug:
          msg: A reflector
        when: inventory_hostname in groups['reflectors']`,
    good: `
      - name: Greet the reflectors
        debug:
          msg: A reflector
        when: "'reflectors' in group_names"`,
  },
  check(context) {
    const told = new Set<string>();
    for (const expr of context.sites.find(membershipsIn)) {
      const expressions = expressionsOf(context);
      const { site, node } = expr;
      const { key, keySpan } = accessOf(node.right) ?? {};
      const reason = key === undefined ? undefined : reasonToMiss(expressions, key);
      const isLikely = key !== undefined && reason !== undefined && !isGuarded(expressions, expr, key);
      const group = key === undefined ? expr.sourceOf(keySpan ?? node) : expr.quoted(key);
      const identity = `${site.location.file.path} ${group}`;
      if (!isLikely && (told.has(identity) || isInOwnInventory(context, key ?? ''))) continue;
      told.add(identity);
      const text = `${/^[\w.'"-]+$/.test(group) ? group : `(${group})`} ${node.operator} group_names`;
      // YAML would take a leading quote for its own.
      const written = node.start === 0 && site.scalar?.style === 'plain' && node.end < site.template.source.length ? `(${text})` : text;
      const meant = isLikely ? meantBy(key, context.setup.inventory?.inventory.groups.keys() ?? []) : undefined;
      // Where the name is misspelt, `group_names` would hide the mistake.
      const fixes = (): Fix[] => (meant && keySpan ? expr.changeTo(meant, keySpan) : expr.replace(`Change to \`${text}\``, written));
      const read = `\`${expr.sourceOf(node.right)}\``;
      const risk = isLikely
        ? `${reason}, and without it ${read} fails`
        : key !== undefined && isTested(expressions, expr, key)
          ? `${read} works only behind the test that the group exists`
          : `${read} fails if the inventory has no such group`;
      context.report({
        location: expr.location,
        severity: isLikely ? 'warning' : 'hint',
        fixes,
        message: `${risk}. ${meant ? `Did you mean \`${meant}\`?` : `Write \`${text}\`.`}`,
      });
      if (isLikely) expressions.explain(expr.location);
    }
  },
};
