import { describe, expect, it } from 'vitest';
import { reasonOf } from '../../server/src/plan/query/explain';
import { analyseFixture } from '../support/project';

const FAULT = 'paths[ansible_facts.os_family]';

/** On Debian, and on Rocky, which has the fault. */
function verdicts(task: string, ansible: string) {
  const role = `- { command: id, register: r }\n- ${task.replace(/\bF\b/g, FAULT)}\n#- vars/main.yml\npaths: { Debian: /x }`;
  return analyseFixture(role, { hosts: ['debian-12', 'rocky-9'], ansible }).plans.map(({ steps }) => steps[1]?.verdict);
}

const printing = (expression: string) => `debug: { msg: "{{ ${expression} }}" }`;

describe.each(['2.17', '2.20'])('under %s', (ansible) => {
  it.each([
    "F if r.rc == 0 else 'a'",
    "(F | upper) if r.rc == 0 else 'a'",
    "r.stdout ~ (F if r.rc == 0 else 'a')",
    'r.rc == 0 and F',
    "(r.rc == 0) | ternary(F, 'a') | upper",
    'r.other | default(F)',
    'r.stdout.split(F)',
    'r.stdout_lines + [F]',
    "'%s %s' % (r.stdout, F)",
    '{r.stdout: F}',
    "'a' }}{% if r.rc == 0 %}{{ F }}{% endif %}{{ 'b'",
  ])('a fault behind an unknown leaves the task open: %s', (expression) => {
    expect(verdicts(printing(expression), ansible)).toEqual(['runs', 'depends']);
  });

  it.each(["(F if r.rc == 0 else 'a') | default('b')", 'F | default(r.stdout)', "'a' if r.rc == 0", 'r.rc == 0 and F is defined'])(
    'and one that is caught does not: %s',
    (expression) => expect(verdicts(printing(expression), ansible)).toEqual(['runs', 'runs']),
  );

  it.each([
    ['until: s.stdout == F', 'fails'],
    ["until:\n    - s.rc == 0\n    - F == 'a'", 'depends'],
    ["changed_when: s.rc == 0 and F == 'a'", 'depends'],
    ["failed_when:\n    - s.rc == 0\n    - F == 'a'", 'depends'],
  ])('a fault in a condition on the result counts: %s', (keyword, verdict) => {
    expect(verdicts(`command: id\n  register: s\n  ${keyword}`, ansible)).toEqual(['runs', verdict]);
  });
});

it('the reason says that the task may fail', () => {
  const role = `- { command: id, register: r }\n- ${printing(`${FAULT} if r.rc == 0 else 'a'`)}\n#- vars/main.yml\npaths: { Debian: /x }`;
  const [plan] = analyseFixture(role, { hosts: ['rocky-9'] }).plans;
  expect(reasonOf(plan!.steps[1]!)).toMatch(/^depends on the result .*; it may fail: a part of an expression/);
});

it('an undefined argument of a filter fails from 2.19 on, and before that only if the filter uses it', () => {
  const task = printing("groups.all | map('regex_replace', '$', F) | list");
  expect(['2.18', '2.19'].map((ansible) => verdicts(task, ansible)[1])).toEqual(['depends', 'fails']);
});

it.each(['any_errors_fatal', 'become_exe', 'become_flags', 'connection', 'ignore_unreachable'])(
  'a fault in `%s` fails the task',
  (keyword) => {
    expect(verdicts(`ping:\n  ${keyword}: "{{ F }}"`, '2.20')[1]).toBe('fails');
  },
);
