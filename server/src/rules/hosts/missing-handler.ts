import { perObject } from '../../base/cache';
import { rawOf } from '../../model/keywords';
import { expandQuietly } from '../../plan/query/scope';
import { mayAct, type HostPlan } from '../../plan/query/steps';
import type { RuleContext, Visit } from '../engine/context';
import type { Rule } from '../engine/rule';
import { onClaimed } from './claims';
import { visitsToTask } from './peers';
import { reportAt } from './reach';

/** All that a plan's handlers answer to. Undefined if one of the names is not known. */
const handlerNames = perObject(({ steps, problems }: HostPlan): readonly string[] | undefined => {
  const names = steps
    .filter(({ frame }) => frame.inHandlers)
    .flatMap(({ task, scope }) => [rawOf(task.node, 'name') ?? '', ...task.listen].flatMap((each) => expandQuietly(scope, each)));
  return problems.length === 0 && names.every((name) => typeof name === 'string') ? names : undefined;
});

function unanswered({ plan, step: { task, frame }, run }: Visit): string[] {
  const notified = (task.notify ?? frame.notify ?? []).flatMap((each) => expandQuietly(run.scope, each) ?? []);
  const known = notified.length > 0 ? handlerNames(plan) : undefined;
  return known ? notified.filter((name) => typeof name === 'string').filter((name) => !name.includes(' : ') && !known.includes(name)) : [];
}

/** A handler of the play or of another role would do as well. */
function isWrittenElsewhere({ project, documents }: RuleContext, name: string): boolean {
  const isOwn = (path: string): boolean => documents.some(({ file }) => file.path === path);
  return project.files.some((path) => /\.ya?ml$/.test(path) && !isOwn(path) && project.read(path)?.text.includes(name));
}

export const missingHandler: Rule = {
  id: 'missing-handler',
  manual: {
    summary: 'A `notify` whose name has a handler on other hosts only, or differs from a handler’s in case.',
    why: 'The run stops as soon as the task changes something. Any other name is left alone, since the play may have the handler.',
    bad: `
      - name: Write the settings
        copy: { dest: /etc/site.conf, content: "on" }
        notify: Restart {{ 'apache2' if ansible_facts.os_family == 'Debian' else 'httpd' }}
      #- handlers/main.yml
      - name: Restart apache2
        debug:`,
    good: `
      - name: Write the settings
        copy: { dest: /etc/site.conf, content: "on" }
        notify: Restart the web server
      #- handlers/main.yml
      - name: Restart the web server
        debug:`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    for (const visit of context.visits) {
      const { plan, step, run } = visit;
      if (!(step.task.notify ?? step.frame.notify) || !mayAct(run) || run.fault || step.task.inclusion) continue;
      for (const name of unanswered(visit)) {
        const twin = handlerNames(plan)?.find((each) => each.toLowerCase() === name.toLowerCase());
        const isAnsweredElsewhere = (): boolean =>
          visitsToTask(context, visit).some(
            (peer) =>
              peer.plan.host.id !== plan.host.id &&
              mayAct(peer.run) &&
              peer.run.item === run.item &&
              handlerNames(peer.plan) &&
              unanswered(peer).length === 0,
          );
        if ((twin === undefined && !isAnsweredElsewhere()) || isWrittenElsewhere(context, name)) continue;
        reportAt(context, visit, {
          key: name,
          location: step.task.node.get('notify') ?? step.task.moduleLocation,
          evenIfHandled: true,
          severity: twin === undefined ? onClaimed(context, plan.host, 'os_family', 'warning') : 'warning',
          message: (hosts) =>
            `Fails on ${hosts} once the task changes something: there is no handler \`${name}\`. ` +
            (twin === undefined ? 'Add it, or let a handler `listen` to that name.' : `Write \`${twin}\`.`),
        });
      }
    }
  },
};
