import { parseShell } from '../../base/shell';
import { majorVersionOf, type Host } from '../../catalog/hosts';
import { FREE_FORM } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { mapOf } from '../../model/values';
import { hasEffect } from '../../plan/query/effects';
import { addEntry } from '../../yaml/edit';
import { fixIn } from '../engine/findings';
import type { Fix, Rule, RuleContext, Visit } from '../engine/rule';
import { isWrittenIn } from '../fixes/task-edits';
import { scriptOf, scriptVisits } from '../visits/commands';
import { reportAt } from '../visits/report';

/** Debian 12's dash 0.5.12-2 refuses it. That Debian 13 and Ubuntu 24.10 are the first to take it is model-labelled. */
function lacksPipefail(host: Host): boolean {
  return host.facts.distribution === 'Ubuntu'
    ? majorVersionOf(host) <= 24
    : host.facts.distribution === 'Debian' && majorVersionOf(host) <= 12;
}

/** The first thing in a script that this host's dash does not know. */
function bashismIn(script: string, host: Host): string | undefined {
  // A script that catches a failure, or asks which shell it is in, may have thought of this.
  if (/\bBASH|\(\s*set -\w*o pipefail|pipefail\s*(2>|\|\|)/.test(script)) return undefined;
  const { commands, redirections } = parseShell(script);
  for (const command of commands) {
    const words = command.slice(command.findIndex((word) => !/^(if|then|elif|else|while|do|!)$/.test(word)));
    const [program = ''] = words;
    if (/^(grep|test|case|\[)$/.test(program) && words.some((word) => word.includes('bash'))) return undefined;
    if (program === 'set' && words.includes('pipefail') && lacksPipefail(host)) return 'set -o pipefail';
    if (/^(source|\[\[|pushd|shopt|declare)$/.test(program) && words.length > 1) return program;
  }
  // dash 0.5.12 refuses the others, and takes `&>` for `&`: the command then runs in the background, and always succeeds.
  return redirections.find((operator) => /^(&>>?|<<<|[<>]\()$/.test(operator));
}

function hasOtherShell({ project }: RuleContext, { step, run }: Visit): boolean {
  return (
    run.args?.has('executable') === true ||
    step.task.computedArgs.length > 0 ||
    run.delegate !== undefined ||
    ['ansible_shell_executable', 'ansible_shell_type'].some((name) => run.scope.defines(name)) ||
    project.ansibleConfig?.executable !== undefined ||
    hasEffect(step.before, 'file', ({ name }) => name === '/bin/sh' || name === '/usr/bin/sh') ||
    hasEffect(step.before, 'program', ({ name, words }) => name === 'dpkg-reconfigure' && words.includes('dash'))
  );
}

function bashFix({ node, module }: Task): Fix[] {
  const entry = [node.entry('args'), node.entry(module)].find((each) => each?.value.kind === 'map');
  if (node.flow || (entry ? !isWrittenIn(node, entry) : node.entry('args'))) return [];
  const options = mapOf(entry?.value);
  const edits = options ? addEntry(options, 'executable', '/bin/bash') : addEntry(node, 'args', '{ executable: /bin/bash }');
  return [fixIn(node, 'Run the script with `/bin/bash`', false, edits)];
}

export const needsBash: Rule = {
  id: 'needs-bash',
  manual: {
    summary: 'A `shell` task that uses `set -o pipefail`, `source`, `[[`, `&>` or `<<<` where `/bin/sh` is dash.',
    why: '`shell` runs `/bin/sh`, which is bash on Red Hat and SUSE hosts, but dash on Debian and Ubuntu. The fix names bash as the `executable`.',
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
    for (const visit of scriptVisits(context, /pipefail|source|\[\[|pushd|shopt|declare|&>|<<<|[<>]\(/)) {
      const { step } = visit;
      const { host } = visit.plan;
      const bashism = step.module === 'shell' && host.facts.os_family === 'Debian' ? bashismIn(scriptOf(visit), host) : undefined;
      if (bashism === undefined || hasOtherShell(context, visit)) continue;
      const { arguments: written, moduleLocation } = step.task;
      reportAt(context, visit, {
        key: bashism,
        location: (written.get(FREE_FORM) ?? written.get('cmd'))?.key ?? moduleLocation,
        severity: 'warning',
        message: (hosts) => `\`${bashism}\` does not work on ${hosts}, where /bin/sh is dash. Add \`executable: /bin/bash\`.`,
        fixes: () => bashFix(step.task),
      });
    }
  },
};
