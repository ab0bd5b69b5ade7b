// Drives real VS Code (code-server in headless Chromium) as a person would. Usage, from any .mjs script, after `npm run build`:
//   const vs = await startWorkbench(); await vs.openCopy('examples', 'roles/baseline/vars/main.yml');
//   await vs.runCommand('Rolecast: Show Host Plan'); await vs.webview().getByText('rsync').waitFor();
//   await vs.setTheme('Light Modern'); await vs.screenshot('plan.png'); await vs.close();
import { dirname, join, resolve } from 'node:path';
import { chromium as playwright } from 'playwright-core';
import { ROOT, fromRoot } from '../../scripts/lib/project.mjs';
import { temporaryCopy, temporaryFolder } from '../../scripts/lib/temporary.mjs';
import { writeVsix } from '../../scripts/lib/vsix.mjs';
import { chromium } from '../../scripts/tools.mjs';
import { startCodeServer } from './code-server.mjs';

/** A tiny extension that contributes the language id `ansible`. */
export const ANSIBLE_LANGUAGE = fromRoot('test/vscode/ansible-language');

const OFFLINE = ['--disable-quic', '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
const PATIENCE_MILLISECONDS = 90_000;

/**
 * `extensions` are folders to package and install. `settings` are user settings. `scale: 2` gives sharper screenshots.
 * With `workspaceTrust`, folders open in Restricted Mode.
 */
export async function startWorkbench(options = {}) {
  const { extensions = [ROOT], settings, env, workspaceTrust, width = 1400, height = 900, scale = 1 } = options;
  const executablePath = chromium();
  const packages = extensions.map((folder) => writeVsix(folder, join(temporaryFolder(), 'extension.vsix')));
  const server = await startCodeServer({ extensions: packages, settings, env, workspaceTrust });
  const browser = await playwright.launch({ executablePath, args: OFFLINE });
  const page = await browser.newPage({
    viewport: { width, height },
    deviceScaleFactor: scale,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  return new Workbench(server, browser, page);
}

class Workbench {
  #server;
  #browser;
  /** Playwright's page, for whatever has no method here. */
  page;
  /** The absolute path of the open folder. */
  folder;

  constructor(server, browser, page) {
    this.#server = server;
    this.#browser = browser;
    this.page = page;
  }

  /** Loads the window. Each path in `payload` does the work of a desktop command-line option. */
  async load(folder, payload = {}) {
    const { address } = this.#server;
    const remote = Object.entries(payload).map(([key, path]) => [key, `vscode-remote://${address}${encodeURI(resolve(path))}`]);
    this.folder = folder;
    await this.page.goto(`http://${address}/?${new URLSearchParams({ folder, payload: JSON.stringify(remote) })}`);
  }

  /** Opens a `.code-workspace` file. `openFile` then takes paths from the folder that holds it. */
  async openWorkspace(path) {
    this.folder = dirname(path);
    await this.page.goto(`http://${this.#server.address}/?${new URLSearchParams({ workspace: path })}`);
    await this.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
  }

  /** Opens a folder in place, and a file in it. A relative folder starts at the project's root. */
  async openFolder(folder, file) {
    const absolute = resolve(ROOT, folder);
    await this.load(absolute, file ? { openFile: join(absolute, file) } : {});
    await (file ? this.#editorOf(file) : this.page.locator('.explorer-folders-view .monaco-list-row').first()).waitFor();
  }

  /** Like `openFolder`, on a temporary copy that is safe to save into. */
  async openCopy(folder, file) {
    await this.openFolder(
      temporaryCopy(resolve(ROOT, folder), (path) => !path.endsWith('/.git')),
      file,
    );
  }

  /** Opens a file of the folder, with the cursor at a line and column that start at 1. */
  async openFile(file, line = 1, column = 1) {
    await this.#ask(`${join(this.folder, file)}:${line}:${column}`);
    await this.pick(file.split('/').at(-1));
    await this.#editorOf(file).waitFor();
  }

  /** Runs a command by its whole title, category included. */
  async runCommand(title) {
    // The palette lists the commands that exist when it opens, and an extension may still be on its way.
    for (const deadline = Date.now() + PATIENCE_MILLISECONDS; Date.now() < deadline; await this.press('Escape')) {
      await this.#ask(`>${title}`);
      if (await this.#appears(this.#row(title), 5000)) return this.pick(title);
    }
    throw new Error(`The palette has no command "${title}".`);
  }

  /** Clicks the row of an open quick pick that has exactly this label. Enter would take a merely similar one. */
  async pick(label) {
    await this.#row(label).click();
  }

  /** For example `Dark Modern`, `Light Modern` or `Dark High Contrast`. */
  async setTheme(name) {
    await this.#choose('Preferences: Color Theme', name);
    await this.page.locator(`.monaco-workbench.${themeKind(name)}`).waitFor();
  }

  /** Changes the language of the active editor, for example to `Ansible`. */
  async setLanguage(name) {
    await this.#choose('Change Language Mode', name);
    await this.page.locator('[id="status.editor.mode"]', { hasText: name }).waitFor();
  }

  /** Types key by key, so that completion and bracket closing react. */
  async type(text) {
    await this.page.keyboard.type(text, { delay: 20 });
  }

  /** Presses keys in turn, named as in Playwright: `Control+.`, `End`. */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The editor that has, or last had, the focus. Only its visible lines are in the page. */
  editor() {
    return this.page.locator('.editor-group-container.active .editor-instance > .monaco-editor');
  }

  /** The document inside the visible webview. */
  webview() {
    return this.page.locator('iframe.webview.ready:visible').contentFrame().locator('#active-frame').contentFrame();
  }

  async screenshot(path) {
    await this.page.screenshot({ path });
  }

  /** Drops unsaved edits and closes every tab. */
  async closeEditors() {
    const tabs = this.page.locator('.editor-group-container .tab');
    await this.press('Escape');
    // An edit or its undo may still be opening a tab, so they are counted anew each time.
    for (let tries = 0, count; (count = await tabs.count()) > 0; tries++) {
      if (tries === 40) throw new Error('The editors do not close.');
      await this.runCommand('View: Revert and Close Editor');
      await tabs
        .nth(count - 1)
        .waitFor({ state: 'detached', timeout: 3000 })
        .catch(() => {});
    }
  }

  async close() {
    await this.#browser.close();
    this.#server.stop();
  }

  get #input() {
    return this.page.locator('.quick-input-widget .quick-input-box input');
  }

  async #ask(text) {
    // A key press is lost while the workbench starts, or while a webview takes the focus.
    for (let tries = 0; tries < 20; tries++) {
      await this.press('F1');
      if (
        await this.#input.fill(text, { timeout: 3000 }).then(
          () => true,
          () => false,
        )
      )
        return;
    }
    throw new Error(`The palette does not open for "${text}".`);
  }

  async #choose(command, label) {
    await this.runCommand(command);
    await this.#row(command).waitFor({ state: 'hidden' });
    await this.#input.fill(label);
    await this.pick(label);
  }

  #row(label) {
    const exact = new RegExp(`^\\s*${label.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}\\s*$`);
    return this.page.locator('.quick-input-list .monaco-list-row .label-name:visible', { hasText: exact }).first();
  }

  #editorOf(file) {
    return this.editor().and(this.page.locator(`[data-uri$="/${encodeURI(file)}"]`));
  }

  #appears(locator, timeout) {
    return locator.waitFor({ timeout }).then(
      () => true,
      () => false,
    );
  }
}

/** The class that the workbench has under a built-in theme. */
function themeKind(name) {
  const light = /light/i.test(name);
  if (/high contrast/i.test(name)) return light ? 'hc-light' : 'hc-black';
  return light ? 'vs' : 'vs-dark';
}
