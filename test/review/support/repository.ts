import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { normalizePath } from '../../../server/src/base/paths';
import { run } from '../../../server/src/cli/run';
import { diskFileSystem } from '../../../server/src/project/disk-file-system';
import { parseFixture, ROOT } from '../../support/project';

export function temporaryFolder() {
  const folder = normalizePath(realpathSync(mkdtempSync(join(tmpdir(), 'rolecast review '))));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A real repository whose one commit holds the fixture. */
export function repository(fixture: string) {
  const top = temporaryFolder();
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false', 'core.autocrlf=false'].flatMap((each) => [
    '-c',
    each,
  ]);
  const git = (...args: string[]) => execFileSync('git', [...settings, ...args], { cwd: top, encoding: 'utf8', stdio: 'pipe' }).trim();
  const put = (path: string, text: string) => {
    mkdirSync(dirname(join(top, path)), { recursive: true });
    writeFileSync(join(top, path), text);
  };
  const write = (more: string) => Object.entries(parseFixture(more).files).forEach(([path, text]) => put(path.slice(ROOT.length), text));
  const commit = (subject = 'A change') => [git('add', '-A'), git('commit', '-qm', subject)];
  git('init', '-q', '-b', 'main');
  write(fixture);
  commit('The start');
  return {
    top,
    git,
    put,
    write,
    commit,
    replace: (path: string, old: string, text: string) =>
      put(
        path,
        readFileSync(join(top, path), 'utf8').replace(old, () => text),
      ),
    remove: (path: string) => rmSync(join(top, path), { recursive: true }),
    async rolecast(...args: string[]) {
      let [stdout, stderr] = ['', ''];
      const status = await run(args, {
        cwd: top,
        fileSystem: diskFileSystem,
        columns: undefined,
        colour: false,
        out: (text) => (stdout += text),
        err: (text) => (stderr += text),
        readInput: async () => '',
      });
      return { status, stdout, stderr };
    },
  };
}
