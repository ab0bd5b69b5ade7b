import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../server/src/base/errors';
import { FACT_DOCS, factPresence } from '../../server/src/catalog/facts';
import { hasPythonLibrary, hostTraits } from '../../server/src/catalog/host-traits';
import { MAINSTREAM } from '../../server/src/catalog/host-table';
import { canManage, factsFor, findHost, HOSTS } from '../../server/src/catalog/hosts';
import { CODE_NAMES, codeNameOf, FACT_VALUES, familyOf, findMisnomer, MISNOMERS } from '../../server/src/catalog/os-names';
import { ANSIBLE_VERSIONS, NEWEST_ANSIBLE, semanticsFor } from '../../server/src/catalog/semantics';

const host = (id) => findHost(id)!;
const factOn = (id, version, name) => factsFor(host(id), semanticsFor(version))[name];

describe('semantics', () => {
  it('gives one object for every spelling of a version', () => {
    expect(semanticsFor('2.18.3')).toBe(semanticsFor('2.18'));
    expect(semanticsFor('2.19.0rc1').dialect).toEqual({ native: true, minor: 19 });
    expect(ANSIBLE_VERSIONS.at(-1)).toBe(NEWEST_ANSIBLE);
  });

  it.each(['2.2', '2.13', '2.180', '', 'constructor'])('refuses %j, naming the valid versions', (version) => {
    expect(() => semanticsFor(version)).toThrow(InputError);
    expect(() => semanticsFor(version)).toThrow('2.14, 2.15');
  });
});

describe('built-in hosts', () => {
  it.each([
    ['rhel-7', '2.16', 'pkg_mgr', 'yum'],
    ['rhel-7', '2.17', 'pkg_mgr', 'unknown'],
    ['amazon-2', '2.14', 'pkg_mgr', 'yum'],
    ['flatcar', '2.14', 'pkg_mgr', 'unknown'],
    ['rhcos-4', '2.14', 'pkg_mgr', 'atomic_container'],
    ['fedora-42', '2.14', 'pkg_mgr', 'dnf'],
    ['fedora-42', '2.15', 'pkg_mgr', 'dnf5'],
    ['kylin-10', '2.14', 'pkg_mgr', undefined],
    ['kylin-10', '2.15', 'pkg_mgr', 'unknown'],
    ['kylin-10', '2.16', 'pkg_mgr', 'dnf'],
    ['debian-12', '2.14', 'distribution_version', '12'],
    ['debian-12', '2.15', 'distribution_version', '12.11'],
    ['debian-sid', '2.14', 'distribution_major_version', 'NA'],
    ['freebsd-14', '2.20', 'distribution_release', '14.4-RELEASE'],
    ['freebsd-15', '2.20', 'architecture', 'amd64'],
    ['macos-15', '2.20', 'os_family', 'Darwin'],
    ['macos-15', '2.20', 'distribution_file_path', undefined],
    ['uos-20', '2.21', 'os_family', 'UnionTech'],
    ['uos-20', '2.22', 'os_family', 'RedHat'],
    ['rocky-9', '2.21', 'distribution_cpe_name', undefined],
    ['rocky-9', '2.22', 'distribution_cpe_name', 'cpe:/o:rocky:rocky:9::baseos'],
    ['debian-12', '2.22', 'distribution_cpe_name', undefined],
    ['raspbian-12', '2.20', 'distribution', 'Debian'],
    ['opensuse-leap-16.0', '2.20', 'distribution_release', '0'],
  ])('%s under %s has %s %s', (id, version, name, value) => expect(factOn(id, version, name)).toBe(value));

  it('keeps the quoting of os-release', () => {
    const lines = (id) => host(id).files.get('/etc/os-release')!.split('\n');
    expect(lines('debian-12')).toContain('ID=debian');
    expect(lines('rocky-9')).toContain('ID="rocky"');
    expect(lines('fedora-coreos')).toEqual(expect.arrayContaining(['ID=fedora', 'VARIANT_ID=coreos']));
  });

  it('pairs hosts with the versions that can manage them', () => {
    const newest = (id) => ANSIBLE_VERSIONS.findLast((version) => canManage(host(id), semanticsFor(version)));
    expect(['amazon-2', 'rhel-8', 'debian-10', 'ubuntu-20.04', 'rhel-9', 'ubuntu-22.04'].map(newest)).toEqual([
      '2.16',
      '2.16',
      '2.17',
      '2.19',
      NEWEST_ANSIBLE,
      NEWEST_ANSIBLE,
    ]);
  });

  it('has only mainstream hosts that the newest Ansible can install packages on', () => {
    for (const each of HOSTS.filter(({ mainstream }) => mainstream)) {
      expect(canManage(each, semanticsFor(NEWEST_ANSIBLE)), each.id).toBe(true);
      expect(each.facts.pkg_mgr, each.id).toMatch(/^(apt|dnf5?|zypper)$/);
    }
  });

  it('agrees with the tables of names and docs', () => {
    for (const { id, facts } of HOSTS) {
      expect(
        Object.keys(facts).filter((name) => !FACT_DOCS.has(name)),
        id,
      ).toEqual([]);
      expect(familyOf(facts.distribution), id).toBe(facts.os_family);
      for (const name of ['pkg_mgr', 'service_mgr', 'architecture'])
        expect(FACT_VALUES.get(name)!.map(({ value }) => value)).toContain(facts[name]);
      expect(codeNameOf(facts.distribution, facts.distribution_version) ?? facts.distribution_release, id).toBe(facts.distribution_release);
    }
  });

  it('judges support by a fixed day, not by the clock', () => {
    expect(['alpine-3.21', 'sles-15', 'fedora-coreos', 'rhcos-4', 'debian-sid'].filter((id) => host(id).supported)).toEqual([]);
    expect(['alpine-3.22', 'sles-16', 'fedora-45', 'arch'].filter((id) => !host(id).supported)).toEqual([]);
    expect(host('debian-12').endOfSupport).toBe('2028-06-30');
    expect([...MAINSTREAM].filter((id) => !host(id).mainstream)).toEqual([]);
  });

  it('is listed in docs/hosts.md', () => {
    const page = readFileSync(new URL('../../docs/hosts.md', import.meta.url), 'utf8').split('\n## ')[1];
    const listed = [...page.matchAll(/^\| `([a-z-]+)` \| ([^|]*)\|/gm)].flatMap(([, name, releases]) =>
      releases.includes('rolling')
        ? [name]
        : releases
            .trim()
            .split(', ')
            .map((release) => `${name}-${release.replaceAll('*', '')}`),
    );
    expect(listed.toSorted()).toEqual(HOSTS.map(({ id }) => id).toSorted());
  });
});

describe('facts that a host lacks', () => {
  it.each([
    ['hostname', 'present'],
    ['memtotal_mb', 'present'],
    ['eth0', 'maybe'],
    ['lsb', 'maybe'],
    ['ansible_local', 'maybe'],
    ['distribution_minor_version', 'absent'],
    ['ansible_os_family', 'absent'],
  ])('%s is %s', (name, presence) => expect(factPresence(host('rocky-9'), name)).toBe(presence));

  it('knows what the collectors of other systems leave out', () => {
    expect(['mounts', 'memory_mb', 'memtotal_mb'].map((name) => factPresence(host('macos-15'), name))).toEqual([
      'absent',
      'absent',
      'present',
    ]);
    expect(factPresence(host('freebsd-14'), 'mounts')).toBe('present');
  });
});

describe('names of systems', () => {
  it('mends wrong names, and leaves right ones alone', () => {
    expect(findMisnomer('distribution', 'Flatcar Container Linux by Kinvolk')).toMatchObject({ right: 'Flatcar', kind: 'former' });
    expect(findMisnomer('os_family', 'arch')?.right).toBe('Archlinux');
    expect(findMisnomer('architecture', 'arm64')).toMatchObject({ right: 'aarch64', kind: 'elsewhere' });
    expect(findMisnomer('distribution', 'Coreos')).toBeUndefined();
  });

  it('only ever suggests a value that Ansible reports', () => {
    for (const { fact, right } of MISNOMERS) expect(FACT_VALUES.get(fact)!.map(({ value }) => value)).toContain(right);
    for (const { distribution } of CODE_NAMES) expect(familyOf(distribution)).toBeDefined();
  });
});

describe('traits', () => {
  const among = (ids, trait) => ids.filter((id) => hostTraits(host(id))[trait]?.value);

  it('tells releases apart', () => {
    const ids = [
      'debian-11',
      'debian-12',
      'debian-13',
      'debian-sid',
      'ubuntu-22.04',
      'ubuntu-24.04',
      'ubuntu-26.04',
      'rocky-10',
      'flatcar',
    ];
    expect(among(ids, 'externallyManagedPython')).toEqual(['debian-12', 'debian-13', 'debian-sid', 'ubuntu-24.04', 'ubuntu-26.04']);
    expect(among(ids, 'hasAptKey')).toEqual(['debian-11', 'debian-12', 'ubuntu-22.04', 'ubuntu-24.04']);
    expect(among([...ids, 'rhcos-4'], 'readOnlyUsr')).toEqual(['flatcar', 'rhcos-4']);
  });

  it('does not guess where images differ', () => {
    expect(['flatcar', 'ubuntu-24.04', 'debian-12'].map((id) => hasPythonLibrary(host(id), 'yaml')?.value)).toEqual([
      false,
      true,
      undefined,
    ]);
  });
});
