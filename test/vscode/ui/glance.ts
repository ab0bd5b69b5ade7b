import { workbench } from '../shared-workbench.mjs';

describe('at a glance, in the packaged extension', () => {
  it('shows hints, and dims what the host in the status bar skips', async () => {
    await workbench.openFile('roles/baseline/vars/main.yml');
    const apparmor = workbench.editor().locator('.view-line', { hasText: 'apparmor' });
    await apparmor.getByText(/Debian,\sUbuntu/).waitFor();
    await workbench.page.locator('.statusbar-item', { hasText: 'Pin host' }).click();
    await workbench.pick('rocky-9');
    await workbench.page.locator('.statusbar-item', { hasText: 'rocky-9' }).waitFor();
    const dimmed = apparmor.locator('[class*="TextEditorDecorationType"]', { hasText: 'apparmor' });
    await dimmed.waitFor();
    await workbench.runCommand('Rolecast: Unpin the Host');
    await dimmed.waitFor({ state: 'detached' });
  });

  it('has a walkthrough', async () => {
    await workbench.runCommand('Welcome: Open Walkthrough...');
    await workbench.pick('Get Started with Rolecast');
    await workbench.page.locator('.getting-started-step', { hasText: 'Preview a template' }).waitFor();
  });
});
