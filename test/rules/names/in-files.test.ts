import { describe, test } from 'vitest';
import { NAME_RULES } from '../../../server/src/rules/names/rules';
import { checker } from '../harness';

const check = checker(...NAME_RULES);
const on = (...hosts: string[]) => ({ hosts });
const both = on('debian-12', 'rocky-9');
const UNIT = '/etc/systemd/system/app.service';
const writes = (dest: string, text: string, after = '') => `- template: { src: a.j2, dest: ${dest} }\n${after}#- templates/a.j2\n${text}`;

describe('a name in a file that a task writes', () => {
  test.each([
    [UNIT, '[Service]\nUser=www-data', 'www-data', 'rocky-9'],
    [UNIT, '[Service]\nUser=nobody\nGroup=nobody', 'nobody', 'debian-12'],
    [UNIT, '[Service]\nExecStart=/usr/bin/python /opt/app.py', '/usr/bin/python', 'debian-12'],
    [UNIT, '[Service]\nEnvironmentFile=/etc/sysconfig/app', '/etc/sysconfig/app', 'debian-12'],
    [UNIT, '[Unit]\nRequires=crond.service', 'crond.service', 'debian-12'],
    ['/etc/tmpfiles.d/app.conf', 'd /run/app 0755 root www-data -', 'www-data', 'rocky-9'],
    ['/etc/nginx/nginx.conf', 'user nginx;', 'nginx', 'debian-12'],
    ['/etc/logrotate.d/app', '/var/log/app.log {\n  create 0640 apache adm\n}', 'apache', 'debian-12'],
    ['/etc/cron.d/app', '*/5 * * * * www-data /opt/app', 'www-data', 'rocky-9'],
    ['/usr/local/bin/app', '#!/usr/bin/env python', 'python', 'debian-12'],
  ])('%s: %s', (dest, text, at, host) =>
    check(writes(dest, text), both, [{ at, hosts: [host], severity: 'warning', message: 'Does not work' }]),
  );

  test.each([
    [UNIT, '[Service]\nEnvironmentFile=-/etc/sysconfig/app'],
    [UNIT, '[Service]\nExecStartPre=-/usr/bin/python -V'],
    [UNIT, '[Service]\n#User=www-data'],
    [UNIT, '[Service]\nUser=www-data-{{ app_name }}'],
    [UNIT, "[Service]\nUser={{ 'www-data' if ansible_os_family == 'Debian' else 'apache' }}"],
    [UNIT, '[Service]\n{% if app_is_public %}\nUser=www-data\n{% endif %}'],
    ['/opt/app/docker/app.service', '[Service]\nUser=www-data'],
  ])('not %s: %s', (dest, text) => check(writes(dest, text), both, []));

  test.each([
    ['User=www-data', '- user: { name: www-data }'],
    ['ExecStart=/usr/bin/python', '- package: { name: python-is-python3 }\n  when: ansible_os_family == "Debian"'],
  ])('%s may come with a later task', (line, task) => check(writes(UNIT, `[Service]\n${line}`, `${task}\n`), both, []));

  test('is mended in its template', () => {
    check(writes(UNIT, '[Service]\nUser=www-data'), both, [
      { fixed: "User={{ 'apache' if ansible_facts['os_family'] == 'RedHat' else 'www-data' }}" },
    ]);
    check(writes('/usr/local/bin/app', '#!/usr/bin/python'), on('debian-12'), [{ fixed: '#!/usr/bin/python3' }]);
  });

  test('gets no Jinja in a file that is copied', () =>
    check(`- copy: { src: a, dest: ${UNIT} }\n#- files/a\n[Service]\nUser=www-data`, both, [{ fixed: false }]));

  test('may come from a variable', () =>
    check(`${writes(UNIT, '[Service]\nUser={{ app_user }}')}\n#- vars/main.yml\napp_user: www-data`, both, [{ hosts: ['rocky-9'] }]));

  test('goes by the version of PHP', () =>
    check(writes('/etc/nginx/conf.d/a.conf', 'fastcgi_pass unix:/run/php/php8.2-fpm.sock;'), on('debian-12', 'debian-13'), [
      { hosts: ['debian-13'], message: 'Use `/run/php/php8.4-fpm.sock`' },
    ]));
});

describe('a program that is run later', () => {
  test('a user’s shell', () => {
    const user = '- user: { name: app, shell: /bin/bash }';
    check(user, on('debian-12', 'alpine-3.22'), [{ at: '/bin/bash', hosts: ['alpine-3.22'] }]);
    check(`${user}\n- package: { name: bash }`, on('alpine-3.22'), []);
  });

  test('a cron job', () => check('- cron: { name: app, job: python /opt/app.py }', both, [{ at: 'python', hosts: ['debian-12'] }]));
});

test('an old name of a time zone', () => {
  check('- timezone: { name: US/Eastern }', on('debian-12', 'debian-13'), [{ at: 'US/Eastern', hosts: ['debian-13'] }]);
  check('- apt: { name: tzdata-legacy }\n- timezone: { name: US/Eastern }', on('debian-13'), []);
  check('- timezone: { name: America/New_York }', on('debian-13'), []);
});
