// Usage: npm run screenshots
// Writes docs/images/panel*.png from the packaged extension in real VS Code, on a copy of examples/.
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
  const shoot = async (name, whole = false) => {
    await vs.page.mouse.move(SIZE.width / 2, SIZE.height - 5);
    await panel.locator('[aria-busy="true"]').first().waitFor({ state: 'detached' });
    await vs.page.waitForTimeout(1000);
    await (whole ? vs.page : vs.page.locator('iframe.webview.ready')).screenshot({ path: fromRoot('docs/images', name) });
  };
  try {
    await vs.openCopy('examples', 'roles/baseline/vars/main.yml');
    await vs.runCommand('View: Toggle Primary Side Bar Visibility');
    await vs.page.locator('.squiggly-warning, .squiggly-error').first().waitFor();
    await vs.runCommand('Rolecast: Show Host Plan');
    await cell('iptables-nft', 'rocky-10').click();
    await panel.getByRole('separator').press('ArrowDown');
    await cell('iptables-nft', 'rocky-10').click();
    await panel.locator('.deciding').waitFor();
    await shoot('panel.png', true);

    await vs.setTheme('Light Modern');
    await panel.getByRole('tab', { name: 'Tasks' }).click();
    await cell('Install chrony', 'fedora-coreos').click();
    await shoot('panel-tasks.png');

    await vs.setTheme('Dark High Contrast');
    await panel.getByRole('tab', { name: 'Packages' }).click();
    await panel.getByRole('button', { name: 'What if', exact: true }).click();
    await panel.getByRole('checkbox', { name: 'builders' }).click();
    await cell('gcc', 'debian-12.*: installed').waitFor();
    await shoot('panel-what-if.png');
  } finally {
    await vs.close();
  }
});
