import { Template } from '../../jinja/template';
import { namesBehindArguments } from '../../plan/query/scope';
import { mayAct } from '../../plan/query/steps';
import type { Rule, Visit } from '../engine/rule';
import { isOfHost, visitsToTask, wantedVisits } from '../visits/peers';
import { reportFailure } from '../visits/report';

/** By module, the options that it cannot do without. */
const NEEDED = new Map<string, readonly string[]>([
  ...['service', 'systemd', 'user', 'group', 'package', 'apt', 'dnf', 'yum', 'zypper'].map((module) => [module, ['name']] as const),
  ...['file', 'lineinfile', 'blockinfile', 'replace', 'ini_file'].map((module) => [module, ['path', 'dest']] as const),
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
    for (const visit of wantedVisits(context, ...NEEDED.keys())) {
      const { plan, step, run } = visit;
      const option = NEEDED.get(step.module)?.find((name) => step.task.args.get(name) instanceof Template && isEmpty(visit, name));
      const argument = option === undefined ? undefined : step.task.arguments.get(option);
      // dnf takes an empty name as nothing to do.
      if (option === undefined || !argument || run.fault || /^(dnf|yum)/.test(run.backend ?? step.module)) continue;
      const isFilledElsewhere = visitsToTask(context, visit).some(
        (peer) => peer.plan.host.id !== plan.host.id && mayAct(peer.run) && !peer.step.runs.some((each) => isEmpty({ run: each }, option)),
      );
      if (!isFilledElsewhere || ![...namesBehindArguments(step, run)].some((name) => isOfHost(visit, name))) continue;
      const why = `\`${option}\` comes out empty there. Give it a value for these hosts too, or skip the task`;
      reportFailure(context, visit, 'warning', why, { location: argument.location, skip: { isForOthers: true } });
    }
  },
};
