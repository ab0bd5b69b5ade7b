import { SYSCTL_OWNERS } from '../../catalog/names/data/kernel';
import { effectsIn, gapIn, mayBeNamed, operandsOf, type Effect } from '../../plan/query/effects';
import { filesOf } from '../../plan/query/files';
import { COMMAND_MODULES } from '../../plan/query/steps';
import type { Rule, RuleContext, Visit } from '../engine/rule';
import { actingVisitsTo, isRemoval, mayBeOn, placeOfArgument, SCRIPT_KEYS } from '../visits/arguments';
import { fatalCommands } from '../visits/commands';
import { effectsUpTo, hasEffectUpTo, textWrittenBy } from '../visits/provided';
import { reportFailure } from '../visits/report';
import { originOf } from './origin';
import { reportMissing } from './report';
import { needInLine, needsIn, usesOf, type Need, type Use } from './uses';

const SETTING = /^\s*([a-z][\w./-]+)\s*=/;

/** The keys in the files that `sysctl -p` loads, as far as the plan has written them. */
function keysInFiles({ plan, step }: Visit, paths: readonly string[]): Need[] {
  const written = effectsIn(step.before, 'file').map(({ run }) => run);
  const files = filesOf(plan).filter(
    ({ dest, run, edits }) => paths.includes(dest) && [run, ...edits.map((edit) => edit.run)].every((each) => written.includes(each)),
  );
  return files
    .flatMap(({ content }) => content.lines)
    .flatMap(({ text, certain, origin }) => (certain && origin ? needInLine({ text, place: origin }, SETTING.exec(text)?.[1]) : []));
}

function keysNeeded(visit: Visit): Need[] {
  const { step, run } = visit;
  if (step.module === 'sysctl') {
    const isApplied = !run.args?.has('reload') || mayBeOn(run, 'reload') || mayBeOn(run, 'sysctl_set');
    return isApplied && !isRemoval(visit) && !mayBeOn(run, 'ignoreerrors') ? needsIn(visit, 'name', 'key') : [];
  }
  return fatalCommands(visit).flatMap(([program = '', ...words]) => {
    if (!/(^|\/)sysctl$/.test(program) || words.some((word) => /^(-\w*e\w*|--ignore|--system)$/.test(word))) return [];
    const operands = operandsOf(words);
    if (words.includes('-p')) return keysInFiles(visit, operands.length > 0 ? operands : ['/etc/sysctl.conf']);
    return operands
      .flatMap((word) => SETTING.exec(word)?.[1] ?? [])
      .map((name) => ({ name, through: placeOfArgument(step, ...SCRIPT_KEYS) }));
  });
}

/** Services load modules too, and a boot loads those that are listed. */
function mayBeLoaded(use: Use, module: string): boolean {
  return (
    gapIn(use.step.before) !== undefined ||
    hasEffectUpTo(use, 'kernel-module', (effect) => mayBeNamed(effect, module)) ||
    hasEffectUpTo(use, 'unit', ({ action }) => action === 'start') ||
    (['reboot', 'script'] as const).some((kind) => effectsUpTo(use, kind).length > 0)
  );
}

/** Only a plan that loads a module too late, or lists it for the next boot, shows that the host starts without it. */
function checkOrder(context: RuleContext, use: Use): void {
  const [, module] = SYSCTL_OWNERS.find(([start]) => use.name.startsWith(start)) ?? [];
  if (module === undefined || use.status.status === 'missing' || mayBeLoaded(use, module)) return;
  const { log } = use.plan;
  const listsIt = (effect: Effect): boolean =>
    /^\/etc\/modules(-load\.d\/|$)/.test(effect.name) && textWrittenBy(effect)?.split(/\s/).includes(module) === true;
  const later = effectsIn(log, 'kernel-module').find(({ name }) => name === module);
  const loader = later ?? effectsIn(log, 'file').find(listsIt);
  if (!loader) return;
  const why = `\`${use.name}\` exists only once \`${module}\` is loaded, which is ${later ? 'later' : 'at the next boot'}. Load it first`;
  reportFailure(context, use, 'warning', why, {
    outcome: 'Fails at the first run',
    location: originOf(context.project, use) ?? use.through,
    related: [{ location: loader.step.task.node, message: later ? 'It is loaded here.' : 'It is listed here.' }],
  });
}

export const noSuchSysctl: Rule = {
  id: 'no-such-sysctl',
  manual: {
    summary: 'A sysctl key that the host’s kernel lacks, such as `net.ipv4.tcp_tw_recycle`, or whose module the run loads too late.',
    why:
      'The `sysctl` module fails on it unless `ignoreerrors` is set, and so do `sysctl -w` and `sysctl -p`. The key stays in the file, and fails ' +
      'later tasks too. `net.bridge.bridge-nf-call-iptables` exists only once `br_netfilter` is loaded, and a file in `/etc/modules-load.d` does not ' +
      'load it before the next boot. Rolecast goes by the kernel that the release installs by default, so this is a warning at most.',
    falseAlarms: 'Hosts with another kernel, or on which something else has loaded the module.',
    bad: `
      - name: Let closed connections be used again
        ansible.posix.sysctl:
          name: net.ipv4.tcp_tw_recycle
          value: "1"`,
    good: `
      - name: Let closed connections be used again
        ansible.posix.sysctl:
          name: net.ipv4.tcp_tw_reuse
          value: "1"`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    const uses = usesOf(context, 'sysctl', keysNeeded, actingVisitsTo(context, 'sysctl', ...COMMAND_MODULES));
    reportMissing(context, uses, (use) => ({
      lack: `the kernel has no \`${use.name}\``,
      otherwise: 'leave it out there',
      canDoWithout: use.step.module === 'sysctl',
      atMost: 'warning',
    }));
    for (const use of uses) checkOrder(context, use);
  },
};
