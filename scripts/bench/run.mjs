import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { temporaryFolder } from '../lib/temporary.mjs';
import { MissingTool } from '../tools.mjs';
import { latencies, memoryOverEdits, startUp } from './editor.mjs';
import { BASE_SIZE, generateInventory, generateProject } from './generate.mjs';
import { CLI, coldRuns, timed } from './measure.mjs';
import { lintTime, playbookTime } from './peers.mjs';

const PLANNED_HOSTS = 36;

const time = (milliseconds) => (milliseconds < 1000 ? `${milliseconds.toFixed(0)} ms` : `${(milliseconds / 1000).toFixed(1)} s`);
const row = (work, result) => console.log(`  ${work.padEnd(52)}${result}`);
const beside = (ours, peer) => (peer ? `${time(ours)} (${(peer / ours).toFixed(1)}x faster)` : time(ours));

function peer(name, measure) {
  try {
    const milliseconds = measure();
    row(name, time(milliseconds));
    return milliseconds;
  } catch (error) {
    if (!(error instanceof MissingTool)) throw error;
    row(name, `not run: ${error.message}`);
    return undefined;
  }
}

/** The role with the largest map of conditions in its `vars/main.yml`. */
function likeliestRole(project) {
  const sizeOf = (role) => {
    const file = join(project, role, 'vars/main.yml');
    return existsSync(file) ? (readFileSync(file, 'utf8').match(/^ +- "\{\{ ansible_/gm) ?? []).length : 0;
  };
  const roles = existsSync(join(project, 'roles')) ? readdirSync(join(project, 'roles')).map((name) => `roles/${name}`) : [];
  const [best] = roles.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  if (!best || sizeOf(best) === 0) throw new Error(`${project} has no role with a package map in vars/main.yml. Name one with --role.`);
  return best;
}

async function measureProject(subject, { wants, withPeers, edits, scratch }) {
  const { project, role, varsFrom } = subject;
  const file = join(project, role, 'vars/main.yml');
  const all = JSON.parse(timed(process.execPath, [CLI, 'hosts', '--format', 'json'], { cwd: scratch }).stdout).hosts;
  const hosts = Array.from({ length: PLANNED_HOSTS }, (_, index) => all[Math.floor((index * all.length) / PLANNED_HOSTS)]);
  const lint = withPeers && peer('ansible-lint on the role', () => lintTime(subject, scratch));
  if (wants('editor')) {
    const { diagnostics, complete, completion, hover } = await latencies(project, file);
    row(`edit to its finding on ${all.length} hosts, p95`, `${beside(diagnostics.p95, lint)}, median ${time(diagnostics.median)}`);
    row('the same, complete with variants, p95', `${beside(complete.p95, lint)}, median ${time(complete.median)}`);
    row('completion after an edit, p95', time(completion.p95));
    row('hover after an edit, p95', time(hover.p95));
    row('server start to first diagnostics', time(await startUp(project, file)));
  }
  if (wants('cli')) {
    const playbook =
      withPeers && peer(`ansible-playbook, connected to nothing, ${hosts.length} hosts`, () => playbookTime(subject, hosts, scratch));
    const plan = ['plan', role, '--format', 'json', ...hosts.flatMap(({ id }) => ['--host', id])];
    row(
      'cold plan of the same',
      beside(coldRuns(project, [...plan, '--alone', ...varsFrom.flatMap((each) => ['--vars-from', each])], 7).milliseconds, playbook),
    );
    row('cold plan at its call site', beside(coldRuns(project, plan, 7).milliseconds, playbook));
    const check = coldRuns(project, ['check', '.', '--format', 'json'], 3);
    row('cold check of the whole project', `${beside(check.milliseconds, lint)}, ${check.megabytes.toFixed(0)} MB`);
    const [one, every] = ['debian-12', 'all'].map((host) => coldRuns(project, ['check', '.', '--host', host, '--format', 'json'], 3));
    row('the same on one host', `${time(one.milliseconds)}, ${one.megabytes.toFixed(0)} MB`);
    row(
      `the same on ${all.length} hosts`,
      `${time(every.milliseconds)} (${(every.milliseconds / one.milliseconds).toFixed(1)}x one host), ${every.megabytes.toFixed(0)} MB`,
    );
  }
  if (wants('fleet')) {
    const [few, many] = [10, 1000].map((machines) => {
      const inventory = generateInventory(join(scratch, `machines-${machines}.ini`), machines, subject.groups);
      return coldRuns(project, ['plan', role, '-i', inventory, '--limit', 'all', '--host', 'debian-12'], 5).milliseconds;
    });
    row('cold plan of 10 machines of 10 kinds', time(few));
    row('the same for 1,000 machines', `${time(many)} (${(many / few).toFixed(1)}x)`);
  }
  if (wants('memory'))
    row(
      `server memory over ${edits} edits`,
      `${(await memoryOverEdits(project, file, edits)).map((each) => each.toFixed(0)).join(', ')} MB`,
    );
}

function measureGrowth(scratch) {
  const measure = (name, size) => coldRuns(generateProject(join(scratch, 'growth', name), size), ['check', '.', '--format', 'json'], 3);
  const base = measure('base', BASE_SIZE);
  row(
    Object.entries(BASE_SIZE)
      .map(([name, count]) => `${count} ${name}`)
      .join(', '),
    `${time(base.milliseconds)}, ${base.megabytes.toFixed(0)} MB`,
  );
  for (const [name, count] of Object.entries(BASE_SIZE)) {
    const { milliseconds, megabytes } = measure(name, { ...BASE_SIZE, [name]: 10 * count });
    row(
      `ten times the ${name}`,
      `${(milliseconds / base.milliseconds).toFixed(1)}x the time, ${(megabytes / base.megabytes).toFixed(1)}x the memory`,
    );
  }
}

export async function benchmark(args) {
  const {
    values,
    positionals: [checkout],
  } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      role: { type: 'string' },
      'vars-from': { type: 'string', multiple: true, default: [] },
      group: { type: 'string', multiple: true, default: [] },
      'no-peers': { type: 'boolean' },
      only: { type: 'string', multiple: true },
      edits: { type: 'string', default: '5000' },
    },
  });
  const scratch = temporaryFolder();
  const options = {
    wants: (part) => values.only?.includes(part) ?? true,
    withPeers: !values['no-peers'],
    edits: Number(values.edits),
    scratch,
  };
  console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}`);
  if (checkout !== undefined) {
    const project = resolve(process.env.INIT_CWD ?? '.', checkout);
    const role = values.role ?? likeliestRole(project);
    console.log(`\n${checkout}, ${role}`);
    await measureProject({ project, role, varsFrom: values['vars-from'], groups: values.group }, options);
  }
  if (checkout !== undefined && values.only && !options.wants('growth')) return;
  console.log('\nA generated project');
  // With a checkout, the long run of edits is made there.
  const wants = (part) => options.wants(part) && (part !== 'memory' || checkout === undefined);
  await measureProject(
    { project: generateProject(join(scratch, 'generated')), role: 'roles/app0', varsFrom: [], groups: [] },
    { ...options, wants },
  );
  if (!options.wants('growth')) return;
  console.log('\nGrowth of a cold check');
  measureGrowth(scratch);
}
