import { wordList } from '../../base/words';
import { hasOnlyYum } from '../../catalog/hosts';
import type { Obstacle } from '../../catalog/module-support';
import { packageModule } from '../../catalog/modules';
import { nameStatus } from '../../catalog/names/lookup';
import type { Step } from '../../plan/query/steps';
import { needsOption } from '../engine/host-wording';
import type { Fix, Rule, RuleContext, Visit } from '../engine/rule';
import { replaceWith } from '../fixes/fix';
import type { Skipping } from '../fixes/guards';
import { moduleTitle } from '../visits/arguments';
import { reportAt, reportFailure } from '../visits/report';
import { isForImmutable } from './immutable-os';

const OWN_MANAGERS = /^(apt|yum|dnf5?|zypper|pacman|apk)$/;

/** Obstacles that other rules explain. */
const OF_OTHER_RULES = new Set<Obstacle['kind']>(['selinux', 'missing-program']);

function swap({ task }: Step, module: string): Fix[] {
  return replaceWith(task.moduleLocation, task.module.includes('.') ? `ansible.builtin.${module}` : module, `Use \`${module}\``);
}

/** The module that chooses its own backend, where the task's options suit every backend. */
function portableModule({ step, run }: Visit, all: readonly Visit[]): Fix[] {
  const { task, module } = step;
  // `package` would choose the same backend.
  const isOnlyBackend = run.obstacle?.kind === 'missing-library';
  if (isOnlyBackend || task.module.includes('{{') || task.computedArgs.length > 0) return [];
  const hasOnly = (options: RegExp): boolean => [...task.arguments.keys()].every((name) => options.test(name));
  if (run.obstacle?.kind === 'no-systemd')
    return hasOnly(/^(name|state|enabled)$/) && task.arguments.has('name') ? swap(step, 'service') : [];
  const suits = ({ plan: { host }, run: { packages = [] } }: Visit): boolean =>
    OWN_MANAGERS.test(String(host.facts.pkg_mgr)) &&
    packages.every(({ name, state }) => /^(present|latest)$/.test(state) && nameStatus('package', name, host).status === 'present');
  return packageModule(module) && module !== 'package' && hasOnly(/^(name|state)$/) && all.every(suits) ? swap(step, 'package') : [];
}

function lacksYumBackend({ plan, step, run }: Visit, { setup }: RuleContext): boolean {
  const isYumHost = run.obstacle?.kind === 'no-manager' && plan.host.facts.os_family === 'RedHat' && setup.semantics.yumIsDnf;
  return isYumHost && /^(package|dnf)$/.test(step.module);
}

/** One wording for all the hosts, whatever each has instead. */
function explanation(visit: Visit, context: RuleContext): string {
  const { step, run } = visit;
  const written = moduleTitle(step);
  const message = run.obstacle?.message ?? '';
  if (lacksYumBackend(visit, context)) {
    return `\`${written}\` needs dnf from ansible-core 2.17 on, and there is only yum. Use an older ansible-core for it, or run \`yum\` as a command`;
  }
  if (run.obstacle?.kind === 'no-systemd')
    return '`systemd` needs systemd, which is not the init system there. Use `service`, or skip the task';
  if (run.obstacle?.kind === 'missing-library') {
    const { hasDnf5 } = context.setup.semantics;
    return `${message}. ${hasDnf5 ? 'Leave the choice of backend to Ansible' : 'Use ansible-core 2.15 or later, which has a backend for it'}`;
  }
  const tool = step.module === 'dnf' || step.module === 'yum' ? step.module : run.obstacle?.tool;
  if (tool === undefined) return `${message}. Skip the task there`;
  if (step.module === 'package_facts')
    return 'its `manager` names another kind of package database than the one there. Use `manager: auto`, or skip the task';
  const way = packageModule(step.module) && step.module !== 'package' ? 'Use `package`, or skip the task there' : 'Skip the task there';
  const why = step.module === 'yum_repository' ? 'which is not there' : 'which is not what manages packages there';
  return `\`${written}\` needs ${tool}, ${why}. ${way}`;
}

/** A host that lacks only a backend, or an Ansible that has one for it, is still meant. */
function skippingFor(visit: Visit, context: RuleContext): Skipping {
  const kind = visit.run.obstacle?.kind;
  const isMeant = kind === 'missing-library' || lacksYumBackend(visit, context);
  return { facts: kind === 'no-systemd' ? ['service_mgr'] : [], isForOthers: !isMeant, isLastResort: isMeant };
}

const DEB_MODULES = /^(apt|apt_key|apt_repository|deb822_repository)$/;
const RPM_MODULES = /^(yum|dnf5?|yum_repository|rpm_key|zypper|zypper_repository)$/;

/** Whoever turns on a Red Hat subscription has hosts that take one, and whoever sets an option to `rpm` has some with `yum`. */
function isOptedInto({ analysis }: RuleContext, visit: Visit): boolean {
  const { step, run } = visit;
  const formats: unknown[] = DEB_MODULES.test(step.module)
    ? ['deb', 'apt']
    : RPM_MODULES.test(step.module)
      ? ['rpm', 'yum', 'dnf', 'zypper']
      : [];
  return needsOption(analysis, visit, (value) => run.obstacle?.tool === 'subscription-manager' || formats.includes(value));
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
      context.claim(visit.run);
      if (isOptedInto(context, visit)) continue;
      reportFailure(context, visit, obstacle.certain ? 'error' : 'warning', explanation(visit, context), {
        needsNewerRelease: hasOnlyYum(visit.plan.host) && /^(dnf5?|package)$/.test(visit.step.module),
        needsNewerAnsible: obstacle.kind === 'missing-library' && !context.setup.semantics.hasDnf5,
        fixes: (all) => portableModule(visit, all),
        skip: skippingFor(visit, context),
      });
    }
  },
};
