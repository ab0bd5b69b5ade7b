import { perObject } from '../../base/cache';
import { Float } from '../../base/scalars';
import { textFact } from '../../catalog/hosts';
import { accessPath } from '../../jinja/access-paths';
import { TextCache } from '../../jinja/cache';
import type { ExpressionSite } from '../../model/expressions';
import { builtinName } from '../../model/task-action';
import type { HostPlan } from '../../plan/query/steps';
import { comparisonsIn, constantsOf, type Comparison } from '../expressions/comparisons';
import { valueAt, type ExpressionIndex } from '../expressions/expression-index';
import { literalsOf, type Literal } from '../expressions/literals';
import { makesNumber, unwrap, type Conversion } from '../expressions/operands';
import { finderOf, type Subexpression } from '../expressions/subexpressions';

/** A version, held against constants. */
export interface VersionTest extends Comparison {
  /** `major` and `full` are the distribution's. `other` is that of Ansible, Python or the kernel, or a variable's. */
  readonly of: 'major' | 'full' | 'other';
  readonly conversions: readonly Conversion[];
  /** Where the version is read, before any conversion. */
  readonly origin: Subexpression;
  /** Whether it is known to start out as text, as facts do. */
  readonly isFact: boolean;
  readonly foreign: boolean;
  /** Those that look like versions. */
  readonly constants: readonly Literal[];
}

const FACTS = new Map<string, VersionTest['of']>([
  ['distribution_major_version', 'major'],
  ['lsb.major_release', 'major'],
  ['distribution_version', 'full'],
  ['lsb.release', 'full'],
  ...['distribution_minor_version', 'ansible_version.full', 'ansible_version.string', 'python_version', 'kernel', 'userspace_bits'].map(
    (fact) => [fact, 'other'] as const,
  ),
]);

export const isNumber = (value: unknown): boolean => typeof value === 'number' || value instanceof Float;
export const isNumeric = (text: string): boolean => /^\d+(\.\d+)*$/.test(text);
const knownParts = new TextCache((text) => text.split('.').map(Number), 100_000);
export const partsOf = (text: string): readonly number[] => knownParts.get(text);

export const versionTestsIn = finderOf(['test'], ({ name }) => /^version(_compare)?$/.test(builtinName(name)));

/** The variables, and parts of them, that the `version` test is given somewhere. */
const testedPaths = perObject(({ sites }: ExpressionIndex) => {
  const operands = sites.find(versionTestsIn).flatMap(({ node }) => [node.input, ...node.args.slice(0, 1)]);
  return new Set(operands.flatMap((node) => accessPath(unwrap(node).base)?.join('.') ?? []));
});

/** Whether a variable is known to hold a version: the `version` test is given it, or a value of it has three parts. */
export function isVersion(expressions: ExpressionIndex, expr: Subexpression): boolean {
  const hasThreeParts = ({ text }: Literal): boolean => /^\d+\.\d+\.\d+$/.test(text);
  return (
    testedPaths(expressions).has(accessPath(expr.node)?.join('.') ?? '') || literalsOf(expressions.flow.values(expr)).some(hasThreeParts)
  );
}

/** The comparisons of variables in which a version could go wrong: by the `version` test, by order, or as a number. */
const ofVariablesIn = (site: ExpressionSite): Omit<VersionTest, 'constants'>[] =>
  comparisonsIn(site).flatMap((comparison): Omit<VersionTest, 'constants'>[] => {
    const { subject, relation, byVersion } = comparison;
    const { base, conversions } = unwrap(subject.node);
    const isVariable = relation !== 'key' && !/^(ansible_|hostvars$)/.test(accessPath(base)?.[0] ?? 'ansible_');
    const isSuspect = byVersion || /[<>]/.test(relation) || makesNumber(conversions);
    return isVariable && isSuspect
      ? [{ ...comparison, of: 'other', conversions, origin: subject.at(base), foreign: false, isFact: false }]
      : [];
  });

export const versionTestsOf = perObject((expressions: ExpressionIndex): readonly VersionTest[] => {
  const ofFacts = expressions.factComparisons.flatMap((comparison) => {
    const { fact, conversions, origin, foreign } = comparison.use;
    const of = FACTS.get(fact);
    return of ? [{ ...comparison, of, conversions, origin, foreign, isFact: true }] : [];
  });
  const taken = new Set(expressions.factComparisons.map(({ subject }) => subject.node));
  // Any variable may be made a number. Dotted text is ordered wrongly whatever it stands for.
  const ofVariables = expressions.sites
    .find(ofVariablesIn)
    .filter(
      ({ subject, conversions, origin }) => !taken.has(subject.node) && (!makesNumber(conversions) || isVersion(expressions, origin)),
    );
  return [...ofFacts, ...ofVariables]
    .filter(({ relation }) => relation !== 'has' && relation !== 'matches')
    .flatMap((test) => {
      const constants = constantsOf(expressions.flow, test).filter(({ text }) => isNumeric(text));
      // A variable that has several values is compared with only one of them at a time.
      const isUsable = constants.length === 1 || (constants.length > 1 && (test.relation === 'in' || test.relation === 'key'));
      return isUsable ? [{ ...test, constants }] : [];
    });
});

/** The whole version that the test is about, or `''` where only a real run knows it. */
export function versionOn(plan: HostPlan, test: VersionTest): string {
  if (test.foreign) return '';
  if (test.of !== 'other') return textFact(plan.host.facts, 'distribution_version');
  const value = valueAt(plan, test.origin);
  // A kernel's version is followed by its build: `5.14.0-570.el9`.
  return typeof value === 'string' ? value.replace(/^(\d+\.\d+\.\d+)-\d.*/, '$1') : '';
}

/** Compares as people mean it: as far as the constant goes, so that 12.11 is 12. */
function order(version: readonly number[], constant: readonly number[]): number {
  for (const [index, part] of constant.entries()) if ((version[index] ?? 0) !== part) return (version[index] ?? 0) - part;
  return 0;
}

/** Whether the relation, not negated, is meant to hold for a version. */
export function isMeantFor({ relation, constants }: VersionTest, version: readonly number[]): boolean {
  const orders = constants.map(({ text }) => order(version, partsOf(text)));
  const [first = 0] = orders;
  if (relation === '<' || relation === '<=') return first < 0 || (first === 0 && relation === '<=');
  if (relation === '>' || relation === '>=') return first > 0 || (first === 0 && relation === '>=');
  return orders.includes(0);
}
