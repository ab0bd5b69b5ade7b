import { expect, it } from 'vitest';
import { runCall, distinctFindings } from '../../server/src/cli/check-run';
import { openFixture, ROOT } from '../support/project';

const PROJECT = `
  #- site.yml
  - hosts: all
    tasks:
      - include_role: { name: db }
      - { include_role: { name: db, tasks_from: tune }, vars: { size: 1 } }
      - { include_role: { name: db, tasks_from: tune }, vars: { size: big } }
  #- roles/db/tasks/main.yml
  - ping:
  #- roles/db/tasks/tune.yml
  - import_tasks: write.yml
  #- roles/db/tasks/write.yml
  - template: { src: "{{ 'db' }}.j2", dest: /etc/db.conf }
  #- roles/db/tasks/spare.yml
  - debug: { msg: "{{ 1 + }}" }
  #- roles/db/templates/db.j2
  {% include 'sizes.j2' %}
  #- roles/db/templates/sizes.j2
  {{ size + 1 }}
  #- roles/db/templates/spare.j2
  x`;

function check(project = PROJECT) {
  const onCrash = (_: string, error: unknown) => {
    throw error;
  };
  const call = { paths: [ROOT], cwd: ROOT, scenario: { hosts: ['debian-12'] }, isWritable: () => true, onCrash };
  return runCall(openFixture(project).workspace, call);
}

const name = (path: string) => path.replace(/.*\//, '');

it('reads all of a role once, and at its other entry points and calls only what they get to', () => {
  const read = check()
    .filter(({ job }) => job.kind === 'role')
    .map(({ coverage }) => [...coverage.checkedFiles.keys()].map(name).sort().join(' '));
  const reached = 'db.j2 sizes.j2 tune.yml write.yml';
  expect(read).toEqual(['db.j2 main.yml sizes.j2 spare.j2 spare.yml tune.yml write.yml', reached, reached]);
});

it('loses no finding by that', () => {
  const found = distinctFindings(check()).map(({ rule, location }) => `${name(location.file.path)} ${rule}`);
  expect(found).toEqual(['spare.yml jinja-syntax', 'sizes.j2 task-fails']);
});

it('says once what is wrong with a value that a playbook gives a role', () => {
  const outcomes = check(`
    #- site.yml
    - hosts: all
      tasks:
        - import_role: { name: db }
          vars: { size: "{{ 1 | frobnicate }}" }
    #- roles/db/tasks/main.yml
    - debug: { msg: "{{ size }}" }`);
  expect(outcomes.flatMap(({ findings }) => findings.map(({ rule }) => rule)).sort()).toEqual(['task-fails', 'unknown-plugin']);
  expect(distinctFindings(outcomes).map(({ rule }) => rule)).toEqual(['unknown-plugin']);
});
