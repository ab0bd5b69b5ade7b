import { Float } from '../../base/scalars';
import type { Fix, Rule } from '../engine/rule';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import type { Written } from '../expressions/flow';
import { literalsOf, placeOf, replaceLiteral, type Literal } from '../expressions/literals';
import { namesIn, type Subexpression } from '../expressions/subexpressions';
import { guess } from '../fixes/fix';
import { losesZero, mistakesOf, reportMistake, type Mistake } from './mistakes';
import { isNumeric, isVersion, versionOn } from './version-tests';

const lostZero = ({ text }: Literal): string => `Without quotes \`${text}\` is the number ${Number(text)}, which is another version.`;
const quote = (literal: Literal) => (): Fix[] => guess('Put the version in quotes', replaceLiteral(literal, literal.text));

function checkTest(expressions: ExpressionIndex, mistake: Mistake): void {
  const { test, hits } = mistake;
  const unquoted = test.byVersion ? test.constants.find(losesZero) : undefined;
  if (unquoted) {
    const more = { location: placeOf(unquoted.written), otherwise: 'warning', related: [], fixes: quote(unquoted) } as const;
    return reportMistake(expressions, mistake, lostZero(unquoted), 'Put it in quotes.', more);
  }
  const versions = hits.map(({ plan }) => versionOn(plan, test));
  const version = versions.find(isNumeric) ?? versions[0] ?? '';
  const number = /^\d+(\.\d+)?$/.test(version) ? Number(version) : 0;
  const fault = `\`${test.subject.source}\` makes ${test.conversions.includes('int') ? Math.trunc(number) : number} of the version \`${version}\`.`;
  const advice = isNumeric(version) ? 'Use `is version`.' : 'Test the distribution first, or give such hosts a branch of their own.';
  reportMistake(expressions, mistake, fault, advice, isNumeric(version) ? {} : { severity: 'warning', fixes: undefined });
}

/** Whether a value becomes a part of a name, path or address, or a module's `version`, where 3.1 does not do for 3.10. */
function isSpeltOut(expr: Subexpression): boolean {
  const { site, parent } = expr;
  if (parent?.kind === 'filter' && parent.input === expr.node) return parent.name !== 'float' && isSpeltOut(expr.at(parent));
  if (parent?.kind !== 'output') return parent?.kind === 'binary' && parent.operator === '~';
  const isArgument = site.owner?.kind === 'task' && site.scalar !== undefined && site.owner.arguments.get('version')?.node === site.scalar;
  return isArgument || /([\w/@-]|\w:|\w==)$/.test(site.template.source.slice(Math.max(0, parent.start - 3), parent.start));
}

/** `interpreter: 3.10`, with `python{{ interpreter }}`. `told` are the places that have a finding already. */
function checkDefinitions(expressions: ExpressionIndex, told: ReadonlySet<Written>): void {
  const { flow, sites, context } = expressions;
  const written = [...flow.assignments.values()].flat().flatMap(({ node }) => (node?.kind === 'seq' ? node.items : (node ?? [])));
  const suspects = literalsOf(written.filter((node) => node.kind === 'scalar' && node.value instanceof Float && !told.has(node))).filter(
    losesZero,
  );
  const uses = suspects.length > 0 ? sites.find(namesIn).filter((expr) => isSpeltOut(expr) || isVersion(expressions, expr)) : [];
  const used = new Set(uses.flatMap((expr) => flow.values(expr)));
  for (const literal of suspects.filter((each) => used.has(each.written))) {
    const message = `${lostZero(literal)} Put it in quotes.`;
    context.report({ location: placeOf(literal.written), severity: 'warning', message, fixes: quote(literal) });
  }
}

export const versionAsNumber: Rule = {
  id: 'version-as-number',
  manual: {
    summary: 'A version is turned into a number that cannot hold it: `| float` on 8.10, `20.10` without quotes, `| int` on `n/a`.',
    why:
      'As a number 8.10 is 8.1, and so older than 8.4. `| int` drops the minor version, and gives 0 for what is no number, ' +
      'which makes Debian testing or Kylin the oldest release of all. A variable counts as a version if the `version` test is given it, or if it is made a part of a name or path.',
    bad: `
      - name: Say that this is a late release
        debug:
          msg: 8.4 or later
        when: ansible_distribution_version | float >= 8.4`,
    good: `
      - name: Say that this is a late release
        debug:
          msg: 8.4 or later
        when: ansible_distribution_version is version('8.4', '>=')`,
    scenario: { hosts: ['rocky-8'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    const all = mistakesOf(expressions);
    for (const mistake of all) if (mistake.cause === 'number') checkTest(expressions, mistake);
    const compared = all.filter(({ cause, test }) => cause === 'type' || test.byVersion).flatMap(({ test }) => test.constants);
    checkDefinitions(expressions, new Set(compared.map(({ written }) => written)));
  },
};
