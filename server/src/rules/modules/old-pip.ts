import { effectsBefore, gapIn } from '../../plan/query/effects';
import { COMMAND_MODULES } from '../../plan/query/steps';
import type { RuleContext } from '../engine/context';
import { placeOfArgument } from '../visits/arguments';
import { plainCommands } from '../visits/commands';
import { wantedVisits } from '../visits/peers';
import { projectOf, SYSTEM_PIP, SYSTEM_PYTHON, usesSystemPython } from '../visits/pip';
import { reportAt } from '../hosts/reach';

const FLAG = '--break-system-packages';

/** Releases whose own pip is older than 23.0.1. Model-labelled, and for Ubuntu 22.04 reported in github.com/Dynatrace/ace-box/issues/856. */
const OLD_PIP = /^(debian-1[01]|ubuntu-2[02]\.04|amazon-\d+|(rhel|centos|centos-stream|rocky|almalinux|oracle)-[789])$/;

/** The flag that new pips need is an error for old ones. The module's option and the environment variable suit both. */
export function checkOldPip(context: RuleContext): void {
  for (const visit of wantedVisits(context, 'pip', ...COMMAND_MODULES)) {
    const { plan, step, run } = visit;
    if (!OLD_PIP.test(plan.host.like) || !run.args || run.delegate !== undefined) continue;
    const [extra, executable = 'pip'] = [run.args.get('extra_args'), run.args.get('executable')];
    const isSystem =
      !run.args.get('virtualenv') && typeof executable === 'string' && SYSTEM_PIP.test(executable) && usesSystemPython(visit);
    const hasFlag =
      step.module === 'pip'
        ? isSystem && typeof extra === 'string' && extra.includes(FLAG)
        : plainCommands(visit).some(
            ([program = '', ...words]) => (SYSTEM_PIP.test(program) || SYSTEM_PYTHON.test(program)) && words.includes(FLAG),
          );
    if (!hasFlag || gapIn(step.before)) continue;
    if (effectsBefore(visit, 'package').some(({ name, manager }) => manager === 'pip' && projectOf(name) === 'pip')) continue;
    reportAt(context, visit, {
      location: placeOfArgument(step, 'extra_args'),
      severity: 'warning',
      needsNewerRelease: true,
      message: (hosts) =>
        `Fails on ${hosts}: pip is older than 23.0.1 there, and rejects \`${FLAG}\`. Set \`PIP_BREAK_SYSTEM_PACKAGES\` in \`environment\` instead.`,
    });
  }
}
