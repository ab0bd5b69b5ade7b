import { describe, test } from 'vitest';
import { misspeltFact } from '../../server/src/rules/os-names/misspelt-fact';
import { misspeltVariable } from '../../server/src/rules/os-names/misspelt-variable';
import { miswrittenComparison } from '../../server/src/rules/os-names/miswritten-comparison';
import { packageManagerLeftOut } from '../../server/src/rules/os-names/package-manager-left-out';
import { relativeLeftOut } from '../../server/src/rules/os-names/relative-left-out';
import { unknownOsName } from '../../server/src/rules/os-names/unknown-os-name';
import { unknownPlugin } from '../../server/src/rules/os-names/unknown-plugin';
import { checker } from './harness';
import { defaults, installs, on, renders, shows, when } from './shapes';

const usual = on('debian-12', 'ubuntu-24.04', 'centos-stream-9', 'rocky-9', 'opensuse-leap-15.6', 'flatcar', 'arch');

describe('unknown-os-name', () => {
  const check = checker(unknownOsName);

  test('accepts a former name that is mapped to the current one', () => {
    check(shows("{{ (ansible_os_family == 'Rocky') | ternary('RedHat', ansible_os_family) }}"), usual, []);
  });

  test.each([
    ["ansible_distribution == 'Centos'", 'CentOS', ['centos-stream-9']],
    ["ansible_facts['os_family'] != 'Redhat'", 'RedHat', ['centos-stream-9', 'rocky-9']],
    ["ansible_facts.get('os_family') == 'SUSE'", 'Suse', ['opensuse-leap-15.6']],
    ["('Ubunut' == ansible_facts.distribution)", 'Ubuntu', ['ubuntu-24.04']],
    ["ansible_distribution in ('Debian', 'Rocky Linux')", 'Rocky', ['rocky-9']],
    ["ansible_distribution | lower == 'Ubuntu'", 'ubuntu', ['ubuntu-24.04']],
    ["ansible_distribution.lower() in ['debian', 'CentOS']", 'centos', ['centos-stream-9']],
    ["ansible_os_family is eq('Arch')", 'Archlinux', ['arch']],
    ["ansible_os_family == 'Flatcar Container Linux by Kinvolk'", 'Flatcar', ['flatcar']],
    ["ansible_distribution == 'openSUSE'", 'openSUSE Leap', ['opensuse-leap-15.6']],
    ["ansible_pkg_mgr == 'apt-get'", 'apt', ['debian-12', 'ubuntu-24.04']],
    ["ansible_distribution_release == 'Noble'", 'noble', ['ubuntu-24.04']],
    ["ansible_distribution_release in ['bullseye', 'bookwrom']", 'bookworm', ['debian-12']],
    ["ansible_selinux.status == 'Enabled'", 'enabled', ['centos-stream-9', 'rocky-9', 'flatcar']],
    ["('centos' in ansible_distribution)", 'CentOS', ['centos-stream-9']],
    ["ansible_distribution.startswith('ubuntu')", 'Ubuntu', ['ubuntu-24.04']],
  ])('names the right value for %s', (condition, right, hosts) => {
    check(when(condition), usual, [{ severity: 'error', hosts, message: `\`${right}\``, fixed: `'${right}'` }]);
  });

  test.each([
    ["ansible_os_family == 'Ubuntu'", "ansible_distribution == 'Ubuntu'"],
    ["ansible_facts['distribution'] == 'Suse'", "ansible_facts['os_family'] == 'Suse'"],
    ["ansible_selinux.status == 'enforcing'", "ansible_selinux.mode | default('') == 'enforcing'"],
    ["ansible_os_family == 'Linux'", "ansible_system == 'Linux'"],
    ["ansible_distribution_version == 'noble'", "ansible_distribution_release == 'noble'"],
    ["ansible_distribution_release == '24.04'", "ansible_distribution_version == '24.04'"],
  ])('asks the other fact for %s', (condition, fixed) => {
    check(when(condition), usual, [{ severity: 'error', fixed, safe: false, changesOtherHosts: true }]);
  });

  test('does not take `permissive` to mean `enabled`', () => {
    check(when("ansible_selinux.status in ['permissive']"), usual, [{ fixed: false }]);
  });

  test.each([
    "ansible_architecture == 'amd64'",
    "ansible_system == 'linux'",
    "ansible_service_mgr == 'systemctl'",
    "ansible_distribution is match('^(Debian|centos)$')",
    "ansible_pkg_mgr == 'ipkg'",
    "hostvars['a'].ansible_os_family == 'debian'",
  ])('finds %s', (condition) => {
    check(when(condition), usual, 'some');
  });

  test.each([
    "ansible_distribution in ['FreeBSD', 'Gentoo', 'Linux Mint', 'Pop!_OS', 'Some New Linux', 'SLED']",
    "ansible_os_family in ['Flatcar', 'Flatcar Container Linux by Kinvolk']",
    "ansible_os_family == 'RedHat' or ansible_os_family == 'Rocky'",
    "ansible_distribution | lower in ['centos', 'opensuse leap']",
    "ansible_architecture in ['aarch64', 'arm64', 'armv5l', 'ppc64el2']",
    "ansible_machine == 'i686'",
    "ansible_system == 'Darwin' and ansible_architecture == 'arm64'",
    "('openSUSE' in ansible_distribution) or 'Windows' in ansible_distribution",
    "ansible_distribution_release in ['sid', 'Core', 'vera', '6']",
    "ansible_distribution | replace(' ', '') == 'openSUSELeap'",
  ])('is quiet on %s', (condition) => {
    check(when(condition), usual, []);
  });

  test('is a warning where no host shows it, also behind a short circuit', () => {
    check(when("false and ansible_distribution == 'Fedroa'"), usual, [{ at: "'Fedroa'", severity: 'warning', hosts: [] }]);
  });

  test('is a hint beside the right value', () => {
    check(when("ansible_os_family in ['Debian', 'Ubuntu']"), usual, [{ at: "'Ubuntu'", severity: 'hint' }]);
  });

  test('follows a fact through variables, and a list into its file', () => {
    check(
      when(
        'distro in supported + extra',
        defaults('distro: "{{ ansible_distribution | lower }}"\nextra: []\nsupported:\n  - debian\n  - Rocky  # new'),
      ),
      usual,
      [{ at: 'Rocky', hosts: ['rocky-9'], fixed: '- rocky  # new', safe: false }],
    );
  });

  test('reads the keys of a map that a fact indexes', () => {
    check(shows("{{ names[ansible_os_family] | default('x') }}", defaults('names:\n  Debian: a\n  Redhat: b\n  default: c')), usual, [
      { at: 'Redhat', fixed: 'RedHat: b' },
    ]);
  });

  test('a distribution among the keys for families matters if it has a value of its own', () => {
    const role = (value: string) => shows('{{ names.get(ansible_os_family) }}', defaults(`names:\n  Debian: a\n  Ubuntu: ${value}`));
    check(role('b'), usual, [{ at: 'Ubuntu', severity: 'warning', hosts: ['ubuntu-24.04'], fixed: false }]);
    check(role('a'), usual, [{ severity: 'hint' }]);
  });

  test('lets one map serve both facts', () => {
    check(
      shows('{{ names[ansible_distribution] | default(names[ansible_os_family]) }}', defaults('names: { Ubuntu: a, Suse: b }')),
      usual,
      [],
    );
  });

  test('follows the items of a loop', () => {
    check(when('item.os == ansible_distribution', '  loop:\n    - { os: Debian }\n    - { os: ubuntu }'), usual, [
      { at: 'ubuntu', hosts: ['ubuntu-24.04'] },
    ]);
  });

  test('looks into templates and package maps', () => {
    check(renders("{% set os = ansible_os_family %}{% if os == 'debian' %}a{% endif %}"), usual, [
      { at: "'debian'", hosts: ['debian-12', 'ubuntu-24.04'] },
    ]);
    check(installs(`  tar:\n    - "{{ ansible_distribution == 'Centos' }}"`), usual, [{ hosts: ['centos-stream-9'] }]);
    check(
      shows('{{ pkgs }}', '#- vars/main.yml\npkgs:\n  tar:\n    os:\n      families: [Ubuntu]\n      distributions: { Centos: {} }'),
      usual,
      ['Ubuntu', 'Centos'],
    );
  });
});

describe('relative-left-out', () => {
  const check = checker(relativeLeftOut);
  const [debian, redHat] = [when("ansible_distribution == 'Debian'"), when("ansible_distribution == 'RedHat'")];

  test('finds the relatives that get no branch', () => {
    check(debian + redHat, on('debian-12', 'ubuntu-24.04', 'rhel-9', 'rocky-9'), [
      { hosts: ['ubuntu-24.04'], fixed: "ansible_os_family == 'Debian'" },
      { hosts: ['rocky-9'] },
    ]);
    check(when("ansible_distribution == 'CentOS' or ansible_distribution == 'RedHat'"), on('rhel-9', 'almalinux-9'), [
      { hosts: ['almalinux-9'], fixed: false },
    ]);
  });

  test('widens no branch into that of another relative', () => {
    const role = debian + redHat + when("ansible_distribution == 'CentOS'");
    check(role, on('debian-12', 'rhel-9', 'rocky-9'), [{ fixed: false }, { fixed: false }]);
  });

  test('counts a relative that is claimed through the platform EL', () => {
    const meta = '#- meta/main.yml\ngalaxy_info:\n  platforms: [{ name: EL, versions: [9] }]';
    check(when("ansible_distribution in ['RedHat', 'CentOS']", meta), {}, [{ severity: 'warning' }]);
  });

  test.each([debian, debian + redHat + when("ansible_distribution == 'Ubuntu'"), debian + redHat + when("ansible_os_family == 'Debian'")])(
    'is quiet on %s',
    (role) => {
      check(role, on('debian-12', 'ubuntu-24.04', 'rhel-9'), []);
    },
  );

  test('tells a list of siblings from separate exceptions for them', () => {
    const prints = (text) => `- debug:\n    msg: "${text}"\n`;
    const hosts = on('rocky-9', 'almalinux-9');
    check(prints("{% if ansible_distribution in ['Rocky', 'CentOS'] %}a{% endif %}"), hosts, [
      { message: 'though it holds on its siblings' },
    ]);
    check(prints("{% if ansible_distribution == 'Rocky' %}a{% endif %}{% if ansible_distribution == 'CentOS' %}b{% endif %}"), hosts, []);
  });
});

describe('package-manager-left-out', () => {
  const check = checker(packageManagerLeftOut);

  test('finds a host with the successor', () => {
    check(when("ansible_pkg_mgr in ['yum', 'dnf']"), on('rocky-9', 'fedora-42'), [
      { at: "'dnf'", severity: 'warning', hosts: ['fedora-42'] },
    ]);
    check(when("ansible_pkg_mgr == 'yum'", when("ansible_pkg_mgr == 'apt'")), on('rocky-9'), [{ severity: 'warning' }]);
  });

  test('is quiet if the role knows it', () => {
    check(when("ansible_pkg_mgr == 'dnf'", when("ansible_pkg_mgr == 'dnf5'")), on('rocky-9', 'fedora-42'), []);
  });
});

describe('miswritten-comparison', () => {
  const check = checker(miswrittenComparison);

  test.each([
    ["ansible_distribution == 'Debian' or 'Ubuntu' or 'Kali'", "ansible_distribution in ['Debian', 'Ubuntu', 'Kali']"],
    ["ansible_distribution != 'Debian' and 'Ubuntu'", "ansible_distribution not in ['Debian', 'Ubuntu']"],
    ["ansible_distribution == ('Debian' or 'Ubuntu')", "ansible_distribution in ['Debian', 'Ubuntu']"],
    [
      "ansible_os_family == 'RedHat' and (ansible_distribution_major_version == '8' or '9')",
      "(ansible_distribution_major_version in ['8', '9'])",
    ],
    ["ansible_distribution == ['Debian', 'Ubuntu']", "ansible_distribution in ['Debian', 'Ubuntu']"],
    ["ansible_distribution in ['Debian' 'Ubuntu', 'Rocky']", "['Debian', 'Ubuntu', 'Rocky']"],
    ["ansible_distribution in ['Debian, Ubuntu']", "['Debian', 'Ubuntu']"],
    ["ansible_distribution == 'Debian|Ubuntu'", "in ['Debian', 'Ubuntu']"],
    ['ansible_os_family == Debian', "== 'Debian'"],
  ])('mends %s', (condition, fixed) => {
    check(when(condition), usual, [{ severity: 'error', fixed }]);
  });

  test('names in one text work by accident', () => {
    check(when("ansible_distribution in 'Debian Ubuntu'"), usual, [{ severity: 'hint', fixed: "in ['Debian', 'Ubuntu']" }]);
  });

  test.each([
    "ansible_distribution != 'Ubuntu' or ansible_distribution != 'Fedora'",
    "ansible_distribution == 'Ubuntu' and ansible_distribution == 'Debian'",
    "\n    - ansible_os_family == 'Debian'\n    - ansible_os_family == 'RedHat'",
    "ansible_os_family == 'RedHat' and ansible_distribution == 'Ubuntu'",
    "ansible_distribution == 'Debian' and ansible_distribution_release in ['jammy', 'noble']",
  ])('finds that no host can tell in %s', (condition) => {
    check(when(condition), usual, [{ severity: 'warning' }]);
  });

  test('leaves a package map to its own rule', () => {
    check(installs(`  tar:\n    - "{{ ansible_os_family == 'Debian' }}"\n    - "{{ ansible_os_family == 'Suse' }}"`), usual, []);
  });

  test.each([
    shows("{{ ansible_os_family == 'Debian' and 'apache2' or 'httpd' }}"),
    when("ansible_distribution != 'Ubuntu' or ansible_distribution_major_version != '20'"),
    when("ansible_distribution == 'Debian' and a or ansible_distribution == 'Ubuntu' and b"),
    when("ansible_os_family == 'Debian' and ansible_distribution != 'Ubuntu'"),
    when('ansible_os_family == Debian', defaults('Debian: x')),
    when("ansible_distribution == 'openSUSE Leap'"),
  ])('is quiet on %s', (role) => {
    check(role, usual, []);
  });
});

describe('misspelt-fact', () => {
  const check = checker(misspeltFact);

  test('an option with a fallback is no slip for a fact that no task gathers', () => {
    const reading = shows("{{ ansible_package | default('') }}");
    check(reading, usual, []);
    check(`- package_facts:\n${reading}`, usual, [{ fixed: 'ansible_packages' }]);
  });

  test.each([
    ['ansible_os_familly', 'ansible_os_family'],
    ['ansible_distrubution_version', 'ansible_distribution_version'],
    ['ansilbe_os_family', 'ansible_os_family'],
    ["ansible_facts['ansible_os_family']", "ansible_facts['os_family']"],
    ['ansible_facts.distribution_major', 'ansible_facts.distribution_major_version'],
    ['ansible_distribution_codename', 'ansible_distribution_release'],
    ['ansible_selinux.state', 'ansible_selinux.status'],
    ['ansible_fact.system', 'ansible_facts.system'],
    ["hostvars['a'].ansible_architeture", "hostvars['a'].ansible_architecture"],
    ['ansible_default_ipv4.adress', 'ansible_default_ipv4.address'],
  ])('mends %s', (written, fixed) => {
    check(shows(`{{ ${written} }}`), usual, [{ severity: 'error', fixed }]);
  });

  test('is a warning behind a default', () => {
    check(shows("{{ ansible_os_famly | default('') }}"), usual, [{ severity: 'warning', safe: false }]);
  });

  test.each([
    'ansible_eth0.ipv4',
    'ansible_ssh_user',
    'ansible_architecture2',
    'ansible_facts.ansible_local',
    'ansible_os_name',
    'result.ansible_facts.ansible_os_family',
    'ansible_local.os_famly',
    'ansible_interface',
  ])('is quiet on %s', (written) => {
    check(shows(`{{ ${written} }}`, defaults('ansible_interface: eth0')), usual, []);
  });
});

describe('misspelt-variable', () => {
  const check = checker(misspeltVariable);
  const known = defaults('web_packages: [a]\nweb_uid: 1\nweb_port1: 1\nweb_enabled: true');

  test.each([
    ['web_pakages', 'web_packages'],
    ['web_package', 'web_packages'],
    ['web_enbaled | default(false)', 'web_enabled'],
    ['inventory_hostnme', 'inventory_hostname'],
  ])('mends %s', (written, fixed) => {
    check(shows(`{{ ${written} }}`, known), usual, [{ severity: 'warning', fixed: `{{ ${fixed} ` }]);
  });

  test.each(['web_gid', 'web_port2', 'web_secret', 'web_disabled', '_web_packages'])('takes %s for an input', (written) => {
    check(shows(`{{ ${written} }}`, known), usual, []);
  });

  test('takes the fallback of the name that it is like for an older name', () => {
    check(shows('{{ web_packages | default(web_package) }}', known), usual, []);
    check(shows('{{ web_uid | default(web_package) }}', known), usual, ['web_package']);
  });

  test('takes a numbered name for one of a series', () => check(shows('{{ var1 }} {{ web_package1 }}', known), usual, []));

  test('knows the inventory of the repository around its playbooks', () => {
    const play =
      "#- plays/ansible.cfg\n#- plays/a.yml\n- { hosts: all, vars: { rac_name: a }, tasks: [{ debug: { msg: '{{ racname }}' } }] }\n";
    const scenario = { ...usual, path: 'plays/a.yml' };
    check(`${play}#- .git/HEAD`, scenario, ['racname']);
    check(`${play}#- .git/HEAD\n#- inventory/group_vars/all.yml\nracname: b`, scenario, []);
  });

  test('takes a name that is read again and again, or in two files, for an input', () => {
    check(shows('{{ web_pakages }} {{ web_pakages }} {{ web_pakages }} {{ web_packages }}', known), usual, []);
    check(shows('{{ web_pakages }} {{ web_packages }}', `${known}#- tasks/more.yml\n${shows('{{ web_pakages }}')}`), usual, []);
  });

  test('does not suggest the variable that is made from the name', () => {
    check('- set_fact: { contact_: "{{ contact }}" }', usual, []);
  });

  test('lets a role refuse an old name', () => {
    check(`- assert: { that: web_Packages is not defined }\n${known}`, usual, []);
    check(`- { fail: {}, when: web_Packages is defined }\n${known}`, usual, []);
    check(`- assert: { that: web_Packages is defined }\n${known}`, usual, ['web_Packages']);
  });

  test('believes the template of a vars file', () => {
    check(shows('{{ web_package }}', `${known}#- templates/vars.yml.j2\nweb_package: a`), usual, []);
  });

  test('believes the README, and names that a template binds', () => {
    check(shows('{{ web_package }}', `${known}#- README.md\nSet \`web_package\`.`), usual, []);
    check(renders('{% for web_package in web_packages %}{{ web_package }}{% endfor %}', known), usual, []);
  });
});

describe('unknown-plugin', () => {
  const check = checker(unknownPlugin);

  test.each([
    ["'a' | defualt('b')", "| default('b')"],
    ["'a' | ansible.builtin.lowr", 'ansible.builtin.lower'],
    ["'a' is defiend", 'is defined'],
    ['[] | len', '| length'],
    ["['a'] | map('uper') | list", "map('upper')"],
    ["[] | selectattr('a', 'equals', 1) | list", "'equalto'"],
    ["lookup('evn', 'HOME')", "lookup('env'"],
    ["'1' | version_compare('2', '<')", "'1' is version_compare('2', '<')"],
    ["'a' | search('a') | ternary(1, 2)", "('a' is search('a')) | ternary"],
  ])('mends %s', (written, fixed) => {
    check(shows(`{{ ${written} }}`), usual, [{ severity: 'error', fixed }]);
  });

  test('knows the plugins of the project and of collections', () => {
    check(shows("{{ 'a' | lowr | acme.tools.tidy | json_query('a') }}", "#- filter_plugins/own.py\nFILTERS = {'lowr': None}"), usual, []);
  });
});

test('the name of one system matters only on that system', () => {
  const check = checker(unknownOsName);
  check(when("ansible_distribution == 'Raspbian'"), on('debian-12', 'raspbian-12'), [
    { severity: 'error', hosts: ['raspbian-12'], fixed: false },
  ]);
  check(when("ansible_distribution == 'Raspberry Pi OS'"), on('debian-12'), [{ severity: 'warning', hosts: [] }]);
  check(when("ansible_os_family == 'Rocky'"), on('rocky-9', 'rhel-9'), [{ hosts: ['rocky-9'] }]);
});

describe('tests of a variable', () => {
  const check = checker(miswrittenComparison);
  const debian = on('debian-12');

  test('members of a fact that two variables choose are two things', () =>
    check(when("ansible_devices[first].vendor == 'a' and ansible_devices[second].vendor == 'b'"), debian, []));

  test.each([
    ["[edition == 'a', edition == 'b']", "edition == 'b'"],
    ["app.mode != 'a' or app.mode != 'b'", "app.mode != 'b'"],
    ['[port is not defined, port | int > 1]', 'port'],
    ["user is undefined and user.name == ''", 'user'],
    ['port is defined or not port', 'port'],
    ['port != null', 'null'],
    ['tls == yes', 'yes'],
  ])('go wrong in %s', (condition, at) => check(when(condition), debian, [{ at, severity: 'warning' }]));

  test.each([
    "edition == 'a' or edition == 'b'",
    "edition != 'a' and edition != 'b'",
    "modes[a] == 'a' and modes[b] == 'b'",
    'port is undefined or port > 1',
    'port is defined and port > 1',
    '[port is undefined, port | int | default(0) == 0]',
    '[port is undefined, port is not none]',
    'port is undefined and (tls or port > 1)',
    '(port is undefined and tls) or port > 1',
  ])('are fine in %s', (condition) => check(when(condition), debian, []));
});
