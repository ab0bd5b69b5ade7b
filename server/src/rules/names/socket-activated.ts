import { hasSshSocket } from '../../catalog/names/unread-files';
import { effectsIn, gapIn, hasEffect } from '../../plan/query/effects';
import type { HostPlan } from '../../plan/query/steps';
import type { Rule } from '../engine/rule';
import { actsHere, WRITERS } from '../visits/arguments';
import { placeOfText, sshdLines } from '../visits/lines';
import { wantedVisits } from '../visits/peers';
import { reportFailure } from '../visits/report';

const LISTENS_ELSEWHERE = /^\s*(Port[\s=]+(?!22\b)\d+|ListenAddress[\s=]+(?!(0\.0\.0\.0|::|\[::\])(:22)?\s*$)[\w.:[\]]+)\s*$/i;

/** Whether the plan deals with the socket, reloads systemd or reboots, or may. */
function isSocketRenewed({ log }: HostPlan): boolean {
  return (
    hasEffect(log, 'unit', ({ action, name }) => action === 'reload' || /^sshd?\.socket$/.test(name)) ||
    hasEffect(log, 'file', ({ name }) => name.includes('/ssh.socket')) ||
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
    for (const visit of wantedVisits(context, ...WRITERS)) {
      const { plan, step } = visit;
      const lines = actsHere(visit) && hasSshSocket(plan.host) ? sshdLines(visit) : [];
      const line = lines.find(({ text }) => LISTENS_ELSEWHERE.test(text))?.text;
      if (line === undefined || isSocketRenewed(plan)) continue;
      const fault = `\`ssh.socket\` does the listening there, and does not take up \`${line.trim()}\` when only the service restarts`;
      const why = (): string => `${fault}. Restart \`ssh.socket\` with \`daemon_reload: true\``;
      reportFailure(context, visit, 'warning', why, { outcome: 'Has no effect', location: placeOfText(step), evenIfHandled: true });
    }
  },
};
