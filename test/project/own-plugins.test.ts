import { expect, test } from 'vitest';
import { hasOwnPlugin, mayHavePlugin } from '../../server/src/project/own-plugins';
import { projectFor } from '../../server/src/project/project';
import { openFixture, rolecast, ROOT } from '../support/project';

const project = (setting, folder) => `
  #- .git/HEAD
  #- ${folder}/mine.py
  shout
  #- ${folder}/notes.yml
  #- ops/ansible.cfg
  [defaults]
  ${setting}
  #- ops/site.yml
  - { hosts: all, tasks: [{ debug: { msg: "{{ 'a' | shout }}" } }] }`;

test.each([
  ['lib/jinja', '../lib/jinja', 'ops'],
  ['lib/jinja', '../lib/jinja', '.'],
  ['ops/lib/jinja', 'lib/jinja', 'ops'],
  ['ops/.hidden', '.hidden', 'ops'],
])('the folder %s, which ansible.cfg names as %s, brings its filters to a check of %s', async (folder, named, checked) => {
  const check = async (setting) => (await rolecast(project(setting, folder), ['check', checked])).stdout;
  expect(await check(`filter_plugins = ${named}`)).toContain('No findings');
  expect(await check(`callback_plugins = ${named}`)).toContain('[unknown-plugin]');
  expect(await check('')).toContain('[unknown-plugin]');
});

function open(setting) {
  const { workspace } = openFixture(project(setting, 'ops/lib'));
  return { workspace, ops: () => projectFor(workspace, `${ROOT}/ops/site.yml`) };
}

test('a folder out of reach may bring any plugin of its own kind, whatever it is called', () => {
  const { ops } = open('filter_plugins = /opt/tests\n  library = /opt/site');
  expect(['filter', 'test', 'module'].map((kind) => mayHavePlugin(ops(), kind, 'whisper'))).toEqual([true, false, true]);
});

test('an unsaved edit of the setting counts, and YAML in the folder is no module', () => {
  const { workspace, ops } = open('');
  expect(hasOwnPlugin(ops(), 'mine')).toBe(false);
  workspace.edit(`${ROOT}/ops/ansible.cfg`, '[defaults]\nlibrary = lib');
  expect([hasOwnPlugin(ops(), 'mine'), hasOwnPlugin(ops(), 'notes')]).toEqual([true, false]);
});
