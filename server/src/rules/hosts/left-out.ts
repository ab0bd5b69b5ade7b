import { packageModule } from '../../catalog/modules';
import { Template } from '../../jinja/template';
import { allConditions, isFactName, mayAct, type HostPlan, type Step } from '../../plan/query/steps';
import { namesBehindArguments, namesInCondition } from '../../plan/query/scope';
import { isOwnStep } from '../../plan/query/variants';
import type { RuleContext, Visit } from '../engine/context';
import type { Rule } from '../engine/rule';
import { onClaimed } from './claims';
import { skipFix } from './guard-fix';
import { isOfHost, visitsToTask } from './peers';
import { reportAt, stepsBefore } from './reach';

// Hosts that fall through a role's branches without an error from Jinja.

/** By module, the options that it cannot do without. */
const NEEDED = new Map([
  ...['service', 'systemd', 'user', 'group', 'package', 'apt', 'dnf', 'yum', 'zypper'].map((module): [string, string[]] => [
    module,
    ['name'],
  ]),
  ...['file', 'lineinfile', 'blockinfile', 'replace', 'ini_file'].map((module): [string, string[]] => [module, ['path', 'dest']]),
  ['template', ['src', 'dest']],
  ['copy', ['dest']],
  ['get_url', ['url', 'dest']],
  ['unarchive', ['src', 'dest']],
]);

function isEmpty({ run }: Pick<Visit, 'run'>, option: string): boolean {
  const value = run.args?.get(option);
  return value === null || (typeof value === 'string' && value.trim() === '');
}

export const emptyOnHost: Rule = {
  id: 'empty-on-host',
  manual: {
    summary: 'A name or path that comes out empty on some hosts, since no branch of its expression is for them.',
    why:
      'An `{% if %}` without `{% else %}`, or a `.get()` without a default, gives nothing on a host that was not thought of. The module then ' +
      'fails with a message that does not show the cause.',
    bad: `
      - name: Start the scheduler
        service:
          name: "{% if ansible_facts.os_family == 'Debian' %}cron{% endif %}"
          state: started`,
    good: `
      - name: Start the scheduler
        service:
          name: "{% if ansible_facts.os_family == 'Debian' %}cron{% else %}crond{% endif %}"
          state: started`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    for (const visit of context.visitsTo(...NEEDED.keys())) {
      const { plan, step, run } = visit;
      const option = NEEDED.get(step.module)?.find((name) => isEmpty(visit, name) && step.task.args.get(name) instanceof Template);
      const argument = option === undefined ? undefined : step.task.arguments.get(option);
      // dnf takes an empty name as nothing to do.
      if (option === undefined || !argument || run.fault || /^(dnf|yum)/.test(run.backend ?? step.module)) continue;
      const isFilledElsewhere = visitsToTask(context, visit).some(
        (peer) => peer.plan.host.id !== plan.host.id && mayAct(peer.run) && !peer.step.runs.some((each) => isEmpty({ run: each }, option)),
      );
      if (!isFilledElsewhere || ![...namesBehindArguments(step, run)].some((name) => isOfHost(visit, name))) continue;
      reportAt(context, visit, {
        location: argument.location,
        severity: onClaimed(context, plan.host, 'os_family', 'warning'),
        message: (hosts) =>
          `Fails on ${hosts}: \`${option}\` comes out empty there. Give it a value for these hosts too, or skip the task.`,
        fixes: (all) => skipFix(context, all),
      });
    }
  },
};

const installs = ({ module, runs }: Step): boolean =>
  packageModule(module) !== undefined && runs.some((run) => mayAct(run) && run.args?.get('state') !== 'absent');
const MAY_BRING_SOFTWARE = /^(command|shell|raw|script|unarchive|get_url|git|include_role)$/;

function bringsSoftware(step: Step): boolean {
  const dest = step.deciding.args?.get('dest');
  return (
    installs(step) || MAY_BRING_SOFTWARE.test(step.module) || (typeof dest === 'string' && /\.service$|\/init\.d\/|\/s?bin\//.test(dest))
  );
}

/** The skipped tasks and includes through which other families get their packages. */
function branchesMissed(context: RuleContext, plan: HostPlan, before: Step): Step[] {
  const installers = context.plans.flatMap(({ steps }) => steps.filter((step) => isOwnStep(context.setup, step) && installs(step)));
  const gates = new Set(installers.flatMap(allConditions));
  return plan.steps
    .slice(0, plan.steps.indexOf(before))
    .filter(
      ({ deciding: { skippedBy, scope } }) =>
        typeof skippedBy === 'object' && gates.has(skippedBy) && namesInCondition(scope, skippedBy).some(isFactName),
    );
}

export const nothingInstalled: Rule = {
  id: 'nothing-installed',
  manual: {
    summary: 'A host that none of the role’s installing branches is for, though the role goes on to start a service on it.',
    why:
      'Each branch is skipped without a word, and the run fails later on a service that does not exist. Add a branch for the host, or stop early ' +
      'with an `assert` that names the systems which the role supports.',
    falseAlarms: 'A service that this system comes with.',
    bad: `
      - apt: { name: nginx }
        when: ansible_facts.os_family == 'Debian'
      - dnf: { name: nginx }
        when: ansible_facts.os_family == 'RedHat'
      - service: { name: nginx, state: started }`,
    good: `
      - package: { name: nginx }
      - service: { name: nginx, state: started }`,
    scenario: { hosts: ['debian-12', 'rocky-9', 'opensuse-leap-15.6'] },
  },
  check(context) {
    for (const plan of context.plans) {
      const visit = context
        .visitsTo('service', 'systemd')
        .find((each) => each.plan === plan && each.run.args?.get('state') === 'started' && !each.run.fault);
      const name = visit?.run.args?.get('name');
      if (
        !visit ||
        typeof name !== 'string' ||
        plan.host.ostree ||
        (plan.host.facts.pkg_mgr === 'unknown' && plan.host.facts.os_family !== 'RedHat')
      )
        continue;
      if (
        visit.step.scope.hostScope.uncertain ||
        stepsBefore(plan, visit.step).some((step) => bringsSoftware(step) || step.verdict === 'fails')
      )
        continue;
      // The service must be what the other hosts install, and not one that every system has.
      const stem = name.replace(/d?(\.service)?$/, '');
      const isInstalledElsewhere = context.visits.some(({ run }) =>
        run.packages?.some((each) => each.name.includes(stem) && !/ssh|systemd|cron|syslog/.test(each.name)),
      );
      const branches = isInstalledElsewhere ? branchesMissed(context, plan, visit.step) : [];
      const condition = branches.at(-1)?.deciding.skippedBy;
      if (typeof condition !== 'object') continue;
      reportAt(context, visit, {
        location: condition.node,
        severity: onClaimed(context, plan.host, 'distribution', 'warning'),
        message: (hosts) =>
          `No branch installs anything on ${hosts}, so starting \`${name}\` fails there. Add a branch, or stop early with an \`assert\`.`,
        related: [{ location: visit.step.task.node, message: 'The service is started here.' }],
      });
    }
  },
};
