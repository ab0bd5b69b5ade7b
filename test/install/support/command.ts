import assert from 'node:assert/strict';
import { join } from 'node:path';
import { fromRoot, npm, run } from '../../../scripts/lib/project.mjs';
import { temporaryCopy, temporaryFolder } from '../../../scripts/lib/temporary.mjs';

/** Installs a package globally into a temporary prefix, and returns a way to run the installed command on a copy of examples/. */
export function installCommand(source: string): (...args: string[]) => string {
  const prefix = temporaryFolder();
  // `npm test` exports its own prefixes, which a user's shell does not have.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_config_(\w+_)?prefix$/.test(name)));
  npm(['install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', source], { cwd: prefix, env, stdio: 'pipe' });
  const command = join(prefix, process.platform === 'win32' ? 'rolecast.cmd' : 'bin/rolecast');
  const cwd = temporaryCopy(fromRoot('examples'));
  return (...args) => run(command, args, { cwd, stdio: 'pipe' });
}

export function assertPlansBaseline(rolecast: (...args: string[]) => string): void {
  const { hosts } = JSON.parse(rolecast('plan', 'roles/baseline', '--host', 'debian-12', '--format', 'json'));
  const installed = hosts[0].packages
    .filter(({ verdict }: { verdict: string }) => verdict === 'runs')
    .map(({ name }: { name: string }) => name);
  assert.ok(installed.includes('auditd') && !installed.includes('audit'), `debian-12 gets: ${installed.join(', ')}`);
}
