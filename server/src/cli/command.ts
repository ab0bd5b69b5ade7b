import { parseArgs, type ParseArgsConfig } from 'node:util';
import { InputError, messageOf } from '../base/errors';
import { resolvePath } from '../base/paths';
import { didYouMean } from '../plan/query/setup';
import type { Environment, FileSystem } from '../project/file-system';

/** All that a command knows of the outside, so that tests can run it in memory. */
export interface Terminal {
  readonly cwd: string;
  readonly fileSystem: FileSystem;
  readonly env: Environment;
  /** Undefined if stdout is no terminal. */
  readonly columns: number | undefined;
  readonly colour: boolean;
  out(text: string): void;
  err(text: string): void;
  /** As `out`, for lines that a CI runner is meant to obey. */
  annotate(text: string): void;
  readInput(): Promise<string>;
}

/** The process, or a test's stand-in for it. */
export type Outside = Omit<Terminal, 'env' | 'annotate'>;

/** Returns the exit status. An `InputError` becomes a message and status 2. */
export type Command = (args: string[], terminal: Terminal) => number | Promise<number>;

type Options = NonNullable<ParseArgsConfig['options']>;

export function parseFlags<T extends Options>(
  args: string[],
  options: T,
): ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const unknown = /^Unknown option '([^']+)'/.exec(messageOf(error))?.[1];
    throw new InputError(
      unknown
        ? `There is no option ${unknown}.${didYouMean(
            unknown,
            Object.keys(options).map((name) => `--${name}`),
          )}`
        : messageOf(error),
    );
  }
}

export function oneOf<T extends string>(flag: string, value: string, allowed: readonly T[]): T {
  const match = allowed.find((each) => each === value);
  if (match === undefined)
    throw new InputError(`--${flag} must be one of ${allowed.join(', ')}, not "${value}".${didYouMean(value, allowed)}`);
  return match;
}

export function onePath(positionals: readonly string[], terminal: Terminal): string {
  const [path, extra] = positionals;
  if (path === undefined || extra !== undefined) throw new InputError("Give one PATH: a role's folder or a playbook.");
  return resolvePath(terminal.cwd, path);
}
