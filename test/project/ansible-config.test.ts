import { expect, test } from 'vitest';
import { SourceFile } from '../../server/src/base/source';
import { parseAnsibleConfig, readAnsibleConfig } from '../../server/src/project/ansible-config';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { projectFor } from '../../server/src/project/project';
import { Workspace } from '../../server/src/project/workspace';

const parse = (text: string, env = {}) => parseAnsibleConfig(new SourceFile('/p/ansible.cfg', text), env, '/cwd');

test('reads the file as configparser does', () => {
  const text =
    '\ufeff[defaults]\r\n# c\r\nRoles_Path = roles:../x:~/r:$HOME/r:$UNSET/r ; c\r\ninventory: a,\r\n  b\r\nlibrary=lib\r\n' +
    'filter_plugins = "f"\r\nhash_behaviour=merge\r\ninject_facts_as_vars = False\r\njinja2_native=yes\r\n' +
    'jinja2_extensions = jinja2.ext.do, jinja2.ext.loopcontrols\r\n[other]\r\ngathering=explicit\r\n[tags]\r\nskip = slow, old';
  expect(parse(text, { HOME: '/home/me' })).toMatchObject({
    rolesPath: ['/p/roles', '/x', '/home/me/r', '/home/me/r', '$UNSET/r'],
    inventory: ['/p/a', '/p/b'],
    inventoryIsChosen: false,
    pluginFolders: [
      { path: '/p/lib', usualName: 'library' },
      { path: '/p/f', usualName: 'filter_plugins' },
    ],
    hashMerge: true,
    injectFacts: false,
    jinjaNative: true,
    jinjaExtensions: ['do', 'loopcontrols'],
    gathering: undefined,
    skipTags: ['slow', 'old'],
  });
});

test('the environment beats the file, and its paths start at the current folder', () => {
  const env = { ANSIBLE_ROLES_PATH: 'ci:C:\\roles', ANSIBLE_INVENTORY: 'a,b', ANSIBLE_HASH_BEHAVIOUR: 'replace' };
  expect(parse('[defaults]\nroles_path = usual\nhash_behaviour = merge', env)).toMatchObject({
    rolesPath: ['/cwd/ci', 'c:/roles'],
    inventory: ['/cwd/a', '/cwd/b'],
    inventoryIsChosen: true,
    hashMerge: false,
  });
});

test.each([
  [{}, '/p/usual'],
  [{ ANSIBLE_CONFIG: 'absent.cfg' }, '/p/usual'],
  [{ ANSIBLE_CONFIG: '../ci/ansible.cfg' }, '/ci/mine'],
  [{ ANSIBLE_CONFIG: '/ci' }, '/ci/mine'],
])('finds the file under %j', (env, path) => {
  const files = { '/p/ansible.cfg': '[defaults]\nroles_path = usual', '/ci/ansible.cfg': '[defaults]\nroles_path = mine' };
  const project = projectFor(new Workspace(new MemoryFileSystem(files, env)), '/p');
  expect(readAnsibleConfig(project, '/p')?.rolesPath).toEqual([path]);
});
