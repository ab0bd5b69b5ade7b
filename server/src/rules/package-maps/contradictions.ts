import { cached, groupBy } from '../../base/cache';
import { collect } from '../../base/lists';
import { HOSTS, textFact } from '../../catalog/hosts';
import type { Expr } from '../../jinja/ast';
import { operandsOf } from '../../jinja/walk';
import { sourceOf, type Braced } from './conditions';

// Conditions that cannot hold together. They are judged by what they ask for, not by trying the catalog's hosts, which lack old releases.

type Literal = string | number | boolean;

export interface Demand {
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

function demandOf(from: Braced, node: Expr, whole = node, holds = true): Demand {
  if (node.kind === 'unary' && node.operator === 'not') return demandOf(from, node.operand, whole, !holds);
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

function allows({ oneOf, noneOf, least = -Infinity, most = Infinity }: Demand, value: Literal): boolean {
  return (oneOf?.includes(value) ?? true) && !noneOf?.includes(value) && (typeof value !== 'number' || (least <= value && value <= most));
}

function isImpossible(demands: readonly Demand[]): boolean {
  const candidates = demands.find(({ oneOf }) => oneOf)?.oneOf;
  if (candidates) return !candidates.some((value) => demands.every((demand) => allows(demand, value)));
  return Math.max(...demands.map(({ least }) => least ?? -Infinity)) > Math.min(...demands.map(({ most }) => most ?? Infinity));
}

const isKnownValue = (fact: string, value: Literal): boolean => HOSTS.some(({ facts }) => facts[fact] === String(value));

/** A distribution has one family, and a code name one distribution. Names that the catalog lacks prove nothing. */
function clashOfFacts(bySubject: ReadonlyMap<string, Demand[]>): Demand[] | undefined {
  const on = (fact: string): Demand[] => bySubject.get(`ansible_${fact}`) ?? [];
  for (const [narrow, wide] of [
    ['distribution', 'os_family'],
    ['distribution_release', 'distribution'],
    ['distribution_release', 'os_family'],
  ] as const) {
    const named = on(narrow).find(({ oneOf }) => oneOf);
    const isCodeName = (value: Literal): boolean => narrow === 'distribution' || /^[a-z]{3,}$/.test(String(value));
    const isKnown = (fact: string, demand: Demand): boolean => demand.oneOf?.every((value) => isKnownValue(fact, value)) ?? true;
    if (
      !named ||
      on(wide).length === 0 ||
      !named.oneOf?.every(isCodeName) ||
      !isKnown(narrow, named) ||
      !on(wide).every((each) => isKnown(wide, each))
    )
      continue;
    const fits = HOSTS.some(({ facts }) =>
      [narrow, wide].every((fact) => on(fact).every((demand) => allows(demand, textFact(facts, fact)))),
    );
    if (!fits) return [...on(wide), ...on(narrow)];
  }
  return undefined;
}

/** Which of yum, dnf and dnf5 a host reports depends on its release and on Ansible's, so they count as one. */
function clashOfManager(bySubject: ReadonlyMap<string, Demand[]>): Demand[] | undefined {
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
export function contradictionIn(conditions: readonly Braced[]): Demand[] | undefined {
  if (conditions.length < 2 && conditions[0]?.expression.kind !== 'logical') return undefined;
  const demands = collect(conditions, (each) => operandsOf(each.expression, 'and').map((node) => demandOf(each, node)));
  const bySubject = groupBy(demands, ({ subject }) => subject);
  const clash =
    [...bySubject.values()].find((same) => same.length > 1 && isImpossible(same)) ?? clashOfFacts(bySubject) ?? clashOfManager(bySubject);
  return clash && demands.filter((demand) => clash.includes(demand));
}
