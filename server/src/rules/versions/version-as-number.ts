import type { YamlNode } from '../../yaml/nodes';
import type { RuleContext } from '../engine/context';
import type { Fix, Rule } from '../engine/rule';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import { isSubexpression } from '../expressions/flow';
import { literalOf, placeOf, replaceLiteral, type Literal } from '../expressions/literals';
import { locationOf, sourceOf } from '../expressions/subexpressions';
import { losesZero, mistakesOf, relatedTo, wordEffect, type Mistake } from './mistakes';
import { properTest } from './rewrites';
import { isNumeric, versionOn } from './version-tests';

const lostZero = ({ text }: Literal): string => `Without quotes \`${text}\` is the number ${Number(text)}, which is another version.`;
const quote = (literal: Literal): Fix[] => [
  { title: 'Put the version in quotes', safe: false, edits: replaceLiteral(literal, literal.text) },
];

function checkTest(expressions: ExpressionIndex, mistake: Mistake): void {
  const { test, hits } = mistake;
  const unquoted = test.byVersion ? test.constants.find(losesZero) : undefined;
  if (unquoted) {
    const message = (hosts: string, all: Mistake['hits']): string =>
      `${lostZero(unquoted)}${wordEffect(mistake, hosts, all)} Put it in quotes.`;
    expressions.report(hits, {
      location: placeOf(unquoted.written),
      severity: 'error',
      otherwise: 'warning',
      message,
      fixes: () => quote(unquoted),
    });
    return;
  }
  const versions = hits.map(({ plan }) => versionOn(plan, test));
  const version = versions.find(isNumeric) ?? versions[0] ?? '';
  const filter = test.conversions.includes('int') ? 'int' : 'float';
  const number = /^\d+(\.\d+)?$/.test(version) ? Number(version) : 0;
  const advice = isNumeric(version) ? 'Use `is version`.' : 'Test the distribution first, or give such hosts a branch of their own.';
  expressions.report(hits, {
    location: locationOf(test.expr),
    severity: isNumeric(version) ? 'error' : 'warning',
    message: (hosts, all) =>
      `\`${sourceOf(test.subject)}\` makes ${filter === 'int' ? Math.trunc(number) : number} of the version \`${version}\`.${wordEffect(mistake, hosts, all)} ${advice}`,
    related: relatedTo(test),
    fixes: () => (isNumeric(version) ? properTest(test) : []),
  });
}

/** `python_version: 3.10` */
function checkDefinitions(context: RuleContext, expressions: ExpressionIndex, reported: ReadonlySet<YamlNode>): void {
  for (const [name, assignments] of expressions.flow.assignments) {
    if (!/(version|release)s?$/.test(name)) continue;
    const nodes = assignments
      .flatMap(({ node }) => (node?.kind === 'seq' ? node.items : (node ?? [])))
      .filter((node) => !reported.has(node));
    for (const literal of nodes.flatMap((node) => literalOf(node) ?? []).filter(losesZero)) {
      context.report({
        location: placeOf(literal.written),
        severity: 'warning',
        message: `${lostZero(literal)} Put it in quotes.`,
        fixes: () => quote(literal),
      });
    }
  }
}

export const versionAsNumber: Rule = {
  id: 'version-as-number',
  manual: {
    summary: 'A version is turned into a number that cannot hold it: `| float` on 8.10, `20.10` without quotes, `| int` on `n/a`.',
    why:
      'As a number 8.10 is 8.1, and so older than 8.4. `| int` drops the minor version, and gives 0 for what is no number, ' +
      'which makes Debian testing or Kylin the oldest release of all. A variable counts as a version if its name ends in `version` or `release`.',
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
    checkDefinitions(context, expressions, new Set(compared.flatMap(({ written }) => (isSubexpression(written) ? [] : [written]))));
  },
};
