import { gapIn, hasEffectBefore, mayBeNamed, operandsOf, optionValues, type Effect } from '../../plan/query/effects';
import type { Rule, Visit } from '../engine/rule';
import { byArguments, isRemoval, wordsIn } from '../visits/arguments';
import { textWrittenBy } from '../visits/provided';
import { packagesNeeded } from './no-such-package';
import { reportMissing } from './report';
import { needsIn, needsInCommands, statusOf, usesOf, type Need, type Use } from './uses';

function inCommand(program: string, words: readonly string[]): string[] {
  if (program === 'subscription-manager') return wordsIn(optionValues(words, /^--enable$/));
  if (!/^(dnf5?|yum)(-config-manager)?$/.test(program)) return [];
  const isManager = program.endsWith('config-manager') || words.includes('config-manager');
  if (!isManager) return wordsIn(optionValues(words, /^--enablerepo$/));
  const flag = words.findIndex((word) => /^(--set-enabled|--enable|enable)$/.test(word));
  return flag < 0 ? words.flatMap((word) => /^(.+)\.enabled=(1|true)$/i.exec(word)?.[1] ?? []) : operandsOf(words.slice(flag + 1));
}

function repositoriesNeeded(visit: Visit): Need[] {
  const { module } = visit.step;
  if (/(^|\.)(dnf_config_manager|rhsm_repository)$/.test(module)) return isRemoval(visit) ? [] : needsIn(visit, 'name');
  return /^(dnf5?|yum|package)$/.test(module) ? needsIn(visit, 'enablerepo') : needsInCommands(visit, inCommand);
}

/** The dnf module passes over an id that it does not know, which hurts only if a package needs that repository. */
function isMissed(use: Use): boolean {
  const enabled = repositoriesNeeded(use).map(({ name }) => name);
  const { host } = use.plan;
  return (
    use.status.instead.length > 0 &&
    !use.status.instead.some((id) => enabled.includes(id)) &&
    packagesNeeded(use).some(({ name }) => statusOf('package', name, host).status !== 'present')
  );
}

function mayDefine(effect: Effect<'repository'>, id: string): boolean {
  const { step, name } = effect;
  if (step.module === 'yum_repository') return mayBeNamed(effect, id);
  const text = step.module === 'template' || step.module === 'copy' ? textWrittenBy(effect) : undefined;
  // A maker names its release package, or the file that it publishes, after the id.
  return text?.includes(`[${id}]`) ?? (name !== id && name.split(/\W/).includes(id));
}

export const noSuchRepository: Rule = {
  id: 'no-such-repository',
  manual: {
    summary: 'A dnf or yum repository that has another id on a host, such as `powertools`, which became `crb` in EL 9.',
    why:
      'Enabling an id that the host does not know fails. In the `enablerepo` of the dnf module it is passed over, and the packages that need ' +
      'the repository are then not found.\n\nThe fixes write the host’s own id, or skip the task.',
    falseAlarms: 'Hosts whose repositories come from a mirror that gives them other ids.',
    bad: `
      - name: Enable the builders' repository
        command: dnf config-manager --set-enabled powertools`,
    good: `
      - name: Enable the builders' repository
        command: dnf config-manager --set-enabled {{ 'powertools' if ansible_facts.distribution_major_version == '8' else 'crb' }}`,
    scenario: { hosts: ['rocky-8', 'rocky-9'], ansible: '2.16' },
  },
  check(context) {
    reportMissing(context, usesOf(context, 'repository', byArguments(repositoriesNeeded)), (use) => {
      const isOption = use.run.args?.has('enablerepo') === true;
      if (
        hasEffectBefore(use, 'repository', (effect) => mayDefine(effect, use.name)) ||
        gapIn(use.step.before) ||
        (isOption && !isMissed(use))
      )
        return undefined;
      return {
        outcome: isOption ? 'Has no effect' : 'Fails',
        lack: `there is no repository \`${use.name}\``,
        otherwise: 'skip the task there',
        canDoWithout: true,
      };
    });
  },
};
