import { baseName } from '../../base/paths';
import type { Rule, Visit } from '../engine/rule';
import { actingVisitsTo, isRemoval, placeOfArgument, textArgument } from '../visits/arguments';
import { reportMissingLater, usesInFiles } from './in-files';
import { isProvided } from './provided';
import { installOr } from './report';
import { usesOf, type Need } from './uses';

function moduleAdded(visit: Visit): Need[] {
  const { step, run } = visit;
  const path = textArgument(run, 'new_module_path');
  const isNeeded = !isRemoval(visit) && /^(required|requisite)$/.test(textArgument(run, 'new_control') ?? '');
  return path !== undefined && isNeeded ? [{ name: baseName(path), through: placeOfArgument(step, 'new_module_path') }] : [];
}

export const noSuchPamModule: Rule = {
  id: 'no-such-pam-module',
  manual: {
    summary: 'A PAM module that a file in `/etc/pam.d` requires and the host lacks, such as `pam_tally2.so` on Debian 12 or EL 9.',
    why:
      'The task succeeds. From then on PAM refuses all that goes through the line, which can lock everyone out. ' +
      'An `optional` module is left alone, and so is one that any task of the run installs.',
    falseAlarms: 'Hosts on which something else has installed the module.',
    bad: `
      - name: Lock an account after five failures
        lineinfile:
          path: /etc/pam.d/sshd
          line: auth required pam_tally2.so deny=5`,
    good: `
      - name: Lock an account after five failures
        lineinfile:
          path: /etc/pam.d/sshd
          line: auth required pam_faillock.so preauth deny=5`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    const uses = [...usesInFiles(context, 'pam-module'), ...usesOf(context, 'pam-module', moduleAdded, actingVisitsTo(context, 'pamd'))];
    reportMissingLater(context, uses, (use) =>
      use.status.providedBy && isProvided(context, use)
        ? undefined
        : {
            outcome: 'Breaks PAM',
            lack: `there is no module \`${use.name}\``,
            ...installOr(context, use, 'leave it out there'),
            atMost: 'error',
          },
    );
  },
};
