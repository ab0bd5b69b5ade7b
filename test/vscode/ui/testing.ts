import { workbench } from '../shared-workbench.mjs';

describe('the Testing view', () => {
  it('runs the tests of .rolecast.yml with unsaved edits, and shows a failure at its expectation', async () => {
    const { page } = workbench;
    const row = (label: RegExp) => page.locator('.test-explorer').getByRole('treeitem', { name: label });
    await workbench.openFile('.rolecast.yml', 999);
    await page.locator('.testing-run-glyph').first().waitFor();
    await workbench.runCommand('Testing: Focus on Test Explorer View');
    await workbench.runCommand('Test: Run All Tests');
    await row(/\.rolecast\.yml \(Passed\)/).waitFor();

    await workbench.openFile('.rolecast.yml', 36, 33);
    await page.locator('.part.statusbar').getByText('Ln 36, Col 33').waitFor();
    await workbench.type(', auditd');
    await workbench.runCommand('Test: Run All Tests');
    await row(/\.rolecast\.yml \(Failed\)/).waitFor();
    await page
      .locator('.part.editor')
      .getByText(/never.installs.auditd:.it.is.installed/)
      .first()
      .waitFor();
    await workbench.page.locator('.test-error-content-widget').click();
    await page
      .locator('.test-output-peek .rendered-markdown, .test-output-peek .preview-text', { hasText: 'ubuntu-24.04' })
      .first()
      .waitFor();
    await workbench.screenshot('.cache/screenshots/testing.png');
    await workbench.runCommand('File: Revert File');
    await workbench.runCommand('Test: Clear All Results');
    if (await page.locator('.part.panel').isVisible()) await workbench.runCommand('View: Toggle Panel Visibility');
    await workbench.runCommand('View: Show Explorer');
  });
});
