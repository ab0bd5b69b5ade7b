import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { run } from '../../scripts/lib/project.mjs';
import { atExit, temporaryFolder } from '../../scripts/lib/temporary.mjs';
import { codeServer } from '../../scripts/tools.mjs';

/** Nothing may phone home, cover the editor, or save an edit behind a test's back. */
const QUIET_SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'workbench.enableExperiments': false,
  // A webview that is still loading takes the focus, which would close the palette.
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

/** Starts code-server on a free loopback port, with a new profile that holds the given .vsix files. */
export async function startCodeServer({ extensions, settings, env: extraEnv, workspaceTrust }) {
  const program = codeServer();
  const home = temporaryFolder();
  mkdirSync(join(home, 'data/User'), { recursive: true });
  writeFileSync(join(home, 'data/User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  writeFileSync(join(home, 'config.yaml'), 'auth: none\n');

  // The launcher takes the first `node` on PATH, and needs the newer one beside it. An empty gallery turns the marketplace off.
  const PATH = dirname(program) + delimiter + process.env.PATH;
  const env = {
    ...process.env,
    ...extraEnv,
    PATH,
    XDG_DATA_HOME: home,
    XDG_CACHE_HOME: join(home, 'cache'),
    EXTENSIONS_GALLERY: '{}',
    PORT: undefined,
    VSCODE_IPC_HOOK_CLI: undefined,
  };
  const profile = ['--config', 'config.yaml', '--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')];
  if (extensions.length > 0) {
    run(program, [...profile, ...extensions.flatMap((vsix) => ['--install-extension', vsix])], { cwd: home, env, stdio: 'pipe' });
  }

  const off = ['telemetry', 'update-check', 'proxy', ...(workspaceTrust ? [] : ['workspace-trust'])].map((name) => `--disable-${name}`);
  const child = spawn(program, [...profile, ...off, '--bind-addr', '127.0.0.1:0'], { cwd: home, env, detached: true });
  let stopped = false;
  const stop = () => {
    // The process group holds the extension host and the language server too.
    if (!stopped && child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    stopped = true;
  };
  atExit(stop);

  const address = await new Promise((resolve, reject) => {
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        const listening = /listening on http:\/\/([\d.]+:\d+)\//.exec((output += chunk));
        if (listening) resolve(listening[1]);
      });
    }
    child.once('error', reject).once('exit', () => reject(new Error(`code-server ended before it listened.\n${output}`)));
  });
  return { address, stop };
}
