import { perObject } from '../base/cache';
import { majorOf, type SelinuxMode, type System } from './host-recipes';
import { HOST_ROWS, type HostRow, MAINSTREAM, SUPPORT_AS_OF, UNSTABLE } from './host-table';
import type { Semantics } from './semantics';

/** Plain JSON values, under keys without `ansible_`. Test a user's key with `Object.hasOwn`. */
export type Facts = Readonly<Record<string, unknown>>;

export interface Host {
  readonly id: string;
  readonly title: string;
  /** What people call the system, without a version: `RHEL`, `Fedora CoreOS`. */
  readonly product: string;
  /** As ansible-core 2.20 reports them; `factsFor` gives those of another version. */
  readonly facts: Facts;
  /** Release files that certainly exist, by path. */
  readonly files: ReadonlyMap<string, string>;
  /** The last day of updates from its makers, as `2028-06-30`, where they have named one. */
  readonly endOfSupport?: string;
  /** Still gets updates on the day `SUPPORT_AS_OF`. */
  readonly supported: boolean;
  /** Supported and commonly targeted: checked when a project claims no hosts. */
  readonly mainstream: boolean;
  /** The built-in host whose package knowledge applies, or `''`. */
  readonly like: string;
  /** From a user's `setup` output, so a fact that it lacks is undefined. */
  readonly real: boolean;
  readonly ostree: boolean;
  /** Where its os-release file or its facts come from. */
  readonly source: string;
}

/** A fact that is text, or `''`. */
export function textFact(facts: Facts, name: string): string {
  // What an object inherits is never text.
  const value = facts[name];
  return typeof value === 'string' ? value : '';
}

export const distributionOf = ({ facts }: Host): string => textFact(facts, 'distribution');
/** `NaN` for a rolling release. */
export const majorVersionOf = ({ facts }: Host): number => Number(textFact(facts, 'distribution_major_version'));

export function selinuxFacts(mode: SelinuxMode | 'missing', policy = 'targeted'): Facts {
  if (mode === 'missing') return { selinux: { status: 'Missing selinux Python library' }, selinux_python_present: false };
  const selinux = mode === 'disabled' ? { status: 'disabled' } : { status: 'enabled', mode, config_mode: mode, type: policy };
  return { selinux, selinux_python_present: true };
}

/** `enabled`, `disabled`, `Missing selinux Python library`, or `''` where the fact was not gathered. */
export function selinuxStatus(host: Host): string {
  const { selinux } = host.facts;
  return typeof selinux === 'object' && selinux !== null ? textFact(selinux as Facts, 'status') : '';
}

export function machineFacts(machine: string): Facts {
  const x86Bits32 = /^i[3-6]86$/.test(machine);
  return {
    architecture: x86Bits32 ? 'i386' : machine,
    machine,
    ...(machine === 'x86_64' || x86Bits32 ? { userspace_architecture: x86Bits32 ? 'i386' : machine } : {}),
    userspace_bits: x86Bits32 || /^armv[5-8]/.test(machine) ? '32' : '64',
  };
}

function releaseFileFacts({ recognisedBy, files }: System): Facts {
  if (!recognisedBy) return {};
  const [path, variety, searchString] = recognisedBy;
  return {
    ...(files?.[path] === '' ? {} : { distribution_file_parsed: true }),
    distribution_file_path: path,
    ...(searchString ? { distribution_file_search_string: searchString } : {}),
    distribution_file_variety: variety,
  };
}

function distributionFacts(system: System): Facts {
  const { distribution, family, version, minor, release } = system;
  return {
    distribution,
    ...releaseFileFacts(system),
    distribution_major_version: majorOf(version),
    ...(minor ? { distribution_minor_version: minor } : {}),
    distribution_release: release,
    distribution_version: version,
    os_family: family,
  };
}

function pythonFacts(version: string): Facts {
  const [major, minor, micro] = version.split('.').map(Number);
  return {
    python_version: version,
    python: { version: { major, minor, micro, releaselevel: 'final', serial: 0 }, version_info: [major, minor, micro, 'final', 0] },
  };
}

function osReleaseFiles({ osRelease, etcOnly }: System): [path: string, text: string][] {
  if (osRelease === undefined) return [];
  const paths = etcOnly ? ['/etc/os-release'] : ['/etc/os-release', '/usr/lib/os-release'];
  return paths.map((path) => [path, `${osRelease.replaceAll('; ', '\n')}\n`]);
}

function buildHost([id, title, endOfSupport, system, kernel, python, source, machine = 'x86_64']: HostRow): Host {
  const files = new Map([...osReleaseFiles(system), ...Object.entries(system.files ?? {})]);
  const facts = {
    ...distributionFacts(system),
    pkg_mgr: system.manager,
    service_mgr: system.init ?? 'systemd',
    system: system.kernelName ?? 'Linux',
    ...machineFacts(machine),
    kernel,
    ...selinuxFacts(system.selinux, system.selinuxPolicy),
    apparmor: { status: system.apparmor ? 'enabled' : 'disabled' },
    ...pythonFacts(python),
  };
  const supported = !UNSTABLE.has(id) && (endOfSupport === undefined || endOfSupport >= SUPPORT_AS_OF);
  return {
    id,
    title,
    product: system.product,
    facts,
    files,
    endOfSupport,
    supported,
    mainstream: supported && MAINSTREAM.has(id),
    like: id,
    real: false,
    ostree: files.has('/run/ostree-booted'),
    source,
  };
}

/** By family, then distribution, then version. */
export const HOSTS: readonly Host[] = HOST_ROWS.map(buildHost);

const BY_ID = new Map(HOSTS.map((host) => [host.id, host]));

export function findHost(id: string): Host | undefined {
  return BY_ID.get(id);
}

/** Alpine's releases differ little, so the nearest stands for one that the catalog lacks, and the newest for `3` or `edge`. */
export function nearestAlpine(version: string): Host | undefined {
  const minorOf = (text: string): number => Number(/^v?3\.(\d+)/.exec(text)?.[1] ?? Infinity);
  const all = HOSTS.filter((host) => host.product === 'Alpine');
  return all.find((host) => minorOf(textFact(host.facts, 'distribution_version')) >= minorOf(version)) ?? all.at(-1);
}

/** True too where the fact was not gathered. */
export function isLinux({ facts }: Host): boolean {
  return (facts.system ?? 'Linux') === 'Linux';
}

/** EL 7 and Amazon Linux 2, which have yum and no dnf. */
export function hasOnlyYum({ facts }: Host): boolean {
  const manager = facts.pkg_mgr;
  return facts.os_family === 'RedHat' && (manager === 'yum' || (manager === 'unknown' && Number(facts.distribution_major_version) < 8));
}

/** The facts that an older ansible-core reports differently; `undefined` where it reports none. */
function olderAnswers(host: Host, { minor, yumIsDnf, hasDnf5 }: Semantics): Facts {
  const { facts } = host;
  if (hasOnlyYum(host) && !yumIsDnf) return { pkg_mgr: 'yum' };
  if (facts.pkg_mgr === 'dnf5' && !hasDnf5) return { pkg_mgr: 'dnf' };
  // Before 2.16 the collector cannot read `V10` as a number: 2.14 crashes, and 2.15 gives up.
  if (facts.distribution === 'Kylin Linux Advanced Server' && minor < 16) return { pkg_mgr: minor === 14 ? undefined : 'unknown' };
  // /etc/debian_version counts towards the version from 2.15.
  if (facts.distribution === 'Debian' && minor === 14) {
    const major = facts.distribution_major_version === 'n/a' ? 'NA' : facts.distribution_major_version;
    return { distribution_version: major, distribution_major_version: major };
  }
  return {};
}

/** The facts that ansible-core 2.22 adds or changes, by its changelog. */
function newerAnswers({ facts, files }: Host, { minor }: Semantics): Facts {
  if (minor < 22) return {};
  return {
    distribution_cpe_name: /^CPE_NAME="?([^"\n]+)/m.exec(facts.system === 'Linux' ? (files.get('/etc/os-release') ?? '') : '')?.[1],
    ...(facts.distribution === 'UnionTech' ? { os_family: 'RedHat' } : {}),
  };
}

const factsCache = new WeakMap<Host, Map<Semantics, Facts>>();

/** The facts as this version of Ansible reports them. Those of a real machine stay as they were recorded. */
export function factsFor(host: Host, semantics: Semantics): Facts {
  if (host.real) return host.facts;
  let byVersion = factsCache.get(host);
  if (!byVersion) factsCache.set(host, (byVersion = new Map<Semantics, Facts>()));
  let facts = byVersion.get(semantics);
  if (!facts) {
    const entries = Object.entries({ ...host.facts, ...olderAnswers(host, semantics), ...newerAnswers(host, semantics) });
    byVersion.set(semantics, (facts = Object.fromEntries(entries.filter(([, value]) => value !== undefined))));
  }
  return facts;
}

const pythonOf = perObject((host: Host) => textFact(host.facts, 'python_version').split('.').map(Number));

/** Whether the host's own Python is new enough for this Ansible. True where its version is not known. */
export function canManage(host: Host, { minTargetPython: [leastMajor, leastMinor] }: Semantics): boolean {
  const [major, minor] = pythonOf(host);
  if (!major || minor === undefined) return true;
  return major > leastMajor || (major === leastMajor && minor >= leastMinor);
}
