import { accessOf } from '../../jinja/access-paths';
import type { Setup } from '../../plan/query/setup';
import { foundInventory } from '../../project/fleet/machines';
import { isTestFile } from '../../project/project';
import type { Rule } from '../engine/rule';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import { finderOf, type Subexpression } from '../expressions/subexpressions';
import { isGuarded, isListedInProject, reasonToMiss } from './absent-groups';

const groupsIn = finderOf(['attribute', 'item'], (node) => {
  const { object, key = 'all' } = accessOf(node) ?? {};
  return object?.kind === 'name' && object.name === 'groups' && !/^(all|ungrouped|get|keys|values|items)$/.test(key);
});

/** `member`: it takes one host, and so needs the group. `membership` has a rule of its own. */
function useOf({ parent }: Subexpression): 'member' | 'membership' | 'list' {
  if (parent?.kind === 'item' || (parent?.kind === 'filter' && /^(first|last|random)$/.test(parent.name))) return 'member';
  return parent?.kind === 'compare' && parent.left.kind === 'name' && parent.left.name === 'inventory_hostname' ? 'membership' : 'list';
}

/** Whether the project shows that its inventories have the group. */
function isTakenForGranted({ sites, context }: ExpressionIndex, group: string): boolean {
  const takesMember = (expr: Subexpression): boolean => accessOf(expr.node)?.key === group && useOf(expr) === 'member';
  return sites.find(groupsIn).some(takesMember) || isListedInProject(context.project, group);
}

/** An example that `ansible.cfg` names only stands in for the inventories of the project's users. */
function hasRealInventory({ inventory, scenario, project }: Setup): boolean {
  const isChosen = scenario.inventory !== undefined || project.ansibleConfig?.inventoryIsChosen === true;
  return inventory !== undefined && (isChosen || !inventory.files.every((path) => isTestFile(project, path)));
}

/** `ansible.cfg` names only the usual inventory, and a playbook may be run with another of the project's. */
function isInOtherInventory({ scenario, project }: Setup, group: string): boolean {
  return scenario.inventory === undefined && foundInventory(project)?.inventory.groups.has(group) === true;
}

export const groupMayBeAbsent: Rule = {
  id: 'group-may-be-absent',
  manual: {
    summary: 'The hosts of a group are counted or gone through, and the inventory may not have that group.',
    why:
      'An empty group gives `[]`, but one that the inventory does not name is undefined, and the task fails. ' +
      'It is reported where the group is not in the inventory, or not among the groups chosen for a role that is checked alone. ' +
      'Without an inventory, or with only an example, it is a hint if the project has a play for the group, or takes its first host. ' +
      'So it is if another inventory of the project has the group, unless one was chosen.',
    falseAlarms: 'A group that every real inventory has, though the host that is checked is not in it. Choose an inventory to settle that.',
    bad: `
      - name: Say that there are reflectors
        debug:
          msg: Some
        when: groups['reflectors'] | length > 0`,
    good: `
      - name: Say that there are reflectors
        debug:
          msg: Some
        when: groups.get('reflectors', []) | length > 0`,
    scenario: { groups: ['workers'] },
  },
  check(context) {
    for (const expr of context.sites.find(groupsIn)) {
      const expressions = expressionsOf(context);
      // The task's own `groups` is meant, as `task-fails` explains.
      if (expressions.flow.registrarsOf('groups').length > 0) return;
      const group = accessOf(expr.node)?.key ?? '';
      const use = useOf(expr);
      const reason = use === 'membership' || expr.hasFallback ? undefined : reasonToMiss(expressions, group);
      if (reason === undefined || (use === 'member' && !context.setup.inventory) || isGuarded(expressions, expr, group)) continue;
      const text = `groups.get(${expr.quoted(group)}, [])`;
      const isLikelyThere = hasRealInventory(context.setup)
        ? isInOtherInventory(context.setup, group)
        : isTakenForGranted(expressions, group);
      context.report({
        location: expr.location,
        severity: isLikelyThere ? 'hint' : 'warning',
        message: `${reason}, and without it \`${expr.source}\` fails. ${use === 'list' ? `Write \`${text}\`.` : 'Add the group, or correct its name.'}`,
        fixes: () => (use === 'list' ? expr.changeTo(text) : []),
      });
      expressions.explain(expr.location);
    }
  },
};
