import assert from 'node:assert/strict';
import { workbench } from '../shared-workbench.mjs';

describe('the packaged extension', () => {
  it('offers once to download package indexes, and takes no for an answer', async () => {
    await workbench.openFile('roles/baseline/vars/main.yml');
    await workbench.page.locator('.statusbar-item', { hasText: 'declared' }).waitFor();
    await workbench.runCommand('Notifications: Show Notifications');
    const offers = workbench.page.locator('.notifications-center .notification-list-item', { hasText: 'downloaded their indexes' });
    await offers.getByRole('button', { name: 'No', exact: true }).click();
    await workbench.openFile('roles/web/tasks/main.yml');
    await workbench.editor().getByText('→').first().waitFor();
    await workbench.runCommand('Notifications: Show Notifications');
    assert.equal(await offers.count(), 0);
    await workbench.runCommand('Notifications: Hide Notifications');
  });

  it('activates and offers its log', async () => {
    await workbench.openFile('roles/baseline/vars/main.yml');
    await workbench.runCommand('Rolecast: Show Log');
    await workbench.page.locator('.part.panel .monaco-editor[data-uri*="Rolecast"]').waitFor();
    await workbench.runCommand('View: Toggle Panel Visibility');
  });
});
