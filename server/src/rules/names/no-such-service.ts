import { COMMAND_MODULES } from '../../plan/query/steps';
import type { Visit } from '../engine/context';
import type { Rule } from '../engine/rule';
import { mentions, textOfDeed, type Deed } from './past';
import { isProvided } from './provided';
import { installOr, reportMissing } from './report';
import { byArguments, mayBeOn, needsIn, needsInCommands, textArgument, usesOf, type Need, type Use } from './uses';

const SERVICE_MODULES = /^(service|systemd|sysvinit)$/;
const WRITERS = /^(copy|template|file|get_url|ini_file|blockinfile)$/;
const VERBS = /^(start|stop|restart|reload|try-restart|reload-or-restart|enable|reenable|disable)$/;

function inCommand(program: string, words: readonly string[]): string[] {
  const [first = '', ...rest] = words.filter((word) => !word.startsWith('-'));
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

function makesUnit({ name, status }: Use, deed: Deed): boolean {
  const {
    step: { module },
    run,
  } = deed;
  const unit = name.replace(/\.service$/, '');
  // Enabling a unit creates its aliases.
  if (SERVICE_MODULES.test(module))
    return /alias/.test(status.note ?? '') && mayBeOn(run, 'enabled') && status.instead.includes(textArgument(run, 'name') ?? '');
  const text = textOfDeed(deed);
  if (module === 'unarchive' || module === 'script' || module === 'make') return text.includes(unit);
  if (!WRITERS.test(module) && !COMMAND_MODULES.has(module)) return false;
  if (COMMAND_MODULES.has(module) && /\b(systemctl|service)\s/.test(text) && !text.includes('/')) return false;
  if (/\bmake\b.*\binstall\b/.test(text)) return true;
  return /\/(systemd|init\.d|rc\.d|init)\b/.test(text) && mentions(text.replace(/\S+\.service\.d\b/g, ''), unit);
}

export const noSuchService: Rule = {
  id: 'no-such-service',
  manual: {
    summary: 'A service that has another name on a host, or does not exist there.',
    why:
      '`service` and `systemd` fail on a unit that they cannot find, even to stop or disable it. In a handler this shows only on the day ' +
      'that something changes. `systemctl` and `service` commands are checked too. A unit that an earlier task writes or installs counts as there.\n\n' +
      'The fixes write the host’s own name, or skip the task.',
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
    reportMissing(context, usesOf(context, 'service', byArguments(servicesNeeded)), (use) => {
      const makers = {
        makes: (deed: Deed) => makesUnit(use, deed),
        modules: WRITERS,
        text: `${use.name.replace(/\.service$/, '')}.service`,
      };
      return isProvided(context, use, makers)
        ? undefined
        : { lack: `there is no service \`${use.name}\``, otherwise: installOr(use, 'skip the task there') };
    });
  },
};
