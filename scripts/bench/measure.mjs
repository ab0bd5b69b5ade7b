import { spawnSync } from 'node:child_process';
import { fromRoot } from '../lib/project.mjs';

export const CLI = fromRoot('dist/rolecast.js');

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

/** The wall time of a command in milliseconds, with what it printed. */
export function timed(command, args, options) {
  const start = performance.now();
  const result = spawnSync(command, args, { encoding: 'utf8', maxBuffer: 2 ** 30, stdio: ['ignore', 'pipe', 'pipe'], ...options });
  if (result.error) throw result.error;
  return { milliseconds: performance.now() - start, ...result };
}

/** The median time of cold runs of the command line, and their highest peak of memory. */
export function coldRuns(cwd, args, count) {
  const runs = Array.from({ length: count }, () => {
    const run = timed(process.execPath, ['--require', fromRoot('scripts/bench/peak-memory.cjs'), CLI, ...args], { cwd });
    if (run.status !== 0 && run.status !== 1) throw new Error(`rolecast ${args.join(' ')} failed:\n${run.stderr}`);
    return { milliseconds: run.milliseconds, megabytes: Number(/peak (\d+)$/.exec(run.stderr)[1]) / 1024 };
  });
  return {
    milliseconds: percentile(
      runs.map((run) => run.milliseconds),
      0.5,
    ),
    megabytes: Math.max(...runs.map((run) => run.megabytes)),
  };
}
