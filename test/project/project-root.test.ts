import { expect, test } from 'vitest';
import { MemoryFileSystem } from '../../server/src/project/memory-file-system';
import { projectFor } from '../../server/src/project/project';
import { findRoot } from '../../server/src/project/project-root';
import { Workspace } from '../../server/src/project/workspace';

const OWN = 'ansible_collections/acme/site';
const rolesIn = (folder: string, names: string) => names.split(' ').map((name) => `${folder}/${name}/tasks/main.yml`);

test.each([
  ['a project with a playbook', ['/p/site.yml'], '/p/roles/r', '/p'],
  ['a nested role', ['/p/ansible.cfg'], '/p/roles/a/r', '/p'],
  ['a role that is a checkout inside a project', ['/p/site.yml', '/p/roles/r/.git/HEAD', '/p/roles/r/ansible.cfg'], '/p/roles/r', '/p'],
  ['a checkout in a home folder', ['/home/me/roles/r/.git/HEAD'], '/home/me/roles/r', '/home/me/roles/r'],
  ['a collection kept in a folder of roles', ['/w/notes.yml', '/w/roles/c/galaxy.yml'], '/w/roles/c/roles/r', '/w/roles/c'],
  [
    'an installed role with settings',
    ['/p/ansible.cfg', '/p/vendor/r/ansible.cfg', '/p/vendor/r/meta/.galaxy_install_info'],
    '/p/vendor/r',
    '/p',
  ],
  ['a checkout of several roles', ['/w/.git/HEAD', ...rolesIn('/w', 'a b c')], '/w/apps/r', '/w'],
  ['a checkout with two copies of a role', ['/w/.git/HEAD', ...rolesIn('/w', 'old')], '/w/r', '/w/r'],
  ['loose roles in a home folder', ['/home/me/notes.yml', ...rolesIn('/home/me', 'a b')], '/home/me/r', '/home/me/r'],
  ['a collection beside its playbooks', ['/p/site.yml', `/p/collections/${OWN}/galaxy.yml`], `/p/collections/${OWN}/roles/r`, '/p'],
  ['a collection below an inventory', ['/p/inventory.ini', `/p/${OWN}/galaxy.yml`], `/p/${OWN}/roles/r`, '/p'],
  ['a repository of collections', ['/p/mkdocs.yml', `/p/${OWN}/galaxy.yml`], `/p/${OWN}/roles/r`, `/p/${OWN}`],
  ['a collection that is a checkout', ['/p/site.yml', `/p/${OWN}/galaxy.yml`, `/p/${OWN}/.git/HEAD`], `/p/${OWN}/roles/r`, `/p/${OWN}`],
  ['a role by itself', [], '/w/r', '/w/r'],
])('%s', (_name, others, role, root) => {
  const files = Object.fromEntries([`${role}/tasks/main.yml`, ...others].map((path) => [path, '']));
  expect(findRoot(new Workspace(new MemoryFileSystem(files)), `${role}/tasks/main.yml`)).toBe(root);
});

test('loose roles in a home folder do not open the rest of it', () => {
  const workspace = new Workspace(new MemoryFileSystem({ '/home/me/roles/r/tasks/main.yml': '', '/home/me/notes/keys.yml': '' }));
  const project = projectFor(workspace, '/home/me/roles/r');
  expect([project.files, project.mayRead('/home/me/notes/keys.yml')]).toEqual([['/home/me/roles/r/tasks/main.yml'], false]);
});
