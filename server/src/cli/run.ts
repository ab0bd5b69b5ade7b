import { version } from '../../../package.json';
import { InputError } from '../base/errors';
import { withoutFolder } from '../base/paths';
import { didYouMean } from '../plan/query/setup';
import type { Command, Outside } from './command';
import { HELP } from './help';
import { guarded } from './output-guard';

/** Each is loaded only when it is called. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ['init', async () => (await import('./init-command')).init],
  ['plan', async () => (await import('./plan-command')).plan],
  ['check', async () => (await import('./check-command')).check],

  ['render', async () => (await import('./render-command')).render],
  ['diff', async () => (await import('./diff-command')).diff],
  ['test', async () => (await import('./test-command')).test],
  ['cover', async () => (await import('./cover-command')).cover],
  ['eval', async () => (await import('./eval-command')).evaluate],

  ['hosts', async () => (await import('./hosts-command')).hosts],

  ['lsp', async () => (await import('./lsp-command')).lsp],
  ['index', async () => (await import('./index-command')).index],
]);

/** Runs a command line, and returns its exit status. */
export async function run(line: readonly string[], outside: Outside): Promise<number> {
  const [name, ...args] = line;
  const terminal = guarded(outside, line);
  if (name === '--version' || name === '-v') {
    terminal.out(`${version}\n`);
    return 0;
  }
  if (name === undefined || name === 'help' || [name, ...args].some((each) => each === '--help' || each === '-h')) {
    (name === undefined ? terminal.err : terminal.out)(HELP);
    return name === undefined ? 2 : 0;
  }
  try {
    const load = COMMANDS.get(name);
    if (!load) throw new InputError(`There is no command "${name}".${didYouMean(name, COMMANDS.keys())}`);
    return await (
      await load()
    )(args, terminal);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    terminal.err(`rolecast: ${withoutFolder(error.message, terminal.cwd)}\n`);
    return 2;
  }
}
