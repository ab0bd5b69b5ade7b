import type { Fix, Rule } from '../engine/rule';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import { isSubexpression } from '../expressions/flow';
import { replaceLiteral } from '../expressions/literals';
import { makesNumber } from '../expressions/operands';
import { guess } from '../fixes/fix';
import { mistakesOf, mistyped, reportMistake, typeOf } from './mistakes';
import { properTest } from './rewrites';
import type { VersionTest } from './version-tests';

function fixesOf(test: VersionTest, native: boolean): Fix[] {
  const proper = properTest(test);
  if (proper.length > 0) return proper;
  const { subject, constants, relation } = test;
  const wrong = mistyped(test, native);
  const isText = typeOf(test, native) === 'str';
  const areWhole = wrong.length === constants.length && constants.every(({ value }) => typeof value === 'number');
  if (isText && test.of === 'major' && areWhole) return subject.append('| int');
  if (!isText || /[<>]/.test(relation) || wrong.some(({ written }) => isSubexpression(written))) return [];
  return guess('Put the versions in quotes', ...wrong.map((literal) => replaceLiteral(literal, literal.text)));
}

/** `ansible_distribution_major_version in range(8, 10)` */
function checkRanges(expressions: ExpressionIndex): void {
  for (const { expr, subject, other, relation, use } of expressions.factComparisons) {
    const callee = other.node.kind === 'call' && other.node.callee.kind === 'name' ? other.node.callee.name : undefined;
    if (callee !== 'range' || relation !== 'in' || use.fact !== 'distribution_major_version' || use.conversions.length > 0) continue;
    const message = `\`${subject.source}\` is text, and is never in a range of numbers. Add \`| int\`.`;
    expressions.context.report({ location: expr.location, severity: 'warning', message, fixes: subject.append('| int') });
  }
}

export const versionTypeMismatch: Rule = {
  id: 'version-type-mismatch',
  manual: {
    summary: 'A version fact, which is text, is compared with a number or looked up among numbers; or the reverse.',
    why:
      "`'9' == 9` is false and `'9' >= 8` fails. The same goes for a list of numbers and for a map with numbers as keys. " +
      'Up to ansible-core 2.18, a variable that holds `"{{ ... | int }}"` is text again when it is read, so `| int` belongs where it is compared.',
    bad: `
      - name: Say which release this is
        debug:
          msg: EL 9
        when: ansible_distribution_major_version == 9`,
    good: `
      - name: Say which release this is
        debug:
          msg: EL 9
        when: ansible_distribution_major_version | int == 9`,
    scenario: { hosts: ['rocky-9'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    const { dialect, version } = context.setup.semantics;
    const { native } = dialect;
    checkRanges(expressions);
    for (const mistake of mistakesOf(expressions).filter(({ cause }) => cause === 'type')) {
      const { test } = mistake;
      const isText = typeOf(test, native) === 'str';
      const isTextAgain = isText && makesNumber(test.conversions) && test.conversions.at(-1) === 'variable';
      if (isTextAgain && context.project.ansibleConfig?.jinjaNative) continue;
      const shown = mistyped(test, native)[0]?.text ?? '';
      const subject = `\`${test.subject.source}\` is ${isText ? 'text' : 'a number'}${isTextAgain ? ` (ansible-core ${version} turns a variable's number into text)` : ''}`;
      const clash = `${/[<>]/.test(test.relation) ? 'cannot be ordered against' : 'never equals'} ${isText ? `the number ${shown}` : `the text \`'${shown}'\``}`;
      const ofText = test.of === 'major' ? 'Add `| int`.' : 'Put the version in quotes, and order it with `is version`.';
      const advice = isText ? ofText : 'Compare numbers with numbers.';
      reportMistake(expressions, mistake, `${subject}, and ${clash}.`, advice, {
        otherwise: 'warning',
        fixes: () => fixesOf(test, native),
      });
      expressions.explain(test.expr.location);
    }
  },
};
