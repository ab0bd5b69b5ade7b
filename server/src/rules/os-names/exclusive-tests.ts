import { groupBy } from '../../base/cache';
import { encloses } from '../../base/source';
import { CODE_NAMES, familyOf } from '../../catalog/os-names';
import type { Finding } from '../engine/rule';
import { comparisonsIn } from '../expressions/comparisons';
import type { ExpressionIndex, FactComparison } from '../expressions/expression-index';
import { junctionOf } from '../expressions/junctions';
import { literalsOf } from '../expressions/literals';
import { beside, locationOf, sourceOf } from '../expressions/subexpressions';
import { valuesOfFact } from './wrong-names';

// Tests of facts that exclude each other.

interface Equality {
  readonly comparison: FactComparison;
  readonly values: readonly string[];
}

/** Whether no host can have both. */
function excludes(a: Equality, b: Equality): boolean {
  const [one, other] = [a.comparison.use, b.comparison.use];
  if (one.fact === other.fact)
    return one.conversions.join() === other.conversions.join() && !a.values.some((value) => b.values.includes(value));
  if (one.conversions.length + other.conversions.length > 0) return false;
  if (one.fact === 'distribution' && other.fact === 'os_family') {
    return (
      b.values.every((family) => valuesOfFact('os_family').includes(family)) &&
      a.values.every((value) => !b.values.includes(familyOf(value) ?? b.values[0] ?? ''))
    );
  }
  const ownerOf = (release: string): string | undefined => CODE_NAMES.find((each) => each.release === release)?.distribution;
  const isDebianOrUbuntu = (name: string | undefined): boolean => name === 'Debian' || name === 'Ubuntu';
  return (
    one.fact === 'distribution' &&
    other.fact === 'distribution_release' &&
    a.values.every(isDebianOrUbuntu) &&
    b.values.every((release) => isDebianOrUbuntu(ownerOf(release)) && !a.values.includes(ownerOf(release) ?? ''))
  );
}

/** `a == 'X' and a == 'Y'` is never true, and `a != 'X' or a != 'Y'` always is. */
export function checkContradictions(expressions: ExpressionIndex): void {
  const equalities = expressions.factComparisons.flatMap((comparison): Equality[] => {
    const { relation, other, use, byVersion, expr } = comparison;
    const written = relation === '==' ? [other.node] : relation === 'in' && 'items' in other.node ? other.node.items : [];
    const values = literalsOf(written.map((node) => beside(other, node))).map(({ text }) => text);
    const isSingle = comparisonsIn(expr.site).filter((each) => each.expr.node === expr.node).length === 1;
    return values.length > 0 && values.length === written.length && !use.foreign && !byVersion && isSingle ? [{ comparison, values }] : [];
  });
  const byJunction = groupBy(equalities, ({ comparison: { expr, negated } }) =>
    junctionOf(expressions.context.role, expr, negated ? 'or' : 'and'),
  );
  for (const group of byJunction.values()) {
    const clash = (b: Equality, index: number): Equality | undefined => group.slice(0, index).find((a) => excludes(a, b) || excludes(b, a));
    const second = group.find(clash);
    const first = second && clash(second, group.indexOf(second));
    if (!first) continue;
    const [a, b] = [first.comparison.expr, second.comparison.expr];
    const isOfAnEntry = ({ rule, location }: Finding): boolean => rule === 'package-never-chosen' && encloses(b.site.location, location);
    if (expressions.context.findings.some(isOfAnEntry)) continue;
    const message = second.comparison.negated
      ? `Every host passes \`${sourceOf(a)}\` or \`${sourceOf(b)}\`, so this is always true. Join them with \`and\`, or use \`not in\`.`
      : `No host passes both \`${sourceOf(a)}\` and \`${sourceOf(b)}\`, so this is never true.${a.site === b.site ? '' : ' All the items of a list must hold.'} Join them with \`or\`, or use \`in\`.`;
    expressions.context.report({ location: locationOf(b), severity: 'warning', message });
  }
}
