import { describe, expect, test } from 'vitest';
import { NAME_RULES } from '../../../server/src/rules/names/rules';
import { checker, findingsOf } from '../harness';

const check = checker(...NAME_RULES);
const both = { hosts: ['debian-12', 'rocky-9'] };
const debian = { hosts: ['debian-12'] };
const rocky = { hosts: ['rocky-9'] };

describe('a unit that is read from the facts', () => {
  const unit = "ansible_facts.services['crond.service']";
  const role = (text: string) => `- service_facts:\n${text}`;
  const prints = `- debug: { msg: "{{ ${unit}.state }}" }`;

  test.each([`- ping:\n  when: ${unit}.state == 'running'`, `- assert:\n    that: ${unit}['status'] == 'enabled'`, prints])(
    'must be on the host: %s',
    (text) => check(role(text), both, [{ at: "'crond.service'", hosts: ['debian-12'], severity: 'warning' }]),
  );

  test.each([
    `- ping:\n  when: ${unit} is defined and ${unit}.state == 'running'`,
    `- ping:\n  when: ${unit}.state | default('') == 'running'`,
    `- ping:\n  when: ansible_os_family == 'RedHat' and ${unit}.state == 'running'`,
    `${prints}\n  when: "'crond.service' in ansible_facts.services"`,
    `- fail:\n  when: ${unit} is undefined\n${prints}`,
    `- copy: { content: a, dest: /etc/systemd/system/crond.service }\n${prints}`,
  ])('may be tested for, or made first: %s', (text) => check(role(text), both, []));
});

describe('services', () => {
  test.each([
    ['- service: name=ssh state=restarted', 'ssh'],
    ['- systemd: { name: cron.service, enabled: false }', 'cron.service'],
    ['- command: systemctl restart apache2', 'apache2'],
    ['- command: service smbd reload', 'smbd'],
    ['- file: { path: /etc/systemd/system/cron.service.d, state: directory }\n- service: { name: cron, state: started }', 'cron'],
    [
      '- copy: { content: x, dest: /etc/x }\n  notify: again\n#- handlers/main.yml\n- name: again\n  service: { name: ssh, state: restarted }',
      'ssh',
    ],
  ])('%s', (tasks, at) => {
    check(tasks, both, [{ at, hosts: ['rocky-9'], severity: 'warning' }]);
  });

  test.each([
    '- systemd: { name: cron, masked: true }',
    `- systemd: { name: "{{ item }}" }\n  loop: [cron, crond]\n  register: units\n- systemd: { name: "{{ item }}", state: restarted }\n  loop: "{{ units.results | selectattr('status.ActiveState', '==', 'active') | map(attribute='item') }}"`,
    '- service: { name: cron, state: stopped }\n  failed_when: false',
    '- copy: { content: x, dest: /etc/systemd/system/cron.service }\n- service: { name: cron, state: started }',
    `- service_facts:\n- service: { name: cron, state: stopped }\n  when: "'cron.service' in ansible_facts.services"`,
    '- stat: { path: /etc/init.d/cron }\n  register: unit\n- service: { name: cron, state: stopped }\n  when: unit.stat.exists',
  ])('not %s', (tasks) => {
    check(tasks, rocky, []);
  });

  test('one that a package brings', () => {
    check('- service: { name: firewalld, state: started }', both, [
      { message: '`firewalld` first', hosts: ['debian-12'], fixed: 'package:\n    name: firewalld' },
    ]);
    check('- service: { name: firewalld, state: stopped }', both, [{ message: '. Skip the task there.', fixed: "!= 'Debian'" }]);
    check('- package: { name: firewalld }\n- service: { name: firewalld, state: started }', both, []);
  });
});

describe('accounts', () => {
  test.each([
    ['- file: { path: /srv/www, state: directory, owner: www-data }', 'www-data'],
    ['- user: { name: ops, groups: "adm,sudo" }', 'sudo'],
    ['- copy: { content: x, dest: /srv/x, group: nogroup }', 'nogroup'],
    ['- become: true\n  become_user: www-data\n  block:\n    - command: id', 'www-data'],
    ['- command: usermod -aG sudo ops', 'sudo'],
    ['- command: chown -R root:www-data /srv', 'www-data'],
  ])('%s', (tasks, at) => {
    check(tasks, both, [{ at, hosts: ['rocky-9'] }]);
  });

  test.each([
    '- user: { name: www-data }\n- file: { path: /srv, owner: www-data, group: www-data }',
    '- group: { name: sudo }\n- user: { name: ops, groups: [sudo] }',
    '- shell: getent group sudo || groupadd sudo\n- user: { name: ops, groups: [sudo] }',
    '- command: id\n  become_user: www-data',
    '- file: { path: /srv, owner: www-data, state: absent }',
  ])('not %s', (tasks) => {
    check(tasks, rocky, []);
  });

  test('one that a vendor’s package creates', () => {
    const tasks = '- apt: { name: nginx }\n- file: { path: /srv, owner: nginx }';
    check(tasks, debian, [{ message: 'www-data' }]);
    check(`- apt_repository: { repo: "deb https://nginx.org/packages/debian bookworm nginx" }\n${tasks}`, debian, []);
  });

  test('one that an earlier role of the play creates', () => {
    check(
      `
      #- site.yml
      - hosts: all
        roles: [accounts, web]
      #- roles/accounts/tasks/main.yml
      - user: { name: www-data }
      #- roles/web/tasks/main.yml
      - file: { path: /srv, owner: www-data }`,
      { ...rocky, path: 'roles/web' },
      [],
    );
  });
});

describe('programs', () => {
  test('of another family or release', () => {
    check('- command: update-ca-certificates', both, [{ message: 'Use `update-ca-trust`' }]);
    check('- shell: curl -s https://example.org/key | apt-key add -', { hosts: ['debian-12', 'debian-13'] }, [
      { at: 'apt-key', hosts: ['debian-13'] },
    ]);
    check('- copy: { content: x, dest: /srv/site.conf, validate: apache2ctl -t -f %s }', both, [{ at: 'apache2ctl' }]);
    check('- command: update-grub\n  when: boot_changes', both, ['update-grub']);
    check('- shell: |\n    update-grub\n    echo done', both, [{ message: 'Does not work' }]);
    check('- shell: { cmd: echo, executable: /bin/bash }', { hosts: ['debian-12', 'alpine-3.21'] }, [
      { at: '/bin/bash', message: '`bash` first' },
    ]);
  });

  test.each([
    '- shell: if command -v dnf; then dnf clean all; fi',
    '- command: dnf clean all\n  register: cleaned\n  failed_when: false',
    '- apt: { name: python-is-python3 }\n- command: python --version',
    '- file: { src: /usr/bin/python3, dest: /usr/bin/python, state: link }\n- command: python --version',
    '- shell: . /opt/env/bin/activate && python run.py',
    '- command: /opt/env/bin/python run.py',
  ])('not %s', (tasks) => {
    check(tasks, debian, []);
  });
});

describe('paths', () => {
  test.each([
    ['- copy: { content: x, dest: /etc/sysconfig/agent }', 'no folder `/etc/sysconfig`. Use `/etc/default/agent`'],
    ['- lineinfile: { path: /etc/bashrc, line: umask 027 }', 'Use `/etc/bash.bashrc`'],
    ['- slurp: { src: /etc/redhat-release }', 'there is no `/etc/redhat-release`'],
    ['- copy: { content: x, dest: /etc/chrony.conf }', 'Has no effect'],
    ['- pamd: { name: system-auth, type: auth, control: required, module_path: pam_env.so }', 'common-auth'],
    ['- file: { src: /etc/pki/tls/certs/ca-bundle.crt, dest: /srv/ca.crt, state: link }', 'ca-certificates.crt'],
    ['- command: sed -i s/a/b/ /etc/selinux/config', '/etc/selinux/config'],
  ])('%s', (tasks, message) => {
    check(tasks, both, [{ message, hosts: ['debian-12'] }]);
  });

  test.each([
    '- file: { path: /etc/sysconfig, state: directory }\n- copy: { content: x, dest: /etc/sysconfig/agent }',
    '- command: mkdir -p /etc/sysconfig/parts\n- copy: { content: x, dest: /etc/sysconfig/agent }',
    '- lineinfile: { path: /etc/sysconfig/agent, line: x, create: true }',
    '- lineinfile: { path: /etc/bashrc, line: x, state: absent }',
    '- stat: { path: /etc/bashrc }\n  register: rc\n- lineinfile: { path: /etc/bashrc, line: x }\n  when: rc.stat.exists',
  ])('not %s', (tasks) => {
    check(tasks, debian, []);
  });
});

describe('repositories', () => {
  test('an id of another release', () => {
    check('- command: dnf config-manager --set-enabled powertools', rocky, [{ at: 'powertools', fixed: '--set-enabled crb' }]);
    check('- community.general.dnf_config_manager: { name: crb, state: enabled }', { hosts: ['rhel-9'] }, [
      { message: 'codeready-builder-for-rhel-9' },
    ]);
    check('- dnf: { name: our-headers, enablerepo: powertools }', rocky, [{ message: 'Has no effect' }]);
    check('- dnf: { name: our-headers, enablerepo: "powertools,crb" }', rocky, []);
    check('- yum_repository: { name: powertools }\n- command: dnf config-manager --set-enabled powertools', rocky, []);
  });

  test('one that is built for another system', () => {
    const debs = { hosts: ['debian-12', 'ubuntu-24.04'] };
    check('- apt_repository: { repo: "deb https://example.org/linux/ubuntu {{ ansible_distribution_release }} stable" }', debs, [
      { hosts: ['debian-12'] },
    ]);
    check('- apt_repository: { repo: "deb https://example.org/linux/ubuntu jammy stable" }', debs, []);
    check('- apt_repository: { repo: "ppa:some/thing", codename: jammy }', debs, []);
    check('- dnf: { name: "https://example.org/epel-release-latest-9.noarch.rpm" }', { hosts: ['rocky-9', 'rocky-10'] }, [
      { hosts: ['rocky-10'] },
    ]);
  });
});

test('settings under another system’s path are read, if the role’s own unit names them', () => {
  const settings = '- copy: { content: x, dest: /etc/chrony.conf }';
  check(settings, debian, [{ message: 'nothing reads' }]);
  const unit = 'ExecStart=/usr/sbin/chronyd -f /etc/chrony.conf';
  check(`${settings}\n- template: { src: unit.j2, dest: /etc/systemd/system/chronyd.service }\n#- templates/unit.j2\n${unit}`, debian, []);
  check(`${settings}\n- copy: { src: unit, dest: /etc/systemd/system/chronyd.service }\n#- files/unit\n${unit}`, debian, []);
  check(`${settings}\n- command: chronyd -q -f /etc/chrony.conf`, debian, []);
  check(`${settings}\n#- templates/unused.j2\n${unit}`, debian, [{ message: 'nothing reads' }]);
});

test('a number in the middle of a package’s name is no version', () => {
  const findings = findingsOf('- package: { name: java-1.8.0-openjdk-headless }', both);
  expect(findings.map(({ rule }) => rule)).toEqual(['no-such-package']);
});

test('a try of the same program guards only what is skipped when it fails', () => {
  const tasks = (when: string) =>
    `- command: pg_ctlcluster 15 main status\n  ignore_errors: true\n  register: up\n- command: pg_ctlcluster 15 main start\n  when: ${when}`;
  check(tasks('up.rc != 0'), rocky, ['pg_ctlcluster']);
  check(tasks('up.rc == 3'), rocky, []);
});

describe('files that a release has moved or does not read', () => {
  const el8 = { hosts: ['rocky-8'], ansible: '2.16' };
  const dropIn = '- copy: { content: MaxAuthTries 3, dest: /etc/ssh/sshd_config.d/tries.conf }';
  const folder = '- file: { path: /etc/ssh/sshd_config.d, state: directory }';

  test('making the folder does not make sshd read it, but including it does', () => {
    check(dropIn, el8, [{ message: 'Edit `/etc/ssh/sshd_config` there' }]);
    check(`${folder}\n${dropIn}\n- lineinfile: { path: /etc/ssh/sshd_config, line: UseDNS no }`, el8, [{ message: 'does not include' }]);
    check(`${folder}\n${dropIn}\n- lineinfile: { path: /etc/ssh/sshd_config, line: "Include sshd_config.d/*.conf" }`, el8, []);
  });

  test('sysctl.conf, unless it is linked', () => {
    const [task, trixie] = ['- sysctl: { name: vm.swappiness, value: "1" }', { hosts: ['debian-13'] }];
    check(task, trixie, [{ message: 'lost at the next', fixed: 'sysctl_file: /etc/sysctl.d/' }]);
    check(`${task}\n- file: { src: ../sysctl.conf, dest: /etc/sysctl.d/99-sysctl.conf, state: link }`, trixie, []);
  });

  test('defaults below /usr can be replaced, but not edited', () => {
    check('- lineinfile: { path: /etc/systemd/journald.conf, line: Storage=none }', { hosts: ['rocky-10'] }, [
      { message: 'Write a drop-in' },
    ]);
    check('- copy: { dest: /etc/systemd/journald.conf, content: x }', { hosts: ['rocky-10'] }, []);
  });

  test('the SFTP server that a template names', () => {
    const role =
      '- template: { src: sshd.j2, dest: /etc/ssh/sshd_config }\n#- templates/sshd.j2\nSubsystem sftp /usr/lib/openssh/sftp-server';
    check(role, both, [{ hosts: ['rocky-9'], message: 'Use `/usr/libexec/openssh/sftp-server`' }]);
  });
});

describe('sshd behind a socket', () => {
  const noble = { hosts: ['ubuntu-22.04', 'ubuntu-24.04'] };
  const role = (line: string, more = '') =>
    `- template: { src: sshd.j2, dest: /etc/ssh/sshd_config }${more}\n#- templates/sshd.j2\n${line}`;

  test.each(['Port {{ 2000 + 22 }}', 'ListenAddress 192.0.2.1'])('does not take up %s', (line) => {
    check(role(line), noble, [{ hosts: ['ubuntu-24.04'] }]);
  });

  test.each([
    ['Port 22', ''],
    ['ListenAddress 0.0.0.0', ''],
    ['Port 2022', '\n- command: systemctl daemon-reload'],
    ['Port 2022', '\n- systemd: { name: ssh.socket, enabled: false }'],
    ['Port 2022', '\n- reboot:'],
  ])('is fine with %s%s', (line, more) => void check(role(line, more), noble, []));
});

describe('auditd', () => {
  test.each(['- service: { name: auditd, state: restarted }', '- command: systemctl restart auditd'])('refuses %s on EL', (tasks) =>
    check(tasks, both, [{ hosts: ['rocky-9'], message: '`service auditd restart`' }]),
  );

  test.each([
    '- service: { name: auditd, state: started, enabled: true }',
    '- service: { name: auditd, state: restarted, use: service }',
    '- command: service auditd restart',
    '- copy: { content: x, dest: /etc/systemd/system/auditd.service.d/stop.conf }\n- service: { name: auditd, state: restarted }',
  ])('takes %s', (tasks) => check(tasks, both, []));
});

test.each([
  ['- copy: { content: x, dest: /etc/smartd.conf }', 'rocky-9', 'Use `/etc/smartmontools/smartd.conf`'],
  ['- copy: { content: x, dest: /etc/init.d/app }', 'rocky-9', 'systemd unit'],
  ['- lineinfile: { path: /etc/rc.local, line: x }', 'debian-12', 'Create it'],
])('%s', (tasks, host, message) => check(tasks, both, [{ rule: 'no-such-path', hosts: [host], message }]));
