import { cached } from '../../base/cache';
import { moduleInfo } from '../../catalog/modules';
import { nameStatus } from '../../catalog/names/lookup';
import { scriptText } from '../../plan/query/effects';
import { COMMAND_MODULES, mayAct, type HostPlan } from '../../plan/query/steps';
import type { RuleContext, Visit } from '../engine/context';
import { needsAssumption } from '../engine/host-wording';
import type { Rule } from '../engine/rule';
import { skipFix } from '../fixes/guards';
import { visitsToTask } from '../visits/peers';
import { usesSystemPython } from '../visits/pip';
import { checkLibrary } from './missing-library';
import { reportAt } from './reach';
import { installerIn, isBare, isInstalledBefore, isProvided } from './requirements';

/** The programs that only some families come with, by the module that runs them. */
const PROGRAMS = new Map([
  ['ufw', 'ufw'],
  ['firewalld', 'firewall-cmd'],
  ['locale_gen', 'locale-gen'],
  ['alternatives', 'update-alternatives'],
  ['snap', 'snap'],
  ['cron', 'crontab'],
  ['redhat_subscription', 'subscription-manager'],
  ['rhsm_repository', 'subscription-manager'],
]);

function checkProgram(context: RuleContext, visit: Visit, program: string): void {
  const { plan, step } = visit;
  const { host } = plan;
  const { status, providedBy = [] } = nameStatus('program', program, host);
  const pattern = new RegExp(`^(${[program, ...providedBy].map((name) => name.replace(/\W/g, '\\$&')).join('|')})\\b`);
  if (status !== 'missing' || isProvided(visit, pattern)) return;
  // Whoever turns on a Red Hat subscription has hosts that take one.
  if (program === 'subscription-manager' && needsAssumption(context.analysis, visit, ({ kind }) => kind === 'variable')) return;
  // Where a package has it and no other host comes with it, the user may be expected to have installed that.
  const isStockElsewhere = visitsToTask(context, visit).some(
    ({ plan, run }) => mayAct(run) && nameStatus('program', program, plan.host).status === 'present',
  );
  const isForeign =
    providedBy.length === 0 ||
    isStockElsewhere ||
    installerIn(context.plans, pattern) !== undefined ||
    nameStatus('package', providedBy[0] ?? '', host).status === 'missing';
  reportAt(context, visit, {
    key: String(isForeign),
    location: step.task.moduleLocation,
    severity: isForeign ? 'warning' : 'hint',
    message: (hosts) =>
      `${isForeign ? 'Fails' : 'May fail'} on ${hosts}: \`${step.module}\` needs the ${program} program, which is not there. ` +
      `${providedBy.length > 0 ? 'Install it first, or skip the task' : 'Skip the task there'}.`,
    fixes: (all) => skipFix(context, all),
  });
}

/** Images differ in whether they have pip, so only a bare one, or a role that installs it for some hosts, says that they lack it. */
function checkPip(context: RuleContext, visit: Visit): void {
  const { plan, step, run } = visit;
  const pattern = /^py.*-pip$|^pip\d?$|virtualenv|venv$/;
  if (run.args?.has('virtualenv') || run.args?.has('executable') || !usesSystemPython(visit) || isProvided(visit, pattern)) return;
  const installer = installerIn(context.plans, /^py.*-pip$/);
  if (!installer && !isBare(plan.host)) return;
  const why = installer ? 'the role installs it for other hosts only, or later' : 'no earlier task installs it';
  reportAt(context, visit, {
    location: step.task.moduleLocation,
    severity: 'warning',
    message: (hosts) => `Fails on ${hosts} unless the image has pip: ${why}. Install it first.`,
    related: installer && [{ location: installer.task.node, message: 'It is installed here.' }],
  });
}

/** Model-labelled: Debian keeps `ensurepip` in a package of its own, which `python3-pip` does not bring. */
function checkVenv(context: RuleContext, visit: Visit): void {
  const { plan, step, run } = visit;
  if (plan.host.facts.os_family !== 'Debian' || plan.host.real) return;
  const command = COMMAND_MODULES.has(step.module)
    ? scriptText(step, run)
    : run.args?.has('virtualenv') && run.args.get('virtualenv_command');
  if (typeof command !== 'string' || !/(^|\s)(\/usr\/bin\/)?python3 -m venv\b(?!.*--without-pip)/.test(command)) return;
  if (isProvided(visit, /venv$|^python3.*-full$|^(pipx|tox)$/)) return;
  const setsUpPython = isInstalledBefore(visit, /^python3(-pip|-dev)?$/);
  reportAt(context, visit, {
    location: step.task.moduleLocation,
    severity: setsUpPython ? 'warning' : 'hint',
    message: (hosts) => `Fails on ${hosts} unless the image has \`python3-venv\`, which no earlier task installs. Install it first.`,
  });
}

/** The program that a module runs, where images differ in whether they have it. */
function seldomStockProgram({ plan: { host }, step: { module }, run: { args } }: Visit): string | undefined {
  const source = args?.get('src');
  if ((module !== 'git' && module !== 'unarchive') || host.real || isBare(host) || host.ostree) return undefined;
  if (module === 'git') return host.facts.distribution === 'Ubuntu' || args?.has('executable') ? undefined : 'git';
  return typeof source === 'string' && source.endsWith('.zip') ? 'unzip' : undefined;
}

function checkSeldomStock(context: RuleContext, visit: Visit, program: string): void {
  const pattern = new RegExp(`^${program}(-core|-all)?$`);
  const mayHaveIt = isProvided(visit, pattern) || isInstalledBefore(visit, /^@|^(git|etckeeper|base-devel|zip$)/);
  const installer = mayHaveIt ? undefined : installerIn(context.plans, pattern);
  if (!installer) return;
  reportAt(context, visit, {
    location: visit.step.task.moduleLocation,
    severity: 'warning',
    message: (hosts) =>
      `Fails on ${hosts} unless the image has ${program}: the role installs it for other hosts only, or later. Install it first.`,
    related: [{ location: installer.task.node, message: 'It is installed here.' }],
  });
}

export const missingRequirement: Rule = {
  id: 'missing-requirement',
  manual: {
    summary: 'A module whose Python library or program is not on the host.',
    why:
      'Modules run on the host: the Helm modules import PyYAML there, and `mysql_db` PyMySQL. It is a warning when the role installs the library ' +
      'for other hosts only or too late, when it installs the server but not its client library, or when the host comes with no Python libraries ' +
      'at all. Otherwise it is a hint at most, since the user may have installed it.',
    falseAlarms: 'The library comes with the image, or as a dependency of another package.',
    bad: `
      - name: Install the password library
        apt:
          name: python3-passlib
        when: ansible_facts.os_family == 'Debian'

      - name: Add a user
        htpasswd:
          path: /etc/users
          name: admin`,
    good: `
      - name: Install the password library
        package:
          name: python3-passlib

      - name: Add a user
        htpasswd:
          path: /etc/users
          name: admin`,
    scenario: { hosts: ['debian-12', 'fedora-42'] },
  },
  check(context) {
    // Only the first task that needs something fails for want of it.
    const told = new Map<HostPlan, Set<string>>();
    for (const visit of context.visits) {
      const { plan, step, run } = visit;
      if (!mayAct(run) || run.obstacle || run.delegate !== undefined || step.onFailure !== 'stops') continue;
      if (step.task.node.get('connection')) continue;
      const { pythonLibraries = [] } = moduleInfo(step.module) ?? {};
      const needs = cached(told, plan, () => new Set<string>());
      for (const library of pythonLibraries) if (!needs.has(library.module)) checkLibrary(context, visit, library);
      const program = PROGRAMS.get(step.module);
      if (program !== undefined && !needs.has(step.module)) checkProgram(context, visit, program);
      if (step.module === 'pip' && !needs.has(step.module)) checkPip(context, visit);
      checkVenv(context, visit);
      const seldomStock = seldomStockProgram(visit);
      if (seldomStock !== undefined && !needs.has(seldomStock)) checkSeldomStock(context, visit, seldomStock);
      if (run.doubt) continue;
      needs.add(step.module).add(seldomStock ?? '');
      for (const { module } of pythonLibraries) needs.add(module);
    }
  },
};
