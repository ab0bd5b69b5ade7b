import { expect, test } from 'vitest';
import { explainPackage } from '../../server/src/plan/query/explain-package';
import { analyseFixture } from '../support/project';
import { packages, verdicts } from './check';

const MAP = `
  - {command: probe, register: r}
  - package:
      name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}"
  #- vars/main.yml
  pkgs:
    apparmor: ["{{ ansible_os_family == 'Debian' }}"]
    curl: []
    nss: ["{{ ansible_os_family == 'RedHat' }}"]
    zstd: ["{{ r.stdout == 'yes' }}"]
`;

test.each(['2.18', '2.20'])('one unknown condition leaves the rest of a map decided, in %s', (ansible) => {
  expect(packages(MAP, { ansible })).toEqual(['apparmor present apt runs', 'curl present apt runs', 'zstd present apt depends']);
});

test('a package says why a host does not get it', () => {
  const { plans } = analyseFixture(MAP, { hosts: ['debian-12', 'rocky-9'] });
  const why = (name: string) => explainPackage(plans[0]!, { name, absent: false }, plans);
  expect(why('nss')).toMatchObject({
    verdict: 'skipped',
    summary: "`ansible_os_family == 'RedHat'` is false (ansible_os_family is 'Debian')",
  });
  expect(why('zstd')).toMatchObject({ verdict: 'depends', summary: 'depends on the result of "command"' });
});

test.each([
  ['debian-12', '2.20', 'apt runs'],
  ['rocky-9', '2.20', 'dnf runs'],
  ['fedora-42', '2.20', 'dnf5 runs'],
  ['fedora-42', '2.14', 'dnf runs'],
  ['centos-7', '2.16', 'yum runs'],
  ['centos-7', '2.17', 'package fails'],
  ['sles-15', '2.20', 'zypper runs'],
  ['arch', '2.20', 'pacman runs'],
  ['flatcar', '2.20', 'package fails'],
  ['fedora-coreos', '2.20', 'atomic_container fails'],
])('package on %s under %s: %s', (host, ansible, outcome) => {
  expect(packages('- package: name=tar', { hosts: [host], ansible })).toEqual([`tar present ${outcome}`]);
});

test('names come from lists, comma lists, loops, aliases and commands', () => {
  expect(
    packages(`
    - apt: {pkg: "a, b", state: latest}
    - apt: name={{ item }} state=absent
      with_items: [[c], d]
    - pip: {name: "e>=1,<2"}
    - shell: sudo DEBIAN_FRONTEND=noninteractive apt-get -y -o Dpkg::Options::=x install f g && apt-get purge -y h
    - command: echo apt-get install i
  `),
  ).toEqual([
    'a latest apt runs',
    'b latest apt runs',
    'c absent apt runs',
    'd absent apt runs',
    'e>=1,<2 present pip runs',
    'f present apt-get runs',
    'g present apt-get runs',
    'h absent apt-get runs',
  ]);
});

test('a delegated task is not judged by this host', () => {
  expect(verdicts('- {name: t, dnf: {name: tar}, delegate_to: builder}')).toEqual({ t: 'runs' });
  expect(verdicts('- {name: t, dnf: {name: tar}}')).toEqual({ t: 'fails' });
});

test('layering the binding cures package_facts on an ostree host', () => {
  expect(
    verdicts(
      `
    - {name: before, package_facts: {}}
    - community.general.rpm_ostree_pkg: {name: python3-rpm}
    - {name: after, package_facts: {}}
  `,
      { hosts: ['fedora-coreos'], ansible: '2.20' },
    ),
  ).toEqual({ before: 'fails', after: 'runs' });
});
