// Usage: npm run build [-- --debug]
import { installDependencies, main } from './lib/project.mjs';

await main(async () => {
  installDependencies();
  const { bundle } = await import('./lib/bundle.mjs');
  await bundle({ debug: process.argv.includes('--debug') });
});
