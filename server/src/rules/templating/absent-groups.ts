import { accessOf, methodOf } from '../../jinja/access-paths';
import { stringIn } from '../../jinja/walk';
import type { ExpressionSite } from '../../model/expressions';
import { conditionsOf, type Step } from '../../plan/query/steps';
import { mayGrowAtRunTime } from '../../project/made-groups';
import type { Project } from '../../project/project';
import type { ExpressionIndex } from '../expressions/expression-index';
import { namesIn, parentOf, siteOfCondition, type Subexpression } from '../expressions/subexpressions';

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

/** The groups whose existence a site asks for: `'x' in groups`, `'x' in group_names`, `groups.x is defined`, `groups.get('x')`. */
function groupsAskedFor(site: ExpressionSite): string[] {
  return namesIn(site).flatMap((expr) => {
    const { node, parent } = expr;
    if (!parent || (node.name !== 'groups' && node.name !== 'group_names')) return [];
    const call = parentOf(site, parent);
    if (call?.kind === 'call' && methodOf(call)?.name === 'get') return accessOf(call)?.key ?? [];
    const test = call?.kind === 'call' ? parentOf(site, call) : parent;
    if (test?.kind === 'compare') return (test.operator.endsWith('in') ? stringIn(test.left) : undefined) ?? [];
    return (parent.kind === 'attribute' || parent.kind === 'item') && expr.at(parent).hasFallback ? (accessOf(parent)?.key ?? []) : [];
  });
}

const stepsAt = (expressions: ExpressionIndex, expr: Subexpression): Step[] =>
  expressions.hits(expr, 'evaluated').flatMap(({ step }) => step ?? []);

/** Whether a condition before it, or the same expression, asks if the group exists; or for another that left the inventory with it. */
export function isTested(expressions: ExpressionIndex, expr: Subexpression, group: string, steps = stepsAt(expressions, expr)): boolean {
  const conditions = new Set(steps.flatMap(conditionsOf).map(({ node }) => node));
  const sites = [...conditions].flatMap((node) => (node.kind === 'scalar' ? [siteOfCondition(node)] : []));
  const isGone = (other: string): boolean =>
    expressions.context.setup.inventory !== undefined && reasonToMiss(expressions, other) !== undefined;
  return [expr.site, ...sites].flatMap(groupsAskedFor).some((asked) => asked === group || isGone(asked));
}

/** Whether no host reads the group without such a test. */
export function isGuarded(expressions: ExpressionIndex, expr: Subexpression, group: string): boolean {
  const steps = stepsAt(expressions, expr);
  return steps.length === 0 || isTested(expressions, expr, group, steps);
}
