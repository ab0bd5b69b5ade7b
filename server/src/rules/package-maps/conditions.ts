import { perObject } from '../../base/cache';
import { extentOf, type Expr } from '../../jinja/ast';
import { Template } from '../../jinja/template';
import { soleExpression } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import { itemsOf, rawValue } from '../../model/values';
import { formatScalar } from '../../yaml/edit';
import type { YamlNode, YamlScalar } from '../../yaml/nodes';
import { siteOfValue, wholeOf, type Subexpression } from '../expressions/subexpressions';

/** The expression of a condition that is exactly one `{{ }}`. */
export const bracedOf = perObject((node: YamlNode): Subexpression | undefined => {
  const template = rawValue(node);
  return node.kind === 'scalar' && template instanceof Template && soleExpression(template, false) ? wholeOf(siteOfValue(node)) : undefined;
});

/** Whether an expression gives `true` or `false`, whatever its variables hold. */
export function isBoolean(node: Expr): boolean {
  if (node.kind === 'logical') return isBoolean(node.left) && isBoolean(node.right);
  if (node.kind === 'literal') return typeof node.value === 'boolean';
  if (node.kind === 'filter') return builtinName(node.name) === 'bool';
  return node.kind === 'compare' || node.kind === 'test' || (node.kind === 'unary' && node.operator === 'not');
}

/** One expression that holds if all do. */
export function allOf(conditions: readonly Subexpression[]): string {
  const isLoose = (node: Expr): boolean =>
    node.kind === 'conditional' || (node.kind === 'logical' && node.operator === 'or' && conditions.length > 1);
  return conditions.map((each) => (isLoose(each.node) ? each.operand : each.sourceOf(extentOf(each.node)))).join(' and ');
}

/** An expression as an item of a package map, in YAML. */
export function asItem(expression: string, like?: YamlScalar): string {
  return formatScalar(`{{ ${expression} }}`, like?.style === 'single' && !expression.includes("'") ? 'single' : 'plain');
}

/** The items of an entry that applies wherever one of two does. What both ask for stays an item of its own. */
export function eitherOf(first: YamlNode, second: YamlNode): string[] | undefined {
  if (![first, second].every((node) => node.kind === 'seq' && node.items.every(bracedOf))) return undefined;
  const [a = [], b = []] = [first, second].map((node) => itemsOf(node).flatMap((item) => bracedOf(item) ?? []));
  const isIn = (list: readonly Subexpression[], one: Subexpression): boolean => list.some(({ source }) => source === one.source);
  const common = a.filter((each) => isIn(b, each));
  const own = [a, b].map((list) => list.filter((each) => !isIn(common, each)));
  const either = own.map((list) => (list.length > 1 ? `(${allOf(list)})` : allOf(list)));
  const all = [...(either.includes('') ? [] : [either.join(' or ')]), ...common.map((each) => allOf([each]))];
  return all.map((expression) => asItem(expression, a[0]?.site.scalar));
}
