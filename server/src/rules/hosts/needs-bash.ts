import { baseName } from '../../base/paths';
import { placeIn, type Location } from '../../base/source';
import { escapeRegExp } from '../../base/words';
import { FREE_FORM } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { mapOf } from '../../model/values';
import { argumentTexts, hasEffect } from '../../plan/query/effects';
import { withGapsAs, writtenBy } from '../../plan/query/files';
import { sourceOf } from '../../plan/query/sources';
import { addEntry } from '../../yaml/edit';
import { fixIn } from '../engine/findings';
import { negated } from '../engine/host-wording';
import type { Fix, Rule, RuleContext, Visit } from '../engine/rule';
import { replaceWith } from '../fixes/fix';
import { isWrittenIn } from '../fixes/task-edits';
import { actsHere, PATH_KEYS, placeOfArgument, textArgument } from '../visits/arguments';
import { cronJobsOf, scriptOf, scriptVisits } from '../visits/commands';
import { wantedVisits } from '../visits/peers';
import { reportAt } from '../visits/report';
import { bashismIn, MAY_HAVE_BASHISM } from './bashisms';

/** Whether the task runs on the host itself, and no earlier one has changed its /bin/sh. */
function keepsStockShell({ step, run }: Visit): boolean {
  return (
    run.delegate === undefined &&
    !hasEffect(step.before, 'file', ({ name }) => name === '/bin/sh' || name === '/usr/bin/sh') &&
    !hasEffect(step.before, 'program', ({ name, words }) => name === 'dpkg-reconfigure' && words.includes('dash'))
  );
}

function hasOtherShell({ project }: RuleContext, { step, run }: Visit): boolean {
  return (
    run.args?.has('executable') === true ||
    step.task.computedArgs.length > 0 ||
    ['ansible_shell_executable', 'ansible_shell_type'].some((name) => run.scope.defines(name)) ||
    project.ansibleConfig?.executable !== undefined
  );
}

function bashFix({ node, module }: Task): Fix[] {
  const entry = [node.entry('args'), node.entry(module)].find((each) => each?.value.kind === 'map');
  if (node.flow || (entry ? !isWrittenIn(node, entry) : node.entry('args'))) return [];
  const options = mapOf(entry?.value);
  const edits = options ? addEntry(options, 'executable', '/bin/bash') : addEntry(node, 'args', '{ executable: /bin/bash }');
  return [fixIn(node, 'Run the script with `/bin/bash`', false, edits)];
}

function report(context: RuleContext, visit: Visit, bashism: string, location: Location, way: string, fixes?: () => Fix[]): void {
  if (!keepsStockShell(visit)) return;
  const message = (hosts: string): string => `\`${bashism}\` does not work on ${negated(hosts)}, where /bin/sh is dash. ${way}.`;
  reportAt(context, visit, { key: bashism, location, severity: 'warning', message, fixes });
}

function checkShell(context: RuleContext, visit: Visit): void {
  const { plan, step } = visit;
  const bashism = step.module === 'shell' ? bashismIn(scriptOf(visit), plan.host) : undefined;
  if (bashism === undefined || hasOtherShell(context, visit)) return;
  const { arguments: written, moduleLocation } = step.task;
  const location = (written.get(FREE_FORM) ?? written.get('cmd'))?.key ?? moduleLocation;
  report(context, visit, bashism, location, 'Add `executable: /bin/bash`', () => bashFix(step.task));
}

function checkCronJob(context: RuleContext, visit: Visit): void {
  const { plan, step } = visit;
  const [job = ''] = cronJobsOf(visit);
  const bashism = bashismIn(job, plan.host);
  // With `&>` the job still runs, and only its output goes astray.
  if (bashism === undefined || bashism.startsWith('&>') || context.documents.some(({ file }) => /\bSHELL\b/.test(file.text))) return;
  report(context, visit, bashism, placeOfArgument(step, 'job'), 'Set `SHELL` for cron, or run the job with `bash -c`');
}

const SHEBANG = /^#! ?(\/usr)?\/bin\/sh\b/;
/** Where a file is a program of the host. Elsewhere it may be for a container, or be read by another script. */
const RUN_FROM = /\/s?bin\/|^\/etc\/(cron\.\w+|network|letsencrypt|update-motd\.d)\//;

/** A script that `script` runs, or that is written to be run. */
function checkScriptFile(context: RuleContext, visit: Visit): void {
  const { plan, step, run } = visit;
  const dest = textArgument(run, ...PATH_KEYS) ?? '';
  if (step.module === 'script' ? run.args?.has('executable') : !RUN_FROM.test(dest)) return;
  const file = context.project.read(sourceOf(step, run)?.path ?? '');
  const source = file?.text ?? argumentTexts(step, run, 'content')[0] ?? '';
  const [shebang] = SHEBANG.exec(source) ?? [];
  if (shebang === undefined || !MAY_HAVE_BASHISM.test(source)) return;
  const lines = step.module === 'script' ? undefined : writtenBy(step, run)?.written.lines.filter(({ certain }) => certain);
  const bashism = bashismIn(lines?.map((line) => withGapsAs(line, 'x')).join('') ?? source, plan.host);
  const byBash = new RegExp(`\\bbash +\\S*${escapeRegExp(baseName(dest))}`);
  if (bashism === undefined || (dest !== '' && context.documents.some((each) => byBash.test(each.file.text)))) return;
  const location = placeOfArgument(step, 'src', 'content', FREE_FORM, 'cmd');
  const first = file ? { file, start: 0, end: shebang.length } : placeIn(location, shebang);
  report(context, visit, bashism, location, 'Start the script with `#!/bin/bash`', () => (first ? replaceWith(first, '#!/bin/bash') : []));
}

export const needsBash: Rule = {
  id: 'needs-bash',
  manual: {
    summary: 'A `shell` task, cron job or `#!/bin/sh` script with what only bash has, where `/bin/sh` is dash.',
    why: '`shell` runs `/bin/sh`, which is bash on Red Hat and SUSE hosts, but dash on Debian and Ubuntu. dash lacks `source`, `[[`, `==` in a test, `&>`, `<<<`, `{a,b}`, `${a/b/c}` and `echo -e`, and older ones `set -o pipefail`. The fix names bash as the `executable`, or in the script’s first line.',
    falseAlarms: 'Hosts on which `/bin/sh` has been pointed at bash, or for which the inventory sets `ansible_shell_executable`.',
    bad: `
      - name: Count the users
        shell: set -o pipefail; getent passwd | wc -l`,
    good: `
      - name: Count the users
        shell:
          cmd: set -o pipefail; getent passwd | wc -l
          executable: /bin/bash`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    const isDebian = ({ plan }: Visit): boolean => plan.host.facts.os_family === 'Debian';
    for (const visit of scriptVisits(context, MAY_HAVE_BASHISM).filter(isDebian)) checkShell(context, visit);
    for (const visit of wantedVisits(context, 'cron', 'script', 'copy', 'template').filter((each) => isDebian(each) && actsHere(each)))
      if (visit.step.module === 'cron') checkCronJob(context, visit);
      else checkScriptFile(context, visit);
  },
};
