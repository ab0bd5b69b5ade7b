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
