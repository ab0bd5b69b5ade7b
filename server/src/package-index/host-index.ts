import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached, KeyedCache, perObject } from '../base/cache';
import type { Host } from '../catalog/hosts';
import type { Project } from '../project/project';
import { archiveOf, releaseOf } from './archives';
import { cacheFolder, openPart, readManifest, repositoryId, type Manifest } from './cache';
import { readList, type NameList } from './name-list';
import { PackedIndex, type Entries, type Entry } from './packed-index';
import { architectureOf, type Extra, type Repository } from './repository';

/** The releases in `bundled/`, oldest first. `scripts/debian-indexes.mjs` writes them. */
export const BUNDLED = ['debian-11', 'debian-12', 'debian-13'];

export interface IndexedPackage extends Entry {
  /** Set if only a repository that is off by default has it. */
  readonly extra?: Extra | undefined;
}

interface Part {
  readonly entries: Entries;
  readonly extra?: Extra | undefined;
}

export interface Edition {
  readonly origin: 'bundled' | 'downloaded' | 'project';
  /** As YYYY-MM-DD. A project's own list has none. */
  readonly date?: string | undefined;
  /** The title of the rebuild whose index stands in for the host's own. */
  readonly borrowedFrom?: string | undefined;
}

const union = (entries: readonly Entry[], field: keyof Entry): string[] => [...new Set(entries.flatMap((entry) => entry[field]))];

/** All that some repositories offer a host. */
export class PackageIndex {
  constructor(
    readonly edition: Edition,
    private readonly parts: readonly Part[],
  ) {}

  /** A package or virtual name, or a `fileKey`. */
  find(key: string): IndexedPackage | undefined {
    const found = this.parts.flatMap(({ entries, extra }) => {
      const entry = entries.get(key);
      return entry ? [{ ...entry, extra }] : [];
    });
    const stock = found.filter(({ extra }) => !extra);
    if (stock.length < 2) return stock[0] ?? found[0];
    return { versions: union(stock, 'versions'), providers: union(stock, 'providers'), conflicts: union(stock, 'conflicts') };
  }

  /** Whether it is a package's own name. A project's list does not tell those from virtual ones. */
  hasPackage(name: string): boolean {
    const entry = this.find(name);
    return entry !== undefined && (entry.versions.length > 0 || entry.providers.length === 0);
  }

  /** A name may come more than once. */
  *namesFrom(prefix: string): Iterable<string> {
    for (const { entries } of this.parts) for (const key of entries.keys(prefix)) if (!key.startsWith('/')) yield key;
  }

  covers(extra: Extra): boolean {
    return this.parts.some((part) => part.extra === extra);
  }

  get isEmpty(): boolean {
    return this.parts.length === 0;
  }
}

const bundled = new Map<string, PackedIndex>();

/** `id` is one of `BUNDLED`. */
export function bundledIndex(id: string): PackedIndex {
  const path = join(__dirname, 'bundled', `${id}.index`);
  return cached(bundled, id, () => new PackedIndex(readFileSync(path), path));
}

const NO_DETAILS: Entry = { versions: [], providers: [], conflicts: [] };

function listPart({ names }: NameList): Part {
  return {
    entries: {
      get: (name) => (names.has(name) ? NO_DETAILS : undefined),
      keys: (prefix) => [...names].filter((name) => name.startsWith(prefix)),
    },
  };
}

function partsIn({ workspace }: Project, { parts }: Manifest): Part[] {
  return parts.map(({ file, extra }) => ({ entries: openPart(workspace.fileSystem, file), extra }));
}

/** Projects come and go with every new file, and with every trial of a fix; what is worked out from a bundled index outlives them. */
const bundledAlone = perObject((entries: PackedIndex) => new PackageIndex({ origin: 'bundled', date: entries.date }, [{ entries }]));

function load(project: Project, host: Host): PackageIndex | undefined {
  const [whole, added] = [readList(project, host.id), readList(project, `${host.id}.extra`)];
  const extras = added ? [listPart(added)] : [];
  if (whole) return new PackageIndex({ origin: 'project' }, [listPart(whole), ...extras]);
  const archive = archiveOf(host);
  const manifest = archive && readManifest(project.workspace.fileSystem, archive.id);
  if (manifest) {
    const edition = { origin: 'downloaded', date: manifest.date, borrowedFrom: archive.borrowedFrom } as const;
    return new PackageIndex(edition, [...partsIn(project, manifest), ...extras]);
  }
  if (!BUNDLED.includes(host.like) || !releaseOf(host) || !architectureOf(host)) return undefined;
  const entries = bundledIndex(host.like);
  return added ? new PackageIndex(bundledAlone(entries).edition, [{ entries }, ...extras]) : bundledAlone(entries);
}

const indexesOf = perObject<Project, KeyedCache<PackageIndex | undefined>>(() => new KeyedCache());

/** The project's own list, else the downloaded index, else the bundled one. Throws an InputError if a stored file is damaged. */
export function indexFor(project: Project, host: Host): PackageIndex | undefined {
  return indexesOf(project).get([host.id, host.like, host.facts.architecture], () => load(project, host));
}

export const hasRepositories = perObject(({ workspace: { fileSystem } }: Project) =>
  fileSystem.list(cacheFolder(fileSystem)).some((name) => name.startsWith('repository-')),
);

/** What `--project-repositories` found. Undefined if it has not looked; empty if the repository does not exist. */
export function repositoryIndex(project: Project, repository: Repository): PackageIndex | undefined {
  if (!hasRepositories(project)) return undefined;
  return indexesOf(project).get([JSON.stringify(repository)], () => {
    const manifest = readManifest(project.workspace.fileSystem, repositoryId(repository));
    return manifest && new PackageIndex({ origin: 'downloaded', date: manifest.date }, partsIn(project, manifest));
  });
}

/** Those for which `rolecast index update` would bring an index, and that have none. */
export function hostsWithoutIndex(project: Project, hosts: readonly Host[]): Host[] {
  return hosts.filter((host) => archiveOf(host) && !indexFor(project, host));
}

/** Such as "the index of 2026-12-28", "AlmaLinux 9’s index of 2026-12-28" or "the project’s index". */
export function describeEdition({ date, borrowedFrom }: Edition): string {
  if (date === undefined) return 'the project’s index';
  return `${borrowedFrom === undefined ? 'the' : `${borrowedFrom}’s`} index of ${date}`;
}
