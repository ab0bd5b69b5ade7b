// Runs test/vscode/suite inside a real extension host: desktop VS Code's where that can be had, else code-server's.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { format } from 'node:util';
import { ANSIBLE_LANGUAGE, startWorkbench } from '../../test/vscode/driver.mjs';
import { ROOT, fromRoot, readJson } from '../lib/project.mjs';
import { temporaryCopy, temporaryFolder } from '../lib/temporary.mjs';
import { CACHE } from '../tools.mjs';
import { compile, testFiles } from './compile.mjs';

const DESKTOP_RELEASES = 'https://update.code.visualstudio.com/api/releases/stable';
const PROBE_MILLISECONDS = 3000;
const SUITE_MILLISECONDS = 20 * 60_000;
/** The prefix that test/vscode/host.ts gives its lines, among the workbench's own chatter. */
const REPORT_LINE = /^\[suite\] ?/;

async function answers(url) {
  try {
    return (await fetch(url, { signal: AbortSignal.timeout(PROBE_MILLISECONDS) })).ok;
  } catch {
    return false;
  }
}

async function chooseRunner() {
  const chosen = process.env.ROLECAST_VSCODE;
  if (chosen && chosen !== 'desktop' && chosen !== 'code-server')
    throw new Error(`ROLECAST_VSCODE is "${chosen}": use desktop or code-server.`);
  if (chosen) return chosen;
  const hasScreen = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  return hasScreen && (await answers(DESKTOP_RELEASES)) ? 'desktop' : 'code-server';
}

async function inDesktop({ folder, entry, env }) {
  const { runTests } = await import('@vscode/test-electron');
  const profile = temporaryFolder();
  // VS Code's own terminal sets this, and it would make the downloaded VS Code start as plain Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  await runTests({
    cachePath: join(CACHE, 'vscode'),
    extensionDevelopmentPath: [ROOT, ANSIBLE_LANGUAGE],
    extensionTestsPath: entry,
    extensionTestsEnv: env,
    launchArgs: [folder, `--user-data-dir=${join(profile, 'data')}`, `--extensions-dir=${join(profile, 'extensions')}`],
  });
}

async function inCodeServer({ folder, entry, env }) {
  const workbench = await startWorkbench({ extensions: [ANSIBLE_LANGUAGE], env });
  const chatter = [];
  try {
    let finish;
    const finished = new Promise((resolve) => (finish = resolve));
    // A workbench in test mode calls these two, if the page has them.
    await workbench.page.exposeFunction('codeAutomationExit', finish);
    await workbench.page.exposeFunction('codeAutomationLog', (_level, args) => {
      const line = format(...args);
      if (REPORT_LINE.test(line)) console.log(line.replace(REPORT_LINE, ''));
      else chatter.push(line);
    });
    await workbench.load(folder, { extensionDevelopmentPath: ROOT, extensionTestsPath: entry });
    const status = await Promise.race([finished, sleep(SUITE_MILLISECONDS, 'a time-out', { ref: false })]);
    if (status !== 0) throw new Error(`The extension host ended with ${status}.\n${chatter.join('\n')}`);
  } finally {
    await workbench.close();
  }
}

export async function runInExtensionHost(filters) {
  const files = await compile('vscode', testFiles('test/vscode/suite', filters), 'cjs');
  const [entry] = await compile('host', [fromRoot('test/vscode/host.ts')], 'cjs');
  const report = join(temporaryFolder(), 'report.json');
  const runner = await chooseRunner();
  console.log(`Running in ${runner}.`);
  const job = { folder: temporaryCopy(fromRoot('examples')), entry, env: { ROLECAST_SUITE: JSON.stringify({ files, report }) } };
  await (runner === 'desktop' ? inDesktop(job) : inCodeServer(job));
  if (!existsSync(report)) throw new Error('The extension host ended before the suite did.');
  return readJson(report);
}
