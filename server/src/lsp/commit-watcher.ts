import { unwatchFile, watchFile } from 'node:fs';
import { joinPath, normalizePath } from '../base/paths';
import { gitLine } from '../git/git';

/** What a commit, checkout, reset or fetch writes. */
const SIGNS = ['HEAD', 'logs/HEAD', 'FETCH_HEAD', 'COMMIT_EDITMSG'];
const INTERVAL_MILLISECONDS = 1000;

/** Tells when a ref may have moved. A commit changes no file that an editor watches, and the repository may lie above the workspace. */
export class CommitWatcher {
  private watched: { folder: string; paths: readonly string[] } | undefined;

  constructor(private readonly onChange: () => void) {}

  /** Watches the repository that holds a folder, in place of the one before. */
  async watch(folder: string): Promise<void> {
    if (this.watched?.folder === folder) return;
    const gitFolder = await gitLine(folder, ['rev-parse', '--absolute-git-dir']).catch(() => undefined);
    this.stop();
    if (gitFolder === undefined) return;
    this.watched = { folder, paths: SIGNS.map((name) => joinPath(normalizePath(gitFolder), name)) };
    for (const path of this.watched.paths) watchFile(path, { interval: INTERVAL_MILLISECONDS, persistent: false }, this.onChange);
  }

  stop(): void {
    for (const path of this.watched?.paths ?? []) unwatchFile(path, this.onChange);
    this.watched = undefined;
  }
}
