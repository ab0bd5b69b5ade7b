import { locationOf, sourceOf } from '../expressions/subexpressions';
import { expressionsOf } from '../expressions/expression-index';
import type { Rule } from '../engine/rule';
import { properTest } from './rewrites';
import { relatedTo, mistakesOf, wordEffect } from './mistakes';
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
      const { test, hits } = mistake;
      const [first] = hits;
      const version = first ? versionOn(first.plan, test) : '';
      const constant =
        test.constants.map(({ text }) => text).find((text) => partsOf(text)[0] === partsOf(version)[0]) ?? test.constants[0]?.text ?? '';
      const [subject, isMajor] = [`\`${sourceOf(test.subject)}\``, test.of === 'major'];
      const fault = isMajor
        ? `${subject} has no minor version, unlike \`${constant}\`.`
        : `${subject} is \`${version}\`, which does not count as \`${constant}\`.`;
      const advice = isMajor
        ? 'Use `ansible_distribution_version`.'
        : constant.includes('.')
          ? 'Compare as many parts as the fact has.'
          : 'Use `ansible_distribution_major_version`.';
      const isNeverEqual = isMajor && !/[<>]/.test(test.relation) && test.constants.every(({ text }) => /\.\d*[1-9]/.test(text));
      expressions.report(hits, {
        location: locationOf(test.expr),
        // `version('8', '>')` can also be read as "after 8.0".
        severity: test.byVersion && !isMajor ? 'warning' : 'error',
        otherwise: isNeverEqual ? 'warning' : undefined,
        message: (hosts, all) => `${fault}${wordEffect(mistake, hosts, all)} ${advice}`,
        related: relatedTo(test),
        fixes: () => properTest(test),
      });
    }
  },
};
