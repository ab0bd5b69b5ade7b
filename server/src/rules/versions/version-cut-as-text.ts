import { textFact } from '../../catalog/hosts';
import type { Expr } from '../../jinja/ast';
import { stringIn } from '../../jinja/walk';
import type { HostPlan } from '../../plan/query/steps';
import { factUseOf } from '../expressions/operands';
import { beside, finderOf, locationOf, methodOf, rewrite, sourceOf } from '../expressions/spots';
import { surveyOf, valueAt, type FactComparison, type Survey } from '../expressions/survey';
import type { Rule } from '../engine/rule';
import { isNumeric } from './version-tests';

const VERSION_FACT = /^distribution_(major_)?version$/;

const isInt = (node: Expr | undefined, value: number): boolean => node?.kind === 'literal' && node.value === value;
const majorOn = ({ host }: HostPlan): string => textFact(host.facts, 'distribution_major_version');

const firstCharactersIn = finderOf(['item', 'slice', 'filter'], (node) => {
  if (node.kind === 'filter') return node.name === 'first';
  return node.kind === 'item' ? isInt(node.index, 0) : (!node.from || isInt(node.from, 0)) && isInt(node.to, 1);
});

function checkFirstCharacter(survey: Survey, spot: ReturnType<typeof firstCharactersIn>[number]): void {
  const whole = beside(spot, spot.node.kind === 'filter' ? spot.node.input : spot.node.object);
  const use = factUseOf(survey.flow, whole);
  if (!use || use.foreign || !VERSION_FACT.test(use.fact)) return;
  const hits = survey.hits(spot, 'decides', (plan) => /^\d\d/.test(majorOn(plan)));
  const major = sourceOf(whole).replace('distribution_version', 'distribution_major_version');
  survey.report(hits, {
    location: locationOf(spot),
    severity: 'error',
    otherwise: 'hint',
    message: (hosts) =>
      `\`${sourceOf(spot)}\` is only the first digit of the version${hosts && `, which on ${hosts} has more`}. Use \`ansible_distribution_major_version\`.`,
    fixes: () =>
      major.includes('major') ? [{ title: `Change to \`${major}\``, safe: false, edits: rewrite(spot.site, spot.node, major) }] : [],
  });
}

const threeCharactersIn = finderOf(['slice'], (node) => (!node.from || isInt(node.from, 0)) && isInt(node.to, 3));

/** `ansible_python_version[:3]` is 3.1 from Python 3.10 on. */
function checkPythonMinor(survey: Survey, spot: ReturnType<typeof threeCharactersIn>[number]): void {
  const use = factUseOf(survey.flow, beside(spot, spot.node.object));
  if (use?.fact !== 'python_version' || use.foreign) return;
  survey.report(
    survey.hits(spot, 'decides', ({ host }) => /^3\.\d\d/.test(textFact(host.facts, 'python_version'))),
    {
      location: locationOf(spot),
      severity: 'warning',
      otherwise: 'hint',
      message: (hosts) =>
        `\`${sourceOf(spot)}\` is \`3.1\` from Python 3.10 on${hosts && `, as on ${hosts}`}. Use \`.split('.')[:2] | join('.')\`.`,
    },
  );
}

/** `'8' in version` also holds for 9.8 and 18.04. */
function checkPart(survey: Survey, { spot, other, relation, negated, use }: FactComparison): void {
  const wanted = stringIn(other.node) ?? '';
  const isAnywhere =
    relation === 'has'
      ? methodOf(spot.node) === undefined
      : relation === 'matches' && spot.node.kind === 'test' && !spot.node.name.endsWith('match');
  if (!isAnywhere || !isNumeric(wanted) || use.foreign || !VERSION_FACT.test(use.fact)) return;
  const isOther = ({ host }: HostPlan): boolean => !`${textFact(host.facts, 'distribution_version')}.`.startsWith(`${wanted}.`);
  survey.report(
    survey.hits(spot, 'decides', isOther, (arrival) => valueAt(arrival, spot) === !negated),
    {
      location: locationOf(spot),
      severity: 'warning',
      message: (hosts) =>
        `This looks for \`${wanted}\` anywhere in the version, and so finds it on ${hosts} too. Compare \`ansible_distribution_major_version\` with \`==\`.`,
    },
  );
}

export const versionCutAsText: Rule = {
  id: 'version-cut-as-text',
  manual: {
    summary: 'The major version is taken to be the first character of the version, or is looked for anywhere in it.',
    why:
      "`ansible_distribution_version[0]` is `1` on release 10, and `'8' in ansible_distribution_version` also holds on 9.8. " +
      '`ansible_python_version[:3]` is `3.1` on Python 3.12.',
    bad: `
      - name: Say which release this is
        debug:
          msg: "{{ ansible_distribution_version[0] }}"`,
    good: `
      - name: Say which release this is
        debug:
          msg: "{{ ansible_distribution_major_version }}"`,
    scenario: { hosts: ['rocky-9', 'rocky-10'] },
  },
  check(context) {
    const survey = surveyOf(context);
    for (const spot of context.sites.flatMap(firstCharactersIn)) checkFirstCharacter(survey, spot);
    for (const spot of context.sites.flatMap(threeCharactersIn)) checkPythonMinor(survey, spot);
    for (const comparison of survey.factComparisons) checkPart(survey, comparison);
  },
};
