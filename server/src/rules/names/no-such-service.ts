import { baseName } from '../../base/paths';
import { hasEffect, mayBeNamed, operandsOf, type Effect } from '../../plan/query/effects';
import type { Rule, RuleContext, Visit } from '../engine/rule';
import { byArguments, mayBeOn, textArgument } from '../visits/arguments';
import { plainCommands } from '../visits/commands';
import { hasEffectUpTo } from '../visits/provided';
import { reportFailure } from '../visits/report';
import { reportMissingLater, usesInFiles } from './in-files';
import { isProvided } from './provided';
import { installOr, reportMissing } from './report';
import { checkServiceFacts } from './service-facts';
import { needsIn, needsInCommands, usesOf, type Need, type Use } from './uses';

const SERVICE_MODULES = /^(service|systemd|sysvinit)$/;
const VERBS = /^(start|stop|restart|reload|try-restart|reload-or-restart|enable|reenable|disable)$/;

function inCommand(program: string, words: readonly string[]): string[] {
  const [first = '', ...rest] = operandsOf(words);
  if (program === 'systemctl') return VERBS.test(first) && !words.includes('--user') ? rest : [];
  return /^(service|rc-service|invoke-rc\.d)$/.test(program) && VERBS.test(rest[0] ?? '') ? [first] : [];
}

function servicesNeeded(visit: Visit): Need[] {
  const { step, run } = visit;
  if (!SERVICE_MODULES.test(step.module)) return needsInCommands(visit, inCommand);
  // Masking needs no unit.
  const acts = ['state', 'enabled'].some((key) => (run.args?.get(key) ?? null) !== null);
  return acts && (textArgument(run, 'scope') ?? 'system') === 'system' ? needsIn(visit, 'name', 'service', 'unit') : [];
}

/** Nobody installs a service in order to stop it. */
function onlyTurnsOff(visit: Visit): boolean {
  const { step, run } = visit;
  if (!SERVICE_MODULES.test(step.module)) return plainCommands(visit).some((words) => words.includes('stop') || words.includes('disable'));
  return (textArgument(run, 'state') ?? 'stopped') === 'stopped' && !mayBeOn(run, 'enabled');
}

const UNIT_FOLDERS = ['/etc', '/usr/lib', '/usr/local/lib', '/lib'].map((folder) => `${folder}/systemd/system/`);

function isUnitMade(use: Use): boolean {
  const unit = use.name.replace(/\.service$/, '');
  // Enabling a unit creates its aliases.
  const makesIt = (effect: Effect): boolean =>
    effect.action === 'enable' ? use.status.aliasOf === effect.name : effect.action === 'add' && mayBeNamed(effect, unit);
  const mayHoldIt = ({ action, name }: Effect): boolean => action === 'unpack' && UNIT_FOLDERS.some((folder) => folder.startsWith(name));
  // A host has had earlier runs, and only a real run may know the folder.
  const isItsFile = ({ action, name }: Effect): boolean => action === 'write' && baseName(name) === `${unit}.service`;
  return hasEffectUpTo(use, 'unit', makesIt) || hasEffectUpTo(use, 'file', mayHoldIt) || hasEffect(use.plan.log, 'file', isItsFile);
}

/** auditd's unit has `RefuseManualStop`, but for Debian's. Model-labelled. */
function checkAuditd(context: RuleContext, use: Use): void {
  const { name, step, run, plan } = use;
  if (!/^auditd(\.service)?$/.test(name) || plan.host.facts.os_family !== 'RedHat') return;
  const stops = SERVICE_MODULES.test(step.module)
    ? /^(restarted|stopped)$/.test(textArgument(run, 'state') ?? '') && step.module !== 'sysvinit' && !run.args?.has('use')
    : plainCommands(use).some(([program, ...words]) => program === 'systemctl' && words.some((word) => /^(restart|stop)$/.test(word)));
  if (!stops || hasEffect(plan.log, 'file', (effect) => effect.name.includes('auditd.service'))) return;
  reportFailure(context, use, 'warning', 'systemd refuses to stop or restart `auditd`. Run `service auditd restart` as a command there', {
    location: use.through,
    modelLabelled: true,
  });
}

export const noSuchService: Rule = {
  id: 'no-such-service',
  manual: {
    summary: 'A service that has another name on a host, or does not exist there; or `auditd`, where systemd refuses to restart it.',
    why:
      '`service` and `systemd` fail on a unit that they cannot find, even to stop or disable it. In a handler this shows only on the day ' +
      'that something changes. `systemctl` and `service` commands, a unit’s `Requires` and what is read from `ansible_facts.services` are checked too. A unit that an earlier task writes or installs counts as there.\n\n' +
      'The fixes write the host’s own name, install the package, or skip the task.',
    falseAlarms: 'Hosts that get the unit from somewhere that the role does not show.',
    bad: `
      - name: Start the scheduler
        service:
          name: cron
          state: started`,
    good: `
      - name: Start the scheduler
        service:
          name: "{{ 'crond' if ansible_facts.os_family == 'RedHat' else 'cron' }}"
          state: started`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    const uses = usesOf(context, 'service', byArguments(servicesNeeded));
    const isThere = (use: Use): boolean => isProvided(context, use) || isUnitMade(use);
    for (const use of uses) checkAuditd(context, use);
    checkServiceFacts(context, isThere);
    reportMissing(context, uses, (use) => {
      if (isThere(use)) return undefined;
      const [lack, otherwise] = [`there is no service \`${use.name}\``, 'skip the task there'];
      return onlyTurnsOff(use) ? { lack, otherwise, canDoWithout: true } : { lack, ...installOr(context, use, otherwise) };
    });
    reportMissingLater(context, usesInFiles(context, 'service'), (use) =>
      isThere(use) ? undefined : { lack: `there is no service \`${use.name}\``, ...installOr(context, use, 'leave it out there') },
    );
  },
};
