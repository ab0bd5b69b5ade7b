import { expect, test } from 'vitest';
import { projectFor } from '../../server/src/project/project';
import { isSetByRoles } from '../../server/src/project/setters';
import { openFixture, ROOT } from '../support/project';

test('the names that roles set follow edits, file by file', () => {
  const { workspace } = openFixture(`
    #- roles/a/tasks/main.yml
    - set_fact: shared=1 own=1
    #- roles/b/tasks/main.yml
    - set_fact: shared=2
  `);
  const path = `${ROOT}/roles/a/tasks/main.yml`;
  const set = () => ['shared', 'own', 'fresh'].filter((name) => isSetByRoles(projectFor(workspace, path), name));
  expect(set()).toEqual(['shared', 'own']);
  workspace.edit(path, '- set_fact: fresh=1\n');
  expect(set()).toEqual(['shared', 'fresh']);
  workspace.close(path);
  expect(set()).toEqual(['shared', 'own']);
});
