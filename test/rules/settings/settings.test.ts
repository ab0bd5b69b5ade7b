import { describe, expect, test } from 'vitest';
import { deriveHost } from '../../../server/src/catalog/host-variants';
import { findHost, HOSTS } from '../../../server/src/catalog/hosts';
import { shippedVersion } from '../../../server/src/catalog/programs/versions';
import { noSuchBoolean } from '../../../server/src/rules/settings/no-such-boolean';
import { settingForOtherVersion } from '../../../server/src/rules/settings/setting-for-other-version';
import { checker } from '../harness';

const on = (...hosts) => ({ hosts, ansible: '2.16' });
const debians = on('debian-11', 'debian-12', 'debian-13');
const writes = (dest, text, before = '') => `${before}- template: { src: a.j2, dest: "${dest}" }\n#- templates/a.j2\n${text}`;
const installs = (name) => `- package: { name: ${name} }\n`;

describe('setting-for-other-version', () => {
  const check = checker(settingForOtherVersion);

  test.each([
    `- command: ssh-keygen -q -t {{ item }} -f /etc/ssh/ssh_host_{{ item }}_key\n  loop: [rsa, dsa]`,
    '- user: { name: backup, generate_ssh_key: true, ssh_key_type: dsa }',
  ])('no DSA key is made by %s', (tasks) => {
    check(tasks, debians, [{ hosts: ['debian-13'], severity: 'error', message: 'no `dsa` keys' }]);
    check(tasks.replace('dsa', 'ecdsa'), debians, []);
  });

  test.each([
    ['/etc/ssh/sshd_config', 'PerSourcePenalties no', '', '11 12', 'error'],
    ['/etc/ssh/sshd_config', 'Ciphers=+aes128-ctr,arcfour', '', '11 12 13', 'error'],
    ['/etc/ssh/sshd_config', 'PubkeyAcceptedKeyTypes ssh-dss', '', '13', 'error'],
    ['/etc/ssh/sshd_config', 'UsePrivilegeSeparation sandbox', '', '11 12 13', 'hint'],
    ['/etc/ssh/ssh_config', 'ObscureKeystrokeTiming no', '', '11 12', 'error'],
    ['/etc/sudoers.d/a', 'Defaults:%admin !requiretty, log_subcmds', '', '11', 'error'],
    ['/etc/chrony/chrony.conf', 'leapseclist /usr/share/zoneinfo/leap-seconds.list', '', '11 12', 'error'],
    ['/etc/nginx/sites-available/a', 'server { listen 443; ssl on; }', 'nginx', '13', 'error'],
    ['/etc/nginx/conf.d/a.conf', 'listen 443 quic;', 'nginx', '11 12', 'error'],
    ['/etc/nginx/conf.d/a.conf', 'http2 on;', '', '11 12', 'hint'],
    ['/etc/apache2/conf-available/a.conf', 'RewriteLog /a', '', '11 12 13', 'error'],
    ['/etc/postgresql/17/main/postgresql.conf', 'old_snapshot_threshold = -1', '', '11 12 13', 'error'],
    ['/etc/postgresql/14/main/pg_hba.conf', 'hostssl all all ::1/128 md5 clientcert=1', '', '11 12 13', 'error'],
    ['/etc/mysql/conf.d/a.cnf', '[mysqld]\ninnodb_dedicated_server = 1', 'default-mysql-server', '11 12 13', 'error'],
    ['/etc/php/8.2/fpm/php.ini', 'track_errors = On', '', '11 12 13', 'error'],
    ['/etc/php/7.4/fpm/pool.d/a.conf', 'pm.max_spawn_rate = 8', '', '11 12 13', 'error'],
    ['/etc/postfix/main.cf', 'smtpd_tls_protocols =\n  >=TLSv1.2', '', '11', 'warning'],
    ['/etc/dovecot/conf.d/10-mail.conf', 'mail_location = maildir:~/Maildir', '', '13', 'error'],
    ['/etc/bind/named.conf.options', 'options {\n  auto-dnssec maintain;', '', '13', 'error'],
    ['/etc/bind/named.conf.options', '/* include "a";\n */ options {\n  dnssec-validation yes;', '', '13', 'error'],
    ['/etc/bind/named.conf.local', 'tls local { };', '', '11', 'error'],
    ['/etc/haproxy/haproxy.cfg', 'global\n  nbproc 2', 'haproxy', '12 13', 'error'],
    ['/etc/haproxy/haproxy.cfg', 'backend a\n  option httpchk GET / HTTP/1.1\\r\\nHost:\\ a', 'haproxy', '13', 'error'],
    ['/etc/haproxy/haproxy.cfg', 'frontend a\n  reqadd X-Proto:\\ https', '', '11 12 13', 'hint'],
    ['/etc/openvpn/server/a.conf', 'ncp-disable', '', '12 13', 'error'],
    ['/etc/systemd/system/a.service', '[Service]\nType=notify-reload', '', '11 12', 'warning'],
    ['/etc/systemd/system/a.service.d/b.conf', '[Service]\nPrivateIPC=yes', '', '11', 'hint'],
  ])('%s: %s', (dest, text, installed, releases, severity) => {
    const hosts = releases.split(' ').map((release) => `debian-${release}`);
    check(writes(dest, text, installed && installs(installed)), debians, [{ at: text.split('\n').at(-1).trim(), hosts, severity }]);
  });

  test('says it once too where an option adds a setting', () => {
    const text = 'mail_location = a\nssl_cert = </a\nssl_key = </b\ndisable_plaintext_auth = yes\n{% if more %}\npassdb {\n}\n{% endif %}';
    const role = `- template: { src: a.j2, dest: /etc/dovecot/dovecot.conf }\n#- defaults/main.yml\nmore: false\n#- templates/a.j2\n${text}`;
    check(role, debians, [{ at: 'mail_location = a', message: /for 3 more of its settings/ }]);
  });

  test('says once that a whole file is for an older version', () => {
    const text = 'mail_location = maildir:~/Maildir\nssl_cert = </a\nssl_key = </b\ndisable_plaintext_auth = yes\npassdb {\n}';
    check(writes('/etc/dovecot/dovecot.conf', text), debians, [
      { at: 'mail_location = maildir:~/Maildir', hosts: ['debian-13'], severity: 'error', message: /4 more of its settings/ },
    ]);
  });

  test.each([
    ['/etc/ssh/sshd_config', '# PerSourcePenalties no\nCiphers -arcfour'],
    ['/etc/ssh/sshd_config', '{% if wanted %}\nPerSourcePenalties no\n{% endif %}'],
    ['/etc/ssh/ssh_config', 'IgnoreUnknown UseKeychain\nUseKeychain yes'],
    ['/opt/app/nginx.conf', 'http2 on;'],
    ['/etc/nginx/conf.d/a.conf', 'map $a $b {\n  ssl on;\n}\nlog_format a "one;\n http2 two";'],
    ['/etc/apache2/apache2.conf', '<IfVersion < 2.4>\nLockFile /a\n</IfVersion>'],
    ['/etc/mysql/conf.d/a.cnf', '[mysqld]\nloose-innodb_dedicated_server = 1\n[client]\ninnodb_dedicated_server = 1'],
    ['/etc/php/8.2/fpm/php.ini', 'track_errors = Off'],
    ['/etc/apache2/apache2.conf', 'IncludeOptional a'],
    ['/etc/nginx/nginx.conf', 'mirror /a;'],
    ['/etc/bind/named.conf', 'options { dnssec-validation yes; }; // auto-dnssec on;\ninclude "/etc/bind/anchors";'],
    ['/etc/bind/named.conf', 'plugin query "filter-aaaa.so" {\n  filter-aaaa-on-v4 yes;\n};\noptions { allow-query { tls; }; };'],
    ['/etc/haproxy/haproxy.cfg', 'global\n.if !version_atleast(2.5)\n  nbproc 2\n.endif'],
    ['/etc/openvpn/a.conf', 'ignore-unknown-option ncp-disable\nncp-disable'],
    ['/etc/dovecot/dovecot.conf', 'ssl_min_protocol = TLSv1.2'],
    ['/etc/dovecot/dovecot.conf', 'protocol imap {\n  ssl_cert = <a\n}'],
  ])('is quiet for %s: %s', (dest, text) => {
    check(writes(dest, text, installs('[nginx-light, apache2, dovecot-core, mariadb-server]')), debians, []);
  });

  test('tells a setting that BIND passes over from one that it refuses', () => {
    const file = writes('/etc/named.conf', 'options {\n  dnssec-enable yes;\n};', installs('bind'));
    check(file, on('rocky-8', 'rocky-9', 'rocky-10'), [
      { hosts: ['rocky-9'], severity: 'hint', message: 'BIND 9.16 ignores the line' },
      { hosts: ['rocky-10'], severity: 'warning', message: 'BIND 9.18 refuses the file' },
    ]);
  });

  test('names the versions, the change and the way out', () => {
    check(writes('/etc/nginx/nginx.conf', 'http2 on;', installs('nginx')), debians, [
      { message: /nginx 1.18.0 or 1.22.1 .*`http2` came with 1.25.1. Write `listen … http2`/ },
    ]);
  });

  test('says nothing of a version that another repository or a stream brings', () => {
    const site = (before) => writes('/etc/nginx/nginx.conf', 'http2 on;', before + installs('nginx'));
    check(site('- apt_repository: { repo: deb https://nginx.org/packages/debian bookworm nginx }\n'), on('debian-12'), []);
    check(site('- yum_repository: { name: web, baseurl: https://nginx.org/packages }\n'), on('rocky-9'), []);
    check(writes('/etc/dovecot/dovecot.conf', 'mail_location = a', installs('dovecot23')), on('arch'), []);
    check(site('- command: dnf -y module enable nginx:1.26\n'), on('rocky-9'), []);
    check(site('- yum_repository: { name: other, baseurl: https://example.org }\n'), on('rocky-9'), [{ severity: 'warning' }]);
  });

  test('reads the lines that an edit adds, but not behind a test of the version', () => {
    const edit = '- lineinfile: { path: /etc/ssh/sshd_config, line: PubkeyAcceptedAlgorithms +ssh-rsa }';
    check(edit, on('rocky-8', 'rocky-9'), [{ hosts: ['rocky-8'], severity: 'warning' }]);
    check(`- { stat: path=/etc/app, register: app }\n${edit}\n  when: app.stat.exists`, on('rocky-8'), [{ severity: 'warning' }]);
    check(`- { command: ssh -V, register: ssh }\n${edit}\n  when: "'_8.0' not in ssh.stderr"`, on('rocky-8'), []);
  });

  test('knows what a distribution backports, adds or leaves out', () => {
    check(writes('/etc/ssh/sshd_config', 'RequiredRSASize 2048'), on('rocky-9', 'ubuntu-22.04'), [{ hosts: ['ubuntu-22.04'] }]);
    check(writes('/etc/ssh/sshd_config', 'DebianBanner no'), on('rocky-9', 'debian-12'), [{ hosts: ['rocky-9'] }]);
    check(writes('/etc/postfix/main.cf', 'alias_maps = hash:/etc/aliases'), on('rocky-9', 'rocky-10'), [{ hosts: ['rocky-10'] }]);
  });

  test('tells MySQL from MariaDB', () => {
    const config = (server) => writes('/etc/mysql/my.cnf', '[mysqld]\nquery-cache-size = 0', installs(server));
    check(config('mysql-server'), on('ubuntu-24.04'), [{ message: 'MySQL 8.0' }]);
    check(config('mariadb-server'), on('ubuntu-24.04'), []);
  });

  test('knows sudo-rs', () => {
    const ubuntus = on('ubuntu-24.04', 'ubuntu-26.04');
    check(writes('/etc/sudoers.d/a', 'Defaults logfile="/var/log/a,b"'), ubuntus, [{ hosts: ['ubuntu-26.04'] }]);
    check(writes('/etc/sudoers.d/a', 'a ALL=(root) /bin/systemctl start app-*'), ubuntus, [{ hosts: ['ubuntu-26.04'] }]);
    check(writes('/etc/sudoers.d/a', 'a ALL=(root) /bin/systemctl start *, /opt/bin/*'), ubuntus, []);
    check(writes('/etc/sudoers.d/a', 'Defaults log_input', '- alternatives: { name: sudo, path: /usr/bin/sudo.ws }\n'), ubuntus, []);
  });
});

test('no-such-boolean', () => {
  const check = checker(noSuchBoolean);
  check('- seboolean: { name: container_use_devices, state: true }', on('centos-7', 'rocky-9'), [{ hosts: ['centos-7'] }]);
  check('- seboolean: { name: container_manage_cgroup, state: true }', on('centos-7', 'rocky-9'), []);
});

test('versions are known for every mainstream host, and for no release that the catalog lacks', () => {
  for (const host of HOSTS.filter(({ mainstream }) => mainstream)) expect(shippedVersion('openssh', host), host.id).toBeDefined();
  expect(shippedVersion('openssh', deriveHost('next', findHost('debian-13'), { version: '14.0' }))).toBeUndefined();
});
