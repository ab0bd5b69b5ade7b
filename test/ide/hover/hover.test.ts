import { describe, expect, test } from 'vitest';
import { hoverAt, rawHoverAt } from '../asking';

/** The fixture with the cursor at the first `text` after `#- FILE`. */
const on = (fixture: string, text: string, options = {}) =>
  hoverAt(
    fixture.replace(text.replace('$0', ''), () => (text.includes('$0') ? text : `$0${text}`)),
    options,
  );

const ROLE = `
  #- vars/main.yml
  pkgs:
    conntrack:
      - "{{ ansible_os_family == 'Debian' }}"
      - "{{ ansible_distribution_major_version != '13' }}"
    chrony:
      - "{{ want_ntp }}"
      - "{{ ansible_facts['os_family'] == 'RedHat' or 'time' in group_names }}"
    httpd: []
  #- vars/RedHat.yml
  service: chronyd
  #- defaults/main.yml
  # Whether to keep the clock right.
  want_ntp: false
  service: chrony
  #- tasks/main.yml
  - include_vars: "{{ ansible_os_family }}.yml"
    when: ansible_distribution != 'Ubuntu'
  - name: Install them
    package:
      name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') }}"
      cache_valid_time: "{{ 60 if ansible_pkg_mgr == 'apt' else omit }}"
    when: ansible_pkg_mgr != 'atomic_container'
  - debug:
      msg: "{{ service | upper }}"
  #- vars/Debian.yml
  other: 1`;

describe('a package', () => {
  test('says where it is installed, why not elsewhere, and its other names', () => {
    expect(on(ROLE, 'conntrack:').replace(/Version `.*\n\n/, '')).toBe(
      [
        '`conntrack` is installed on **Debian 12, Ubuntu**',
        '',
        '| Hosts | Why not |',
        '| :-- | :-- |',
        "| Debian 13 | `ansible_distribution_major_version != '13'` is false (`ansible_distribution_major_version` is `'13'`) |",
        "| Fedora CoreOS, Rocky | `ansible_os_family == 'Debian'` is false |",
        '',
        'Called `conntrack-tools` on Fedora CoreOS, Rocky.',
      ].join('\n'),
    );
  });

  test('says what would switch it on, where the task that takes the map allows', () => {
    const text = on(ROLE, 'chrony:\n');
    expect(text).toContain('With `want_ntp: true`, it would be installed on Rocky.');
    expect(text).toContain('With `want_ntp: true` and the host in the group `time`, it would be installed on Debian, Ubuntu.');
  });

  test('warns of a host that lacks it', () => {
    expect(on(ROLE, 'httpd')).toMatch(/"Install them" is skipped[^]*⚠ Not in the default repositories of Debian, Ubuntu: use `apache2`/);
  });

  test('is found in arguments, k=v, variables and commands', () => {
    const guarded = (task: string) =>
      hoverAt(`#- defaults/main.yml\ntools: [git]\n#- tasks/main.yml\n- ${task}\n  when: ansible_distribution == 'Ubuntu'`);
    for (const task of ['apt:\n    name: [zip, $0git]', 'apt: name=zip,g$0it', 'shell: apt-get install -y $0git'])
      expect(guarded(task)).toContain('`git` is installed on **Ubuntu**');
    expect(hoverAt('#- defaults/main.yml\ntools: [$0git]\n#- tasks/main.yml\n- apt: name={{ tools }}')).toMatch(
      /installed on \*\*Debian, Ubuntu\*\*; fails on/,
    );
    expect(hoverAt('- apt: name=git\n- user:\n    name: $0git')).toBe('');
  });

  test('of a structured map gets its reasons too', () => {
    const text = hoverAt(
      '- apt:\n    name: "{{ [] if pkgs else [] }}"\n#- vars/main.yml\npkgs:\n  $0git:\n    groups: [dev]\n    os:\n      families: [Debian]',
    );
    expect(text).toContain('With the host in the group `dev`, it would be installed on Debian, Ubuntu.');
  });

  test('and the map says what each host gets', () => {
    expect(on(ROLE, 'pkgs:')).toMatch(
      /lists 3 packages\n\nInstalled on Debian, Ubuntu, Rocky: `httpd`\.[^]*\| Debian 12, Ubuntu \| `conntrack` \|/,
    );
  });
});

describe('an expression', () => {
  test('has its truth on each host, whichever part is pointed at', () => {
    expect(on(ROLE, "== 'Debian'")).toBe("`ansible_os_family == 'Debian'` is true on **Debian, Ubuntu**, and false elsewhere");
    expect(on(ROLE, "'Debian' }}")).toBe(on(ROLE, "== 'Debian'"));
    expect(on(ROLE, "or 'time'")).toContain("or 'time' in group_names` is true on **Fedora CoreOS, Rocky**");
  });

  test('says what it depends on, and where it fails', () => {
    expect(hoverAt('- command: id\n  register: out\n- ping:\n  when: out.rc $0== 0')).toBe(
      '`out.rc == 0` depends on the result of "command"',
    );
    expect(hoverAt("- ping:\n  when: ansible_selinux.mode $0== 'enforcing'")).toMatch(/\| Debian, Ubuntu \| ✗ .*'mode'/);
  });

  test('of a fact has its meaning and values, in both spellings', () => {
    for (const text of ['ansible_os_family ==', "ansible_facts['os", "['os_$0family']"]) {
      expect(on(ROLE, text)).toMatch(/The family of related[^]*\| Debian, Ubuntu \| `'Debian'` \|/);
    }
  });

  test('of a variable has the definition that wins and those that it overrides', () => {
    const text = on(ROLE, 'service | upper');
    expect(text).toContain("| Fedora CoreOS, Rocky | `'chronyd'` |");
    expect(text).toContain('Set by [vars/RedHat.yml:1](file:///project/vars/RedHat.yml#L1) (include_vars) on Fedora CoreOS, Rocky');
    expect(hoverAt('- debug:\n    msg: "{{ $0a }}"\n  vars: { a: 2 }\n#- defaults/main.yml\na: 1')).toMatch(
      /^`a` is `2` on all hosts[^]*- Set by .*task var.*\n- Overrides \[defaults/,
    );
    expect(on(ROLE, 'want_ntp }}')).toContain('Whether to keep the clock right.');
    expect(on(ROLE, 'service: chrony\n')).toContain('differs by host');
    expect(on(ROLE, 'service: chronyd')).toContain('This definition is not loaded on Debian, Ubuntu.');
  });

  test('of a filter has its doc and its result', () => {
    expect(on(ROLE, 'upper')).toMatch(/^`upper` filter\n\n.+\n\n[^]*`'CHRONYD'`/);
    expect(on(ROLE, "'all')")).toMatch(/^`all` test/);
  });

  test('sees the items of loops, in a task and in a template', () => {
    expect(hoverAt('- debug:\n    msg: "{{ $0item }}"\n  loop: [a, b]')).toContain("`item` is `'a'`, `'b'`");
    const template = (text: string) => hoverAt(`- template: src=a.j2 dest=/a\n  vars: { ports: [80, 443] }\n#- templates/a.j2\n${text}`);
    expect(template('{% for port in ports %}{{ $0port }}{% endfor %}')).toContain('`port` is `80`, `443`');
    expect(template('{% set all = [] %}{% set _ = all.append(1) %}{{ $0all }}')).toContain('depends on the rest of the template');
    expect(template('{% set n = 1 %}{% if x %}{% set n = 2 %}{% endif %}{{ $0n }}')).toContain('depends on');
    expect(template('plain $0text')).toBe('');
  });

  test('of a registered field has its doc', () => {
    expect(hoverAt('- command: id\n  register: out\n- ping:\n  when: out.$0rc == 0')).toContain(
      'The exit status. Registered by "command", at [tasks/main.yml:1]',
    );
  });

  test('is read while half typed', () => {
    expect(hoverAt('- debug:\n    msg: "{{ $0ansible_os_family\n- ping:')).toContain('differs by host');
  });
});

describe('a task', () => {
  test('says where it runs', () => {
    for (const text of ['Install them', 'when: ansible_pkg_mgr'])
      expect(on(ROLE, text)).toMatch(/^"Install them" runs on \*\*Debian, Ubuntu, Rocky\*\*[^]*\| Fedora CoreOS \| `ansible_pkg_mgr/);
  });

  test('says what was assumed, and what is not simulated', () => {
    const site = '#- site.yml\n- hosts: all\n  roles:\n    - { role: a, when: want_a }\n#- roles/a/defaults/main.yml\nwant_a: false';
    expect(hoverAt(`${site}\n#- roles/a/tasks/main.yml\n- name: $0Ping\n  ping:`)).toMatch(
      /runs on \*\*all hosts[^]*Planned with `want_a: true`/,
    );
    expect(hoverAt('#- site.yml\n- hosts: localhost\n  tasks:\n    - name: $0Ping\n      ping:\n- hosts: all')).toContain(
      'is for the controller',
    );
  });

  test('a block, an import and a role say where their conditions hold', () => {
    expect(hoverAt("- $0when: ansible_distribution == 'Ubuntu'\n  block:\n    - ping:\n      when: false")).toContain(
      '"block" applies on **Ubuntu**',
    );
    expect(hoverAt("- import_tasks: a.yml\n  $0when: ansible_distribution == 'Ubuntu'\n#- tasks/a.yml\n- ping:")).toContain(
      'applies on **Ubuntu**',
    );
    expect(
      hoverAt(
        "#- roles/a/tasks/main.yml\n- ping:\n#- site.yml\n- hosts: all\n  roles:\n    - role: a\n      $0when: ansible_distribution == 'Ubuntu'",
      ),
    ).toContain('`when` holds on **Ubuntu**');
  });

  test('its module says what it needs and becomes, and no more beside the Ansible extension', () => {
    expect(on(ROLE, 'package:')).toMatch(
      /Hands its options[^]*Needs: [^]*\| Debian, Ubuntu \| ✓ becomes `apt` \|[^]*\| Fedora CoreOS \| – skipped/,
    );
    expect(on(ROLE, 'package:', { beside: true })).toMatch(/^`package` on each host\n\nNeeds: /);
    expect(hoverAt('- $0apt: name=a')).toContain('| Rocky | ✗ `apt` needs apt, and this host uses dnf |');
    expect(hoverAt('- name: a\n  $0debug: msg=a')).toBe('');
  });

  test('its options have docs, which beside the Ansible extension are left to that', () => {
    expect(hoverAt('- apt: name=a $0state=latest')).toContain('One of');
    expect(hoverAt('- apt: name=a $0state=latest', { beside: true })).toBe('');
    expect(on(ROLE, 'cache_valid_time', { beside: true })).toContain('Taken on Debian, Ubuntu.');
  });

  test('a templated include links the file of each host', () => {
    for (const text of ['include_vars', 'ansible_os_family }}.yml', '}}.y$0ml']) {
      expect(on(ROLE, text)).toMatch(/\| Debian \| \[vars\/Debian.yml\]\(file:[^]*\| Ubuntu \| – skipped/);
    }
  });

  test.each([
    ['until: false\n  $0retries: 30\n  delay: 10', 'at most **5 min**: 31 attempts'],
    ['until: false\n  $0delay: 2', 'at most **6 s**: 4 attempts'],
    ['until: false\n  retries: 4\n  $0delay: "{{ 5 | random + 3 }}"', 'at most **28 s**'],
    ['$0delay: 2', 'does nothing'],
  ])('the total wait of %j', (keywords, expected) => {
    expect(hoverAt(`- command: id\n  ${keywords}`)).toContain(expected);
  });
});

describe('what is not shown', () => {
  test.each([
    '- debug:\n    msg: "{{ $0password }}"\n  no_log: true',
    '- set_fact: { token: "{{ password }}" }\n  no_log: true\n- debug:\n    msg: "{{ $0header }}"\n  vars: { header: "Bearer {{ token }}" }',
    '- set_fact: { token: "{{ password }}" }\n  no_log: true\n- debug:\n    msg: "{{ token | $0lower }}"',
    '- set_fact: { $0token: "{{ password }}" }\n  no_log: true',
    '- command: id\n  loop: ["{{ password }}"]\n  register: out\n  no_log: true\n- debug:\n    msg: "{{ out.results[0].$0item }}"',
    '- set_fact: { token: "{{ password }}" }\n  no_log: true\n- template: src=a.j2 dest=/a\n#- templates/a.j2\n{% set t = token %}{{ $0t }}',
  ])('a value that no_log hides: %j', (tasks) => {
    const text = hoverAt(`#- defaults/main.yml\npassword: hunter2\n#- tasks/main.yml\n${tasks}`);
    expect(text).toContain('hidden by `no_log`');
    expect(text).not.toContain('hunter2');
  });

  test('a vaulted value', () => {
    expect(hoverAt('- debug:\n    msg: "{{ $0key }}"\n#- defaults/main.yml\nkey: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  6162')).toMatch(
      /^`key` depends on a vaulted value/,
    );
  });

  test('Markdown of the user’s', () => {
    const text = rawHoverAt('- name: "$0[x](command:a) <img src=x> **b**"\n  ping:');
    expect(text).toContain('\\[x\\]\\(command:a\\) \\<img src=x\\> \\*\\*b\\*\\*');
    expect(rawHoverAt('- debug:\n    msg: "{{ $0a }}"\n#- defaults/main.yml\n# ![x](http://a/b)\na: "`|[x](y)"')).toMatch(
      /``'`\|\[x\]\(y\)'``[^]*\\!\\\[x/,
    );
  });

  test('anything in YAML that is not Ansible', () => {
    expect(hoverAt('#- compose.yml\n$0services: "{{ a }}"')).toBe('');
  });
});

test('.rolecast.yml explains hosts and rules', () => {
  expect(hoverAt('#- .rolecast.yml\nhosts: [$0rocky-9]')).toContain('| `distribution` | `Rocky` |');
  expect(hoverAt('#- .rolecast.yml\nhosts: [$0rocky-*]')).toContain('`rocky-9`');
  expect(hoverAt('#- .rolecast.yml\nrules:\n  $0yaml-syntax: off')).toMatch(/^`yaml-syntax`\n\n.+/);
});
