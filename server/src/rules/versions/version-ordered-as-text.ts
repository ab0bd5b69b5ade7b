import type { Rule } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { mistakesOf, reportMistake } from './mistakes';

export const versionOrderedAsText: Rule = {
  id: 'version-ordered-as-text',
  manual: {
    summary: "Versions are ordered as text, where `'10'` comes before `'8'`.",
    why: 'It works until a number gains a digit: EL 10, Ansible 2.10, release 8.10. It is an error where one of the hosts is such a release, and a hint otherwise.',
    bad: `
      - name: Say that this is a current release
        debug:
          msg: EL 8 or later
        when: ansible_distribution_major_version >= '8'`,
    good: `
      - name: Say that this is a current release
        debug:
          msg: EL 8 or later
        when: ansible_distribution_major_version | int >= 8`,
    scenario: { hosts: ['rocky-9', 'rocky-10'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    for (const mistake of mistakesOf(expressions).filter(({ cause }) => cause === 'order')) {
      const fault = `\`${mistake.test.subject.source}\` is ordered as text, where 10 comes before 9.`;
      const advice = mistake.test.of === 'major' ? 'Compare numbers, with `| int`.' : 'Use `is version`.';
      reportMistake(expressions, mistake, fault, advice, { otherwise: 'hint' });
    }
  },
};
