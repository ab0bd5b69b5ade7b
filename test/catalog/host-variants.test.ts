import { describe, expect, it } from 'vitest';
import { factPresence } from '../../server/src/catalog/facts';
import { describeHosts } from '../../server/src/catalog/host-groups';
import {
  deriveHost,
  galaxyPlatformHosts,
  hostFromFacts,
  imageHosts,
  withArchitecture,
  withSelinux,
} from '../../server/src/catalog/host-variants';
import { factsFor, findHost, HOSTS } from '../../server/src/catalog/hosts';
import { semanticsFor } from '../../server/src/catalog/semantics';

const host = (id) => findHost(id)!;
const ids = (hosts) => hosts.map(({ id }) => id).join(' ');

describe('variants', () => {
  it('has an SELinux mode only while SELinux is enabled', () => {
    expect(withSelinux(host('rhel-9'), 'disabled').facts.selinux).toEqual({ status: 'disabled' });
    expect(withSelinux(host('arch'), 'permissive').facts).toMatchObject({ selinux: { mode: 'permissive' }, selinux_python_present: true });
  });

  it('changes the architecture', () => {
    const { facts } = withArchitecture(host('debian-12'), 'arm64');
    expect(facts).toMatchObject({ architecture: 'aarch64', machine: 'aarch64' });
    expect(facts).not.toHaveProperty('userspace_architecture');
    expect(withArchitecture(host('debian-12'), 'amd64').facts).toEqual(host('debian-12').facts);
    expect(withArchitecture(host('freebsd-14'), 'x86_64').facts.architecture).toBe('amd64');
    expect(() => withArchitecture(host('debian-12'), 'aarch46')).toThrow('Did you mean aarch64?');
  });
});

describe('derived hosts', () => {
  it.each([
    ['fedora-40', '42', 'fedora-42'],
    ['debian-12', '11.11', 'debian-11'],
    ['rocky-8', '9.5', 'rocky-9'],
    ['ubuntu-20.04', '24.04', 'ubuntu-24.04'],
    ['opensuse-leap-15.6', '16.0', 'opensuse-leap-16.0'],
  ])('%s at %s is like %s', (base, version, twin) => {
    const derived = deriveHost('mine', host(base), { version });
    const naming = ({ facts }) => Object.entries(facts).filter(([name]) => /^(distribution|pkg_mgr)/.test(name));
    const versionLine = ({ files }) => /^VERSION_ID=.*/m.exec(files.get('/etc/os-release'))![0];
    expect(naming(derived)).toEqual(naming(host(twin)));
    expect(versionLine(derived)).toBe(versionLine(host(twin)));
    expect(derived.like).toBe(twin);
  });

  it('leaves a code name that it does not know to a real run', () => {
    const derived = deriveHost('next', host('ubuntu-24.04'), { version: '30.04' });
    expect(derived.facts).not.toHaveProperty('distribution_release');
    expect(factPresence(derived, 'distribution_release')).toBe('present');
    expect(derived.files.get('/etc/os-release')).not.toMatch(/noble/i);
    expect(derived.like).toBe('ubuntu-24.04');
  });

  it('drops the release files of another distribution', () => {
    const derived = deriveHost('mint', host('ubuntu-24.04'), { facts: { ansible_distribution: 'Linux Mint' } });
    expect([derived.facts.distribution, derived.files.size]).toEqual(['Linux Mint', 0]);
  });
});

describe('real machines', () => {
  const rocky = { ansible_distribution: 'Rocky', ansible_distribution_version: '9.3', ansible_pkg_mgr: 'dnf', ansible_local: { a: 1 } };

  it('reads setup output', () => {
    const real = hostFromFacts('web1', rocky);
    expect(real).toMatchObject({ like: 'rocky-9', real: true, facts: { os_family: 'RedHat', ansible_local: { a: 1 } } });
    expect(real.files.get('/etc/os-release')).toContain('VERSION_ID="9.3"');
    expect(factPresence(real, 'hostname')).toBe('absent');
    expect(factsFor(real, semanticsFor('2.14'))).toBe(real.facts);
  });

  it('makes up no file and no likeness', () => {
    const silverblue = hostFromFacts('desk', { distribution: 'Fedora', distribution_version: '42', pkg_mgr: 'atomic_container' });
    expect([...silverblue.files.keys()]).toEqual(['/run/ostree-booted']);
    expect(hostFromFacts('bsd', { distribution: 'FreeBSD', distribution_version: '14.1' }).like).toBe('freebsd-14');
    expect(hostFromFacts('bsd', { distribution: 'OpenBSD', distribution_version: '7.6' }).like).toBe('');
    expect(hostFromFacts('small', { distribution: 'Alpine', distribution_version: '3.23.0' }).like).toBe('alpine-3.23');
    expect(hostFromFacts('old', { distribution: 'CentOS', distribution_version: '8.5' }).like).toBe('rhel-8');
  });

  it('takes __proto__ as an ordinary key', () => {
    const { facts } = hostFromFacts('odd', JSON.parse('{"distribution": "Rocky", "__proto__": {"pkg_mgr": "apt"}}'));
    expect([Object.hasOwn(facts, '__proto__'), facts.pkg_mgr]).toEqual([true, undefined]);
  });

  it('refuses what is not setup output', () => expect(() => hostFromFacts('web1', { a: 1 })).toThrow('web1 has no "ansible_distribution"'));
});

describe('claimed hosts', () => {
  it.each([
    ['EL', ['9'], 'almalinux-9 centos-stream-9 rhel-9 rocky-9'],
    ['Ubuntu', ['jammy', 'bionic'], 'ubuntu-22.04'],
    ['Debian', ['all'], 'debian-12 debian-13'],
    ['Debian', ['11', 'sid'], 'debian-11 debian-sid'],
    ['Amazon Linux 2', ['any'], 'amazon-2'],
    ['Amazon Linux', ['2023'], 'amazon-2023'],
    ['opensuse', ['15.4'], 'opensuse-leap-15.6'],
    ['SLES', ['15SP3'], 'sles-15'],
    ['ArchLinux', [], 'arch'],
    ['FreeBSD', ['all'], 'freebsd-14 freebsd-15'],
    ['FreeBSD', ['14.1', '12'], 'freebsd-14'],
    ['MacOSX', ['all'], 'macos-15'],
    ['Alpine', ['all'], 'alpine-3.22 alpine-3.23 alpine-3.24'],
    ['Alpine', ['3.18', '3.23'], 'alpine-3.21 alpine-3.23'],
    ['SLES', ['all'], 'sles-16'],
    ['OpenBSD', ['all'], ''],
  ])('platform %s %j', (name, versions, expected) => expect(ids(galaxyPlatformHosts(name, versions))).toBe(expected));

  it.each(
    Object.entries({
      'geerlingguy/docker-rockylinux9-ansible:latest': 'rocky-9',
      'geerlingguy/docker-${MOLECULE_DISTRO:-ubuntu2204}-ansible:latest': 'ubuntu-22.04',
      'geerlingguy/docker-${MOLECULE_DISTRO}-ansible': '',
      'debian:bookworm': 'debian-12',
      'debian:11-slim': 'debian-11',
      'debian:sid': 'debian-sid',
      debian: 'debian-13',
      'debian:${TAG}': '',
      ubi9: 'rhel-9',
      'registry.example:5000/ubi8/ubi-init': 'rhel-8',
      'centos/centos:stream9': 'centos-stream-9',
      'centos/7': 'centos-7',
      'almalinux/9-init': 'almalinux-9',
      'rockylinux:9-ubi-init': 'rocky-9',
      'ubuntu/jammy64': 'ubuntu-22.04',
      'ubuntu/bionic64': '',
      'bento/ubuntu-24.04': 'ubuntu-24.04',
      'ubuntu:18.04': '',
      'someone/containers:debian-11': 'debian-11',
      'python:3.11-bookworm': 'debian-12',
      'amazonlinux:2': 'amazon-2',
      'opensuse/tumbleweed': 'opensuse-tumbleweed',
      'fedora/fedora-coreos:stable': 'fedora-coreos',
      'alpine:latest': 'alpine-3.24',
      'alpine:3.22': 'alpine-3.22',
      'python:3.13-alpine3.23': 'alpine-3.23',
      'python:3.13-alpine': 'alpine-3.24',
      'generic/freebsd14': 'freebsd-14',
      'archive/tool': '',
      'nginx:latest': '',
    }),
  )('image %s', (image, expected) => expect(ids(imageHosts(image))).toBe(expected));
});

describe('wording', () => {
  const mainstream = HOSTS.filter((each) => each.mainstream);

  it.each([
    ['all', HOSTS, () => true],
    ['none', HOSTS, () => false],
    ['Debian, Ubuntu', mainstream, (each) => each.facts.os_family === 'Debian'],
    ['RedHat family', HOSTS, (each) => each.facts.os_family === 'RedHat'],
    ['RedHat family but ostree hosts', HOSTS, (each) => each.facts.os_family === 'RedHat' && !each.ostree],
    ['all but Flatcar', HOSTS, (each) => each.id !== 'flatcar'],
    ['ostree hosts', HOSTS, (each) => each.ostree],
    ['Debian 12+', HOSTS, (each) => /^debian-(12|13|sid)/.test(each.id)],
    ['Debian 10/12', HOSTS, (each) => /^debian-(10|12)/.test(each.id)],
    ['Fedora up to 42', HOSTS, (each) => /^fedora-4[012]/.test(each.id)],
    ['EL 8', HOSTS, (each) => each.id.endsWith('-8')],
  ])('%s', (expected, among, chosen) =>
    expect(
      describeHosts(
        among.filter(chosen).map(({ id }) => id),
        among,
      ),
    ).toBe(expected),
  );

  it('names a user’s hosts by their ids', () => {
    const among = [...mainstream, deriveHost('web1', host('debian-12'), {})];
    expect(describeHosts(['web1'], among)).toBe('web1');
    expect(describeHosts(['debian-12'], among)).toBe('debian-12');
  });
});
