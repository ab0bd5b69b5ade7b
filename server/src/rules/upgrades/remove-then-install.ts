import { groupBy } from '../../base/cache';
import type { Fix, Rule, RuleContext, Visit } from '../engine/rule';
import { editorOnly, guess } from '../fixes/fix';
import { listHolding, removeTask } from '../fixes/task-edits';
import { packageUses } from '../names/no-such-package';
import type { Use } from '../names/uses';
import { packageVisits } from '../visits/arguments';
import { laterSteps } from '../visits/peers';
import { allowErasing, covers, mayErase, removedBy, rivalsOf, usesDnf, withoutNumbers } from './swapping';

/** How many tasks apart the two steps may be. */
const MAX_GAP = 3;
const MAX_REMOVED = 3;

function isRival({ name, plan }: Use, removed: string): boolean {
  return rivalsOf(name, plan.host).some(({ why, with: rival }) => rival === removed && (why === 'versioned' || why === 'preinstalled'));
}

function replaces(use: Use, removed: string, removal: Visit): boolean {
  const { name } = use;
  // A removal under a condition is meant for a rare case, such as a wrong version. A long list is a clean-up.
  if (covers(removed, name)) return !removal.run.doubt && removedBy(removal).length <= MAX_REMOVED;
  if (isRival(use, removed)) return true;
  return /\d/.test(name) && /\d/.test(removed) && !name.startsWith('python') && withoutNumbers(removed) === withoutNumbers(name);
}

function inOneStep(context: RuleContext, { step, run }: Visit, use: Use): Fix[] {
  const { node, register } = step.task;
  const list = listHolding(context.project, node);
  const isAlone = step.runs.length === 1 && run.packages?.length === 1 && !register && !run.packages[0]?.byCommand;
  if (!list?.items.includes(use.step.task.node) || !isAlone || !usesDnf(use)) return [];
  return guess(
    'Swap them in one task, with `allowerasing`',
    removeTask(list, node),
    ...(mayErase(use) ? [] : [allowErasing(context, use)]),
  );
}

export const removeThenInstall: Rule = {
  id: 'remove-then-install',
  manual: {
    summary: 'A package that is removed in one task, and installed in another version in the next.',
    why:
      'Between the two the host has neither, and it stays so if the second fails. That can cut it off, where the package carries its network. ' +
      'A removal whose glob also matches the new package repeats this on every run.\n\nThe fix lets dnf swap them in one transaction.',
    falseAlarms: 'A clean start that is wanted, or versions that do not conflict, so that dnf would keep both.',
    bad: `
      - name: Remove the old switch
        dnf:
          name: openvswitch2.17
          state: absent
      - name: Install the new switch
        dnf:
          name: openvswitch3.1`,
    good: `
      - name: Install the new switch
        dnf:
          name: openvswitch3.1
          allowerasing: true`,
    scenario: { hosts: ['rhel-9'] },
  },
  check(context) {
    const removals = packageVisits(context).filter((visit) => context.wants(visit.step.task.node.file.path) && removedBy(visit).length > 0);
    const usesIn = groupBy(removals.length > 0 ? packageUses(context) : [], ({ step }) => step);
    for (const removal of removals) {
      const next = laterSteps(removal).slice(0, MAX_GAP);
      const uses = next.flatMap((each) => usesIn.get(each) ?? []);
      const [pair] = removedBy(removal).flatMap((name) => uses.filter((use) => replaces(use, name, removal)).map((use) => ({ name, use })));
      if (!pair) continue;
      const { name, use } = pair;
      const way = usesDnf(use) ? 'Let one task swap them, with `allowerasing: true`' : 'Let one task replace it';
      context.reportOn(removal, {
        location: removal.step.task.moduleLocation,
        severity: 'hint',
        message: (hosts) =>
          `On ${hosts}, \`${name}\` is removed before \`${use.name}\` is installed, so the host has neither if that fails. ${way}.`,
        related: [{ location: use.step.task.moduleLocation, message: `The task that installs \`${use.name}\`` }],
        // Unless they conflict, dnf keeps both.
        fixes: () =>
          isRival(use, name) || covers(name, use.name) ? inOneStep(context, removal, use) : editorOnly(inOneStep(context, removal, use)),
      });
    }
  },
};
