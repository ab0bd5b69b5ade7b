import { groupBy, perObject } from '../../base/cache';
import { operandsOf } from '../../jinja/walk';
import { soleExpression } from '../../model/expressions';
import type { Condition } from '../../model/keywords';
import { textOf } from '../../model/values';
import { allConditions, type Step, type Visit } from '../../plan/query/steps';
import { clashAmong, constraintOf, type Constraint } from './contradictions';
import type { ExpressionIndex } from './expression-index';
import { Subexpression } from './subexpressions';

// A host that is past an `assert`, a `fail` or a `failed_when` has passed that check, whatever only a real run knows.

const sitesByScalar = perObject(({ sites }: ExpressionIndex) => groupBy(sites.all, ({ scalar }) => scalar as object | undefined));

/** The parts of a condition that must each come out as `holds`, for the whole to do so. */
function partsOf(expressions: ExpressionIndex, { node }: Condition, holds: boolean): Subexpression[] {
  const [site] = sitesByScalar(expressions).get(node) ?? [];
  const top = site && soleExpression(site.template, true);
  return site && top ? operandsOf(top, holds ? 'and' : 'or').map((part) => new Subexpression(site, part)) : [];
}

const constraintsOf = (expressions: ExpressionIndex, conditions: readonly Condition[], holds: boolean): Constraint[] =>
  conditions.flatMap((condition) => partsOf(expressions, condition, holds)).map((part) => constraintOf(part, part.node, holds));

/** `gates` are the texts of the conditions that are known to hold. */
function ensuredBy(expressions: ExpressionIndex, step: Step, gates: ReadonlySet<string | undefined>): Constraint[] {
  const { task, module, verdict, onFailure } = step;
  if (verdict === 'skipped' || onFailure !== 'stops' || task.loop) return [];
  const open = allConditions(step).filter(({ node }) => !gates.has(textOf(node)));
  const stopsOn = module === 'fail' ? open : open.length === 0 ? task.failedWhen : [];
  // A list of conditions stops the host only if all hold, which says nothing of any one.
  return [
    ...constraintsOf(expressions, stopsOn.length === 1 ? stopsOn : [], false),
    ...constraintsOf(expressions, open.length === 0 ? task.that : [], true),
  ];
}

/** Whether a condition holds on every host that gets to a visit, and there past the assertions in `passed`. */
export function isEnsured(
  expressions: ExpressionIndex,
  { plan, step }: Visit,
  condition: Condition,
  passed: readonly Condition[],
): boolean {
  const gates = new Set(allConditions(step).map(({ node }) => textOf(node)));
  const earlier = plan.steps.slice(0, plan.steps.indexOf(step));
  const known = [...earlier.flatMap((each) => ensuredBy(expressions, each, gates)), ...constraintsOf(expressions, passed, true)];
  const parts = partsOf(expressions, condition, true);
  return parts.length > 0 && parts.every((part) => known.some((each) => clashAmong([each, constraintOf(part, part.node, false)])));
}
