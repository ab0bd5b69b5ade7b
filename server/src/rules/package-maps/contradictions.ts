import { cached, groupBy } from '../../base/cache';
import { collect } from '../../base/lists';
import { HOSTS, textFact } from '../../catalog/hosts';
import type { Expr } from '../../jinja/ast';
import { operandsOf } from '../../jinja/walk';
import { sourceOf, type Braced } from './conditions';

// Conditions that cannot hold together. They are judged by what they ask for, not by trying the catalog's hosts, which lack old releases.

type Literal = string | number | boolean;

export interface Constraint {
  readonly from: Braced;
  readonly node: Expr;
  /** What is tested, with a fact in its short form: `ansible_os_family`. */
  readonly subject: string;
  /** Absent if there are too many to list. */
  readonly oneOf?: readonly Literal[];
  readonly noneOf?: readonly Literal[];
  /** For whole numbers. */
  readonly least?: number;
  readonly most?: number;
}

function literalsOf(nodes: readonly Expr[]): Literal[] | undefined {
  const values = nodes.flatMap((node) =>
    node.kind === 'literal' && ['string', 'number', 'boolean'].includes(typeof node.value) ? [node.value as Literal] : [],
  );
  return values.length === nodes.length ? values : undefined;
}

/** Equal texts share their syntax, also from one edit to the next. */
const subjects = new WeakMap<Expr, string>();

function subjectOf(from: Braced, node: Expr): string {
  return cached(subjects, node, () =>
    sourceOf(from, node)
      .replace(/\s+/g, '')
      .replace(/^ansible_facts(?:\.(\w+)|\[['"](\w+)['"]\])/, 'ansible_$1$2'),
  );
}

function constraintOf(from: Braced, node: Expr, whole = node, holds = true): Constraint {
  if (node.kind === 'unary' && node.operator === 'not') return constraintOf(from, node.operand, whole, !holds);
  const asTruth = { from, node: whole, subject: `truth of ${subjectOf(from, node)}`, oneOf: [holds] };
  if (node.kind !== 'compare' || node.more.length > 0) return asTruth;
  const { operator, left, right } = node;
  const isMembership = operator.endsWith('in');
  const values = isMembership ? ('items' in right ? literalsOf(right.items) : undefined) : literalsOf([right]);
  const base = { from, node: whole, subject: subjectOf(from, left) };
  const isPositive = holds === (operator === '==' || operator === 'in');
  if (!values) return isMembership ? { ...base, subject: `${base.subject} in ${subjectOf(from, right)}`, oneOf: [isPositive] } : asTruth;
  if (isMembership || operator === '==' || operator === '!=') return isPositive ? { ...base, oneOf: values } : { ...base, noneOf: values };
  const [bound] = values;
  if (typeof bound !== 'number' || !holds || !base.subject.endsWith('|int')) return asTruth;
  return operator.startsWith('>')
    ? { ...base, least: bound + (operator === '>' ? 1 : 0) }
    : { ...base, most: bound - (operator === '<' ? 1 : 0) };
}

function allows({ oneOf, noneOf, least = -Infinity, most = Infinity }: Constraint, value: Literal): boolean {
  return (oneOf?.includes(value) ?? true) && !noneOf?.includes(value) && (typeof value !== 'number' || (least <= value && value <= most));
}

function isImpossible(constraints: readonly Constraint[]): boolean {
  const candidates = constraints.find(({ oneOf }) => oneOf)?.oneOf;
  if (candidates) return !candidates.some((value) => constraints.every((constraint) => allows(constraint, value)));
  return Math.max(...constraints.map(({ least }) => least ?? -Infinity)) > Math.min(...constraints.map(({ most }) => most ?? Infinity));
}

const isKnownValue = (fact: string, value: Literal): boolean => HOSTS.some(({ facts }) => facts[fact] === String(value));

/** A distribution has one family, and a code name one distribution. Names that the catalog lacks prove nothing. */
function clashOfFacts(bySubject: ReadonlyMap<string, Constraint[]>): Constraint[] | undefined {
  const on = (fact: string): Constraint[] => bySubject.get(`ansible_${fact}`) ?? [];
  for (const [narrow, wide] of [
    ['distribution', 'os_family'],
    ['distribution_release', 'distribution'],
    ['distribution_release', 'os_family'],
  ] as const) {
    const named = on(narrow).find(({ oneOf }) => oneOf);
    const isCodeName = (value: Literal): boolean => narrow === 'distribution' || /^[a-z]{3,}$/.test(String(value));
    const isKnown = (fact: string, constraint: Constraint): boolean =>
      constraint.oneOf?.every((value) => isKnownValue(fact, value)) ?? true;
    if (
      !named ||
      on(wide).length === 0 ||
      !named.oneOf?.every(isCodeName) ||
      !isKnown(narrow, named) ||
      !on(wide).every((each) => isKnown(wide, each))
    )
      continue;
    const fits = HOSTS.some(({ facts }) =>
      [narrow, wide].every((fact) => on(fact).every((constraint) => allows(constraint, textFact(facts, fact)))),
    );
    if (!fits) return [...on(wide), ...on(narrow)];
  }
  return undefined;
}

/** Which of yum, dnf and dnf5 a host reports depends on its release and on Ansible's, so they count as one. */
function clashOfManager(bySubject: ReadonlyMap<string, Constraint[]>): Constraint[] | undefined {
  const kindOf = (manager: Literal): string => String(manager).replace(/^(yum|dnf5)$/, 'dnf');
  const manager = bySubject
    .get('ansible_pkg_mgr')
    ?.find(({ oneOf }) => oneOf?.every((value) => /^(apt|dnf|zypper|pacman|apk)$/.test(kindOf(value))));
  for (const fact of manager ? ['os_family', 'distribution'] : []) {
    const system = bySubject.get(`ansible_${fact}`)?.find(({ oneOf }) => oneOf?.every((value) => isKnownValue(fact, value)));
    const fits = HOSTS.some(
      ({ facts }) =>
        system?.oneOf?.includes(textFact(facts, fact)) && manager?.oneOf?.map(kindOf).includes(kindOf(textFact(facts, 'pkg_mgr'))),
    );
    if (system && manager && !fits) return [system, manager];
  }
  return undefined;
}

/** Two or more parts of an entry's conditions that no host can meet together. */
export function contradictionIn(conditions: readonly Braced[]): Constraint[] | undefined {
  if (conditions.length < 2 && conditions[0]?.expression.kind !== 'logical') return undefined;
  const constraints = collect(conditions, (each) => operandsOf(each.expression, 'and').map((node) => constraintOf(each, node)));
  const bySubject = groupBy(constraints, ({ subject }) => subject);
  const clash =
    [...bySubject.values()].find((same) => same.length > 1 && isImpossible(same)) ?? clashOfFacts(bySubject) ?? clashOfManager(bySubject);
  return clash && constraints.filter((constraint) => clash.includes(constraint));
}
