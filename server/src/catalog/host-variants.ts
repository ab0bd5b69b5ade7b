/** Hosts beyond the built-in ones: another SELinux mode or architecture, another release, or a user's own machine. */
import { InputError } from '../base/errors';
import { nearest } from '../base/nearest';
import { majorOf, type SelinuxMode } from './host-recipes';
import { type Facts, findHost, type Host, HOSTS, machineFacts, nearestAlpine, selinuxFacts, textFact } from './hosts';
import { codeNameOf, FACT_VALUES, familyOf, findMisnomer } from './os-names';

export type { SelinuxMode };
export { galaxyPlatformHosts, imageHosts } from './host-claims';

export const SELINUX_MODES: readonly SelinuxMode[] = ['enforcing', 'permissive', 'disabled'];
const OSTREE_MARKER = '/run/ostree-booted';

export function withSelinux(host: Host, mode: SelinuxMode): Host {
  return { ...host, facts: { ...host.facts, ...selinuxFacts(mode) } };
}

/** What `uname -m` prints on other systems, for the name that it prints on Linux. */
const MACHINE_NAMES = new Map([
  ['FreeBSD x86_64', 'amd64'],
  ['FreeBSD aarch64', 'arm64'],
  ['Darwin aarch64', 'arm64'],
]);

/** Takes what `uname -m` prints, or a package architecture such as `arm64`. */
export function withArchitecture(host: Host, architecture: string): Host {
  const lowered = architecture.toLowerCase();
  const onLinux = /^i[3-6]86$/.test(lowered) ? lowered : (findMisnomer('architecture', lowered)?.right ?? lowered);
  const machine = MACHINE_NAMES.get(`${textFact(host.facts, 'system')} ${onLinux}`) ?? onLinux;
  const known = FACT_VALUES.get('architecture')?.map(({ value }) => value) ?? [];
  if (!known.includes(textFact(machineFacts(machine), 'architecture'))) {
    throw new InputError(`Unknown architecture "${architecture}". Did you mean ${nearest(architecture, known) ?? 'x86_64'}?`);
  }
  return { ...host, facts: withoutUndefined({ ...host.facts, userspace_architecture: undefined, ...machineFacts(machine) }) };
}

function withoutUndefined(facts: Facts): Facts {
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined));
}

/** Keys as in `ansible_facts`, where only `ansible_local` keeps its prefix. */
function withoutPrefixes(facts: Facts): Facts {
  return Object.fromEntries(Object.entries(facts).map(([key, value]) => [key.replace(/^ansible_(?!local$)/, ''), value]));
}

/** The part of the version that names a release: `9` of Rocky 9.5, `24.04` of Ubuntu. */
function releaseKey(facts: Facts): string {
  const version = textFact(facts, 'distribution_version');
  if (facts.distribution === 'Ubuntu') return version;
  if (facts.distribution === 'Alpine') return version.split('.', 2).join('.');
  return /^(n\/a|NA)$|\/sid$/.test(version) ? 'rolling' : majorOf(version);
}

const ROLLING_PRODUCTS = new Set(['Arch', 'Clear Linux', 'Fedora CoreOS', 'Flatcar', 'RHCOS', 'Tumbleweed']);
const RHEL_REBUILDS = new Set(['CentOS', 'Rocky', 'AlmaLinux', 'OracleLinux', 'CloudLinux', 'EuroLinux', 'MIRACLE', 'Scientific']);

function builtInsOf(facts: Facts, ostree: boolean): Host[] {
  return HOSTS.filter((host) => host.facts.distribution === facts.distribution && host.ostree === ostree);
}

function sameRelease(facts: Facts, ostree: boolean): Host | undefined {
  return builtInsOf(facts, ostree).find((host) => ROLLING_PRODUCTS.has(host.product) || releaseKey(host.facts) === releaseKey(facts));
}

function likeOf(facts: Facts, ostree: boolean): string | undefined {
  const rebuilt = !ostree && RHEL_REBUILDS.has(textFact(facts, 'distribution')) ? findHost(`rhel-${releaseKey(facts)}`) : undefined;
  const alpine = facts.distribution === 'Alpine' ? nearestAlpine(textFact(facts, 'distribution_version')) : undefined;
  return (sameRelease(facts, ostree) ?? rebuilt ?? alpine)?.id;
}

/** Release files with each mention of the old version (whole, or its first parts) and code name replaced. */
function reversioned(files: ReadonlyMap<string, string>, from: Facts, to: Facts): Map<string, string> {
  const [oldParts = [], newParts = []] = [from, to].map((facts) => textFact(facts, 'distribution_version').split('.'));
  const swaps = new Map(oldParts.map((_, last) => [oldParts.slice(0, last + 1).join('.'), newParts.slice(0, last + 1).join('.')]));
  swaps.set(oldParts.join('.'), newParts.join('.'));
  const [oldRelease = '', newRelease = ''] = [from, to].map((facts) => textFact(facts, 'distribution_release'));
  const renames = oldRelease !== newRelease && /^(?!NA$)[a-z]/i.test(oldRelease);
  const rewrite = (text: string): string => {
    // A point release, as in Ubuntu 20.04.1, goes with the version that it belongs to.
    const numbered = text.replace(
      /V?\d+(?:\.\d+)*/g,
      (number) => swaps.get(number) ?? swaps.get(number.replace(/(\.\d+)\.\d+$/, '$1')) ?? number,
    );
    if (!renames) return numbered;
    const inBrackets = (name: string): string => (name.toLowerCase().startsWith(`(${oldRelease.toLowerCase()}`) ? `(${newRelease})` : name);
    return numbered.replaceAll(oldRelease, () => newRelease).replace(/\([^)]*\)/g, inBrackets);
  };
  return new Map([...files].map(([path, text]) => [path, rewrite(text)]));
}

/** The code name of another version; undefined where only a real machine could tell. */
function releaseAt(base: Facts, version: string): string | undefined {
  const release = textFact(base, 'distribution_release');
  if (base.os_family === 'Suse' && /^\d+$/.test(release)) return version.split('.')[1] ?? '0';
  if (base.system === 'FreeBSD') return `${version}-RELEASE`;
  if (['', 'NA', 'Stream', 'clear-linux-os'].includes(release)) return release;
  if (releaseKey(base) === releaseKey({ ...base, distribution_version: version })) return release;
  return codeNameOf(textFact(base, 'distribution'), version);
}

function versionFacts(base: Facts, version: string): Facts {
  const minor = version.split('.')[1] ?? (base.distribution === 'Amazon' ? 'NA' : undefined);
  const fedoraManager = base.distribution === 'Fedora' && textFact(base, 'pkg_mgr').startsWith('dnf');
  return {
    distribution_version: version,
    distribution_major_version: majorOf(version),
    distribution_minor_version: base.distribution === 'Debian' || base.distribution === 'Amazon' ? minor : undefined,
    distribution_release: releaseAt(base, version),
    ...(fedoraManager ? { pkg_mgr: Number(majorOf(version)) >= 41 ? 'dnf5' : 'dnf' } : {}),
  };
}

export interface HostChanges {
  readonly version?: string;
  /** The code name. Without it, that of a version which the catalog does not know is unknown. */
  readonly release?: string;
  readonly title?: string;
  /** Each replaces the base's fact whole. */
  readonly facts?: Facts;
}

/** "Like fedora-42, but 43". */
export function deriveHost(id: string, base: Host, { version, release, title, facts: overrides = {} }: HostChanges): Host {
  const facts = withoutUndefined({
    ...base.facts,
    ...(version === undefined ? {} : versionFacts(base.facts, version)),
    ...(release === undefined ? {} : { distribution_release: release }),
    ...withoutPrefixes(overrides),
  });
  const ostree = facts.pkg_mgr === base.facts.pkg_mgr ? base.ostree : facts.pkg_mgr === 'atomic_container';
  const sameSystem = facts.distribution === base.facts.distribution;
  const files = sameSystem ? reversioned(base.files, base.facts, facts) : new Map<string, string>();
  if (ostree) files.set(OSTREE_MARKER, '');
  else files.delete(OSTREE_MARKER);
  const product = sameSystem ? base.product : textFact(facts, 'distribution');
  return {
    id,
    title: title ?? (version === undefined ? id : `${product} ${version}`),
    product,
    facts,
    files,
    ostree,
    supported: base.supported,
    mainstream: false,
    like: likeOf(facts, ostree) ?? base.like,
    real: base.real,
    source: `derived from ${base.id}`,
  };
}

/** The release files that the facts imply. A guess here would turn `depends` into a wrong verdict. */
function impliedFiles(facts: Facts, ostree: boolean): Map<string, string> {
  const twin = sameRelease(facts, ostree);
  // Facts do not tell Fedora's editions apart, nor Debian from Raspberry Pi OS.
  const ambiguous = facts.distribution === 'Fedora' || (facts.distribution === 'Debian' && /^arm/.test(textFact(facts, 'architecture')));
  const files = twin && !ambiguous ? reversioned(twin.files, twin.facts, facts) : new Map<string, string>();
  if (facts.distribution === 'Debian' && !textFact(facts, 'distribution_version').includes('.')) files.delete('/etc/debian_version');
  if (ostree) files.set(OSTREE_MARKER, '');
  return files;
}

/** A user's machine. `reported` is the `ansible_facts` of `ansible -m setup`, or a fact cache entry; keys may have `ansible_` or not. */
export function hostFromFacts(id: string, reported: Facts, knownFiles: ReadonlyMap<string, string> = new Map()): Host {
  const given = withoutPrefixes(reported);
  const distribution = textFact(given, 'distribution');
  if (!distribution) throw new InputError(`${id} has no "ansible_distribution" fact. Give the output of \`ansible HOST -m setup\`.`);
  const facts = { os_family: familyOf(distribution) ?? distribution, ...given };
  const ostree = textFact(facts, 'pkg_mgr') === 'atomic_container' || knownFiles.has(OSTREE_MARKER);
  const product = builtInsOf(facts, ostree)[0]?.product ?? distribution;
  const version = textFact(facts, 'distribution_version').replace(/^(NA|n\/a)$/, '');
  return {
    id,
    title: `${id} (${`${product} ${version}`.trim()})`,
    product,
    facts,
    files: new Map([...impliedFiles(facts, ostree), ...knownFiles]),
    ostree,
    supported: true,
    mainstream: false,
    like: likeOf(facts, ostree) ?? '',
    real: true,
    source: 'gathered facts',
  };
}

/** Whether `like` is the host's own release or a rebuild of it, and not only the nearest that the catalog has. */
export function isOfKnownRelease({ like, facts }: Host): boolean {
  const twin = findHost(like);
  return twin !== undefined && (ROLLING_PRODUCTS.has(twin.product) || releaseKey(twin.facts) === releaseKey(facts));
}
