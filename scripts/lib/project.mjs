// Uses Node alone: the scripts load it before node_modules exists.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const fromRoot = (...parts) => join(ROOT, ...parts);
export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
export const MANIFEST = readJson(fromRoot('package.json'));
export const VSIX = fromRoot(`${MANIFEST.name}-${MANIFEST.version}.vsix`);

/** Runs a command in the project's root, with its output on ours unless `stdio` says otherwise. Throws if it fails. */
export function run(command, args, options = {}) {
  // Windows starts batch files only through a shell.
  const shell = /\.(cmd|bat)$/i.test(command);
  const quote = (word) => (shell ? `"${word}"` : word);
  const result = spawnSync(quote(command), args.map(quote), { cwd: ROOT, stdio: 'inherit', encoding: 'utf8', shell, ...options });
  if (result.status !== 0) {
    const cause = result.error?.message ?? `exit status ${result.status ?? result.signal}`;
    throw new Error(`\`${[command, ...args].join(' ')}\` failed: ${cause}\n${result.stderr ?? ''}`.trim());
  }
  return result.stdout;
}

export function npm(args, options) {
  const cli = process.env.npm_execpath;
  if (cli?.endsWith('npm-cli.js')) return run(process.execPath, [cli, ...args], options);
  return run(process.platform === 'win32' ? 'npm.cmd' : 'npm', args, options);
}

/** The path of the first of these programs that is on PATH, or that exists if it is given as a path. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names.flatMap((name) => folders.flatMap((folder) => endings.map((ending) => resolve(folder, name + ending)))).find(existsSync);
}

function isInstalled([name, version]) {
  const manifest = fromRoot('node_modules', name, 'package.json');
  return existsSync(manifest) && readJson(manifest).version === version;
}

/** Installs the locked dependencies if any is missing or stale. A linked node_modules belongs to someone else and is left alone. */
export function installDependencies() {
  if (lstatSync(fromRoot('node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (Object.entries(MANIFEST.devDependencies).every(isInstalled)) return;
  // The first three flags undo what an outer `npm install --global` hands down through the environment.
  npm(['ci', '--global=false', '--prefix=.', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], { stdio: ['ignore', 2, 2] });
}

/** Runs a script's body, and reports a failure as a message instead of a stack. */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}
