import { describe, expect, it } from 'vitest';
import { effectsBefore, effectsOf, gapIn, mayBeNamed } from '../../server/src/plan/query/effects';
import { analyseFixture } from '../support/project';
import { planOf } from './check';

const effects = (task: string) =>
  planOf(`- ${task}`)
    .steps.flatMap(effectsOf)
    .filter(({ kind }) => kind !== 'program')
    .map(({ kind, action, name }) => `${kind} ${action} ${name}`.trim());

describe('the effects of a task', () => {
  it.each([
    ['apt: { name: [a, b], state: absent }', ['package remove a', 'package remove b']],
    ['package: { name: "php{{ version }}-fpm" }', ['package install php*-fpm']],
    ['apt: { name: /tmp/app-config_1_all.deb }', ['package install /tmp/app-config_1_all.deb', 'repository add /tmp/app-config_1_all.deb']],
    ['apt: { deb: app-release_1_amd64.deb }', ['package install app-release_1_amd64.deb', 'repository add app-release_1_amd64.deb']],
    ['apt: { deb: app_1_amd64.deb }', ['package install app_1_amd64.deb']],
    ['apt: { name: epel-release }', ['package install epel-release', 'repository add epel-release']],
    ['apt_repository: { repo: "deb https://x/{{ part }} y main" }', ['repository add deb https://x/* y main']],
    ['copy: { src: a.repo, dest: /etc/yum.repos.d/ }', ['file write /etc/yum.repos.d/a.repo', 'repository add /etc/yum.repos.d/a.repo']],
    ['template: { src: a, dest: /etc/systemd/system/a.service }', ['file write /etc/systemd/system/a.service', 'unit add a']],
    ['file: { path: /opt/a, state: directory }', ['file directory /opt/a']],
    ['user: { name: app }', ['user add app', 'group add app']],
    ['service: { name: a.service, state: stopped, enabled: no }', ['unit disable a', 'unit stop a']],
    ['selinux: { state: disabled }', ['selinux set disabled']],
    ['shell: sudo useradd -G wheel app && echo x > /etc/a', ['user add app', 'group add app', 'file write /etc/a']],
    ['shell: curl https://x | sudo bash', ['script run']],
    ['command: ln -s /opt/a/tool /usr/local/bin/', ['file link /usr/local/bin/tool']],
    ['command: dnf config-manager --set-enabled crb', ['repository add crb']],
    ['command: python3 -m pip install -r wanted.txt', ['package install *']],
    ['{ user: { name: app }, when: false }', []],
    ['{ user: { name: app }, delegate_to: other }', []],
    ['stat: { path: /etc/a }', []],
  ])('%s', (task, expected) => expect(effects(task)).toEqual(expected));

  it('may match a name through its unknown parts', () => {
    expect(['php8.2-fpm', 'php-cli'].map((name) => mayBeNamed({ name: 'php*-fpm' }, name))).toEqual([true, false]);
  });
});

describe('what was done before', () => {
  const project = (roles: string) => `
    #- site.yml
    - hosts: all
      roles: [${roles}]
    #- roles/base/defaults/main.yml
    accounts: [app, web]
    #- roles/base/tasks/main.yml
    - user: { name: "{{ item }}" }
      loop: "{{ accounts }}"
    - user: { name: only_el }
      when: ansible_os_family == 'RedHat'
    #- roles/app/tasks/main.yml
    - user: { name: "{{ item }}" }
      loop: [first, second]`;

  it('has the other roles of the play, and the earlier items of the loop', () => {
    const [step] = planOf(project('base, app'), {}, 'roles/app').steps;
    expect(effectsBefore({ step: step!, run: step!.runs[1] }, 'user').map(({ name }) => name)).toEqual(['app', 'web', 'first']);
    expect(gapIn(step!.before)).toBeUndefined();
  });

  it('has a gap after a role that is not in the project', () => {
    const [step] = planOf(project('elsewhere, app'), {}, 'roles/app').steps;
    expect(gapIn(step!.before)?.kind).toBe('include');
  });
});

it('takes the way to a role with the options that a variant has changed', () => {
  const { plans, variants } = analyseFixture(
    `
    #- site.yml
    - hosts: all
      vars: { managed: false }
      roles: [{ role: base, when: managed }, app]
    #- roles/base/tasks/main.yml
    - user: { name: app }
    #- roles/app/tasks/main.yml
    - { debug: , when: managed }`,
    { hosts: ['debian-12'] },
    'roles/app',
  );
  const users = [...plans, ...variants].map(({ steps: [step] }) => effectsBefore({ step: step! }, 'user').map(({ name }) => name));
  expect(users).toEqual([[], ['app']]);
});

it('gives each host its own effects where hosts share arguments with unknown parts', () => {
  const { plans } = analyseFixture('- { command: id, register: r }\n- file: { path: "/{{ ansible_facts.os_family }}/{{ r.stdout }}" }', {
    hosts: ['debian-12', 'rocky-9'],
  });
  expect(plans.map(({ steps }) => effectsOf(steps.at(-1)!)[0]?.name)).toEqual(['/Debian/*', '/RedHat/*']);
});
