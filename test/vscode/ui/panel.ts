import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { workbench } from '../shared-workbench.mjs';

const VARS = 'roles/baseline/vars/main.yml';

const panel = () => workbench.webview();
const button = (name: string | RegExp) => panel().getByRole('button', { name, exact: true });
const tab = (name: string) => panel().getByRole('tab', { name });
/** By what a screen reader says of it. */
const cell = (label: string, host: string, verdict = '') =>
  panel().getByRole('gridcell', { name: new RegExp(`^${label} on [^:]*${host}[^:]*: ${verdict}`) });
const rowLabels = () => panel().locator('[role="rowheader"] .label').allTextContents();
const why = () => panel().getByRole('complementary', { name: 'Why' });
const inProject = (path: string) => join(workbench.folder, path);

async function eventually<T>(read: () => Promise<T> | T, check: (value: T) => void): Promise<void> {
  for (const deadline = Date.now() + 45_000; ; await workbench.page.waitForTimeout(200)) {
    try {
      return check(await read());
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const hasFocus = (locator: Locator) =>
  eventually(() => locator.evaluate((element) => element === document.activeElement && document.hasFocus()), assert.ok);

async function inEditor(file: string, line: number): Promise<void> {
  await workbench.runCommand('View: Focus First Editor Group');
  await workbench.openFile(file, line);
}

describe('the host panel', () => {
  let config: string;
  before(async () => {
    config = readFileSync(inProject('.rolecast.yml'), 'utf8');
    await workbench.runCommand('View: Toggle Primary Side Bar Visibility');
  });
  after(async () => {
    writeFileSync(inProject('.rolecast.yml'), config);
    for (const path of ['.git', '.rolecast', 'web1.json']) rmSync(inProject(path), { recursive: true, force: true });
    await workbench.runCommand('Notifications: Clear All Notifications');
    await workbench.runCommand('View: Show Explorer');
  });

  it('says what it is for when there is nothing to follow', async () => {
    await workbench.runCommand('Rolecast: Show Host Plan');
    await button('Pick a role…').click();
    await workbench.pick('web');
    await panel().getByRole('heading', { name: /^web/ }).waitFor();
    await workbench.closeEditors();
  });

  it('opens from the title bar of an Ansible file, and shows packages by host', async () => {
    await workbench.openFile(VARS);
    await workbench.page.locator('.editor-actions').getByRole('button', { name: 'Show Host Plan' }).click();
    await cell('apparmor', 'ubuntu-24.04', 'installed').waitFor();
    await cell('apparmor', 'rocky-10', 'not installed').waitFor();
    await cell('chrony', 'fedora-coreos', 'fails, has a finding').waitFor();
    await button('called at site.yml:6').waitFor();
  });

  it('says why, and goes to the deciding line', async () => {
    await cell('iptables-nft', 'rocky-10').click();
    await why().locator('.deciding', { hasText: "distribution_major_version is '10'" }).getByRole('button').click();
    await workbench.page.locator('[id="status.editor.selection"]', { hasText: 'Ln 27,' }).waitFor();
    await button('Close Why').click();
  });

  it('follows unsaved edits, and keeps the last good plan while one is half typed', async () => {
    await inEditor(VARS, 5);
    await workbench.press('End', 'ArrowLeft', 'ArrowLeft', 'ArrowLeft');
    await workbench.type('or ');
    await panel().getByText('main.yml is half typed').waitFor();
    await cell('apparmor', 'debian-12', 'installed').waitFor();
    await workbench.type('true ');
    await cell('apparmor', 'rocky-10', 'installed').waitFor();
  });

  it('compares the working tree with git, and two hosts', async () => {
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.org', '-c', 'commit.gpgsign=false', ...args], {
        cwd: workbench.folder,
      });
    for (const args of [
      ['init', '--quiet'],
      ['add', '.'],
      ['commit', '--quiet', '--message', 'Start'],
    ])
      git(...args);
    await tab('Compare').click();
    await panel().getByLabel('To', { exact: true }).selectOption('rocky-9');
    await panel()
      .getByRole('option', { name: /^changed: Configure chrony: dest .*\/etc\/chrony\/chrony.conf.* → .*\/etc\/chrony.conf/ })
      .waitFor();
    await panel().getByLabel('What to compare').selectOption('git');
    await panel().getByRole('option', { name: 'added: apparmor' }).waitFor();
    await workbench.runCommand('View: Focus First Editor Group');
    await workbench.runCommand('File: Save');
    await eventually(() => git('diff', '--stat').toString(), assert.ok);
    git('commit', '--quiet', '--all', '--message', 'Everywhere');
    await panel()
      .getByText(/^No change on/)
      .waitFor();
    git('reset', '--quiet', '--hard', 'HEAD~1');
    mkdirSync(inProject('roles/fresh/tasks'), { recursive: true });
    writeFileSync(inProject('roles/fresh/tasks/main.yml'), '- copy: { content: hello, dest: /etc/motd }\n');
    try {
      await inEditor('roles/fresh/tasks/main.yml', 1);
      await panel().getByRole('option', { name: 'added: /etc/motd' }).click();
      await workbench.page.locator('.monaco-diff-editor').getByText('hello').first().waitFor();
    } finally {
      await inEditor(VARS, 5);
      rmSync(inProject('roles/fresh'), { recursive: true });
    }
    await panel()
      .getByRole('heading', { name: /^baseline/ })
      .waitFor();
    await tab('Packages').click();
  });

  it('filters, unmerges and copies what it shows', async () => {
    await panel().getByRole('searchbox').fill('ro');
    await eventually(rowLabels, (labels) => assert.deepEqual(labels, ['chrony', 'iproute', 'iproute2', 'software-properties-common']));
    await button('A column for every host').click();
    await eventually(
      () => panel().getByRole('columnheader').count(),
      (count) => assert.equal(count, 13),
    );
    await button('Copy or export').click();
    await workbench.pick('Copy as CSV');
    await eventually(
      () => workbench.page.evaluate(() => navigator.clipboard.readText()),
      (text) => assert.match(text, /^package,.*\r?\nchrony,.*,fails,.*\r?\niproute,/),
    );
    // The later tests need every row, whatever comes of this one.
    await hasFocus(button('Copy or export')).finally(async () => {
      await button('A column for every host').click();
      await panel().getByRole('searchbox').fill('');
    });
  });

  it('follows the cursor into the tasks, and is usable by keyboard alone', async () => {
    await inEditor('roles/baseline/tasks/time.yml', 9);
    await panel().locator('.selected', { hasText: 'Configure chrony' }).waitFor();
    await panel().locator('[role="treegrid"] [tabindex="0"]').focus();
    await workbench.press('Home', 'ArrowRight', 'Enter');
    await why().getByText('server time1.example.com iburst').waitFor();
    await workbench.press('Escape', 'Home', 'ArrowLeft', 'ArrowLeft');
    await cell('Configure chrony', 'debian-12').waitFor({ state: 'detached' });
    await workbench.press('ArrowRight');
    await cell('Configure chrony', 'debian-12').waitFor();
  });

  it('shows one host in run order', async () => {
    await panel().getByRole('gridcell').first().click();
    await workbench.press('Control+Home', 'ArrowUp', 'Enter');
    await hasFocus(panel().getByRole('listbox').getByRole('option').first());
    await tab('Tasks').click();
    await panel()
      .getByRole('columnheader', { name: /^fedora-42/ })
      .click();
    await panel()
      .getByRole('option', { name: /^Load the settings.*loads roles\/baseline\/vars\/RedHat.yml/ })
      .waitFor();
    await tab('Packages').click();
  });

  it('has a column of names that can be resized', async () => {
    const width = async () => (await panel().locator('.caption').boundingBox())!.width;
    const [before, sash] = [await width(), (await panel().locator('.column-sash').boundingBox())!];
    await workbench.page.mouse.move(sash.x + 2, sash.y + sash.height - 5);
    await workbench.page.mouse.down();
    await workbench.page.mouse.move(sash.x + 62, sash.y + sash.height - 5, { steps: 3 });
    await workbench.page.mouse.up();
    await eventually(width, (now) => assert.ok(now > before + 50));
    await panel().locator('.column-sash').dblclick();
    await eventually(width, (now) => assert.equal(now, before));
  });

  it('keeps the keyboard in a value after Enter, and takes it back on a return to the panel', async () => {
    writeFileSync(
      inProject('values.yml'),
      "- hosts: all\n  vars: { flavour: a }\n  tasks: [{ name: Try, ping: , when: flavour == 'b' }]\n",
    );
    try {
      await inEditor('values.yml', 3);
      await button('What if').click();
      const input = panel().getByLabel('flavour', { exact: true });
      await input.fill('b');
      await input.press('Enter');
      await cell('Try', 'debian-12', 'runs').waitFor();
      await hasFocus(input);
      await workbench.runCommand('View: Focus First Editor Group');
      await workbench.runCommand('View: Focus Next Editor Group');
      await hasFocus(input);
      await button('Close What if').click();
    } finally {
      await inEditor(VARS, 5);
      rmSync(inProject('values.yml'));
    }
  });

  it('stays pinned, and comes back from a reload with its choices', async () => {
    await cell('gcc', 'debian-12').click();
    await button('Try it in group builders').click();
    await cell('gcc', 'debian-12', 'installed').waitFor();
    await button(/^Pin/).click();
    await inEditor('roles/web/tasks/main.yml', 3);
    await workbench.runCommand('Developer: Reload Window');
    await workbench.page.waitForEvent('load');
    await cell('gcc', 'debian-12', 'installed').waitFor();
    await button(/^Pin/).click();
    await panel().getByRole('heading', { name: /^web/ }).waitFor();
    await inEditor(VARS, 1);
    await cell('gcc', 'debian-12', 'installed').waitFor();
  });

  it('gives its choices to the editor, and saves them as a scenario', async () => {
    await button('What if').click();
    await panel().getByRole('checkbox', { name: 'baseline_debug_tools' }).click();
    await workbench.page.locator('.view-line', { hasText: /strace:.*all.but/ }).waitFor();
    await button('Save as a scenario').click();
    await workbench.page.locator('.quick-input-box input').fill('building');
    await workbench.press('Enter');
    await button('Take back: scenario building').waitFor();
    assert.match(
      readFileSync(inProject('.rolecast.yml'), 'utf8'),
      /# Run these[^]*building:\n +groups: \[builders\]\n +vars:\s+baseline_debug_tools: true/,
    );
    await workbench.runCommand('Notifications: Clear All Notifications');
  });

  it('picks hosts, finds the covering ones, and imports a real one', async () => {
    await button(/^12 hosts/).click();
    await button('Covering hosts').click();
    await panel()
      .getByText(/These \d+ of 12 take every branch/)
      .waitFor();
    await panel().getByRole('checkbox', { name: 'debian-11', exact: true }).click();
    await panel()
      .getByRole('columnheader', { name: /debian-11/ })
      .waitFor();
    await panel()
      .getByText(/These \d+ of 13 take every branch/)
      .waitFor();
    const facts = {
      ansible_distribution: 'Debian',
      ansible_os_family: 'Debian',
      ansible_distribution_version: '12',
      ansible_distribution_major_version: '12',
      ansible_pkg_mgr: 'apt',
      ansible_env: { TOKEN: 'hunter2' },
    };
    writeFileSync(inProject('web1.json'), JSON.stringify({ ansible_facts: facts }));
    await button('Import a real host…').click();
    await workbench.pick('web1.json');
    await workbench.pick('Import a copy with only the facts that planning uses');
    await panel().getByRole('columnheader', { name: /web1/ }).waitFor();
    await eventually(
      () => readFileSync(inProject('.rolecast/hosts/web1.json'), 'utf8'),
      (text) => assert.match(text, /^(?![^]*hunter2)[^]*Debian/),
    );
    await workbench.runCommand('Notifications: Clear All Notifications');
    await button('Reset all choices').click();
    await button('Close What if').click();
  });

  it('says what is wrong with a choice, and lets it be taken back', async () => {
    await button('What if').click();
    await panel().getByLabel('Entry point').selectOption('upgrade');
    await button('Close What if').click();
    await panel()
      .getByRole('heading', { name: /from upgrade/ })
      .waitFor();
    const [path, moved] = ['roles/baseline/tasks/upgrade.yml', 'upgrade.bak'].map(inProject) as [string, string];
    renameSync(path, moved);
    try {
      await panel().getByRole('alert').getByText('has no task file "upgrade"').waitFor();
      await button('Take back: entry point upgrade').click();
    } finally {
      renameSync(moved, path);
    }
  });

  it('writes the expectation for a cell', async () => {
    await cell('apparmor', 'rocky-10', 'not installed').click();
    await button(/^Write the expectation/).click();
    await eventually(
      () => readFileSync(inProject('.rolecast.yml'), 'utf8'),
      (text) => assert.match(text, /hosts: \[rocky-10\]\n +never_installs: \[apparmor\]/),
    );
    await workbench.runCommand('Notifications: Clear All Notifications');
  });

  it('draws a failure past the stop of the run in the colour of its brackets', async () => {
    writeFileSync(inProject('twice.yml'), '- hosts: all\n  tasks:\n    - { name: First, fail: {} }\n    - { name: Second, fail: {} }\n');
    try {
      await inEditor('twice.yml', 4);
      const colourOf = (selector: string) =>
        cell('Second', 'debian-12')
          .locator(selector)
          .evaluate((element) => getComputedStyle(element).color);
      assert.equal(await colourOf('.verdict'), await colourOf('.past-stop'));
    } finally {
      rmSync(inProject('twice.yml'));
    }
  });

  it('keeps names as text, draws only the rows in sight, and assumes an answer', async () => {
    const tasks = Array.from({ length: 2000 }, (_, index) => `    - { name: Task ${index}, debug: {} }\n`).join('');
    const probe = '    - { command: probe, register: probe }\n    - { name: <img src=x>, debug: {}, when: probe.rc == 0 }\n';
    writeFileSync(inProject('many.yml'), `- hosts: all\n  tasks:\n${probe}${tasks}`);
    try {
      await inEditor('many.yml', 4);
      await cell('<img src=x>', 'debian-12', 'depends').click();
      assert.equal(await panel().locator('img').count(), 0);
      assert.ok((await rowLabels()).length < 80);
      await why().getByRole('button', { name: 'false' }).click();
      await cell('<img src=x>', 'debian-12', 'skipped').click();
      await workbench.press('Control+End');
      await why()
        .getByRole('heading', { name: /Task 1999/ })
        .waitFor();
    } finally {
      rmSync(inProject('many.yml'));
    }
  });
});
