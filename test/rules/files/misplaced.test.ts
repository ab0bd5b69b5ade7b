import { describe, test } from 'vitest';
import { misplacedFile } from '../../../server/src/rules/files/misplaced-file';
import { checker } from '../harness';
import { on } from '../shapes';

const check = checker(misplacedFile);
const both = on('debian-12', 'rocky-9');
const writes = (dest: string, rest = '') => `- copy: { content: a, dest: "${dest}" }\n${rest}`;

describe('a name that its program skips', () => {
  test.each([
    ['/etc/sudoers.d/admin.conf', 'a dot'],
    ['/etc/sudoers.d/admin.{{ ansible_hostname }}', 'a dot'],
    ['/etc/sysctl.d/99-app', '`.conf`'],
    ['/etc/apt/sources.list.d/{{ ansible_hostname }}.repo', '`.list` or `.sources`'],
    ['/etc/apt/apt.conf.d/20-app.cfg', 'an extension'],
    ['/etc/systemd/system/app.service.d/override', '`.conf`'],
  ])('%s', (dest, message) => check(writes(dest), both, [{ severity: 'warning', message }]));

  test('depends on the family for cron', () => check(writes('/etc/cron.daily/clean.sh'), both, [{ hosts: ['debian-12'] }]));

  test('may be the template’s own', () => {
    check('- template: { src: a.conf.j2, dest: /etc/sysctl.d/ }\n#- templates/a.conf.j2\na', both, [{ message: 'a.conf.j2' }]);
    check('- template: { src: a.conf.j2, dest: /etc/sysctl.d }\n#- templates/a.conf.j2\na', both, [{ message: 'a.conf.j2' }]);
  });

  test.each([
    '/etc/sudoers.d/admin',
    '/etc/sudoers.d/{{ ansible_hostname }}',
    '/etc/sudoers.d/admin.tmp',
    '/etc/sysctl.d/99-{{ ansible_hostname }}',
    '/etc/sysctl.d/{{ ansible_hostname }}.conf',
    '/etc/apt/apt.conf.d/20app',
    '/etc/apt/apt.conf.d/20.{{ ansible_hostname }}',
  ])('is not %s', (dest) => check(writes(dest), both, []));

  test('is fine where another task reads it by its path', () => {
    const path = '/etc/apt/trusted.gpg.d/vendor.key';
    check(writes(path, `- command: gpg --dearmor ${path}`), both, []);
  });
});

test('a source has no root if it is one of the role’s files', () => {
  const task = (name: string, more = '') => `- copy: { src: /${name}, dest: /a${more} }\n#- files/etc/motd\na`;
  check(task('etc/motd'), both, [{ fixed: 'src: etc/motd' }]);
  check(task('etc/hosts'), both, []);
  check(task('etc/motd', ', remote_src: true'), both, []);
});

describe('a path without its root', () => {
  test('gets it', () =>
    check('- file: { path: etc/apt/apt.conf.d/90proxy, state: absent }', both, [{ fixed: 'path: /etc/apt', changesOtherHosts: true }]));

  test.each(['- file: { path: etc/a, state: absent }\n  delegate_to: localhost', writes('bin/tool'), writes('{{ "etc" }}/a')])(
    'may be meant: %s',
    (task) => check(task, both, []),
  );
});

test('the files of one loop are one finding', () => {
  const task = '- copy: { content: a, dest: "/etc/sysctl.d/{{ item }}" }\n  loop: [a.cfg, b.cfg]';
  check(task, both, [{ message: 'nothing reads `/etc/sysctl.d/a.cfg`' }]);
});

describe('a repository’s key as text', () => {
  const debians = on('debian-12', 'debian-13');
  const fetches = (url: string, dest: string) => `- get_url: { url: "https://example.org/${url}", dest: ${dest} }\n`;
  const path = '/etc/apt/keyrings/a.gpg';
  const source = `- apt_repository: { repo: "deb [signed-by=${path}] https://example.org stable main" }\n`;

  test.each([
    fetches('a.asc', path) + source,
    `${fetches('linux/gpg', path)}- deb822_repository: { name: a, uris: "https://example.org", suites: stable, signed_by: ${path} }`,
    `- copy: { src: a.gpg, dest: ${path} }\n${source}#- files/a.gpg\n-----BEGIN PGP PUBLIC KEY BLOCK-----`,
  ])('is lost on apt 2 under the name `.gpg` (%#)', (role) => check(role, debians, [{ at: path, hosts: ['debian-12'] }]));

  test('is lost on every apt among the trusted keys', () =>
    check(fetches('a.asc', '/etc/apt/trusted.gpg.d/a.gpg'), debians, [{ hosts: ['debian-12', 'debian-13'] }]));

  test.each([
    fetches('a.gpg', path) + source,
    fetches('a.asc', path),
    `${fetches('a.asc', path)}- shell: gpg --dearmor < ${path} | sponge ${path}\n${source}`,
    (fetches('a.asc', path) + source).replaceAll('a.gpg', 'a.asc'),
  ])('is no fault where it is binary, unused, converted or named so (%#)', (role) => check(role, debians, []));
});
