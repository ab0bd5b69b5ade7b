import { baseName, dirName, normalizePath } from '../base/paths';
import type { Environment, FileStat, FileSystem } from './file-system';

/** Files held in memory. A folder exists while it holds a file. */
export class MemoryFileSystem implements FileSystem {
  private readonly files = new Map<string, Uint8Array>();
  private readonly folders = new Map<string, Set<string>>();

  constructor(
    files: Record<string, string | Uint8Array> = {},
    readonly env: Environment = {},
  ) {
    for (const [path, content] of Object.entries(files)) this.set(path, content);
  }

  set(path: string, content: string | Uint8Array): void {
    let child = normalizePath(path);
    this.files.set(child, typeof content === 'string' ? new TextEncoder().encode(content) : content);
    for (let folder = dirName(child); folder !== child; child = folder, folder = dirName(child)) {
      this.folders.set(folder, (this.folders.get(folder) ?? new Set<string>()).add(baseName(child)));
    }
  }

  delete(path: string): void {
    let child = normalizePath(path);
    if (!this.files.delete(child)) return;
    for (let folder = dirName(child); folder !== child; child = folder, folder = dirName(child)) {
      const names = this.folders.get(folder);
      names?.delete(baseName(child));
      if (names?.size) return;
      this.folders.delete(folder);
    }
  }

  read(path: string): Uint8Array | undefined {
    return this.files.get(path);
  }

  stat(path: string): FileStat | undefined {
    const content = this.files.get(path);
    if (content) return { kind: 'file', size: content.length };
    return this.folders.has(path) ? { kind: 'directory', size: 0 } : undefined;
  }

  list(path: string): string[] {
    return [...(this.folders.get(path) ?? [])].sort();
  }

  realPath(path: string): string | undefined {
    return this.stat(path) && path;
  }
}
