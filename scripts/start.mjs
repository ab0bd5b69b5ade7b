// Usage: npm start
import { MANIFEST, ROOT, findProgram, fromRoot, main, run } from './lib/project.mjs';
import { writeVsix } from './lib/vsix.mjs';
import './build.mjs';

const ROLE = 'examples/roles/baseline';
const EDITORS = ['code', 'code-insiders', 'codium', '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code'];

function openEditor() {
  const editor = findProgram(...EDITORS);
  // In a remote window's terminal, `code` only forwards to that window and cannot load an extension from a folder.
  if (!editor || /remote-cli/.test(editor)) return false;
  try {
    run(editor, ['--new-window', `--extensionDevelopmentPath=${ROOT}`, fromRoot('examples'), fromRoot(ROLE, 'vars/main.yml')]);
    return true;
  } catch (error) {
    console.error(error.message);
    return false;
  }
}

await main(() => {
  run(process.execPath, [MANIFEST.bin.rolecast, 'plan', ROLE]);
  if (openEditor()) console.log('\nVS Code is opening the example.');
  else console.log(`\nNo VS Code could be started. Install ${writeVsix()} with "Extensions: Install from VSIX...", and open examples/.`);
  console.log('In roles/baseline/vars/main.yml, run "Rolecast: Show Host Plan".');
});
