import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { temporaryFolder } from '../../../scripts/lib/temporary.mjs';
import { startWorkbench } from '../driver.mjs';

const TASKS = "- name: Install the web server\n  package:\n    name: apache2\n  when: ansible_facts.os_family != 'Suse'\n";
const FILES = {
  'both.code-workspace': JSON.stringify({ folders: [{ path: 'old' }, { path: 'new' }] }),
  'old/.vscode/settings.json': '{ "rolecast.hosts": ["debian-12"] }',
  'old/roles/web/tasks/main.yml': TASKS,
  'new/.vscode/settings.json': '{ "rolecast.hosts": ["rocky-10"] }',
  'new/roles/site/tasks/main.yml': TASKS,
};

describe('a window with two folders, in Restricted Mode', () => {
  let vs: Awaited<ReturnType<typeof startWorkbench>>;
  const status = (text: string) => vs.page.locator('.statusbar-item', { hasText: text }).waitFor();

  before(async () => {
    const folder = temporaryFolder();
    for (const [path, text] of Object.entries(FILES)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    vs = await startWorkbench({ workspaceTrust: true, settings: { 'security.workspace.trust.startupPrompt': 'never' } });
    await vs.openWorkspace(join(folder, 'both.code-workspace'));
    await status('Restricted Mode');
  });
  after(() => vs?.close());

  it('checks each folder by its own settings', async () => {
    await vs.openFile('old/roles/web/tasks/main.yml');
    await status('Debian 12 · declared');
    await vs.openFile('new/roles/site/tasks/main.yml');
    await status('Rocky 10 · declared');
    await vs.editor().locator('.squiggly-warning, .squiggly-error').first().waitFor();
  });

  it('shows the plan, but runs no git and offers no download', async () => {
    await vs.runCommand('Rolecast: Show Host Plan');
    await vs.webview().getByRole('tab', { name: 'Compare' }).click();
    await vs.webview().getByLabel('What to compare').selectOption('git');
    await vs.webview().getByText('only in a trusted workspace').waitFor();
    assert.equal(await vs.page.getByText('downloaded their indexes').count(), 0);
  });
});
