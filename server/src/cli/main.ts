import { text } from 'node:stream/consumers';
import { normalizePath } from '../base/paths';
import { diskFileSystem } from '../project/disk-file-system';
import { run } from './run';
import { tuneForCommand } from './tuning';

const { stdout, stderr, env } = process;

if (process.argv[2] !== 'lsp') tuneForCommand();

// A reader such as `head` may close the pipe early.
stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit(0);
});

run(process.argv.slice(2), {
  cwd: normalizePath(process.cwd()),
  fileSystem: diskFileSystem,
  columns: stdout.isTTY ? stdout.columns : undefined,
  colour: env.FORCE_COLOR ? env.FORCE_COLOR !== '0' : stdout.isTTY && !env.NO_COLOR,
  out: (output) => stdout.write(output),
  err: (output) => stderr.write(output),
  readInput: () => text(process.stdin),
}).then(
  (status) => (process.exitCode = status),
  (error: unknown) => {
    stderr.write(`rolecast: an internal error, which is worth reporting:\n${error instanceof Error ? error.stack : String(error)}\n`);
    process.exitCode = 2;
  },
);
