import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { putFile, rolecastIn, temporaryFolder } from '../../support/on-disk';
import { parseFixture, ROOT } from '../../support/project';

/** A real repository whose one commit holds the fixture. */
export function repository(fixture: string) {
  const top = temporaryFolder();
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false', 'core.autocrlf=false'].flatMap((each) => [
    '-c',
    each,
  ]);
  const git = (...args: string[]) => execFileSync('git', [...settings, ...args], { cwd: top, encoding: 'utf8', stdio: 'pipe' }).trim();
  const put = (path: string, text: string) => putFile(join(top, path), text);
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
    rolecast: (...args: string[]) => rolecastIn(top, args),
  };
}
