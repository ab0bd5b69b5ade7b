// Usage: npm run bench [-- CHECKOUT [--role ROLE] [--vars-from ROLE]... [--group NAME[=KINDS]]... [--no-peers] [--only editor|cli|fleet|memory|growth] [--edits N]]
import { installDependencies, main } from './lib/project.mjs';

await main(async () => {
  installDependencies();
  await (await import('./lib/bundle.mjs')).bundle();
  await (await import('./bench/run.mjs')).benchmark(process.argv.slice(2));
});
