// Usage: npm run bench [-- CHECKOUT [--role ROLE] [--vars-from ROLE]... [--no-peers] [--only editor|cli|memory|growth] [--edits N]]
import { installDependencies, main } from './lib/project.mjs';

await main(async () => {
  installDependencies();
  await (await import('./lib/bundle.mjs')).bundle();
  await (await import('./bench/run.mjs')).benchmark(process.argv.slice(2));
});
