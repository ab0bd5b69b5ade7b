import { operandsOf } from '../../plan/query/effects';
import { COMMAND_MODULES } from '../../plan/query/steps';
import type { Rule, Visit } from '../engine/rule';
import { actingVisitsTo, byArguments, isRemoval } from '../visits/arguments';
import { fatalCommands } from '../visits/commands';
import { isProvided } from './provided';
import { installOr, reportMissing } from './report';
import { needsIn, needsInCommands, usesOf, type Need } from './uses';

/** With any other option, modprobe removes, only looks, or loads several. */
const loadsFirstOperand = (words: readonly string[]): boolean => words.every((word) => !word.startsWith('-') || /^(--|-v|-q)$/.test(word));

function modulesNeeded(visit: Visit): Need[] {
  if (visit.step.module === 'modprobe') return isRemoval(visit) ? [] : needsIn(visit, 'name');
  return needsInCommands(visit, (program, words) =>
    program === 'modprobe' && loadsFirstOperand(words) ? operandsOf(words).slice(0, 1) : [],
  );
}

export const noSuchKernelModule: Rule = {
  id: 'no-such-kernel-module',
  manual: {
    summary: 'A module that the host’s kernel lacks, such as `nf_conntrack_ipv4` since Linux 4.19, or `br_netfilter` on an image of EL 10.',
    why:
      '`modprobe` fails on it. Rolecast goes by the kernel that the release installs by default, so this is a warning at most.\n\n' +
      'The fixes name the module that took its place, install its package, or skip the task.',
    falseAlarms: 'Hosts with another kernel, or that already have the package.',
    bad: `
      - name: Track connections
        community.general.modprobe:
          name: nf_conntrack_ipv4`,
    good: `
      - name: Track connections
        community.general.modprobe:
          name: nf_conntrack`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    const visits = actingVisitsTo(context, 'modprobe', ...COMMAND_MODULES);
    reportMissing(context, usesOf(context, 'kernel-module', byArguments(modulesNeeded), visits), (use) => {
      if (use.status.providedBy && isProvided(context, use)) return undefined;
      const isFatal = use.step.module === 'modprobe' || fatalCommands(use).some((words) => words.includes(use.name));
      return {
        lack: `the kernel has no module \`${use.name}\``,
        ...installOr(context, use, 'skip the task there'),
        outcome: isFatal ? 'Fails' : 'Has no effect',
        atMost: isFatal ? 'warning' : 'hint',
      };
    });
  },
};
