import { relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, run } from '../../scripts/lib/project.mjs';
import { temporaryCopy } from '../../scripts/lib/temporary.mjs';
import { assertPlansBaseline, installCommand } from './support/command';

const NOT_SOURCE = ['.git', '.cache', 'dist', 'node_modules'];

/** A repository of the working tree, so that uncommitted changes are tested too. */
function commitWorkingTree(): string {
  const cwd = temporaryCopy(ROOT, (path: string) => !NOT_SOURCE.includes(relative(ROOT, path)));
  const git = (...args: string[]) =>
    run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd, stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('commit', '--no-gpg-sign', '--no-verify', '--message', 'Working tree');
  return cwd;
}

describe('the command installed from a git URL', () => {
  // npm can report success and leave a broken command, so only running it proves anything.
  it('plans the example role', () => assertPlansBaseline(installCommand(`git+${pathToFileURL(commitWorkingTree())}`)));
});
