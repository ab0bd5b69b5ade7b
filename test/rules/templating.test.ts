import { describe, test } from 'vitest';
import { bracesInCondition } from '../../server/src/rules/templating/braces-in-condition';
import { deadOption } from '../../server/src/rules/templating/dead-option';
import { taskFails } from '../../server/src/rules/hosts/task-fails';
import { groupMayBeAbsent } from '../../server/src/rules/templating/group-may-be-absent';
import { hostvarsAsCluster } from '../../server/src/rules/templating/hostvars-as-cluster';
import { lookupAsList } from '../../server/src/rules/templating/lookup-as-list';
import { loopedResult } from '../../server/src/rules/templating/looped-result';
import { mappingAsList } from '../../server/src/rules/templating/mapping-as-list';
import { membershipByGroups } from '../../server/src/rules/templating/membership-by-groups';
import { nonBooleanCondition } from '../../server/src/rules/templating/non-boolean-condition';
import { skippedResult } from '../../server/src/rules/templating/skipped-result';
import { checker } from './harness';
import { defaults, on, renders, shows, when } from './shapes';

const two = on('debian-12', 'rocky-9');
const old = { ...two, ansible: '2.16' };
const loops = (over: string, rest = '', keyword = 'loop') => shows('{{ item }}', `  ${keyword}: "{{ ${over} }}"\n${rest}`);

describe('lookup-as-list', () => {
  const check = checker(lookupAsList);

  test.each([
    shows("{{ groups['all'] | intersect(lookup('inventory_hostnames', 'a')) }}"),
    shows("{{ lookup('ansible.builtin.fileglob', '*.conf') | map('basename') | list }}"),
    shows("{{ lookup('fileglob', '*.conf') | length > 2 }}"),
    shows("{{ lookup('lines', 'ls')[0] }}"),
    loops("lookup('fileglob', '*.conf')"),
    loops("lookup('sequence', 'end=3')", '', 'with_items'),
    loops("lookup('dict', one)", defaults('one: { a: 1 }')),
    loops('files', defaults(`files: "{{ lookup('fileglob', '*.conf') }}"`)),
    renders("{% for host in lookup('inventory_hostnames', 'a') %}{{ host }}{% endfor %}"),
  ])('finds it in %s', (role) => {
    check(role, two, [{ severity: 'warning', message: '`query`', fixed: 'query(' }]);
  });

  test.each([
    loops("lookup('fileglob', '*.conf', wantlist=true)"),
    loops("lookup('fileglob', '*.conf').split(',')"),
    loops("lookup('vars', 'items_of')"),
    when("lookup('fileglob', '*.conf') | length > 0"),
    shows("{{ lookup('env', 'HOME') | length }}"),
  ])('is quiet on %s', (role) => {
    check(role, two, []);
  });
});

describe('mapping-as-list', () => {
  const check = checker(mappingAsList);
  const users = defaults('users:\n  ann: { admin: true }');

  test.each([
    [shows("{{ hostvars | map(attribute='ansible_host') | list }}"), "groups['all'] | map('extract', hostvars) | map"],
    [shows("{{ hostvars | rejectattr('value.a', 'defined') | list }}"), 'hostvars | dict2items |'],
    [shows("{{ groups['web'] | selectattr('primary', 'defined') | list }}"), "groups['web'] | map('extract', hostvars) |"],
    [shows("{{ users | selectattr('admin') | list }}", users), 'users.values() |'],
    [shows("{{ ansible_facts.services | selectattr('state', 'eq', 'running') | list }}"), 'services.values()'],
    [shows("{{ hostvars | dict2items | selectattr('a', 'defined') | list }}"), "'value.a'"],
    [loops('users', users), 'users | dict2items'],
  ])('mends %s', (role, fixed) => {
    check(role, two, [{ severity: 'error', fixed }]);
  });

  test.each([
    shows("{{ hostvars.values() | selectattr('a', 'defined') | list }}"),
    shows("{{ users | map('upper') | list }}", users),
    loops('users | list', users),
    shows("{{ users | selectattr('admin') | list }}", defaults('users: {}')),
  ])('is quiet on %s', (role) => {
    check(role, two, []);
  });
});

describe('hostvars-as-cluster', () => {
  const check = checker(hostvarsAsCluster);

  test.each(['{{ hostvars | length }}', '{% for host in hostvars %}{{ host }}{% endfor %}', '{{ hostvars.keys() | list }}'])(
    'is a hint on %s',
    (text) => {
      check(shows(text), two, [{ at: 'hostvars', severity: 'hint' }]);
    },
  );

  test('is quiet where hostvars is only looked into', () => {
    check(shows("{{ groups.a | map('extract', hostvars) | list }} {{ hostvars['a'].keys() }}"), two, []);
  });
});

describe('membership-by-groups', () => {
  const check = checker(membershipByGroups);
  const workers = { ...two, groups: ['workers'] };

  test('offers the group that was meant', () => {
    const role = `${when("inventory_hostname not in groups['master']")}#- hosts.ini\n[masters]\na`;
    check(role, { ...two, inventory: '/project/hosts.ini' }, [{ fixed: "groups['masters']", safe: false }]);
  });

  test('is a warning only with a reason', () => {
    const role = when('inventory_hostname not in groups.reflectors and true');
    check(role, workers, [{ severity: 'warning', fixed: "when: ('reflectors' not in group_names) and true", safe: false }]);
    check(role, two, [{ severity: 'hint', message: 'group_names' }]);
    check(role, { ...two, groups: ['reflectors'] }, [{ severity: 'hint' }]);
    check(`${role}#- hosts.ini\n[workers]\na`, { ...two, inventory: '/project/hosts.ini' }, [
      { severity: 'warning', message: 'The inventory has no group' },
    ]);
  });

  test.each([
    "groups['a'] is defined and inventory_hostname in groups['a']",
    '\n    - "\'a\' in groups"\n    - inventory_hostname in groups.a',
  ])('sees the guard in %s', (condition) => {
    check(when(condition), workers, [{ severity: 'hint', message: 'works only behind the test' }]);
  });

  test.each([
    "inventory_hostname in groups['a'] | default([])",
    "inventory_hostname in groups.get('a', [])",
    'inventory_hostname in groups.all',
  ])('is quiet on %s', (condition) => {
    check(when(condition), workers, []);
  });
});

describe('group-may-be-absent', () => {
  const check = checker(groupMayBeAbsent);

  test.each([loops('groups.reflectors'), renders("{% for host in groups['reflectors'] %}a{% endfor %}")])(
    'needs a reason in %s',
    (role) => {
      check(role, { ...two, groups: ['workers'] }, [{ severity: 'warning', fixed: "groups.get('reflectors', [])" }]);
      check(role, two, []);
    },
  );

  test('takes a group whose first host is used to exist, unless the inventory lacks it', () => {
    const role = shows("{{ groups['masters'][0] }}", '#- hosts.ini\n[workers]\na');
    check(role, { ...two, groups: ['workers'] }, []);
    check(role, { ...two, inventory: '/project/hosts.ini' }, [{ fixed: false }]);
  });

  test.each(['groups', 'group_names'])('blames the name where a result is registered as `%s`', (name) => {
    const role = `- { command: id -Gn, register: ${name} }\n- debug: { msg: "{{ ${name}.stdout }}" }\n#- hosts.ini\n[workers]\na`;
    checker(groupMayBeAbsent, taskFails)(role, { ...two, inventory: '/project/hosts.ini' }, [
      { severity: 'error', message: `\`${name}\` is Ansible’s own, and hides` },
    ]);
  });

  test('blames the name too where the results of a loop are taken for a group’s hosts', () => {
    const role = `- { command: id, register: groups, loop: [1] }\n${shows("{{ groups.results | map(attribute='stdout') | list }}")}`;
    checker(mappingAsList)(role, two, [{ message: '`groups` is Ansible’s own, and hides', fixed: false }]);
  });

  test('is a hint where another inventory of the project has the group', () => {
    const files = '#- ansible.cfg\n[defaults]\ninventory = hosts.ini\n#- hosts.ini\n[workers]\na\n#- inventory/gpu.ini\n[masters]\nb';
    const role = shows("{{ groups['masters'][0] }}", files);
    check(role, two, [{ severity: 'hint' }]);
    check(role, { ...two, inventory: '/project/hosts.ini' }, [{ severity: 'warning' }]);
  });
});

describe('looped-result', () => {
  const check = checker(loopedResult);
  const looped = '- command: ask\n  loop: [1, 2]\n  register: answer\n  changed_when: answer.rc == 0\n';

  test('finds the output only outside the loop', () => {
    check(looped + when('answer.rc == 0') + when('answer.results[0].rc == 0'), two, [{ at: 'answer.rc', severity: 'warning' }]);
  });
});

describe('skipped-result', () => {
  const check = checker(skippedResult);
  const registers = (condition: string, more = '') => `- name: Ask\n  command: ask\n  register: answer\n  when: ${condition}\n${more}`;
  const onRedHat = registers("ansible_os_family == 'RedHat'");

  test.each([
    [when('answer.rc == 0'), 'answer is not skipped'],
    [when("answer is defined and 'a' in answer.stdout"), 'answer is not skipped'],
    [when('(answer.rc == 0) or forced'), '(answer is not skipped and answer.rc == 0) or forced'],
    [loops('answer.stdout_lines'), 'answer.stdout_lines | default([])'],
    [renders('{{ answer.stdout }}'), "answer.stdout | default('')"],
  ])('finds it in %s', (reader, fixed) => {
    check(onRedHat + reader, two, [{ severity: 'error', hosts: ['debian-12'], message: '"Ask" is skipped', fixed }]);
  });

  test('offers no condition for a delegate, which is read before it', () => {
    const reader = '- ping:\n  delegate_to: "{{ answer.stdout }}"';
    check(onRedHat + reader, two, [{ hosts: ['debian-12'], message: 'reads `delegate_to` before `when`', fixed: false }]);
  });

  test('explains a result that a skipped task replaces', () => {
    check(registers("ansible_os_family == 'Debian'") + onRedHat + shows('{{ answer.stdout }}'), two, [
      { hosts: ['debian-12'], message: 'replaces', fixed: false },
    ]);
  });

  test('is softer where only an option skips it', () => {
    check(registers('wanted') + shows('{{ answer.stdout }}', defaults('wanted: false')), two, [{ severity: 'warning' }]);
    check(registers('nic is not none') + shows('{{ answer.stdout }}', defaults('nic:')), two, [{ severity: 'hint' }]);
  });

  test('finds a skipped item', () => {
    check(registers("ansible_os_family == 'RedHat'", '  loop: [1]\n') + shows('{{ item.stdout }}', '  loop: "{{ answer.results }}"'), two, [
      { hosts: ['debian-12'] },
    ]);
  });

  test('warns where only a real run skips it', () => {
    const maybe = `- stat: { path: /opt/a }\n  register: found\n${registers('found.stat.exists')}`;
    check(maybe + shows('{{ answer.stdout }}'), two, [{ severity: 'warning', message: 'whenever `found.stat.exists` is false' }]);
    check(maybe + shows('{{ answer.stdout }}', '  when: found.stat.exists'), two, []);
    check(maybe + when("not found.stat.exists or answer.stdout == 'a'"), two, []);
    check(maybe + shows('{{ answer.stdout }}', '  when: answer is changed'), two, []);
  });

  test.each([when('answer is not skipped and answer.rc == 0'), when('answer.rc | default(1) == 0'), when('answer.changed')])(
    'is quiet on %s',
    (reader) => {
      check(onRedHat + reader, two, []);
    },
  );
});

describe('non-boolean-condition', () => {
  const check = checker(nonBooleanCondition);
  const asked = '- command: ask\n  register: answer\n';

  test.each([
    ['bool', []],
    ['str', []],
    ['int', [{ message: 'is a number' }]],
  ])('goes by the type that SOPS notes for a value: %s', (type, expected) => {
    check(when('secret', defaults(`secret: ENC[AES256_GCM,data:ab,iv:cd,tag:ef,type:${type}]`)), { hosts: ['debian-12'] }, expected);
  });

  test.each([
    [when('names | length', defaults('names: [a]')), 'names | length > 0'],
    [when('proxy is defined and proxy', defaults("proxy: ''")), 'and proxy is truthy'],
    [when('enabled', defaults("enabled: 'yes'")), 'enabled | bool'],
    [when("ansible_distribution | regex_search('^Deb')"), "('^Deb') is truthy"],
    [asked + when('answer.stdout'), 'answer.stdout is truthy'],
    [asked + '- command: other\n  failed_when: answer.rc', 'answer.rc is truthy'],
    ['- assert:\n    that: ansible_distribution', 'is truthy'],
    [when("names and ansible_system == 'Linux'", defaults('names: []')), 'names is truthy and'],
  ])('mends %s', (role, fixed) => {
    // Text that Ansible now refuses may say `false`.
    check(role, two, [{ severity: 'error', fixed, safe: /names|\.rc/.test(fixed) }]);
    check(role, old, [{ severity: 'hint', fixed, safe: !fixed.includes('bool') }]);
  });

  test('warns of text that says false under the older versions', () => {
    const role = when('enabled', defaults(`enabled: "{% if ansible_os_family == 'RedHat' %}true{% else %}false{% endif %}"`));
    check(role, old, [{ severity: 'warning', hosts: ['debian-12'], fixed: 'enabled | bool' }]);
    check(when(`'"a == 1"'`), old, [{ severity: 'warning' }]);
  });

  test('does not take a flag in text for its truth', () => {
    const sets = `${asked}- set_fact: wanted=false\n- set_fact: wanted=true\n  when: answer.rc == 0\n`;
    check(sets + when('wanted'), two, [{ fixed: 'wanted | bool' }]);
  });

  test('finds a constant', () => {
    check(when('1'), two, [{ at: '1', severity: 'error' }]);
  });

  test.each([
    when("ansible_selinux and ansible_selinux.status == 'enabled'"),
    when('some_input'),
    when('not names', defaults('names: []')),
    when('flag', defaults('flag: false')),
    asked + when('answer.changed'),
    when('"{{ test }}"', defaults('test: 1 == 1')),
    when('(names and true) or false', defaults('names: []')),
  ])('is quiet on %s', (role) => {
    check(role, two, []);
  });

  test('explains a task that waits for its whole result', () => {
    const role = '- { wait_for: { port: 22 }, register: answer, until: answer }';
    checker(nonBooleanCondition, taskFails)(role, two, [{ at: 'answer', message: '`answer` is a mapping' }]);
  });

  test.each([two, old])('does not mend a test that binds to the end of a joined text by making it always true', (scenario) => {
    check(when(`role_path ~ '/' ~ 'a' is file`), scenario, [
      { fixed: "(role_path ~ '/' ~ 'a') is file", safe: false, changesOtherHosts: true },
    ]);
  });
});

describe('braces-in-condition', () => {
  const check = checker(bracesInCondition);
  const known = defaults('count: 1\nname_of: a\nnames: [a]');

  test.each([
    ['count == {{ count + 1 }}', 'count == (count + 1)'],
    [`"'{{ name_of }}' in {{ names }}"`, 'name_of | string in names'],
  ])('mends %s', (condition, fixed) => {
    check(when(condition, known), two, [{ severity: 'error', fixed }]);
    check(when(condition, known), old, [{ severity: 'hint' }]);
  });

  test.each([
    [`"'{{ ansible_os_family }}' == 'Debian'"`, "ansible_os_family | string == 'Debian'"],
    ['"{{ ansible_distribution_major_version | int }} > 7"', '(ansible_distribution_major_version | int) > 7'],
  ])('%s fails before 2.19 too, since it prints a fact', (condition, fixed) =>
    check(when(condition), old, [{ severity: 'error', message: 'does not trust the text of', fixed }]),
  );

  test('has no fix that would not parse', () =>
    check(when('"{{ name_of }}:{{ count }} in names"', known), two, [{ severity: 'error', fixed: false }]));

  const printsFact = `"'{{ ansible_os_family }}' == 'Debian'"`;

  test.each([
    ['ansible==2.9.27', false],
    ['ansible-core==2.14.11', false],
    ['ansible-core==2.14.12', true],
    ['ansible-core>=2.14,<2.15.7', false],
    ['ansible-core<=2.15.7', true],
    ['ansible-core==2.16.0', false],
    ['ansible-core~=2.16.0', true],
    ['ansible-core<2.16', true],
    ['ansible-core==2.17.0', true],
    ['ansible==8.0.0', true],
  ])('under %s, braces that print a fact fail: %s', (pin, fails) =>
    check(when(printsFact, `#- requirements.txt\n${pin}`), two, fails ? [{ severity: 'error' }] : []),
  );

  test('follows the patch release that the user names', () => {
    check(when(printsFact), { ...two, ansible: '2.15.2' }, []);
    check(when(printsFact), { ...two, ansible: '2.15.7' }, [{ severity: 'error' }]);
  });

  test.each(['"{{ count == 1 }}"', "name_of == '{{ name_of }}'"])('leaves %s alone', (condition) => {
    check(when(condition, known), two, []);
  });
});

describe('dead-option', () => {
  const check = checker(deadOption);
  const spec = `${defaults('mode: a')}#- meta/argument_specs.yml\nargument_specs:\n  main:\n    options:\n      mode: { choices: [a, bridge] }`;

  test('reads argument_specs', () => {
    check(when("mode in ['a', 'gone']", spec), two, [{ at: "'gone'", severity: 'hint' }]);
    check(when("mode == 'brigde'", spec), two, [{ severity: 'warning', fixed: "'bridge'" }]);
    check(when("mode != 'bridge'", spec), two, []);
  });

  test("reads the role's own guard", () => {
    check(`- fail:\n  when: mode not in modes\n${when("mode == 'gone'", defaults('mode: a\nmodes: [a, b]'))}`, two, ["'gone'"]);
  });

  test('ignores a guard that holds only sometimes', () => {
    check(`- assert: { that: "mode in ['a']" }\n  when: strict\n${when("mode == 'b'", defaults('mode: a\nstrict: true'))}`, two, []);
  });
});

test('a quoted condition in parentheses keeps just those', () =>
  checker(nonBooleanCondition)('- ping:\n  when: true and ("1 in [1]")', on('debian-12'), [{ fixed: 'true and (1 in [1])\n' }]));
