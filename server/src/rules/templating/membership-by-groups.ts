import { meantBy } from '../expressions/spelling';
import { accessOf, finderOf, locationOf, quoted, rewrite, sourceOf } from '../expressions/subexpressions';
import { expressionsOf } from '../expressions/expression-index';
import type { Fix, Rule } from '../engine/rule';
import { isGuarded, reasonToMiss } from './absent-groups';

const membershipsIn = finderOf(['compare'], ({ left, operator, right, more }) => {
  const list = right.kind === 'call' ? undefined : accessOf(right);
  return (
    left.kind === 'name' &&
    left.name === 'inventory_hostname' &&
    operator.endsWith('in') &&
    more.length === 0 &&
    list?.object.kind === 'name' &&
    list.object.name === 'groups' &&
    list.key !== 'all' &&
    list.key !== 'ungrouped'
  );
});

export const membershipByGroups: Rule = {
  id: 'membership-by-groups',
  manual: {
    summary: "Membership is tested with `inventory_hostname in groups['x']`, which fails if the inventory has no such group.",
    why: "`'x' in group_names` asks the same and is simply false then. It is a warning where the group is not in the inventory or not among the groups chosen, and a hint otherwise.",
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
    for (const expr of context.sites.flatMap(membershipsIn)) {
      const expressions = expressionsOf(context);
      const { site, node } = expr;
      const { key, keySpan } = accessOf(node.right) ?? {};
      const reason = key === undefined ? undefined : reasonToMiss(expressions, key);
      const isLikely = key !== undefined && reason !== undefined && !isGuarded(expressions, expr, key);
      const group = key === undefined ? sourceOf(expr, keySpan) : quoted(site, key);
      const text = `${/^[\w.'"-]+$/.test(group) ? group : `(${group})`} ${node.operator} group_names`;
      // YAML would take a leading quote for its own.
      const written = node.start === 0 && site.scalar?.style === 'plain' && node.end < site.template.source.length ? `(${text})` : text;
      const meant = isLikely ? meantBy(key, context.setup.inventory?.inventory.groups.keys() ?? []) : undefined;
      // Where the name is misspelt, `group_names` would hide the mistake.
      const fixes = (): Fix[] => [
        {
          title: `Change to \`${meant ?? text}\``,
          safe: false,
          edits: meant && keySpan ? rewrite(site, keySpan, meant) : rewrite(site, node, written),
        },
      ];
      const fault = `\`${sourceOf(expr, node.right)}\` fails`;
      context.report({
        location: locationOf(expr),
        severity: isLikely ? 'warning' : 'hint',
        fixes,
        message: `${isLikely ? `${reason}, and without it ${fault}` : `${fault} if the inventory has no such group`}. ${meant ? `Did you mean \`${meant}\`?` : `Write \`${text}\`.`}`,
      });
      if (isLikely) expressions.explain(locationOf(expr));
    }
  },
};
