import { describe, expect, test } from 'vitest';
import { completeAt } from '../asking';

const DEFAULTS = `
#- defaults/main.yml
ntp_package: chrony
port: 80
site: { name: shop, root: /srv, 'log-level': info, items: 3 }
users: [{ login: ada, shell: sh }, { login: bob, uid: 7 }]
#- vars/main.yml
pkgs:
  ntp:
    - "{{ ntp_package == 'ntp' }}"
    - "{{ 'time_servers' in group_names }}"
#- tasks/main.yml`;

const when = (condition: string, options = {}) =>
  completeAt(`${DEFAULTS}\n- ping:\n  when: ${condition}\n- debug:\n    msg: "done"`, options);

describe('values to compare with', () => {
  test('are those of the hosts first, each with the hosts that match', () => {
    const { labels, item } = when("ansible_os_family == '$0'");
    expect(labels.slice(0, 2)).toEqual(['Debian', 'RedHat']);
    expect([item('Debian').detail, item('Suse').detail]).toEqual(['Debian, Ubuntu', 'not among your hosts']);
    expect(labels).not.toContain('Ubuntu');
  });

  test.each([
    ["ansible_distribution == 'op$0'", 'openEuler', "ansible_distribution == 'openEuler'"],
    ["ansible_distribution == 'Ro$0", 'Rocky', "ansible_distribution == 'Rocky'"],
    ["ansible_distribution == 'Ro$0 and x == 'y'", 'Rocky', "ansible_distribution == 'Rocky' and x == 'y'"],
    ['ansible_facts.distribution == "De$0vuan"', 'Debian', 'ansible_facts.distribution == "Debian"'],
    ["ansible_facts['distribution'] != $0", "'Rocky'", "ansible_facts['distribution'] != 'Rocky'"],
    ['ansible_distribution in $0', "['Rocky']", "ansible_distribution in ['Rocky']"],
    ["ansible_distribution in ['Debian', '$0']", 'Rocky', "ansible_distribution in ['Debian', 'Rocky']"],
    ["ansible_distribution | lower == '$0'", 'openeuler', "ansible_distribution | lower == 'openeuler'"],
    ['ansible_distribution_major_version | int >= $0', '12', 'ansible_distribution_major_version | int >= 12'],
    ["ansible_distribution_version is version('$0', '>=')", '24.04', "ansible_distribution_version is version('24.04', '>=')"],
    ["ansible_distribution_version is version('9', '$0')", '>=', "ansible_distribution_version is version('9', '>=')"],
    ["ansible_selinux.status == '$0'", 'enabled', "ansible_selinux.status == 'enabled'"],
    ["'ansible_os_family == $0'", "'Debian'", `'ansible_os_family == "Debian"'`],
    ["'ansible_os_family == ''$0'''", 'Debian', "'ansible_os_family == ''Debian'''"],
    ['"ansible_os_family == \\"$0"', 'Debian', '"ansible_os_family == \\"Debian\\""'],
  ])('in %s', (typed, label, result) => {
    expect(when(typed).accept(label)).toBe(`when: ${result}`);
  });

  test('leave out what the list has', () => {
    expect(when("ansible_distribution in ['Debian', '$0']").labels).not.toContain('Debian');
  });

  test('follow the conditions before them', () => {
    for (const before of ["ansible_distribution == 'Rocky' and ", "\n    - ansible_distribution == 'Rocky'\n    - "]) {
      expect(when(`${before}ansible_distribution_major_version == '$0'`).labels[0]).toBe('9');
    }
    expect(when("ansible_distribution == 'Debian' and ansible_distribution_release == '$0'").labels.slice(0, 2)).toEqual([
      'bookworm',
      'trixie',
    ]);
  });

  test('include a release of the project’s own', () => {
    const config = '#- .rolecast.yml\nhosts: [rocky-9, next]\ncustom_hosts:\n  next: { like: debian-13, version: "14" }';
    const { item } = completeAt(`${config}\n#- tasks/main.yml\n- ping:\n  when: ansible_distribution_major_version == '$0'`, {
      hosts: undefined,
    });
    expect(item('14').rank).toBe(0);
  });

  test('of a variable are its own, those that the project compares it with, and not what is half typed', () => {
    expect(when("ntp_package == 'n$0'").labels).toEqual(['chrony', 'ntp']);
  });

  test('of an option are its choices', () => {
    const spec = '#- meta/argument_specs.yml\nargument_specs:\n  main:\n    options:\n      mode: { choices: [fast, safe] }';
    expect(completeAt(`${spec}\n#- tasks/main.yml\n- ping:\n  when: mode == '$0'`).labels).toEqual(['fast', 'safe']);
  });
});

describe('groups', () => {
  const project = (line: string) =>
    completeAt(`
    #- site.yml
    - hosts: web:&staging
      roles: [app]
    #- inventory/hosts.ini
    [db]
    one
    #- inventory/group_vars/cache.yml
    size: 1
    #- roles/app/tasks/main.yml
    - ping:
      when: groups['etcd'] | length > 1
    - ping:
      when: ${line}`);

  test('come from inventories, plays and conditions', () => {
    expect(project(`"'we$0' in group_names"`).labels.sort()).toEqual(['cache', 'db', 'etcd', 'staging', 'web']);
  });

  test.each([
    ['inventory_hostname in groups.$0', 'db', 'inventory_hostname in groups.db'],
    ['inventory_hostname in groups[$0]', "'db'", "inventory_hostname in groups['db']"],
    ["group_names | intersect(['$0'])", 'db', "group_names | intersect(['db'])"],
    [`"'$0'"`, 'db', `"'db' in group_names"`],
    ['$0', 'in group db', `"'db' in group_names"`],
  ])('in %s', (typed, label, result) => {
    expect(project(typed).accept(label)).toBe(`when: ${result}`);
  });
});

describe('names', () => {
  test('in a condition begin with the facts that tell systems apart, in the spelling of the file, and come in both', () => {
    const { labels } = when("ansible_pkg_mgr == 'apt' and $0");
    expect(labels[0]).toBe('ansible_os_family');
    expect(labels).toEqual(expect.arrayContaining(['ansible_facts.os_family', 'port', 'group_names', 'lookup']));
    expect(when('$0').labels[0]).toBe("ansible_facts['os_family']");
  });

  test('have their values as docs', () => {
    expect(when('po$0').item('port').doc!()).toMatch(/`port` is `80` on all hosts[^]*defaults\/main.yml:2/);
  });

  test('include a loop variable only in the loop', () => {
    expect(completeAt('- debug:\n    msg: "{{ $0 }}"\n  loop: [1]\n  loop_control: { loop_var: n }').labels[0]).toBe('n');
    expect(when('$0').labels).not.toContain('item');
  });

  test('are not offered in plain text, comments or task names', () => {
    for (const fixture of ['- debug:\n    msg: "a$0 {{ b }}"', '- ping:\n  # ans$0', '- name: Ins$0\n  ping:', '- ping:\n  when: a # b$0'])
      expect(completeAt(fixture).labels).toEqual([]);
  });

  test('work in k=v, block scalars and open quotes', () => {
    expect(completeAt(`${DEFAULTS}\n- file: path=/a mode={{ po$0 }} state=file`).accept('port')).toBe(
      '- file: path=/a mode={{ port }} state=file',
    );
    expect(completeAt(`${DEFAULTS}\n- ping:\n  when: >-\n    true and\n    site.$0`).accept('root')).toBe('site.root');
    expect(completeAt(`${DEFAULTS}\n- debug:\n    msg: "{{ site.r$0\n- debug:\n    msg: "b"`).accept('root')).toBe('msg: "{{ site.root');
  });
});

describe('keys', () => {
  test('come from evaluating what stands before the dot', () => {
    const { labels, accept } = when('site.$0');
    expect(labels.slice(0, 2)).toEqual(['name', 'root']);
    expect([accept('log-level'), accept('items')]).toEqual(["when: site['log-level']", "when: site['items']"]);
    expect(when('(users | first).$0').labels).not.toContain('uid');
    expect(when('site.name.$0').accept('startswith()')).toBe('when: site.name.startswith()');
  });

  test('say which hosts have them', () => {
    expect(when('ansible_facts.selinux.$0').item('mode').detail).toMatch(/^on .*Rocky/);
    expect(when("ansible_facts['$0']").labels[0]).toBe('os_family');
    expect(when('ansible_default_ipv4.$0').labels).toContain('address');
  });

  test('of the items of a loop, and in selectattr and map', () => {
    const keys = ['login', 'shell', 'uid'];
    expect(completeAt(`${DEFAULTS}\n- debug:\n    msg: "{{ item.$0 }}"\n  loop: "{{ users }}"`).labels.slice(0, 3)).toEqual(keys);
    expect(when("users | selectattr('$0')").labels).toEqual(keys);
    expect(when("users | map(attribute='$0')").labels).toEqual(keys);
  });

  test('of a registered result are its module’s', () => {
    const after = (task: string, use: string) => completeAt(`- ${task}\n  register: out\n- ping:\n  ${use}`).labels;
    expect(after('command: id', 'when: out.$0')).toEqual(expect.arrayContaining(['rc', 'stdout_lines', 'changed']));
    expect(after('command: id', 'when: out.$0')).not.toContain('stat');
    expect(after('stat: path=/a', 'when: out.stat.$0')).toContain('exists');
    expect(after('command: id\n  loop: [1]', 'when: out.$0')).not.toContain('rc');
    expect(after('command: id\n  loop: [1]', 'when: item.$0\n  loop: "{{ out.results }}"')).toEqual(expect.arrayContaining(['rc', 'item']));
    expect(completeAt('- command: id\n  register: out\n  until: $0').labels[0]).toBe('out');
  });

  test('of what no_log hides are not given away', () => {
    const secret = '- set_fact: { login: { hunter2: 1 }, token: hunter2 }\n  no_log: true\n- ping:\n  when: ';
    for (const typed of ['login.$0', "token == '$0'", '$0'])
      expect(JSON.stringify(completeAt(secret + typed).items.map((each) => [each, each.doc?.()]))).not.toContain('hunter2');
  });
});

describe('filters, tests and lookups', () => {
  test('are ranked by the type of their input', () => {
    expect([when('users | $0').labels[0], when('site | $0').labels[0], when('port is $0').labels[0]]).toEqual([
      'length',
      'dict2items',
      'defined',
    ]);
    expect(when('users | $0').labels).not.toContain('port');
  });

  test.each([
    ['port | def$0', 'default', 'port | default()'],
    ['port | def$0(1)', 'default', 'port | default(1)'],
    ['port | ansible.builtin.bo$0', 'bool', 'port | ansible.builtin.bool'],
    ['port is not ver$0', 'version', "port is not version('', '>=')"],
    ["lookup('$0')", 'env', "lookup('env')"],
    ["users | selectattr('uid', '$0')", 'defined', "users | selectattr('uid', 'defined')"],
    ['port is defined an$0', 'and', 'port is defined and'],
  ])('in %s', (typed, label, result) => {
    expect(when(typed).accept(label)).toBe(`when: ${result}`);
  });
});

describe('whole conditions', () => {
  test('say where they hold', () => {
    const { accept, item } = when("ansible_pkg_mgr == 'apt' and $0");
    expect(accept('Debian 13 and later')).toBe(
      "when: ansible_pkg_mgr == 'apt' and ansible_distribution == 'Debian' and ansible_distribution_major_version | int >= 13",
    );
    expect(item('not on ostree').doc!()).toContain('True on Debian, Ubuntu, Rocky.');
  });

  test('get parentheses after not, and are not offered for a value', () => {
    expect(when('not $0').accept('Debian 13 and later')).toMatch(/not \(.*\)$/);
    expect(when('port == $0').labels).not.toContain('not on ostree');
  });
});

describe('a template', () => {
  const template = (text: string) =>
    completeAt(`${DEFAULTS}\n- template: src=a.j2 dest=/a\n  vars: { local: 1 }\n#- templates/a.j2\n${text}`);

  test('sees the variables of its task, and its own', () => {
    expect(template('{% set n = 1 %}{{ $0 }}').labels).toEqual(expect.arrayContaining(['local', 'n', 'template_host']));
    expect(template('{% for user in users %}\n{{ user.$0').labels.slice(0, 3)).toEqual(['login', 'shell', 'uid']);
    expect(template('{% for user in users %}{% endfor %}{{ $0 }}').labels).not.toContain('user');
  });

  test('has statements and conditions, and nothing in its text', () => {
    expect(template('{% end$0 %}').accept('endif')).toBe('{% endif %}');
    expect(template("{% if ansible_os_family == '$0' %}{% endif %}").labels[0]).toBe('Debian');
    expect([template('po$0').labels, template('{# po$0 #}').labels]).toEqual([[], []]);
  });
});

test.each([
  [' ', 'port == $0', true],
  [' ', 'port $0', false],
  ['.', 'site.$0', true],
  ['.', 'port == 1.$0', false],
  ['|', 'port |$0', true],
  ['|', '|$0', false],
  ["'", "ansible_os_family == '$0'", true],
  ["'", "ansible_os_family == 'Debian'$0", false],
  ['[', 'ansible_facts[$0]', true],
  ['=', 'port ==$0', false],
])('typing %j in %s opens the list: %s', (trigger, typed, opens) => {
  expect(when(typed, { trigger }).labels.length > 0).toBe(opens);
});
