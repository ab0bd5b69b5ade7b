import { textFact } from '../../catalog/hosts';
import { TemplateError } from '../../jinja/errors';
import { stringIn } from '../../jinja/walk';
import { showValue } from '../../plan/query/clauses';
import type { HostPlan } from '../../plan/query/steps';
import { factUseOf } from '../expressions/operands';
import type { Arrival } from '../expressions/reach';
import { asOperand, bareName, beside, finderOf, locationOf, quoted, rewrite, sourceOf } from '../expressions/spots';
import { surveyOf, valueAt, type Survey } from '../expressions/survey';
import { isLeftToFill } from '../placeholders';
import type { Fix, Rule } from '../engine/rule';
import { isNumeric } from './version-tests';

const versionTestsIn = finderOf(['test'], ({ name }) => /^version(_compare)?$/.test(bareName(name)));

type VersionSpot = ReturnType<typeof versionTestsIn>[number];

function guard(spot: VersionSpot): Fix[] {
  const { site, node } = spot;
  const text = `${asOperand(beside(spot, node.input))} is match(${quoted(site, '[0-9]')}) and ${sourceOf(spot)}`;
  const isWhole = site.nodes.some((each) => each === node || (each.kind === 'output' && each.expression === node));
  return [
    {
      title: 'Compare only a version that starts with a digit',
      safe: false,
      edits: rewrite(site, node, isWhole || node.outer ? text : `(${text})`),
    },
  ];
}

function checkTest(survey: Survey, spot: VersionSpot): void {
  const input = beside(spot, spot.node.input);
  const use = factUseOf(survey.flow, input);
  const isOfSystem =
    use !== undefined && !use.foreign && /^distribution_(major_)?version$/.test(use.fact) && isNumeric(stringIn(spot.node.args[0]) ?? '0');
  const location = locationOf(spot);
  const hasFault = (plan: HostPlan): boolean =>
    survey.faults.some((visit) => visit.plan === plan && visit.run.fault?.location?.file === location.file);
  const mayFail = (plan: HostPlan): boolean =>
    isOfSystem ? !isNumeric(textFact(plan.host.facts, 'distribution_version')) : !spot.site.scalar || hasFault(plan);
  const fails = (arrival: Arrival): boolean => {
    const outcome = valueAt(arrival, spot);
    return outcome instanceof TemplateError && outcome.cause === 'incomparable-versions' && outcome.template === spot.site.template;
  };
  const hits = survey.hits(spot, 'evaluated', mayFail, fails);
  const [first] = hits;
  if (!first) return;
  const values = [...new Set(hits.map((hit) => `\`${showValue(valueAt(hit, input), 40)}\``))].join(' or ');
  const against = spot.node.args[0] ? ` with \`${showValue(valueAt(first, beside(spot, spot.node.args[0])), 40)}\`` : '';
  const advice = isOfSystem
    ? 'Test the distribution first, in the same expression.'
    : 'Both must be numbers parted by dots, or start with the same prefix.';
  const names = sourceOf(input).match(/\w+/g) ?? [];
  const awaitsUser = hits.every(({ scope }) => names.some((name) => isLeftToFill(scope, name)));
  survey.report(hits, {
    location,
    fails: true,
    severity: awaitsUser ? 'hint' : 'error',
    message: (hosts) =>
      `Fails on ${hosts}: \`${sourceOf(input)}\` is ${values}, which the \`version\` test cannot compare${against}. ${advice}`,
    fixes: () => (isOfSystem ? guard(spot) : []),
  });
  survey.explain(location);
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
    for (const spot of context.sites.flatMap(versionTestsIn)) checkTest(surveyOf(context), spot);
  },
};
