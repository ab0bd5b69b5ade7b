// Usage: npm run package
import { statSync } from 'node:fs';
import { main } from './lib/project.mjs';
import { writeVsix } from './lib/vsix.mjs';
import './build.mjs';

await main(() => {
  const vsix = writeVsix();
  console.log(`${vsix} (${Math.round(statSync(vsix).size / 1024)} KB)`);
});
