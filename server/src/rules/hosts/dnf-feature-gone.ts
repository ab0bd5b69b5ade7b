import { perObject } from '../../base/cache';
import { baseName } from '../../base/paths';
import { majorVersionOf, type Host } from '../../catalog/hosts';
import { streamsInstead } from '../../catalog/module-streams';
import { hasEffectBefore, operandsOf, UNKNOWN_PART } from '../../plan/query/effects';
import type { Rule, Visit } from '../engine/rule';
import { scaleOn } from '../versions/numbering';
import { plainCommands, scriptVisits } from '../visits/commands';
import { wantedVisits } from '../visits/peers';
import { reportFailure } from '../visits/report';

/** What dnf 5 has for the flags of `config-manager`: https://dnf5.readthedocs.io/en/latest/dnf5_plugins/config-manager.8.html */
const IN_DNF5 = new Map([
  ['--add-repo', 'addrepo --from-repofile=URL'],
  ['--save', 'setopt OPTION=VALUE'],
  ['--set-enabled', 'setopt REPO.enabled=1'],
  ['--enable', 'setopt REPO.enabled=1'],
  ['--set-disabled', 'setopt REPO.enabled=0'],
  ['--disable', 'setopt REPO.enabled=0'],
]);

/** Model-labelled: EL 10 and Fedora 39 dropped their module streams, and Amazon Linux never had any. */
const lacksStreams = perObject((host: Host): boolean => {
  const [scale, major] = [scaleOn(host), majorVersionOf(host)];
  return host.facts.distribution === 'Amazon' || (scale === 'Fedora' && major >= 39) || (scale === 'EL' && major >= 10);
});

function dnfCommands(visit: Pick<Visit, 'step' | 'run'>): (readonly string[])[] {
  return plainCommands(visit).filter(([program = '']) => /^(dnf5?|microdnf|yum)$/.test(baseName(program)));
}

function configManagerFault(visit: Visit): string | undefined {
  const manager = visit.plan.host.facts.pkg_mgr;
  const words = dnfCommands(visit)
    .filter((each) => each.includes('config-manager'))
    .flat()
    .map((word) => word.replace(/=.*/s, ''));
  const flag = manager === 'dnf5' ? words.find((word) => IN_DNF5.has(word)) : undefined;
  if (flag !== undefined) return `dnf 5 has no \`config-manager ${flag}\`. Write \`config-manager ${IN_DNF5.get(flag) ?? ''}\` there`;
  const isOld = manager === 'dnf' && visit.plan.host.facts.distribution !== 'Fedora' && !words.includes('dnf5');
  return isOld && words.includes('addrepo')
    ? 'dnf 4 has no `config-manager addrepo`. Write `config-manager --add-repo URL` there'
    : undefined;
}

/** As reported in asdf-vm/asdf-erlang#328 and theos/theos#830. Ansible's own module still finds a group by its name. */
function groupFault(visit: Visit): string | undefined {
  const commands = visit.plan.host.facts.pkg_mgr === 'dnf5' ? dnfCommands(visit) : [];
  if (commands.some((words) => words.includes('groupinstall')))
    return 'dnf 5 has no `groupinstall`. Write `group install`, with the group’s id';
  const isByName = (words: readonly string[]): boolean =>
    words.includes('install') && words.some((word) => /^[A-Z@]\w* \w/.test(word) && (word.startsWith('@') || words.includes('group')));
  return commands.some(isByName)
    ? 'dnf 5 finds a group by its id, such as `development-tools`, and not by its name. Write the id'
    : undefined;
}

/** `@nodejs:20`, `@php:remi-8.2/common` or `@ruby/default`. With neither stream nor profile, it may be a group. */
const MODULE_SPEC = /^@[a-z][\w-]*(:[\w.$*-]+(\/\w+)?|\/\w+)$/;

/** A dnf module that a task names. `isWanted` is false where it only turns the module off, or asks about it. */
function moduleNamedBy(visit: Pick<Visit, 'step' | 'run'>): { name: string; isWanted: boolean } | undefined {
  for (const words of dnfCommands(visit)) {
    const operands = operandsOf(words);
    const [verb = '', name] = operands.includes('module') ? operands.slice(operands.indexOf('module') + 1) : [];
    if (name !== undefined) return { name, isWanted: /^(enable|install|switch-to|update)$/.test(verb) };
  }
  const wanted = visit.run.packages?.find(({ name, state }) => state !== 'absent' && MODULE_SPEC.test(name));
  return wanted && { name: wanted.name, isWanted: true };
}

/** Another maker's repository may have streams of its own. Of those that tell users to turn the distribution's off, only Remi's has. */
function mayHaveGotStreams(visit: Visit, isWanted: boolean): boolean {
  return hasEffectBefore(
    visit,
    'repository',
    (effect) =>
      effect.action === 'add' &&
      !moduleNamedBy(effect) &&
      (isWanted ? !/epel|^(crb|powertools)$|codeready/i.test(effect.name) : effect.name === UNKNOWN_PART || /remi/.test(effect.name)),
  );
}

function streamFault(visit: Visit): string | undefined {
  const { host } = visit.plan;
  const named = lacksStreams(host) && !host.ostree && !visit.run.fault ? moduleNamedBy(visit) : undefined;
  if (!named || mayHaveGotStreams(visit, named.isWanted)) return undefined;
  const way = named.isWanted ? 'Install the plain package there' : 'Skip the task there';
  const missing = named.name === UNKNOWN_PART ? '' : `, and so no \`${named.name.replaceAll(UNKNOWN_PART, '…')}\``;
  return `there are no module streams${missing}. ${way}`;
}

function otherStreamFault(visit: Visit): string | undefined {
  const { host } = visit.plan;
  const named = scaleOn(host) === 'EL' && !visit.run.fault ? moduleNamedBy(visit) : undefined;
  const range = named?.isWanted ? streamsInstead(named.name, majorVersionOf(host)) : undefined;
  if (!named || range === undefined || mayHaveGotStreams(visit, true)) return undefined;
  return `there is no stream \`${named.name}\`: that module’s ${range}. Name one of those, or install the plain package there`;
}

export const dnfFeatureGone: Rule = {
  id: 'dnf-feature-gone',
  manual: {
    summary: 'A module stream that a release lacks, or a form of `dnf config-manager` or `dnf group` that the host’s dnf does not take.',
    why:
      'EL 10, Fedora and Amazon Linux have no module streams, so `@nodejs:20` fails, and `dnf module disable postgresql` too. EL 9 has other streams than EL 8. dnf 5, which Fedora has from release 41, replaced the ' +
      'flags of `config-manager` with subcommands, and takes groups only by their ids.',
    falseAlarms: 'A repository with streams that something else has added.',
    bad: `
      - name: Install Node.js
        dnf:
          name: "@nodejs:20"`,
    good: `
      - name: Install Node.js
        dnf:
          name: "{{ '@nodejs:20' if ansible_facts.distribution_major_version | int < 10 else 'nodejs' }}"`,
    scenario: { hosts: ['rocky-9', 'rocky-10'] },
  },
  check(context) {
    for (const visit of [...wantedVisits(context, 'dnf', 'dnf5', 'yum', 'package'), ...scriptVisits(context, /dnf|yum/)]) {
      if (visit.plan.host.facts.os_family !== 'RedHat' || visit.run.skippedBy || visit.run.delegate !== undefined) continue;
      const fault = configManagerFault(visit) ?? groupFault(visit) ?? streamFault(visit) ?? otherStreamFault(visit);
      if (fault !== undefined)
        reportFailure(context, visit, 'warning', fault, { skip: { isLastResort: moduleNamedBy(visit)?.isWanted !== false } });
    }
  },
};
