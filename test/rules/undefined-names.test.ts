import { describe, expect, test } from 'vitest';
import { missingFile } from '../../server/src/rules/hosts/missing-file';
import { misspeltVariable } from '../../server/src/rules/os-names/misspelt-variable';
import { unknownPlugin } from '../../server/src/rules/os-names/unknown-plugin';
import { invalidStructure } from '../../server/src/rules/syntax/invalid-structure';
import { missingBraces } from '../../server/src/rules/templating/missing-braces';
import { misreadResult } from '../../server/src/rules/templating/misread-result';
import { analyseFixture } from '../support/project';
import { checker } from './harness';
import { defaults, on, renders, shows } from './shapes';

const debian = on('debian-12');
const play = (tasks: string) => `#- site.yml\n- hosts: all\n  tasks:\n    ${tasks.replaceAll('\n', '\n    ')}\n`;
const inPlay = { ...debian, path: 'site.yml' };

describe('a variable', () => {
  const check = checker(misspeltVariable);

  test('may be meant for one that the template binds', () => {
    check(renders('{% for network in [1] %}{{ netowrk }}{% endfor %}'), debian, [{ fixed: '{{ network }}' }]);
    check(renders('{% for network in networks %}{{ network }}{% endfor %}'), debian, []);
  });

  const own = defaults('web_proxy_port: 1\nweb_proxy_log_dir: a\nweb_proxy_db_user: a');

  test('may have the prefix of the role that it was copied from', () => {
    const names = defaults('web9_log_dir: a\nweb9_db_user: a\nweb9_port: 1');
    check(shows('{{ web8_log_dir }}', names), debian, [{ fixed: '{{ web9_log_dir }}' }]);
    check(shows('{{ nginx_log_dir }} {{ vault_db_user }} {{ web8_port }}', names), debian, []);
    check(shows('{{ mail_proxy_log_dir }}', own), debian, [{ fixed: '{{ web_proxy_log_dir }}' }]);
  });

  test('may lack a word', () => {
    const names = defaults('app_max_upload_size: 1\napp_available_externally: a');
    check(shows('{{ app_max_upload }} {{ app_max_upload_size }}', names), debian, [{ at: 'app_max_upload' }]);
    check(shows('{{ app_externally }}', names), debian, [{ fixed: '{{ app_available_externally }}' }]);
    check(shows('{{ app_externally }} {{ app_available_externally }}', names), debian, []);
  });

  test('may have its words in another order', () => {
    const names = defaults('app_log_max_size: 1\napp_a_to_b: 1');
    check(shows('{{ app_max_log_size }} {{ app_b_to_a }}', names), debian, [{ fixed: '{{ app_log_max_size }}' }]);
  });

  test('may be a key of the loop’s item', () => {
    const task = '- user: { name: "{{ login }}" }\n  loop: "{{ accounts }}"\n';
    check(task + defaults('accounts: [{ login: a }]'), debian, [{ fixed: '{{ item.login }}' }]);
    check(task + defaults('accounts: [{ shell: a }]'), debian, []);
    check(`${task + defaults('accounts: [{ login: a }]')}#- tests/test.yml\n- { hosts: all, vars: { login: a } }`, debian, []);
  });

  test('that is optional is not the plural of a task’s own, unless the task loops over it', () => {
    const task = (loop: string) =>
      `- debug: { msg: "{{ mount }}" }\n  when: mounts is defined\n  loop: ${loop}\n  loop_control: { loop_var: mount }`;
    check(task('[1]'), debian, ['mounts']);
    check(task('"{{ mounts }}"'), debian, []);
  });

  test('that a `for` goes through is no slip for its singular', () =>
    check(renders('{% for each in monitor_groups %}{{ each }}{% endfor %}', defaults('monitor_group: a')), debian, []));

  test.each(['loop_control: { loop_var: cluster }', 'register: cluster'])('in a loop’s list is not the task’s own %s', (keyword) =>
    check(`- debug: { msg: "{{ cluster }}" }\n  loop: "{{ clusters | dict2items }}"\n  ${keyword}`, debian, []),
  );

  test.each(['log_dir', 'web_log_dir', 'proxy_log_dir'])('%s lacks the role’s prefix', (name) => {
    check(shows(`{{ ${name} }}`, own), debian, [{ fixed: '{{ web_proxy_log_dir }}' }]);
  });

  test.each(['port', 'web_proxy_user', 'log_dir | default(web_proxy_log_dir)'])('%s is an input beside the role’s own', (text) => {
    check(shows(`{{ ${text} }}`, own), debian, []);
  });

  test('that the README and the tasks agree on has the typo in its default', () => {
    const role = (more: string) => shows('{{ web_modules }}', `${defaults('web_modlues: []')}#- README.md\nweb_modules\n${more}`);
    check(role(''), debian, [{ at: 'web_modlues', fixed: 'web_modules: []' }]);
    check(role(`#- templates/a.j2\n{{ web_modlues }}`), debian, []);
  });

  test('that a task sets has no private relative', () => {
    const after = (set, read) => `- set_fact: { ${set}: a }\n- debug: { msg: '{{ ${read} }}' }`;
    check(after('web_leader', '_web_leader'), debian, [{ fixed: '{{ web_leader }}' }]);
    check(after('_web_leader', 'web_leader'), debian, []);
  });

  test('may have the typo in the prefix of its default', () => {
    const own = defaults('net_manager_port: 1\nnet_manager_user: a\nnet_manater_links: []');
    const role = shows('{{ net_manager_port }} {{ net_manager_user }} {{ net_manager_links }}', `${own}#- README.md\nnet_manager_links\n`);
    check(role, debian, [{ at: 'net_manater_links', fixed: 'net_manager_links: []' }]);
  });

  test('`item` needs a loop that gives it', () => {
    check(play('- debug: { msg: "{{ item }}" }'), inPlay, [{ message: 'the task has no loop', fixed: false }]);
    const named = '- debug: { msg: "{{ item }}" }\n  loop: [1]\n  loop_control: { loop_var: user }';
    check(play(named), inPlay, [{ fixed: '{{ user }}' }]);
  });

  test('`item` may come from a loop around the file or the role', () => {
    check(`${play('- { include_tasks: a.yml, loop: [1] }')}#- a.yml\n${shows('{{ item }}')}`, inPlay, []);
    check(shows('{{ item }}'), debian, []);
    const twice = `- ping:\n- ping:\n- import_tasks: a.yml\n${shows('{{ item }}')}#- tasks/a.yml\n${shows('{{ item }}')}`;
    check(twice, debian, []);
    check(play('- { debug: { msg: "{{ own | default(1) }}" }, vars: { own: "{{ item }}" } }'), inPlay, []);
  });

  test('`item` may come from a playbook that includes the role’s file by its path', () => {
    const role = `#- roles/r/tasks/main.yml\n- ping:\n- ping:\n- ping:\n${shows('{{ item }}')}\n#- ansible.cfg\n#- site.yml\n- hosts: all\n`;
    const alone = { ...debian, path: 'roles/r' };
    check(`${role}  tasks: [{ include_tasks: roles/r/tasks/main.yml, loop: [1] }]`, alone, []);
    check(role, alone, [{ message: 'the task has no loop' }]);
  });

  test('is not the list in which it is sought', () => {
    const list = defaults('backup_remotes: [a]');
    check(shows('{{ backup_remote in backup_remotes }} {{ backup_remote }}', list), debian, []);
    check(shows('{{ backup_remote | length }}', list), debian, ['backup_remote']);
  });
});

describe('a task’s own result', () => {
  const check = checker(misreadResult);

  test.each(['until: result.rc == 0', 'until: result is success', 'changed_when: "\'x\' in result.stdout"'])(
    '%s needs a register',
    (test) => {
      check(`- command: probe\n  ${test}`, debian, [{ at: 'result', message: 'Add `register: result`', fixed: false }]);
      check(`- command: probe\n  register: probed\n  ${test}`, debian, [{ fixed: test.replace('result', 'probed') }]);
      check(`- command: probe\n  register: result\n  ${test}`, debian, []);
    },
  );

  test('that has been given a prefix is offered, unless there are several', () => {
    const probe = (name: string) => `- { command: probe, register: ${name} }\n`;
    const use = '- { ping: , when: gpus.rc == 0 }';
    check(probe('ai_gpus') + use, debian, [{ message: 'Did you mean `ai_gpus`?', fixed: 'when: ai_gpus.rc' }]);
    check(probe('ai_gpus') + probe('_gpus') + use, debian, [{ fixed: 'when: _gpus.rc' }]);
    check(probe('ai_gpus') + probe('old_gpus') + use, debian, [{ message: 'Add `register: gpus`', fixed: false }]);
  });

  test('is what `until` must wait for, though another task’s may decide the rest', () => {
    const second = (test: string) => `- { command: a, register: first }\n- { command: b, register: second, ${test} }`;
    check(second('until: first is success'), debian, [{ message: 'which no retry changes', fixed: 'until: second is success' }]);
    check(second('until: first.rc == 1 or second.rc == 0'), debian, []);
    check(second('changed_when: first is changed'), debian, []);
    check(second('until: same.rc == 0, vars: { same: "{{ second }}" }'), debian, []);
    check('- { import_tasks: a.yml, until: first is success }\n#- tasks/a.yml\n- { command: a, register: first }', debian, []);
  });
});

describe('a module', () => {
  const check = checker(unknownPlugin);

  test.each([
    ['ansible.buildin.command', 'warning', 'ansible.builtin.command'],
    ['comand', 'warning', 'command'],
  ] as const)('%s is misspelt', (module, severity, right) => check(`- ${module}: ls`, debian, [{ severity, fixed: `- ${right}: ls` }]));

  test('that ansible.builtin lacks keeps Ansible from starting', () => {
    const refused = checker(invalidStructure, unknownPlugin);
    const mended = [{ severity: 'error', fixed: '- ansible.builtin.command: ls' }] as const;
    refused('- ansible.builtin.comand: ls', debian, [...mended]);
    refused(`${play('- import_tasks: tasks/a.yml')}#- tasks/a.yml\n- ansible.builtin.comand: ls`, inPlay, [...mended]);
    refused('- ansible.builtin.apk: name=a', debian, []);
    refused('- { ping: , module_defaults: { ansible.builtin.atp: {} } }', debian, [{ severity: 'error', fixed: 'ansible.builtin.apt' }]);
    const [plan] = analyseFixture('- ansible.builtin.comand: ls', debian).plans;
    expect(plan!.problems.map(({ message }) => message)).toEqual([
      'Ansible refuses to start: there is no module `ansible.builtin.comand`. Did you mean `ansible.builtin.command`?',
    ]);
  });

  test.each(['acme.tools.comand', 'apk', 'ansible.legacy.command', 'my_module'])('%s may exist', (module) =>
    check(`- ${module}: name=a`, debian, []),
  );

  test.each(['library/users.py', 'meta/main.yml\ncollections: [acme.tools]', 'requirements.yml\n- name: acme.users'])(
    'may be brought by %j',
    (file) => check(`- users: name=a\n#- ${file}`, debian, []),
  );

  test('is not brought by a role, if two of its letters are swapped', () => {
    check('- pakcage: name=curl\n#- requirements.yml\n- name: acme.users', debian, [{ at: 'pakcage', severity: 'warning' }]);
  });
});

describe('a role', () => {
  const check = checker(missingFile);
  const calling = (name: string, more = '') =>
    `#- site.yml\n- { hosts: all, roles: [${name}] }\n#- roles/common/tasks/main.yml\n- ping:\n${more}`;

  test('that is one letter from one of the project’s is misspelt', () => check(calling('comon'), inPlay, [{ fixed: '[common]' }]));

  test('that is unlike them, or is yet to be installed, may exist', () => {
    check(calling('nginx'), inPlay, []);
    check(calling('commons', '#- requirements.yml\n- name: commons'), inPlay, []);
  });
});

test('a filter that three files use is likely to come from whatever runs Ansible', () => {
  const play = (name) => `#- ${name}.yml\n- hosts: all\n  tasks:\n    - debug: { msg: "{{ 1 | net_ip }}" }\n`;
  const first = { ...debian, path: 'a.yml' };
  checker(unknownPlugin)(`${play('a')}${play('b')}#- README.md\nnet_ip`, first, [{ severity: 'warning' }]);
  checker(unknownPlugin)(play('a') + play('b') + play('c'), first, [{ severity: 'hint' }]);
});

describe('a function', () => {
  const check = checker(unknownPlugin);

  test('of Python is not Jinja’s', () => {
    check(shows('{{ len(ansible_interfaces) }}'), debian, [{ at: 'len', severity: 'error', message: '`| length`' }]);
    check(shows('{{ isinstance(1, 2) }}'), debian, [{ at: 'isinstance', message: 'Python' }]);
    check(renders('{{ int(1) }}'), debian, ['int']);
  });

  test.each([
    shows("{{ range(2) }} {{ lookup('env', 'A') }} {{ dict(a=1) }} {{ now() }}"),
    shows("{{ undef(hint('set it')) }}"),
    renders('{% macro list(a) %}{{ caller() }}{% endmacro %}{{ list(1) }}'),
    renders("{% macro join(a) %}{% endmacro %}{% include 'b.j2' %}\n#- templates/b.j2\n{{ join(1) }}"),
    renders("{{ states('sensor.a') }}"),
  ])('may exist in %s', (fixture) => check(fixture, debian, []));
});

test('a service that runs is not `started`', () => {
  const task = (state: string) => `- service_facts:\n- { ping: , when: "ansible_facts.services['a.service'].state == '${state}'" }`;
  checker(misreadResult)(task('started'), debian, [{ fixed: "== 'running'" }]);
  checker(misreadResult)(task('running'), debian, []);
});

test('`stat` has other words than people expect', () => {
  const task = (key: string) => `- { stat: { path: /a }, register: found }\n- { ping: , when: found.stat.${key} }`;
  checker(misreadResult)(task('present'), debian, [{ fixed: 'found.stat.exists' }]);
  checker(misreadResult)(task('birthtime'), debian, []);
});

describe('a name without braces', () => {
  const check = checker(missingBraces);
  const names = defaults('app_dir: /srv/a\napp_user: app_user\napp_data: true\ndata: /a');

  test('is text', () => {
    check(`- file:\n    path: app_dir\n${names}`, debian, [{ fixed: 'path: "{{ app_dir }}"' }]);
    check('- file: { path: item.dir }\n  loop: [{ dir: /a }]', debian, [{ fixed: '"{{ item.dir }}"' }]);
  });

  test.each([
    'file: { path: /a, owner: app_user }',
    'file: { path: app_data }',
    'file: { path: data }',
    'file: { path: item.txt }\n  loop: [{ dir: /a }]',
    'debug: { var: app_dir }',
    'set_fact: { path: app_dir }',
  ])('may be meant in %s', (task) => check(`- ${task}\n${names}`, debian, []));
});

describe('a keyword of a role’s entry that lacks its colon', () => {
  const check = checker(invalidStructure);
  const site = (entry) => `#- site.yml\n- hosts: all\n  roles:\n    - { role: r, ${entry} }\n#- roles/r/tasks/main.yml\n- ping:`;

  test.each([
    ["when ansible_facts.system == 'Linux'", "when: ansible_facts.system == 'Linux' }"],
    ['tags:web', 'tags: web }'],
    ['tags=web', 'tags: web }'],
  ])('is ignored: %s', (entry, fixed) => check(site(entry), inPlay, [{ severity: 'warning', fixed, changesOtherHosts: true }]));

  test.each(['when: true', 'when_ready: true', 'tags_of_web', '"when it suits": now'])('is not %s', (entry) =>
    check(site(entry), inPlay, []),
  );
});

test('a filter with one dot in its name is of no collection', () => {
  checker(unknownPlugin)(shows('{{ [1] | item.suites }}'), debian, ['item.suites']);
  checker(unknownPlugin)(shows('{{ [1] | list.index(1) }}'), debian, [{ severity: 'error', message: 'before `.index` in parentheses' }]);
  checker(unknownPlugin)(shows('{{ [1] | acme.tools.suites }}'), debian, []);
});
