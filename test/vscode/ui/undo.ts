import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { workbench } from '../shared-workbench.mjs';

const ROLE = {
  'tasks/main.yml': "- include_vars: '{{ ansible_facts.os_family }}.yml'\n- package: { name: '{{ lists_packages }}' }\n",
  'vars/Debian.yml': 'lists_packages: [apache2]\n',
  'vars/RedHat.yml': 'lists_packages: [httpd]\n',
};

describe('an edit that makes a file', () => {
  const inRole = (path: string) => join(workbench.folder, 'roles/lists', path);
  after(async () => {
    await workbench.closeEditors();
    rmSync(inRole(''), { recursive: true });
  });

  async function until(what: string, holds: () => boolean) {
    for (const deadline = Date.now() + 60_000; !holds(); await workbench.page.waitForTimeout(200)) assert.ok(Date.now() < deadline, what);
  }

  it('is taken back by one undo, with the file', async () => {
    for (const [path, text] of Object.entries(ROLE)) {
      mkdirSync(dirname(inRole(path)), { recursive: true });
      writeFileSync(inRole(path), text);
    }
    await workbench.openFile('roles/lists/vars/Debian.yml', 1, 3);
    await workbench.page.locator('.statusbar-item', { hasText: 'declared' }).waitFor();
    await workbench.runCommand('Refactor...');
    await workbench.page.locator('.action-widget').getByText('into a package map').waitFor();
    await workbench.press('Enter');
    await until(
      'the new file',
      () => existsSync(inRole('vars/main.yml')) && readFileSync(inRole('vars/main.yml'), 'utf8').includes('httpd'),
    );
    await workbench.editor().click();
    await workbench.press('Control+z');
    await workbench.editor().getByText('apache2').waitFor();
    await until('the file to go', () => !existsSync(inRole('vars/main.yml')));
  });
});
