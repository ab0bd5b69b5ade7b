import { textFact, type Host } from '../../catalog/hosts';
import { FREE_FORM } from '../../model/task-action';
import { argumentTexts, effectsBefore, gapIn, mayBeNamed } from '../../plan/query/effects';
import type { Visit } from '../engine/context';
import type { Rule } from '../engine/rule';
import { skipFix } from '../hosts/guard-fix';
import { wantedVisits } from '../hosts/peers';
import { reportAt } from '../hosts/reach';
import { packagesNeeded } from './no-such-package';
import { reportMissing } from './report';
import { reportUnpublished } from './unpublished-repository';
import {
  actsHere,
  byArguments,
  commandsOf,
  isRemoval,
  needsIn,
  needsInCommands,
  optionValues,
  placeOfArgument,
  statusOf,
  textArgument,
  usesOf,
  type Need,
  type Use,
} from './uses';

function inCommand(program: string, words: readonly string[]): string[] {
  if (program === 'subscription-manager') return optionValues(words, /^--enable$/);
  if (!/^(dnf5?|yum)(-config-manager)?$/.test(program)) return [];
  const isManager = program.endsWith('config-manager') || words.includes('config-manager');
  if (!isManager) return optionValues(words, /^--enablerepo$/);
  const flag = words.findIndex((word) => /^(--set-enabled|--enable|enable)$/.test(word));
  return flag < 0
    ? words.flatMap((word) => /^(.+)\.enabled=(1|true)$/i.exec(word)?.[1] ?? [])
    : words.slice(flag + 1).filter((word) => !word.startsWith('-'));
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
      // A repository's file or release package is mostly named after its id.
      const isDefined = effectsBefore(use, 'repository').some(({ step, name }) =>
        step.module === 'yum_repository' ? mayBeNamed({ name }, use.name) : name !== use.name && name.split(/[^\w]/).includes(use.name),
      );
      const isOption = use.run.args?.has('enablerepo') === true;
      if (isDefined || gapIn(use.step.before) || (isOption && !isMissed(use))) return undefined;
      return {
        outcome: isOption ? 'Has no effect' : 'Fails',
        lack: `there is no repository \`${use.name}\``,
        otherwise: 'skip the task there',
      };
    });
  },
};

function aptMismatch(text: string, { facts }: Host, hasCodeName: boolean): string | undefined {
  const [distribution, release] = [textFact(facts, 'distribution'), textFact(facts, 'distribution_release')];
  if (distribution === 'Debian' && /(^|\s)ppa:/.test(text) && !hasCodeName) {
    return 'a PPA is built only for Ubuntu, and has nothing under Debian’s code names. Skip the task there';
  }
  if (distribution === 'Ubuntu' && new RegExp(`\\.debian\\.org/\\S+\\s+${release}\\b`).test(text))
    return 'this is Debian’s archive, which has nothing under Ubuntu’s code names. Skip the task there';
  const [, folder = '', suite = ''] = /(?<!launchpad\S*)\/(ubuntu|debian)\/?\s+([a-z]+)/.exec(text) ?? [];
  // Some vendors keep Ubuntu's suites below /debian, but none the other way round.
  return folder === 'ubuntu' && distribution === 'Debian' && suite === release
    ? 'this is a repository for Ubuntu, which has nothing under Debian’s code names. Take the folder from `ansible_facts.distribution | lower`'
    : undefined;
}

function epelMismatch(text: string, { facts, like }: Host): string | undefined {
  const [, version] = /epel-release-latest-(\d+)\.noarch/.exec(text) ?? [];
  if (version === undefined || facts.os_family !== 'RedHat') return undefined;
  if (/^(fedora|amazon-2023)/.test(like)) return 'EPEL is not built for it. Skip the task there';
  if (like === 'amazon-2')
    return version === '7' ? undefined : 'its major version is not that of an EL release. Use `amazon-linux-extras install epel`';
  const isEl = /^(rhel|centos|rocky|almalinux|oracle)-/.test(like);
  return isEl && version !== textFact(facts, 'distribution_major_version')
    ? `this is EPEL for EL ${version}. Take the number from \`ansible_facts.distribution_major_version\``
    : undefined;
}

/** What a task names its repository by: a source line, a command or a release package. */
function sourceOf(visit: Visit): string | undefined {
  const { step, run } = visit;
  if (isRemoval(visit)) return undefined;
  if (step.module === 'apt_repository') return textArgument(run, 'repo');
  if (step.module === 'deb822_repository') return ['uris', 'suites'].map((key) => argumentTexts(step, run, key)[0]).join(' ');
  const command = commandsOf(visit).find(([program]) => /^(add-apt-repository|apt-add-repository|rpm|dnf|yum)$/.test(program ?? ''));
  return command?.join(' ') ?? run.packages?.find(({ name }) => name.includes('epel-release-'))?.name;
}

export const foreignRepository: Rule = {
  id: 'foreign-repository',
  manual: {
    summary:
      'A repository that is built for another system: a PPA on Debian, EPEL for another release, or one whose maker has nothing for the host’s release.',
    why:
      'apt fails on a repository that has nothing under the host’s code name, and EPEL’s release package installs only on its own release ' +
      'of EL. What a maker publishes is known after [`rolecast index update --project-repositories`](../package-names.md).\n\nThe fix skips the task there.',
    falseAlarms: 'A vendor that keeps its packages for Debian in a folder named `ubuntu`.',
    bad: `
      - name: Add the PHP packages
        apt_repository:
          repo: ppa:ondrej/php`,
    good: `
      - name: Add the PHP packages
        apt_repository:
          repo: ppa:ondrej/php
        when: ansible_facts.distribution == 'Ubuntu'`,
    scenario: { hosts: ['debian-12', 'ubuntu-24.04'] },
  },
  check(context) {
    reportUnpublished(context);
    const sourceIn = byArguments(sourceOf);
    for (const visit of wantedVisits(context).filter(actsHere)) {
      const [source, { host }] = [sourceIn(visit), visit.plan];
      const text = source && (epelMismatch(source, host) ?? aptMismatch(source, host, visit.run.args?.has('codename') === true));
      if (!text || context.isExplained(visit.run)) continue;
      reportAt(context, visit, {
        key: text,
        location: placeOfArgument(visit.step, 'repo', 'uris', 'name', FREE_FORM, 'cmd'),
        modelLabelled: true,
        severity: 'warning',
        message: (hosts) => `Fails on ${hosts}: ${text}.`,
        fixes: (all) => skipFix(context, all, ['distribution']),
      });
    }
  },
};
