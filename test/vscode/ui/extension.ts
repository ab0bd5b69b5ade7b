import { workbench } from '../shared-workbench.mjs';

describe('the packaged extension', () => {
  it('activates and offers its log', async () => {
    await workbench.openFile('roles/baseline/vars/main.yml');
    await workbench.runCommand('Rolecast: Show Log');
    await workbench.page.locator('.part.panel .monaco-editor[data-uri*="Rolecast"]').waitFor();
    await workbench.runCommand('View: Toggle Panel Visibility');
  });
});
