// npm runs this before it packs the project, and when it installs the project from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { MANIFEST, ROOT } from './lib/project.mjs';
import './build.mjs';

// In `npm install --global GIT_URL`, npm links the global package folder to a temporary clone, unpacks through the link, and then
// deletes the clone: it reports success and leaves a broken command. An empty folder in place of the link receives the files instead.
if (/[\\/]_cacache[\\/]tmp[\\/]git-clone/.test(ROOT)) {
  const prefix = process.env.npm_config_global_prefix ?? '';
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', MANIFEST.name);
  if (existsSync(installed) && lstatSync(installed).isSymbolicLink() && realpathSync(installed) === realpathSync(ROOT)) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
