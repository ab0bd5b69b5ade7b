// Usage: npm run package
import { VSIX, fromRoot, main, run } from './lib/project.mjs';
import './build.mjs';

await main(() => {
  const vsce = fromRoot('node_modules/@vscode/vsce/vsce');
  // While the manifest has no `repository`, vsce cannot make the README's relative links absolute.
  run(process.execPath, [vsce, 'package', '--no-dependencies', '--allow-missing-repository', '--no-rewrite-relative-links', '--out', VSIX]);
});
