// The entry that VS Code calls inside its extension host, with either runner.
import { writeFileSync } from 'node:fs';
import { format } from 'node:util';
import Mocha from 'mocha';
import { resetEditors } from './editor';

export async function run(): Promise<void> {
  const { files, report } = JSON.parse(process.env.ROLECAST_SUITE!);
  Mocha.reporters.Base.consoleLog = (...args) => console.log(`[suite] ${format(...args)}`);
  const mocha = new Mocha({ timeout: 120_000, slow: 120_000, color: false, forbidOnly: Boolean(process.env.CI) });
  mocha.files = files;
  mocha.suite.afterEach(resetEditors);
  await new Promise<void>((resolve) => {
    const runner = mocha.run((failed) => {
      writeFileSync(report, JSON.stringify({ passed: runner.stats!.passes, failed }));
      resolve();
    });
  });
}
