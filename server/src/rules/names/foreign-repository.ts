import { majorVersionOf, textFact, type Host } from '../../catalog/hosts';
import { CODE_NAMES } from '../../catalog/os-names';
import { hasRepositories, repositoryIndex } from '../../package-index/host-index';
import { shownUrl, type Repository } from '../../package-index/repository';
import { argumentTexts, gapIn, hasEffectBefore, type Effect } from '../../plan/query/effects';
import type { Rule, RuleContext, Visit } from '../engine/rule';
import { scaleOn } from '../versions/numbering';
import { actingVisits, actsHere, byArguments, isRemoval, placeOfArgument, SCRIPT_KEYS, textArgument } from '../visits/arguments';
import { plainCommands } from '../visits/commands';
import { wantedVisits } from '../visits/peers';
import { reportFailure } from '../visits/report';
import { addedRepositories, placeOfRepository, repositoriesOf } from './repositories';

function lackOf(repository: Repository): string {
  const url = `\`${shownUrl(repository.url)}\``;
  if (repository.kind === 'apt') return `${url} has no \`${repository.suite}\``;
  return repository.kind === 'repo-file'
    ? `${url} names no repository that exists for release ${repository.releasever}`
    : `there is no repository at ${url}`;
}

/** Reports the repositories that `index update --project-repositories` looked for and did not find. */
function reportUnpublished(context: RuleContext): void {
  if (!hasRepositories(context.project)) return;
  for (const { visit, repository } of addedRepositories(context)) {
    const index = repositoryIndex(context.project, repository);
    if (!index?.isEmpty) continue;
    const why = `${lackOf(repository)} (as of ${index.edition.date}). Name a release that its maker publishes, or use the distribution’s package`;
    reportFailure(context, visit, 'error', why, { location: placeOfRepository(visit.step) });
  }
}

/** apt refuses a `default_release` that none of its sources has. */
function reportOtherRelease(context: RuleContext): void {
  for (const visit of wantedVisits(context, 'apt', 'package').filter(actsHere)) {
    const { plan, step, run } = visit;
    const wanted = textArgument(run, 'default_release', 'default-release') ?? '';
    const [codeName = '', own] = [wanted.split('-')[0], textFact(plan.host.facts, 'distribution_release')];
    if (plan.host.facts.pkg_mgr !== 'apt' || codeName === own || !CODE_NAMES.some(({ release }) => release === codeName)) continue;
    const mayHaveIt = (effect: Effect<'repository'>): boolean =>
      repositoriesOf(effect, plan).some((each) => !each || (each.kind === 'apt' && each.suite.startsWith(codeName)));
    if (gapIn(step.before) || hasEffectBefore(visit, 'repository', mayHaveIt)) continue;
    const why = `no source of apt has \`${wanted}\`, which is of another release. Take the name from \`ansible_facts.distribution_release\``;
    reportFailure(context, visit, 'warning', why, { location: placeOfArgument(step, 'default_release', 'default-release') });
  }
}

interface Mismatch {
  readonly why: string;
  /** Absent if the host has no such repository, so that the task can only be skipped. */
  readonly remedy?: string;
}

const FROM_MAJOR_VERSION = 'Take the number from `ansible_facts.distribution_major_version`';

function aptMismatch(text: string, { facts }: Host, hasCodeName: boolean): Mismatch | undefined {
  const [distribution, release] = [textFact(facts, 'distribution'), textFact(facts, 'distribution_release')];
  if (distribution === 'Debian' && /(^|\s)ppa:/.test(text) && !hasCodeName) {
    return { why: 'a PPA is built only for Ubuntu, and has nothing under Debian’s code names' };
  }
  if (distribution === 'Ubuntu' && new RegExp(`\\.debian\\.org/\\S+\\s+${release}\\b`).test(text))
    return { why: 'this is Debian’s archive, which has nothing under Ubuntu’s code names' };
  const [, folder = '', suite = ''] = /(?<!launchpad\S*)\/(ubuntu|debian)\/?\s+([a-z]+)/.exec(text) ?? [];
  // Some vendors keep Ubuntu's suites below /debian, but none the other way round.
  return folder === 'ubuntu' && distribution === 'Debian' && suite === release
    ? {
        why: 'this is a repository for Ubuntu, which has nothing under Debian’s code names',
        remedy: 'Take the folder from `ansible_facts.distribution | lower`',
      }
    : undefined;
}

function epelMismatch(text: string, host: Host): Mismatch | undefined {
  const { facts, like } = host;
  const [, version] = /epel-release-latest-(\d+)\.noarch/.exec(text) ?? [];
  if (version === undefined || facts.os_family !== 'RedHat') return undefined;
  if (/^(fedora|amazon-2023)/.test(like)) return { why: 'EPEL is not built for it' };
  if (like === 'amazon-2')
    return version === '7'
      ? undefined
      : { why: 'its major version is not that of an EL release', remedy: 'Use `amazon-linux-extras install epel`' };
  const isOther = scaleOn(host) === 'EL' && Number(version) !== majorVersionOf(host);
  return isOther ? { why: `this is EPEL for EL ${version}`, remedy: FROM_MAJOR_VERSION } : undefined;
}

/** These release packages require the release of EL that they are named for. */
function releasePackageMismatch(text: string, host: Host): Mismatch | undefined {
  const [, maker, version] = /\b(remi|elrepo|rpmfusion)(?:-(?:non)?free)?-release-(\d\d?)\b[.\w]*\.rpm/.exec(text) ?? [];
  if (version === undefined || scaleOn(host) !== 'EL' || Number(version) === majorVersionOf(host)) return undefined;
  return { why: `this is ${maker ?? ''}’s release package for EL ${version}`, remedy: FROM_MAJOR_VERSION };
}

/** What a task names its repository by: a source line, a command or a release package. */
function sourceOf(visit: Visit): string | undefined {
  const { step, run } = visit;
  if (isRemoval(visit)) return undefined;
  if (step.module === 'apt_repository') return textArgument(run, 'repo');
  if (step.module === 'deb822_repository') return ['uris', 'suites'].map((key) => argumentTexts(step, run, key)[0]).join(' ');
  const command = plainCommands(visit).find(([program]) => /^(add-apt-repository|apt-add-repository|rpm|dnf|yum)$/.test(program ?? ''));
  return command?.join(' ') ?? run.packages?.find(({ name }) => name.includes('-release-'))?.name;
}

export const foreignRepository: Rule = {
  id: 'foreign-repository',
  manual: {
    summary:
      'A repository that is built for another system: a PPA on Debian, EPEL for another release, or one whose maker has nothing for the host’s release.',
    why:
      'apt fails on a repository that has nothing under the host’s code name, or on a `default_release` that no source has, and EPEL’s release package installs only on its own release ' +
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
    reportOtherRelease(context);
    const sourceIn = byArguments((visit) => (context.wants(visit.step.task.node.file.path) ? sourceOf(visit) : undefined));
    for (const visit of actingVisits(context)) {
      const [source, { host }] = [sourceIn(visit), visit.plan];
      const mismatch =
        source &&
        (epelMismatch(source, host) ??
          releasePackageMismatch(source, host) ??
          aptMismatch(source, host, visit.run.args?.has('codename') === true));
      if (!mismatch || context.isExplained(visit.run)) continue;
      const location = placeOfArgument(visit.step, 'repo', 'uris', 'name', ...SCRIPT_KEYS);
      reportFailure(context, visit, 'warning', `${mismatch.why}. ${mismatch.remedy ?? 'Skip the task there'}`, {
        location,
        modelLabelled: true,
        skip: { facts: ['distribution'], isForOthers: true, isLastResort: mismatch.remedy !== undefined },
      });
    }
  },
};
