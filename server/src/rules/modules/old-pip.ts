import { gapIn, hasEffectBefore } from '../../plan/query/effects';
import type { RuleContext, Visit } from '../engine/rule';
import { placeOfArgument, textArgument } from '../visits/arguments';
import { plainCommands, scriptVisits } from '../visits/commands';
import { wantedVisits } from '../visits/peers';
import { projectOf, runsSystemPip, SYSTEM_PIP, SYSTEM_PYTHON } from '../visits/pip';
import { reportFailure } from '../visits/report';

const FLAG = '--break-system-packages';

/** Releases whose own pip is older than 23.0.1. Model-labelled, and for Ubuntu 22.04 reported in github.com/Dynatrace/ace-box/issues/856. */
const OLD_PIP = /^(debian-1[01]|ubuntu-2[02]\.04|amazon-\d+|(rhel|centos|centos-stream|rocky|almalinux|oracle)-[789])$/;

function passesFlag(visit: Visit): boolean {
  if (visit.step.module === 'pip') return textArgument(visit.run, 'extra_args')?.includes(FLAG) === true && runsSystemPip(visit);
  return plainCommands(visit).some(
    ([program = '', ...words]) => (SYSTEM_PIP.test(program) || SYSTEM_PYTHON.test(program)) && words.includes(FLAG),
  );
}

/** The flag that new pips need is an error for old ones. The module's option and the environment variable suit both. */
export function checkOldPip(context: RuleContext): void {
  for (const visit of [...wantedVisits(context, 'pip'), ...scriptVisits(context, /--break-system/)]) {
    const { plan, step, run } = visit;
    if (!passesFlag(visit) || !OLD_PIP.test(plan.host.like) || run.delegate !== undefined || gapIn(step.before)) continue;
    if (hasEffectBefore(visit, 'package', ({ name, manager }) => manager === 'pip' && projectOf(name) === 'pip')) continue;
    const why = `pip is older than 23.0.1 there, and rejects \`${FLAG}\`. Set \`PIP_BREAK_SYSTEM_PACKAGES\` in \`environment\` instead`;
    reportFailure(context, visit, 'warning', why, { location: placeOfArgument(step, 'extra_args'), needsNewerRelease: true });
  }
}
