import { cached } from '../base/cache';
import { baseName, dirName, isAbsolutePath, isInside, joinPath, normalizePath } from '../base/paths';
import type { Environment, FileStat, FileSystem } from '../project/file-system';

export interface TreeEntry {
  readonly path: string;
  readonly kind: 'file' | 'link' | 'submodule';
  readonly id: string;
  /** NaN if the repository lacks the blob. */
  readonly size: number;
}

export interface Snapshot {
  /** The real path of the working tree. */
  readonly top: string;
  readonly entries: readonly TreeEntry[];
  /** Files and folders below `top` that come from disk, unless the tree has them. */
  readonly fromDisk: readonly string[];
  blob(entry: TreeEntry): Uint8Array | undefined;
}

const MAX_LINKS = 40;

/** A commit's tree in the place of the working tree, and the disk everywhere else. */
export class GitFileSystem implements FileSystem {
  private readonly entries = new Map<string, TreeEntry>();
  private readonly folders = new Map<string, Set<string>>();
  private readonly diskRoots: ReadonlySet<string>;
  private readonly resolved = new Map<string, string | undefined>();

  constructor(
    private readonly disk: FileSystem,
    private readonly snapshot: Snapshot,
  ) {
    this.folders.set(snapshot.top, new Set());
    for (const entry of snapshot.entries) {
      this.entries.set(entry.path, entry);
      this.addToFolders(entry.path);
    }
    const absent = snapshot.fromDisk.filter((path) => path !== snapshot.top && isInside(snapshot.top, path) && !this.has(path));
    for (const path of absent) this.addToFolders(path);
    this.diskRoots = new Set([...absent, ...snapshot.entries.filter(({ kind }) => kind === 'submodule').map(({ path }) => path)]);
  }

  get env(): Environment | undefined {
    return this.disk.env;
  }

  private addToFolders(path: string): void {
    for (let child = path; child !== this.snapshot.top; child = dirName(child)) {
      const names = cached(this.folders, dirName(child), () => new Set<string>());
      if (names.has(baseName(child))) return;
      names.add(baseName(child));
    }
  }

  private has(path: string): boolean {
    return this.entries.has(path) || this.folders.has(path);
  }

  /** For a real path. */
  isOnDisk(path: string): boolean {
    if (!isInside(this.snapshot.top, path)) return true;
    for (let each = path; each !== this.snapshot.top; each = dirName(each)) if (this.diskRoots.has(each)) return true;
    return false;
  }

  /** One step down from a real folder. A link may lead from the tree to the disk, or the other way. */
  private step(folder: string, name: string, links: { left: number }): string | undefined {
    const path = joinPath(folder, name);
    if (this.isOnDisk(path)) {
      const real = this.disk.realPath(path);
      if (real === undefined || this.isOnDisk(real)) return real;
      return links.left-- > 0 ? this.step(dirName(real), baseName(real), links) : undefined;
    }
    const entry = this.entries.get(path);
    if (entry?.kind !== 'link') return this.has(path) ? path : undefined;
    const target = new TextDecoder().decode(this.snapshot.blob(entry));
    if (target === '' || links.left-- <= 0) return undefined;
    if (isAbsolutePath(target)) return this.resolve(normalizePath(target), links);
    return target.split('/').reduce<string | undefined>((at, part) => at && this.step(at, part, links), folder);
  }

  private resolve(path: string, links: { left: number }): string | undefined {
    return cached(this.resolved, path, () => {
      if (dirName(path) === path) return path;
      const folder = this.resolve(dirName(path), links);
      return folder && this.step(folder, baseName(path), links);
    });
  }

  realPath(path: string): string | undefined {
    return this.resolve(path, { left: MAX_LINKS });
  }

  stat(path: string): FileStat | undefined {
    const real = this.realPath(path);
    if (real === undefined) return undefined;
    if (this.isOnDisk(real)) return this.disk.stat(real);
    const entry = this.entries.get(real);
    return entry ? { kind: 'file', size: entry.size || 0 } : { kind: 'directory', size: 0 };
  }

  read(path: string): Uint8Array | undefined {
    const real = this.realPath(path);
    if (real === undefined) return undefined;
    if (this.isOnDisk(real)) return this.disk.read(real);
    const entry = this.entries.get(real);
    return entry && this.snapshot.blob(entry);
  }

  list(path: string): string[] {
    const real = this.realPath(path);
    if (real === undefined) return [];
    return this.isOnDisk(real) ? this.disk.list(real) : [...(this.folders.get(real) ?? [])].sort();
  }
}
