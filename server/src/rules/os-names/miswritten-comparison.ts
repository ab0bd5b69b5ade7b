import type { Expr } from '../../jinja/ast';
import { operandsOf, stringIn } from '../../jinja/walk';
import type { Fix, Rule, Severity } from '../engine/rule';
import { asMembership, comparisonsIn, type Comparison } from '../expressions/comparisons';
import { expressionsOf, type ExpressionIndex, type FactComparison } from '../expressions/expression-index';
import { converted } from '../expressions/operands';
import { finderOf, type Subexpression } from '../expressions/subexpressions';
import { checkContradictions, checkReadsOfUndefined } from './exclusive-tests';
import { valuesOfFact } from './wrong-names';

const logicalsIn = finderOf(['logical']);
/** A whole condition in quotes is another mistake. */
const isConstant = (node: Expr): boolean =>
  node.kind === 'literal' && typeof node.value !== 'boolean' && node.value !== null && !/[=<>]|\s(is|in)\s/.test(stringIn(node) ?? '');

/** `x == 'a' or 'b'`, and `x == ('a' or 'b')`. */
function checkBareAlternatives(expressions: ExpressionIndex, expr: ReturnType<typeof logicalsIn>[number]): void {
  const { site, node, parent } = expr;
  if (parent?.kind === 'logical' && parent.operator === node.operator && !node.outer) return;
  const operands = operandsOf(node, node.operator);
  const texts = (nodes: readonly Expr[]): string[] => nodes.map((each) => expr.sourceOf(each));
  if (operands.every(isConstant) && parent?.kind === 'compare' && parent.right === node && !/[<>]/.test(parent.operator)) {
    const message = `\`${expr.source}\` is just one of its values, so the others are never compared. Put them in a list, and use \`in\`.`;
    const fixes = asMembership(expr.at(parent.left), /!|not/.test(parent.operator), texts(operands), parent);
    return expressions.context.report({ location: expr.location, severity: 'error', message, fixes });
  }
  const at = operands.findIndex((each, index) => index > 0 && isConstant(each));
  const [before, first] = [operands[at - 1], operands[at]];
  const comparison = before?.kind === 'logical' ? before.right : before;
  if (!first || comparison?.kind !== 'compare' || !/^[=!]=$/.test(comparison.operator) || !isConstant(comparison.right)) return;
  // `test and 'yes' or 'no'` is an old way to write a conditional.
  const isTest = site.isCondition || parent?.kind === 'if' || parent?.kind === 'conditional';
  if (!isTest && (node.operator === 'and' || comparison !== before)) return;
  const end = operands.findIndex((each, index) => index > at && !isConstant(each));
  const bare = operands.slice(at, end < 0 ? undefined : end);
  const span = { start: comparison.start, end: bare.at(-1)?.end ?? first.end };
  const effect = node.operator === 'or' ? 'makes the whole always true' : 'is compared with nothing';
  const message = `\`${expr.sourceOf(first)}\` stands alone after \`${node.operator}\`, which ${effect}. Put the values in a list, and use \`in\`.`;
  const fixes = asMembership(expr.at(comparison.left), comparison.operator === '!=', texts([comparison.right, ...bare]), span);
  expressions.context.report({ location: expr.locate(first), severity: 'error', message, fixes: comparison.outer ? [] : fixes });
  expressions.explain(site.location);
}

/** The known values that a string joins: `'A, B'`, `'A' 'B'`. None unless it is nothing but several of those. */
function valuesJoinedIn({ node, source }: Subexpression, known: readonly string[]): string[] {
  const pieces = source.slice(1, -1).split(/['"]\s*['"]|\s*[,|]\s*|\s+or\s+/);
  const parts = pieces.flatMap((part) => (known.includes(part) ? [part] : part.split(' ')));
  return parts.length > 1 && parts.every((part) => known.includes(part)) && !known.includes(stringIn(node) ?? parts[0] ?? '') ? parts : [];
}

/** `fact == ['A', 'B']`, `fact in 'A B'`, `fact in ['A' 'B']`, `fact in ['A, B']` and `fact == Debian`. */
function checkShape(expressions: ExpressionIndex, { expr, subject, other, relation, negated, use }: FactComparison): void {
  if (relation !== '==' && relation !== 'in') return;
  const report = ({ location }: Subexpression, message: string, fixes: Fix[], severity: Severity = 'error'): void =>
    expressions.context.report({ location, severity, message, fixes });
  const isPlain = expr.node.kind === 'compare' && expr.node.more.length === 0;
  const membership = (items: readonly string[]): Fix[] => (isPlain ? asMembership(subject, negated, items, expr.node) : []);
  const items = 'items' in other.node ? other.node.items.map((item) => other.at(item)) : [other];
  const sources = (): string[] => items.map(({ source }) => source);
  if (relation === '==' && items[0] !== other) {
    if (items.length > 0 && /^(distribution|os_family|pkg_mgr|architecture|system$)/.test(use.fact))
      report(other, `\`${subject.source}\` is text, and never equals a list. Use \`${negated ? 'not in' : 'in'}\`.`, membership(sources()));
    return;
  }
  for (const item of items) {
    const { node } = item;
    if (node.kind !== 'name' && (stringIn(node) === undefined || /^.\w*.$/.test(item.source))) continue;
    const known = valuesOfFact(use.fact).map((value) => converted(value, use.conversions));
    const parts = valuesJoinedIn(item, known).map((part) => expr.quoted(part));
    const isSubstring = relation === 'in' && item === other;
    const effect = isSubstring
      ? 'so `in` looks for any part of it, and an empty value matches too'
      : `which \`${subject.source}\` never equals`;
    if (parts.length > 0) {
      const fixes = membership(sources().toSpliced(items.indexOf(item), 1, ...parts));
      report(
        item,
        `\`${item.source}\` is one text, ${effect}. Write a list, with each name in its own quotes.`,
        fixes,
        isSubstring ? 'hint' : 'error',
      );
    }
    const name = known.find((value) => value.toLowerCase() === item.source.toLowerCase());
    if (node.kind !== 'name' || name === undefined || (name !== node.name && !/[A-Z]/.test(node.name))) continue;
    if (expressions.flow.behind(item.at(node)).length > 0 || !expressions.isUndefined(item.at(node))) continue;
    const fixes = item.replace('Put the name in quotes', item.quoted(name));
    report(item, `Without quotes \`${node.name}\` is a variable, and nothing defines it. Write \`'${name}'\`.`, fixes);
  }
}

/** YAML's words, which in Jinja are the names of variables. */
const FROM_YAML = new Map([
  ['null', 'none'],
  ['yes', 'true'],
  ['no', 'false'],
  ['TRUE', 'true'],
  ['FALSE', 'false'],
]);

/** `enabled == yes` */
function checkYamlWord(expressions: ExpressionIndex, { other, relation }: Comparison): void {
  const { node } = other;
  const meant = node.kind === 'name' && relation === '==' ? FROM_YAML.get(node.name) : undefined;
  if (node.kind !== 'name' || meant === undefined || !expressions.isUndefined(other.at(node))) return;
  const message = `In Jinja, \`${node.name}\` is a variable, and nothing defines it, so this fails. Write \`${meant}\`.`;
  expressions.context.report({ location: other.location, severity: 'warning', message, fixes: () => other.changeTo(meant) });
}

export const miswrittenComparison: Rule = {
  id: 'miswritten-comparison',
  manual: {
    summary:
      "A comparison that does not say what it seems to: `== 'A' or 'B'`, a name without quotes, `== [...]`, or two tests that exclude each other.",
    why:
      "Such a condition has the same outcome on every host, or fails. `x == 'A' or 'B'` ends in a text, which counts as true; " +
      "`x != 'A' or x != 'B'` holds for any `x`; the items of a `when` list must all hold, so none can read a variable that an earlier one wants undefined. " +
      "The fixes write `x in ['A', 'B']`.",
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
    for (const expr of context.sites.find(logicalsIn)) checkBareAlternatives(expressions, expr);
    for (const comparison of expressions.factComparisons) checkShape(expressions, comparison);
    for (const comparison of context.sites.find(comparisonsIn)) checkYamlWord(expressions, comparison);
    checkContradictions(expressions);
    checkReadsOfUndefined(expressions);
  },
};
