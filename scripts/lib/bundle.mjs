import { spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { notices } from './notices.mjs';
import { ROOT, fromRoot } from './project.mjs';

/** The launchers in dist/, and what each starts. Both are in core.js, so that their common code ships once. */
const DOORS = { rolecast: 'server/src/cli/main.ts', server: 'server/src/lsp/main.ts' };
const PANEL = 'client/src/panel/main.tsx';
const BUNDLED_INDEXES = 'server/src/package-index/bundled';
const CONFIG_SCHEMA = 'server/src/project/config-schema.json';

/** Each is a file of its own in dist/lib/, so that Node does not even parse it until a `require()` or `import()` asks for it. */
const LAZY_LIBRARIES = [
  'ajv',
  'ajv/dist/2020',
  'diff',
  'fzstd',
  'http-proxy-agent',
  'https-proxy-agent',
  'jmespath',
  'proxy-from-env',
  'saxes',
  'smol-toml',
  'tar-stream',
  'vscode-languageserver/node',
  'xz-decompress',
];
const libraryFile = (library) => `lib/${library.replaceAll('/', '-')}`;

const lazyLibraries = {
  name: 'lazy-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path }) => {
      // The LSP library's two entries must share their classes, and the Node one has them all.
      const library = path === 'vscode-languageserver' ? `${path}/node` : path;
      return LAZY_LIBRARIES.includes(library) ? { path: `./${libraryFile(library)}.js`, external: true } : undefined;
    });
  },
};

/** A `*.data.json` file goes to dist/data/ as it is, and is read only when a `require()` asks for it. */
const lazyData = {
  name: 'lazy-data',
  setup(bundler) {
    bundler.onResolve({ filter: /\.data\.json$/ }, ({ path, resolveDir }) => {
      cpSync(join(resolveDir, path), fromRoot('dist/data', basename(path)));
      return { path: `./data/${basename(path)}`, external: true };
    });
  },
};

/** Checks the example, so that the code that most runs need is compiled. */
function saveByteCode() {
  // V8 also refuses byte code that was saved under other flags than those that it starts with.
  const script = `process.argv = ['', '', 'check', '.']; require('node:v8').setFlagsFromString = () => {}; require(${JSON.stringify(fromRoot('dist/code-cache.js'))}).load(true).rolecast();`;
  spawnSync(process.execPath, ['-e', script], { cwd: fromRoot('examples'), stdio: 'ignore' });
}

/** Writes dist/. With `debug`, names stay readable in stacks and profiles. */
export async function bundle({ debug = false } = {}) {
  const common = {
    absWorkingDir: ROOT,
    bundle: true,
    minify: !debug,
    sourcemap: true,
    metafile: true,
    legalComments: 'none',
    logLevel: 'warning',
  };
  // `import()` becomes `require()`, which spares the start of Node's ES module loader.
  const node = { ...common, platform: 'node', target: 'node20', supported: { 'dynamic-import': false } };
  const doors = Object.entries(DOORS);
  const core = doors.map(([name, source]) => `exports.${name} = () => require('./${source}');`).join('\n');
  const builds = [
    { ...node, stdin: { contents: core, resolveDir: ROOT }, outfile: 'dist/core.js', plugins: [lazyLibraries, lazyData] },
    {
      ...node,
      entryPoints: LAZY_LIBRARIES.map((library) => ({ in: library, out: libraryFile(library) })),
      outdir: 'dist',
      sourcemap: false,
    },
    { ...node, entryPoints: ['client/src/extension/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] },
    { ...common, entryPoints: [PANEL], outfile: 'dist/panel.js', target: 'chrome122', loader: { '.ttf': 'file' }, assetNames: '[name]' },
  ];

  rmSync(fromRoot('dist'), { recursive: true, force: true });
  const results = await Promise.all(builds.map((options) => build(options)));
  for (const [name] of doors) {
    writeFileSync(fromRoot('dist', `${name}.js`), `#!/usr/bin/env node\nrequire('./code-cache.js').load().${name}();\n`, { mode: 0o755 });
  }
  if (existsSync(fromRoot(BUNDLED_INDEXES))) cpSync(fromRoot(BUNDLED_INDEXES), fromRoot('dist/bundled'), { recursive: true });
  copyFileSync(fromRoot('scripts/lib/code-cache.cjs'), fromRoot('dist/code-cache.js'));
  if (!debug) saveByteCode();
  copyFileSync(fromRoot(CONFIG_SCHEMA), fromRoot('dist/config-schema.json'));
  writeFileSync(fromRoot('dist/THIRD-PARTY-NOTICES.txt'), notices(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))));
}
