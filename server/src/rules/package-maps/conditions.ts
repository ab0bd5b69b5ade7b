import { perObject } from '../../base/cache';
import { extentOf, type Expr } from '../../jinja/ast';
import { Template } from '../../jinja/template';
import { soleExpression } from '../../model/expressions';
import { rawValue } from '../../model/values';
import { formatScalar } from '../../yaml/edit';
import type { YamlNode, YamlScalar } from '../../yaml/nodes';

/** A condition of a package map that is exactly one `{{ }}`. */
export interface Braced {
  readonly scalar: YamlScalar;
  readonly template: Template;
  readonly expression: Expr;
}

export const bracedOf = perObject((node: YamlNode): Braced | undefined => {
  const template = rawValue(node);
  const expression = template instanceof Template ? soleExpression(template, false) : undefined;
  return expression && template instanceof Template && node.kind === 'scalar' ? { scalar: node, template, expression } : undefined;
});

export function sourceOf({ template }: Pick<Braced, 'template'>, node: Expr): string {
  const { start, end } = extentOf(node);
  return template.source.slice(start, end).replace(/\s*\n\s*/g, ' ');
}

/** Whether an expression gives `true` or `false`, whatever its variables hold. */
export function isBoolean(node: Expr): boolean {
  if (node.kind === 'logical') return isBoolean(node.left) && isBoolean(node.right);
  if (node.kind === 'literal') return typeof node.value === 'boolean';
  return (
    node.kind === 'compare' ||
    node.kind === 'test' ||
    (node.kind === 'unary' && node.operator === 'not') ||
    (node.kind === 'filter' && /(^|\.)bool$/.test(node.name))
  );
}

/** One expression that holds if all do. */
export function allOf(conditions: readonly Braced[]): string {
  return conditions
    .map((each) => {
      const { expression } = each;
      const isLoose =
        !expression.outer && (expression.kind === 'conditional' || (expression.kind === 'logical' && expression.operator === 'or'));
      return isLoose && (conditions.length > 1 || expression.kind === 'conditional')
        ? `(${sourceOf(each, expression)})`
        : sourceOf(each, expression);
    })
    .join(' and ');
}

/** An expression as an item of a package map, in YAML. */
export function asItem(expression: string, like?: YamlScalar): string {
  return formatScalar(`{{ ${expression} }}`, like?.style === 'single' && !expression.includes("'") ? 'single' : 'plain');
}

/** The items of an entry that applies wherever one of two does. What both ask for stays an item of its own. */
export function eitherOf(first: YamlNode, second: YamlNode): string[] | undefined {
  const [a, b] = [first, second].map((node) => (node.kind === 'seq' ? node.items.map(bracedOf) : [undefined]));
  const isWhole = (list: (Braced | undefined)[] | undefined): list is Braced[] => list?.every(Boolean) ?? false;
  if (!isWhole(a) || !isWhole(b)) return undefined;
  const isIn = (list: readonly Braced[], one: Braced): boolean => list.some((each) => allOf([each]) === allOf([one]));
  const common = a.filter((each) => isIn(b, each));
  const own = [a, b].map((list) => list.filter((each) => !isIn(common, each)));
  const either = own.some((list) => list.length === 0)
    ? []
    : [own.map((list) => (list.length > 1 ? `(${allOf(list)})` : allOf(list))).join(' or ')];
  return [...either, ...common.map((each) => allOf([each]))].map((expression) => asItem(expression, a[0]?.scalar));
}
