import { text } from 'node:stream/consumers';
import { setFlagsFromString } from 'node:v8';
import { normalizePath } from '../base/paths';
import { diskFileSystem } from '../project/disk-file-system';
import { run } from './run';

const { stdout, stderr, env } = process;

if (process.argv[2] !== 'lsp') {
  // A command is over in seconds. With its usual inlining, V8's optimiser takes most of them, and a second core, to catch up.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  setFlagsFromString('--max-inlined-bytecode-size=60');
  // The same code makes objects that last and objects that do not, so V8 would keep changing its mind and compiling it again.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // A check drops each role's plans, and V8 would let the heap grow to four times what is alive before collecting them.
  setFlagsFromString('--heap-growing-percent=20');
}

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
