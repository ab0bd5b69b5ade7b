import { describe, test } from 'vitest';
import { NAME_RULES } from '../../../server/src/rules/names/rules';
import { checker } from '../harness';

const check = checker(...NAME_RULES);
const on = (...hosts: string[]) => ({ hosts });

describe('a retired repository', () => {
  test.each([
    ['- apt_repository: { repo: "deb https://apt.kubernetes.io/ kubernetes-xenial main" }', 'is gone. Use `pkgs.k8s.io`'],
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
