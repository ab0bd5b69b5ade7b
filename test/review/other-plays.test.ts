import { describe, expect, it } from 'vitest';
import { rolecast } from '../support/project';
import { repository } from './support/repository';

const play = (hosts, word) => `- { hosts: "${hosts}", gather_facts: false, tasks: [{ name: Say ${word}, command: echo ${word} }] }\n`;
const FLEET =
  '#- ansible.cfg\n[defaults]\ninventory = hosts.ini\n#- hosts.ini\n[web]\nweb1\n[db]\n#- .rolecast.yml\nfleet: { all: debian-12 }\n';
const SYSTEMS = ['--host', 'debian-12', '--host', 'rocky-9'];

function start(plays, rest = '#- ansible.cfg\n') {
  const repo = repository(`${rest}#- site.yml\n${play('web', 'first')}${plays}`);
  return { ...repo, diff: (...flags) => repo.rolecast('diff', 'site.yml', '--base', 'HEAD', ...flags) };
}

const labelsIn = ({ stdout }) => stdout.match(/^ +.*: ~ Say \w+/gm)?.map((line) => line.trim());

describe('rolecast diff of a playbook with plays that no planned host is in', { timeout: 60_000 }, () => {
  it.each(['db*', 'db:!web', '{{ target | default([]) }}'])('shows a change to the play on %s', async (hosts) => {
    const { diff, replace } = start(play(hosts, 'second'));
    expect((await diff(...SYSTEMS)).stdout).toMatch(/no change on 2 hosts\n$/);
    replace('site.yml', 'echo second', 'echo new');
    expect(labelsIn(await diff(...SYSTEMS))).toEqual(['all hosts: ~ Say second']);
  });

  it.each([
    ['#- ansible.cfg\n', SYSTEMS, 'all hosts'],
    [FLEET, [], 'web1'],
  ])('shows a change to a play on localhost beside the others', async (rest, flags, label) => {
    const { diff, put } = start(play('localhost', 'second'), rest);
    expect((await diff(...flags)).stdout).toMatch(/no change on (1 host|2 hosts)\n$/);
    put('site.yml', (play('web', 'first') + play('localhost', 'second')).replaceAll('echo', 'printf'));
    expect(labelsIn(await diff(...flags))).toEqual([`${label}: ~ Say first`, 'localhost: ~ Say second']);
  });

  it('does not count the controller among the machines of a group', async () => {
    const { diff, replace } = start(play('localhost', 'second'), FLEET);
    replace('site.yml', 'echo second', 'echo new');
    expect((await diff()).stdout).toMatch(/^.*: changes on localhost\n/);
    replace('site.yml', 'echo first', 'echo new');
    expect((await diff()).stdout).toMatch(/^.*: changes on 1 machine of web, and on localhost\n/);
  });

  it('follows the roles of such a play, and names their files that it does not read', async () => {
    const role = '#- roles/r/tasks/main.yml\n- { name: Say second, command: echo old }\n#- roles/r/files/spare\nold\n';
    const { diff, replace } = start(`- { hosts: localhost, roles: [r] }\n${role}`);
    for (const path of ['roles/r/tasks/main.yml', 'roles/r/files/spare']) replace(path, 'old', 'new');
    const found = await diff(...SYSTEMS);
    expect([labelsIn(found), found.stdout.match(/not loaded.*/)?.[0]]).toEqual([
      ['localhost: ~ Say second'],
      expect.stringMatching(/: roles\/r\/files\/spare\.$/),
    ]);
  });

  it('puts a change down to no machine of the fleet that is not in the play', async () => {
    const { diff, replace } = start(play('db*', 'second'), FLEET);
    replace('site.yml', 'echo second', 'echo new');
    expect((await diff()).stdout).toMatch(/^.*: changes on 1 of 1 host\n/);
  });

  it('keeps to the plays of a chosen group', async () => {
    const { diff, replace } = start(play('localhost', 'second') + play('db', 'third'));
    replace('site.yml', /echo (second|third)/g, 'echo new');
    expect((await diff(...SYSTEMS, '--group', 'web')).status).toBe(0);
  });

  it('shows a change that the controller has only in another family than the first host’s', async () => {
    const task = "{ name: Say second, command: echo old, when: ansible_os_family == 'RedHat' }";
    const { diff, replace } = start(`- { hosts: localhost, tasks: [${task}] }\n`);
    replace('site.yml', 'echo old', 'echo new');
    expect(labelsIn(await diff(...SYSTEMS))).toEqual(['localhost, with Rocky on the controller: ~ Say second']);
  });
});

describe('rolecast diff of the variables of a call, where an option keeps their readers off', { timeout: 60_000 }, () => {
  const READER = "- { name: Say second, command: 'echo {{ word }}' }\n";
  const ROLE = `#- roles/r/defaults/main.yml\nword: usual\n#- roles/r/tasks/main.yml\n- { include_tasks: more.yml, when: wanted }\n#- roles/r/tasks/more.yml\n${READER}`;

  it.each([
    `roles: [{ role: r, vars: { word: old } }] }\n${ROLE}`,
    `tasks: [{ include_tasks: more.yml, vars: { word: old }, when: wanted }] }\n#- more.yml\n${READER}`,
  ])('shows a new value under that option: %s', async (rest) => {
    const { diff, replace } = start(`- { hosts: web, vars: { wanted: false }, ${rest}`);
    replace('site.yml', 'word: old', 'word: new');
    expect(labelsIn(await diff(...SYSTEMS))).toEqual(['all hosts, with wanted: true: ~ Say second']);
  });
});

describe('rolecast diff of what only a skipped task brings in', { timeout: 60_000 }, () => {
  const SAY = '- { name: Say second, command: echo old }\n';

  it.each([
    ['include_role: { name: r }', 'roles/r/tasks/main.yml', ''],
    ['include_role: { name: outer }', 'roles/r/tasks/main.yml', '#- roles/outer/meta/main.yml\ndependencies: [r]\n'],
    ['include_tasks: more.yml', 'more.yml', ''],
    ['include_tasks: parts/a.yml', 'parts/b.yml', '#- parts/a.yml\n- import_tasks: b.yml\n'],
  ])('shows a change behind %s', async (task, path, rest) => {
    const { diff, replace } = start(
      `- { hosts: web, vars: { wanted: false }, tasks: [{ ${task}, when: wanted }] }\n${rest}#- ${path}\n${SAY}`,
    );
    replace(path, 'old', 'new');
    expect(labelsIn(await diff(...SYSTEMS))).toEqual(['all hosts, with wanted: true: ~ Say second']);
  });

  it('shows a change to a file in a folder of any name', async () => {
    const copy = '{ copy: { src: conf/app, dest: /etc/app }, when: wanted }';
    const { diff, replace } = start(`- { hosts: web, vars: { wanted: false }, tasks: [${copy}] }\n#- conf/app\nold\n`);
    replace('conf/app', 'old', 'new');
    expect((await diff(...SYSTEMS)).stdout).toContain('with wanted: true: ~ /etc/app');
  });
});

describe('rolecast diff of files that no plan can take in', { timeout: 60_000 }, () => {
  it('suspects one that fits the known part of a name', async () => {
    const copy = `{ copy: { src: "{{ lookup('env', 'PWD') }}/conf/{{ item }}", dest: /etc/ }, loop: [app] }`;
    const { diff, replace } = start(`- { hosts: web, tasks: [${copy}] }\n#- conf/app\nold\n#- notes/app\nold\n`);
    replace('notes/app', 'old', 'new');
    expect((await diff(...SYSTEMS)).stdout).toMatch(/no change on 2 hosts\n$/);
    replace('conf/app', 'old', 'new');
    expect(await diff(...SYSTEMS)).toMatchObject({ status: 1, stdout: expect.stringContaining('? app has changed') });
  });

  it.each(['cloud-{{ provider }}', '{{ provider }}'])('suspects one of a role that fits the name %s', async (name) => {
    const { diff, replace } = start(`- { hosts: web, tasks: [{ include_role: { name: '${name}' } }] }
#- roles/cloud-a/tasks/main.yml
- command: echo old`);
    replace('roles/cloud-a/tasks/main.yml', 'old', 'new');
    expect((await diff(...SYSTEMS)).status).toBe(1);
  });
});

describe('the plays that no planned host is in', () => {
  const LIST = 'vars: { all: [1] }, tasks: [{ name: Say %, debug: { msg: a }, when: all }]';
  const SITE = `#- ansible.cfg\n#- site.yml\n${play('web', 'first')}
- { hosts: localhost, ${LIST.replace('%', 'here')} }
- { hosts: db*, ${LIST.replace('%', 'there')}, post_tasks: [{ apt: { name: ntp } }] }`;
  const run = (...args) => rolecast(SITE, [...args, '--host', 'debian-12']);

  it.each(['.', 'site.yml'])('are part of a move of %s', async (path) => {
    const { stdout } = await run('diff', path, '--ansible', '2.18', '--other-ansible', '2.19');
    expect(stdout.match(/Say \w+ now fails/g)).toEqual(['Say there now fails', 'Say here now fails']);
    expect(stdout).toContain('localhost: ✗ Say here');
    const ofHosts = (await run('diff', path, '--ansible', '2.18', '--other-host', 'debian-13')).stdout;
    expect([ofHosts.includes('no package ntp'), ofHosts.includes('localhost')]).toEqual([true, false]);
  });

  it('are named by a plan, a rendering and a test, unless a group is chosen', async () => {
    expect((await run('plan', 'site.yml')).stdout).toMatch(/Left out +the plays on localhost, db\*\n/);
    expect((await run('plan', 'site.yml', '--group', 'web')).stdout).not.toContain('Left out');
    expect((await run('render', 'site.yml')).stderr).toBe('Left out: the plays on localhost, db*.\n');
    const tests = '\n#- .rolecast.yml\ntests: [{ path: site.yml, hosts: debian-12, nothing_fails: true }]';
    expect(await rolecast(SITE + tests, ['test'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('site.yml: note: the plays on localhost, db* are left out.'),
    });
  });
});

it('names a changed task that is for none of the machines', { timeout: 60_000 }, async () => {
  const task = (family) => `{ name: Say ${family}, command: echo old, when: ansible_os_family == '${family}' }`;
  const { diff, replace } = start(`- { hosts: web, tasks: [${task('Suse')}, ${task('Debian')}] }`, FLEET);
  replace('site.yml', 'old', 'new');
  expect(await diff()).toMatchObject({ status: 0, stdout: expect.stringContaining('ruled out on these hosts: Say Suse.') });
  replace('site.yml', 'old', 'new');
  expect(await diff()).toMatchObject({ status: 1, stdout: expect.not.stringContaining('ruled out') });
});
