// Copied to dist/. Loads core.js with the byte code that the build has saved, which spares a tenth of a second at each start.
// V8 refuses byte code of another version, such as VS Code's own, and then compiles as usual.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const [CORE, CACHE] = ['core.js', 'core.cache'].map((name) => join(__dirname, name));

/** With `save`, the functions that have run by the end of the process are added to the cache. */
exports.load = (save = false) => {
  const cachedData = existsSync(CACHE) ? readFileSync(CACHE) : undefined;
  if (!cachedData && !save) return require(CORE);
  const script = new Script(`(function (exports, require, __dirname) {${readFileSync(CORE, 'utf8')}\n})`, { filename: CORE, cachedData });
  if (save) process.on('exit', () => writeFileSync(CACHE, script.createCachedData()));
  const core = {};
  script.runInThisContext()(core, require, __dirname);
  return core;
};
