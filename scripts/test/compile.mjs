import { readdirSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { fromRoot } from '../lib/project.mjs';

/** The `.ts` files directly in `folder` whose names hold one of the filters, or all of them. */
export function testFiles(folder, filters) {
  const names = readdirSync(fromRoot(folder))
    .filter((name) => name.endsWith('.ts'))
    .sort();
  const chosen = names.filter((name) => filters.length === 0 || filters.some((filter) => name.includes(basename(filter))));
  if (chosen.length === 0) throw new Error(`No file in ${folder} matches ${filters.join(', ')}. It has ${names.join(', ')}.`);
  return chosen.map((name) => fromRoot(folder, name));
}

// Tests share these modules' state with the runner (the workbench, above all), so they must not get copies.
const sharedScripts = {
  name: 'shared-scripts',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.mjs$/ }, ({ path, resolveDir }) => ({
      path: pathToFileURL(resolve(resolveDir, path)).href,
      external: true,
    }));
  },
};

/** Bundles each file for Node, and returns the bundles' paths in the same order. */
export async function compile(part, files, format) {
  const outdir = fromRoot('.cache/tests', part);
  const ending = format === 'esm' ? '.mjs' : '.cjs';
  rmSync(outdir, { recursive: true, force: true });
  await build({
    entryPoints: files,
    entryNames: '[name]',
    outdir,
    outExtension: { '.js': ending },
    format,
    bundle: true,
    platform: 'node',
    packages: 'external',
    plugins: [sharedScripts],
    logLevel: 'warning',
  });
  return files.map((file) => join(outdir, basename(file, '.ts') + ending));
}
