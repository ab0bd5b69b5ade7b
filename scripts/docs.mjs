// Usage: npm run docs
// Writes docs/rules.md and docs/rules/ from the rules. After a merge conflict in them, run it again.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath, URL } from 'node:url';
import { installDependencies, main } from './lib/project.mjs';

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

await main(async () => {
  installDependencies();
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    entryPoints: [inProject('server/src/rules/engine/manual.ts')],
    bundle: true,
    platform: 'node',
    write: false,
    logLevel: 'error',
  });
  const module = { exports: {} };
  new Function('module', 'require', outputFiles[0].text)(module, createRequire(import.meta.url));
  rmSync(inProject('docs/rules'), { recursive: true, force: true });
  mkdirSync(inProject('docs/rules'));
  for (const [path, text] of module.exports.manualPages()) writeFileSync(inProject(path), text);
});
