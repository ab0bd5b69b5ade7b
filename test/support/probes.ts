import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseFixture, ROOT } from './project';

/**
 * A probe is a tiny project in one file of `test/plan/probes`, in the form of a fixture, with what ansible-core did with its `site.yml`
 * on the machine `node`. Its tasks act on nothing.
 */
export interface Probe {
  readonly name: string;
  readonly files: Record<string, string>;
  readonly summary: string;
  /** The version that ran it: 2.20, unless it is about an older one. */
  readonly ansible: string;
  readonly args: string[];
  readonly env?: Record<string, string>;
  /** The names of the tasks that ran, and of those that did not. One that failed is in neither list. */
  readonly runs: string[];
  readonly not: string[];
  /** The run ended with an error. */
  readonly refused: boolean;
}

const FOLDER = 'test/plan/probes';

export const PROBES = readdirSync(FOLDER).map((file): Probe => {
  const { [`${ROOT}/expect.json`]: expected, ...files } = parseFixture(readFileSync(join(FOLDER, file), 'utf8').replaceAll('\r', '')).files;
  return { name: file.replace(/\.txt$/, ''), files, ansible: '2.20', ...JSON.parse(expected!) };
});

const CALLBACK = `
from ansible.plugins.callback import CallbackBase

class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = 'stdout'
    CALLBACK_NAME = 'ran'

    def v2_runner_on_ok(self, result):
        if result._host.name == 'node':
            print('RAN', result._task.name, flush=True)
`;

/** Runs a probe with the `ansible-playbook` in `bin`. */
export async function runProbe({ files, args, env }: Probe, bin: string) {
  const folder = mkdtempSync(join(tmpdir(), 'rolecast-'));
  for (const [path, text] of Object.entries({ ...files, [`${ROOT}/callback_plugins/ran.py`]: CALLBACK })) {
    mkdirSync(dirname(folder + path.slice(ROOT.length)), { recursive: true });
    writeFileSync(folder + path.slice(ROOT.length), text);
  }
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, LC_ALL: 'C.UTF-8', ANSIBLE_STDOUT_CALLBACK: 'ran', ...env } };
  const { refused, stdout } = await new Promise<{ refused: boolean; stdout: string }>((resolve) =>
    execFile(join(bin, 'ansible-playbook'), ['site.yml', '--connection', 'local', ...args], options, (error, stdout) =>
      resolve({ refused: error !== null, stdout }),
    ).stdin!.end(),
  );
  rmSync(folder, { recursive: true, force: true });
  return { refused, ran: [...stdout.matchAll(/^RAN (.*)$/gm)].map(([, name]) => name!) };
}
