// Finds or installs the programs that the tests need. `node scripts/tools.mjs` does so for all, and prints where they are.
// They go into $XDG_CACHE_HOME/rolecast, which is safe to delete. To use your own instead, set:
//   CODE_SERVER         the program, in the layout of the conda-forge package
//   CHROMIUM            the program
//   ROLECAST_ANSIBLE    the folder of ansible-playbook
//   ROLECAST_VSCODE     `desktop` or `code-server`, to choose where the `vscode` tests run
// code-server's launcher splits paths at spaces, so the cache and the temporary folder must have none.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram, main, run } from './lib/project.mjs';

// The browser tests lean on this release's page structure.
const CODE_SERVER_VERSION = '4.114.0';
const ANSIBLE_VERSION = '2.20';
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'rolecast');
const TO_STDERR = { stdio: ['ignore', 2, 2] };

/** A program that this machine has no means to install. */
export class MissingTool extends Error {}

function override(variable) {
  const path = process.env[variable];
  if (path && !existsSync(path)) throw new Error(`${variable} is set to ${path}, which does not exist.`);
  return path || undefined;
}

/** The path of `program` in a cached conda-forge environment, or undefined if there is neither one nor a way to make it. */
function fromCondaForge(folder, program, packages) {
  const prefix = join(CACHE, folder);
  const path = join(prefix, 'bin', program);
  if (existsSync(path)) return path;
  const conda = findProgram('micromamba', 'mamba', 'conda');
  if (!conda || process.platform === 'win32') return undefined;
  console.error(`Installing ${packages.join(', ')} into ${prefix}`);
  mkdirSync(CACHE, { recursive: true });
  try {
    run(
      conda,
      ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', ...packages],
      TO_STDERR,
    );
  } catch (error) {
    rmSync(prefix, { recursive: true, force: true });
    throw error;
  }
  return path;
}

/** The path of `program` once Debian's packages are installed, or undefined without apt-get or the right to use it. */
function fromDebian(program, packages) {
  const isRoot = process.getuid?.() === 0;
  if (!findProgram('apt-get') || !(isRoot || findProgram('sudo'))) return undefined;
  console.error(`Installing ${packages.join(', ')} with apt-get`);
  const [command, ...prefix] = [...(isRoot ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  run(command, [...prefix, 'update'], TO_STDERR);
  run(command, [...prefix, 'install', '--yes', '--no-install-recommends', ...packages], TO_STDERR);
  return findProgram(program);
}

function missing(message) {
  throw new MissingTool(message);
}

export function codeServer() {
  return (
    override('CODE_SERVER') ??
    fromCondaForge(`code-server-${CODE_SERVER_VERSION}`, 'code-server', [`code-server=${CODE_SERVER_VERSION}`]) ??
    missing(
      `code-server ${CODE_SERVER_VERSION} comes from conda-forge: install micromamba, mamba or conda, or set CODE_SERVER to the program.`,
    )
  );
}

export function chromium() {
  return (
    override('CHROMIUM') ??
    findProgram('chromium', 'chromium-browser', 'google-chrome', '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome') ??
    fromDebian('chromium', ['chromium', 'fonts-dejavu-core']) ??
    missing('Chromium was not found: install it, or set CHROMIUM to the program.')
  );
}

/** The folder that holds `ansible-playbook`. */
export function ansible() {
  const chosen = override('ROLECAST_ANSIBLE');
  if (chosen) return chosen;
  const program =
    fromCondaForge(`ansible-${ANSIBLE_VERSION}`, 'ansible-playbook', [
      'ansible',
      `ansible-core=${ANSIBLE_VERSION}`,
      'jmespath',
      'netaddr',
    ]) ??
    findProgram('ansible-playbook') ??
    fromDebian('ansible-playbook', ['ansible', 'python3-jmespath', 'python3-netaddr']) ??
    missing('Ansible was not found: install micromamba, mamba or conda, or set ROLECAST_ANSIBLE to the folder of ansible-playbook.');
  return dirname(program);
}

/** Only the benchmarks need it. */
export function ansibleLint() {
  return (
    override('ANSIBLE_LINT') ??
    fromCondaForge('ansible-lint', 'ansible-lint', ['ansible-lint', 'ansible']) ??
    findProgram('ansible-lint') ??
    missing('ansible-lint was not found: install micromamba, mamba or conda, or set ANSIBLE_LINT to the program.')
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await main(() => console.log(`CODE_SERVER=${codeServer()}\nCHROMIUM=${chromium()}\nROLECAST_ANSIBLE=${ansible()}`));
}
