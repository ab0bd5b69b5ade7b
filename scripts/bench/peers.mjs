// The tools that people use today for the same questions.
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ansible, ansibleLint } from '../tools.mjs';
import { percentile, timed } from './measure.mjs';

/** Answers every module with success, and `setup` with the host's facts. It starts nothing and connects nowhere. */
const CONNECTION = `
import json
import os
from ansible.plugins.connection import ConnectionBase

class Connection(ConnectionBase):
    transport = 'nothing'
    has_pipelining = True

    def is_pipelining_enabled(self, wrap_async=False):
        return True

    def _connect(self):
        return self

    def exec_command(self, cmd, in_data=None, sudoable=True):
        result = {'changed': False, 'rc': 0, 'stdout': '', 'stat': {'exists': False}}
        if in_data and b'ansible.modules.setup' in in_data:
            with open(os.path.join(os.environ['BENCH_FACTS'], self._play_context.remote_addr)) as facts:
                result['ansible_facts'] = json.load(facts)
        return 0, json.dumps(result).encode(), b''

    def put_file(self, in_path, out_path):
        pass

    def fetch_file(self, in_path, out_path):
        pass

    def close(self):
        pass
`;

function environment(bin, scratch) {
  return {
    ...process.env,
    PATH: bin + delimiter + process.env.PATH,
    ANSIBLE_HOME: scratch,
    ANSIBLE_LOCAL_TEMP: scratch,
    LC_ALL: 'C.UTF-8',
  };
}

/** The median of three runs, since the first also fills Python's caches. */
export function lintTime({ project, role }, scratch) {
  const program = ansibleLint();
  const times = Array.from({ length: 3 }, () => {
    const run = timed(program, ['--offline', '--nocolor', role], { cwd: project, env: environment(dirname(program), scratch) });
    if (run.status !== 0 && run.status !== 2) throw new Error(`ansible-lint failed:\n${run.stderr}`);
    return run.milliseconds;
  });
  return percentile(times, 0.5);
}

/** `hosts` are as `rolecast hosts --format json` gives them. The role's lookups and plugins do run on this machine. */
export function playbookTime({ project, role, varsFrom }, hosts, scratch) {
  const roles = [...varsFrom.map((each) => ({ role: join(project, each), when: false })), { role: join(project, role) }];
  const files = {
    'ansible.cfg': '',
    'connection_plugins/nothing.py': CONNECTION,
    hosts: hosts.map(({ id }) => id).join('\n'),
    'play.yml': JSON.stringify([{ hosts: 'all', roles }]),
    ...Object.fromEntries(
      hosts.map(({ id, facts }) => [
        `facts/${id}`,
        JSON.stringify(Object.fromEntries(Object.entries(facts).map(([name, value]) => [`ansible_${name}`, value]))),
      ]),
    ),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(scratch, path)), { recursive: true });
    writeFileSync(join(scratch, path), text);
  }
  const env = { ...environment(ansible(), scratch), BENCH_FACTS: join(scratch, 'facts'), ANSIBLE_ROLES_PATH: join(project, 'roles') };
  // As extra vars these also hold for tasks that are delegated, or that name a connection of their own.
  const args = ['-i', 'hosts', 'play.yml', '-e', 'ansible_connection=nothing ansible_python_interpreter=/none ansible_become=false'];
  const run = timed(join(ansible(), 'ansible-playbook'), args, { cwd: scratch, env });
  if (!/ok=[1-9]/.test(run.stdout)) throw new Error(`ansible-playbook ran nothing:\n${run.stdout.slice(-2000)}${run.stderr}`);
  return run.milliseconds;
}
