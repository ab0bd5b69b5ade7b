import type { Rule } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { mistakesOf, reportMistake } from './mistakes';
import { partsOf, versionOn } from './version-tests';

export const versionPrecision: Rule = {
  id: 'version-precision',
  manual: {
    summary: 'The whole version is compared with a major one, or the major version with a whole one.',
    why:
      '`ansible_distribution_version` is `12.11` on Debian 12, which is not equal to `12` and is greater than it. ' +
      '`ansible_distribution_major_version` is `22` on Ubuntu 22.04, which is less than `22.04`.',
    bad: `
      - name: Say which release this is
        debug:
          msg: Debian 12
        when: ansible_distribution_version == '12'`,
    good: `
      - name: Say which release this is
        debug:
          msg: Debian 12
        when: ansible_distribution_major_version == '12'`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    for (const mistake of mistakesOf(expressions).filter(({ cause }) => cause === 'precision')) {
      const { test } = mistake;
      const [first] = mistake.hits;
      const version = first ? versionOn(first.plan, test) : '';
      const constant =
        test.constants.map(({ text }) => text).find((text) => partsOf(text)[0] === partsOf(version)[0]) ?? test.constants[0]?.text ?? '';
      const [subject, isMajor] = [`\`${test.subject.source}\``, test.of === 'major'];
      const fault = isMajor
        ? `${subject} has no minor version, unlike \`${constant}\`.`
        : `${subject} is \`${version}\`, which does not count as \`${constant}\`.`;
      const ofWhole = constant.includes('.') ? 'Compare as many parts as the fact has.' : 'Use `ansible_distribution_major_version`.';
      const advice = isMajor ? 'Use `ansible_distribution_version`.' : ofWhole;
      const isNeverEqual = isMajor && !/[<>]/.test(test.relation) && test.constants.every(({ text }) => /\.\d*[1-9]/.test(text));
      // `version('8', '>')` can also be read as "after 8.0".
      const severity = test.byVersion && !isMajor ? 'warning' : 'error';
      reportMistake(expressions, mistake, fault, advice, { severity, otherwise: isNeverEqual ? 'warning' : undefined });
    }
  },
};
