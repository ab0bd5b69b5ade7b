import type { Rule } from '../engine/rule';
import { skipFix } from '../fixes/guards';
import { reportAt } from './reach';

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
      const isRemoval = visit.run.args?.get('state') === 'absent';
      const way = isRemoval
        ? 'Skip the task there'
        : 'Save the key below /etc/apt/keyrings with `get_url`, and name it in the repository’s `signed-by`';
      reportAt(context, visit, {
        location: visit.step.task.moduleLocation,
        severity: 'error',
        workedOnOlderRelease: true,
        modelLabelled: visit.plan.host.facts.distribution !== 'Debian',
        message: (hosts) => `Fails on ${hosts}: \`apt_key\` needs the apt-key program, which was removed. ${way}.`,
        fixes: (all) => (isRemoval ? skipFix(context, all) : []),
      });
    }
  },
};
