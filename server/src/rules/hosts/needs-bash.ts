import { shellCommands } from '../../base/shell';
import { textFact, type Host } from '../../catalog/hosts';
import { FREE_FORM } from '../../model/task-action';
import { mapOf } from '../../model/values';
import { effectsIn, scriptText } from '../../plan/query/effects';
import { addEntry } from '../../yaml/edit';
import type { RuleContext, Visit } from '../engine/context';
import { fixIn } from '../engine/findings';
import type { Fix, Rule } from '../engine/rule';
import { isWrittenIn } from '../fixes/task-edits';
import { wantedVisits } from '../visits/peers';
import { reportAt } from './reach';

/** Debian 12's dash 0.5.12-2 refuses it. That Debian 13 and Ubuntu 24.10 are the first to take it is model-labelled. */
function lacksPipefail({ facts }: Host): boolean {
  const version = Number(textFact(facts, 'distribution_version').split('.')[0]);
  return facts.distribution === 'Ubuntu' ? version <= 24 : facts.distribution === 'Debian' && version <= 12;
}

/** The first thing in a script that this host's dash does not know. */
function bashismIn(script: string, host: Host): string | undefined {
  // A script that catches a failure, or asks which shell it is in, may have thought of this.
  if (/\bBASH|\(\s*set -\w*o pipefail|pipefail\s*(2>|\|\|)/.test(script)) return undefined;
  for (const command of shellCommands(script)) {
    const words = command.slice(command.findIndex((word) => !/^(if|then|elif|else|while|do|!)$/.test(word)));
    const [program = ''] = words;
    if (/^(grep|test|case|\[)$/.test(program) && words.some((word) => word.includes('bash'))) return undefined;
    if (program === 'set' && words.includes('pipefail') && lacksPipefail(host)) return 'set -o pipefail';
    if (/^(source|\[\[|pushd|shopt|declare)$/.test(program) && words.length > 1) return program;
  }
  return undefined;
}

function hasOtherShell({ project }: RuleContext, { step, run }: Visit): boolean {
  return (
    run.args?.has('executable') === true ||
    step.task.computedArgs.length > 0 ||
    run.delegate !== undefined ||
    ['ansible_shell_executable', 'ansible_shell_type'].some((name) => run.scope.bindings(name).length > 0) ||
    project.ansibleConfig?.executable !== undefined ||
    effectsIn(step.before, 'file').some(({ name }) => name === '/bin/sh' || name === '/usr/bin/sh') ||
    effectsIn(step.before, 'program').some(({ name, words }) => name === 'dpkg-reconfigure' && words.includes('dash'))
  );
}

function bashFix({
  step: {
    task: { node, module },
  },
}: Visit): Fix[] {
  const entry = [node.entry('args'), node.entry(module)].find((each) => each?.value.kind === 'map');
  if (node.flow || (entry ? !isWrittenIn(node, entry) : node.entry('args'))) return [];
  const options = mapOf(entry?.value);
  const edits = options ? addEntry(options, 'executable', '/bin/bash') : addEntry(node, 'args', '{ executable: /bin/bash }');
  return [fixIn(node, 'Run the script with `/bin/bash`', false, edits)];
}

export const needsBash: Rule = {
  id: 'needs-bash',
  manual: {
    summary: 'A `shell` task that uses `set -o pipefail`, `source` or `[[` where `/bin/sh` is dash.',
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
    for (const visit of wantedVisits(context, 'shell')) {
      const { plan, step, run } = visit;
      const { host } = plan;
      const bashism = host.facts.os_family === 'Debian' && run.args ? bashismIn(scriptText(step, run), host) : undefined;
      if (bashism === undefined || hasOtherShell(context, visit)) continue;
      const { arguments: written, moduleLocation } = step.task;
      reportAt(context, visit, {
        key: bashism,
        location: (written.get(FREE_FORM) ?? written.get('cmd'))?.key ?? moduleLocation,
        severity: 'warning',
        message: (hosts) => `\`${bashism}\` does not work on ${hosts}, where /bin/sh is dash. Add \`executable: /bin/bash\`.`,
        fixes: () => bashFix(visit),
      });
    }
  },
};
