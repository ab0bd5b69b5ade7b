import { homedir } from 'node:os';
import { perObject } from '../base/cache';
import { joinPath, normalizePath } from '../base/paths';
import type { FileSystem } from '../project/file-system';
import { damagedIndex, PackedIndex } from './packed-index';
import type { Extra, Repository } from './repository';

// What `rolecast index update` stores. `NAME.json` is a `Manifest`, for a release or for a repository that a project adds. It lists
// packed indexes, `HASH.index`, which are never changed and may be shared, so that replacing the manifest replaces all or nothing.

export const MANIFEST_VERSION = 1;

export interface Manifest {
  readonly version: number;
  /** When it was last found to be current, as YYYY-MM-DD. */
  readonly date: string;
  /** None for a repository that does not exist. */
  readonly parts: readonly { readonly name: string; readonly file: string; readonly extra?: Extra | undefined }[];
}

export function cacheFolder({ env = {} }: FileSystem): string {
  const usual = joinPath(normalizePath(homedir()), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return joinPath(normalizePath(env.XDG_CACHE_HOME || env.LOCALAPPDATA || usual), 'rolecast/indexes');
}

export function hashOf(...values: unknown[]): string {
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 32);
}

/** What the manifest of a project's repository is stored under. */
export function repositoryId(repository: Repository): string {
  return `repository-${hashOf(Object.entries(repository).sort())}`;
}

function parseManifest(bytes: Uint8Array): Manifest | undefined {
  try {
    const manifest = JSON.parse(Buffer.from(bytes).toString()) as Manifest;
    const isWhole = /^[\d-]{10}$/.test(manifest.date) && manifest.parts.every(({ file }) => /^\w+\.index$/.test(file));
    return manifest.version === MANIFEST_VERSION && isWhole ? manifest : undefined;
  } catch {
    return undefined;
  }
}

/** Throws an InputError if it is damaged. */
export function readManifest(fileSystem: FileSystem, id: string): Manifest | undefined {
  const path = joinPath(cacheFolder(fileSystem), `${id}.json`);
  const bytes = fileSystem.read(path);
  const manifest = bytes && parseManifest(bytes);
  if (bytes && !manifest) throw damagedIndex(path);
  return manifest;
}

const opened = perObject<FileSystem, Map<string, PackedIndex>>(() => new Map());

export function openPart(fileSystem: FileSystem, file: string): PackedIndex {
  const path = joinPath(cacheFolder(fileSystem), file);
  const known = opened(fileSystem).get(path);
  if (known) return known;
  const bytes = fileSystem.read(path);
  if (!bytes) throw damagedIndex(path);
  const index = new PackedIndex(bytes, path);
  opened(fileSystem).set(path, index);
  return index;
}
