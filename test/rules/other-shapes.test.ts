import { expect, test } from 'vitest';
import { RULES } from '../../server/src/rules/registry';
import { checker, findingsOf } from './harness';
import { defaults, installs, on, shows, when } from './shapes';

const check = (id: string) => checker(RULES.find((rule) => rule.id === id)!);
const rulesIn = (role: string) => findingsOf(role, both).map(({ rule }) => rule);
const both = on('debian-12', 'rocky-9');

test('a handler that only some hosts have', () => {
  const role = (name: string) =>
    `- copy: { dest: /etc/a, content: a }\n  notify: ${name}\n#- handlers/main.yml\n- name: Restart Debian\n  debug:`;
  check('missing-handler')(role('Restart {{ ansible_os_family }}'), both, [{ hosts: ['rocky-9'] }]);
  check('missing-handler')(`${role('Restart {{ ansible_os_family }}')}\n  listen: Restart RedHat`, both, []);
  check('missing-handler')(role('restart debian'), both, [{ message: 'Write `Restart Debian`' }]);
  check('missing-handler')(role('Reload the proxy'), both, [{ severity: 'error' }]);
});

test('package facts that only some hosts gather', () => {
  const gather = "- package_facts:\n  when: ansible_os_family == 'Debian'\n";
  check('undefined-on-host')(gather + when('ansible_facts.packages.tar[0].version == "1"'), both, [{ hosts: ['rocky-9'] }]);
  check('undefined-on-host')(gather + when('ansible_facts.packages | default({}) | length > 0'), both, []);
  check('undefined-on-host')(gather + when(`[ansible_os_family == 'Debian', "'tar' in ansible_facts.packages"]`), both, []);
});

test('an assert that cannot find a host in its table', () => {
  const role =
    "- assert: { that: 'versions[ansible_os_family] > 0' }\n#- vars/main.yml\nversions: { Debian: 1 }\n#- vars/RedHat.yml\na: 1\n#- vars/Debian.yml\na: 2";
  check('undefined-on-host')(role, both, [{ severity: 'error' }]);
});

test('a program that only some hosts get', () => {
  const role =
    "- apt: { name: unzip }\n  when: ansible_os_family == 'Debian'\n- unarchive: { src: /tmp/a.zip, dest: /opt, remote_src: true }";
  check('missing-requirement')(role, both, [{ hosts: ['rocky-9'] }]);
  check('missing-requirement')(role.replace('a.zip', 'a.tgz'), both, []);
});

test('the one file for a system, beside a fallback', () => {
  const role =
    '- include_vars: "{{ item }}"\n  with_first_found: ["{{ ansible_os_family }}.yml", default.yml]\n#- vars/default.yml\na: 1\n#- vars/redhat.yml\na: 2';
  check('unused-os-file')(role, both, [{ severity: 'warning', message: '`RedHat.yml`' }]);
});

test('an option that matters by keeping a set_fact off is named', () => {
  const role = [
    '- set_fact: { wanted: "2.0" }\n  when: not offline',
    '- debug:\n  when: offline',
    `- debug:\n  when: [strict, "wanted is version('1.0', '>')"]`,
    '#- defaults/main.yml\n{ wanted: latest, offline: false, strict: false }',
  ].join('\n');
  check('version-not-comparable')(role, both, [{ message: 'with `offline: true` and `strict: true`' }]);
});

test('an import whose name needs a fact', () => {
  const role = '- import_tasks: "{{ ansible_os_family }}.yml"\n#- tasks/Debian.yml\n- ping:\n#- tasks/RedHat.yml\n- ping:';
  check('refused-to-start')(role, both, [{ severity: 'error', fixed: 'include_tasks:' }]);
});

test('what ansible-core has removed', () => {
  const include = '- include: a.yml\n#- tasks/a.yml\n- ping:';
  check('removed-from-ansible')(include, both, [{ fixed: 'import_tasks: a.yml' }]);
  check('removed-from-ansible')(include.replace('a.yml', 'a.yml\n  loop: [1]'), both, [{ fixed: 'include_tasks: a.yml' }]);
  check('removed-from-ansible')(include, { ...both, ansible: '2.15' }, []);
  check('removed-from-ansible')('- command: ls\n  args: { warn: false }', both, ['warn']);
});

test('Jinja in k=v text', () => {
  check('unknown-os-name')(`- assert: quiet=true that="ansible_os_family != 'Redhat'"`, both, [
    { fixed: `that="ansible_os_family != 'RedHat'"` },
  ]);
  check('misspelt-fact')('- debug: var=ansible_distrbution', both, [{ at: 'ansible_distrbution', fixed: 'var=ansible_distribution' }]);
});

test('the versions of the kernel and of Python as text', () => {
  check('version-ordered-as-text')(when("ansible_kernel >= '5.6'"), both, [{ hosts: ['rocky-9'] }]);
  check('version-cut-as-text')(shows('{{ ansible_python_version[:3] }}'), both, [{ hosts: ['debian-12'] }]);
});

test('a group that the project counts on is a hint', () => {
  const role = shows("{{ groups['db'] | length }}");
  const scenario = { ...both, groups: ['web'] };
  check('group-may-be-absent')(role, scenario, [{ severity: 'warning' }]);
  check('group-may-be-absent')(role + shows("{{ groups['db'][0] }}"), scenario, [{ severity: 'hint' }]);
});

test('one fault is one finding', () => {
  expect(rulesIn(installs(`  tar:\n    - "{{ ansible_os_family == 'Debian' }}"\n    - "{{ ansible_os_family == 'RedHat' }}"`))).toEqual([
    'package-never-chosen',
  ]);
  const specs = '#- meta/argument_specs.yml\nargument_specs: { main: { options: { backend: { choices: [bridge, overlay] } } } }';
  expect(rulesIn(when("backend == 'hybrid'", defaults('backend: bridge') + specs))).toEqual(['dead-option']);
});

test('a vars file that the project makes at run time is a hint, or nothing if the role itself makes it', () => {
  const role = '- include_vars: urls.yml\n';
  const maker = '#- tasks/fetch.yml\n- get_url:\n    url: https://example.org/a\n    dest: "{{ role_path }}/vars/urls.yml"';
  check('missing-file')(role, both, [{ severity: 'error', message: 'correct the name' }]);
  check('missing-file')(`${role}#- .gitignore\nvars/urls.yml`, both, [{ severity: 'hint' }]);
  check('missing-file')(role + maker, both, []);
  check('missing-file')(role + maker.replace('tasks/fetch', 'playbooks/tasks/fetch'), both, [{ severity: 'hint' }]);
});

test('a floor for all families in an assert is a hint', () => {
  check('version-of-other-distribution')('- assert: { that: ansible_distribution_major_version | int >= 9 }', both, [{ severity: 'hint' }]);
});

test('a version, group or file for another package manager', () => {
  const spec = check('foreign-package-spec');
  const role = (name: string, module = 'package') => `- ${module}:\n    name: "${name}"`;
  spec(role('nginx=1.22.1'), both, [{ hosts: ['rocky-9'], message: 'Write `nginx-1.22.1`' }]);
  spec(role('nginx-1.22.1'), both, [{ hosts: ['debian-12'], message: 'Write `nginx=1.22.1*`' }]);
  spec(role('@Development Tools'), both, [{ hosts: ['debian-12'] }]);
  spec(role('/opt/agent.rpm'), both, [{ hosts: ['debian-12'] }]);
  spec(role('/opt/agent.deb', 'apt'), on('debian-12'), [{ message: 'in `deb`' }]);
  for (const name of ['postgresql-9.6', 'linux-image-6.1.0-13-amd64', 'nginx >= 1.22']) spec(role(name), both, []);
  spec(role('agent-1.2.3', 'apt'), on('debian-12'), []);
});

test('groups under dnf 5, which commands name by id', () => {
  const fedora = on('fedora-42', 'rocky-9');
  check('dnf-feature-gone')('- command: dnf groupinstall -y development-tools', fedora, [{ hosts: ['fedora-42'] }]);
  check('dnf-feature-gone')('- command: dnf group install -y "Development Tools"', fedora, [{ hosts: ['fedora-42'] }]);
  check('dnf-feature-gone')('- command: dnf group install -y development-tools\n- dnf: { name: "@Development Tools" }', fedora, []);
});

test('Debian’s archive on Ubuntu', () => {
  const role = '- apt_repository: { repo: "deb http://deb.debian.org/debian {{ ansible_distribution_release }}-backports main" }';
  check('foreign-repository')(role, on('debian-12', 'ubuntu-24.04'), [{ hosts: ['ubuntu-24.04'] }]);
});

test('a Python that the role chooses', () => {
  const role = (python: string) => `- ping:\n  vars:\n    ansible_python_interpreter: ${python}`;
  expect(rulesIn(role('/usr/bin/python'))).toEqual(['no-such-program']);
  expect(rulesIn(role('/usr/bin/python3'))).toEqual([]);
});

test('what venv, cron and pip need', () => {
  const needs = check('missing-requirement');
  const venv = '- command: python3 -m venv /opt/app';
  needs(`- package: { name: python3-pip }\n${venv}`, both, [{ severity: 'warning', hosts: ['debian-12'] }]);
  needs(venv, both, [{ severity: 'hint' }]);
  needs(`- apt: { name: python3-venv }\n${venv}`, on('debian-12'), []);
  const cron = '- cron: { name: a, job: b }';
  needs(cron, on('amazon-2023', 'rocky-9'), [{ severity: 'warning', hosts: ['amazon-2023'] }]);
  needs(`- package: { name: cronie }\n${cron}`, on('amazon-2023', 'rocky-9'), []);
  needs('- pip: { name: docker }', on('fedora-coreos', 'rocky-9'), [{ hosts: ['fedora-coreos'] }]);
});

test('an option that comes from the environment hides nothing', () => {
  const role = `- package: { name: libselinux-python }\n  when: not lookup('env', 'SLIM') | bool`;
  check('no-such-package')(role, on('rocky-9'), [{ severity: 'warning', changesOtherHosts: true }]);
});

test('a major version in a range', () => {
  check('version-type-mismatch')(when('ansible_distribution_major_version in range(8, 10)'), both, [
    { fixed: 'version | int in range', changesOtherHosts: true },
  ]);
  check('version-type-mismatch')(when('ansible_distribution_major_version | int in range(8, 10)'), both, []);
});

test('a hypervisor in the wrong case', () => {
  check('unknown-os-name')(when("ansible_virtualization_type == 'vmware'"), both, [{ fixed: "'VMware'" }]);
  check('unknown-os-name')(when("ansible_virtualization_type in ['docker', 'lxd', 'wsl', 'hyperv']"), both, []);
});

test('a handler is no easier to reach than the task that notifies it', () => {
  const role = (condition: string) =>
    `- package_facts:\n- command: open-port\n  when: ${condition}\n  notify: r\n#- handlers/main.yml\n- name: r\n  service: { name: ufw, state: restarted }`;
  expect(rulesIn(role(`"'ufw' in ansible_facts.packages"`))).toEqual([]);
  expect(rulesIn(role('true'))).toContain('no-such-service');
});

test('an option that opens one task does not hide another', () => {
  const role = `- apt: { name: ntp }\n  when: [not late, wanted]\n- debug:\n  when: late\n${defaults('{ late: false, wanted: false }')}`;
  check('wrong-module')(role, on('rocky-9'), [{ message: 'with `wanted: true`:' }]);
});

test('a default that asks for itself is the user’s to supply', () => {
  const role = (value: string) => `- debug: { msg: "{{ token }}" }\n${defaults(`token: "{{ ${value} }}"`)}`;
  check('task-fails')(role('token'), both, [{ severity: 'hint' }]);
  check('task-fails')(role('token | lower'), both, [{ severity: 'warning' }]);
});

test('a default that is taken from the same name in capitals', () => {
  check('misspelt-variable')(`- debug: { msg: "{{ app_url }}" }\n${defaults(`app_url: "{{ APP_URL | default('') }}"`)}`, both, []);
});

test('a role that looks whether /usr can be written', () => {
  const role = `- stat: { path: /usr }\n  register: usr\n- file: { path: /usr/libexec/app, state: directory }\n  when: usr.stat.writeable`;
  check('read-only-path')(role, on('fedora-coreos'), []);
  check('read-only-path')(role.replace('path: /usr }', 'path: /srv }'), on('fedora-coreos'), [{ changesOtherHosts: true }]);
});

test.each([
  ['wanted is truthy', '`wanted: true`'],
  ['usual is falsy', '`usual: false`'],
  ['group in group_names', 'the host in the group `web`'],
  ['inventory_hostname in groups.get(group, [])', 'the host in the group `web`'],
])('a task behind %s is checked with %s', (condition, change) => {
  const role = `- apt: { name: tar }\n  when: ${condition}\n${defaults('{ wanted: false, usual: true, group: web }')}`;
  check('wrong-module')(role, on('rocky-9'), [{ message: `with ${change}:` }]);
});

test('an option that ends the run does not hide the tasks after it', () => {
  const role = `- debug:\n  when: dry\n- meta: end_host\n  when: dry\n- apt: { name: tar }\n  when: wanted\n${defaults('{ dry: false, wanted: false }')}`;
  check('wrong-module')(role, on('rocky-9'), [{ message: 'with `wanted: true`:' }]);
});

test('a file that the task’s own condition may rule out is not missed', () => {
  const role = (when: string) => `
    - set_fact: { kind: '' }
    - { set_fact: { kind: ha }, when: "'.HA' in product" }
    - { include_tasks: "{{ kind }}_install.yml", when: ${when} }
    #- tasks/ha_install.yml
    - ping:`;
  expect(rulesIn(role('kind | length > 0'))).toEqual([]);
  check('missing-file')(role('true'), both, [{ message: '`_install.yml`' }]);
});

test('a key that several tasks miss in one map is reported at the first', () => {
  const uses = (key: string) => `- debug: { msg: "{{ image.${key} }}" }\n`;
  check('task-fails')(`${uses('url')}${uses('url')}${uses('sum')}#- vars/main.yml\nimage: { name: a }`, both, [
    { at: 'image.url' },
    { at: 'image.sum' },
  ]);
});

test('an include_vars with no arguments names no file', () => {
  check('task-fails')('- include_vars:\n#- vars/main.yml\na: 1', both, [{ severity: 'error', message: 'names no file' }]);
});

test('a plugin that hands over another module’s filters may bring any', () => {
  const role = (returned: string) =>
    `- debug: { msg: "{{ 1 | enabled_here }}" }\n#- meta/main.yml\ndependencies: []\n#- filter_plugins/own.py
from tools import shared\nclass FilterModule:\n    def filters(self):\n        return ${returned}`;
  check('unknown-plugin')(role('shared.get_filters()'), both, []);
  check('unknown-plugin')(role("{'other': shared.other}"), both, [{ at: 'enabled_here' }]);
});

test('a file of a role that is yet to be installed is not missing, by whatever path', () => {
  const role =
    '- include_vars: "{{ role_path }}/roles/acme.web/vars/main.yml"\n- template: { src: "{{ role_path }}/acme.web/a.j2", dest: /etc/a }';
  check('missing-file')(role, both, [{ message: '`main.yml`' }, { message: '`a.j2`' }]);
  check('missing-file')(`${role}\n#- requirements.yml\n- src: acme.web`, both, []);
});

test('a checkout’s plugins serve the playbooks in its folders', () => {
  const rules = (plugins: string) => {
    const playbook = `#- jobs/db/site.yml\n- hosts: all\n  tasks:\n    - postgresql_query: { queries: [a] }\n    - debug:\n      with_pairs_of: [a]`;
    return findingsOf(playbook + plugins, { ...both, path: 'jobs/db/site.yml' }).flatMap(({ rule, severity }) =>
      severity === 'hint' ? [] : rule,
    );
  };
  expect(rules('')).toEqual(['rejected-option', 'task-fails']);
  expect(rules('\n#- library/postgresql_query.py\npass\n#- lib/lookup_plugins/pairs_of.py\npass')).toEqual([]);
});

test('a module of the project’s own may give a fact another name', () => {
  const role = (family: string) =>
    `- ping:\n  when: ansible_os_family == 'SUSE'\n#- library/quick_setup\necho '{"ansible_facts": {"ansible_os_family": "${family}"}}'`;
  check('unknown-os-name')(role('SUSE'), both, []);
  check('unknown-os-name')(role('Debian'), both, [{ at: "'SUSE'" }]);
});

test('a variable that a CI job hands over is no misspelt fact', () => {
  const role = (key: string) =>
    `- debug: { msg: "{{ ansible_kernels | default('') }}" }\n#- ci/jobs.yml\n- job: { ${key}: { ansible_kernels: a } }`;
  check('misspelt-fact')(role('vars'), both, []);
  check('misspelt-fact')(role('labels'), both, [{ at: 'ansible_kernels' }]);
});

test('a function that a loop calls is no option of the user’s', () => {
  check('missing-file')('- { include_tasks: disk.yml, loop: "{{ range(2) | list }}" }', both, [{ severity: 'error' }]);
});

test('a variable that hides a function is named as the cause', () => {
  const role = `- debug: { msg: "{{ query('items', [1]) }}" }\n#- vars/main.yml\nquery: select 1`;
  check('task-fails')(role, both, [{ severity: 'error', message: 'the variable query hides the function' }]);
});
