import { groupBy } from '../../base/cache';
import { wordList } from '../../base/words';
import { singleQuoted } from '../../jinja/literals';
import { formatScalar } from '../../yaml/edit';
import type { RuleContext, Visit } from '../engine/context';
import { fixIn } from '../engine/findings';
import { hostCondition } from '../fixes/host-condition';
import type { Fix, Rule } from '../engine/rule';
import { hostsOf, visitsToTask } from './peers';
import { checkOldPip } from './pip';
import { reportAt } from './reach';
import { severityOfObstacle } from './wrong-module';

const PORTABLE_STATES = new Map([
  ['installed', 'present'],
  ['removed', 'absent'],
]);

function fixesFor(context: RuleContext, all: readonly Visit[], option: string): Fix[] {
  const [first] = all;
  const argument = first?.step.task.arguments.get(option);
  if (!first || !argument) return [];
  const {
    node,
    value,
    location: { start, end, file },
  } = argument;
  const state = option === 'state' && typeof value === 'string' ? PORTABLE_STATES.get(value) : undefined;
  if (state !== undefined) return [fixIn({ file }, `Use \`state: ${state}\``, true, [{ start, end, text: state }])];
  if (option === 'state' || node?.kind !== 'scalar' || (typeof value === 'object' && value !== null)) return [];
  const peers = visitsToTask(context, first).filter(({ run }) => run.args !== undefined);
  const rejects = ({ run }: Visit): boolean => run.obstacle?.message.includes(`\`${option}\``) === true;
  const style = { file, semantics: context.setup.semantics };
  const condition = hostCondition(hostsOf(peers.filter((peer) => !rejects(peer))), hostsOf(peers.filter(rejects)), style);
  const literal = typeof value === 'string' ? singleQuoted(value) : typeof value === 'boolean' ? String(value) : file.slice(node);
  const text = formatScalar(`{{ ${literal} if ${condition ?? ''} else omit }}`, 'double');
  return condition === undefined ? [] : [fixIn({ file }, `Pass \`${option}\` only where it is known`, false, [{ start, end, text }])];
}

/** One sentence for the backends that say the same. */
function wordRejections(all: readonly Visit[]): string {
  const messages = [...new Set(all.map(({ run }) => run.obstacle?.message ?? ''))];
  const byComplaint = groupBy(messages, (message) => message.replace(/^\S+ has /, ''));
  return [...byComplaint]
    .map(([complaint, same]) =>
      same.length > 1 ? `${wordList(same.map((message) => message.replace(/ .*/, '')))} have ${complaint}` : same.join(),
    )
    .join('; ');
}

export const rejectedOption: Rule = {
  id: 'rejected-option',
  manual: {
    summary: 'An option or state that the package module behind `package` does not take on some host.',
    why:
      '`package` hands its arguments to `apt`, `dnf`, `zypper` or another module as they are, and each fails on an option that it does not know. ' +
      'The fixes write the state that all of them take, or pass `omit` on the other hosts. ' +
      'An old pip rejects `--break-system-packages` in the same way.',
    bad: `
      - name: Install tar
        package:
          name: tar
          cache_valid_time: 3600`,
    good: `
      - name: Install tar
        package:
          name: tar
          cache_valid_time: "{{ 3600 if ansible_facts.os_family == 'Debian' else omit }}"`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    checkOldPip(context);
    for (const visit of context.visits) {
      const {
        step: { task, module },
        run: { obstacle },
      } = visit;
      if (obstacle?.kind !== 'bad-option') continue;
      const option = /has no (?:option )?`(\w+)/.exec(obstacle.message)?.[1] ?? '';
      const argument = task.arguments.get(option);
      const through = module === 'package' ? '`package` passes its arguments on as they are, and ' : '';
      const way = option === 'state' ? '' : ' Pass `omit` there, or use a task for each package manager.';
      reportAt(context, visit, {
        key: option,
        location: (option === 'state' ? argument?.location : argument?.key) ?? task.moduleLocation,
        severity: severityOfObstacle(context, visit),
        message: (hosts, all) => `Fails on ${hosts}: ${through}${wordRejections(all)}.${through && way}`,
        fixes: (all) => fixesFor(context, all, option),
      });
    }
  },
};
