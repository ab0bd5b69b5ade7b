import { isInside } from '../../base/paths';
import { isOn } from '../../catalog/programs/versions';
import { effectsIn, gapIn, hasEffect, UNKNOWN_PART, type Effect } from '../../plan/query/effects';
import { writtenBy } from '../../plan/query/files';
import type { RuleContext } from '../engine/rule';
import { isGivenElsewhere, textWrittenBy } from '../visits/provided';
import { reportFailure } from '../visits/report';
import { packageUses } from './no-such-package';
import { originOf } from './origin';

// Debian 12's fail2ban watches /var/log/auth.log, which that release no longer writes, and does not start. 13's reads the journal.
// Both were tried with `fail2ban-client -t`.

const SYSLOG = /\b(rsyslog|syslog-ng)\b/;
const SYSLOG_OR_SETTINGS = new RegExp(`${SYSLOG.source}|/etc/fail2ban`);

/** Text that sends it to the journal, turns the jail off, or has a gap that may. */
const MAY_RECONFIGURE = /^[^#\n]*(\bsystemd\b|(backend|logpath)\s*=\s*\u2039)|^\s*(\u2039|\[sshd\]\s*enabled\s*=\s*(false|no|\u2039))/im;

function mayReconfigure(effect: Effect<'file'>): boolean {
  const { name, action, step, run } = effect;
  if (name === '/var/log/auth.log' || name.startsWith(UNKNOWN_PART)) return true;
  if (!isInside('/etc/fail2ban', name) || action === 'directory' || action === 'attributes') return false;
  const text = action === 'write' ? writtenBy(step, run)?.written.text : textWrittenBy(effect);
  return text === undefined || MAY_RECONFIGURE.test(text);
}

export function checkFail2banLog(context: RuleContext): void {
  for (const use of packageUses(context)) {
    const { host, log } = use.plan;
    if (use.name !== 'fail2ban' || !isOn(host, 'debian=12') || gapIn(log) || isGivenElsewhere(context, SYSLOG_OR_SETTINGS)) continue;
    const hasSyslog = hasEffect(log, 'package', ({ action, name }) => action === 'install' && (SYSLOG.test(name) || name === UNKNOWN_PART));
    const files = effectsIn(log, 'file');
    // A role that only installs it leaves its settings to the user.
    const isSetUp =
      files.some(({ name }) => isInside('/etc/fail2ban', name)) ||
      hasEffect(log, 'unit', ({ action, name }) => name === 'fail2ban' && action === 'start');
    if (hasSyslog || !isSetUp || files.some(mayReconfigure)) continue;
    const why =
      'fail2ban does not start, since there is no `/var/log/auth.log`. Set `backend = systemd` for its jail `sshd`, or install `rsyslog`';
    reportFailure(context, use, 'warning', why, {
      outcome: 'Does not work',
      location: originOf(context.project, use) ?? use.through,
      workedOnOlderRelease: true,
    });
  }
}
