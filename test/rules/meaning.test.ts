import { expect, test } from 'vitest';
import { findingsOf } from './harness';

const found = (id, fixture, ...hosts) => findingsOf(fixture, { hosts }).filter(({ rule }) => rule === id).length;

test('a task is for Enterprise Linux by what it does, not by its name', () => {
  const when = "  when: ansible_os_family == 'RedHat' and ansible_distribution_major_version | int >= 9";
  const on = (tasks) => found('version-of-other-distribution', tasks, 'rocky-9', 'fedora-44');
  expect(on(`- command: dnf config-manager --set-enabled crb\n${when}`)).toBe(1);
  expect(on(`- package: { name: epel-release }\n${when}`)).toBe(1);
  expect(on(`- include_tasks: more.yml\n${when}\n#- tasks/more.yml\n- package: { name: epel-release }`)).toBe(1);
  expect(on(`- name: Not from EPEL\n  package: { name: git }\n${when}`)).toBe(0);
});

test('a program is looked for elsewhere only if the task sets PATH', () => {
  const on = (more) => found('no-such-program', `- command: update-ca-certificates\n  ${more}`, 'rocky-9');
  expect(on('environment: { PATH: /opt/bin }')).toBe(0);
  expect(on('environment: { LANG: C }')).toBe(1);
  expect(on('name: Renew and activate the certificates')).toBe(1);
});

test('a comment does not make a file one for macOS', () => {
  expect(found('unknown-os-name', "# Not for Darwin.\n- ping:\n  when: ansible_architecture == 'arm64'", 'debian-12')).toBe(1);
});

test('an option of a no_log task is checked, and its value is masked', () => {
  const [finding] = findingsOf('- service: { name: cron, state: "{{ \'hunter\' ~ 2 }}" }\n  no_log: true', { hosts: ['debian-12'] });
  expect(finding.rule).toBe('rejected-option');
  expect(finding.message).not.toContain('hunter');
});

test('a delegated task is not judged on the play’s host', () => {
  expect(found('dnf-feature-gone', '- dnf: { name: "@nodejs:20" }\n  delegate_to: other', 'rocky-10')).toBe(0);
  expect(found('selinux-disabled', '- command: setenforce 0\n  delegate_to: other', 'rocky-9')).toBe(0);
});

test('a unit counts as made wherever and whenever the role writes its file', () => {
  const [write, start] = ['- copy: { content: x, dest: "{{ units }}/cron.service" }', '- service: { name: cron, state: started }'];
  expect(found('no-such-service', start, 'rocky-9')).toBe(1);
  expect(found('no-such-service', `${write}\n${start}`, 'rocky-9')).toBe(0);
  expect(found('no-such-service', `${start}\n${write}`, 'rocky-9')).toBe(0);
});

test('`arm64` is right in a file that only macOS gets to', () => {
  const mac = "- include_tasks: more.yml\n  when: ansible_system == 'Darwin'\n#- tasks/more.yml\n- ping:\n  when: ansible_architecture == 'arm64'";
  expect(found('unknown-os-name', mac, 'debian-12')).toBe(0);
  const vars = "- include_vars: more.yml\n  when: ansible_system == 'Darwin'\n#- vars/more.yml\narm: \"{{ ansible_machine == 'arm64' }}\"";
  expect(found('unknown-os-name', vars, 'debian-12')).toBe(0);
});

test('an archive that is unpacked over /etc may add a repository', () => {
  const on = (dest) => found('no-such-package', `- unarchive: { src: a.tgz, dest: ${dest} }\n- apt: { name: docker-ce }`, 'debian-12');
  expect([on('/'), on('/etc/apt'), on('/opt')]).toEqual([0, 0, 1]);
});

test('a test of membership is a hint once for each group in a file, and none if the inventory has the group', () => {
  const tasks = ['web', 'web', 'db'].map((group) => `- ping:\n  when: inventory_hostname in groups['${group}']`).join('\n');
  expect(found('membership-by-groups', tasks, 'debian-12')).toBe(2);
  expect(found('membership-by-groups', `${tasks}\n#- inventory.ini\n[web]\nw1\n[db]\nd1`, 'debian-12')).toBe(0);
});

test('a script in quotes installs packages too', () => {
  expect(found('no-such-package', "- command: doas sh -c 'dnf install -y apache2'", 'rocky-9')).toBe(1);
});
