import { conflictsOn, type Conflict } from './conflicts';
import { evidenceFor, type Evidence } from './evidence';
import { alternativesOn, historyNote, matchOn, usableNames } from './matching';
import { matches, SYSTEMS, type System } from './systems';
import { tableOf, type NameKind } from './tables';

export { bareName } from './bare-name';
export type { Conflict, NameKind };

/** Any `Host` fits. `like` is the id of the built-in host whose names apply, or '' for none. */
export interface NamedHost {
  readonly like: string;
}

export interface NameStatus extends Evidence {
  /** For a service, account, program or path, `present` means that it goes by this name once its software is installed. */
  readonly status: 'present' | 'missing' | 'unknown';
  /** What the host calls the same thing, best first. Empty unless the name is missing. */
  readonly instead: string[];
  /** A phrase for a message, such as "removed in Debian 13" or "only in EPEL". */
  readonly note?: string;
  /** The name is missing from the default repositories, but this one has it: `epel`, or the host's id for CodeReady Builder. */
  readonly needsRepository?: string;
  /** Packages that bring it. A missing name is there after all once one of them is installed. */
  readonly providedBy?: string[];
  /** The domain of the maker whose own repository has the package. */
  readonly maker?: string;
  /** The unit that makes this name when it is enabled. */
  readonly aliasOf?: string;
  /** The way out, where the usual one would not cure the fault. */
  readonly advice?: string;
  /** It belongs to a version of its software that only another release, or a maker's repository, has. */
  readonly isOfOtherVersion?: boolean;
  /** The index that lacks it, in words. */
  readonly unlistedIn?: string;
  /** An index lacks the package, and no table or neighbouring release knows it: it is misspelt, or from another repository. */
  readonly isUnheardOf?: boolean;
  /** Only its form rules it out, as that of `*-devel` on Debian, so the host may well have it under another name. */
  readonly isByPattern?: boolean;
}

const CRB_ON_BY_DEFAULT = ['almalinux>=10'];

function unknown(): NameStatus {
  return { status: 'unknown', instead: [], source: '', modelLabelled: false };
}

/** The spelling that the tables use. */
function canonical(kind: NameKind, name: string): string {
  if (kind === 'service') return name.replace(/\.service$/, '');
  if (kind === 'program') return name.replace(/^(\/usr)?\/s?bin\//, '');
  if (kind === 'kernel-module') return name.replaceAll('-', '_');
  if (kind === 'sysctl') return name.replaceAll('/', '.');
  return kind === 'path' && name.endsWith('/') ? name.slice(0, -1) : name;
}

type InExtra = Pick<NameStatus, 'needsRepository' | 'note'>;

/** What to say of a package that only EPEL or CodeReady Builder has. */
export function onlyInExtra(extra: 'epel' | 'crb', host: NamedHost): InExtra {
  return inExtra(extra, SYSTEMS.get(host.like));
}

function inExtra(extra: 'epel' | 'crb', system: System | undefined): InExtra {
  if (extra === 'epel') return { needsRepository: 'epel', note: 'only in EPEL' };
  const repositories = tableOf('repository');
  const [id = 'crb'] = system ? usableNames(repositories, repositories.conceptOf('crb')?.names ?? [], system) : [];
  return { needsRepository: id, note: `only in the ${id} repository, which is off by default` };
}

function statusOn(kind: NameKind, name: string, system: System): NameStatus {
  const table = tableOf(kind);
  const match = matchOn(table, name, system);
  if (!match) return unknown();
  const { clause, row } = match;
  const enabled = clause.presence === 'crb' && matches(CRB_ON_BY_DEFAULT, system);
  const status = enabled || clause.presence === 'in' || clause.presence === 'via' ? 'present' : 'missing';
  const providers = clause.from && { providedBy: [...clause.from] };
  const known = { status, ...evidenceFor(row.facts.sources, status, system), ...providers } as const;
  if (status === 'present') return { ...known, instead: [] };
  const instead = alternativesOn(table, name, system);
  const repository = (clause.presence === 'epel' || clause.presence === 'crb') && inExtra(clause.presence, system);
  const inStock = (other: string): boolean => matchOn(table, other, system)?.clause.presence === 'in';
  if (repository) return { ...known, ...repository, instead: instead.filter(inStock) };
  if (clause.by) return { ...known, instead, maker: clause.by, note: `it comes from the repository at ${clause.by}, which no task adds` };
  const note = clause.note ?? (providers ? undefined : historyNote(table, match, name, system));
  const { advice, alias: aliasOf } = clause;
  const byPattern = kind === 'package' && row.name.includes('*') && { isByPattern: true };
  return { ...known, instead, ...byPattern, ...(note && { note }), ...(advice && { advice }), ...(aliasOf && { aliasOf }) };
}

/** A path is also missing where the nearest folder above it that the table knows is missing. */
function pathStatus(path: string, system: System): NameStatus {
  if (path.length > 4096 || path.includes('/../')) return unknown();
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    const found = statusOn('path', path.slice(0, end), system);
    if (found.status === 'unknown') continue;
    const below = path.slice(end);
    if (below === '') return found;
    if (found.status === 'present') break;
    return { ...found, instead: below.lastIndexOf('/') === 0 ? found.instead.map((folder) => folder + below) : [] };
  }
  return unknown();
}

/** `missing` is always a stated fact: a name that the tables do not mention is `unknown`. */
export function nameStatus(kind: NameKind, name: string, host: NamedHost): NameStatus {
  const system = SYSTEMS.get(host.like);
  if (!system) return unknown();
  return kind === 'path' ? pathStatus(canonical(kind, name), system) : statusOn(kind, canonical(kind, name), system);
}

/** Those of the host's packages that would bring a missing name. */
export function providersOn({ providedBy = [] }: Pick<NameStatus, 'providedBy'>, host: NamedHost): string[] {
  return providedBy.filter((name) => nameStatus('package', name, host).status === 'present');
}

/** The package of the tables that a name becomes when two of its letters change places. */
export function unswappedPackage(name: string, host: NamedHost): string | undefined {
  const { rows } = tableOf('package');
  return name.length < 5
    ? undefined
    : swapsOf(name).find((other) => rows.has(other) && nameStatus('package', other, host).status === 'present');
}

/** The name with each two neighbouring letters swapped. */
export function swapsOf(name: string): string[] {
  const swaps = [...name.matchAll(/([a-z])(?=(?!\1)([a-z]))/g)];
  return swaps.map(({ index, 1: first, 2: second }) => `${name.slice(0, index)}${second}${first}${name.slice(index + 2)}`);
}

/** What the same thing is called on the host. Null: it does not exist there. Undefined: not known. */
export function namesOn(kind: NameKind, name: string, host: NamedHost): string[] | null | undefined {
  const system = SYSTEMS.get(host.like);
  if (!system) return undefined;
  const [table, key] = [tableOf(kind), canonical(kind, name)];
  const presence = matchOn(table, key, system)?.clause.presence;
  if (presence !== undefined && presence !== 'no' && presence !== 'via') return [key];
  const others = alternativesOn(table, key, system);
  if (others.length > 0) return others;
  if (presence === 'via') return [key];
  // A name that only a pattern rules out may well have a counterpart that the tables lack.
  const names = table.conceptOf(key)?.names ?? [key];
  const stated = table.rows.get(key)?.clauseFor(system) !== undefined;
  return stated && names.every((other) => matchOn(table, other, system)?.clause.presence === 'no') ? null : undefined;
}

/** The names known to exist on the host, those of EPEL and CodeReady Builder included, aliases left out. */
export function* knownNames(kind: NameKind, host: NamedHost): Iterable<string> {
  const system = SYSTEMS.get(host.like);
  if (!system) return;
  for (const [name, row] of tableOf(kind).rows) {
    const presence = name.includes('*') ? undefined : row.clauseFor(system)?.presence;
    if (presence !== undefined && presence !== 'no' && presence !== 'via') yield name;
  }
}

/** An id that all names of the same thing share, such as `apache` for `httpd` and `apache2`. */
export function conceptOf(kind: NameKind, name: string): string | undefined {
  const [table, key] = [tableOf(kind), canonical(kind, name)];
  return table.conceptOf(key)?.id ?? (table.rows.has(key) ? key : undefined);
}

/** The host's own packages of a PyPI project, best first. Only default repositories count, so that the swap always installs. */
export function distroPackageFor(pipName: string, host: NamedHost): string[] {
  const system = SYSTEMS.get(host.like);
  if (!system) return [];
  const normal = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');
  const [table, wanted] = [tableOf('package'), normal(pipName)];
  const concept = table.concepts.find(({ pipNames }) => pipNames.some((name) => normal(name) === wanted));
  return concept?.names.filter((name) => table.rows.get(name)?.clauseFor(system)?.presence === 'in') ?? [];
}

/** The packages that cannot be installed beside this one. */
export function conflictsOf(name: string, host: NamedHost): Conflict[] {
  const system = SYSTEMS.get(host.like);
  return system ? conflictsOn(name, system) : [];
}

/** The ids of the further concepts that a name serves, beside the one that holds its facts. */
export function borrowersOf(kind: NameKind, name: string): string[] {
  const table = tableOf(kind);
  return table.concepts.flatMap((concept) => (concept !== table.conceptOf(name) && concept.names.includes(name) ? concept.id : []));
}
