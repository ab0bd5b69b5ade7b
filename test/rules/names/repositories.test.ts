import { describe, test } from 'vitest';
import { dnfFeatureGone } from '../../../server/src/rules/hosts/dnf-feature-gone';
import { NAME_RULES } from '../../../server/src/rules/names/rules';
import { checker } from '../harness';

const check = checker(...NAME_RULES);
const on = (...hosts: string[]) => ({ hosts });

describe('a retired repository', () => {
  test.each([
    ['- apt_repository: { repo: "deb https://apt.kubernetes.io/ kubernetes-xenial main" }', 'is gone. Use `pkgs.k8s.io`'],
    [`- apt_repository: { repo: "deb [arch={{ lookup('env', 'ARCH') }}] https://apt.dockerproject.org/repo stable main" }`, 'docker.com'],
    ['- deb822_repository: { name: helm, uris: "https://baltocdn.com/helm/stable/debian/", suites: all, components: main }', 'buildkite'],
    [
      '- copy: { content: "deb http://security.debian.org {{ ansible_distribution_release }}/updates main", dest: /etc/apt/sources.list }',
      'no longer has `bookworm/updates`',
    ],
  ])('%s', (tasks, message) => check(tasks, on('debian-12'), [{ rule: 'retired-repository', severity: 'warning', message }]));

  test('goes by the suite', () =>
    check(
      '- apt_repository: { repo: "deb http://deb.debian.org/debian {{ ansible_distribution_release }}-backports main" }',
      on('debian-11', 'debian-12'),
      [{ hosts: ['debian-11'], message: '`archive.debian.org`' }],
    ));

  test.each([
    '- apt_repository: { repo: "deb https://apt.kubernetes.io/ kubernetes-xenial main", state: absent }',
    '- apt_repository: { repo: "deb http://archive.debian.org/debian bullseye-backports main" }',
    '- apt_repository: { repo: "deb https://packages.cloud.google.com/apt cloud-sdk main" }',
    '- copy: { content: "# deb http://deb.debian.org/debian buster main", dest: /etc/apt/sources.list }',
  ])('not %s', (tasks) => check(tasks, on('debian-12'), []));
});

describe('a default_release', () => {
  const install = '- apt: { name: git, default_release: bookworm-backports }';

  test('of another release', () => check(install, on('debian-12', 'debian-13'), [{ at: 'bookworm-backports', hosts: ['debian-13'] }]));

  test.each([
    `- apt_repository: { repo: "deb http://deb.debian.org/debian bookworm-backports main" }\n${install}`,
    `- include_role: { name: absent.role }\n${install}`,
    '- apt: { name: git, default_release: stable }',
  ])('not %s', (tasks) => check(tasks, on('debian-13'), []));
});

test('an alternative needs its path', () =>
  check('- alternatives: { name: java, path: /usr/lib/jvm/java-17-openjdk-amd64/bin/java }', on('debian-12', 'debian-13'), [
    { rule: 'no-such-path', hosts: ['debian-13'] },
  ]));

test('a release package for another EL', () =>
  check('- dnf: { name: "https://rpms.remirepo.net/enterprise/remi-release-9.rpm" }', on('rocky-9', 'rocky-10'), [
    { hosts: ['rocky-10'], message: 'for EL 9' },
  ]));

describe('a module stream of another EL', () => {
  const checkStreams = checker(dnfFeatureGone);
  const hosts = { hosts: ['rocky-8', 'rocky-9'], ansible: '2.16' };

  test.each([
    ['- dnf: { name: "@php:7.4/common" }', 'rocky-9', 'begin with 8.1'],
    ['- command: dnf -y module enable nodejs:16', 'rocky-9', 'begin with 18'],
    ['- command: dnf -y module enable redis:7', 'rocky-8', 'end with 6'],
  ])('%s', (tasks, host, message) => checkStreams(tasks, hosts, [{ hosts: [host], message }]));

  test.each([
    '- dnf: { name: "@postgresql:16" }',
    '- command: dnf -y module enable php:remi-7.4',
    '- command: dnf -y module reset php:7.4',
  ])('not %s', (tasks) => checkStreams(tasks, hosts, []));
});
