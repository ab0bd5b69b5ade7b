import { majorVersionOf, textFact } from '../../catalog/hosts';
import { methodOf } from '../../jinja/access-paths';
import type { Expr } from '../../jinja/ast';
import { stringIn } from '../../jinja/walk';
import type { HostPlan } from '../../plan/query/steps';
import type { Rule } from '../engine/rule';
import { expressionsOf, valueAt, type ExpressionIndex, type FactComparison } from '../expressions/expression-index';
import { factUseOf } from '../expressions/operands';
import { finderOf } from '../expressions/subexpressions';
import { isNumeric } from './version-tests';

const VERSION_FACT = /^distribution_(major_)?version$/;

const isInt = (node: Expr | undefined, value: number): boolean => node?.kind === 'literal' && node.value === value;

const firstCharactersIn = finderOf(['item', 'slice', 'filter'], (node) => {
  if (node.kind === 'filter') return node.name === 'first';
  return node.kind === 'item' ? isInt(node.index, 0) : (!node.from || isInt(node.from, 0)) && isInt(node.to, 1);
});

function checkFirstCharacter(expressions: ExpressionIndex, expr: ReturnType<typeof firstCharactersIn>[number]): void {
  const whole = expr.at(expr.node.kind === 'filter' ? expr.node.input : expr.node.object);
  const use = factUseOf(expressions.flow, whole);
  if (!use || use.foreign || !VERSION_FACT.test(use.fact)) return;
  const hits = expressions.hits(expr, 'decides', ({ host }) => majorVersionOf(host) >= 10);
  const major = whole.source.replace('distribution_version', 'distribution_major_version');
  expressions.report(hits, {
    location: expr.location,
    severity: 'error',
    otherwise: 'hint',
    message: (hosts) =>
      `\`${expr.source}\` is only the first digit of the version${hosts && `, which on ${hosts} has more`}. Use \`ansible_distribution_major_version\`.`,
    fixes: () => (use.origin.site === expr.site ? expr.changeTo(major) : []),
  });
}

const threeCharactersIn = finderOf(['slice'], (node) => (!node.from || isInt(node.from, 0)) && isInt(node.to, 3));

/** `ansible_python_version[:3]` is 3.1 from Python 3.10 on. */
function checkPythonMinor(expressions: ExpressionIndex, expr: ReturnType<typeof threeCharactersIn>[number]): void {
  const use = factUseOf(expressions.flow, expr.at(expr.node.object));
  if (use?.fact !== 'python_version' || use.foreign) return;
  const hits = expressions.hits(expr, 'decides', ({ host }) => /^3\.\d\d/.test(textFact(host.facts, 'python_version')));
  const message = (hosts: string): string =>
    `\`${expr.source}\` is \`3.1\` from Python 3.10 on${hosts && `, as on ${hosts}`}. Use \`.split('.')[:2] | join('.')\`.`;
  expressions.report(hits, { location: expr.location, severity: 'warning', otherwise: 'hint', message });
}

/** `'8' in version` also holds for 9.8 and 18.04. */
function checkPart(expressions: ExpressionIndex, { expr, other, relation, negated, use }: FactComparison): void {
  const wanted = stringIn(other.node) ?? '';
  const isSearch = relation === 'matches' && expr.node.kind === 'test' && !expr.node.name.endsWith('match');
  const isAnywhere = isSearch || (relation === 'has' && methodOf(expr.node) === undefined);
  if (!isAnywhere || !isNumeric(wanted) || use.foreign || !VERSION_FACT.test(use.fact)) return;
  const isOther = ({ host }: HostPlan): boolean => !`${textFact(host.facts, 'distribution_version')}.`.startsWith(`${wanted}.`);
  const hits = expressions.hits(expr, 'decides', isOther, (visit) => valueAt(visit, expr) === !negated);
  const message = (hosts: string): string =>
    `This looks for \`${wanted}\` anywhere in the version, and so finds it on ${hosts} too. Compare \`ansible_distribution_major_version\` with \`==\`.`;
  expressions.report(hits, { location: expr.location, severity: 'warning', message });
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
    const expressions = expressionsOf(context);
    for (const expr of context.sites.find(firstCharactersIn)) checkFirstCharacter(expressions, expr);
    for (const expr of context.sites.find(threeCharactersIn)) checkPythonMinor(expressions, expr);
    for (const comparison of expressions.factComparisons) checkPart(expressions, comparison);
  },
};
