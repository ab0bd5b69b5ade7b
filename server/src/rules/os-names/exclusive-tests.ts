import { groupBy } from '../../base/cache';
import { accessPath } from '../../jinja/access-paths';
import type { ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import { comparisonsIn, type Comparison } from '../expressions/comparisons';
import { clashAmong, type Constraint } from '../expressions/contradictions';
import type { ExpressionIndex, FactComparison } from '../expressions/expression-index';
import { junctionOf } from '../expressions/junctions';
import { literalsOf } from '../expressions/literals';
import { finderOf, namesIn, type Subexpression } from '../expressions/subexpressions';
import { findingsAt } from '../findings-at';

// Tests that are joined by `and` where `or` was meant, or the other way round.

type Equality = Constraint & { readonly negated: boolean };

/** What a comparison with constants asks for, or rules out if it is negated. */
function equalityOf({ expr, relation, other, byVersion, negated }: Comparison, subject: string): Equality[] {
  const written = relation === '==' ? [other.node] : relation === 'in' && 'items' in other.node ? other.node.items : [];
  const oneOf = literalsOf(written.map((node) => other.at(node))).map(({ text }) => text);
  const isSingle = comparisonsIn(expr.site).filter((each) => each.expr.node === expr.node).length === 1;
  return oneOf.length > 0 && oneOf.length === written.length && !byVersion && isSingle ? [{ expr, subject, oneOf, negated }] : [];
}

const ofFact = (comparison: FactComparison): Equality[] =>
  comparison.use.foreign || comparison.use.fact.includes('*')
    ? []
    : equalityOf(comparison, [`ansible_${comparison.use.fact}`, ...comparison.use.conversions].join('|'));

function equalitiesOf({ context, factComparisons }: ExpressionIndex): Equality[] {
  const ofFacts = new Set(factComparisons.map(({ expr }) => expr));
  const ofVariable = (comparison: Comparison): Equality[] => {
    const path = ofFacts.has(comparison.expr) ? undefined : accessPath(comparison.subject.node);
    return path && !path.includes('*') ? equalityOf(comparison, path.join('.')) : [];
  };
  return [...factComparisons.flatMap(ofFact), ...context.sites.find(comparisonsIn).flatMap(ofVariable)];
}

/** `a == 'X' and a == 'Y'` is never true, and `a != 'X' or a != 'Y'` always is. */
export function checkContradictions(expressions: ExpressionIndex): void {
  const { context } = expressions;
  const byJunction = groupBy(equalitiesOf(expressions), ({ expr, negated }) => junctionOf(context.role, expr, negated ? 'or' : 'and'));
  for (const group of byJunction.values()) {
    const [pair] = group.flatMap((second, at) =>
      group.slice(0, at).flatMap((first) => (clashAmong([first, second]) ? { first, second } : [])),
    );
    if (!pair) continue;
    const [a, b] = [pair.first.expr, pair.second.expr];
    if (findingsAt(context, b.site.location).some(({ rule }) => rule === 'package-never-chosen')) continue;
    const message = pair.second.negated
      ? `Every host passes \`${a.source}\` or \`${b.source}\`, so this is always true. Join them with \`and\`, or use \`not in\`.`
      : `No host passes both \`${a.source}\` and \`${b.source}\`, so this is never true.${a.site === b.site ? '' : ' All the items of a list must hold.'} Join them with \`or\`, or use \`in\`.`;
    context.report({ location: b.location, severity: 'warning', message });
  }
}

const definednessIn = finderOf(['test'], ({ name, input }) => /^(un)?defined$/.test(builtinName(name)) && input.kind === 'name');

/** The operand of a junction that a name is read in whenever that operand is evaluated. */
function operandAround(use: Subexpression): Subexpression {
  const { parent, node } = use;
  const isStrict = parent?.kind === 'compare' || parent?.kind === 'unary' || parent?.kind === 'binary';
  const isInput = (parent?.kind === 'filter' || parent?.kind === 'test') && parent.input === node;
  return isStrict || isInput || parent?.kind === 'attribute' || parent?.kind === 'item' ? operandAround(use.at(parent)) : use;
}

/** Up to 2.18, these answer for an undefined value too. */
const TESTS_OF_TYPE = /^(none|string|number|integer|float|boolean|true|false|mapping|sequence|sameas)$/;

/** Whether a `default`, or a test that takes an undefined value, comes at any point of a chain of filters. */
function isCaught(use: Subexpression): boolean {
  const { parent } = use;
  if (parent?.kind === 'test' && TESTS_OF_TYPE.test(parent.name)) return true;
  return use.hasFallback || (parent?.kind === 'filter' && parent.input === use.node && isCaught(use.at(parent)));
}

/** `a is undefined and a > 1`, and `a is defined or a > 1`: the second test is reached only where it fails. */
export function checkReadsOfUndefined({ context }: ExpressionIndex): void {
  const { role, sites } = context;
  let byOwner: Map<ExpressionSite['owner'], ExpressionSite[]> | undefined;
  const ofOneList = (test: Subexpression, site: ExpressionSite): boolean =>
    site === test.site || (site.keyword === test.site.keyword && site.isCondition);
  for (const test of sites.find(definednessIn)) {
    const operator = (builtinName(test.node.name) === 'defined') === test.node.negated ? 'and' : 'or';
    const [name] = accessPath(test.node.input) ?? [];
    const isInJunction = test.parent ? test.parent.kind === 'logical' && test.parent.operator === operator : operator === 'and';
    if (!isInJunction) continue;
    const junction = junctionOf(role, test, operator);
    const isRead = (use: Subexpression): boolean =>
      use.location.start >= test.location.end && !isCaught(use) && junctionOf(role, operandAround(use), operator) === junction;
    byOwner ??= groupBy(sites.all, ({ owner }) => owner);
    const read = (byOwner.get(test.site.owner) ?? [])
      .filter((site) => ofOneList(test, site))
      .flatMap(namesIn)
      .find((use) => use.node.name === name && isRead(use));
    if (!read) continue;
    const message = `After \`${test.source}\`, this is reached only where \`${read.source}\` is undefined, and then fails. Join the two with \`${operator === 'and' ? 'or' : 'and'}\`.`;
    context.report({ location: read.location, severity: 'warning', message });
  }
}
