import { describe, expect, test } from 'vitest';
import { Analysis } from '../../server/src/plan/query/analysis';
import { planJson } from '../../server/src/plan/query/plan-json';
import { availableHosts, setUp, targetAt, type Scenario } from '../../server/src/plan/query/setup';
import { callSiteKey, callSitesOf } from '../../server/src/project/call-sites';
import { machinesIn, trimmedFacts } from '../../server/src/project/machine-facts';
import { projectFor } from '../../server/src/project/project';
import { analyseFixture, openFixture, rolecast, ROOT } from '../support/project';
import { factsOf } from './support';

const project = (tasks: string, more = '') => `
#- .rolecast.yml
fleet: { all: debian-12 }
#- hosts.ini
[etcd]
n[1:4]
[workers]
w1 zone=a
w2 zone=b
w3 zone=a
#- site.yml
- hosts: all
  tasks:
${tasks.replace(/^/gm, '    ')}
${more}`;

function planned(fixture: string, scenario: Scenario = {}) {
  const setup = setUp(targetAt(openFixture(fixture).workspace, `${ROOT}/site.yml`, ROOT), { limit: 'all', ...scenario });
  return { setup, hosts: planJson(setup, new Analysis(setup).plans, ROOT).hosts };
}

/** By verdict, the machines on which the last task has it. */
function lastVerdicts(fixture: string, scenario: Scenario = {}) {
  const all = planned(fixture, scenario).hosts.flatMap(({ machines = [], tasks }) => machines.map((name) => [tasks.at(-1)?.verdict, name]));
  return Object.fromEntries(
    [...new Set(all.map(([verdict]) => verdict))].map((verdict) => [
      verdict,
      all
        .flatMap(([each, name]) => (each === verdict ? name : []))
        .sort()
        .join(' '),
    ]),
  );
}

describe('with a limit, each machine has its own answer to', () => {
  test.each([
    ['- { ping: , when: "inventory_hostname == groups.etcd[0]" }', 'n1'],
    ['- { ping: , when: "inventory_hostname == \'n3\'" }', 'n3'],
    ['- { ping: , when: "inventory_hostname is match(\'.2\')" }', 'n2 w2'],
    ["- { ping: , when: \"zone | default('') == 'a'\" }", 'w1 w3'],
    ['- { ping: , when: "hostvars[inventory_hostname].zone | default(\'\') == hostvars.w2.zone" }', 'w2'],
    ['- { ping: , when: "inventory_hostname == ansible_play_hosts | last" }', 'w3'],
    ['- { ping: , when: "groups.keys() | sort | last in group_names" }', 'w1 w2 w3'],
    ['- set_fact: { me: "{{ inventory_hostname | upper }}" }\n- { ping: , when: "me == \'N4\'" }', 'n4'],
    ['- { set_fact: { lead: true }, when: "inventory_hostname == \'n2\'" }\n- { ping: , when: lead is defined }', 'n2'],
  ])('%s', (tasks, runsOn) => {
    const shared = lastVerdicts(project(tasks));
    expect(shared).toEqual({ runs: runsOn, skipped: expect.any(String) });
    expect(lastVerdicts(project(tasks), { eachMachine: true })).toEqual(shared);
  });

  test('whether a task is delegated to itself', () => {
    const { hosts } = planned(project('- { apt: { name: git }, delegate_to: n2 }'), { limit: 'etcd' });
    expect(hosts.filter(({ packages }) => packages[0]?.verdict === 'runs').map(({ machines }) => machines)).toEqual([['n2']]);
  });

  test('its gathered facts', () => {
    const facts = [1, 2, 3]
      .map((index) => `#- facts/w${index}\n${factsOf('rocky-9', { memtotal_mb: index === 2 ? 512 : 4096 })}`)
      .join('\n');
    const fixture = project('- { ping: , when: ansible_memtotal_mb < 1024 }', facts).replace('fleet:', 'facts: facts\nfleet:');
    expect(lastVerdicts(fixture, { limit: 'workers' })).toEqual({ runs: 'w2', skipped: 'w1 w3' });
  });
});

test('a thousand machines of one kind are planned as often as their answers differ', () => {
  const fixture = project('- { debug: { msg: "{{ inventory_hostname }}" }, when: "inventory_hostname != groups.etcd[0]" }').replace(
    'n[1:4]',
    'n[1:1000]',
  );
  expect(planned(fixture, { limit: 'etcd' }).setup.fleet.members.map(({ machines }) => machines.length)).toEqual([1, 999]);
});

test('the text plan has machines as columns, and findings name them', async () => {
  const fixture = project("- { dnf: { name: git }, when: \"zone | default('') == 'a'\" }");
  expect((await rolecast(fixture, ['plan', 'site.yml', '--limit', 'workers'])).stdout).toMatch(
    /╭ w1, w3 \(debian-12\)\n.*╭ w2 \(debian-12\)/,
  );
  const { findings } = JSON.parse((await rolecast(fixture, ['check', '--limit', 'workers', '--format', 'json'])).stdout);
  expect(findings).toMatchObject([{ hosts: ['debian-12'], message: expect.stringContaining('on w1, w3 (debian-12)') }]);
});

test.each([
  [['--limit', 'worker'], 'matches no machine of the inventory. Did you mean "workers"?'],
  [['--as', 'n1', '--as', 'n2'], '--limit n1,n2'],
])('%j is refused', async (flags, message) => {
  expect(await rolecast(project('- ping:'), ['plan', 'site.yml', ...flags])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('several inventories are read as one, and the later one’s variables win', () => {
  const more = '#- a/hosts\nx\n#- a/group_vars/all.yml\ntier: a\n#- b/hosts\ny\n#- b/group_vars/all.yml\ntier: b';
  const fixture = project("- { ping: , when: \"tier == 'b' and groups.ungrouped == ['x', 'y', 'z']\" }", more);
  expect(lastVerdicts(fixture, { inventory: [`${ROOT}/a`, `${ROOT}/b`, 'z,'] })).toEqual({ runs: 'x y z' });
});

describe('imported machines', () => {
  const both = `#- all.json\napp2 | SUCCESS => ${factsOf('rocky-9')}\napp1 | SUCCESS => ${factsOf('debian-12', { env: { TOKEN: 'abc' } })}\n`;
  const open = (fixture: string) => projectFor(openFixture(`- ping:\n${fixture}`).workspace, ROOT);

  test('are matched by name', () => {
    const hosts = availableHosts(
      open(`${both}#- .rolecast.yml\ncustom_hosts: { app1: { file: all.json }, db: { file: all.json, machine: app2 } }`),
    );
    expect(hosts.slice(-2).map(({ id, like }) => [id, like])).toEqual([
      ['app1', 'debian-12'],
      ['db', 'rocky-9'],
    ]);
  });

  test('that say localhost are named by their facts', () => {
    const file = `#- a.json\nlocalhost | SUCCESS => ${factsOf('arch', { hostname: 'tern' })}`;
    expect(machinesIn(open(file), `${ROOT}/a.json`).map(({ name }) => name)).toEqual(['tern']);
  });

  test('can be copied without their environment, which is then unknown', () => {
    const copy = trimmedFacts(machinesIn(open(both), `${ROOT}/all.json`)[1]!);
    expect(copy).not.toContain('TOKEN');
    const role = `- { ping: , when: "ansible_env.HOME == '/'" }\n- { ping: , when: "ansible_distribution == 'Debian'" }\n#- c.json\n${copy}`;
    expect(analyseFixture(role, { hosts: [`${ROOT}/c.json`] }).plans[0]!.steps.map(({ verdict }) => verdict)).toEqual(['depends', 'runs']);
  });

  test('cost only themselves when their file is gone', async () => {
    const fixture = '- apt: { name: git }\n#- .rolecast.yml\ncustom_hosts: { app1: { file: gone.json } }\nhosts: [app1, rocky-9]';
    const { findings } = JSON.parse((await rolecast(fixture, ['check', '--format', 'json'])).stdout);
    expect(findings.map(({ rule }: { rule: string }) => rule)).toEqual(['invalid-config', 'wrong-module']);
  });
});

test('a stored call site outlives a new line above it', () => {
  const site = (above: string) =>
    `#- site.yml\n${above}- { hosts: a, roles: [app] }\n- { hosts: b, roles: [app] }\n#- roles/app/tasks/main.yml\n- ping:`;
  const key = callSiteKey(callSitesOf(analyseFixture(site(''), {}, 'roles/app').setup.role!)[1]!);
  expect([key, analyseFixture(site('# New\n'), { callSite: key }, 'roles/app').setup.callSite?.id]).toEqual(['site.yml#b', 'site.yml:3']);
});

test('a misspelt key of fleet is reported', async () => {
  const { stdout } = await rolecast(project('- ping:').replace('{ all:', '{ etcd: arch, "w*": arch, worker:'), [
    'check',
    '--format',
    'json',
  ]);
  expect(JSON.parse(stdout).findings).toMatchObject([{ severity: 'warning', message: expect.stringContaining('Did you mean `workers`?') }]);
});

test('a limit may be a file of machines', async () => {
  const { stdout } = await rolecast(project('- ping:', '#- site.retry\nn2\nw1'), [
    'plan',
    'site.yml',
    '--limit',
    '@site.retry',
    '--format',
    'json',
  ]);
  expect(JSON.parse(stdout).hosts).toMatchObject([{ host: 'debian-12', machines: ['n2', 'w1'] }]);
});
