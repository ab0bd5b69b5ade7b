import { factsFor, textFact } from '../../catalog/hosts';
import type { HostPlan } from '../../plan/query/steps';
import type { Rule } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { placeOf } from '../expressions/literals';
import { codeList } from '../wording';
import { mentionsOf } from './mentions';

const MANAGERS = ['yum', 'dnf', 'dnf5'];

export const packageManagerLeftOut: Rule = {
  id: 'package-manager-left-out',
  manual: {
    summary: 'A test of `ansible_pkg_mgr` knows `yum` or `dnf`, but not the successor that a host reports.',
    why: 'The fact is `dnf` from EL 8 on and `dnf5` from Fedora 41 on. A role that never names the newer value skips its tasks there without a word.',
    falseAlarms: 'A task that is really only for the older tool.',
    bad: `
      - name: Keep downloaded packages
        lineinfile:
          path: /etc/dnf/dnf.conf
          line: keepcache=1
        when: ansible_pkg_mgr == 'dnf'`,
    good: `
      - name: Keep downloaded packages
        lineinfile:
          path: /etc/dnf/dnf.conf
          line: keepcache=1
        when: ansible_pkg_mgr in ['dnf', 'dnf5']`,
    scenario: { hosts: ['rocky-9', 'fedora-44'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    const mentions = mentionsOf(expressions).filter(({ fact }) => fact === 'pkg_mgr');
    const named = new Set(mentions.map(({ literal }) => literal.text));
    const newest = named.has('dnf') ? 'dnf' : 'yum';
    const missing = named.has('dnf5') ? [] : MANAGERS.slice(MANAGERS.indexOf(newest) + 1);
    // Beside `apt` it chooses among all systems. Alone, or with a branch for the rest, it may single out the old tool on purpose.
    const hasElse = mentions.some(({ literal, comparison }) => literal.text === newest && comparison?.negated);
    const isLikely = newest === 'dnf' || (named.has('apt') && !hasElse);
    for (const { literal, comparison } of mentions) {
      if (literal.text !== newest || !comparison || !['==', 'in'].includes(comparison.relation) || comparison.use.foreign) continue;
      // In a package map, a package may well be for the one tool only.
      if (!comparison.expr.site.owner && comparison.expr.site.scalar && named.size === 1) continue;
      if (!context.wants(placeOf(literal.written).file.path)) continue;
      const managerOf = (plan: HostPlan): string => textFact(factsFor(plan.host, context.setup.semantics), 'pkg_mgr');
      const hits = expressions.hits(comparison.expr, 'decides', (plan) => missing.includes(managerOf(plan)));
      const reported = hits.map(({ plan }) => managerOf(plan));
      expressions.report(hits, {
        location: placeOf(literal.written),
        severity: isLikely ? 'warning' : 'hint',
        workedOnOlderRelease: true,
        message: (hosts) =>
          `\`ansible_pkg_mgr\` is ${codeList(reported, 'or')} on ${hosts}, and the role only knows \`${newest}\`. Name both, or test \`ansible_os_family\`.`,
      });
    }
  },
};
