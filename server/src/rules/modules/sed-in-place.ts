import { baseName } from '../../base/paths';
import type { RuleContext } from '../engine/rule';
import { placeOfArgument, SCRIPT_KEYS } from '../visits/arguments';
import { mayChangePath, plainCommands, scriptVisits } from '../visits/commands';
import { isInstalledBefore } from '../visits/provided';
import { reportFailure } from '../visits/report';

// The BSDs' sed takes the word after `-i` for the suffix of a backup, where GNU's takes it for the script. Model-labelled.

const IN_PLACE = /^-[Ern]*i$/;

/** The word after `-i`, in each `sed` that has one. */
function wordsAfterInPlace(commands: readonly (readonly string[])[]): string[] {
  return commands.flatMap(([program = '', ...words]) =>
    baseName(program) === 'sed' ? words.filter((_, at) => IN_PLACE.test(words[at - 1] ?? '')) : [],
  );
}

export function checkSedInPlace(context: RuleContext): void {
  for (const visit of scriptVisits(context, /\bsed\s/)) {
    const isBsd = visit.plan.host.facts.system !== 'Linux';
    // With `-e` it works, and leaves a backup that ends so.
    const isWrong = (word: string): boolean => (isBsd ? /^[^-.*]./.test(word) : word === '');
    if (!wordsAfterInPlace(plainCommands(visit)).some(isWrong) || mayChangePath(visit) || isInstalledBefore(visit, /^gnu-sed$/)) continue;
    const fault = isBsd ? 'takes the word after `-i` for the suffix of a backup' : "takes the `''` after `-i` for its script or a file";
    reportFailure(context, visit, 'warning', `its \`sed\` ${fault}. Write \`-i.bak\`, which both kinds take, or use \`replace\``, {
      location: placeOfArgument(visit.step, ...SCRIPT_KEYS),
      modelLabelled: true,
    });
  }
}
