import { perObject } from '../../base/cache';
import { Float } from '../../base/scalars';
import { encloses } from '../../base/source';
import { contains } from '../../jinja/compare';
import { TemplateError } from '../../jinja/errors';
import { Dict, type Value } from '../../jinja/values';
import type { HostPlan } from '../../plan/query/steps';
import { negated } from '../engine/host-wording';
import type { Related } from '../engine/rule';
import { valueAt, type ExpressionIndex, type ExpressionReport } from '../expressions/expression-index';
import { placeOf, type Literal } from '../expressions/literals';
import { makesNumber } from '../expressions/operands';
import type { SiteVisit } from '../expressions/reach';
import { counterpartsOf, scaleOf } from './numbering';
import { properTest } from './rewrites';
import { isMeantFor, isNumber, isNumeric, partsOf, versionOn, versionTestsOf, type VersionTest } from './version-tests';

/** `type`: text against a number. `order`: ordered as text. `number`: a number cannot hold it. `precision`: the two sides have different parts. */
export type Cause = 'type' | 'order' | 'number' | 'precision';

export interface Mistake {
  readonly test: VersionTest;
  readonly cause: Cause;
  /** The hosts on which it does not give what was meant. */
  readonly hits: readonly SiteVisit[];
  /** Whether it fails there. */
  readonly fails: boolean;
}

/** What the version is when it is compared. */
export function typeOf({ conversions }: VersionTest, native: boolean): 'str' | 'int' | 'float' {
  const last = conversions.findLast((each) => each !== 'variable' || !native);
  return last === 'int' || last === 'float' ? last : 'str';
}

/** An unquoted `8.10` is the number 8.1. */
export const losesZero = ({ value, text }: Literal): boolean => value instanceof Float && /\.\d+0$/.test(text);

/** The constants whose type differs from the version's, without a twin of the right type. */
export function mistyped(test: VersionTest, native: boolean): Literal[] {
  const fits = ({ value }: Literal): boolean => isNumber(value) === (typeOf(test, native) !== 'str');
  return test.byVersion || !test.isFact
    ? []
    : test.constants.filter((each) => !fits(each) && !test.constants.some((twin) => fits(twin) && twin.text === each.text));
}

function causeOf(test: VersionTest, native: boolean): Cause | undefined {
  const { byVersion, relation, conversions, constants, of, isFact } = test;
  const isDotted = constants.some(({ text }) => text.includes('.'));
  if (mistyped(test, native).length > 0) return 'type';
  const isText = typeOf(test, native) === 'str' && constants.every(({ value }) => typeof value === 'string');
  if (!byVersion && /[<>]/.test(relation) && isText) return isFact || isDotted ? 'order' : undefined;
  if (byVersion && constants.some(losesZero)) return 'number';
  if (of === 'major' && isDotted) return 'precision';
  if (makesNumber(conversions)) return 'number';
  return of === 'full' ? 'precision' : undefined;
}

/** Undefined where nobody can say. A rolling release is newer than any number. */
function meantOn(plan: HostPlan, test: VersionTest): boolean | undefined {
  const version = versionOn(plan, test);
  if (isNumeric(version)) return isMeantFor(test, partsOf(version));
  if (version === '' || test.of === 'other') return undefined;
  const counterparts = counterpartsOf(plan.host, scaleOf(test, [plan.host])) ?? [Infinity];
  return isMeantFor(test, counterparts.slice(0, 1));
}

/** Whether the relation, not negated, holds. */
function outcomeAt(visit: SiteVisit, { expr, subject, other, relation, negated }: VersionTest): Value | TemplateError {
  if (relation === 'key') {
    const [key, map] = [valueAt(visit, subject), valueAt(visit, other)];
    return map instanceof Dict && !(key instanceof TemplateError) ? contains(map, key) : null;
  }
  const value = expr.node.kind === 'compare' && expr.node.more.length > 0 ? null : valueAt(visit, expr);
  return typeof value === 'boolean' ? value !== negated : value;
}

/** Spares the evaluation where the test is sure to be right. */
function mayDiffer(plan: HostPlan, test: VersionTest, cause: Cause): boolean {
  const version = versionOn(plan, test);
  if (version === '') return false;
  if (cause === 'type' || cause === 'order') return true;
  if (!isNumeric(version)) return !test.byVersion && cause === 'number';
  const lengths = test.constants.map(({ text }) => partsOf(text).length);
  if (cause === 'number') return test.of !== 'major';
  return test.of === 'major' || lengths.some((length) => length !== partsOf(version).length);
}

export const mistakesOf = perObject((expressions: ExpressionIndex): readonly Mistake[] =>
  versionTestsOf(expressions).flatMap((test) => {
    const { context } = expressions;
    const cause = causeOf(test, context.setup.semantics.dialect.native);
    const places = [test.expr.site.location, ...test.constants.map(({ written }) => placeOf(written))];
    if (!cause || !places.some(({ file }) => context.wants(file.path))) return [];
    let fails = false;
    const isHit = (visit: SiteVisit): boolean => {
      const [outcome, meant] = [outcomeAt(visit, test), meantOn(visit.plan, test)];
      if (outcome instanceof TemplateError) return cause === 'type' && outcome.kind === 'type' && (fails = true);
      return typeof outcome === 'boolean' && meant !== undefined && outcome !== meant;
    };
    const need = cause === 'type' && /[<>]/.test(test.relation) ? 'evaluated' : 'decides';
    const hits = expressions.hits(test.expr, need, (plan) => mayDiffer(plan, test, cause), isHit);
    return [{ test, cause, hits, fails }];
  }),
);

/** "It is false on Rocky 10 (`10`), where it should be true." */
function wordEffect({ test, fails }: Mistake, hosts: string, hits: readonly SiteVisit[]): string {
  const [first] = hits;
  if (!first) return '';
  if (fails) return ` It fails on ${hosts}.`;
  if (test.relation === 'key') return ` The entry is not found on ${negated(hosts)}.`;
  const outcomes = new Set(hits.map(({ plan }) => meantOn(plan, test) === test.negated));
  const [outcome] = outcomes;
  return outcomes.size > 1
    ? ` It comes out the wrong way on ${hosts}.`
    : ` It is ${String(outcome)} on ${hosts}, where it should be ${String(!outcome)}.`;
}

/** The other places that take part. */
function relatedTo({ expr, origin, constants }: VersionTest): Related[] {
  const [constant] = constants;
  const place = constant && placeOf(constant.written);
  const isHere = encloses(expr.site.location, place);
  return [
    ...(origin.site === expr.site ? [] : [{ location: origin.location, message: 'The version is read here' }]),
    ...(place && !isHere ? [{ location: place, message: 'What it is compared with' }] : []),
  ];
}

/** Reports a mistake as an error, with the test written anew as its fix, unless `more` says otherwise. */
export function reportMistake(
  expressions: ExpressionIndex,
  mistake: Mistake,
  fault: string,
  advice: string,
  more: Partial<ExpressionReport>,
): void {
  const { test, hits, fails } = mistake;
  expressions.report(hits, {
    location: test.expr.location,
    severity: 'error',
    fails,
    message: (hosts, all) => `${fault}${wordEffect(mistake, hosts, all)} ${advice}`,
    related: relatedTo(test),
    fixes: () => properTest(test),
    ...more,
  });
}
