import type { Task } from '../../model/tasks';
import { replaceInScalar } from '../../yaml/edit';
import { fixIn } from '../engine/findings';
import type { Fix, Rule } from '../engine/rule';
import { actsHere, placeOfArgument } from '../visits/arguments';
import { cronJobsOf } from '../visits/commands';
import { wantedVisits } from '../visits/peers';
import { reportFailure } from '../visits/report';

/** As in `date +%F`. One that starts the command's input mostly stands between blanks, or before a word. */
const FORMAT = /(?<!\\)%[-_0]?([A-Za-z](?![a-z])|\{)/;

function escaping({ arguments: written }: Task): Fix[] {
  const node = written.get('job')?.node;
  const text = node?.kind === 'scalar' ? String(node.value) : '';
  // Jinja has a `%` of its own.
  if (node?.kind !== 'scalar' || !FORMAT.test(text) || /\{%|\{\{[^}]*%/.test(text)) return [];
  const edits = replaceInScalar(node, { start: 0, end: text.length }, text.replace(/(?<!\\)%/g, '\\%'));
  return [fixIn(node, 'Write `\\%`', false, edits)];
}

export const percentInCronJob: Rule = {
  id: 'percent-in-cron-job',
  manual: {
    summary: 'A cron job with a `%` that has no `\\` before it, as in `date +%F`.',
    why:
      'cron ends the command at a `%`, and gives it the rest as input. The `cron` module writes the job as it is, so the task succeeds and the ' +
      'job fails when it is due. BusyBox’s cron on Alpine does not do so. The fix escapes each `%`.',
    falseAlarms: 'A job whose input is meant to start with a single letter.',
    bad: `
      - name: Save the settings every night
        cron:
          name: save settings
          special_time: daily
          job: tar -czf /var/backups/etc-$(date +%F).tgz /etc`,
    good: `
      - name: Save the settings every night
        cron:
          name: save settings
          special_time: daily
          job: tar -czf /var/backups/etc-$(date +\\%F).tgz /etc`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    for (const visit of wantedVisits(context, 'cron')) {
      const { plan, step } = visit;
      if (!actsHere(visit) || plan.host.facts.os_family === 'Alpine' || !cronJobsOf(visit).some((job) => FORMAT.test(job))) continue;
      reportFailure(context, visit, 'warning', 'cron ends the command at its first `%`. Write `\\%`', {
        outcome: 'Does not work',
        location: placeOfArgument(step, 'job'),
        evenIfHandled: true,
        onAnySystem: true,
        fixes: () => escaping(step.task),
      });
    }
  },
};
