import { expect, test } from 'vitest';
import { findingsOf } from '../rules/harness';
import { analyseFixture } from '../support/project';
import { planOf } from './check';

// Each level leads twice to the next, so a walk without a limit would never end.

const LEVELS = 40;
const levels = (file: (level: number) => string) => Array.from({ length: LEVELS }, (_, level) => file(level)).join('\n');
const twice = (item: string) => `- ${item}\n- ${item}`;

test.each([
  [
    'dependencies',
    `#- site.yml\n- { hosts: all, roles: [r0] }\n${levels((n) => `#- roles/r${n}/meta/main.yml\ndependencies: [r${n + 1}, r${n + 1}]`)}`,
  ],
  [
    'imported roles',
    `#- site.yml\n- { hosts: all, roles: [r0] }\n${levels((n) => `#- roles/r${n}/tasks/main.yml\n${twice(`import_role: name=r${n + 1}`)}`)}`,
  ],
  [
    'imported playbooks',
    `#- site.yml\n- import_playbook: p0.yml\n${levels((n) => `#- p${n}.yml\n${twice(`import_playbook: p${n + 1}.yml`)}`)}`,
  ],
  [
    'imported handlers',
    `#- site.yml\n- { hosts: all, handlers: [import_tasks: h0.yml] }\n${levels((n) => `#- h${n}.yml\n${twice(`import_tasks: h${n + 1}.yml`)}`)}`,
  ],
])('%s that double at each level stop at the limit of a plan', (_name, fixture) => {
  const limits = planOf(fixture, {}, 'site.yml').problems.filter(({ kind }) => kind === 'limit');
  expect(limits.map(({ message }) => message)).toEqual([expect.stringContaining('limit of 50000 tasks')]);
});

test('templates that look each other up many times stop at their limit', () => {
  const lookUp = (level: number) => `{{ lookup('template', 't${level}.j2') }}`;
  const templates = Array.from({ length: 14 }, (_, level) => `#- templates/t${level}.j2\n${lookUp(level + 1).repeat(6)}`);
  const { problems } = planOf(`- debug: { msg: "${lookUp(0)}" }\n${templates.join('\n')}\n#- templates/t14.j2\nend`);
  expect(problems.map(({ message }) => message)).toEqual([expect.stringContaining('1000 templates')]);
});

test('a missing package in nested loops is reported once', () => {
  const fixture = `
    - { include_tasks: inner.yml, loop: "{{ range(100) | list }}" }
    #- tasks/inner.yml
    - { package: { name: apache2 }, loop: "{{ range(100) | list }}" }`;
  expect(findingsOf(fixture, { hosts: ['rocky-9'] }).map(({ rule }) => rule)).toEqual(['no-such-package']);
});

test('hosts share a long list that a loop builds', () => {
  const tasks = `
    - set_fact: { paths: "{{ paths | default([]) + [item] }}" }
      loop: "{{ range(400) | list }}"
    - debug: { msg: "{{ paths }}" }`;
  const { plans } = analyseFixture(tasks, { hosts: ['debian-12', 'rocky-9'] });
  const [first, second] = plans.map(({ steps }) => steps[1]!.deciding.args!.get('msg'));
  expect(first).toHaveLength(400);
  expect(second).toBe(first);
});
