import { baseName } from '../../base/paths';
import { gapIn, hasEffect, mayBeNamed } from '../../plan/query/effects';
import type { Rule, RuleContext, Visit } from '../engine/rule';
import { isRemoval, PATH_KEYS, placeOfArgument, textArgument, WRITERS } from '../visits/arguments';
import { linesWrittenTo } from '../visits/lines';
import { installOr, reportMissing } from './report';
import { needInLine, statusOf, usesOf, type Need, type Use } from './uses';

const PAM_FILES = /^\/etc\/pam\.d\//;

/** PAM passes over an `optional` module that it cannot load, and one whose line starts with `-`. */
const NEEDED_MODULE = /^\s*(?:auth|account|password|session)\s+(?:required|requisite)\s+(?:\S*\/)?(pam_\w+\.so)\b/;

function modulesNeeded(context: RuleContext, visit: Visit): Need[] {
  const { step, run } = visit;
  if (step.module !== 'pamd') {
    const lines = context.wantsLinesOf(step) ? linesWrittenTo(visit, PAM_FILES) : [];
    return lines.flatMap((line) => needInLine(line, NEEDED_MODULE.exec(line.text)?.[1]));
  }
  const path = textArgument(run, 'new_module_path');
  const isNeeded = !isRemoval(visit) && /^(required|requisite)$/.test(textArgument(run, 'new_control') ?? '');
  return path !== undefined && isNeeded ? [{ name: baseName(path), through: placeOfArgument(step, 'new_module_path') }] : [];
}

/** Nothing reads another family's file, which has a finding of its own. */
const isInUnreadFile = ({ run, plan }: Use): boolean =>
  statusOf('path', textArgument(run, ...PATH_KEYS) ?? '', plan.host).instead.length > 0;

/** PAM loads it at the next login, so a later task may still install it. */
function isInstalled({ plan: { log }, status: { providedBy = [] } }: Use): boolean {
  const bringsIt = (effect: { readonly name: string }): boolean => providedBy.some((name) => mayBeNamed(effect, name));
  return providedBy.length > 0 && (gapIn(log) !== undefined || hasEffect(log, 'package', bringsIt));
}

export const noSuchPamModule: Rule = {
  id: 'no-such-pam-module',
  manual: {
    summary: 'A PAM module that a file in `/etc/pam.d` requires and the host lacks, such as `pam_tally2.so` on Debian 12 or EL 9.',
    why:
      'The task succeeds. From then on PAM refuses all that goes through the line, which can lock everyone out. ' +
      'An `optional` module is left alone, and so is one that any task of the run installs.',
    falseAlarms: 'Hosts on which something else has installed the module.',
    bad: `
      - name: Lock an account after five failures
        lineinfile:
          path: /etc/pam.d/sshd
          line: auth required pam_tally2.so deny=5`,
    good: `
      - name: Lock an account after five failures
        lineinfile:
          path: /etc/pam.d/sshd
          line: auth required pam_faillock.so preauth deny=5`,
    scenario: { hosts: ['debian-12'] },
  },
  check(context) {
    const uses = usesOf(context, 'pam-module', (visit) => modulesNeeded(context, visit), [...WRITERS, 'pamd']);
    reportMissing(context, uses, (use) =>
      isInUnreadFile(use) || isInstalled(use)
        ? undefined
        : {
            outcome: 'Breaks PAM',
            lack: `there is no module \`${use.name}\``,
            ...installOr(context, use, 'leave it out there'),
            canDoWithout: false,
          },
    );
  },
};
