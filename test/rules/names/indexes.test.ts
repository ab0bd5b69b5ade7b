import { describe, expect, test } from 'vitest';
import { NAME_RULES } from '../../../server/src/rules/names/rules';
import { checker } from '../harness';

const check = checker(...NAME_RULES);
const on = (...hosts: string[]) => ({ hosts });
const debians = on('debian-12', 'debian-13');

describe('Debian’s bundled indexes', () => {
  test('know any package, and in which release it came or went', () => {
    check('- apt: { name: [dailystrips, powerline-go, sl, libz-dev] }', debians, [
      { at: 'dailystrips', hosts: ['debian-13'], severity: 'error', message: 'removed in Debian 13' },
      { at: 'powerline-go', hosts: ['debian-12'], severity: 'error', message: 'new in Debian 13' },
    ]);
  });

  test.each([
    ['ngnix', 'nginx'],
    ['postgresq', 'postgresql'],
    ['emcached', 'memcached'],
    ['Unattended_Upgrades', 'unattended-upgrades'],
    ['libicu67', 'libicu72'],
    ['gitt', 'git'],
    ['unzp', 'unzip'],
    ['postgres', 'postgresql'],
    ['python3-feedparsr', 'python3-feedparser'],
  ])('offer for %s the name %s', (name, meant) => {
    check(`- apt: { name: ${name} }`, on('debian-12'), [{ severity: 'error', message: `Use \`${meant}\``, fixed: meant, safe: false }]);
  });

  test('offer no look-alike for a package that was dropped', () => {
    check('- apt: { name: php8.4-imap }', on('debian-13'), [{ message: 'not in the index of' }]);
    check('- apt: { name: dailystrips }', on('debian-13'), [{ message: 'Leave it out there' }]);
  });

  test.each(['code', 'sops', 'uv', 'chia', 'nomad', 'doppler', 'varnish-dev', 'python3-feed'])(
    'offer no unrelated package for %s',
    (name) => {
      check(`- apt: { name: ${name} }`, on('debian-12'), [{ message: 'Check its spelling' }]);
    },
  );

  test('offer to remove only a package that is gone', () => {
    check('- apt: { name: [tar, kubectx-nightly] }', on('debian-13'), [{ fixed: false }]);
    check('- dnf: { name: [tar, htop] }', on('rhel-9'), [{ message: 'EPEL', fixed: false }]);
    check('- apt: { name: [tar, dailystrips] }', on('debian-13'), [{ fixed: '[tar]' }]);
  });

  test('a misspelt name hides no other finding', () => {
    check('- apt: { name: [ngnix, httpd-tolos] }\n- service: { name: httpd, state: started }', on('debian-12'), [
      'ngnix',
      'httpd-tolos',
      'httpd',
    ]);
  });

  test.each(['linux-headers-6.1.0-9-amd64', 'linux-image-arm64', 'linux-headers-generic', 'intel-microcode', 'nginx/bookworm-backports'])(
    'pass %s',
    (name) => void check(`- apt: { name: ${name} }`, on('debian-12'), []),
  );

  test('after another repository, only swapped letters are a fault', () => {
    check('- apt_repository: { repo: "deb https://example.org a b" }\n- apt: { name: [our-agent, ngnix] }', debians, [
      { at: 'ngnix', severity: 'warning' },
    ]);
  });

  test('a name that no release has is a hint, if another role adds a repository', () => {
    const roles =
      '#- roles/app/tasks/main.yml\n- apt: { name: our-agent }\n#- roles/base/tasks/main.yml\n- apt_repository: { repo: deb x y z }';
    check(roles, { ...debians, path: 'roles/app' }, [{ severity: 'hint' }]);
  });
});

test('without an index, swapped letters in a well-known name are found', () => {
  check('- package: { name: [ngnix, our-agent] }', on('rocky-9', 'ubuntu-24.04'), [
    { at: 'ngnix', severity: 'warning', message: 'Use `nginx`' },
  ]);
});

describe('a pinned version on Debian 12', () => {
  test.each(['nginx=1.18.0-6.1', 'nginx=1.26.*', 'nginx>=1.26', 'nginx=1.22.1', 'nginx=1.22.1-1', 'redis=7.0.*'])(
    '%s is not there',
    (pin) => {
      expect(check(`- apt: { name: "${pin}" }`, on('debian-12'), [{ severity: 'error', message: 'the index of' }])[0]!.rule).toBe(
        'no-such-version',
      );
    },
  );

  test.each(['nginx=1.22.*', 'nginx=1.*', 'nginx>=1.18', 'nginx=1.22.1-9+deb12u99', 'redis=5:7.0.*'])('%s is, or may be by now', (pin) => {
    check(`- apt: { name: "${pin}" }`, on('debian-12'), []);
  });

  test('may come from a repository that was added', () => {
    check('- apt_repository: { repo: "deb https://example.org a b" }\n- apt: { name: "nginx=1.26.*" }', on('debian-12'), []);
  });
});

describe('a name with another release’s version in it', () => {
  const php = '- apt: { name: php-fpm }\n';

  test.each([
    ['- service: { name: php8.2-fpm, state: restarted }', 'php8.4-fpm'],
    ['- lineinfile: { path: /etc/php/8.2/fpm/php.ini, line: x }', '/etc/php/8.4/fpm/php.ini'],
    ['- template: { src: x, dest: /etc/postgresql/15/main/pg_hba.conf }', '/etc/postgresql/17/main/pg_hba.conf'],
    ['- command: python3.11 -m venv /opt/app', 'python3.13'],
  ])('%s', (task, meant) => {
    check(`${php}${task}\n#- templates/x\nx`, debians, [{ hosts: ['debian-13'], message: `Use \`${meant}\`` }]);
  });

  test('may come from a maker’s repository, here or in another role', () => {
    const [add, restart] = ['- apt_repository: { repo: deb x y z }', '- service: { name: php7.4-fpm, state: restarted }'];
    check(`${add}\n${restart}`, debians, []);
    check(`#- roles/a/tasks/main.yml\n${restart}\n#- roles/b/tasks/main.yml\n${add}`, { ...debians, path: 'roles/a' }, []);
  });
});

describe('a maker’s package', () => {
  const install = '- package: { name: docker-ce }';

  test('needs its repository on each host', () => {
    const add = `- apt_repository: { repo: "deb https://download.docker.com/linux/debian bookworm stable" }\n  when: ansible_os_family == 'Debian'`;
    check(`${add}\n${install}`, on('debian-12', 'alpine-3.21'), [{ hosts: ['alpine-3.21'], message: 'download.docker.com' }]);
    check(`- dnf: { name: epel-release }\n${install}`, on('rocky-9'), ['docker-ce']);
  });

  test('is a hint where an option adds it', () => {
    check(`- yum_repository: { name: docker }\n  when: add\n${install}\n#- defaults/main.yml\nadd: false`, on('rocky-9'), [
      { severity: 'hint' },
    ]);
  });
});
