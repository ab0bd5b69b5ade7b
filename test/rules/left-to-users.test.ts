import { describe, expect, test } from 'vitest';
import { analyseFixture, rolecast, ROOT } from '../support/project';
import { findingsOf } from './harness';
import { loud, reported } from './reported';

// What a role may expect its users to have provided.

const claims = (role: string) =>
  `#- roles/${role}/meta/main.yml\ngalaxy_info: { platforms: [{ name: EL, versions: [9] }, { name: Debian, versions: [bookworm] }, { name: Ubuntu, versions: [noble] }] }\n`;
const collection = (tasks: string, more = '') =>
  `#- galaxy.yml\nnamespace: a\nname: b\n${claims('app')}#- roles/app/tasks/main.yml\n${tasks}\n${more}`;

test('whoever turns on the use of a program has installed it', async () => {
  const role = (on: boolean) =>
    collection(
      "- ufw: { rule: allow, port: '80' }\n  when: [firewall, ansible_os_family == 'Debian']",
      `#- roles/app/defaults/main.yml\nfirewall: ${on}`,
    );
  expect(await loud(role(true))).toEqual(['missing-requirement']);
  expect(await loud(role(false))).toEqual([]);
});

test('another role of a collection may enable EPEL', async () => {
  const tasks = '- package: { name: htop }';
  expect(await loud(collection(tasks))).toContain('no-such-package');
  const repositories = "#- roles/repos/tasks/main.yml\n- dnf: { name: epel-release }\n  when: ansible_distribution == 'Rocky'";
  expect(await loud(collection(tasks, repositories))).toEqual([]);
});

test("a role's `always` tag promises nothing about the variables of its dependencies", async () => {
  const fixture = collection(
    '- { include_vars: Debian.yml, tags: always }\n- { debug: { msg: "{{ socket }}" }, tags: web }',
    '#- roles/app/vars/Debian.yml\na: 1\n#- roles/base/tasks/main.yml\n- include_vars: Debian.yml\n#- roles/base/vars/Debian.yml\nsocket: b',
  );
  expect(await loud(fixture.replace('galaxy_info:', 'dependencies: [base]\ngalaxy_info:'))).toEqual([]);
});

test('where no playbook orders the roles, another one may install a service', async () => {
  const tasks = "- service: { name: ufw, state: started }\n  when: ansible_os_family == 'Debian'";
  expect(await loud(collection(tasks))).toEqual(['no-such-service']);
  expect(await loud(collection(tasks, '#- roles/firewall/tasks/main.yml\n- apt: { name: ufw }'))).toEqual([]);
});

test('a misnamed vars file is one finding, whatever comes of its fallback', async () => {
  const fixture = collection(
    `- include_vars: "{{ item }}"\n  with_first_found: ["{{ ansible_os_family }}.yml", Debian.yml]
- service: { name: "{{ unit }}", state: started }\n- package: { name: apache2 }`,
    '#- roles/app/vars/Debian.yml\nunit: cron\n#- roles/app/vars/redhat.yml\nunit: crond',
  );
  expect(await loud(fixture)).toEqual(['no-such-package', 'unused-os-file']);
});

test('what the set-up of a role’s tests installs is expected of its users', async () => {
  const tasks = "- service: { name: ufw, state: started }\n  when: ansible_os_family == 'Debian'";
  const scenario = (file: string) => `#- molecule/default/${file}.yml\n- hosts: all\n  tasks: [{ apt: { name: ufw } }]`;
  expect(await loud(collection(tasks, scenario('prepare')))).toEqual([]);
  expect(await loud(collection(tasks, scenario('verify')))).toEqual(['no-such-service']);
});

test('a missing package is one finding with the service of its name', async () => {
  const tasks = '- package: { name: httpd }\n- service: { name: httpd, state: started }';
  expect(await loud(collection(tasks))).toEqual(['no-such-package']);
});

test('a role that claims EL is not held to the ids of RHEL’s repositories', async () => {
  const enable = (id: string) =>
    `- community.general.dnf_config_manager: { name: ${id}, state: enabled }\n  when: ansible_os_family == 'RedHat'`;
  expect([await loud(collection(enable('crb'))), await loud(collection(enable('powertools')))]).toEqual([[], ['no-such-repository']]);
});

test('a missing file whose name does not go by the host gets no advice about hosts', async () => {
  const advice = async (name: string) =>
    (await rolecast(collection(`- template: { src: "{{ item }}", dest: /a }\n  loop: ["${name}"]`), ['check', '.'])).stdout;
  expect(await advice('a.j2')).toContain('Add it, or correct the name');
  expect(await advice('{{ ansible_os_family }}.j2')).toContain('choose the file by something');
});

test('a mapping that is empty for want of an input is the user’s to fill', async () => {
  const role = (fallback: string) =>
    collection('- debug: { msg: "{{ db.indices }}" }', `#- roles/app/defaults/main.yml\ndb: "{{ given | default(${fallback}) }}"`);
  expect([await loud(role('{}')), await loud(role("{'a': 1}"))]).toEqual([[], ['task-fails']]);
});

test('versions that are looked up by the distribution have asked which system it is', async () => {
  const role = (list: string) =>
    collection(
      `- debug: { msg: old }\n  when: ansible_distribution_major_version | int in releases\n  vars: { releases: "{{ ${list} }}" }`,
      '#- roles/app/vars/main.yml\nknown: { Debian: [9, 12], Rocky: [9] }',
    );
  expect(await loud(role('known[ansible_distribution] | default([])'))).toEqual([]);
  expect(await loud(role('known.Debian'))).toEqual(['version-of-other-distribution']);
});

test('a default mapping may leave out a key, but not misspell it', async () => {
  const role = (key: string) => collection(`- debug: { msg: "{{ vpn.${key} }}" }`, '#- roles/app/defaults/main.yml\nvpn: { port: 1194 }');
  expect([await loud(role('ca_crt')), await loud(role('prot'))]).toEqual([[], ['task-fails']]);
});

test('a default that asks for a value is the user’s to fill', async () => {
  const role = (value: string) =>
    collection(`- debug: { msg: "{{ wanted is version('1.5', '>=') }}" }`, `#- roles/app/defaults/main.yml\nwanted: ${value}`);
  expect([await loud(role('CHANGE_ME_IN_GROUP_VARS')), await loud(role('changed'))]).toEqual([[], ['version-not-comparable']]);
});

test('a block may be delegated to a host that the user names', async () => {
  const tasks = '- block: [{ ping: }]\n  delegate_to: "{{ server }}"';
  expect(await loud(collection(tasks, '#- roles/app/defaults/main.yml\nserver: ""'))).toEqual([]);
});

test('a role that is not published may get a filter from its playbooks', async () => {
  const tasks = '- debug: { msg: "{{ 1 | to_ssha }}" }';
  expect([await loud(`#- roles/app/tasks/main.yml\n${tasks}`), await loud(collection(tasks))]).toEqual([[], ['unknown-plugin']]);
  const template = '- template: { src: a.j2, dest: /a }\n#- roles/app/templates/a.j2\n{{ 1 | to_ssha }}';
  expect(await loud(`#- roles/app/tasks/main.yml\n${template}`)).toEqual([]);
});

test('where the systems are guessed, a name of an older release fails on no family', async () => {
  expect(await loud('#- roles/app/tasks/main.yml\n- service: { name: php7.4-fpm, state: restarted }')).toEqual([]);
});

test('a file that another one includes is read', async () => {
  const role = (line: string) =>
    collection(
      `- copy: { content: "${line}", dest: /etc/pam.d/sshd }\n- copy: { content: "auth required pam_unix.so", dest: /etc/pam.d/password-auth }`,
    );
  expect([await loud(role('auth include password-auth')), await loud(role('auth include other'))]).toEqual([[], ['no-such-path']]);
});

test('a deployment’s other playbook may install a library that a role installs too late', async () => {
  const fixture = `#- hosts.ini\ndb1\n#- README.md\nOn Debian 12.\n#- site.yml\n- { hosts: all, roles: [app] }\n#- roles/app/tasks/main.yml
- postgresql_user: { name: a }\n- apt: { name: python3-psycopg2 }\n`;
  expect(await loud(fixture)).toEqual(['missing-requirement']);
  expect(await loud(`${fixture}#- db.yml\n- { hosts: all, tasks: [{ apt: { name: python3-psycopg2 } }] }`)).toEqual([]);
});

test('a blank among a role’s vars is for its caller to fill, until a play calls it so', async () => {
  const role = collection('- include_tasks: "do-{{ verb }}-{{ ansible_system }}.yml"', '#- roles/app/vars/main.yml\nverb: ""\n');
  expect([await loud(role), await loud(`${role}#- site.yml\n- { hosts: all, roles: [app] }`)]).toEqual([[], ['missing-file']]);
});

test('another program’s YAML among the task files is not held to Ansible’s', async () => {
  const role = (task: string) => collection(task, '#- roles/app/tasks/conf/app.yml\nkey: !secret KEY');
  expect(await loud(role(`- debug: { msg: "{{ lookup('template', 'conf/app.yml') }}" }`))).toEqual([]);
  expect(await loud(role('- include_tasks: conf/app.yml'))).toContain('yaml-syntax');
});

test.each(['d([])', 'd'])('an option behind `| %s` is not tried as a boolean', async (filter) => {
  const tasks = `- debug: { msg: "{{ tools | join(',') }} {{ tools.name }}" }\n  when: tools | ${filter}`;
  expect((await rolecast(collection(tasks), ['check', '.', '--ansible', '2.18'])).stdout.match(/\[[a-z-]+\]$/gm)).toEqual([
    '[non-boolean-condition]',
  ]);
});

test('a repository that the set-up of a role’s tests enables is expected of its users', async () => {
  const tasks = '- package: { name: fail2ban }';
  const prepare = '#- molecule/default/prepare.yml\n- hosts: all\n  tasks: [{ dnf: { name: epel-release } }]';
  expect([await loud(collection(tasks)), await loud(collection(tasks, prepare))]).toEqual([['no-such-package'], []]);
});

test('code for a group that has left the inventory may read another that left with it', async () => {
  const play = (
    group: string,
  ) => `#- ansible.cfg\n[defaults]\ninventory = hosts.ini\n#- hosts.ini\n[web]\nweb1\n#- site.yml\n- hosts: all\n  tasks:
    - template: { src: a.j2, dest: /a }\n#- templates/a.j2\n{% if '${group}' in group_names %}{{ groups['cloud_db'] | join(',') }}{% endif %}`;
  expect([await loud(play('cloud')), await loud(play('web'))]).toEqual([[], ['group-may-be-absent']]);
});

test('a package that the host’s own facts choose is not sure to be installed', async () => {
  const tasks = (choice: string) => `- package: { name: "{{ ['git'] + (['python-kmodpy'] if ${choice} else []) }}" }`;
  expect(await loud(collection(tasks('true')))).toContain('no-such-package');
  expect(await loud(collection(tasks('ansible_local.python.old | default(false)')))).toEqual([]);
});

test('a file in a folder that git ignores is the user’s to bring', async () => {
  const fixture = collection('- template: { src: private/site/tunnel.yml, dest: /etc/tunnel }');
  expect(await loud(fixture)).toEqual(['missing-file']);
  expect(await loud(`${fixture}#- .gitignore\n/roles/app/templates/private/`)).toEqual([]);
});

test('a rendered file may be invalid until the user sets what it prints', async () => {
  const role = (domain: string) =>
    collection(
      '- template: { src: a.j2, dest: /etc/a.yml }',
      `#- roles/app/templates/a.j2\nservers:\n  {{ server }}:\n    port: 1\n#- roles/app/defaults/main.yml\ndomain: ${domain}\nserver: "{{ domain }}"`,
    );
  expect(await loud(role('~'))).toEqual([]);
  expect(await loud(role('"@home"'))).toEqual(['invalid-rendered-file']);
});

test('a default that is `omit` waits for the user, in the role’s spec and in what is made of it', async () => {
  const tasks = '- set_fact: { kept: "{{ nodes | list }}" }\n- debug: { msg: "{{ kept | map(attribute=\'ip\') | list }}" }';
  const more = `#- roles/app/defaults/main.yml\nnodes: "{{ cluster_nodes | default(omit) }}"
#- roles/app/meta/argument_specs.yml\nargument_specs: { main: { options: { nodes: { type: list } } } }
#- .rolecast.yml\nansible: '2.18'`;
  expect(await loud(collection(tasks, more))).toEqual([]);
  expect(await loud(collection(tasks, more.replace('omit', '[1]')))).toEqual(['task-fails']);
});

test.each([
  ['bool', 'hint'],
  ['default(true)', 'warning'],
])('a play variable that is itself with `| %s` gets a %s', (filter, severity) => {
  const playbook = `#- site.yml\n- hosts: all\n  vars: { dhcp: "{{ dhcp | ${filter} }}" }\n  tasks: [{ debug: { msg: "{{ dhcp }}" } }]`;
  expect(findingsOf(playbook, { hosts: ['debian-12'], path: 'site.yml' })).toMatchObject([{ rule: 'task-fails', severity }]);
});

test('a file that git ignores from above the playbooks is the user’s to bring', async () => {
  const fixture = `#- .git/HEAD\nref\n#- deploy/site.yml\n- hosts: all\n  roles: [app]\n#- deploy/ansible.cfg\n[defaults]
#- deploy/roles/app/tasks/main.yml\n- include_vars: local/own.yml\n`;
  expect(await loud(fixture)).toEqual(['missing-file']);
  expect(await loud(`${fixture}#- .gitignore\ndeploy/local/own.yml`)).toEqual([]);
});

test('a file that a task has looked for may well be absent', async () => {
  const tasks = (path: string) => `- stat: { path: ${path} }\n  register: found\n- include_vars: local/own.yml\n  when: found.stat.exists`;
  expect(await loud(collection(tasks('/opt/app')))).toEqual(['missing-file']);
  expect(await loud(collection(tasks('local/own.yml')))).toEqual([]);
});

test('a default that falls back to an empty text waits for the user', async () => {
  const role = (value: string) =>
    collection(`- debug: { msg: "{{ ports.split(':')[1] }}" }`, `#- roles/app/defaults/main.yml\nports: "{{ ${value} }}"`);
  expect(await loud(role("site_ports | default('')"))).toEqual([]);
  expect(await loud(role("site_ports | default('80')"))).toEqual(['task-fails']);
});

test('a play’s variable that names itself waits for an extra var, also behind another variable', async () => {
  const play = `#- site.yml\n- hosts: all\n  vars: { user: "{{ user }}" }\n  environment: { OS_USER: "{{ user }}" }\n  tasks:\n    - command: id`;
  expect(await loud(play)).toEqual([]);
});

test('a role that is yet to be installed may bring a handler', async () => {
  const fixture = collection('- copy: { dest: /etc/a, content: a }\n  notify: restart docker');
  const required = '#- requirements.yml\nroles:\n  - name: some.docker\n';
  expect(await loud(fixture)).toEqual(['missing-handler']);
  expect(await loud(fixture + required)).toEqual([]);
  const slip = '#- roles/app/handlers/main.yml\n- name: restart dokcer\n  debug:\n';
  expect(await loud(fixture + required + slip)).toEqual(['missing-handler']);
});

test('a project that gathers the family itself may spell it its own way', async () => {
  const role = (spelling: string) =>
    collection(
      '- debug: { msg: "{{ paths[ansible_os_family] }}" }',
      `#- roles/app/vars/main.yml\npaths: { Debian: a, REDHAT: b }
#- library/small_setup.py\nansible_facts["ansible_os_family"] = "${spelling}" if rpm else "Debian"`,
    );
  expect(await loud(role('REDHAT'))).toEqual([]);
  expect(await loud(role('RedHat'))).not.toEqual([]);
});

test('a collection’s role that never asks for the system is for the family whose modules it uses', async () => {
  const fixture = (more: string) => `#- galaxy.yml\nnamespace: a\nname: b
#- roles/base/tasks/main.yml\n- debug:
#- roles/base/molecule/default/molecule.yml\nplatforms:\n  - name: a\n    image: debian:12
#- roles/connector/tasks/main.yml\n- dnf: { name: git }\n${more}`;
  expect(await loud(fixture(''))).toEqual([]);
  expect(await loud(fixture("- debug:\n  when: ansible_os_family == 'Debian'"))).toEqual(['wrong-module']);
});

test('a missing file whose failure is ignored is not even a hint', async () => {
  const fixture = `- include_vars: own.yml\n  ignore_errors: true\n#- .gitignore\nown.yml`;
  expect(findingsOf(fixture, { hosts: ['debian-12'] })).toEqual([]);
  expect(findingsOf(fixture.replace('true', 'false'), { hosts: ['debian-12'] })).toMatchObject([
    { rule: 'missing-file', severity: 'hint' },
  ]);
});

test('an imported playbook may be absent if it is fetched, chosen or ignored by git', async () => {
  const site = (name: string) => `#- site.yml\n- import_playbook: ${name}\n`;
  expect(await loud(site('web.yml'))).toEqual(['refused-to-start']);
  for (const name of ['acme.site.web', 'acme.site.web.yml', 'vendor/web.yml', '/opt/web.yml', `"{{ extra | default('web.yml') }}"`])
    expect(await loud(site(name))).toEqual([]);
  expect(await loud(`${site('web.yml')}#- .gitignore\nweb.yml`)).toEqual([]);
});

test('an empty mapping that an include goes through is for the user to fill', async () => {
  const role = (users: string) =>
    collection(
      '- { include_tasks: one.yml, with_items: "{{ users }}", loop_control: { loop_var: user } }',
      `#- roles/app/tasks/one.yml\n- debug: { msg: "{{ user.email }}" }\n#- roles/app/defaults/main.yml\nusers: ${users}`,
    );
  expect(await loud(role('[{ name: a }]'))).toEqual(['task-fails']);
  expect(await loud(role('{}'))).toEqual([]);
});

test('a template is the role’s to bring, wherever it is written to, unless its README asks for it', async () => {
  const role = collection('- template: { src: app.j2, dest: "{{ folder }}/app" }', '#- roles/app/defaults/main.yml\nfolder: /etc\n');
  expect(await loud(role)).toEqual(['missing-file']);
  expect(await loud(role.replace('src: app.j2', 'src: "{{ folder }}.j2"'))).toEqual([]);
  expect(await loud(`${role}#- roles/app/README.md\nPut your app.j2 beside the playbook.`)).toEqual([]);
  const included = `${role}#- roles/app/templates/app.j2\n{% include 'own.j2' %}\n`;
  expect(await loud(included)).toHaveLength(1);
  expect(await loud(`${included}#- roles/app/README.rst\nPut your own.j2 beside the playbook.`)).toEqual([]);
});

test('an included template that git ignores is the user’s, unless other systems have theirs', async () => {
  const role = (name: string) =>
    collection(
      '- template: { src: app.j2, dest: /a }',
      `#- .gitignore\nown.j2\nRedHat.j2\n#- roles/app/templates/Debian.j2\na\n#- roles/app/templates/app.j2\n{% include ${name} %}\n`,
    );
  expect([await loud(role("'own.j2'")), await loud(role("ansible_os_family ~ '.j2'"))]).toEqual([[], ['missing-file']]);
});

test('a playbook in the documentation is an example', async () => {
  const playbook = (folder: string) =>
    `#- ansible.cfg\n[defaults]\n#- ${folder}/site.yml\n- { hosts: all, tasks: [{ include_tasks: gone.yml }] }`;
  expect([await loud(playbook('playbooks')), await loud(playbook('docs'))]).toEqual([['missing-file'], []]);
});

describe('after a role that is not installed', () => {
  const site = (tasks: string, more = '') =>
    `#- .rolecast.yml\nhosts: [debian-12, rocky-9]\n#- site.yml\n- { hosts: all, roles: [absent, app] }\n#- roles/app/tasks/main.yml\n${tasks}\n${more}`;
  const loads = '- include_vars: "{{ ansible_os_family }}.yml"\n';
  const files = '#- roles/app/vars/Debian.yml\nports: [1]\n#- roles/app/vars/RedHat.yml\nother: 1';

  test.each([
    ['- debug: { msg: "{{ ports }}" }', ['undefined-on-host']],
    ['- { debug: , loop: "{{ ports }}" }', ['undefined-on-host']],
    ['- { debug: , loop: "{{ ports }}", when: ports is defined }', []],
    ['- debug: { msg: "{{ ports | default([]) }}" }', []],
    ['- include_role: { name: loader }\n- debug: { msg: "{{ ports }}" }', []],
    ['- debug: { msg: "{{ item }}" }', ['misspelt-variable']],
  ])('%s gives %j', async (task, rules) => {
    expect(await loud(site(loads + task, files))).toEqual(rules);
  });

  test('a handler that it may bring is a hint, and only for a near miss', async () => {
    const notifies = async (name: string) => {
      const fixture = site(`- { command: a, notify: ${name} }`, '#- roles/app/handlers/main.yml\n- { name: restart nginx, debug: }');
      return (await reported(fixture)).filter(({ rule }) => rule === 'missing-handler').map(({ severity }) => severity);
    };
    expect([await notifies('restart ngnix'), await notifies('reboot')]).toEqual([['hint'], []]);
  });
});

test('a family whose claimed releases are too old for this Ansible still needs its files', async () => {
  const role = (releases: string) => `#- meta/main.yml
galaxy_info: { platforms: [{ name: EL, versions: [${releases}] }, { name: Debian, versions: [bookworm] }] }
#- tasks/main.yml
- include_vars: "{{ ansible_os_family }}.yml"
- package: { name: apache2 }
#- vars/Debian.yml
port: 1
#- requirements.txt
ansible-core==2.20.1`;
  const severities = async (fixture: string) =>
    (await reported(fixture)).filter(({ rule }) => rule !== 'unmanageable-host').map(({ rule, severity }) => `${severity} ${rule}`);
  expect(await severities(role('7, 8'))).toEqual(['warning missing-file']);
  expect(await severities(role('8, 9'))).toEqual(['error missing-file', 'warning no-such-package']);
});

test.each([
  ['- { debug: , when: probe.stat.exists }', '', ['misread-result']],
  ['- { debug: , when: probe is changed }', '', ['misread-result']],
  ['- { debug: , when: probe is defined and probe.rc == 0 }', '', []],
  ['- { debug: , when: probe.enabled | bool }', '', []],
  ['- { debug: , when: probe.rc == 0 }', '#- roles/other/tasks/main.yml\n- { command: a, register: probe }', []],
  ['- include_tasks: ask.yml\n  vars:\n    into: probe\n- { debug: , when: probe.rc == 0 }', '#- roles/app/tasks/ask.yml\n- ping:', []],
])('a result is no input: %s', async (tasks, more, rules) => {
  expect(await loud(collection(tasks, more))).toEqual(rules);
});

test('a role that nothing calls is made for a loop only if it reads `item` more than once', async () => {
  const [reads, rest] = ['- debug: { msg: "{{ item }}" }\n', '- ping:\n'.repeat(3)];
  expect([await loud(collection(reads + rest)), await loud(collection(reads + reads + rest))]).toEqual([['misspelt-variable'], []]);
});

test('a dependency that is not installed may bring any filter, but hardly a slip of a usual one', async () => {
  const uses = (filter: string, more = '') =>
    loud(collection(`- debug: { msg: "{{ 1 | ${filter} }}" }`, `#- roles/other/meta/main.yml\ndependencies: [absent]\n${more}`));
  expect([await uses('frobnicate'), await uses('defualt(2)')]).toEqual([[], ['unknown-plugin']]);
  expect(await uses('defualt(2)', "#- plugins/filter/own.py\nFILTERS = {'defualt': 1}")).toEqual([]);
});

test('two swapped letters are a slip even in a short word', async () => {
  const reads = (name: string) =>
    loud(collection(`- debug: { msg: "{{ ${name} }}" }`, '#- roles/app/vars/main.yml\napp_dir: a\napp_uid: 1'));
  expect([await reads('app_idr'), await reads('app_gid')]).toEqual([['misspelt-variable'], []]);
});

test('a lone `RedHat` beside a branch for another family is meant as the family', async () => {
  const branches = (other: string) =>
    loud(collection(`- { ping: , when: "${other}" }\n- { ping: , when: "ansible_distribution == 'RedHat'" }`));
  expect(await branches("ansible_os_family == 'Debian'")).toEqual(['relative-left-out']);
  expect(await branches("ansible_os_family == 'RedHat'")).toEqual([]);
});

test.each(['include_vars', 'include_tasks'])('%s of a name that may be undefined looks for no file of that name', (module) => {
  const role = `- { command: 'true', register: probe }
- { set_fact: { chosen: a.yml }, when: probe.rc == 0 }
- { ${module}: '{{ chosen }}', when: probe.rc == 0 }
#- vars/a.yml
a: 1
#- tasks/a.yml
- ping:`;
  const [plan] = analyseFixture(role, { hosts: ['debian-12'] }).plans;
  expect(plan!.steps[2]!.deciding).toMatchObject({ verdict: 'depends', fault: undefined });
});

test('a blank version behind an option is the user’s to fill', () => {
  const role = (wanted: boolean) =>
    `- { debug: , when: [wanted, "old is version('10', '>=')"] }\n#- defaults/main.yml\nwanted: ${wanted}\nold: ""`;
  const said = (wanted: boolean) => findingsOf(role(wanted), { hosts: ['debian-12'] }).map(({ severity, rule }) => `${severity} ${rule}`);
  expect(said(true)).toEqual(['hint version-not-comparable']);
  expect(said(false)).toEqual([]);
});

test('an include that only a variant cannot follow is no gap', async () => {
  const role = `- include_tasks: "v{{ release }}.yml"
- { debug: , when: release | int > 5 }
#- tasks/v1.yml
- ping:
#- defaults/main.yml
release: 1`;
  const { stdout } = await rolecast(role, ['check', '.', '--host', 'debian-12', '--format', 'json']);
  expect(JSON.parse(stdout).coverage.unchecked).toEqual([]);
});

test.each([
  ['item.priv | default(omit)', []],
  ['item.priv', ['removed-from-ansible']],
])('a removed option that is given `%s` of an unknown item gives %j', (value, rules) => {
  const role = `- { postgresql_user: { name: app, priv: "{{ ${value} }}" }, loop: "{{ users }}" }\n#- defaults/main.yml\nusers: []`;
  const serious = findingsOf(role, { hosts: ['debian-12'] }).filter(({ severity }) => severity !== 'hint');
  expect(serious.map(({ rule }) => rule)).toEqual(rules);
});

test('a blank in a file’s name is a hint, and behind an option it is for whoever sets that', () => {
  const role = (isOn: boolean) =>
    `- { include_tasks: "{{ flavour }}.yml", when: extra }\n#- defaults/main.yml\n{ flavour: "", extra: ${isOn} }`;
  expect(findingsOf(role(true), { hosts: ['debian-12'] })).toMatchObject([{ rule: 'missing-file', severity: 'hint' }]);
  expect(findingsOf(role(false), { hosts: ['debian-12'] })).toEqual([]);
});

test('a role’s example may call it by a name that is close to its folder’s', async () => {
  const example = (folder: string, name: string) =>
    `#- ${folder}tasks/main.yml\n- ping:\n#- ${folder}meta/main.yml\n{}\n#- site.yml\n- { hosts: all, roles: [${name}] }`;
  const folder = ROOT.split('/').at(-1)!;
  expect(await loud(example(`roles/${folder}/`, `${folder}s`))).toEqual(['missing-file']);
  expect(await loud(example('', `${folder}s`))).toEqual([]);
});

test.each([
  ['git', 'git: { repo: https://example.org/a.git, dest: /opt/a }'],
  ['unzip', 'unarchive: { src: /tmp/a.zip, dest: /opt, remote_src: true }'],
])('macOS is not missing %s, where the role installs it for other hosts', (tool, task) => {
  const role = `- { apt: { name: ${tool} }, when: "ansible_os_family == 'Debian'" }\n- ${task}`;
  expect(findingsOf(role, { hosts: ['debian-12', 'rocky-9', 'macos-15'] })).toMatchObject([
    { rule: 'missing-requirement', hosts: ['rocky-9'] },
  ]);
});

test('`GenericLinux` does not claim each system', async () => {
  const role = (platform: string) =>
    `- apt: { name: curl }\n#- meta/main.yml\ngalaxy_info: { platforms: [{ name: Debian }, { name: ${platform} }] }`;
  const found = async (platform: string) => (await reported(role(platform))).map(({ rule, severity }) => `${rule} ${severity}`);
  expect([await found('Fedora'), await found('GenericLinux')]).toEqual([['wrong-module error'], ['wrong-module hint']]);
});

test('tasks behind a guard that turns every host away count as not checked', async () => {
  const role = "- assert: { that: ansible_os_family == 'RedHat' }\n- package: { name: no-such }\n- ping:";
  const causes = async (...hosts: string[]) => {
    const { stdout } = await rolecast(role, ['check', '.', '--format', 'json', ...hosts.flatMap((id) => ['--host', id])]);
    return JSON.parse(stdout).coverage.unchecked.map(({ line, cause }) => `${line}: ${cause}`);
  };
  expect(await causes('debian-12')).toEqual(['2: No host reaches 2 tasks, so only the text is checked.']);
  expect(await causes('debian-12', 'rocky-9')).toEqual([]);
});

test('a fault behind an option is left to the user only if it reads a value of theirs', async () => {
  const role = (operand: string) => `
    - assert: { that: app_token | length > 0 }
    - { command: "echo {{ ${operand} + 1 }}", when: app_extra }
    #- defaults/main.yml
    { app_token: '', app_extra: false, app_count: none }`;
  expect([await loud(role('ansible_version.full')), await loud(role('app_count'))]).toEqual([['task-fails'], []]);
});
