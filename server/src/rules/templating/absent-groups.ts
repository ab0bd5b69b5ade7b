import { stringIn } from '../../jinja/walk';
import type { ExpressionSite } from '../../model/expressions';
import { conditionsOf } from '../../plan/query/steps';
import { mayGrowAtRunTime } from '../../project/made-groups';
import type { Project } from '../../project/project';
import type { ExpressionIndex } from '../expressions/expression-index';
import { accessOf, methodOf, namesIn, parentOf, siteOfCondition, type Subexpression } from '../expressions/subexpressions';

/** Why the group may well not exist. Reads before a comma. */
export function reasonToMiss({ context: { setup, project } }: ExpressionIndex, group: string): string | undefined {
  const { inventory, scenario, role, callSite } = setup;
  const isMissing = inventory
    ? !inventory.inventory.dynamic && !inventory.inventory.groups.has(group)
    : role && !callSite && scenario.groups?.length;
  if (!isMissing || setup.groups.includes(group) || mayGrowAtRunTime(project, group)) return undefined;
  return inventory ? `The inventory has no group \`${group}\`` : `\`${group}\` is not among the groups chosen`;
}

/** The groups that a play is for, or that a sample inventory lists. */
function listedGroups(project: Project): Set<string> {
  const files = project.readAll(project.files.filter((path) => /\.(ya?ml|ini)$|\/(hosts|inventory)$/.test(path)));
  return new Set(files.flatMap(({ text }) => [...text.matchAll(/^(?:[ -]*hosts: *["']?|\[)([\w.-]+)/gm)].map(([, name = '']) => name)));
}

export const isListedInProject = (project: Project, group: string): boolean => project.derive(listedGroups).has(group);

/** Whether a site asks if the group exists: `'x' in groups`, `'x' in group_names`, `groups.x is defined`, `groups.get('x')`. */
function asksFor(site: ExpressionSite, group: string): boolean {
  return namesIn(site).some((expr) => {
    const { node, parent } = expr;
    if (!parent || (node.name !== 'groups' && node.name !== 'group_names')) return false;
    const call = parentOf(site, parent);
    if (call?.kind === 'call' && methodOf(call)?.name === 'get') return accessOf(call)?.key === group;
    const test = call?.kind === 'call' ? parentOf(site, call) : parent;
    if (test?.kind === 'compare') return test.operator.endsWith('in') && stringIn(test.left) === group;
    return (parent.kind === 'attribute' || parent.kind === 'item') && accessOf(parent)?.key === group && expr.at(parent).hasFallback;
  });
}

/** Whether a condition before it, or the same expression, asks if the group exists. */
export function isGuarded(expressions: ExpressionIndex, expr: Subexpression, group: string): boolean {
  const steps = expressions.hits(expr, 'evaluated').flatMap(({ step }) => step ?? []);
  const conditions = new Set(steps.flatMap(conditionsOf).map(({ node }) => node));
  const sites = [...conditions].flatMap((node) => (node.kind === 'scalar' ? [siteOfCondition(node)] : []));
  return steps.length === 0 || [expr.site, ...sites].some((site) => asksFor(site, group));
}
