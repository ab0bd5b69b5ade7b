import { wordList } from '../../base/words';
import { hasOnlyYum, type Host } from '../../catalog/hosts';
import type { Obstacle } from '../../catalog/module-support';
import { packageModule } from '../../catalog/modules';
import { nameStatus } from '../../catalog/names/lookup';
import type { Assumption } from '../../plan/query/variants';
import type { RuleContext, Visit } from '../engine/context';
import { fixIn } from '../engine/findings';
import { needsAssumption } from '../engine/host-wording';
import type { Fix, Rule } from '../engine/rule';
import { skipFix } from '../fixes/guards';
import { isForImmutable } from './immutable-os';
import { reportAt } from './reach';

const OWN_MANAGERS = /^(apt|yum|dnf5?|zypper|pacman|apk)$/;

/** Obstacles that other rules explain. */
const OF_OTHER_RULES = new Set<Obstacle['kind']>(['selinux', 'missing-program']);

function swap({ step: { task } }: Visit, module: string, safe: boolean): Fix[] {
  const { start, end } = task.moduleLocation;
  return [
    fixIn(task.node, `Use \`${module}\``, safe, [{ start, end, text: task.module.includes('.') ? `ansible.builtin.${module}` : module }]),
  ];
}

/** The module that chooses its own backend, where the task's options suit every backend. */
function portableModule(all: readonly Visit[]): Fix[] {
  const [first] = all;
  if (!first || first.step.task.module.includes('{{') || first.step.task.computedArgs.length > 0) return [];
  const hasOnly = (options: RegExp): boolean => [...first.step.task.arguments.keys()].every((name) => options.test(name));
  if (first.run.obstacle?.kind === 'no-systemd')
    return hasOnly(/^(name|state|enabled)$/) && first.step.task.arguments.has('name') ? swap(first, 'service', false) : [];
  const hasBackend = (host: Host): boolean => OWN_MANAGERS.test(String(host.facts.pkg_mgr));
  const suits = ({ plan, run }: Visit): boolean =>
    hasBackend(plan.host) &&
    (run.packages ?? []).every(
      ({ name, state }) => /^(present|latest)$/.test(state) && nameStatus('package', name, plan.host).status === 'present',
    );
  return packageModule(first.step.module) && first.step.module !== 'package' && hasOnly(/^(name|state)$/) && all.every(suits)
    ? swap(first, 'package', false)
    : [];
}

/** One wording for all the hosts, whatever each has instead. */
function explanation({ plan, step, run }: Visit, context: RuleContext): string {
  const written = step.task.module.includes('{{') ? step.module : step.task.module.replace(/.*\./, '');
  const message = run.obstacle?.message ?? '';
  const isYumHost = run.obstacle?.kind === 'no-manager' && plan.host.facts.os_family === 'RedHat' && context.setup.semantics.yumIsDnf;
  if (isYumHost && /^(package|dnf)$/.test(step.module)) {
    return `\`${written}\` needs dnf from ansible-core 2.17 on, and there is only yum. Use an older ansible-core for it, or run \`yum\` as a command`;
  }
  if (run.obstacle?.kind === 'no-systemd')
    return '`systemd` needs systemd, which is not the init system there. Use `service`, or skip the task';
  if (run.obstacle?.kind === 'missing-library') return `${message}. Leave the choice of backend to Ansible`;
  const tool = step.module === 'dnf' || step.module === 'yum' ? step.module : run.obstacle?.tool;
  if (tool === undefined) return `${message}. Skip the task there`;
  if (step.module === 'package_facts')
    return 'its `manager` names another kind of package database than the one there. Use `manager: auto`, or skip the task';
  const way = packageModule(step.module) && step.module !== 'package' ? 'Use `package`, or skip the task there' : 'Skip the task there';
  const why = step.module === 'yum_repository' ? 'which is not there' : 'which is not what manages packages there';
  return `\`${written}\` needs ${tool}, ${why}. ${way}`;
}

/** By module: the names of its package format and manager. */
const FORMAT_NAMES = new Map(
  [
    ['apt apt_key apt_repository deb822_repository', 'deb apt'],
    ['yum dnf dnf5 yum_repository rpm_key zypper zypper_repository', 'rpm yum dnf zypper'],
  ].flatMap(([modules = '', names = '']) => modules.split(' ').map((module) => [module, names.split(' ')] as const)),
);

/** Whoever turns on a Red Hat subscription has hosts that take one, and whoever sets an option to `rpm` has some with `yum`. */
function isOptedInto({ analysis }: RuleContext, visit: Visit): boolean {
  const { step, run } = visit;
  const choosesIt = (option: Assumption): boolean =>
    option.kind === 'variable' &&
    (run.obstacle?.tool === 'subscription-manager' || (FORMAT_NAMES.get(step.module) ?? []).some((name) => name === option.value));
  return needsAssumption(analysis, visit, choosesIt);
}

/** No condition on the host's own facts would help, so there is no fix. */
function checkDelegate(context: RuleContext, visit: Visit): void {
  const { delegate, delegateObstacle: obstacle } = visit.run;
  if (!obstacle) return;
  const systems = wordList(
    obstacle.systems.hosts.map(({ title }) => title),
    'or',
  );
  reportAt(context, visit, {
    key: `${systems} ${obstacle.message}`,
    location: visit.step.task.moduleLocation,
    severity: obstacle.certain ? 'error' : 'warning',
    onAnySystem: true,
    message: () =>
      `Fails on its delegate${typeof delegate === 'string' ? ` ${delegate}` : ''}, which runs ${systems}: ${obstacle.message}.`,
    related: obstacle.systems.evidence
      .slice(0, 1)
      .map(({ location, text }) => ({ location, message: `The system is known from ${text}.` })),
  });
}

export const wrongModule: Rule = {
  id: 'wrong-module',
  manual: {
    summary: 'A module on a kind of host where it cannot work, such as `apt` off Debian or `systemd` without systemd.',
    why:
      'The task fails, even if it only removes something. A delegated task is judged on the system of its delegate, where the project tells it. ' +
      'From ansible-core 2.17, `yum` is another name for `dnf`, so it also fails on hosts ' +
      'that have only yum.\n\nThe fixes switch to `package` or `service` where the options and names suit every host, or add a condition.',
    falseAlarms: 'A host that got the package manager or the init system in a way that the plan does not show.',
    bad: `
      - name: Remove the crash reporter
        apt:
          name: apport
          state: absent`,
    good: `
      - name: Remove the crash reporter
        apt:
          name: apport
          state: absent
        when: ansible_facts.os_family == 'Debian'`,
    scenario: { hosts: ['ubuntu-24.04', 'rocky-9'] },
  },
  check(context) {
    for (const visit of context.visits) {
      const { obstacle, delegateObstacle } = visit.run;
      if (delegateObstacle) checkDelegate(context, visit);
      if (!obstacle || OF_OTHER_RULES.has(obstacle.kind) || isForImmutable(visit)) continue;
      if (isOptedInto(context, visit)) {
        context.claim(visit.run);
        continue;
      }
      const text = explanation(visit, context);
      const facts = obstacle.kind === 'no-systemd' ? ['service_mgr'] : undefined;
      reportAt(context, visit, {
        key: text,
        location: visit.step.task.moduleLocation,
        severity: obstacle.certain ? 'error' : 'warning',
        needsNewerRelease: hasOnlyYum(visit.plan.host) && /^(dnf5?|package)$/.test(visit.step.module),
        message: (hosts) => `Fails on ${hosts}: ${text}.`,
        fixes: (all) => [...portableModule(all), ...skipFix(context, all, facts)],
      });
    }
  },
};
