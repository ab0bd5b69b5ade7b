import { describe, expect, test } from 'vitest';
import { run } from '../../server/src/cli/run';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { PROBES, runProbe, type Probe } from '../support/probes';
import { ROOT } from '../support/project';
import { ANSIBLE_BIN, ansibleVersion } from '../support/real-ansible';

async function rolecast(verb: string, { files, env, args, ansible }: Probe) {
  let stdout = '';
  const status = await run([verb, 'site.yml', '--host', 'debian-12', '--as', 'node', '--ansible', ansible, ...args, '--format', 'json'], {
    cwd: ROOT,
    fileSystem: new MemoryFileSystem(files, env),
    columns: undefined,
    colour: false,
    out: (text) => (stdout += text),
    err: () => undefined,
    readInput: async () => '',
  });
  return status === 2 ? undefined : JSON.parse(stdout);
}

const verified = ANSIBLE_BIN && process.env.ROLECAST_VERIFY_PROBES ? await ansibleVersion() : undefined;

describe.each(PROBES)('$name', (probe) => {
  test(probe.summary, async () => {
    const plan = await rolecast('plan', probe);
    const findings: { severity: string; message: string }[] = (await rolecast('check', probe))?.findings ?? [];
    const errors = findings.filter(({ severity }) => severity === 'error').map(({ message }) => message);
    const tasks: { name: string; verdict: string }[] = plan?.hosts[0].tasks ?? [];
    if (probe.refused) return expect(!plan || errors.length > 0 || tasks.some(({ verdict }) => verdict === 'fails')).toBe(true);
    const verdictsOf = (name: string) => tasks.filter((task) => task.name === name).map(({ verdict }) => verdict);
    expect({
      errors,
      shouldRun: probe.runs.filter((name) => !verdictsOf(name).includes('runs')),
      shouldNotRun: probe.not.filter((name) => verdictsOf(name).some((verdict) => verdict !== 'skipped')),
    }).toEqual({ errors: [], shouldRun: [], shouldNotRun: [] });
  });

  // Each takes a few seconds, so they run only when asked for, as after adding a probe.
  test.runIf(verified === probe.ansible)('is what ansible-core does', async () => {
    const { refused, ran } = await runProbe(probe, ANSIBLE_BIN!);
    expect(refused).toBe(probe.refused);
    expect([...probe.runs, ...probe.not].filter((name) => ran.includes(name))).toEqual(probe.runs);
  });
});
