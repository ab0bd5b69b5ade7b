// Usage: npm run build [-- --debug]      With --debug the code is not minified, for readable stacks and profiles.
// Writes dist/. .vscodeignore says what of it goes into the .vsix, and .npmignore what goes into the npm package.
//   rolecast.js, server.js              launch the command line, and the language server that the extension starts
//   core.js                             all of server/src, once, for both launchers
//   code-cache.js, core.cache           load core.js with saved byte code
//   lib/, data/, bundled/               heavy libraries, large tables and Debian's indexes. Each is read on first use,
//                                       so a top-level `import` of one costs every start
//   extension.js                        the extension, with the language client
//   panel.js, panel.css, codicon.ttf    the webview
//   config-schema.json                  the schema of .rolecast.yml, for YAML extensions
//   THIRD-PARTY-NOTICES.txt             the licence of every bundled package
//   *.map                               for `node --enable-source-maps`; not shipped
import { installDependencies, main } from './lib/project.mjs';

await main(async () => {
  installDependencies();
  const { bundle } = await import('./lib/bundle.mjs');
  await bundle({ debug: process.argv.includes('--debug') });
});
