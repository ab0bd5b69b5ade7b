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
  const mac =
    "- include_tasks: more.yml\n  when: ansible_system == 'Darwin'\n#- tasks/more.yml\n- ping:\n  when: ansible_architecture == 'arm64'";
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
  const deployment = (groups) =>
    `#- site.yml\n- { hosts: all, roles: [app] }\n#- inventory.ini\n${groups}\n#- roles/app/tasks/main.yml\n${tasks}`;
  const count = (groups) =>
    findingsOf(deployment(groups), { path: 'roles/app' }).filter(({ rule }) => rule === 'membership-by-groups').length;
  expect(count('[web]\nw1\n[db]\nd1')).toBe(0);
  expect(count('[web]\nw1')).toBe(1);
});

test('a script in quotes installs packages too', () => {
  expect(found('no-such-package', "- command: doas sh -c 'dnf install -y apache2'", 'rocky-9')).toBe(1);
});

const severities = (id, fixture, ...hosts) => findingsOf(fixture, { hosts }).flatMap(({ rule, severity }) => (rule === id ? severity : []));

test('a value that a blank default gives is a hint', () => {
  const task = '- file: { path: /a, state: "{{ wanted }}" }\n#- defaults/main.yml\nwanted:';
  expect(severities('rejected-option', `${task} ""`, 'debian-12')).toEqual(['hint']);
  expect(severities('rejected-option', `${task} folder`, 'debian-12')).toEqual(['error']);
});

test('a file of a role that is yet to be installed is not missing', () => {
  const task = '- include_vars: roles/acme.web/vars/main.yml';
  expect(found('missing-file', task, 'debian-12')).toBe(1);
  expect(found('missing-file', `${task}\n#- requirements.yml\n- src: acme.web`, 'debian-12')).toBe(0);
});

test('a package is a hint where another role adds its maker’s repository', () => {
  const roles = (url) =>
    `#- roles/db/tasks/main.yml\n- apt: { name: mysql-server }\n#- roles/sources/tasks/main.yml\n- apt_repository: { repo: "deb ${url} a b" }`;
  const on = (url) => findingsOf(roles(url), { hosts: ['debian-12'], path: 'roles/db' }).map(({ severity }) => severity);
  expect([on('https://repo.mysql.com/apt'), on('https://repo.example.org')].map(([first]) => first === 'hint')).toEqual([true, false]);
});

test('a former name is a hint where the role tests the present one too', () => {
  const testing = (name) => `- ping:\n  when: ansible_distribution == '${name}'\n`;
  expect(severities('unknown-os-name', testing('Flatcar Container Linux by Kinvolk'), 'flatcar')).not.toContain('hint');
  expect(severities('unknown-os-name', testing('Flatcar Container Linux by Kinvolk') + testing('Flatcar'), 'flatcar')).toEqual(['hint']);
});

test('a test in a template keeps a word from the version test', () => {
  const on = (text) =>
    found(
      'version-not-comparable',
      `- template: { src: a.j2, dest: /a }\n#- defaults/main.yml\nv: stable\n#- templates/a.j2\n{% if ${text} %}{% endif %}`,
      'debian-12',
    );
  expect([on("v == 'stable' or v is version('1.9', '>=')"), on("v is version('1.9', '>=')")]).toEqual([0, 1]);
});
