import assert from 'node:assert/strict';
import { workbench } from '../shared-workbench.mjs';

/** Waits until the line shows `word` as a token of its own, and returns its colour. */
function colourOf(line: string, word: RegExp): Promise<string> {
  const token = workbench.editor().locator('.view-line', { hasText: line }).first().locator('span > span', { hasText: word }).first();
  return token.evaluate((element) => getComputedStyle(element).color);
}

describe('Jinja in the editor', () => {
  for (const language of ['YAML', 'Ansible']) {
    it(`is coloured in a bare condition under the language ${language}`, async () => {
      await workbench.openFile('roles/baseline/tasks/prepare-RedHat.yml');
      await workbench.setLanguage(language);
      assert.notEqual(await colourOf('major_version', /^\s*int\s*$/), await colourOf('major_version', /^\s*41\s*$/));
    });
  }
});
