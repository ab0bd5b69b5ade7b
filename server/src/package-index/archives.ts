import { findHost, textFact, type Host } from '../catalog/hosts';
import { architectureOf, DEBIAN_ARCHITECTURES, type Architecture, type Extra, type Repository } from './repository';

// Where each distribution publishes its packages. The layouts follow Debian's own sources, the Fedora project's mock-core-configs
// (rpm-software-management/mock@8178752), apk-repositories(5), pacman.conf, and FreeBSD's FreeBSD.conf and pkg-repository(5); those of
// Ubuntu, Fedora and EPEL follow systemd/mkosi@70ce10d. The addresses of retired releases are model-labelled.

export interface Part {
  readonly name: string;
  readonly repository: Repository;
  readonly extra?: Extra;
  /** A mirror may lack it. */
  readonly optional?: boolean;
  /** Its list of files is fetched too. Those of updates are large, and add little. */
  readonly withFiles?: boolean;
}

export interface Mirrors {
  /** In place of the distribution's archive. With it, nothing is fetched from the official addresses. */
  readonly mirror?: string | undefined;
  readonly epelMirror?: string | undefined;
}

interface Release {
  readonly version: string;
  readonly major: number;
  readonly codeName: string;
  readonly architecture: Architecture;
  readonly mirrors: Mirrors;
}

interface Layout {
  /** The official archive, then the one to which a release moves when it is retired. */
  roots(release: Release): string[];
  parts(root: string, release: Release): Part[];
}

const rpm = (name: string, url: string, more: Partial<Part> = {}): Part => ({
  name,
  repository: { kind: 'rpm', url },
  withFiles: true,
  ...more,
});
const updates = (name: string, url: string): Part => rpm(name, url, { optional: true, withFiles: false });
const file = (name: string, url: string, ...names: string[]): Part => ({ name, repository: { kind: 'file', url, names } });

function apt(url: string, security: string, { codeName, architecture }: Release, components: string[]): Part[] {
  const part = (root: string, suite: string): Part => ({
    name: suite,
    repository: { kind: 'apt', url: root, suite, components, architecture },
    optional: suite !== codeName,
    withFiles: suite === codeName,
  });
  return [part(url, codeName), part(url, `${codeName}-updates`), part(security, `${codeName}-security`)];
}

function epel({ major, architecture, mirrors: { mirror, epelMirror } }: Release, isStream = false): Part[] {
  const official = major === 7 ? 'https://dl.fedoraproject.org/pub/archive/epel' : 'https://dl.fedoraproject.org/pub/epel';
  const root = epelMirror ?? (mirror === undefined ? official : undefined);
  // EPEL 10 is built for CentOS Stream, and 10z for the current minor release of RHEL.
  const folder = major === 7 ? '7' : `${major}${major >= 10 && !isStream ? 'z' : ''}/Everything`;
  return root === undefined
    ? []
    : [rpm('EPEL', `${root}/${folder}/${architecture}`, { extra: 'epel', optional: epelMirror === undefined })];
}

/** `crbFrom` is the first release that enables CRB from the start. */
function rebuild(official: string, crbFrom = Infinity): Layout {
  return {
    roots: () => [official],
    parts(root, release) {
      const { major, architecture } = release;
      const url = (name: string): string => `${root}/${major}/${name}/${architecture}/os`;
      const crb = major === 8 ? 'PowerTools' : 'CRB';
      return [
        rpm('BaseOS', url('BaseOS')),
        rpm('AppStream', url('AppStream')),
        updates('extras', url('extras')),
        rpm(crb, url(crb), { optional: true, ...(major < crbFrom && { extra: 'crb' }) }),
        ...epel(release),
      ];
    },
  };
}

/** By a host's id without its version. */
const LAYOUTS: Readonly<Record<string, Layout>> = {
  debian: {
    roots: () => ['https://deb.debian.org/debian', 'https://archive.debian.org/debian'],
    parts: (root, release) =>
      apt(root, release.mirrors.mirror ?? `${root}-security`, release, ['main', 'contrib', 'non-free', 'non-free-firmware']),
  },
  ubuntu: {
    roots: ({ architecture }) => [architecture === 'x86_64' ? 'https://archive.ubuntu.com/ubuntu' : 'https://ports.ubuntu.com'],
    parts: (root, release) => apt(root, root, release, ['main', 'restricted', 'universe', 'multiverse']),
  },
  rocky: rebuild('https://dl.rockylinux.org/pub/rocky'),
  almalinux: rebuild('https://repo.almalinux.org/almalinux', 10),
  'centos-stream': {
    roots: () => ['https://mirror.stream.centos.org'],
    parts(root, release) {
      const { major, architecture } = release;
      const url = (name: string): string => `${root}/${major}-stream/${name}/${architecture}/os`;
      return [
        rpm('BaseOS', url('BaseOS')),
        rpm('AppStream', url('AppStream')),
        updates('extras-common', `${root}/SIGs/${major}-stream/extras/${architecture}/extras-common`),
        rpm('CRB', url('CRB'), { extra: 'crb', optional: true }),
        ...epel(release, true),
      ];
    },
  },
  centos: {
    roots: () => ['https://vault.centos.org'],
    parts(root, release) {
      const url = (name: string): string => `${root}/7.9.2009/${name}/${release.architecture}`;
      return [rpm('base', url('os')), updates('updates', url('updates')), updates('extras', url('extras')), ...epel(release)];
    },
  },
  oracle: {
    roots: () => ['https://yum.oracle.com/repo/OracleLinux'],
    parts(root, { major, architecture }) {
      // These keep every version that they ever had, so their lists of files are too large.
      const part = (name: string, folder: string, more: Partial<Part> = {}): Part =>
        rpm(name, `${root}/OL${major}/${folder}/${architecture}`, { withFiles: false, ...more });
      return [
        part('BaseOS', 'baseos/latest'),
        part('AppStream', 'appstream'),
        part('CodeReady Builder', 'codeready/builder', { extra: 'crb', optional: true }),
        part('EPEL', 'developer/EPEL', { extra: 'epel', optional: true }),
      ];
    },
  },
  fedora: {
    roots: () => ['https://dl.fedoraproject.org/pub/fedora/linux', 'https://dl.fedoraproject.org/pub/archive/fedora/linux'],
    parts: (root, { major, architecture }) => [
      rpm('fedora', `${root}/releases/${major}/Everything/${architecture}/os`),
      updates('updates', `${root}/updates/${major}/Everything/${architecture}`),
    ],
  },
  amazon: {
    roots: () => ['https://cdn.amazonlinux.com'],
    parts(root, { major, architecture }) {
      const folder = major === 2 ? '2/core/latest' : `al${major}/core/mirrors/latest`;
      return [{ name: 'core', repository: { kind: 'mirror-list', url: `${root}/${folder}/${architecture}/mirror.list` }, withFiles: true }];
    },
  },
  'opensuse-leap': {
    roots: () => ['https://download.opensuse.org'],
    parts: (root, { version, major }) => [
      rpm('oss', `${root}/distribution/leap/${version}/repo/oss`),
      updates('non-oss', `${root}/distribution/leap/${version}/repo/non-oss`),
      ...(major < 16 ? ['oss', 'sle', 'backports'] : []).map((name) => updates(`update-${name}`, `${root}/update/leap/${version}/${name}`)),
    ],
  },
  'opensuse-tumbleweed': {
    roots: ({ architecture }) => [`https://download.opensuse.org${architecture === 'x86_64' ? '' : `/ports/${architecture}`}`],
    parts: (root) => [rpm('oss', `${root}/tumbleweed/repo/oss`), updates('non-oss', `${root}/tumbleweed/repo/non-oss`)],
  },
  alpine: {
    roots: () => ['https://dl-cdn.alpinelinux.org/alpine'],
    parts: (root, { version, architecture }) =>
      ['main', 'community'].map((name) => file(name, `${root}/v${version}/${name}/${architecture}`, 'APKINDEX.tar.gz')),
  },
  arch: {
    roots: ({ architecture }) => (architecture === 'x86_64' ? ['https://fastly.mirror.pkgbuild.com'] : []),
    // The `.files` database is the `.db` with each package's files.
    parts: (root, { architecture }) =>
      ['core', 'extra'].map((name) => file(name, `${root}/${name}/os/${architecture}`, `${name}.files`, `${name}.db`)),
  },
  freebsd: {
    roots: () => ['https://pkg.freebsd.org'],
    parts(root, { major, architecture }) {
      const abi = `FreeBSD:${major}:${architecture === 'x86_64' ? DEBIAN_ARCHITECTURES.x86_64 : architecture}`;
      return [file('quarterly', `${root}/${abi}/quarterly`, 'packagesite.pkg', 'packagesite.txz')];
    },
  },
};

/** Systems whose own repositories need a subscription, and the free rebuild that stands in for each. */
const REBUILDS: Readonly<Record<string, string>> = {
  'rhel-7': 'centos-7',
  'rhel-8': 'almalinux-8',
  'rhel-9': 'almalinux-9',
  'rhel-10': 'rocky-10',
  'sles-15': 'opensuse-leap-15.6',
  'sles-16': 'opensuse-leap-16.0',
};

/** The built-in host that runs the same release. A derivative that is only like one has packages of its own. */
export function releaseOf(host: Host): Host | undefined {
  const builtIn = findHost(host.like);
  const isSame = (fact: string): boolean => builtIn?.facts[fact] === host.facts[fact];
  return isSame('distribution') && (isSame('distribution_major_version') || !/\d$/.test(host.like)) ? builtIn : undefined;
}

export interface Archive {
  /** What its index is stored under. */
  readonly id: string;
  /** Hosts with the same one can share a `--mirror`. */
  readonly distribution: string;
  /** The title of the rebuild whose archive this is, if it is not the host's own. */
  readonly borrowedFrom: string | undefined;
  /** The places to try, in order. */
  candidates(mirrors: Mirrors): Part[][];
}

/** Undefined for a system that publishes no index which Rolecast can read. */
export function archiveOf(host: Host): Archive | undefined {
  const [own, architecture] = [releaseOf(host), architectureOf(host)];
  const source = own && findHost(REBUILDS[own.id] ?? own.id);
  const [, distribution = '', version = ''] = /^(.*?)(?:-([\d.]+|sid))?$/.exec(source?.id ?? '') ?? [];
  const layout = LAYOUTS[distribution];
  if (!source || !layout || !architecture) return undefined;
  const codeName = version === 'sid' ? version : textFact(source.facts, 'distribution_release');
  const release = (mirrors: Mirrors): Release => ({ version, major: Number.parseInt(version), codeName, architecture, mirrors });
  if (layout.roots(release({})).length === 0) return undefined;
  return {
    id: `${source.id}-${architecture}`,
    distribution,
    borrowedFrom: source === own ? undefined : source.title,
    candidates: (mirrors) =>
      (mirrors.mirror === undefined ? layout.roots(release(mirrors)) : [mirrors.mirror]).map((root) =>
        layout.parts(root, release(mirrors)),
      ),
  };
}
