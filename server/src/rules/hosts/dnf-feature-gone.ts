import { baseName } from '../../base/paths';
import { textFact, type Host } from '../../catalog/hosts';
import { COMMAND_MODULES } from '../../plan/query/steps';
import type { Visit } from '../engine/context';
import type { Rule } from '../engine/rule';
import { onClaimed } from './claims';
import { plainCommands } from './commands';
import { skipFix } from './guard-fix';
import { reportAt, stepsBefore } from './reach';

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
function lacksStreams({ facts }: Host): boolean {
  const major = Number(textFact(facts, 'distribution_major_version'));
  if (facts.distribution === 'Amazon') return true;
  return facts.distribution === 'Fedora'
    ? major >= 39
    : /^(RedHat|CentOS|Rocky|AlmaLinux|OracleLinux)$/.test(textFact(facts, 'distribution')) && major >= 10;
}

function dnfCommands({ step, run }: Visit): string[][] {
  return COMMAND_MODULES.has(step.module)
    ? plainCommands(step, run).filter(([program = '']) => /^(dnf5?|yum)$/.test(baseName(program)))
    : [];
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
  const isByName = (words: string[]): boolean =>
    words.includes('install') && words.some((word) => /^[A-Z@]\w* \w/.test(word) && (word.startsWith('@') || words.includes('group')));
  return commands.some(isByName)
    ? 'dnf 5 finds a group by its id, such as `development-tools`, and not by its name. Write the id'
    : undefined;
}

function streamFault(visit: Visit): string | undefined {
  const { plan, step, run } = visit;
  if (!lacksStreams(plan.host) || plan.host.ostree || run.fault) return undefined;
  const inCommands = dnfCommands(visit)
    .filter((words) => words.includes('module') && words.some((word) => /^(enable|install|switch-to)$/.test(word)))
    .flat();
  const inNames = (run.packages ?? []).flatMap(({ name, state }) => (name.startsWith('@') && state !== 'absent' ? [name] : []));
  const stream = [...inCommands, ...inNames].find((word) => /^@?[a-z][\w-]*:\d[\d.]*(\/\w+)?$/.test(word));
  // Another vendor's repository may have streams of its own.
  const addsRepository = (): boolean =>
    stepsBefore(plan, step).some(
      ({ module, runs }) =>
        module === 'yum_repository' ||
        runs.some(({ packages }) => packages?.some(({ name }) => /\.rpm$|-release/.test(name) && !name.includes('epel'))),
    );
  return stream === undefined || addsRepository()
    ? undefined
    : `there are no module streams, and so no \`${stream}\`. Install the plain package there`;
}

export const dnfFeatureGone: Rule = {
  id: 'dnf-feature-gone',
  manual: {
    summary:
      'A module stream on a release that has none, or a form of `dnf config-manager` or `dnf group` that the host’s dnf does not take.',
    why:
      'EL 10, Fedora and Amazon Linux have no module streams such as `@nodejs:20`. dnf 5, which Fedora has from release 41, replaced the ' +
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
    for (const visit of context.visitsTo('dnf', 'dnf5', 'yum', 'package', ...COMMAND_MODULES)) {
      const {
        plan: { host },
        step,
        run,
      } = visit;
      const fault =
        host.facts.os_family === 'RedHat' && !run.skippedBy
          ? (configManagerFault(visit) ?? groupFault(visit) ?? streamFault(visit))
          : undefined;
      if (fault === undefined) continue;
      reportAt(context, visit, {
        key: fault,
        location: step.task.moduleLocation,
        severity: onClaimed(context, host, 'distribution', 'warning'),
        message: (hosts) => `Fails on ${hosts}: ${fault}.`,
        fixes: (all) => skipFix(context, all),
      });
    }
  },
};
