import { cached } from '../../base/cache';
import { TextCache } from '../../jinja/cache';
import { commandsIn, scriptText } from '../../plan/query/effects';
import { COMMAND_MODULES, commandText, type Run } from '../../plan/query/steps';
import type { Visit } from '../engine/context';
import { wordsIn } from './arguments';

const BRANCHES = /\|\||\b(if|case|test|which|exit)\s|command -v|\[ /;

const plainCommandsIn = new TextCache((script) => (BRANCHES.test(script) ? [] : commandsIn.get(script)));

/** Several rules ask, and finding the known parts of a script evaluates each of them. */
const partlyKnown = new WeakMap<Run, string>();

/** The commands that a task's script certainly runs on the host, and whose failure it does not catch. Each starts with its program. */
export function plainCommands({ step, run }: Pick<Visit, 'step' | 'run'>): readonly (readonly string[])[] {
  if (!COMMAND_MODULES.has(step.module) || !run.args || run.delegate !== undefined || run.args.has('removes')) return [];
  const known = commandText(run.args);
  return plainCommandsIn.get(typeof known === 'string' ? known : cached(partlyKnown, run, () => scriptText(step, run)));
}

/** Whether a task's script may not run all its commands, or may catch their failure. */
export function isGuardedScript(visit: Visit): boolean {
  return COMMAND_MODULES.has(visit.step.module) && plainCommands(visit).length === 0;
}

/** The values of an option, written as `--option=a,b` or `--option a,b`. */
export function optionValues(words: readonly string[], option: RegExp): string[] {
  return words.flatMap((word, index) => {
    const [flag = '', value = words[index + 1]] = word.split('=');
    return option.test(flag) ? wordsIn(value) : [];
  });
}
