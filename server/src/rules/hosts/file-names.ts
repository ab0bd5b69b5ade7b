import { baseName } from '../../base/paths';
import { squeezed } from '../../base/words';
import { HOSTS, textFact, type Host } from '../../catalog/hosts';
import { CODE_NAMES, MISNOMERS } from '../../catalog/os-names';

// What the name of a file such as `setup-Ubuntu-22.yml` says about the hosts that it is for.

export interface SystemInName {
  /** What stands before the system: `setup-`. */
  readonly prefix: string;
  /** As the name spells it. */
  readonly written: string;
  /** As Ansible does. */
  readonly name: string;
  /** A version or a code name; empty if it is for all releases. */
  readonly release: string;
}

const namesOf = ({ facts }: Host): string[] => [textFact(facts, 'distribution'), textFact(facts, 'os_family')];

let spellings: Map<string, string> | undefined;

/** Former names are left out: a role may keep their files for an older Ansible. */
function rightName(written: string): string | undefined {
  spellings ??= new Map([
    ...MISNOMERS.filter(
      ({ fact, kind, wrong }) => /^(distribution|os_family)$/.test(fact) && kind === 'mistake' && !/core|cos$|rasp/i.test(wrong),
    ).map(({ wrong, right }): [string, string] => [squeezed(wrong), right]),
    ...HOSTS.flatMap(namesOf).map((name): [string, string] => [squeezed(name), name]),
  ]);
  return spellings.get(squeezed(written));
}

export function systemInName(path: string): SystemInName | undefined {
  const stem = baseName(path).replace(/\.ya?ml$/, '');
  for (const { index: start } of stem.matchAll(/(?<![a-z])[a-z]/gi)) {
    const ends = [...stem.slice(start).matchAll(/[a-z](?![a-z])/gi)].map(({ index }) => start + index + 1).reverse();
    for (const end of ends) {
      const written = stem.slice(start, end);
      const name = /\d/.test(written) ? undefined : rightName(written);
      if (name !== undefined) return { prefix: stem.slice(0, start), written, name, release: stem.slice(end).replace(/^[-_. ]/, '') };
    }
  }
  return undefined;
}

/** A family that is also a distribution stands for that distribution alone, since the name may be meant either way. */
export function isFor({ name, release }: SystemInName, host: Host): boolean {
  const fact = HOSTS.some(({ facts }) => facts.distribution === name) ? 'distribution' : 'os_family';
  const releases = ['distribution_major_version', 'distribution_version', 'distribution_release'].map((each) =>
    textFact(host.facts, each).toLowerCase(),
  );
  return host.facts[fact] === name && !host.ostree && (release === '' || releases.includes(release.toLowerCase()));
}

/** As its distribution or its family, whatever the release. */
export const mayBeFor = ({ name }: SystemInName, { facts }: Host): boolean => facts.distribution === name || facts.os_family === name;

export function isForFamilyOf({ facts }: Host, path: string): boolean {
  const system = systemInName(path);
  return system !== undefined && HOSTS.some((other) => other.facts.os_family === facts.os_family && mayBeFor(system, other));
}

/** Whether a file or key is named after a system that has nothing to do with the host's. What it holds is then unlikely to fit. */
export const isForOtherFamily = (host: Host, name: string): boolean => systemInName(name) !== undefined && !isForFamilyOf(host, name);

const asOneManager = (name: string): string => name.replace(/^(yum|dnf5)$/, 'dnf');
const managerOf = ({ facts }: Host): string => asOneManager(textFact(facts, 'pkg_mgr'));
const MANAGERS = new Set(HOSTS.map(managerOf));

/** Whether a name such as `install-apt.yml` has a package manager in it, and not the host's. */
export function isForOtherManager(path: string, host: Host): boolean {
  const named = baseName(path)
    .split(/[^a-z\d]/)
    .map(asOneManager)
    .filter((word) => MANAGERS.has(word));
  return named.length > 0 && !named.includes(managerOf(host));
}

/** A version or a code name as a number. `NaN` for anything else. */
export function releaseNumber(release: string): number {
  return parseFloat(CODE_NAMES.find((each) => each.release === release.toLowerCase())?.version ?? release);
}

/** The item whose release is closest to a number. Of two as close, the older one. */
export function closestRelease<T>(wanted: number, items: readonly T[], releaseOf: (item: T) => string): T | undefined {
  const gap = (item: T): number => releaseNumber(releaseOf(item)) - wanted;
  return items.filter((item) => !Number.isNaN(gap(item))).sort((a, b) => Math.abs(gap(a)) - Math.abs(gap(b)) || gap(a) - gap(b))[0];
}

/** Of files that are named after releases, the one of the host's own system whose release is closest to its own. */
export function closestFile(host: Host, paths: readonly string[]): string | undefined {
  const distribution = textFact(host.facts, 'distribution');
  const stemOf = (path: string): string => baseName(path).replace(/\.\w+$/, '');
  const releaseFor = (name: string) => (path: string) => {
    const system = systemInName(path);
    const codeName = CODE_NAMES.find(({ release }) => release === stemOf(path));
    return system?.name === name ? system.release : codeName?.distribution === name ? codeName.version : '';
  };
  const version = parseFloat(textFact(host.facts, 'distribution_version'));
  const wanted = distribution === 'Ubuntu' ? version : Math.trunc(version);
  return (
    closestRelease(wanted, paths, releaseFor(distribution)) ?? closestRelease(wanted, paths, releaseFor(textFact(host.facts, 'os_family')))
  );
}
