import { describe, expect, test } from 'vitest';
import { completeAt } from '../asking';

const CONSUMER = `#- tasks/main.yml\n- package:\n    name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') }}"`;
const inMap = (text: string, options = {}) =>
  completeAt(`${CONSUMER}\n#- vars/main.yml\npkgs:\n  curl:\n    - "{{ ansible_os_family == 'Debian' }}"\n${text}\n  zip: []`, options);

describe('a map of conditions', () => {
  test.each([
    ['- $0', 'RedHat family', `- "{{ ansible_os_family == 'RedHat' }}"`],
    ['- ansible_dis$0', 'ansible_distribution', '- "{{ ansible_distribution }}"'],
    ['- "$0"', 'RedHat family', `- "{{ ansible_os_family == 'RedHat' }}"`],
    ['- "Red$0', 'RedHat family', `- "{{ ansible_os_family == 'RedHat' }}"`],
    ["- '$0'", 'RedHat family', `- '{{ ansible_os_family == "RedHat" }}'`],
    ['- "{{ $0 }}"', 'RedHat family', `- "{{ ansible_os_family == 'RedHat' }}"`],
    [`- "{{ ansible_distribution == '$0`, 'Rocky', `- "{{ ansible_distribution == 'Rocky'`],
    ['- "{{ $0}}', 'RedHat family', `- "{{ ansible_os_family == 'RedHat' }}"`],
  ])('takes a condition in %s', (typed, label, result) => {
    expect(inMap(`  git:\n    ${typed}`).accept(label)).toBe(result);
  });

  test('opens at a dash, with the condition under which the package exists first', () => {
    const { labels, accept } = inMap('  httpd:\n    - $0', { trigger: ' ' });
    expect(accept(labels[0]!)).toBe(`- "{{ ansible_os_family == 'RedHat' }}"`);
    expect(completeAt('- ping:\n- $0', { trigger: ' ' }).labels).toEqual([]);
  });

  test('leaves the cursor inside the braces', () => {
    expect(inMap('  git:\n    - $0').item('ansible_distribution').text).toBe('"{{ ansible_distribution$0 }}"');
  });

  test('takes the names of packages, each with the hosts that have it, but not those that it has', () => {
    const { accept, item } = inMap('  apa$0');
    expect([accept('apache2'), item('apache2').detail]).toEqual(['apache2:\n  - ', 'Debian, Ubuntu']);
    expect(item('apache2').doc!()).toContain('`httpd` on');
    expect(inMap('  conn$0: []').accept('conntrack')).toBe('conntrack: []');
    expect(inMap('  cur$0').labels).not.toContain('curl');
  });

  test('is known by its use while it is empty', () => {
    expect(completeAt(`${CONSUMER}\n#- vars/main.yml\npkgs:\n  rsy$0`).accept('rsync')).toBe('rsync: []');
  });
});

describe('a structured map', () => {
  const entry = (text: string) =>
    completeAt(
      `#- tasks/main.yml\n- ping:\n  when: "'db' in group_names"\n#- vars/main.yml\npkgs:\n  curl:\n    os:\n      families: [Debian]\n  git:\n${text}`,
    );

  test.each([
    ['    $0', ['os', 'groups', 'enabled']],
    ['    groups: [db]\n    $0', ['os', 'enabled']],
    ['    os:\n      $0', ['families', 'distributions']],
    ['    os:\n      distributions:\n        Debian:\n          $0', ['major_versions', 'versions', 'releases']],
    ['    groups: [$0]', ['db']],
  ])('offers in %j', (typed, labels) => {
    expect(entry(typed).labels).toEqual(labels);
  });

  test.each([
    ['    os:\n      families: [Debian, $0', 'RedHat', 'families: [Debian, RedHat'],
    ['    os:\n      distributions:\n        Ro$0', 'Rocky', 'Rocky: {}'],
    ['    os:\n      distributions:\n        Debian:\n          major_versions:\n            - $0', '12', '- "12"'],
    ['    os:\n      distributions:\n        Debian: { releases: ["$0"] }', 'trixie', 'Debian: { releases: ["trixie"] }'],
    ['    enabled: $0', 'group_names', 'enabled: "{{ group_names }}"'],
  ])('completes %j', (typed, label, result) => {
    expect(entry(typed).accept(label)).toBe(result);
  });
});

describe('package names', () => {
  test('are those of the hosts where the task acts', () => {
    expect(completeAt('- apt:\n    name: conntr$0').labels).toEqual(['conntrack', 'conntrackd']);
    expect(completeAt("- package:\n    name:\n      - conntr$0\n  when: ansible_os_family == 'RedHat'").labels).toEqual([
      'conntrack-tools',
    ]);
  });

  test('are those of the hosts that load the vars file', () => {
    const { labels } = completeAt(
      '- include_vars: "{{ ansible_os_family }}.yml"\n#- vars/RedHat.yml\nweb_packages: [httpd]\n#- vars/Debian.yml\nweb_packages:\n  - conntr$0',
    );
    expect(labels).toEqual(['conntrack', 'conntrackd']);
  });

  test('work in k=v and in a loop, and not for other modules', () => {
    expect(completeAt('- apt: name=curl,rsy$0 state=present').accept('rsync')).toBe('- apt: name=curl,rsync state=present');
    expect(completeAt('- apt:\n    name: "{{ item }}"\n  loop:\n    - rsy$0').accept('rsync')).toBe('- rsync');
    expect(completeAt('- user:\n    name: rsy$0').labels).toEqual([]);
  });
});

describe('options', () => {
  test('are those that the task lacks', () => {
    const { accept, labels } = completeAt('- apt:\n    pkg: curl\n    upd$0\n  become: true');
    expect(accept('update_cache')).toBe('update_cache: ');
    expect(labels).not.toContain('name');
    expect(completeAt('- apt: name=curl sta$0').accept('state')).toBe('- apt: name=curl state=');
    expect(completeAt('- apt: name=curl state=$0').accept('latest')).toBe('- apt: name=curl state=latest');
  });

  test('of package say which hosts take them, which is all that is said beside the Ansible extension', () => {
    const { item, labels } = completeAt('- package:\n    name: a\n    $0', { beside: true });
    expect(item('cache_valid_time').detail).toBe('on Debian, Ubuntu');
    expect(labels).not.toContain('state');
    expect(completeAt('- apt:\n    $0', { beside: true }).labels).toEqual([]);
    expect(completeAt('- apt:\n    state: $0', { beside: true }).labels).toEqual([]);
  });
});

describe('files, roles and handlers', () => {
  const PROJECT = `
#- ansible.cfg
[defaults]
#- vars/common.yml
a: 1
#- other.yml
- hosts: db
#- roles/db/tasks/main.yml
- ping:
#- roles/db/tasks/backup.yml
- ping:
#- roles/app/tasks/setup/Debian.yml
- ping:
#- roles/app/vars/Debian.yml
a: 1
#- roles/app/templates/app.conf.j2
a
#- roles/app/defaults/main.yml
app_mode: fast
#- roles/app/handlers/main.yml
- name: Restart app
  ping:
  when: app_mode == 'safe'
#- roles/app/tasks/main.yml
- ping:`;

  test.each([
    ['- include_tasks: $0', ['setup/Debian.yml']],
    ['- ansible.builtin.import_tasks:\n    file: "se$0"', ['setup/Debian.yml']],
    ['- include_vars: $0', ['Debian.yml']],
    ['- template: src=$0 dest=/a', ['app.conf.j2']],
    ['- include_role:\n    name: $0', ['app', 'db']],
    ['- include_role:\n    name: db\n    tasks_from: $0', ['backup.yml', 'main.yml']],
    ['- ping:\n  notify: Restart a$0', ['Restart app']],
    ['#- roles/app/meta/main.yml\ndependencies:\n  - role: $0', ['db']],
    ['#- site.yml\n- hosts: all\n  roles:\n    - $0', ['app', 'db']],
    ['#- site.yml\n- hosts: all\n  vars_files: [$0]', ['vars/common.yml']],
    ['#- site.yml\n- import_playbook: $0', ['other.yml']],
    ['#- site.yml\n- hosts: all:!$0', ['db', 'all']],
    ['#- site.yml\n- hosts: all\n  roles: [app]\n  vars:\n    app$0', ['app_mode']],
    ['#- site.yml\n- hosts: all\n  roles: [app]\n#- group_vars/all.yml\napp_mode: $0', ['safe']],
  ])('in %j', (typed, labels) => {
    expect(completeAt(`${PROJECT}\n${typed}`).labels).toEqual(labels);
  });
});

test('a new task can be a whole one for each family', () => {
  expect(completeAt('- ping:\n- inst$0').accept('install per family')).toBe(
    [
      '- name: Install packages on Debian',
      '  ansible.builtin.apt:',
      '    name: ',
      '    state: present',
      "  when: ansible_facts['os_family'] == 'Debian'",
      '',
      '- name: Install packages on RedHat',
      '  ansible.builtin.dnf:',
      '    name: ',
      '    state: present',
      "  when: ansible_facts['os_family'] == 'RedHat'",
    ].join('\n'),
  );
});

describe('.rolecast.yml', () => {
  const config = (text: string) => completeAt(`#- .rolecast.yml\n${text}`);

  test.each([
    ['hosts: [rocky-9, deb$0]', 'debian-12', 'hosts: [rocky-9, debian-12]'],
    ['hosts:\n  - $0', 'debian-*', '- debian-*'],
    ['custom_hosts:\n  next:\n    like: $0', 'rocky-9', 'like: rocky-9'],
    ['cus$0', 'custom_hosts', 'custom_hosts:\n  '],
    ['hos$0', 'hosts', 'hosts: []'],
    ['custom_hosts:\n  fedora-45:\n    li$0', 'like', 'like: '],
    ['ansible: $0', '2.20', 'ansible: "2.20"'],
    ['rules:\n  yaml$0', 'yaml-syntax', 'yaml-syntax: '],
    ['rules:\n  yaml-syntax: $0', 'off', 'yaml-syntax: off'],
    ['scenarios:\n  a:\n    sel$0', 'selinux', 'selinux: '],
  ])('completes %j', (typed, label, result) => {
    expect(config(typed).accept(label)).toBe(result);
  });
});

test('YAML that is not Ansible gets nothing', () => {
  expect(completeAt('#- compose.yml\nservices:\n  a: "{{ $0 }}"').labels).toEqual([]);
  expect(completeAt('- ping:\n#- files/a.yml\nkey: "{{ $0 }}"').labels).toEqual([]);
  expect(completeAt('#- site.yml\n- hosts: all\n#- chart/templates/a.yaml\nkey: {{ $0 }}').labels).toEqual([]);
});
