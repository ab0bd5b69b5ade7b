import { LIMITS } from '../base/limits';
import { baseName, isInside } from '../base/paths';
import type { FileStat, FileSystem } from '../project/file-system';

/** Stands for an answer that has been given in two ways, and so differs from any. */
const UNSTEADY = Symbol('unsteady');

class Answers<T> {
  private readonly given = new Map<string, T | typeof UNSTEADY>();

  constructor(
    private readonly ask: (path: string) => T,
    private readonly isSame: (a: T, b: T) => boolean,
  ) {}

  get(path: string): T {
    const answer = this.ask(path);
    this.given.set(path, this.given.has(path) && this.differs(path, answer) ? UNSTEADY : answer);
    return answer;
  }

  private differs(path: string, answer: T): boolean {
    const given = this.given.get(path) as T | typeof UNSTEADY;
    return given === UNSTEADY || !this.isSame(given, answer);
  }

  /** The paths whose answer is another now. They are forgotten. */
  takeChanged(isSuspect: (path: string) => boolean): string[] {
    const changed = [...this.given.keys()].filter((path) => isSuspect(path) && this.differs(path, this.ask(path)));
    for (const path of changed) this.given.delete(path);
    return changed;
  }
}

/** Past this many events, as after a branch switch, it is quicker to look at everything. */
const MAX_HINTS = 50;

/**
 * A file system that remembers its answers, and so can tell which have changed. A log that grows in the workspace then costs no
 * new plan, and changes are found for an editor that does not watch files.
 */
export class DiskMemory implements FileSystem {
  private readonly contents: Answers<Uint8Array | undefined>;
  private readonly stats: Answers<FileStat | undefined>;
  private readonly listings: Answers<string[]>;
  private readonly realPaths: Answers<string | undefined>;

  constructor(disk: FileSystem) {
    this.contents = new Answers(
      (path) => disk.read(path),
      (a, b) => (a && b ? Buffer.compare(a, b) === 0 : a === b),
    );
    this.stats = new Answers(
      (path) => disk.stat(path),
      (a, b) => a?.kind === b?.kind && isTooLarge(a) === isTooLarge(b),
    );
    this.listings = new Answers(
      (path) => disk.list(path),
      (a, b) => a.join('/') === b.join('/'),
    );
    this.realPaths = new Answers(
      (path) => disk.realPath(path),
      (a, b) => a === b,
    );
  }

  read(path: string): Uint8Array | undefined {
    return this.contents.get(path);
  }

  stat(path: string): FileStat | undefined {
    return this.stats.get(path);
  }

  list(path: string): string[] {
    return this.listings.get(path);
  }

  realPath(path: string): string | undefined {
    return this.realPaths.get(path);
  }

  /** What has changed since it was asked about: at, below and above the paths of `hints`, or anywhere. */
  takeChanges(hints?: readonly string[]): string[] {
    // A file behind a link is reported under its real path, which has the same name.
    const isNear = (path: string, hint: string): boolean =>
      isInside(hint, path) || isInside(path, hint) || baseName(path) === baseName(hint);
    const isSuspect = (path: string): boolean => !hints || hints.length > MAX_HINTS || hints.some((hint) => isNear(path, hint));
    // A name that no file has makes the workspace look at the layout again, and keep the files that it has parsed.
    const layout = [...this.listings.takeChanged(isSuspect), ...this.realPaths.takeChanged(isSuspect)].map((path) => `${path}/\0`);
    return [...new Set([...this.stats.takeChanged(isSuspect), ...this.contents.takeChanged(isSuspect), ...layout])];
  }
}

function isTooLarge(stat: FileStat | undefined): boolean {
  return (stat?.size ?? 0) > LIMITS.fileBytes;
}
