import type { Expr } from '../../jinja/ast';
import { operandsOf, stringIn } from '../../jinja/walk';
import type { ExpressionSite } from '../../model/expressions';
import type { Fix, Rule } from '../engine/rule';
import { expressionsOf, type ExpressionIndex, type FactComparison } from '../expressions/expression-index';
import { converted } from '../expressions/operands';
import {
  beside,
  changeTo,
  finderOf,
  locationOf,
  parentOf,
  quoted,
  rewrite,
  sourceOf,
  type Subexpression,
} from '../expressions/subexpressions';
import { checkContradictions } from './exclusive-tests';
import { valuesOfFact } from './wrong-names';

const logicalsIn = finderOf(['logical']);
/** A whole condition in quotes is another mistake. */
const isConstant = (node: Expr): boolean =>
  node.kind === 'literal' && typeof node.value !== 'boolean' && node.value !== null && !/[=<>]|\s(is|in)\s/.test(stringIn(node) ?? '');

function asMembership(
  whole: Subexpression,
  span: { start: number; end: number },
  subject: Subexpression,
  negated: boolean,
  items: readonly string[],
): Fix[] {
  const text = `${sourceOf(subject, subject.node.outer ?? subject.node)} ${negated ? 'not in' : 'in'} [${items.join(', ')}]`;
  return changeTo(whole.site, span, text);
}

/** `x == 'a' or 'b'`, and `x == ('a' or 'b')`. */
function checkBareAlternatives(expressions: ExpressionIndex, site: ExpressionSite): void {
  for (const expr of logicalsIn(site)) {
    const { node } = expr;
    const parent = parentOf(site, node);
    if (parent?.kind === 'logical' && parent.operator === node.operator && !node.outer) continue;
    const operands = operandsOf(node, node.operator);
    const texts = (nodes: readonly Expr[]): string[] => nodes.map((each) => sourceOf(expr, each));
    if (operands.every(isConstant) && parent?.kind === 'compare' && parent.right === node && !/[<>]/.test(parent.operator)) {
      const message = `\`${sourceOf(expr)}\` is just one of its values, so the others are never compared. Put them in a list, and use \`in\`.`;
      expressions.context.report({
        location: locationOf(expr),
        severity: 'error',
        message,
        fixes: asMembership(expr, parent, beside(expr, parent.left), /!|not/.test(parent.operator), texts(operands)),
      });
      continue;
    }
    const at = operands.findIndex((each, index) => index > 0 && isConstant(each));
    const [before, first] = [operands[at - 1], operands[at]];
    const comparison = before?.kind === 'logical' ? before.right : before;
    if (!first || comparison?.kind !== 'compare' || !/^[=!]=$/.test(comparison.operator) || !isConstant(comparison.right)) continue;
    const end = operands.findIndex((each, index) => index > at && !isConstant(each));
    const bare = operands.slice(at, end < 0 ? undefined : end);
    // `test and 'yes' or 'no'` is an old way to write a conditional.
    const isTest = site.isCondition || parent?.kind === 'if' || parent?.kind === 'conditional';
    if (!isTest && (node.operator === 'and' || comparison !== before)) continue;
    const span = { start: comparison.start, end: bare.at(-1)?.end ?? first.end };
    const effect = node.operator === 'or' ? 'makes the whole always true' : 'is compared with nothing';
    const fixes = comparison.outer
      ? []
      : asMembership(expr, span, beside(expr, comparison.left), comparison.operator === '!=', texts([comparison.right, ...bare]));
    expressions.context.report({
      location: locationOf(expr, first),
      severity: 'error',
      message: `\`${sourceOf(expr, first)}\` stands alone after \`${node.operator}\`, which ${effect}. Put the values in a list, and use \`in\`.`,
      fixes,
    });
    expressions.explain(site.location);
  }
}

/** `fact == ['A', 'B']`, `fact in 'A B'`, `fact in ['A' 'B']`, `fact in ['A, B']` and `fact == Debian`. */
function checkShape(expressions: ExpressionIndex, { expr, subject, other, relation, negated, use }: FactComparison): void {
  const known = (): string[] => valuesOfFact(use.fact).map((value) => converted(value, use.conversions));
  const { node } = other;
  const isPlain = expr.node.kind === 'compare' && expr.node.more.length === 0;
  const membership = (items: readonly string[]): Fix[] => (isPlain ? asMembership(expr, expr.node, subject, negated, items) : []);
  if (
    relation === '==' &&
    'items' in node &&
    node.items.length > 0 &&
    /^(distribution|os_family|pkg_mgr|architecture|system$)/.test(use.fact)
  ) {
    const message = `\`${sourceOf(subject)}\` is text, and never equals a list. Use \`${negated ? 'not in' : 'in'}\`.`;
    expressions.context.report({
      location: locationOf(other),
      severity: 'error',
      message,
      fixes: membership(node.items.map((item) => sourceOf(expr, item))),
    });
  }
  const items = relation === 'in' && 'items' in node ? node.items : relation === '==' || relation === 'in' ? [node] : [];
  for (const item of items) {
    const text = stringIn(item);
    const place = beside(expr, item);
    const parts =
      text === undefined || /^\w*$/.test(expr.site.template.source.slice(item.start + 1, item.end - 1))
        ? []
        : sourceOf(place)
            .slice(1, -1)
            .split(/['"]\s*['"]|\s*[,|]\s*|\s+or\s+/)
            .flatMap((part) => (known().includes(part) ? [part] : part.split(' ')));
    if (parts.length > 1 && parts.every((part) => known().includes(part)) && !known().includes(text ?? '')) {
      const all = items.flatMap((each) => (each === item ? parts.map((part) => quoted(expr.site, part)) : [sourceOf(expr, each)]));
      const isSubstring = relation === 'in' && item === node;
      const effect = isSubstring
        ? 'so `in` looks for any part of it, and an empty value matches too'
        : `which \`${sourceOf(subject)}\` never equals`;
      expressions.context.report({
        location: locationOf(place),
        severity: isSubstring ? 'hint' : 'error',
        message: `\`${sourceOf(place)}\` is one text, ${effect}. Write a list, with each name in its own quotes.`,
        fixes: membership(all),
      });
    }
    const name = item.kind === 'name' ? known().find((value) => value.toLowerCase() === item.name.toLowerCase()) : undefined;
    if (
      item.kind === 'name' &&
      name !== undefined &&
      expressions.flow.behind(beside(expr, item)).length === 0 &&
      (name === item.name || /[A-Z]/.test(item.name)) &&
      expressions.isUndefined(beside(expr, item))
    ) {
      const fixes = [{ title: 'Put the name in quotes', safe: false, edits: rewrite(expr.site, item, quoted(expr.site, name)) }];
      expressions.context.report({
        location: locationOf(place),
        severity: 'error',
        message: `Without quotes \`${item.name}\` is a variable, and nothing defines it. Write \`'${name}'\`.`,
        fixes,
      });
    }
  }
}

export const miswrittenComparison: Rule = {
  id: 'miswritten-comparison',
  manual: {
    summary:
      "A comparison that does not say what it seems to: `== 'A' or 'B'`, a name without quotes, `== [...]`, or two tests that exclude each other.",
    why:
      "Such a condition has the same outcome on every host, or fails. `x == 'A' or 'B'` ends in a text, which counts as true; " +
      "`x != 'A' or x != 'B'` holds for any `x`; the items of a `when` list must all hold. The fixes write `x in ['A', 'B']`.",
    bad: `
      - name: Say which family this is
        debug:
          msg: A relative of Debian
        when: ansible_distribution == 'Debian' or 'Ubuntu'`,
    good: `
      - name: Say which family this is
        debug:
          msg: A relative of Debian
        when: ansible_distribution in ['Debian', 'Ubuntu']`,
  },
  check(context) {
    const expressions = expressionsOf(context);
    for (const site of context.sites) checkBareAlternatives(expressions, site);
    for (const comparison of expressions.factComparisons) checkShape(expressions, comparison);
    checkContradictions(expressions);
  },
};
