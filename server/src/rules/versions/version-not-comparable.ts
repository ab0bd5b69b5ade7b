import { textFact } from '../../catalog/hosts';
import { TemplateError } from '../../jinja/errors';
import { stringIn } from '../../jinja/walk';
import { showValue } from '../../plan/query/clauses';
import type { HostPlan } from '../../plan/query/steps';
import { factUseOf } from '../expressions/operands';
import type { SiteVisit } from '../expressions/reach';
import { asOperand, bareName, beside, finderOf, locationOf, quoted, rewrite, sourceOf } from '../expressions/subexpressions';
import { expressionsOf, valueAt, type ExpressionIndex } from '../expressions/expression-index';
import { isLeftToFill } from '../placeholders';
import type { Fix, Rule } from '../engine/rule';
import { isNumeric } from './version-tests';

const versionTestsIn = finderOf(['test'], ({ name }) => /^version(_compare)?$/.test(bareName(name)));

type VersionTestExpr = ReturnType<typeof versionTestsIn>[number];

function guard(expr: VersionTestExpr): Fix[] {
  const { site, node } = expr;
  const text = `${asOperand(beside(expr, node.input))} is match(${quoted(site, '[0-9]')}) and ${sourceOf(expr)}`;
  const isWhole = site.nodes.some((each) => each === node || (each.kind === 'output' && each.expression === node));
  return [
    {
      title: 'Compare only a version that starts with a digit',
      safe: false,
      edits: rewrite(site, node, isWhole || node.outer ? text : `(${text})`),
    },
  ];
}

function checkTest(expressions: ExpressionIndex, expr: VersionTestExpr): void {
  const input = beside(expr, expr.node.input);
  const use = factUseOf(expressions.flow, input);
  const isOfSystem =
    use !== undefined && !use.foreign && /^distribution_(major_)?version$/.test(use.fact) && isNumeric(stringIn(expr.node.args[0]) ?? '0');
  const location = locationOf(expr);
  const hasFault = (plan: HostPlan): boolean =>
    expressions.faults.some((visit) => visit.plan === plan && visit.run.fault?.location?.file === location.file);
  const mayFail = (plan: HostPlan): boolean =>
    isOfSystem ? !isNumeric(textFact(plan.host.facts, 'distribution_version')) : !expr.site.scalar || hasFault(plan);
  const fails = (visit: SiteVisit): boolean => {
    const outcome = valueAt(visit, expr);
    return outcome instanceof TemplateError && outcome.cause === 'incomparable-versions' && outcome.template === expr.site.template;
  };
  const hits = expressions.hits(expr, 'evaluated', mayFail, fails);
  const [first] = hits;
  if (!first) return;
  const values = [...new Set(hits.map((hit) => `\`${showValue(valueAt(hit, input), 40)}\``))].join(' or ');
  const against = expr.node.args[0] ? ` with \`${showValue(valueAt(first, beside(expr, expr.node.args[0])), 40)}\`` : '';
  const advice = isOfSystem
    ? 'Test the distribution first, in the same expression.'
    : 'Both must be numbers parted by dots, or start with the same prefix.';
  const names = sourceOf(input).match(/\w+/g) ?? [];
  const awaitsUser = hits.every(({ scope }) => names.some((name) => isLeftToFill(scope, name)));
  expressions.report(hits, {
    location,
    fails: true,
    severity: awaitsUser ? 'hint' : 'error',
    message: (hosts) =>
      `Fails on ${hosts}: \`${sourceOf(input)}\` is ${values}, which the \`version\` test cannot compare${against}. ${advice}`,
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
    for (const expr of context.sites.flatMap(versionTestsIn)) checkTest(expressionsOf(context), expr);
  },
};
