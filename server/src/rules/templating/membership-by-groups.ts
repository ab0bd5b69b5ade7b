import { conditionsOf } from '../../plan/steps';
import { accessOf, finderOf, locationOf, quoted, rewrite, sourceOf, type Spot } from '../expressions/spots';
import { surveyOf, type Survey } from '../expressions/survey';
import type { Fix, Rule } from '../rule';

const membershipsIn = finderOf(['compare'], ({ left, operator, right, more }) => {
  const list = right.kind === 'call' ? undefined : accessOf(right);
  return left.kind === 'name' && left.name === 'inventory_hostname' && operator.endsWith('in') && more.length === 0
    && list?.object.kind === 'name' && list.object.name === 'groups' && list.key !== 'all' && list.key !== 'ungrouped';
});

/** Why the group may well not exist. Reads before a comma. */
function reasonToMiss({ context: { setup, project } }: Survey, group: string): string | undefined {
  const { inventory, scenario, role, callSite } = setup;
  const isMadeByTasks = (): boolean => project.files.some((path) => /\.ya?ml$/.test(path) && /\b(group_by|add_host):/.test(project.read(path)?.text ?? ''));
  if (setup.groups.includes(group)) return undefined;
  if (inventory) return inventory.inventory.dynamic || inventory.inventory.groups.has(group) || isMadeByTasks() ? undefined : `The inventory has no group \`${group}\``;
  return role && !callSite && scenario.groups?.length && !isMadeByTasks() ? `\`${group}\` is not among the groups chosen` : undefined;
}

/** Whether a condition before it, or the same expression, asks if the group exists. */
function isGuarded(survey: Survey, spot: Spot, group: string): boolean {
  const name = group.replace(/\W/g, '.');
  const guard = new RegExp(`${name}["']+\\s+(not\\s+)?in\\s+group(s\\b(?![[.](?!keys))|_names)|groups\\W+(get\\W+)?${name}\\W*(is\\s+(not\\s+)?(un)?defined|\\|\\s*d|,|\\))`);
  const steps = survey.hits(spot, 'evaluated').flatMap(({ step }) => step ?? []);
  return steps.length === 0 || [spot.site.template.source, ...steps.flatMap(conditionsOf).map(({ node }) => node.file.slice(node))].some((text) => guard.test(text));
}

export const membershipByGroups: Rule = {
  id: 'membership-by-groups',
  manual: {
    summary: 'Membership is tested with `inventory_hostname in groups[\'x\']`, which fails if the inventory has no such group.',
    why: '`\'x\' in group_names` asks the same and is simply false then. It is a warning where the group is not in the inventory or not among the groups chosen, and a hint otherwise.',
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
    for (const spot of context.sites.flatMap(membershipsIn)) {
      const survey = surveyOf(context);
      const { site, node } = spot;
      const { key, keySpan } = accessOf(node.right) ?? {};
      const reason = key === undefined ? undefined : reasonToMiss(survey, key);
      const isLikely = key !== undefined && reason !== undefined && !isGuarded(survey, spot, key);
      const group = key === undefined ? sourceOf(spot, keySpan) : quoted(site, key);
      const text = `${/^[\w.'"-]+$/.test(group) ? group : `(${group})`} ${node.operator} group_names`;
      // YAML would take a leading quote for its own.
      const written = node.start === 0 && site.scalar?.style === 'plain' && node.end < site.template.source.length ? `(${text})` : text;
      const fixes = (): Fix[] => [{ title: `Change to \`${text}\``, safe: isLikely, edits: rewrite(site, node, written) }];
      const fault = `\`${sourceOf(spot, node.right)}\` fails`;
      context.report({
        location: locationOf(spot), severity: isLikely ? 'warning' : 'hint', fixes,
        message: `${isLikely ? `${reason}, and without it ${fault}` : `${fault} if the inventory has no such group`}. Write \`${text}\`.`,
      });
      if (isLikely) survey.explain(locationOf(spot));
    }
  },
};
