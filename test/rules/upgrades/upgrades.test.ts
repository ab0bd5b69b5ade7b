import { describe, test } from 'vitest';
import { UPGRADE_RULES } from '../../../server/src/rules/upgrades/rules';
import { checker } from '../harness';

const check = checker(...UPGRADE_RULES);
const amazon = { hosts: ['amazon-2023'] };
const rhel = { hosts: ['rhel-9'] };
const upgrade = (tasks: string) => `- debug:\n#- tasks/upgrade.yml\n${tasks}`;
const upgrading = { ...rhel, tasksFrom: 'upgrade' };

describe('conflicts', () => {
  test('with what the host comes with', () => {
    check('- dnf: name=curl state=present', amazon, [{ severity: 'warning', fixed: 'state=present allowerasing=true' }]);
    check('- command: dnf -y install gnupg2', amazon, [{ fixed: 'install --allowerasing gnupg2' }]);
    check('- package: { name: curl }', { hosts: ['amazon-2023', 'debian-12'] }, [{ hosts: ['amazon-2023'], fixed: false }]);
    check('- command: dnf swap -y curl-minimal curl\n- dnf: { name: curl }', amazon, []);
  });

  test('with what the role installs', () => {
    check('- apt: { name: [chrony, systemd-timesyncd] }', { hosts: ['debian-12'] }, [{ at: 'systemd-timesyncd', severity: 'warning' }]);
    check('- dnf: { name: mariadb-server }\n- dnf: { name: mysql-server }', rhel, [{ at: 'mysql-server', severity: 'warning' }]);
    check('- dnf: { name: mariadb-server }\n- dnf: { name: "mariadb*", state: absent }\n- dnf: { name: mysql-server }', rhel, []);
  });

  test('with an older version or name, in an upgrade only', () => {
    check(upgrade('- dnf: { name: openvswitch3.1 }'), upgrading, [{ severity: 'hint', fixed: 'allowerasing: true' }]);
    check('- dnf: { name: agent2 }\n#- tasks/upgrade.yml\n- dnf: { name: agent3 }', upgrading, [{ message: '`agent2`' }]);
    check(upgrade(`- dnf: { name: "{{ names['2.0'] }}" }\n#- vars/main.yml\nnames:\n  "1.0": watcher\n  "2.0": sentinel`), upgrading, [
      { message: '`watcher`' },
    ]);
    check('- dnf: { name: openvswitch3.1, state: latest }', rhel, [{ severity: 'hint' }]);
    check('- dnf: { name: openvswitch3.1 }', rhel, []);
    check(upgrade('- dnf: { name: [git, agent3] }'), upgrading, []);
  });
});

test('a removal before the install of another version', () => {
  check('- dnf: { name: "agent*", state: absent }\n- dnf: { name: agent3 }', rhel, [{ severity: 'hint', fixed: 'allowerasing: true' }]);
  check('- command: dnf remove -y agent2\n- debug:\n- dnf: { name: agent3 }', rhel, [{ fixed: false }]);
  check('- dnf: { name: [docker, podman], state: absent }\n- dnf: { name: docker-ce }', rhel, []);
  check('- dnf: { name: python2-six, state: absent }\n- dnf: { name: python3-six }', rhel, []);
});

describe('entry points', () => {
  const imports = (...names: string[]) => names.map((name) => `- include_tasks: ${name}.yml`).join('\n');
  const tasks = { a: 'dnf: { name: git }', b: 'debug:', c: 'debug:', bootstrap: 'user: { name: app }' };
  const parts = Object.entries(tasks)
    .map(([name, task]) => `\n#- tasks/${name}.yml\n- ${task}`)
    .join('');

  test('that have drifted apart', () => {
    check(`${imports('c', 'a', 'b')}\n#- tasks/upgrade.yml\n${imports('a', 'b')}${parts}`, rhel, [
      { at: 'c.yml', fixed: `${imports('c')}\n\n${imports('a')}` },
    ]);
    check(
      `${imports('install', 'update')}\n#- tasks/install.yml\n${imports('a', 'b', 'c')}\n#- tasks/update.yml\n${imports('a', 'b')}${parts}`,
      rhel,
      ['c.yml'],
    );
  });

  test('that differ on purpose', () => {
    check(`${imports('bootstrap', 'a', 'b')}\n#- tasks/upgrade.yml\n${imports('a', 'b')}${parts}`, rhel, []);
    check(`${imports('a', 'b', 'c')}\n#- tasks/upgrade.yml\n${imports('a')}${parts}`, rhel, []);
    check(`${imports('b', 'c', 'a')}\n#- tasks/configure.yml\n${imports('b', 'c')}${parts}`, rhel, []);
    check(`${imports('a', 'b', 'c', 'upgrade')}\n#- tasks/upgrade.yml\n${imports('a', 'b')}${parts}`, rhel, []);
  });
});

describe('listings', () => {
  const units = (name: string) => `
    - command: systemctl list-unit-files
      register: ${name}
    - systemd: { daemon_reload: true }
    - systemd: { name: "{{ item }}", enabled: false }
      loop: "{{ ${name}.stdout_lines }}"`;
  const files = (state: string) => `
    - find: { paths: /opt/app }
      register: found
    - unarchive: { src: /tmp/app.tgz, dest: /opt/app, remote_src: true }
    - file: { path: "{{ item.path }}", state: ${state} }
      loop: "{{ found.files }}"`;

  test('that are out of date', () => {
    check(units('units'), rhel, [{ fixed: '- systemd: { daemon_reload: true }\n- command' }]);
    check(files('file'), rhel, ['find']);
    check(`- package_facts:\n- dnf: { name: nginx }\n- command: nginx -t\n  when: "'nginx' in ansible_facts.packages"`, rhel, [
      'package_facts',
    ]);
  });

  test('that are meant to be', () => {
    check(files('absent'), rhel, []);
    check(`- package_facts:\n- dnf: { name: nginx }\n- command: nginx -t\n  when: "'nginx' not in ansible_facts.packages"`, rhel, []);
  });
});

describe('waits', () => {
  const job =
    '- command: /opt/run\n  async: "{{ 10 * 60 }}"\n  poll: 0\n  register: job\n- async_status: { jid: "{{ job.ansible_job_id }}" }\n  register: s\n  until: s.finished';
  const probe = '\n  register: s\n  until: s.rc == 0\n  retries: 10\n  delay: 6';

  test('that are too short', () => {
    check(job, rhel, [{ message: '3 × 5 s = 15 s', fixed: 'retries: 121' }]);
    check(`- shell: nohup /opt/run --timeout=5m &\n- command: /opt/ready${probe}`, rhel, [{ message: '300 s', fixed: 'retries: 51' }]);
    check(`- name: Wait for the import, which may take 20 minutes\n  command: /opt/ready${probe}`, rhel, [{ message: '1200 s' }]);
  });

  test('that are long enough, or not known', () => {
    check(`${job}\n  retries: 60\n  delay: 10`, rhel, []);
    check(`${job}\n  retries: "{{ tries }}"`, rhel, []);
    check(`- command: /opt/run --timeout=5m\n- command: /opt/ready${probe}`, rhel, []);
  });
});

test('two packages in one task that Debian’s index says conflict', () => {
  const debian = { hosts: ['debian-12'] };
  checker(...UPGRADE_RULES)('- apt: { name: [msmtp-mta, nullmailer] }', debian, [{ at: 'nullmailer', severity: 'warning' }]);
  checker(...UPGRADE_RULES)('- apt: { name: [msmtp, nullmailer] }', debian, []);
});
