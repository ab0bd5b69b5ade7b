import { baseName } from '../../base/paths';
import { mismatchOf, settingRows } from '../../catalog/programs/settings';
import { optionValues } from '../../plan/query/effects';
import type { RuleContext, Visit } from '../engine/rule';
import { actsHere, isRemoval, mayBeOn, placeOfArgument, SCRIPT_KEYS, textArgument } from '../visits/arguments';
import { fatalCommands, scriptVisits } from '../visits/commands';
import { wantedVisits } from '../visits/peers';
import { reportFailure } from '../visits/report';
import { installedVersion } from './installed-version';

/** The types of the keys that a task has ssh-keygen make. */
function typesMade(visit: Visit): readonly (string | undefined)[] {
  const { step, run } = visit;
  if (step.module === 'user') return mayBeOn(run, 'generate_ssh_key') && !isRemoval(visit) ? [textArgument(run, 'ssh_key_type')] : [];
  return fatalCommands(visit).flatMap(([program = '', ...words]) =>
    baseName(program) === 'ssh-keygen' ? optionValues(words, /^-\w*t$/) : [],
  );
}

/** An OpenSSH that takes no DSA key makes none either. */
export function checkKeyTypes(context: RuleContext): void {
  for (const visit of [...wantedVisits(context, 'user'), ...scriptVisits(context, /keygen/)]) {
    if (!actsHere(visit) || !typesMade(visit).includes('dsa')) continue;
    const [row, installed] = [settingRows('sshd').get('hostkeyalgorithms=ssh-dss'), installedVersion(visit.plan, 'openssh')];
    if (!row || !installed || !mismatchOf(row, installed, visit.plan.host)) continue;
    reportFailure(context, visit, 'error', `ssh-keygen makes no \`dsa\` keys from OpenSSH ${row.until ?? ''} on. Use \`ed25519\``, {
      location: placeOfArgument(visit.step, 'ssh_key_type', ...SCRIPT_KEYS),
      modelLabelled: !installed.isMeasured,
      workedOnOlderRelease: true,
    });
  }
}
