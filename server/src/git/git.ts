import { execFile, execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { InputError } from '../base/errors';

const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

/** A repository's own settings are not trusted: these keep them from starting a program. */
const SAFE_FLAGS = ['--no-pager', '-c', 'core.fsmonitor=', '-c', 'core.hooksPath=/dev/null', '-c', 'protocol.allow=never'];

/** A partial clone would fetch what it lacks. Older gits do not know the first variable, and are stopped by the second. */
const SAFE_ENVIRONMENT = {
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  LC_ALL: 'C',
};

/** Git sets these for its hooks, where they would override the folder that we name. */
const LOCATING_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

function processOptions(): { cwd: string; env: NodeJS.ProcessEnv; maxBuffer: number; windowsHide: boolean; encoding: 'buffer' } {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !LOCATING_VARIABLE.test(name)));
  // Windows looks for a program in the current folder first, so that must not be the repository.
  return {
    cwd: dirname(process.execPath),
    env: { ...inherited, ...SAFE_ENVIRONMENT },
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
    encoding: 'buffer',
  };
}

/** Git ran, and refused. */
export class GitError extends InputError {}

/** Only for commands that read objects, refs and the index: those apply no filter and run no hook. */
export function git(folder: string, args: readonly string[], input = ''): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const child = execFile('git', [...SAFE_FLAGS, '-C', folder, ...args], processOptions(), (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (error.code === 'ENOENT') return reject(new InputError('Comparing with a git ref needs git, and there is none on the PATH.'));
      const text = stderr.toString();
      reject(new GitError(`git: ${/^fatal: (.*)/m.exec(text)?.[1] ?? (text.trim() || error.message)}`));
    });
    // Git may exit before it has read its input, which the callback reports.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

export async function gitLine(folder: string, args: readonly string[]): Promise<string> {
  return (await git(folder, args)).toString().replace(/\r?\n$/, '');
}

/** The records of a command that is given `-z`. */
export async function gitRecords(folder: string, args: readonly string[]): Promise<string[]> {
  return (await git(folder, args)).toString().split('\0').filter(Boolean);
}

/** By id, in one process. Those that the repository lacks are left out. */
export async function readBlobs(folder: string, ids: Iterable<string>): Promise<Map<string, Uint8Array>> {
  const output = await git(folder, ['cat-file', '--batch', '--buffer'], [...new Set(ids)].map((id) => `${id}\n`).join(''));
  const blobs = new Map<string, Uint8Array>();
  for (let at = 0, end = output.indexOf('\n'); end >= 0; end = output.indexOf('\n', at)) {
    const [id = '', , size] = output.toString('latin1', at, end).split(' ');
    at = end + 1;
    if (size === undefined) continue;
    blobs.set(id, output.subarray(at, at + Number(size)));
    at += Number(size) + 1;
  }
  return blobs;
}

export function readBlobNow(folder: string, id: string): Uint8Array | undefined {
  try {
    return execFileSync('git', [...SAFE_FLAGS, '-C', folder, 'cat-file', 'blob', id], { ...processOptions(), stdio: 'pipe' });
  } catch {
    return undefined;
  }
}
