// Usage: node scripts/debian-indexes.mjs
// Writes the bundled indexes of Debian's releases. Run it on Debian before a release: it has apt fetch and verify the lists, from the
// archive that apt is set up with, into a temporary state folder.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT, fromRoot, installDependencies, main } from './lib/project.mjs';

const RELEASES = [
  { id: 'debian-11', suite: 'bullseye', components: 'main contrib non-free' },
  { id: 'debian-12', suite: 'bookworm', components: 'main contrib non-free non-free-firmware' },
  { id: 'debian-13', suite: 'trixie', components: 'main contrib non-free non-free-firmware' },
];
const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';

function targets(options, field, ...filters) {
  const lines = execFileSync('apt-get', [...options, 'indextargets', '--format', `$(${field})`, ...filters], { encoding: 'utf8' });
  return lines.split('\n').filter(Boolean);
}

function archive(label) {
  const [uri] = targets([], 'REPO_URI', `Label: ${label}`);
  if (!uri) throw new Error(`apt has no source with the label ${label}. Run "apt-get update" first.`);
  return uri;
}

async function loadReaders() {
  const { build } = await import('esbuild');
  const contents = ['readers', 'packed-index'].map((name) => `export * from './server/src/package-index/${name}';`).join('\n');
  const { outputFiles } = await build({ stdin: { contents, resolveDir: ROOT }, bundle: true, platform: 'node', write: false });
  const module = { exports: {} };
  new Function('module', 'require', outputFiles[0].text)(module, createRequire(import.meta.url));
  return module.exports;
}

/** Runs `apt-get update` for one release, and returns the options that point apt at the result. */
function update(folder, { suite, components }) {
  // apt downloads as a user of its own.
  chmodSync(folder, 0o755);
  for (const part of ['lists/partial', 'cache', 'parts']) mkdirSync(join(folder, part), { recursive: true });
  const line = (label, name) => `deb [arch=amd64,arm64 signed-by=${KEYRING}] ${archive(label)} ${name} ${components}\n`;
  writeFileSync(
    join(folder, 'sources.list'),
    line('Debian', suite) + line('Debian', `${suite}-updates`) + line('Debian-Security', `${suite}-security`),
  );
  const folders = { 'State::Lists': 'lists', Cache: 'cache', 'Etc::SourceList': 'sources.list', 'Etc::SourceParts': 'parts' };
  const options = Object.entries(folders).flatMap(([name, part]) => ['-o', `Dir::${name}=${join(folder, part)}`]);
  execFileSync('apt-get', [...options, '-qq', '--error-on=any', 'update'], { stdio: 'inherit' });
  return options;
}

async function read(readAptPackages, files, sink) {
  for (const file of files) {
    const child = spawn('/usr/lib/apt/apt-helper', ['cat-file', file], { stdio: ['ignore', 'pipe', 'inherit'] });
    const [[status]] = await Promise.all([once(child, 'close'), readAptPackages(child.stdout.setEncoding('utf8'), file, sink)]);
    if (status !== 0) throw new Error(`apt could not read ${file}.`);
  }
}

/** The day on which the newest of the suites was published. */
function dateOf(options) {
  const names = targets(options, 'FILENAME').map((file) => file.replace(/_[a-z-]+_binary-.*/, '_InRelease'));
  const times = [...new Set(names)].map((name) => Date.parse(/^Date: (.*)/m.exec(readFileSync(name, 'utf8'))[1]));
  return new Date(Math.max(...times)).toISOString().slice(0, 10);
}

await main(async () => {
  installDependencies();
  const { IndexBuilder, readAptPackages } = await loadReaders();
  for (const release of RELEASES) {
    const folder = mkdtempSync(join(tmpdir(), 'rolecast-apt-'));
    try {
      const options = update(folder, release);
      const lists = (architecture) => targets(options, 'FILENAME', 'Created-By: Packages', `Architecture: ${architecture}`);
      const builder = new IndexBuilder(release.id);
      await read(readAptPackages, lists('amd64'), builder);
      // arm64 adds only what amd64 lacks, or a virtual name with one provider on each would seem to have two.
      const isNew = (name) => !builder.has(name);
      const add = (each) => isNew(each.name) && builder.add({ ...each, provides: each.provides.filter(isNew) });
      await read(readAptPackages, lists('arm64'), { add });
      const date = dateOf(options);
      writeFileSync(fromRoot('server/src/package-index/bundled', `${release.id}.index`), builder.pack(date));
      console.log(`${release.id}: ${builder.names.length} names, as of ${date}`);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
});
