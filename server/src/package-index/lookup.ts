import { cached, perObject } from '../base/cache';
import { findHost, type Host } from '../catalog/hosts';
import { nameStatus, onlyInExtra, unswappedPackage, type NameKind, type NameStatus } from '../catalog/names/lookup';
import { versionedOwner } from '../catalog/names/versioned';
import { TextCache } from '../jinja/cache';
import type { Project } from '../project/project';
import { BUNDLED, bundledIndex, describeEdition, indexFor, type IndexedPackage, type PackageIndex } from './host-index';
import { byOtherConventions, findNeighbour } from './neighbours';
import { fileKey } from './packed-index';
import { newest, upstreamVersion } from './versions';

// Questions about a host's packages. Its index answers where it has one, and the catalog's tables otherwise.

const MAX_REMEMBERED = 5000;

/** Each security update brings new names for the kernel, and drops old ones. */
const KERNEL_BUILD = /^(linux|kernel)-.*\d+\.\d+/;

const usesRpm = ({ facts }: Host): boolean => /^(dnf5?|yum|zypper)$/.test(String(facts.pkg_mgr));

/** What the host's package manager finds under a name. */
export function findPackage(index: PackageIndex, host: Host, name: string): IndexedPackage | undefined {
  const found = index.find(name);
  if (found || host.facts.pkg_mgr === 'apt') return found;
  // `name-1.2` is a version of `name`, and dnf5 also takes the name of a program.
  const unversioned = [...name.matchAll(/-\d/g)].map(({ index: at }) => name.slice(0, at));
  const others = [
    ...(usesRpm(host) || host.facts.pkg_mgr === 'pkgng' ? unversioned : []),
    ...(host.facts.pkg_mgr === 'dnf5' ? [`/bin/${name}`] : []),
  ];
  return others.map((other) => index.find(other)).find(Boolean);
}

/** "removed in Debian 13" or "new in Debian 13", for a name that the host's release lacks and a neighbouring one has. */
function historyNote({ like }: Host, name: string): string | undefined {
  const here = BUNDLED.indexOf(like);
  if (here < 0 || bundledIndex(like).get(name)) return undefined;
  const has = BUNDLED.map((id) => bundledIndex(id).get(name) !== undefined);
  const [last, next] = [has.lastIndexOf(true, here), has.indexOf(true, here)];
  const title = (at: number): string => `Debian ${String(findHost(BUNDLED[at] ?? '')?.facts.distribution_major_version)}`;
  if (last >= 0) return `removed in ${title(last + 1)}`;
  return next < 0 ? undefined : `new in ${title(next)}`;
}

function statusIn(index: PackageIndex, host: Host, name: string): NameStatus {
  const listed = nameStatus('package', name, host);
  const found = findPackage(index, host, name);
  const { origin, borrowedFrom } = index.edition;
  // A rebuild lacks its original's own tools, so its word is no surer than the model's.
  const evidence = { source: describeEdition(index.edition), modelLabelled: borrowedFrom !== undefined };
  const instead = listed.instead.filter((other) => index.find(other) && !index.find(other)?.extra);
  if (found?.extra) return { ...evidence, status: 'missing', instead, ...onlyInExtra(found.extra, host) };
  if (found && host.facts.pkg_mgr === 'apt' && found.versions.length === 0 && found.providers.length > 1) {
    if (instead.length > 0) return { ...listed, ...evidence, instead };
    const note = listed.note ?? 'several packages provide it, and apt will not choose';
    return { ...evidence, status: 'missing', instead: [...found.providers], note };
  }
  if (found) return { ...evidence, status: 'present', instead: [] };
  if (listed.needsRepository && !index.covers(listed.needsRepository === 'epel' ? 'epel' : 'crb'))
    return { ...listed, ...evidence, instead };
  // Two dashes are what is left of a variable that is still empty.
  if ((KERNEL_BUILD.test(name) && origin !== 'project') || name.includes('--')) return listed;
  if (borrowedFrom !== undefined && listed.status === 'present') return listed;
  const history = historyNote(host, name);
  const note = (listed.needsRepository ? undefined : listed.note) ?? history;
  const isUnheardOf = listed.status === 'unknown' && history === undefined;
  return {
    ...evidence,
    status: 'missing',
    instead,
    unlistedIn: evidence.source,
    ...(note && { note }),
    ...(listed.maker && { maker: listed.maker }),
    ...(isUnheardOf && { isUnheardOf }),
    ...(listed.isByPattern && { isByPattern: true }),
  };
}

/** Without an index, only swapped letters tell a misspelt name from one that the tables do not mention. */
function statusInTables(host: Host, name: string): NameStatus {
  const listed = nameStatus('package', name, host);
  const meant = listed.status === 'unknown' ? unswappedPackage(name, host) : undefined;
  if (meant === undefined || BUNDLED.some((id) => bundledIndex(id).get(name))) return listed;
  return { status: 'missing', instead: [meant], source: 'model-labelled', modelLabelled: true, isUnheardOf: true };
}

/** By the index, or else by the host. Every keystroke asks about the same names. */
const statuses = perObject<PackageIndex | Host, Map<string, NameStatus>>(() => new Map());

/** For asking about many names on one host. */
export function packageStatusOn(project: Project, host: Host): (name: string) => NameStatus {
  const index = indexFor(project, host);
  const known = statuses(index ?? host);
  if (known.size > MAX_REMEMBERED) known.clear();
  return (name) => known.get(name) ?? cached(known, name, () => (index ? statusIn(index, host, name) : statusInTables(host, name)));
}

export function packageStatus(project: Project, host: Host, name: string): NameStatus {
  return packageStatusOn(project, host)(name);
}

/** The newest version that the host's repositories have, without epoch and packaging revision: `9.2p1`. Undefined without an index. */
export function packageVersion(project: Project, host: Host, name: string): string | undefined {
  const version = newest(indexFor(project, host)?.find(name)?.versions ?? []);
  return version && upstreamVersion(version);
}

/** The packages that ship a service, program or path, as far as the index lists files. */
export function packagesShipping(index: PackageIndex, kind: NameKind, name: string): readonly string[] {
  const unit = /\.(service|socket|timer|target|path|mount)$/.test(name) ? name : `${name}.service`;
  const paths = {
    service: [`/lib/systemd/system/${unit.replace(/@.*\./, '@.')}`, `/etc/init.d/${name}`],
    program: [name.includes('/') ? name : `/bin/${name}`],
    path: [name],
  }[kind as string];
  return (paths ?? []).flatMap((path) => index.find(fileKey(path) ?? '')?.providers ?? []);
}

const neighbours = perObject<PackageIndex, Map<string, string | undefined>>(() => new Map());

/** The package that a missing name may stand for. */
export function nearestPackage(project: Project, host: Host, name: string): string | undefined {
  const [index, status] = [indexFor(project, host), packageStatus(project, host, name)];
  // Debian's derivatives take over its names.
  const isInDebian = (other: string): boolean => host.facts.pkg_mgr === 'apt' && BUNDLED.every((id) => bundledIndex(id).get(other));
  if (!index) return status.isByPattern ? byOtherConventions(name).find(isInDebian) : undefined;
  if (neighbours(index).size > MAX_REMEMBERED) neighbours(index).clear();
  return cached(neighbours(index), name, () => findNeighbour(index, host, name, status));
}

/** For a service, program or path with a version in it, on a host whose release has no package of that version. */
export function statusByVersion(project: Project, host: Host, kind: NameKind, name: string): NameStatus | undefined {
  const owner = host.facts.pkg_mgr === 'apt' ? versionedOwner(kind, name) : undefined;
  const status = owner && packageStatus(project, host, owner.name);
  if (!owner || status?.status !== 'missing') return undefined;
  const other = status.instead[0] ?? nearestPackage(project, host, owner.name);
  const instead = other === undefined ? undefined : owner.renamedFor(other);
  const { source, modelLabelled } = status;
  const note = `it comes with ${owner.name}, which the release does not have`;
  return {
    status: 'missing',
    instead: instead === undefined ? [] : [instead],
    source,
    modelLabelled,
    note,
    providedBy: [owner.name],
    isOfOtherVersion: true,
  };
}

function conflictsIn(index: PackageIndex, name: string): string[] {
  const rivals = (index.find(name)?.conflicts ?? []).flatMap((other) => {
    const entry = index.find(other);
    return entry ? [...(entry.versions.length > 0 ? [other] : []), ...entry.providers] : [];
  });
  return [...new Set(rivals)].filter((other) => other !== name);
}

const conflicts = perObject((index: PackageIndex) => new TextCache((name) => conflictsIn(index, name), 100_000));

/** The packages that the index says cannot be installed beside this one, in any version. */
export function indexedConflicts(index: PackageIndex, name: string): readonly string[] {
  return conflicts(index).get(name);
}
