import { textFact } from '../../catalog/hosts';
import { TemplateError } from '../../jinja/errors';
import { stringIn } from '../../jinja/walk';
import { showValue } from '../../plan/query/clauses';
import type { HostPlan } from '../../plan/query/steps';
import type { Fix, Rule } from '../engine/rule';
import { expressionsOf, valueAt, type ExpressionIndex } from '../expressions/expression-index';
import { factUseOf } from '../expressions/operands';
import type { SiteVisit } from '../expressions/reach';
import { isLeftToFill } from '../placeholders';
import { faultOf } from '../visits/faults';
import { isNumeric, versionTestsIn } from './version-tests';

type VersionTestExpr = ReturnType<typeof versionTestsIn>[number];

function guard(expr: VersionTestExpr): Fix[] {
  const { node } = expr;
  const text = `${expr.at(node.input).operand} is match(${expr.quoted('[0-9]')}) and ${expr.source}`;
  const isWhole = expr.parent === undefined || expr.parent.kind === 'output';
  return expr.replace('Compare only a version that starts with a digit', isWhole || node.outer ? text : `(${text})`);
}

function checkTest(expressions: ExpressionIndex, expr: VersionTestExpr): void {
  const input = expr.at(expr.node.input);
  const use = factUseOf(expressions.flow, input);
  const isOfSystem =
    use !== undefined && !use.foreign && /^distribution_(major_)?version$/.test(use.fact) && isNumeric(stringIn(expr.node.args[0]) ?? '0');
  const location = expr.location;
  // A test that only other options lead to may meet another version, so only the faults of real plans count.
  const hasFault = (plan: HostPlan): boolean =>
    expressions.faults.some((visit) => visit.plan === plan && faultOf(visit)?.location?.file === location.file);
  const mayFail = (plan: HostPlan): boolean =>
    isOfSystem ? !isNumeric(textFact(plan.host.facts, 'distribution_version')) : hasFault(plan);
  const fails = (visit: SiteVisit): boolean => {
    const outcome = valueAt(visit, expr);
    return outcome instanceof TemplateError && outcome.cause === 'incomparable-versions' && outcome.template === expr.site.template;
  };
  const names = input.source.match(/\w+/g) ?? [];
  const hits = expressions.hits(expr, 'evaluated', mayFail, fails);
  const [first] = hits;
  if (!first) return;
  const valuesAt = (some: readonly SiteVisit[]): string =>
    [...new Set(some.map((hit) => `\`${showValue(valueAt(hit, input), 40)}\``))].join(' or ');
  const against = expr.node.args[0] ? ` with \`${showValue(valueAt(first, expr.at(expr.node.args[0])), 40)}\`` : '';
  const advice = isOfSystem
    ? 'Test the distribution first, in the same expression.'
    : 'Both must be numbers parted by dots, or start with the same prefix.';
  expressions.report(hits, {
    location,
    fails: true,
    severity: 'error',
    awaitsUser: ({ scope }) => names.some((name) => isLeftToFill(scope, name)),
    message: (hosts, all) =>
      `Fails on ${hosts}: \`${input.source}\` is ${valuesAt(all)}, which the \`version\` test cannot compare${against}. ${advice}`,
    fixes: () => (isOfSystem ? guard(expr) : []),
  });
  expressions.explain(location);
}

export const versionNotComparable: Rule = {
  id: 'version-not-comparable',
  manual: {
    summary: 'The `version` test meets a version that is no number: `n/a` on Debian testing, `NA` on Arch, `V10` on Kylin.',
    why:
      'The test fails when one side has a word where the other has a number. Up to ansible-core 2.18 every condition of a package map is evaluated, ' +
      'so a test of the family protects it only inside the same `{{ }}`.',
    bad: `
      - name: Say that this is a current release
        debug:
          msg: Debian 12 or later
        when: ansible_distribution_version is version('12', '>=')`,
    good: `
      - name: Say that this is a current release
        debug:
          msg: Debian 12 or later
        when: ansible_distribution_version == 'n/a' or ansible_distribution_version is version('12', '>=')`,
    scenario: { hosts: ['debian-12', 'debian-sid'] },
  },
  check(context) {
    for (const expr of context.sites.find(versionTestsIn)) checkTest(expressionsOf(context), expr);
  },
};
