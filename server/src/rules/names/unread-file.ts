import { unreadFileAt, type UnreadFile } from '../../catalog/names/unread-files';
import { argumentTexts, effectsIn, gapIn, mayBeNamed } from '../../plan/query/effects';
import type { HostPlan } from '../../plan/query/steps';
import { addEntry } from '../../yaml/edit';
import type { Visit } from '../engine/context';
import { fixIn } from '../engine/findings';
import type { Fix, Rule } from '../engine/rule';
import { reportAt } from '../hosts/reach';
import { actsHere, isRemoval, placeOfArgument, textArgument } from '../visits/arguments';
import { wantedVisits } from '../visits/peers';

const TARGET_KEYS = ['sysctl_file', 'path', 'dest', 'destfile'];

function targetOf({ step, run }: Visit): string | undefined {
  if (step.module === 'sysctl' && !run.args?.has('sysctl_file')) return '/etc/sysctl.conf';
  return textArgument(run, ...TARGET_KEYS);
}

function isRevived({ log }: HostPlan, { revivedBy }: UnreadFile): boolean {
  if (!revivedBy) return false;
  const revives = effectsIn(log, 'file').some((effect) => {
    const { action, step, run } = effect;
    if (!revivedBy.paths.some((path) => mayBeNamed(effect, path))) return false;
    const text = argumentTexts(step, run, 'line', 'block', 'content', 'replace').join('\n');
    return action === 'write' || action === 'link' || (action === 'edit' && (text === '' || revivedBy.line?.test(text) === true));
  });
  return revives || gapIn(log) !== undefined;
}

function useDropIn([first]: readonly Visit[]): Fix[] {
  const { task, module } = first?.step ?? {};
  const options = task?.node.kind === 'map' ? task.node.get(task.module) : undefined;
  if (module !== 'sysctl' || options?.kind !== 'map' || options.entry('sysctl_file')) return [];
  const path = '/etc/sysctl.d/99-local.conf';
  return [fixIn(options, `Write to \`${path}\``, false, addEntry(options, 'sysctl_file', path))];
}

export const unreadFile: Rule = {
  id: 'unread-file',
  manual: {
    summary: 'A setting in a file that a release no longer reads, or does not read yet, such as `/etc/sysctl.conf` on Debian 13.',
    why:
      'The task succeeds, and the setting does nothing, or is lost at the next boot. The `sysctl` module writes to `/etc/sysctl.conf` unless ' +
      'it is given `sysctl_file`; the fix gives it one. A task that links the file or includes its folder ends the finding.',
    falseAlarms: 'Hosts on which something else has the file read.',
    bad: `
      - name: Allow a longer queue of connections
        ansible.posix.sysctl:
          name: net.core.somaxconn
          value: "8192"`,
    good: `
      - name: Allow a longer queue of connections
        ansible.posix.sysctl:
          name: net.core.somaxconn
          value: "8192"
          sysctl_file: /etc/sysctl.d/70-backlog.conf`,
    scenario: { hosts: ['debian-12', 'debian-13'] },
  },
  check(context) {
    for (const visit of wantedVisits(context, 'sysctl', 'copy', 'template', 'get_url', 'lineinfile', 'blockinfile', 'ini_file')) {
      const row = actsHere(visit) && !isRemoval(visit) ? unreadFileAt(targetOf(visit) ?? '', visit.plan.host) : undefined;
      if (!row || context.isExplained(visit.run) || isRevived(visit.plan, row)) continue;
      reportAt(context, visit, {
        key: row.path,
        location: placeOfArgument(visit.step, ...TARGET_KEYS),
        severity: 'warning',
        modelLabelled: row.modelLabelled,
        evenIfHandled: true,
        message: (hosts) => `Has no lasting effect on ${hosts}: ${row.why}. ${row.advice}.`,
        fixes: useDropIn,
      });
    }
  },
};
