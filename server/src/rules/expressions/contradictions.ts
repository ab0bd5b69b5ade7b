import { groupBy } from '../../base/cache';
import type { Scalar } from '../../base/scalars';
import { HOSTS } from '../../catalog/hosts';
import { CODE_NAMES, familyOf } from '../../catalog/os-names';
import { extentOf, type Expr } from '../../jinja/ast';
import type { Subexpression } from './subexpressions';

// Tests that cannot hold together. They are judged by what they ask for, not by trying the catalog's hosts, which lack old releases.

export interface Constraint {
  readonly expr: Subexpression;
  /** What is tested, with a fact in its short form: `ansible_os_family`. */
  readonly subject: string;
  /** Absent if there are too many to list. */
  readonly oneOf?: readonly Scalar[];
  readonly noneOf?: readonly Scalar[];
  /** For whole numbers. */
  readonly least?: number;
  readonly most?: number;
}

function subjectOf(expr: Subexpression, node: Expr): string {
  const text = expr.sourceOf(extentOf(node)).replaceAll(' ', '');
  return text.replace(/^ansible_facts(?:\.(\w+)|\[['"](\w+)['"]\])/, 'ansible_$1$2');
}

/** What a test asks for. `node` is the part of it that must come out as `holds`. */
export function constraintOf(expr: Subexpression, node = expr.node, holds = true): Constraint {
  if (node.kind === 'unary' && node.operator === 'not') return constraintOf(expr, node.operand, !holds);
  const asTruth = { expr, subject: `truth of ${subjectOf(expr, node)}`, oneOf: [holds] };
  if (node.kind !== 'compare' || node.more.length > 0) return asTruth;
  const { operator, left, right } = node;
  const isMembership = operator.endsWith('in');
  const items = isMembership && 'items' in right ? right.items : [right];
  const values = items.flatMap((item) => (item.kind === 'literal' && typeof item.value !== 'object' ? [item.value] : []));
  const base = { expr, subject: subjectOf(expr, left) };
  const isPositive = holds === (operator === '==' || operator === 'in');
  if (values.length < items.length || (isMembership && items[0] === right))
    return isMembership ? { expr, subject: `${base.subject} in ${subjectOf(expr, right)}`, oneOf: [isPositive] } : asTruth;
  if (isMembership || operator === '==' || operator === '!=') return isPositive ? { ...base, oneOf: values } : { ...base, noneOf: values };
  const [bound] = values;
  if (typeof bound !== 'number' || !holds || !base.subject.endsWith('|int')) return asTruth;
  return operator.startsWith('>')
    ? { ...base, least: bound + Number(operator === '>') }
    : { ...base, most: bound - Number(operator === '<') };
}

function allows({ oneOf, noneOf, least = -Infinity, most = Infinity }: Constraint, value: Scalar): boolean {
  return (oneOf?.includes(value) ?? true) && !noneOf?.includes(value) && (typeof value !== 'number' || (least <= value && value <= most));
}

function isImpossible(constraints: readonly Constraint[], candidates = constraints.find(({ oneOf }) => oneOf)?.oneOf): boolean {
  if (candidates) return !candidates.some((value) => constraints.every((constraint) => allows(constraint, value)));
  return Math.max(...constraints.map(({ least }) => least ?? -Infinity)) > Math.min(...constraints.map(({ most }) => most ?? Infinity));
}

const ownerOf = (name: string): string | undefined =>
  CODE_NAMES.find(({ release, distribution }) => release === name && /^(Debian|Ubuntu)$/.test(distribution))?.distribution;

/** Which of yum, dnf and dnf5 a host reports depends on its release and on Ansible's. */
const managersWith = (fact: string) => (value: string) =>
  HOSTS.filter(({ facts }) => facts[fact] === value).flatMap(({ facts }) =>
    facts.os_family === 'RedHat' ? [String(facts.pkg_mgr), 'yum', 'dnf', 'dnf5'] : String(facts.pkg_mgr),
  );

/** The values that one fact leaves another. None where that is not known. */
const IMPLIED: readonly (readonly [string, string, (value: string) => (string | undefined)[]])[] = [
  ['distribution', 'os_family', (name) => [familyOf(name)]],
  ['distribution_release', 'distribution', (name) => [ownerOf(name)]],
  ['distribution_release', 'os_family', (name) => [ownerOf(name) && 'Debian']],
  ['os_family', 'pkg_mgr', managersWith('os_family')],
  ['distribution', 'pkg_mgr', managersWith('distribution')],
];

/** Those that no host can meet together, in their order. Names that no built-in host has prove nothing. */
export function clashAmong(constraints: readonly Constraint[]): Constraint[] | undefined {
  const bySubject = groupBy(constraints, ({ subject }) => subject);
  const ofFacts = IMPLIED.map(([given, fact, implied]) => {
    const named = bySubject.get(`ansible_${given}`)?.find(({ oneOf }) => oneOf);
    const tests = bySubject.get(`ansible_${fact}`) ?? [];
    const isKnown = (value: Scalar): boolean => HOSTS.some(({ facts }) => facts[fact] === value);
    const left = tests.length > 0 ? (named?.oneOf ?? []).map((value) => implied(String(value)).filter((each) => each !== undefined)) : [];
    const isClash = left.length > 0 && left.every((values) => values.length > 0 && isImpossible(tests, values));
    return isClash && tests.every(({ oneOf = [] }) => oneOf.every(isKnown)) ? [named, ...tests] : undefined;
  });
  const clash = [...bySubject.values()].find((same) => same.length > 1 && isImpossible(same)) ?? ofFacts.find(Boolean);
  return clash && constraints.filter((constraint) => clash.includes(constraint));
}
