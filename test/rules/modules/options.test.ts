import { describe, expect, test } from 'vitest';
import { rejectedOption } from '../../../server/src/rules/modules/rejected-option';
import { deprecatedInAnsible, removedFromAnsible } from '../../../server/src/rules/modules/removed-from-ansible';
import { checker, findingsOf } from '../harness';

const both = { hosts: ['debian-12', 'rocky-9'] };
const under = (ansible) => ({ ...both, ansible });
const requiring = (name, version) => `\n#- requirements.yml\ncollections:\n  - { name: ${name}, version: "${version}" }`;

describe('rejected-option', () => {
  const check = checker(rejectedOption);

  test.each([
    ['service: { name: a, state: running }', { at: 'running', fixed: 'state: started', safe: true }],
    ['service: { name: a, state: stop }', { fixed: 'state: stopped', safe: false }],
    ['service: name=a enable=yes', { at: 'enable', fixed: 'enabled=yes', safe: false }],
    ['file: { path: /a, state: "dierctory" }', { fixed: 'state: "directory"' }],
    ['file: { path: /a, state: present }', { message: 'It takes `absent`, `directory`', fixed: false }],
    ['systemd: { name: a, enabled: started }', { message: 'boolean' }],
    ['copy: { src: a, dest: /a, notify: b }', { at: 'notify', message: 'keyword of the task' }],
    ['template: { src: a, dest: /a, state: present }\n#- templates/a\nb', { at: 'state' }],
    ['ansible.posix.sysctl: { name: a, values: 1 }', { message: 'Did you mean `value`?' }],
    ['ufw: { rule: allowed }', { at: 'allowed' }],
    ['dnf: { name: a, cache_valid_time: 1 }\n  when: ansible_os_family == "RedHat"', { at: 'cache_valid_time' }],
  ])('%s', (task, expected) => {
    const severity = task.startsWith('ufw') ? undefined : 'error';
    check(`- ${task}`, both, [{ severity, hosts: [], changesOtherHosts: true, ...expected }]);
  });

  test.each([
    'service: { name: a, state: started, daemon_reload: true, use: systemd }',
    'file: { dest: /a, attr: i }',
    'apt: { upgrade: yes, update-cache: "on" }',
    'deb822_repository: { name: a, types: "deb,deb-src" }',
    'stat: { path: /a, get_md5: "{{ omit }}" }',
    'service: { name: a, state: "{{ wanted }}" }',
    'set_fact: { anything: 1 }',
    'acme.tools.service: { state: running }',
    'service: { state: running }\n#- library/service.py\n',
    `community.general.ufw: { brand_new: 1 }${requiring('community.general', '>=99.0.0')}`,
  ])('accepts %s', (task) => void check(`- ${task}`, { hosts: ['debian-12'] }, []));

  test('judges a value that depends on the host', () => {
    const state = `{{ 'running' if ansible_os_family == 'Debian' else 'started' }}`;
    check(`- service: { name: a, state: "${state}" }`, both, [{ hosts: ['debian-12'], severity: 'error', fixed: false }]);
  });

  test('knows an option that was given the prefix of a module', () => {
    check('- user: { name: a, ansible.builtin.shell: /bin/sh }', both, [{ fixed: 'name: a, shell: /bin/sh' }]);
  });

  test('finds a misspelt option whose value is a template, which may omit it', () => {
    const task = (option: string) => `- file: { path: /a, ${option}: "{{ who | default(omit) }}" }`;
    check(task('owenr'), both, [{ severity: 'warning', message: 'wherever it has a value', fixed: 'owner:', changesOtherHosts: true }]);
    check(task('brand_new'), both, []);
  });

  test('judges what module_defaults adds', () => {
    check('- service: { name: a }\n  module_defaults: { service: { enable: true } }', both, [{ message: '`enable`' }]);
  });

  test('is a warning where the task is not reached, or the collection may have grown', () => {
    check('- { service: { name: a, state: running }, when: false }', both, [{ severity: 'warning' }]);
    check('- ufw: { brand_new: 1 }', both, [{ severity: 'warning' }]);
    check(`- ufw: { brand_new: 1 }${requiring('community.general', '9.0.0')}`, both, [{ severity: 'error' }]);
  });

  test('knows when an option came', () => {
    const task = '- pip: { name: a, break_system_packages: true }';
    check(task, under('2.16'), [{ message: 'before ansible-core 2.17' }]);
    check(task, under('2.17'), []);
    check(`${task}\n  when: ansible_version.minor >= 17`, under('2.16'), []);
    const user = '- community.postgresql.postgresql_user: { name: a, configuration: {} }';
    check(user, under('2.15'), []);
    check(user + requiring('community.postgresql', '>=3.0.0,<3.5.0'), both, [{ message: 'before community.postgresql 3.5' }]);
  });
});

describe('removed-from-ansible', () => {
  const check = checker(removedFromAnsible);
  const user = '- postgresql_user: { name: a, priv: ALL }';

  test('takes a collection’s version from requirements.yml, or else from Ansible’s', () => {
    check(user, under('2.20'), [{ at: 'priv', severity: 'warning', message: /community.postgresql 4.*postgresql_privs/ }]);
    check(user, under('2.18'), []);
    check(user + requiring('community.postgresql', '<4.0.0'), under('2.20'), []);
    check(user + requiring('community.postgresql', '>=4.1.0'), under('2.18'), [{ severity: 'error' }]);
  });

  test('finds plugins in ansible.cfg, tasks and Jinja', () => {
    const config = '- ping:\n#- ansible.cfg\n[defaults]\nstdout_callback = yaml';
    check(config, under('2.20'), [{ at: 'stdout_callback = yaml', message: 'callback_result_format' }]);
    check(config, under('2.19'), []);
    check('- community.docker.docker_compose: { project_src: /a }', under('2.18'), [{ message: 'docker_compose_v2' }]);
    check(`- debug: { msg: "{{ lookup('community.general.manifold', 'a') }}" }`, under('2.20'), [{ message: 'lookup' }]);
  });

  test('finds a setting that is no longer read', () => {
    const config = '- ping:\n#- ansible.cfg\n[defaults]\ncallback_whitelist = timer';
    check(config, both, [{ severity: 'warning', message: 'callbacks_enabled' }]);
    check(config, under('2.14'), []);
    check(`${config}\ncallbacks_enabled = timer`, both, []);
  });

  test('is an error where no supported version has it', () => {
    check('- command: ls\n  args: { warn: false }', both, [{ at: 'warn', severity: 'error' }]);
  });
});

test('a deprecation is said once, to those who name a version', () => {
  const tasks = '- postgresql_db: { name: a, host: b }\n- postgresql_db: { name: c, host: b }';
  const hints = (scenario) => findingsOf(tasks, scenario).filter(({ rule }) => rule === deprecatedInAnsible.id);
  expect(hints(both)).toEqual([]);
  expect(hints(under('2.20')).map(({ message }) => message)).toEqual([expect.stringContaining('`login_host`')]);
});

test('`validate` needs the place of the new file', () => {
  const task = (command: string) => `- copy: { content: a, dest: /a, validate: "${command}" }\n#- defaults/main.yml\ncheck: visudo -cf %s`;
  const validates = checker(rejectedOption);
  for (const command of ['visudo -c', 'visudo -cf {{ role_name }}'])
    validates(task(command), { hosts: ['debian-12'] }, [{ severity: 'error' }]);
  for (const command of ['visudo -cf %s', '{{ check }}', '']) validates(task(command), { hosts: ['debian-12'] }, []);
});
