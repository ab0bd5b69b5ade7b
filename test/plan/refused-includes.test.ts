import { describe, expect, test } from 'vitest';
import { stopBefore } from '../../server/src/plan/query/stops';
import { planOf } from './check';

const FILES = `
#- keyword.yml
- {name: first, set_fact: {seen: true}}
- {debug: , state: present}
#- module.yml
- {name: first, set_fact: {seen: true}}
- ansible.builtin.debugg:
#- syntax.yml
- debug: [
#- imports-syntax.yml
- {name: first, set_fact: {seen: true}}
- import_tasks: syntax.yml
#- imports-nothing.yml
- {name: first, set_fact: {seen: true}}
- import_tasks: absent.yml
#- imports-by-fact.yml
- {name: first, set_fact: {seen: true}}
- import_tasks: "{{ ansible_os_family }}.yml"
#- bare.yml
- {name: first, set_fact: {seen: true}}
- include: keyword.yml
#- mapping.yml
a: b
#- roles/keyword/tasks/main.yml
- {name: first, debug: , state: present}
#- roles/bad_vars/tasks/main.yml
- {name: first, debug: }
#- roles/bad_vars/vars/main.yml
a: [
#- roles/circle/tasks/main.yml
- {name: first, debug: }
#- roles/circle/meta/main.yml
dependencies: [circle]`;

function planWith(include: string, ansible = '2.20') {
  const playbook = `
#- site.yml
- hosts: all
  tasks:
    - block:
        - {name: include, ${include}}
      rescue:
        - {name: rescue, debug: }
      always:
        - {name: always, debug: }
    - {name: after, debug: }`;
  return planOf(playbook + FILES, { ansible }, 'site.yml');
}

/** The named tasks that a real run gets to. */
function reached(...args: Parameters<typeof planWith>) {
  const plan = planWith(...args);
  return plan.steps.filter((step) => step.task.name && !stopBefore(plan, step)).map(({ task, verdict }) => `${task.name} ${verdict}`);
}

const RESCUED = ['include fails', 'rescue runs', 'always runs', 'after runs'];

// As ansible-core 2.17 and 2.20 ran them.
describe('an include of what Ansible cannot load', () => {
  test.each([
    'include_tasks: keyword.yml',
    'include_tasks: module.yml',
    'include_tasks: syntax.yml',
    'include_tasks: imports-syntax.yml',
    'include_tasks: imports-by-fact.yml',
    'include_role: name=keyword',
    'include_role: name=bad_vars',
    'include_role: name=circle tasks_from=absent',
  ])('ends the run: %s', (include) => expect(reached(include)).toEqual(['include fails']));

  test.each(['include_tasks: imports-nothing.yml', 'include_tasks: bare.yml', 'include_tasks: mapping.yml', 'include_role: name=circle'])(
    'is rescued: %s',
    (include) => expect(reached(include)).toEqual(RESCUED),
  );

  test('an import that needs a fact is rescued up to 2.18', () => {
    expect(reached('include_tasks: imports-by-fact.yml', '2.17')).toEqual(RESCUED);
  });

  test('leaves nothing of the file behind for the rescue', () => {
    expect(planWith('include_tasks: bare.yml').scope.bindings('seen')).toEqual([]);
  });

  test('may fail where a real run decides whether it is reached', () => {
    const [include] = planWith('include_tasks: keyword.yml, when: ansible_memtotal_mb > 1').steps;
    expect(include).toMatchObject({ verdict: 'depends', deciding: { fault: { message: expect.stringContaining('cannot be loaded') } } });
  });

  test('is no fault where it is skipped, and no refusal to start', () => {
    expect(planWith('include_tasks: keyword.yml, when: false').problems).toEqual([]);
    expect(planWith('include_tasks: keyword.yml').problems[0]?.message).toMatch(/^Ansible refuses to include this/);
    expect(planWith('import_tasks: keyword.yml').problems[0]?.message).toMatch(/^Ansible refuses to start/);
  });
});
