import { describe, expect, test } from 'vitest';
import { dnfFeatureGone } from '../../../server/src/rules/hosts/dnf-feature-gone';
import { immutableOs } from '../../../server/src/rules/hosts/immutable-os';
import { missingRequirement } from '../../../server/src/rules/hosts/missing-requirement';
import { pipExternallyManaged, pipForDistroPackage } from '../../../server/src/rules/hosts/pip';
import { readOnlyPath } from '../../../server/src/rules/hosts/read-only-path';
import { rejectedOption } from '../../../server/src/rules/modules/rejected-option';
import { selinuxDisabled } from '../../../server/src/rules/hosts/selinux-disabled';
import { taskFails } from '../../../server/src/rules/hosts/task-fails';
import { aptKeyRemoved } from '../../../server/src/rules/hosts/apt-key-removed';
import { wrongModule } from '../../../server/src/rules/hosts/wrong-module';
import { unmanageableHost } from '../../../server/src/rules/syntax/unmanageable-host';
import { checker } from '../harness';

const on = (...hosts: string[]) => ({ hosts });
const both = on('debian-12', 'rocky-9');

describe('immutable-os', () => {
  const check = checker(immutableOs, wrongModule, taskFails);
  const fedoras = on('fedora-42', 'fedora-coreos');

  test('mirrors a task with its loop and conditions', () => {
    check(
      `
      - name: Install tools
        package:
          name: "{{ item }}"  # one by one
          state: latest
        loop:
          - tar
        become: true
        when: ansible_os_family == 'RedHat'`,
      fedoras,
      [
        {
          severity: 'error',
          hosts: ['fedora-coreos'],
          message: 'ostree',
          fixed: `
- name: Install tools (ostree)
  community.general.rpm_ostree_pkg:
    name: "{{ item }}"
    state: present
  loop:
    - tar
  become: true
  when:
    - ansible_pkg_mgr == 'atomic_container'
    - ansible_os_family == 'RedHat'`,
        },
      ],
    );
  });

  test.each([
    ['- dnf: name=tar state=absent', 'name: tar\n    state: absent'],
    ['- yum:\n    name:\n    - tar\n    - gzip', 'name:\n      - tar\n      - gzip'],
    ['- block:\n    - package: { name: [tar] }', '\n    - community.general.rpm_ostree_pkg:\n        name: [tar]'],
    ['- package_facts:', "!= 'atomic_container'"],
    ['- command: dnf -y install tar', "!= 'atomic_container'"],
  ])('fixes %s', (task, fixed) => {
    check(task, fedoras, [{ hosts: ['fedora-coreos'], fixed }]);
  });

  test('guards a task on Flatcar', () => {
    check('- package: name=tar', on('debian-12', 'flatcar'), [{ hosts: ['flatcar'], fixed: "!= 'unknown'" }]);
    check('- action: "{{ ansible_pkg_mgr }} name=tar"', on('debian-12', 'flatcar'), [{ hosts: ['flatcar'] }]);
  });

  test.each([
    '- { stat: path=/run/ostree-booted, register: ostree }\n- { package: name=tar, when: not ostree.stat.exists }',
    `- { rpm_ostree_pkg: name=python3-rpm, when: ansible_pkg_mgr == 'atomic_container' }\n- package_facts:`,
  ])('is quiet for %s', (tasks) => {
    check(tasks, fedoras, []);
  });
});

describe('read-only-path', () => {
  const check = checker(readOnlyPath);
  const hosts = on('debian-12', 'flatcar', 'fedora-coreos');

  test.each([
    ['- get_url: { url: u, dest: /usr/local/bin/a }', ['flatcar']],
    ['- copy: { content: a, dest: /lib/systemd/system/a.service }', ['flatcar', 'fedora-coreos']],
    ['- file: { path: /usr/libexec/a, state: directory }', ['flatcar', 'fedora-coreos']],
  ])('finds %s', (task, failing) => {
    check(task, hosts, [{ hosts: failing }]);
  });

  test('is quiet where nothing is written', () => {
    check(
      '- file: { path: /usr/local/bin, state: directory }\n- file: { path: /usr/bin/a, state: absent }\n- copy: { content: a, dest: /usrdata/a }',
      hosts,
      [],
    );
  });
});

describe('wrong-module', () => {
  const check = checker(wrongModule, aptKeyRemoved, taskFails);

  test.each([
    ['- apt: update_cache=yes', 'rocky-9'],
    ['- apt_repository: { repo: deb a }', 'rocky-9'],
    ['- debconf: { name: a }', 'rocky-9'],
    ['- dnf: { name: "*", state: latest }', 'debian-12'],
    ['- yum_repository: { name: a }', 'debian-12'],
    ['- rpm_key: { key: a }', 'debian-12'],
    ['- { stat: path=/opt/tool, register: tool }\n- { apt: deb=a.deb, when: not tool.stat.exists }', 'rocky-9'],
    ['- { copy: { content: a, dest: /a }, notify: refresh }\n#- handlers/main.yml\n- { name: refresh, apt: update_cache=yes }', 'rocky-9'],
  ])('guards %s', (task, host) => {
    check(task, both, [{ hosts: [host], fixed: 'os_family' }]);
  });

  test('names all the other families at once', () => {
    check('- ansible.builtin.apt: { name: tar }', on('debian-12', 'rocky-9', 'fedora-42'), [
      { hosts: ['rocky-9', 'fedora-42'], fixed: 'ansible.builtin.package' },
    ]);
  });

  test('knows that yum became dnf', () => {
    check('- yum: name=tar', { ...on('amazon-2', 'amazon-2023'), ansible: '2.17' }, [{ hosts: ['amazon-2'], message: 'only yum' }]);
    check('- yum: name=tar', { ...on('amazon-2', 'amazon-2023'), ansible: '2.16' }, []);
  });

  test('offers no other module where Ansible is too old for dnf 5', () => {
    check('- dnf: { name: tar }', { ...on('fedora-42'), ansible: '2.14' }, [{ message: 'Use ansible-core 2.15 or later', fixed: false }]);
  });

  test('takes the users of a role to bring an Ansible that has a backend for dnf 5', () => {
    const claim = '#- meta/main.yml\ngalaxy_info: { platforms: [{ name: Fedora, versions: [all] }] }';
    const role = `- dnf: { name: tar }\n${claim}\n#- requirements.txt\nansible-core==2.14.5`;
    check(role, {}, [{ severity: 'hint' }]);
    check(role, { ansible: '2.14' }, [{ severity: 'warning' }]);
  });

  test('knows that dnf does not hand over to yum', () => {
    check('- dnf: name=tar', { ...on('centos-7', 'rocky-9'), ansible: '2.16' }, [{ severity: 'error', hosts: ['centos-7'] }]);
  });

  test('looks through a rescue that only fails, and goes on after it', () => {
    check('- import_tasks: a.yml\n- apt: update_cache=yes\n#- tasks/a.yml\n- block: [apt: name=tar]\n  rescue: [fail: msg=Sorry]', both, [
      'apt',
      'apt',
    ]);
  });

  test('believes a user who chooses the format of its packages', () => {
    const role = (choice: string) => `- { yum: { name: app }, when: "source == '${choice}'" }\n#- defaults/main.yml\nsource: git`;
    check(role('rpm'), both, []);
    check(role('stable'), both, [{ hosts: ['debian-12'] }]);
  });

  test('is quiet where a package is removed only if a look has found it', () => {
    const role = (unit: string) => `
      - { systemd: { name: ${unit} }, register: unit }
      - { apt: { name: apport, state: absent }, when: unit.status.LoadState == 'loaded' }`;
    check(role('apport.service'), both, []);
    check(role('app.service'), both, [{ hosts: ['rocky-9'] }]);
  });

  test.each([
    ['- service: { name: a, state: started }', ['macos-15']],
    ['- systemd: { daemon_reload: true }', ['freebsd-14', 'macos-15']],
    ['- modprobe: { name: a }', ['freebsd-14', 'macos-15']],
    ['- community.general.sysrc: { name: a, value: b }', ['debian-12', 'macos-15']],
    ['- pkgng: { name: git }', ['debian-12', 'macos-15']],
    ['- package_facts:', ['macos-15']],
  ])('knows what FreeBSD and macOS can do: %s', (task, hosts) => {
    checker(wrongModule, immutableOs)(task, on('debian-12', 'freebsd-14', 'macos-15'), [{ hosts }]);
  });

  test('finds systemd under OpenRC', () => {
    check('- systemd: { name: a, state: started }', on('debian-12', 'alpine-3.21'), [{ fixed: '- service:' }]);
  });

  test('finds apt_key on new releases', () => {
    check('- apt_key: { id: A, state: absent }', on('debian-12', 'debian-13'), [
      {
        severity: 'error',
        fixed: "when: not (ansible_facts['distribution'] == 'Debian' and ansible_facts['distribution_major_version'] | int >= 13)",
      },
    ]);
  });

  test.each([
    '- { command: which apt-get, register: found, failed_when: false }\n- { apt: name=tar, when: found.rc == 0 }',
    '- { apt: name=tar, delegate_to: builder }',
    '- { apt: name=tar, register: tried, ignore_errors: true }\n- { dnf: name=tar, when: tried is failed }',
    '- block: [apt: name=tar]\n  rescue: [dnf: name=tar]',
  ])('is quiet for %s', (tasks) => {
    check(tasks, both, []);
  });
});

describe('rejected-option', () => {
  const check = checker(rejectedOption);

  test('writes the state that all backends take', () => {
    check('- package: name=tar state=installed', both, [{ at: 'installed', hosts: ['debian-12'], fixed: 'state=present', safe: true }]);
  });

  test('knows that an old pip lacks the flag for a managed Python', () => {
    const task = '- pip: { name: tool, extra_args: --break-system-packages }';
    check(task, on('ubuntu-22.04', 'ubuntu-24.04'), [{ hosts: ['ubuntu-22.04'] }]);
    check(`- pip: name=pip state=latest\n${task}`, on('ubuntu-22.04'), []);
  });

  test('omits an option elsewhere', () => {
    check('- package: { name: tar, enablerepo: extras }', on('debian-12', 'arch', 'rocky-9'), [
      { message: '`apt` and `pacman` have', fixed: "'extras' if" },
    ]);
  });
});

describe('missing-requirement', () => {
  const check = checker(missingRequirement);

  test('takes the tool to be there that removes something', () => {
    const role = (state) => `- pip: { name: a, state: ${state} }\n- apt: { name: python3-pip }`;
    check(role('absent'), on('debian-11'), []);
    check(role('present'), on('debian-11'), [{ message: 'unless the image has pip' }]);
  });

  test.each([
    ['localhost', 'mysql_db: { name: a }', 0],
    ['"{{ target }}"', 'kubernetes.core.k8s_info: { kind: Pod }', 0],
    ['"{{ target }}"', 'mysql_db: { name: a }', 1],
    ['masters', 'kubernetes.core.k8s_info: { kind: Pod }', 1],
  ])('leaves the controller’s libraries to its user: %s, %s', (hosts, task, count) => {
    const site = `#- site.yml\n- hosts: ${hosts}\n  tasks:\n    - ${task}`;
    check(site, { ...on('debian-12'), path: 'site.yml' }, Array(count).fill({ severity: 'hint' }));
  });

  test.each([
    ['mysql_db: { name: a }', 'python3-pymysql'],
    ['ufw: { state: enabled }', 'ufw'],
  ])('says nothing of what another role installs: %s', (task, name) => {
    const roles = (installed) => `#- roles/app/tasks/main.yml\n- ${task}\n#- roles/base/tasks/main.yml\n- apt: { name: ${installed} }`;
    const scenario = { ...on('debian-12'), path: 'roles/app' };
    check(roles(name), scenario, []);
    check(roles('curl'), scenario, [{ severity: 'hint' }]);
  });
  const onDebian = (name: string) => `- { apt: name=${name}, when: ansible_os_family == 'Debian' }`;

  test('installs a library that other hosts get', () => {
    check(`${onDebian('python3-pymysql')}\n- mysql_db: name=a\n- mysql_user: name=a`, both, [
      { severity: 'warning', hosts: ['rocky-9'], fixed: 'name: python3-PyMySQL' },
    ]);
  });

  test.each([
    ['too late', '- postgresql_db: name=a\n- apt: name=python3-psycopg2', 'warning'],
    ['not with its server', '- apt: name=postgresql\n- postgresql_db: name=a', 'warning'],
    ['never', '- postgresql_db: name=a', 'hint'],
  ] as const)('finds a library that is installed %s', (_, tasks, severity) => {
    check(tasks, on('debian-12'), [{ severity }]);
  });

  test('knows that the rebuilds of RHEL have no subscriptions', () => {
    check('- rhsm_repository: name=a', on('rhel-9', 'rocky-9'), [{ hosts: ['rocky-9'], severity: 'warning' }]);
  });

  test('knows that Flatcar has no libraries', () => {
    check('- helm: name=a', on('debian-12', 'flatcar'), [{ hosts: ['flatcar'], message: 'PyYAML' }]);
  });

  test.each([
    ['- locale_gen: name=C', 'rocky-9'],
    ['- firewalld: port=80/tcp', 'debian-12'],
    [`${onDebian('python3-yaml')}\n- helm: name=a`, 'rocky-9'],
    [`${onDebian('python3-pip')}\n- pip: name=tool`, 'rocky-9'],
  ])('finds what is lacking for %s', (tasks, host) => {
    check(tasks, both, [{ hosts: [host], severity: 'warning' }]);
  });

  test.each([
    '- pip: name=PyMySQL\n- mysql_db: name=a',
    '- command: pip3 install pymysql\n- mysql_db: name=a',
    '- package: { name: "{{ wanted }}" }\n- mysql_db: name=a',
    '- { mysql_db: name=a, delegate_to: localhost }',
    `- { systemd: name=firewalld, register: unit }\n- { firewalld: port=80/tcp, when: unit.status.ActiveState == 'active' }`,
    '- helm: name=a',
  ])('is quiet for %s', (tasks) => {
    check(tasks, both, []);
  });
});

describe('dnf modules', () => {
  const check = checker(dnfFeatureGone);
  const pgdg = '- dnf: { name: https://example.org/pgdg-redhat-repo-latest.noarch.rpm }\n';

  test.each([
    `${pgdg}- command: dnf -qy module disable postgresql`,
    '- shell: yum module reset nodejs -y && yum module enable nodejs:20 -y',
    '- command: dnf module enable -y nodejs:{{ wanted }}',
    '- command: { argv: [dnf, module, install, ruby] }',
    '- package: { name: "@ruby/default" }',
    '- command: dnf -y install @nodejs:20',
  ])('are gone from EL 10: %s', (tasks) => {
    check(tasks, on('rocky-9', 'rocky-10'), [{ hosts: ['rocky-10'] }]);
  });

  test.each([
    '- command: dnf module list',
    '- shell: dnf -qy module disable postgresql || true',
    '- dnf: { name: https://example.org/remi-release-10.rpm }\n- command: dnf module reset php',
  ])('is quiet for %s', (tasks) => {
    check(tasks, on('rocky-10'), []);
  });
});

describe('unmanageable-host', () => {
  const check = checker(unmanageableHost);
  const claim = '\n#- meta/main.yml\ngalaxy_info: { platforms: [{ name: EL, versions: ["8", "9"] }] }';

  test('is one warning for all the claimed hosts', () => {
    check(`- ping:${claim}`, { ansible: '2.20' }, [{ at: 'platforms', severity: 'warning', message: 'EL 8' }]);
    check(`- ping:${claim}`, { ansible: '2.16' }, []);
  });

  test.each([
    ['nothing names a version', claim],
    ['only its tests pin one', `${claim}\n#- requirements.txt\nansible-core==2.19.1`],
    ['it allows an older one', claim.replace('{ platforms', '{ min_ansible_version: "2.14", platforms')],
    ['it allows no older one', claim.replace('{ platforms', '{ min_ansible_version: 2.20, platforms')],
    ['its collection allows no older one', `${claim}\n#- meta/runtime.yml\nrequires_ansible: ">=2.17"`],
  ])('a role’s claim is a hint, where %s', (_, more) => {
    check(`- ping:${more}`, {}, [{ severity: 'hint' }]);
  });

  test('is quiet where the role brings a Python', () => {
    check(`- raw: dnf -y install python3.12${claim}`, {}, []);
    check(`- ping:${claim}\n#- vars/main.yml\nansible_python_interpreter: /usr/bin/python3.12`, {}, []);
  });
});

describe('system-wide pip', () => {
  const check = checker(pipExternallyManaged, pipForDistroPackage);

  test('switches to the distribution’s packages', () => {
    check('- pip:\n    name:\n      - PyYAML\n      - lxml', on('debian-12'), [
      { severity: 'error', fixed: '- package:\n    name:\n      - python3-yaml\n      - python3-lxml' },
    ]);
  });

  test.each([
    '- pip: { name: tool, executable: pip3 }',
    '- pip: { name: tool, extra_args: --user }',
    '- pip: { requirements: /a.txt }',
    '- command: pip3 install tool=={{ version }}',
    '- shell: cd /a && sudo /usr/bin/python3 -m pip install -U pip',
    '- command: python3 /tmp/get-pip.py',
    '- pip: { name: a, break_system_packages: true }\n- pip: { name: b }',
  ])('finds %s', (task) => {
    check(task, both, [{ hosts: ['debian-12'] }]);
  });

  test.each([
    '- pip: { name: tool, virtualenv: /opt/a }',
    '- pip: { name: tool, virtualenv: "{{ somewhere }}" }',
    '- pip: { name: tool, executable: /opt/a/bin/pip }',
    '- pip: { name: tool, extra_args: --break-system-packages }',
    '- { block: [pip: name=tool], environment: { PIP_BREAK_SYSTEM_PACKAGES: "1" } }',
    '- { pip: name=tool, vars: { ansible_python_interpreter: /opt/a/bin/python } }',
    '- file: { path: /usr/lib/python3.11/EXTERNALLY-MANAGED, state: absent }\n- pip: name=tool',
    '- copy: { dest: /etc/pip.conf, content: a }\n- pip: name=tool',
    '- shell: . /opt/a/bin/activate && pip install tool',
    '- command: pip3 show tool',
    '- command: pip3 install --help',
    '- shell: find /usr/lib -name EXTERNALLY-MANAGED -delete\n- pip: name=tool',
    '- command: python3 -m pip config set global.break-system-packages true\n- pip: name=tool',
  ])('is quiet for %s', (tasks) => {
    check(tasks, both, []);
  });

  test('is a hint where pip works and a package exists', () => {
    check('- pip: name=PyYAML', on('rocky-9'), [{ severity: 'hint', message: 'python3-pyyaml' }]);
    check('- pip: name=PyYAML>=6', on('rocky-9'), []);
  });
});

describe('selinux-disabled', () => {
  const check = checker(selinuxDisabled, taskFails);
  const rocky = on('rocky-9');

  test('checks a disabled host by default, and offers an option as the second fix', () => {
    const [finding] = check('- seboolean: { name: a, state: true }', rocky, [
      { severity: 'warning', message: 'SELinux disabled', fixed: "| default('') == 'enabled'", safe: false, changesOtherHosts: true },
    ]);
    expect(finding!.fixes[1]!.title).toContain('project_manage_selinux');
  });

  test.each([
    '- sefcontext: { target: /a, setype: b }',
    `- { seport: { ports: 1 }, when: ansible_os_family == 'RedHat' }`,
    '- command: setenforce 0',
    '- shell: /usr/sbin/setsebool -P a on',
  ])('finds %s', (task) => {
    check(task, rocky, [{ hosts: ['rocky-9'] }]);
  });

  test('knows that a missing library is not `disabled`', () => {
    check(`- { seboolean: name=a, when: ansible_selinux.status != 'disabled' }`, on('alpine-3.21'), [{ message: 'library is missing' }]);
  });

  test('points to a check that is too narrow', () => {
    check(
      `
      - fail:
        when: [ansible_selinux.status != 'enabled', edition == 'paid']
      - seboolean: name=a
      #- defaults/main.yml
      edition: free`,
      { ...rocky, selinux: 'disabled' },
      [{ severity: 'error', message: 'check at line 1' }],
    );
  });

  test('still lets a task switch SELinux on', () => {
    check('- selinux: { state: enforcing, policy: targeted }', both, [{ hosts: ['debian-12'], fixed: "== 'RedHat'" }]);
  });

  test('gives the mode a default', () => {
    check(`- debug:\n  when: 'ansible_selinux.mode == "enforcing"'`, both, [{ fixed: "mode | default(''disabled'') ==", safe: false }]);
    check('- template: { src: a.j2, dest: /a }\n#- templates/a.j2\n{{ ansible_facts.selinux.mode }}', both, [
      { fixed: "mode | default('disabled') }}" },
    ]);
  });

  test.each([
    `- assert: { that: ansible_selinux.status == 'enabled' }\n- seboolean: name=a`,
    `- { command: getenforce, register: mode }\n- { seboolean: name=a, when: mode.stdout != 'Disabled' }`,
    `- { command: getenforce, register: mode }\n- { fail: , when: mode.stdout == 'Disabled' }\n- seboolean: name=a`,
    '- seboolean: { name: a, ignore_selinux_state: true }',
    '- selinux: { state: enforcing, policy: targeted }\n- reboot:\n- seboolean: name=a',
    '- shell: setenforce 0 || true',
    '- { command: setenforce 0, failed_when: false }',
  ])('is quiet for %s', (tasks) => {
    check(tasks, rocky, []);
  });

  test('is quiet where SELinux is permissive', () => {
    check('- seboolean: name=a', { ...rocky, selinux: 'permissive' }, []);
  });
});

test('`unarchive` needs GNU tar', () => {
  const check = checker(missingRequirement);
  const unpack = '- unarchive: { src: "https://example.org/app.tar.gz", dest: /opt, remote_src: true }';
  const hosts = { hosts: ['debian-12', 'alpine-3.22'] };
  check(unpack, hosts, [{ hosts: ['alpine-3.22'], severity: 'warning', message: 'GNU tar' }]);
  check(`- package: { name: tar }\n${unpack}`, hosts, []);
});
