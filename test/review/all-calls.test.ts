import { describe, expect, it } from 'vitest';
import { repository } from './support/repository';

const TASKS = 'roles/r/tasks/main.yml';
const ROLE = `
#- ansible.cfg
#- hosts.ini
[x]
x1
[y]
y1
#- roles/r/defaults/main.yml
kind: a
#- roles/r/templates/b.j2
old
#- ${TASKS}
- { name: Say, command: echo old, when: kind == 'b' }
- { name: Write, template: { src: b.j2, dest: /etc/b }, when: kind == 'b' }`;
const play = (hosts, kind) => `- { name: ${hosts}, hosts: ${hosts}, roles: [{ role: r, kind: ${kind} }] }\n`;
const PLAYS = play('x', 'a') + play('y', 'b');

function start(site = PLAYS) {
  const repo = repository(`${ROLE}\n#- site.yml\n${site}`);
  return { ...repo, diff: (...flags) => repo.rolecast('diff', 'roles/r', '--base', 'HEAD', '--host', 'debian-12', ...flags) };
}

describe('rolecast diff of a role that is called with several values', { timeout: 60_000 }, () => {
  const include = (kind) => `  - { include_role: { name: r }, vars: { kind: ${kind} } }\n`;

  it.each([
    ['parameters', PLAYS, 2],
    ['an include’s variables', `- hosts: x\n  tasks:\n${include('a')}${include('b')}`, 4],
    ['a play’s variables', '- { hosts: x, roles: [r] }\n- { hosts: y, vars: { kind: b }, roles: [r] }', 2],
  ])('shows, once, a change that only the %s of a later call turn on', async (_, site, line) => {
    const { diff, replace } = start(site);
    expect((await diff()).stdout).toMatch(/no change on 1 host\n$/);
    replace(TASKS, 'old', 'new');
    const { status, stdout } = await diff();
    expect([status, stdout.match(/.*~ Say.*'echo new'/g)]).toEqual([1, ["  debian-12: ~ Say: command 'echo old' → 'echo new'"]]);
    expect(stdout).toContain(`only as the role is called at site.yml:${line}.`);
  });

  it('lists a change once where each call has it in its own way', async () => {
    const { diff, put, commit } = start();
    const task = (word) => `- { name: Say, command: 'echo ${word} {{ kind }}' }`;
    put(TASKS, task('old'));
    commit();
    put(TASKS, task('new'));
    expect((await diff()).stdout).toMatch(/^r .*\n\nArguments\n {2}debian-12: ~ Say: command 'echo old a' → 'echo new a' .*\n$/);
  });

  it('shows the lines of a file that change only at a later call', async () => {
    const { diff, put, commit } = start();
    const template = (word) => `all ${word}\n{% if kind == 'b' %}\nonly ${word}\n{% endif %}\n`;
    put(TASKS, '- template: { src: b.j2, dest: /etc/b }');
    put('roles/r/templates/b.j2', template('old'));
    commit();
    put('roles/r/templates/b.j2', template('new'));
    expect((await diff()).stdout).toMatch(
      /debian-12: ~ \/etc\/b[^]*\+all new[^]*debian-12, with the call at site.yml:2: ~ \/etc\/b[^]*\+only new/,
    );
  });

  it('tells two calls on one line apart', async () => {
    const call = '{ include_role: { name: r } }';
    const { diff, replace } = start(`- { hosts: x, tasks: [{ set_fact: { kind: a } }, ${call}, { set_fact: { kind: b } }, ${call}] }`);
    replace(TASKS, 'old', 'new');
    expect((await diff()).stdout).toContain('~ Say');
  });

  it('does not call a file unread that a later call renders', async () => {
    const { diff, replace } = start();
    replace('roles/r/templates/b.j2', 'old', 'new');
    const { stdout } = await diff();
    expect(stdout).toContain('~ /etc/b');
    expect(stdout).not.toContain('not loaded');
  });

  it('does not suspect a file whose change a later call shows', async () => {
    const { diff, put, commit, replace } = start('- { hosts: x, roles: [r] }\n' + play('y', 'b'));
    put(TASKS, `- include_tasks: "{{ kind | hash('md5') | truncate(4, true, '', 0) }}.yml"`);
    put('roles/r/tasks/0cc1.yml', '- ping:');
    put('roles/r/tasks/92eb.yml', '- { name: Say, command: echo old }');
    commit();
    replace('roles/r/tasks/92eb.yml', 'old', 'new');
    expect((await diff('--call-site', 'site.yml:1')).stdout).toContain('May differ');
    const { stdout } = await diff();
    expect([stdout.includes('~ Say'), stdout.includes('May differ')]).toEqual([true, false]);
  });

  it('compares each call with itself, also after a new one above it, and names the new one', async () => {
    const { diff, put } = start();
    put('site.yml', play('x', 'a') + play('z', 'c') + play('y', 'b'));
    expect((await diff()).stdout).toMatch(/no change .*\n +Not compared with the values that it gets at site.yml:2\.\n$/);
  });

  it('shows a new value at a later call', async () => {
    const { diff, replace } = start();
    replace('site.yml', 'kind: b', 'kind: c');
    expect((await diff()).stdout).toContain('− Say');
  });

  it('keeps to a chosen call, and to the calls that the machines of a limit get', async () => {
    const { diff, replace } = start();
    const onMachines = (limit) => diff('-i', 'hosts.ini', '--limit', limit);
    expect((await onMachines('all')).status).toBe(0);
    replace(TASKS, 'old', 'new');
    expect([(await diff('--call-site', 'site.yml:1')).status, (await onMachines('x')).status]).toEqual([0, 0]);
    const { stdout } = await onMachines('all');
    expect(stdout.match(/^ +\w1: .{5}/gm)).toEqual(['  y1: ~ Say']);
  });
});

describe('rolecast diff of a role that earlier tasks give its values', { timeout: 60_000 }, () => {
  const set = (kind) => `{ set_fact: { kind: ${kind} } }`;
  const CALL = '{ include_role: { name: r } }';
  const inTasks = (...tasks) => `- hosts: x\n  tasks:\n${tasks.map((task) => `  - ${task}\n`).join('')}`;

  it.each([
    ['a set_fact', inTasks(set('a'), CALL, set('b'), CALL)],
    ['a set_fact in pre_tasks', `- { hosts: x, roles: [r] }\n- { hosts: y, roles: [r], pre_tasks: [${set('b')}] }`],
    [
      'a set_fact of an earlier role',
      `- { hosts: x, roles: [r] }\n- { hosts: y, roles: [c, r] }\n#- roles/c/tasks/main.yml\n- ${set('b')}`,
    ],
    [
      'a set_fact of a role that is included before',
      `${inTasks(CALL, '{ include_role: { name: c } }', CALL)}#- roles/c/tasks/main.yml\n- import_tasks: b.yml\n#- roles/c/tasks/b.yml\n- ${set('b')}`,
    ],
    ['an include_vars', `${inTasks(CALL, 'include_vars: b.yml', CALL)}#- vars/b.yml\nkind: b`],
    [
      'a set_fact in the calling role',
      `- { hosts: x, roles: [c] }\n#- roles/c/tasks/main.yml\n- ${[set('a'), CALL, set('b'), CALL].join('\n- ')}`,
    ],
    [
      'a set_fact between two includes of one file',
      `${inTasks(set('a'), 'include_tasks: t.yml', set('b'), 'include_tasks: t.yml')}#- t.yml\n- ${CALL}`,
    ],
  ])('shows a change that only %s turns on', async (_, site) => {
    const { diff, replace } = start(site);
    replace(TASKS, 'old', 'new');
    const { status, stdout } = await diff();
    expect([status, stdout.match(/~ Say.*'echo new'/g)]).toEqual([1, ["~ Say: command 'echo old' → 'echo new'"]]);
  });

  it('says so if the calls rule out a change that the role has alone', async () => {
    const { diff, replace } = start(inTasks(set('a'), CALL));
    replace(TASKS, 'name: Say, command: echo old', 'command: echo old, name: Say');
    expect((await diff()).stdout).toMatch(/no change on 1 host\n$/);
    replace(TASKS, 'old', 'new');
    const { status, stdout } = await diff();
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/no change on 1 host, in what was compared\n +The role does differ when it is planned alone/),
    ]);
  });
});

describe('rolecast diff of a role whose tasks are all off by default', { timeout: 60_000 }, () => {
  const OFF =
    '#- roles/off/defaults/main.yml\noff_wanted: false\n#- roles/off/tasks/main.yml\n- { name: Say, command: echo, when: off_wanted }';
  const diffOf = (repo) => repo.rolecast('diff', 'roles/off', '--base', 'HEAD', '--host', 'debian-12');

  it('shows what a new one does with its option on', async () => {
    const repo = start();
    repo.write(OFF);
    const { status, stdout } = await diffOf(repo);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/off_wanted: true.*\+ Say/s)]);
  });

  it('shows what a removed one did with its option on', async () => {
    const repo = repository(`${ROLE}\n${OFF}`);
    repo.remove('roles/off');
    const { status, stdout } = await diffOf(repo);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/off_wanted: true.*− Say/s)]);
  });
});

describe('rolecast diff of a role with several entry points', { timeout: 60_000 }, () => {
  const ENTRIES = `
#- roles/r/tasks/setup.yml
- { name: Set up, command: 'echo old {{ kind }}' }
#- roles/r/tasks/spare.yml
- { name: Spare, command: 'echo old {{ kind }}' }`;
  const SITE = `- hosts: x\n  roles: [r]\n  tasks:\n    - import_role: { name: r, tasks_from: setup }${ENTRIES}`;

  it.each([
    ['setup', 'Set up'],
    ['spare', 'Spare'],
  ])('shows a change to the tasks of %s', async (entry, task) => {
    const { diff, replace } = start(SITE);
    replace(`roles/r/tasks/${entry}.yml`, 'old', 'new');
    const { status, stdout } = await diff();
    expect([status, stdout.match(/~ .*(?=:)(?=.*'echo new a')/g)]).toEqual([1, [`~ ${task}`]]);
    expect(stdout.match(/^ +(Some|Changed).*/gm)).toEqual([`  Some changes show only at the entry point ${entry}.`]);
  });

  it.each(['roles/r/defaults/main.yml', 'group_vars/all.yml'])('shows a new value in %s at those that the project calls', async (path) => {
    const { diff, put } = start(SITE);
    put(path, 'kind: c');
    const { stdout } = await diff();
    expect([stdout.includes("'echo old a' → 'echo old c'"), stdout.includes('Spare')]).toEqual([true, false]);
  });

  it('keeps to a chosen one', async () => {
    const { diff, replace } = start(SITE);
    replace('roles/r/tasks/setup.yml', 'old', 'new');
    expect((await diff('--tasks-from', 'main')).status).toBe(0);
  });
});

it('does not put a change down to the machines of a call that has none', { timeout: 60_000 }, async () => {
  const repo = repository(`${ROLE.replace('#- ansible.cfg', '#- ansible.cfg\n[defaults]\ninventory = hosts.ini')}
#- roles/r/tasks/setup.yml
- ping:
#- site.yml
- { hosts: x, vars: { kind: b }, roles: [r] }
- { hosts: y, tasks: [{ import_role: { name: r, tasks_from: setup } }] }`);
  repo.replace('roles/r/templates/b.j2', 'old', 'new');
  const { hosts } = JSON.parse((await repo.rolecast('diff', 'roles/r', '--base', 'HEAD', '--format', 'json')).stdout);
  expect(new Set(hosts.flatMap(({ changed, machines }) => (changed ? machines : [])))).toEqual(new Set(['x1']));
});

it('does not take a new entry point for broken because it reads what its caller sets', async () => {
  const { diff, put } = start();
  put('roles/r/tasks/prepare.yml', '- set_fact: { token: a }');
  put('roles/r/tasks/remove.yml', "- { name: Remove, command: 'echo {{ token }}' }");
  const { stdout } = await diff();
  expect(stdout).toMatch(/\+ Remove/);
  expect(stdout).not.toContain('Newly breaks');
});

it.each([
  ['roles/r', 'galaxy.yml', 1],
  ['.', 'galaxy.yml', 1],
  ['roles/r', 'about.yml', 0],
])('counts a default that every call replaces only where the role is published: %s beside %s', async (path, file, status) => {
  const { replace, rolecast } = repository(`
#- ${file}
namespace: acme
name: tools
#- playbooks/site.yml
- { hosts: all, roles: [{ role: ../roles/r, word: own }] }
#- roles/r/defaults/main.yml
word: old
#- roles/r/tasks/main.yml
- { name: Say, command: 'echo {{ word }}' }
#- ansible.cfg
`);
  replace('roles/r/defaults/main.yml', 'old', 'new');
  const result = await rolecast('diff', path, '--base', 'HEAD', '--host', 'debian-12');
  expect([result.status, result.stdout.includes("'echo old' → 'echo new'")]).toEqual([status, status === 1]);
  expect(result.stdout).toContain(status === 1 ? 'Some changes show only with the defaults of r.' : 'when it is planned alone');
});
