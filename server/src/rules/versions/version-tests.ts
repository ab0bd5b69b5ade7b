import { perObject } from '../../base/cache';
import { Float } from '../../base/scalars';
import { textFact } from '../../catalog/hosts';
import { TextCache } from '../../jinja/cache';
import type { HostPlan } from '../../plan/query/steps';
import { comparisonsIn, constantsOf, type Comparison } from '../expressions/comparisons';
import { valueAt, type ExpressionIndex } from '../expressions/expression-index';
import type { Literal } from '../expressions/literals';
import { unwrap, type Conversion } from '../expressions/operands';
import { beside, pathOf, type Subexpression } from '../expressions/subexpressions';

/** A version, held against constants. */
export interface VersionTest extends Comparison {
  /** `major` and `full` are the distribution's. `other` is that of Ansible, Python or the kernel, or a variable with `version` in its name. */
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

const namedVersionsIn = perObject((site: Subexpression['site']) =>
  comparisonsIn(site).filter(({ subject, relation }) => {
    const name = pathOf(unwrap(subject.node).base)?.join('.') ?? '';
    return relation !== 'key' && /version(\.stdout)?$/.test(name) && !/^(ansible_|hostvars)/.test(name);
  }),
);

export const versionTestsOf = perObject((expressions: ExpressionIndex): readonly VersionTest[] => {
  const ofFacts = expressions.factComparisons.flatMap((comparison) => {
    const { fact, conversions, origin, foreign } = comparison.use;
    const of = FACTS.get(fact);
    return of ? [{ ...comparison, of, conversions, origin, foreign, isFact: true }] : [];
  });
  const taken = new Set(expressions.factComparisons.map(({ subject }) => subject.node));
  const ofVariables = expressions.sites
    .flatMap(namedVersionsIn)
    .filter(({ subject }) => !taken.has(subject.node))
    .map((comparison) => {
      const { base, conversions } = unwrap(comparison.subject.node);
      return { ...comparison, of: 'other' as const, conversions, origin: beside(comparison.subject, base), foreign: false, isFact: false };
    });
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
