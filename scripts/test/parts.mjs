// Each export is one part of `npm test`: it takes file filters, and returns `{ passed, failed }`.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import Mocha from 'mocha';
import { closeSharedWorkbench, openSharedWorkbench, workbenchHooks } from '../../test/vscode/shared-workbench.mjs';
import { ROOT, fromRoot, readJson } from '../lib/project.mjs';
import { temporaryFolder } from '../lib/temporary.mjs';
import { MissingTool, ansible, codeServer } from '../tools.mjs';
import { compile, testFiles } from './compile.mjs';

export { runInExtensionHost as vscode } from './extension-host.mjs';

function ansibleEnvironment() {
  try {
    return { ROLECAST_ANSIBLE: ansible() };
  } catch (error) {
    if (!(error instanceof MissingTool) || process.env.CI) throw error;
    console.error(`The comparisons with real Ansible are skipped. ${error.message}`);
    return {};
  }
}

export function unit(filters) {
  const report = join(temporaryFolder(), 'vitest.json');
  const args = [fromRoot('node_modules/vitest/vitest.mjs'), 'run', '--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  const env = { ...process.env, ...ansibleEnvironment() };
  const { status } = spawnSync(process.execPath, [...args, ...filters], { cwd: ROOT, stdio: 'inherit', env });
  const { numPassedTests, numFailedTests } = readJson(report);
  // A file that cannot be loaded fails the run without failing a test.
  return { passed: numPassedTests, failed: Math.max(numFailedTests, status === 0 ? 0 : 1) };
}

async function load(part, files, timeout) {
  const mocha = new Mocha({ timeout, slow: timeout, forbidOnly: Boolean(process.env.CI) });
  mocha.files = await compile(part, files, 'esm');
  await mocha.loadFilesAsync();
  return mocha.lazyLoadFiles(true);
}

function runMocha(mocha) {
  return new Promise((resolve) => {
    const runner = mocha.run((failed) => resolve({ passed: runner.stats.passes, failed }));
  });
}

export async function grammar(filters) {
  codeServer();
  return runMocha(await load('grammar', testFiles('test/vscode/grammar', filters), 120_000));
}

export async function ui(filters) {
  const files = testFiles('test/vscode/ui', filters);
  try {
    await openSharedWorkbench();
    const mocha = await load('ui', files, 240_000);
    mocha.suite.afterEach(workbenchHooks.afterTest);
    for (const suite of mocha.suite.suites) suite.afterAll(workbenchHooks.afterSuite);
    return await runMocha(mocha);
  } finally {
    await closeSharedWorkbench();
  }
}

export async function install(filters) {
  return runMocha(await load('install', testFiles('test/install', filters), 900_000));
}
