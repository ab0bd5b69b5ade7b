import { baseName } from '../../base/paths';
import { COMMAND_MODULES, type Run, type Step } from '../../plan/query/steps';
import { plainCommands, scriptOf } from './commands';

/** By program, the flags that name where it writes. */
const TARGET_FLAGS = new Map([
  ['curl', /^(-[a-zA-Z]*o|--output)$/],
  ['wget', /^(-[a-z]*[OP]|--output-document|--directory-prefix)$/],
  ['unzip', /^-d$/],
  ['tar', /^(-C|--directory)$/],
  ['cp', /^-t$/],
  ['mv', /^-t$/],
  ['install', /^-t$/],
]);

const isExtracting = (words: readonly string[]): boolean =>
  words.some((word, index) => (index === 0 ? /^-?\w*x/ : /^-[a-zA-Z]*x|^--extract$/).test(word));

function targetsOf([path = '', ...rest]: readonly string[]): string[] {
  const program = baseName(path);
  const words = rest.flatMap((word) => (word.startsWith('--') ? word.split('=') : [word]));
  if (program === 'tar' && !isExtracting(words)) return [];
  const flagged = words.filter((_, index) => TARGET_FLAGS.get(program)?.test(words[index - 1] ?? ''));
  if (flagged.length > 0) return flagged;
  const operands = words.filter((word) => !word.startsWith('-'));
  if (/^(tee|touch)$/.test(program)) return operands;
  return /^(cp|mv|install|ln)$/.test(program) && operands.length > 1 && !words.includes('-d') ? operands.slice(-1) : [];
}

/** The paths that a command certainly writes on the host. */
export function pathsWrittenBy(step: Step, run: Run): string[] {
  const commands = COMMAND_MODULES.has(step.module) ? plainCommands(step, run) : [];
  if (commands.length === 0) return [];
  const script = scriptOf(step, run);
  const unquoted = step.module === 'command' || script.includes('<<') ? '' : script.replace(/'[^']*'|"[^"]*"|#.*/g, '');
  return [...commands.flatMap(targetsOf), ...[...unquoted.matchAll(/>\s*(\/[^\s;&|)]+)/g)].map(([, path = '']) => path)];
}
