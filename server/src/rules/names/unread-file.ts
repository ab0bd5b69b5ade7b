import { unreadFileAt, type UnreadFile } from '../../catalog/names/unread-files';
import { mapOf } from '../../model/values';
import { gapIn, hasEffect, hasEffectBefore, mayBeNamed, type Effect } from '../../plan/query/effects';
import type { HostPlan, Step } from '../../plan/query/steps';
import { addEntry } from '../../yaml/edit';
import { fixIn } from '../engine/findings';
import type { Fix, Rule, Visit } from '../engine/rule';
import { actsHere, isRemoval, placeOfArgument, textArgument } from '../visits/arguments';
import { wantedVisits } from '../visits/peers';
import { textWrittenBy } from '../visits/provided';
import { reportFailure } from '../visits/report';

const TARGET_KEYS = ['sysctl_file', 'path', 'dest', 'destfile'];

function targetOf({ step, run }: Visit): string | undefined {
  if (step.module === 'sysctl' && !run.args?.has('sysctl_file')) return '/etc/sysctl.conf';
  return textArgument(run, ...TARGET_KEYS);
}

function isRevived({ log }: HostPlan, { revivedBy }: UnreadFile): boolean {
  if (!revivedBy) return false;
  const revives = (effect: Effect): boolean => {
    if (!revivedBy.paths.some((path) => mayBeNamed(effect, path))) return false;
    const text = effect.action === 'edit' ? textWrittenBy(effect) : undefined;
    return text ? revivedBy.line?.test(text) === true : /^(write|link|edit)$/.test(effect.action);
  };
  return hasEffect(log, 'file', revives) || gapIn(log) !== undefined;
}

/** Only a task that changes what is in a file is lost on an empty one. */
function findsNothing(visit: Visit, { path }: UnreadFile): boolean {
  return (
    visit.step.module === 'replace' &&
    !hasEffectBefore(visit, 'file', (effect) => effect.step.module !== 'replace' && mayBeNamed(effect, path))
  );
}

function useDropIn({ task, module }: Step): Fix[] {
  const options = mapOf(task.node.get(task.module));
  if (module !== 'sysctl' || !options || options.entry('sysctl_file')) return [];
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
    for (const visit of wantedVisits(
      context,
      'sysctl',
      'copy',
      'template',
      'get_url',
      'lineinfile',
      'blockinfile',
      'ini_file',
      'replace',
    )) {
      const row = actsHere(visit) && !isRemoval(visit) ? unreadFileAt(targetOf(visit) ?? '', visit.plan.host) : undefined;
      if (!row || (row.isEmpty && !findsNothing(visit, row)) || context.isExplained(visit.run) || isRevived(visit.plan, row)) continue;
      reportFailure(context, visit, 'warning', `${row.why}. ${row.advice}`, {
        outcome: row.isEmpty ? 'Has no effect' : 'Has no lasting effect',
        location: placeOfArgument(visit.step, ...TARGET_KEYS),
        modelLabelled: row.modelLabelled,
        evenIfHandled: true,
        fixes: () => useDropIn(visit.step),
      });
    }
  },
};
