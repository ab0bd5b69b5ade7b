import { joined } from '../../base/lists';
import { baseName } from '../../base/paths';
import { shellWords } from '../../base/shell';
import { isCalledAlike } from '../../catalog/names/same-arguments';
import { mayBeNamed, type Effect } from '../../plan/query/effects';
import { expandQuietly } from '../../plan/query/scope';
import { COMMAND_MODULES } from '../../plan/query/steps';
import type { Rule, Visit } from '../engine/rule';
import {
  actingVisitsTo,
  byArguments,
  isRemoval,
  maySetEnvironment,
  ON_THE_CONTROLLER,
  placeOfArgument,
  SCRIPT_KEYS,
  textArgument,
} from '../visits/arguments';
import { fatalCommands, mayChangePath, plainCommands } from '../visits/commands';
import { hasEffectUpTo } from '../visits/provided';
import { reportMissingLater, usesInFiles } from './in-files';
import { isProvided } from './provided';
import { installOr, reportMissing } from './report';
import { needsIn, usesOf, type Need, type NeedsOf, type Use } from './uses';

const VALIDATES = /^(copy|template|lineinfile|blockinfile|replace|assemble)$/;
const WITHOUT_PYTHON = /^(raw|script|reboot|wait_for_connection)$/;
const INTERPRETER = 'ansible_python_interpreter';

function programsNeeded(visit: Visit): Need[] {
  const { step } = visit;
  if (step.module === 'pip') return needsIn(visit, 'executable');
  if (!COMMAND_MODULES.has(step.module)) {
    const [validator] = VALIDATES.test(step.module) ? shellWords(textArgument(visit.run, 'validate') ?? '') : [];
    return validator === undefined ? [] : [{ name: validator, through: placeOfArgument(step, 'validate') }];
  }
  const programs = new Set(plainCommands(visit).flatMap(([program]) => program ?? []));
  const through = placeOfArgument(step, ...SCRIPT_KEYS);
  return [...[...programs].map((name) => ({ name, through })), ...(step.module === 'shell' ? needsIn(visit, 'executable') : [])];
}

/** A user's shell, and the first program of a cron job. */
function programsRunLater(visit: Visit): Need[] {
  const { step, run } = visit;
  if (isRemoval(visit)) return [];
  if (step.module === 'user') return needsIn(visit, 'shell');
  const [name] = shellWords(textArgument(run, 'job') ?? '');
  return name === undefined ? [] : [{ name, through: placeOfArgument(step, 'job') }];
}

/** The Python that the target's own files choose for a module. */
function interpreterNeeded({ step, run }: Visit): Need[] {
  if (step.task.inclusion || ON_THE_CONTROLLER.test(step.module) || WITHOUT_PYTHON.test(step.module)) return [];
  const binding = run.scope.binding(INTERPRETER);
  const { node, value } = binding?.definition ?? {};
  const isOwn = !binding?.doubt && /^(set_fact|include_vars|(role|block|task|play) var)$/.test(binding?.level ?? '');
  const name = isOwn ? expandQuietly(run.scope, value) : undefined;
  return node && typeof name === 'string' && name.startsWith('/usr/bin/') ? [{ name, through: node }] : [];
}

/** Whether the task may look for programs elsewhere than the host does. */
function hasOwnPath(use: Use): boolean {
  const { name, step, run } = use;
  const setsPath = step.frame.environment.length > 0 || maySetEnvironment(run.scope, step.task.environment, /^PATH$/);
  return !name.startsWith('/') && (setsPath || mayChangePath(use));
}

function isProgramMade(use: Use): boolean {
  const program = baseName(use.name);
  const isPip = /^pip\d?$/.test(program) && hasEffectUpTo(use, 'package', ({ name, manager }) => name === 'pip' && manager === 'pip');
  const mayMakeIt = ({ action, name }: Effect): boolean =>
    action === 'unpack'
      ? /(\/s?bin|^\/usr(\/local)?)\/?$/.test(name)
      : (action === 'write' || action === 'link') && name.includes('bin/') && mayBeNamed({ name: baseName(name) }, program);
  return isPip || hasEffectUpTo(use, 'file', mayMakeIt);
}

export const noSuchProgram: Rule = {
  id: 'no-such-program',
  manual: {
    summary: 'A command whose program belongs to another family or release, such as `update-ca-certificates` or `apt-key`.',
    why:
      'The command cannot run there. A script that tests for the program or catches its failure is left alone, and so is a program that an ' +
      'earlier task installs. A user’s shell, a cron job, a unit’s command and a script’s `#!` line are checked too.\n\nThe fixes install the program, name one that takes the same arguments there, or skip the task.',
    falseAlarms: 'Hosts on which something else has installed the program.',
    bad: `
      - name: Trust the new certificate
        command: update-ca-certificates`,
    good: `
      - name: Trust the new certificate
        command: "{{ 'update-ca-trust' if ansible_facts.os_family == 'RedHat' else 'update-ca-certificates' }}"`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    const choosesPython = context.documents.some(({ file }) => file.text.includes(INTERPRETER));
    const inArguments = byArguments(programsNeeded);
    const needsOf: NeedsOf = choosesPython ? (visit) => joined(inArguments(visit), interpreterNeeded(visit)) : inArguments;
    reportMissing(context, usesOf(context, 'program', needsOf), (use) => {
      if (hasOwnPath(use) || isProgramMade(use) || isProvided(context, use)) return undefined;
      const isIt = ([program]: readonly string[]): boolean => program === use.name;
      const isFatal = fatalCommands(use).some(isIt) || !plainCommands(use).some(isIt);
      return {
        outcome: isFatal ? 'Fails' : 'Does not work',
        lack: `there is no program \`${use.name}\``,
        instead: use.status.instead.find((other) => isCalledAlike(use.name, other, false)),
        ...installOr(context, use, 'skip the task there'),
        atMost: isFatal ? 'error' : 'warning',
      };
    });
    const later = usesOf(context, 'program', programsRunLater, actingVisitsTo(context, 'user', 'cron'));
    reportMissingLater(context, [...later, ...usesInFiles(context, 'program')], (use) =>
      isProgramMade(use) || isProvided(context, use)
        ? undefined
        : { lack: `there is no program \`${use.name}\``, ...installOr(context, use, 'name another there') },
    );
  },
};
