import { describe, test } from 'vitest';
import { noSuchAccount } from '../../../server/src/rules/names/no-such-account';
import { noSuchPath } from '../../../server/src/rules/names/no-such-path';
import { unreadFile } from '../../../server/src/rules/names/unread-file';
import { checker } from '../harness';
import { on } from '../shapes';

describe('fail2ban', () => {
  const check = checker(noSuchPath);
  const debians = on('debian-11', 'debian-12', 'debian-13');
  const installs = '- apt: { name: [curl, fail2ban] }\n- service: { name: fail2ban, state: started }\n';
  const jail = (text: string) => `- template: { src: a.j2, dest: /etc/fail2ban/jail.local }\n#- templates/a.j2\n${text}`;

  test.each(['', jail('[sshd]\n# backend = systemd\nmaxretry = {{ tries }}')])('lacks its log on Debian 12 alone (%#)', (more) =>
    check(installs + more, debians, [{ at: 'fail2ban', hosts: ['debian-12'], severity: 'warning', fixed: false }]),
  );

  test.each([
    '- apt: { name: rsyslog }',
    '- file: { path: /var/log/auth.log, state: touch }',
    '- ini_file: { path: /etc/fail2ban/jail.local, section: sshd, option: backend, value: systemd }',
    jail('[DEFAULT]\nbackend = systemd'),
    jail('[sshd]\nbackend = {{ chosen }}'),
    jail('[sshd]\nenabled = false'),
  ])('starts with %j', (more) => check(installs + more, debians, []));

  test('is left to the user by a role that only installs it', () => check('- apt: { name: fail2ban }', debians, []));
});

describe('the socket of MySQL', () => {
  const check = checker(noSuchPath);
  const both = on('debian-12', 'rocky-9');
  const logsIn = (socket: string) => `- mysql_db: { name: a, login_unix_socket: ${socket} }\n`;

  test.each([
    ['/run/mysqld/mysqld.sock', 'rocky-9', "'/var/lib/mysql/mysql.sock' if"],
    ['/var/lib/mysql/mysql.sock', 'debian-12', "'/run/mysqld/mysqld.sock' if"],
  ])('is not %s on %s', (at, host, fixed) => check(logsIn(at), both, [{ at, hosts: [host], fixed }]));

  test.each(['/var/run/mysqld/mysqld.sock', '{{ chosen }}'])('is where the server’s settings put it: %s', (socket) => {
    const settings = `- template: { src: a.j2, dest: /etc/my.cnf }\n#- templates/a.j2\n[mysqld]\nsocket = ${socket}`;
    check(logsIn('/run/mysqld/mysqld.sock') + settings, both, []);
  });
});

describe('Ubuntu’s `sources.list`', () => {
  const check = checker(unreadFile);
  const ubuntus = on('ubuntu-22.04', 'ubuntu-24.04');
  const replaces = (path: string) => `- replace: { path: ${path}, regexp: archive.ubuntu.com, replace: example.org }\n`;
  const list = '/etc/apt/sources.list';

  test('has nothing to replace from 24.04 on', () => check(replaces(list), ubuntus, [{ at: list, hosts: ['ubuntu-24.04'] }]));

  test.each([
    replaces(list) + replaces(`${list}.d/ubuntu.sources`),
    `- copy: { content: a, dest: ${list} }\n${replaces(list)}`,
    `- lineinfile: { path: ${list}, line: a }`,
  ])('is still read (%#)', (role) => check(role, ubuntus, []));
});

test.each([
  ['- package: { name: nginx }', 'nginx'],
  ['- copy: { content: a, dest: /etc/nginx/conf.d/a.conf }', 'nginx'],
  ['- package: { name: httpd }', 'apache'],
])('after %s, the account in the place of `www-data` is %s', (task, account) =>
  checker(noSuchAccount)(`${task}\n- file: { path: /srv, owner: www-data }`, on('rocky-9'), [{ fixed: `owner: ${account} ` }]),
);
