import { hasSshSocket } from '../../catalog/names/unread-files';
import { effectsIn, gapIn } from '../../plan/query/effects';
import type { HostPlan } from '../../plan/query/steps';
import type { Rule } from '../engine/rule';
import { reportAt } from '../hosts/reach';
import { actsHere, mayBeOn, placeOfArgument } from '../visits/arguments';
import { wantedVisits } from '../visits/peers';
import { SSHD_WRITERS, sshdLines, writesSshdConfig } from './sshd-config';

const LISTENS_ELSEWHERE = /^\s*(Port[\s=]+(?!22\b)\d+|ListenAddress[\s=]+(?!(0\.0\.0\.0|::|\[::\])(:22)?\s*$)[\w.:[\]]+)\s*$/i;

/** Whether the plan deals with the socket, reloads systemd or reboots, or may. */
function isSocketRenewed({ log, steps }: HostPlan): boolean {
  const units = effectsIn(log, 'unit').map(({ name }) => name);
  const commands = effectsIn(log, 'program').flatMap(({ name, words }) => (name === 'systemctl' ? words : []));
  return (
    [...units, ...commands].some((word) => /^(sshd?\.socket|daemon-reload)$/.test(word)) ||
    effectsIn(log, 'file').some(({ name }) => name.includes('/ssh.socket')) ||
    steps.some(({ module, runs }) => module === 'systemd' && runs.some((run) => !run.skippedBy && mayBeOn(run, 'daemon_reload'))) ||
    effectsIn(log, 'reboot').length > 0 ||
    gapIn(log) !== undefined
  );
}

export const socketActivated: Rule = {
  id: 'socket-activated',
  manual: {
    summary: 'A new `Port` or `ListenAddress` for sshd on a host where systemd’s `ssh.socket` does the listening.',
    why:
      'Since Ubuntu 22.10, restarting `ssh.service` leaves the socket on the old port until systemd is reloaded. No task fails, and a firewall ' +
      'that opens only the new port locks you out. A play that reloads systemd, acts on the socket or reboots is left alone.',
    falseAlarms: 'Hosts that were upgraded from an older release, or on which the socket has been turned off.',
    bad: `
      - name: Move SSH to another port
        lineinfile: { path: /etc/ssh/sshd_config, regexp: '^#?Port ', line: Port 2022 }
      - name: Restart SSH
        service: { name: ssh, state: restarted }`,
    good: `
      - name: Move SSH to another port
        lineinfile: { path: /etc/ssh/sshd_config, regexp: '^#?Port ', line: Port 2022 }
      - name: Restart SSH
        systemd: { name: ssh.socket, state: restarted, daemon_reload: true }`,
    scenario: { hosts: ['ubuntu-24.04'] },
  },
  check(context) {
    for (const visit of wantedVisits(context, ...SSHD_WRITERS)) {
      const { plan, step } = visit;
      if (!writesSshdConfig(visit) || !hasSshSocket(plan.host) || !actsHere(visit) || isSocketRenewed(plan)) continue;
      const line = sshdLines(visit)
        .find(({ text }) => LISTENS_ELSEWHERE.test(text))
        ?.text.trim();
      if (line === undefined) continue;
      reportAt(context, visit, {
        location: placeOfArgument(step, 'line', 'block', 'replace', 'content', 'src'),
        severity: 'warning',
        evenIfHandled: true,
        message: (hosts) =>
          `Has no effect on ${hosts}: \`ssh.socket\` does the listening there, and does not take up \`${line}\` when only the service restarts. ` +
          'Restart `ssh.socket` with `daemon_reload: true`.',
      });
    }
  },
};
