import { cached } from '../../base/cache';

/** Where a host stands for the purpose of names: which line of releases it follows, and how far along. */
export interface System {
  readonly line: Line;
  readonly version: number;
  /** Every selector word that names this host. */
  readonly words: ReadonlySet<string>;
}

const LINES = {
  debian: { title: 'Debian', families: ['deb'] },
  ubuntu: { title: 'Ubuntu', families: ['deb'] },
  // Its archive keeps packages that Debian has dropped, so only what holds for the whole family applies.
  raspbian: { title: 'Raspberry Pi OS', families: ['deb'] },
  el: { title: 'EL', families: ['rh', 'rpm'] },
  fedora: { title: 'Fedora', families: ['rh', 'rpm'] },
  amazon: { title: 'Amazon Linux', families: ['rh', 'rpm'] },
  openeuler: { title: 'openEuler', families: ['rh', 'rpm'] },
  kylin: { title: 'Kylin', families: ['rh', 'rpm'] },
  uos: { title: 'UOS', families: ['rh', 'rpm'] },
  suse: { title: 'SUSE', families: ['rpm'] },
  alpine: { title: 'Alpine', families: [] },
  arch: { title: 'Arch Linux', families: [] },
  flatcar: { title: 'Flatcar', families: [] },
  clearlinux: { title: 'Clear Linux', families: [] },
  freebsd: { title: 'FreeBSD', families: ['bsd'] },
  macos: { title: 'macOS', families: ['bsd'] },
} as const;

type Line = keyof typeof LINES;

const ROLLING = Infinity;

/** Line, distribution, what precedes the version in a host id, and the versions. */
const NUMBERED: readonly (readonly [Line, string, string, string])[] = [
  ['debian', 'debian', 'debian', '10 11 12 13'],
  ['ubuntu', 'ubuntu', 'ubuntu', '20.04 22.04 24.04 26.04'],
  ['raspbian', 'raspbian', 'raspbian', '12'],
  ['el', 'rhel', 'rhel', '7 8 9 10'],
  ['el', 'centos', 'centos', '7'],
  ['el', 'centos', 'centos-stream', '9 10'],
  ['el', 'rocky', 'rocky', '8 9 10'],
  ['el', 'almalinux', 'almalinux', '8 9 10'],
  ['el', 'oracle', 'oracle', '8 9 10'],
  ['fedora', 'fedora', 'fedora', '40 41 42 43 44 45'],
  ['amazon', 'amazon', 'amazon', '2 2023'],
  ['openeuler', 'openeuler', 'openeuler', '22.03 24.03'],
  ['kylin', 'kylin', 'kylin', '10'],
  ['uos', 'uos', 'uos', '20'],
  ['suse', 'opensuse', 'opensuse-leap', '15.6 16.0'],
  ['alpine', 'alpine', 'alpine', '3.21 3.22 3.23 3.24'],
  ['freebsd', 'freebsd', 'freebsd', '14 15'],
  ['macos', 'macos', 'macos', '15'],
];

/** Hosts whose id does not give their version: id, line, distribution, version. */
const OTHERS: readonly (readonly [string, Line, string, number])[] = [
  ['debian-sid', 'debian', 'sid', ROLLING],
  ['fedora-coreos', 'fedora', 'coreos', 40],
  ['rhcos-4', 'el', 'rhcos', 9],
  ['sles-15', 'suse', 'sles', 15.6],
  ['sles-16', 'suse', 'sles', 16],
  ['opensuse-tumbleweed', 'suse', 'opensuse', ROLLING],
  ['arch', 'arch', 'arch', ROLLING],
  ['flatcar', 'flatcar', 'flatcar', ROLLING],
  ['clearlinux', 'clearlinux', 'clearlinux', ROLLING],
];

function system(id: string, line: Line, distribution: string, version: number): [string, System] {
  const words = new Set([id, line, distribution, ...LINES[line].families]);
  if (line !== 'flatcar' && line !== 'clearlinux' && !words.has('bsd')) words.add('most');
  if (words.has('rh')) words.add((line === 'el' && version === 7) || (line === 'amazon' && version === 2) ? 'yum' : 'dnf');
  return [id, { line, version, words }];
}

/** By built-in host id. */
export const SYSTEMS: ReadonlyMap<string, System> = new Map([
  ...NUMBERED.flatMap(([line, distribution, prefix, versions]) =>
    versions.split(' ').map((version) => system(`${prefix}-${version}`, line, distribution, Number(version))),
  ),
  ...OTHERS.map((other) => system(...other)),
]);

const selected = new Map<string, ReadonlySet<System>>();

/**
 * The systems that a selector names: a host's id, a distribution, a line or a family, perhaps with versions, as in `el=8`, `el>=9`,
 * `debian<=11` or `el=8..9`. A rolling release is newer than any number. `yum` is EL 7 and Amazon Linux 2, and `dnf` the rest of `rh`;
 * `most` is `deb`, `rpm`, `alpine` and `arch`. A new host inherits every open range, so check those against its index.
 */
export function select(selector: string): ReadonlySet<System> {
  return cached(selected, selector, () => {
    const [, word = selector, operator, first, last = first] = /^([a-z]+)([<>]?=)([\d.]+?)(?:\.\.([\d.]+))?$/.exec(selector) ?? [];
    const low = operator === undefined || operator === '<=' ? 0 : Number(first);
    const high = operator === undefined || operator === '>=' ? ROLLING : Number(last);
    return new Set([...SYSTEMS.values()].filter(({ words, version }) => words.has(word) && low <= version && version <= high));
  });
}

export function matches(selectors: readonly string[], target: System): boolean {
  return selectors.some((selector) => select(selector).has(target));
}

/** One system for each release of the target's line, oldest first. The target's own distribution stands for a release where it can. */
export function releasesBeside(target: System): System[] {
  const shared = (other: System): number => [...other.words].filter((word) => target.words.has(word)).length;
  const line = [...SYSTEMS.values()].filter((other) => other.line === target.line).sort((a, b) => shared(a) - shared(b));
  return [...new Map(line.map((other) => [other.version, other])).values()].sort((a, b) => a.version - b.version);
}

/** Such as "Debian 13" or "EL 9". */
export function releaseTitle({ line, version }: System): string {
  if (version !== ROLLING) return `${LINES[line].title} ${version}`;
  if (line === 'suse') return 'openSUSE Tumbleweed';
  return line === 'debian' ? 'Debian unstable' : LINES[line].title;
}
