import type { Rule } from '../engine/rule';
import { isRemoval } from '../visits/arguments';
import { reportFailure } from '../visits/report';

export const aptKeyRemoved: Rule = {
  id: 'apt-key-removed',
  manual: {
    summary: '`apt_key` on a release that no longer has the apt-key program.',
    why:
      'apt 3, as in Debian 13, dropped apt-key, and the module fails without it. Save the key below `/etc/apt/keyrings` and name it in the ' +
      'repository’s `signed-by`, or use `deb822_repository`, which does both.',
    bad: `
      - name: Trust the vendor
        apt_key:
          url: https://packages.example.org/signing.asc`,
    good: `
      - name: Trust the vendor
        get_url:
          url: https://packages.example.org/signing.asc
          dest: /etc/apt/keyrings/vendor.asc`,
    scenario: { hosts: ['debian-12', 'debian-13'] },
  },
  check(context) {
    for (const visit of context.visitsTo('apt_key')) {
      if (visit.run.obstacle?.kind !== 'missing-program') continue;
      const skip = isRemoval(visit) ? {} : undefined;
      const way = skip
        ? 'Skip the task there'
        : 'Save the key below /etc/apt/keyrings with `get_url`, and name it in the repository’s `signed-by`';
      const modelLabelled = visit.plan.host.facts.distribution !== 'Debian';
      const why = `\`apt_key\` needs the apt-key program, which was removed. ${way}`;
      reportFailure(context, visit, 'error', why, { workedOnOlderRelease: true, modelLabelled, skip });
    }
  },
};
