// The one workbench that all tests in ui/ share: the packaged extension, on a temporary copy of examples/.
import { ROOT, fromRoot } from '../../scripts/lib/project.mjs';
import { ANSIBLE_LANGUAGE, startWorkbench } from './driver.mjs';

/** @type {Awaited<ReturnType<typeof startWorkbench>>} */
export let workbench;

export async function openSharedWorkbench() {
  workbench = await startWorkbench({ extensions: [ROOT, ANSIBLE_LANGUAGE], settings: { 'workbench.colorTheme': 'Dark Modern' } });
  await workbench.openCopy('examples');
}

export async function closeSharedWorkbench() {
  await workbench?.close();
}

export const workbenchHooks = {
  async afterTest() {
    if (this.currentTest.state !== 'failed') return;
    const path = fromRoot('.cache/screenshots', `${this.currentTest.fullTitle().replace(/\W+/g, '-')}.png`);
    await workbench.screenshot(path);
    console.log(`      The screen at the failure: ${path}`);
  },
  afterSuite: () => workbench.closeEditors(),
};
