import { describe, expect, test } from 'vitest';
import { stopBefore, stopOf } from '../../server/src/plan/query/stops';
import { planOf } from './check';

function runOf(second: string, first = 'debug') {
  const playbook = `
#- site.yml
- {hosts: all, tasks: [{name: first, ${first}: }]}
- {${second}, post_tasks: [{name: second, debug: }]}
#- broken.yml
a: [`;
  const plan = planOf(playbook, { ansible: '2.20' }, 'site.yml');
  return [...plan.steps.filter((step) => step.task.name && !stopBefore(plan, step)).map(({ task }) => task.name), stopOf(plan)?.event];
}

// As ansible-core 2.20 ran them.
describe('a refusal in the second play', () => {
  test.each(['hosts: all, tasks: [{import_tasks: absent.yml}]', 'hosts: all, state: present'])('keeps the first from running: %s', (play) =>
    expect(runOf(play)).toEqual(['Ansible refuses to start']),
  );

  test.each(['hosts: "{{ ansible_hostname }}"', 'hosts: all, vars_files: [broken.yml]', 'hosts: all, validate_argspec: absent'])(
    'comes as that play starts: %s',
    (play) => expect(runOf(play)).toEqual(['first', 'Ansible refuses to start this play']),
  );

  test('comes before a failure in the first only if it is met on loading', () => {
    expect(runOf('hosts: all, state: present', 'fail')).toEqual(['Ansible refuses to start']);
    expect(runOf('hosts: all, vars_files: [broken.yml]', 'fail')).toEqual(['first', '"first" fails']);
  });
});
