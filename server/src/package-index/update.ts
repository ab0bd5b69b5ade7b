import { createHash } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { groupBy } from '../base/cache';
import { InputError, messageOf } from '../base/errors';
import { LIMITS } from '../base/limits';
import { joinPath } from '../base/paths';
import type { Host } from '../catalog/hosts';
import type { FileSystem } from '../project/file-system';
import { PUBLIC_HTTPS } from './address-guard';
import { archiveOf, type Archive, type Mirrors, type Part } from './archives';
import { cacheFolder, hashOf, MANIFEST_VERSION, readManifest, repositoryId, type Manifest } from './cache';
import { httpClient, type Client } from './http';
import { listRepository, type IndexFile } from './listing';
import { IndexBuilder, PackedIndex } from './packed-index';
import { readAptContents, readPackages } from './readers';
import { describeRepository, shownUrl, type Repository } from './repository';
import { decoded, decompressed } from './unpack';
import { replaceFile } from '../project/write-file';

/** Ubuntu's list of files unpacks to about a gigabyte. It is read as a stream. */
const MAX_UNPACKED_BYTES = 4 * 2 ** 30;
const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;

export interface Progress {
  /** The host's id or the repository's URL, and the part. */
  readonly title: string;
  readonly received: number;
  readonly total: number | undefined;
}

export interface UpdateOptions extends Mirrors {
  readonly fileSystem: FileSystem;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: (progress: Progress) => void;
}

export type Outcome =
  | { readonly kind: 'updated' | 'unchanged'; readonly manifest: Manifest }
  /** The server has no such repository. */
  | { readonly kind: 'absent' }
  /** What was stored before is as it was. */
  | { readonly kind: 'failed'; readonly message: string };

type Stored = Manifest['parts'][number];

const today = (): string => new Date().toISOString().slice(0, 10);

function isWhole(fileSystem: FileSystem, path: string): boolean {
  try {
    new PackedIndex(fileSystem.read(path) ?? new Uint8Array(), path).verify();
    return true;
  } catch {
    return false;
  }
}

function readIfWhole(fileSystem: FileSystem, id: string): Manifest | undefined {
  try {
    return readManifest(fileSystem, id);
  } catch {
    return undefined;
  }
}

/** One run of updates. Repositories that several hosts share are fetched once. */
export class Updater {
  private readonly folder: string;

  constructor(private readonly options: UpdateOptions) {
    this.folder = cacheFolder(options.fileSystem);
  }

  async updateRelease(archive: Archive, client = httpClient({ signal: this.options.signal })): Promise<Outcome> {
    return this.update(archive.id, async () => {
      let absent: Part | undefined;
      for (const parts of archive.candidates(this.options)) {
        const stored = await this.fetchAll(client, archive.id, parts);
        if (Array.isArray(stored)) return stored;
        absent ??= stored;
      }
      throw new InputError(`${absent ? shownUrl(describeRepository(absent.repository)) : archive.id}: the mirror has no such repository.`);
    });
  }

  /** For a URL from a workspace. */
  async updateRepository(
    repository: Repository,
    client = httpClient({ signal: this.options.signal, guard: PUBLIC_HTTPS }),
  ): Promise<Outcome> {
    const name = shownUrl(describeRepository(repository));
    return this.update(repositoryId(repository), async () => {
      const stored = await this.fetchAll(client, '', [{ name, repository }]);
      return Array.isArray(stored) ? stored : [];
    });
  }

  private async update(id: string, fetch: () => Promise<Stored[]>): Promise<Outcome> {
    const before = readIfWhole(this.options.fileSystem, id);
    try {
      const manifest = { version: MANIFEST_VERSION, date: today(), parts: await fetch() };
      this.write(`${id}.json`, `${JSON.stringify(manifest)}\n`);
      this.removeUnused(before?.parts ?? []);
      if (manifest.parts.length === 0) return { kind: 'absent' };
      return { kind: JSON.stringify(before?.parts) === JSON.stringify(manifest.parts) ? 'unchanged' : 'updated', manifest };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { kind: 'failed', message: error.message };
    }
  }

  /** Gives the part that the server lacks, if the index cannot do without it. */
  private async fetchAll(client: Client, id: string, parts: readonly Part[]): Promise<Stored[] | Part> {
    const stored: Stored[] = [];
    for (const part of parts) {
      const files = await listRepository(client, part.repository);
      if (!files && !part.optional) return part;
      const wanted = files?.filter(({ holds }) => holds === 'packages' || part.withFiles);
      if (wanted)
        stored.push({ name: part.name, file: await this.fetchPart(client, `${id} ${part.name}`.trim(), wanted), extra: part.extra });
    }
    return stored;
  }

  /** A packed index is named after the checksums of what it was made from, so one that exists is up to date. */
  private async fetchPart(client: Client, title: string, files: readonly IndexFile[]): Promise<string> {
    const stamps = files.flatMap(({ variants }) =>
      variants.map(({ url, checksum, stamp }) => checksum?.hex ?? (stamp && `${url} ${stamp}`)),
    );
    const known = stamps.every(Boolean) ? `${hashOf(stamps)}.index` : undefined;
    if (known !== undefined && isWhole(this.options.fileSystem, joinPath(this.folder, known))) return known;
    const builder = new IndexBuilder(title);
    const sums: string[] = [];
    for (const file of files) {
      const { url, bytes } = (await this.download(client, title, file)) ?? {};
      if (url === undefined || !bytes) continue;
      sums.push(createHash('sha256').update(bytes).digest('hex'));
      const content = decompressed(bytes, url, MAX_UNPACKED_BYTES);
      await (file.holds === 'apt-contents' ? readAptContents(decoded(content), url, builder) : readPackages(content, url, builder));
    }
    // Without a checksum, an empty answer would pass for a repository that has nothing.
    if (builder.names.length === 0 && files.some(({ variants }) => !variants[0]?.checksum))
      throw new InputError(`${title}: it holds no packages.`);
    const name = known ?? `${hashOf(sums)}.index`;
    this.write(name, builder.pack(today()));
    return name;
  }

  /** Undefined for a list of files that the mirror does not carry. */
  private async download(
    client: Client,
    title: string,
    { holds, variants }: IndexFile,
  ): Promise<{ url: string; bytes: Buffer } | undefined> {
    const onProgress = (received: number, total: number | undefined): void => this.options.onProgress?.({ title, received, total });
    for (const { url, checksum } of variants) {
      const bytes = await client.get(url, { maxBytes: LIMITS.indexBytes, onProgress });
      if (!bytes) continue;
      if (checksum && createHash(checksum.algorithm).update(bytes).digest('hex') !== checksum.hex.toLowerCase())
        throw new InputError(`${shownUrl(url)}: its checksum is wrong. The mirror may be in the middle of an update; try again later.`);
      return { url: shownUrl(url), bytes };
    }
    if (holds === 'packages')
      throw new InputError(`${shownUrl(variants[0]?.url ?? title)}: the repository lists this file, but does not have it.`);
    return undefined;
  }

  private write(name: string, content: string | Uint8Array): void {
    const path = joinPath(this.folder, name);
    try {
      replaceFile(path, content);
    } catch (error) {
      throw new InputError(`${path}: it cannot be written (${messageOf(error)}).`);
    }
  }

  /** Also what a failed update left behind, once it is too old to be a part of one that is still running. */
  private removeUnused(parts: readonly Stored[]): void {
    const { fileSystem } = this.options;
    const ids = fileSystem.list(this.folder).flatMap((name) => /^(.*)\.json$/.exec(name)?.[1] ?? []);
    const used = new Set(ids.flatMap((id) => readIfWhole(fileSystem, id)?.parts.map(({ file }) => file) ?? []));
    for (const file of fileSystem.list(this.folder).filter((name) => name.endsWith('.index') && !used.has(name))) {
      const path = joinPath(this.folder, file);
      const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      if (age > DAY_MILLISECONDS || parts.some((part) => part.file === file)) rmSync(path, { force: true });
    }
  }
}

export interface HostOutcome {
  readonly hosts: readonly Host[];
  /** Undefined for hosts whose system publishes no index that Rolecast reads. */
  readonly outcome: Outcome | undefined;
}

/** Fetches the indexes of the hosts' distributions, one release after another. */
export async function* updateHosts(hosts: readonly Host[], options: UpdateOptions): AsyncGenerator<HostOutcome> {
  const updater = new Updater(options);
  for (const same of groupBy(hosts, (host) => archiveOf(host)?.id).values()) {
    const archive = same[0] && archiveOf(same[0]);
    yield { hosts: same, outcome: archive && (await updater.updateRelease(archive)) };
  }
}
