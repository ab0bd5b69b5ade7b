import { describe, expect, test } from 'vitest';
import { noSuchPackage } from '../../../server/src/rules/names/no-such-package';
import { checker } from '../harness';

const check = checker(noSuchPackage);
const both = { hosts: ['debian-12', 'rocky-9'] };
const rocky = { hosts: ['rocky-9'] };
const debians = { hosts: ['debian-12', 'debian-13'] };

describe('finds', () => {
  test('another family’s name, and chooses by host', () => {
    check('- package: { name: [git, apache2] }', both, [
      { at: 'apache2', hosts: ['rocky-9'], severity: 'warning', message: 'Use `httpd`', fixed: `"{{ 'httpd' if`, safe: false },
    ]);
  });

  test('the place of a name that a task has stored again under the same variable', () => {
    const tasks = '- set_fact: { tools: "{{ tools | flatten }}" }\n- apt: { name: "{{ tools }}" }';
    check(`${tasks}\n#- defaults/main.yml\ntools: [git, [software-properties-common]]`, debians, [{ at: 'software-properties-common' }]);
  });

  test('a removal that an index shows, as an error', () => {
    check('- apt: name=software-properties-common state=latest', debians, [
      {
        at: 'software-properties-common',
        severity: 'error',
        message: 'removed in Debian 13',
        fixed: "when: not (ansible_facts['distribution'] == 'Debian' and ansible_facts['distribution_major_version'] | int >= 13)",
      },
    ]);
  });

  test('the vars file that has the name, and mends a spelling', () => {
    const [finding] = check(
      `
      - include_vars: "{{ ansible_os_family }}.yml"
      - package: { name: "{{ yaml_package }}" }
      #- vars/RedHat.yml
      yaml_package: python3-pyyaml
      #- vars/Suse.yml
      yaml_package: "python3-pyyaml" # for Helm`,
      { hosts: ['rocky-9', 'opensuse-leap-15.6'], ansible: '2.16' },
      [{ fixed: '"python3-PyYAML" # for Helm', safe: false }],
    );
    expect([finding!.location.file.path.split('/').at(-1), finding!.related.length]).toEqual(['Suse.yml', 1]);
  });

  test('the host’s own row of a table', () => {
    check(
      `
      - package: { name: "{{ names[ansible_os_family] }}" }
      #- vars/main.yml
      names:
        Debian: [git, libssl-dev]
        RedHat: [git, libssl-dev]`,
      both,
      [{ fixed: 'Debian: [git, libssl-dev]\n  RedHat: [git, openssl-devel]' }],
    );
  });

  test('a name in an expression, a loop, a command, and with a version', () => {
    check(`- package: { name: "{{ 'httpd' if ansible_distribution == 'CentOS' else 'apache2' }}" }`, both, [
      { at: 'apache2', fixed: `else ('httpd' if` },
    ]);
    check('- package: { name: "{{ item }}" }\n  loop: [git, build-essential, libssl-dev]', rocky, ['build-essential', 'libssl-dev']);
    check('- shell: apt-get update && apt-get install -y git python-apt', debians, [{ at: 'python-apt', fixed: 'git python3-apt' }]);
    check('- apt: { name: "python-apt>=1.8" }', debians, [{ fixed: '"python3-apt>=1.8"' }]);
  });

  test('a key of a package map, and gives the host an entry of its own', () => {
    check(
      `
      - package: { name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}" }
      #- vars/main.yml
      pkgs:
        conntrack:
          - "{{ ansible_os_family == 'RedHat' }}" # for the proxy
        tar: []`,
      { hosts: ['rocky-9', 'openeuler-22.03', 'debian-12'] },
      [{ at: 'conntrack', fixed: 'conntrack-tools:\n    - "{{ ansible_os_family' }],
    );
  });

  test('what is behind an option', () => {
    check('- apt: { name: python-apt }\n  when: legacy\n#- defaults/main.yml\nlegacy: false', debians, [
      { severity: 'warning', message: 'legacy: true' },
    ]);
  });

  test('only the options that its own entry of a map needs', () => {
    check(
      `
      - package: { name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}" }
      #- vars/main.yml
      pkgs:
        git: ["{{ with_git | bool }}"]
        ntp: ["{{ with_clock | bool }}"]
      #- defaults/main.yml
      with_git: false
      with_clock: false`,
      rocky,
      [{ message: 'with `with_clock: true`: there' }],
    );
  });

  test('names that are put together from parts, once', () => {
    check('- apt: { name: ["php{{ 7.4 }}-cli", "php{{ 7.4 }}-xml"] }', { hosts: ['debian-12'] }, [{ message: 'php8.2-cli', fixed: false }]);
  });

  test('a package that only EPEL has, unless that is added first', () => {
    check('- package:\n    name: htop', both, [{ message: 'only in EPEL', fixed: 'name: epel-release' }]);
    check('- dnf: { name: [epel-release, htop] }', rocky, ['htop']);
    check('- dnf: { name: htop }\n#- README.md\nNeeds EPEL.', rocky, [{ severity: 'hint' }]);
    check('- dnf: { name: "{{ item }}" }\n  loop: [epel-release, htop]', rocky, []);
    check('- dnf: { name: htop, enablerepo: epel }', rocky, []);
  });

  test('what EPEL does not have, a repository for other hosts, or one that comes too late', () => {
    check('- dnf: { name: epel-release }\n- dnf: { name: ntp }', rocky, ['ntp']);
    check(
      `- apt_repository: { repo: deb https://example.org a b }\n  when: ansible_os_family == 'Debian'\n- package: { name: apache2 }`,
      both,
      ['apache2'],
    );
    check('- unarchive: { src: tools.tgz, dest: /usr/local/bin }\n- command: /usr/local/bin/status.sh\n- dnf: { name: ntp }', rocky, [
      'ntp',
    ]);
    check('- command: dnf config-manager --set-disabled ours\n- dnf: { name: ntp }', rocky, ['ntp']);
    check('- dnf: { name: ntp }\n- yum_repository: { name: ours, baseurl: "https://example.org" }', rocky, ['ntp']);
  });

  test('any name that a stored index lacks', () => {
    const index = '\n#- .rolecast/index/debian-12.txt\n# rolecast package index, version 1\nour-agent\npython-apt';
    check(`- apt: { name: [our-agnet, python-apt] }${index}`, { hosts: ['debian-12'] }, [
      { at: 'our-agnet', severity: 'error', message: 'Use `our-agent`', safe: false },
    ]);
  });
});

describe('a name in another system’s form', () => {
  const apt = { hosts: ['debian-12', 'ubuntu-24.04'] };

  test.each([
    ['python-smbus', 'python3-smbus'],
    ['py3-smbus', 'python3-smbus'],
    ['perl-JSON-XS', 'libjson-xs-perl'],
    ['rubygem-nokogiri', 'ruby-nokogiri'],
    ['hiredis-devel', 'libhiredis-dev'],
  ])('%s becomes %s', (name, own) => {
    check(`- apt: { name: [git, ${name}] }`, apt, [{ message: `Use \`${own}\``, fixed: `[git, ${own}]` }]);
  });

  test('is not removed for want of a known counterpart', () => {
    check('- apt: { name: [git, python-nonesuch] }', apt, [{ message: 'Use the name that it has there', fixed: false }]);
  });
});

test('a package that one host has under another name is not removed for all', () => {
  const task = '- package: { name: [git, MySQL-python] }';
  check(task, { hosts: ['amazon-2023'] }, [{ fixed: '[git]' }]);
  check(task, { hosts: ['amazon-2023', 'fedora-44'] }, [{ fixed: false }]);
});

describe('a further architecture', () => {
  const debian = { hosts: ['debian-12'] };
  const install = '- apt: { name: [wine32, python-smbus] }';

  test.each(['command: dpkg --add-architecture i386', 'lineinfile: { path: /var/lib/dpkg/arch, line: i386, create: true }'])(
    'brings packages of its own: %s',
    (task) => void check(`- ${task}\n${install}`, debian, ['python-smbus']),
  );

  test('must be added first', () => void check(install, debian, ['wine32', 'python-smbus']));
});

describe('is silent', () => {
  test.each([
    '- yum_repository: { name: ours, baseurl: "https://example.org" }',
    '- get_url: { url: "https://example.org/x.repo", dest: /etc/yum.repos.d/x.repo }',
    '- command: dnf config-manager --add-repo https://example.org/x.repo',
    '- shell: curl -sL https://example.org/setup | sudo bash',
    '- dnf: { name: "https://example.org/ours-release-9.rpm" }',
    '- shell: dnf -y install epel-release && dnf config-manager --add-repo https://example.org/x.repo',
    '- get_url: { url: "https://example.org/setup", dest: /opt/setup.sh }\n- command: /opt/setup.sh',
    '- dnf: { name: "https://example.org/epel/ours-release.el9.noarch.rpm" }',
    '- include_role: { name: someone.repositories }',
    '- include_tasks: "{{ extra_tasks }}"',
  ])('after %s', (task) => {
    check(`${task}\n- dnf: { name: ntp }`, rocky, []);
  });

  test.each([
    '- dnf: { name: ntp, state: absent }',
    '- dnf: { name: ["ntp*", "@ntp", /usr/sbin/ntpd, our-own-agent] }',
    '- dnf: { name: ntp, skip_broken: true }',
    '- dnf: { name: ntp }\n  ignore_errors: true',
    '- dnf: { name: ntp }\n  delegate_to: other',
    '- shell: dnf install -y ntp || dnf install -y chrony',
    '- pip: { name: ntp }',
    '- apt: { name: apache2 }',
    '- dnf: { name: ntp }\n#- meta/main.yml\ndependencies: [someone.repositories]',
  ])('on %s', (task) => {
    check(task, rocky, []);
  });

  test('after a repository on the way to the role', () => {
    const role = '\n#- roles/clock/tasks/main.yml\n- dnf: { name: ntp }';
    const play = (when: string) =>
      `#- site.yml\n- hosts: all\n  pre_tasks:\n    - yum_repository: { name: ours }\n      when: ${when}\n  roles: [clock]${role}`;
    check(play('true'), { ...rocky, path: 'roles/clock' }, []);
    check(play('false'), { ...rocky, path: 'roles/clock' }, ['ntp']);
  });

  test('where an input chooses between a name and the host’s own', () => {
    check(`- package: { name: "{{ 'httpd' if flavour == 'el' else 'apache2' }}" }`, both, []);
    check(`- package: { name: "{{ 'curl' if flavour == 'el' else 'apache2' }}" }`, rocky, ['apache2']);
  });

  test('after a package file from the maker’s own server', () => {
    const chrome = '- dnf: { name: google-chrome-stable }';
    const from = (server) => `- dnf: { name: "https://${server}/linux/direct/google-chrome-stable_current_x86_64.rpm" }\n${chrome}`;
    check(from('dl.google.com'), rocky, []);
    check(chrome, rocky, ['google-chrome-stable']);
  });
});

test('a package that only a user could name is not the role’s fault', () => {
  check(
    `
    - debug: { msg: It is too new }
      when: java == 'openjdk-21-jdk'
    - apt: { name: "{{ java }}" }
    #- defaults/main.yml
    java: openjdk-17-jdk`,
    { hosts: ['debian-12'] },
    [],
  );
});

describe('a repository that another part of the project adds', () => {
  const project = (name: string, other: string) => `
    #- site.yml
    - { hosts: web, roles: [app] }
    #- hosts.ini
    [web]
    web1
    #- roles/app/tasks/main.yml
    - package: { name: ${name} }
    #- roles/repositories/tasks/main.yml
    - ${other}`;

  test('makes a package of EPEL a hint, in a deployment', () => {
    check(project('fail2ban', 'debug:'), { ...rocky, path: 'roles/app' }, [{ severity: 'warning' }]);
    check(project('fail2ban', 'dnf: { name: epel-release }'), { ...rocky, path: 'roles/app' }, [{ severity: 'hint' }]);
  });

  test('makes a vendor’s other version a hint', () => {
    const scenario = { path: 'roles/app', hosts: ['ubuntu-24.04'] };
    check(project('postgresql-15', 'debug:'), scenario, [{ severity: 'warning' }]);
    check(project('postgresql-15', 'apt_repository: { repo: "deb https://apt.postgresql.org/x y" }'), scenario, [{ severity: 'hint' }]);
  });
});
