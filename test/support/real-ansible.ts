import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { lineOf } from '../../server/src/base/source';
import type { HostPlan } from '../../server/src/plan/walk/steps';
import { ROOT } from './project';

/** The folder of `ansible-playbook`. `npm test` installs it; a bare vitest run skips the tests that need it. */
export const ANSIBLE_BIN = process.env.ROLECAST_ANSIBLE;

const RANK = ['skipped', 'depends', 'runs', 'fails'];

/** Prints each result with its task's position. */
const CALLBACK = `
from ansible.plugins.callback import CallbackBase

class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = 'stdout'
    CALLBACK_NAME = 'verdicts'

    def note(self, verdict, task):
        print('VERDICT', verdict, task.get_path(), flush=True)

    def v2_runner_on_ok(self, result):
        self.note('runs', result._task)

    def v2_runner_on_skipped(self, result):
        self.note('skipped', result._task)

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self.note('fails', result._task)
`;

function strongestByPlace(visits: [place: string, verdict: string][]) {
  const verdicts = new Map<string, string>();
  for (const [place, verdict] of visits) if (RANK.indexOf(verdict) > RANK.indexOf(verdicts.get(place) ?? '')) verdicts.set(place, verdict);
  return Object.fromEntries([...verdicts].filter(([, verdict]) => verdict !== 'skipped').sort());
}

/** By `FILE:LINE`, leaving out what is skipped and `meta` tasks, of which Ansible reports nothing. */
export function plannedVerdicts(plan: HostPlan) {
  const steps = plan.steps.filter((step) => step.module !== 'meta' && step.module !== 'validate_argument_spec');
  return strongestByPlace(
    steps.map(({ task, verdict }) => [`${task.node.file.path.slice(ROOT.length + 1)}:${lineOf(task.node)}`, verdict]),
  );
}

export async function ansibleVersion() {
  const output = await new Promise<string>((resolve) =>
    execFile(join(ANSIBLE_BIN!, 'ansible-playbook'), ['--version'], (_error, stdout) => resolve(stdout)).stdin!.end(),
  );
  return /core (\d+\.\d+)/.exec(output)![1]!;
}

/** Runs a fixture's `site.yml` for real, on the local machine. Its tasks must be those that act on nothing: `debug`, `set_fact`, includes. */
export async function realVerdicts(files: Record<string, string>, args: string[] = []) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'rolecast-')));
  const all = { [`${ROOT}/ansible.cfg`]: '', [`${ROOT}/hosts`]: 'node\n', ...files, [`${ROOT}/callback_plugins/verdicts.py`]: CALLBACK };
  for (const [path, text] of Object.entries(all)) {
    mkdirSync(dirname(folder + path.slice(ROOT.length)), { recursive: true });
    writeFileSync(folder + path.slice(ROOT.length), text);
  }
  const env = {
    ...process.env,
    ANSIBLE_STDOUT_CALLBACK: 'verdicts',
    ANSIBLE_LOCAL_TEMP: join(folder, 'tmp'),
    ANSIBLE_CONFIG: join(folder, 'ansible.cfg'),
    LC_ALL: 'C.UTF-8',
  };
  const command = ['-i', 'hosts', '-c', 'local', 'site.yml', ...args];
  const { stdout, stderr } = await new Promise<{ stdout: string; stderr: string }>((resolve) =>
    execFile(join(ANSIBLE_BIN!, 'ansible-playbook'), command, { cwd: folder, env, maxBuffer: 2 ** 26 }, (_error, stdout, stderr) =>
      resolve({ stdout, stderr }),
    ).stdin!.end(),
  );
  rmSync(folder, { recursive: true, force: true });
  const visits = [...stdout.matchAll(/^VERDICT (\w+) (.*)$/gm)];
  if (visits.length === 0) throw new Error(`ansible-playbook ran no task:\n${stderr}`);
  // A role's argument check has the place of the line that calls the role, or none.
  const ofTasks = visits.filter(([, , place]) => place!.startsWith(folder));
  return strongestByPlace(ofTasks.map(([, verdict, place]) => [place!.slice(folder.length + 1), verdict!]));
}
