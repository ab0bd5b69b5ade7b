// Usage: npm run screenshots
// Writes docs/images/*.png from the packaged extension in real VS Code, on a copy of examples/.
import { fromRoot, installDependencies, main } from './lib/project.mjs';

const SIZE = { width: 1400, height: 940 };
const SETTINGS = {
  'breadcrumbs.enabled': false,
  'editor.fontSize': 13,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'window.commandCenter': false,
  'workbench.activityBar.location': 'hidden',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.layoutControl.enabled': false,
};

await main(async () => {
  installDependencies();
  await (await import('./lib/bundle.mjs')).bundle();
  const { startWorkbench } = await import('../test/vscode/driver.mjs');
  const vs = await startWorkbench({ settings: SETTINGS, ...SIZE, scale: 2 });
  const panel = vs.webview();
  const cell = (label, host) => panel.getByRole('gridcell', { name: new RegExp(`^${label} on .*${host}`) });
  /** With a `height`, the top of the panel. Otherwise the window. */
  const shoot = async (name, height) => {
    await vs.page.mouse.move(SIZE.width / 2, SIZE.height - 5);
    await panel.locator('[aria-busy="true"]').first().waitFor({ state: 'detached' });
    await vs.page.waitForTimeout(1000);
    const clip = height && { ...(await vs.page.locator('iframe.webview.ready').boundingBox()), height };
    await vs.page.screenshot({ path: fromRoot('docs/images', name), clip });
  };
  try {
    await vs.openCopy('examples', 'roles/baseline/vars/main.yml');
    await vs.runCommand('View: Toggle Primary Side Bar Visibility');
    await vs.page.locator('.squiggly-warning, .squiggly-error').first().waitFor();
    await vs.runCommand('Notifications: Toggle Do Not Disturb Mode');
    await vs.runCommand('Notifications: Clear All Notifications');
    await vs.editor().getByText('apparmor').hover();
    await vs.page.locator('.monaco-hover', { hasText: 'is installed on' }).waitFor();
    await vs.page.screenshot({ path: fromRoot('docs/images/hover.png'), clip: { x: 0, y: 0, width: 900, height: 285 } });

    await vs.runCommand('Rolecast: Show Host Plan');
    await cell('iptables-nft', 'rocky-10').click();
    await panel.getByRole('separator').press('ArrowDown');
    await cell('iptables-nft', 'rocky-10').click();
    await panel.locator('.deciding').waitFor();
    await shoot('panel.png');

    await vs.setTheme('Light Modern');
    await panel.getByRole('tab', { name: 'Systems' }).click();
    await panel.getByRole('columnheader', { name: 'Claimed' }).waitFor();
    await shoot('panel-systems.png', 760);

    await vs.setTheme('Dark Modern');
    await panel.getByRole('tab', { name: 'Compare' }).click();
    await panel.getByLabel('From').selectOption('rocky-9');
    await panel.getByLabel('To', { exact: true }).selectOption('rocky-10');
    await panel.getByText('iptables-nft').first().waitFor();
    await shoot('panel-compare.png', 550);

    await vs.closeEditors();
    await vs.openFile('roles/baseline/templates/chrony.conf.j2');
    await vs.runCommand('Rolecast: Preview on Host');
    await vs.pick('debian-13');
    await vs.page.getByText('Compare with another host').waitFor();
    await vs.page.screenshot({ path: fromRoot('docs/images/preview.png'), clip: { x: 0, y: 0, width: SIZE.width, height: 290 } });
  } finally {
    await vs.close();
  }
});
