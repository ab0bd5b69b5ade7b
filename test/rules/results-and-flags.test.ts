import { describe, expect, test } from 'vitest';
import { splitAtEquals } from '../../server/src/rules/syntax/split-at-equals';
import { misreadResult } from '../../server/src/rules/templating/misread-result';
import { nonBooleanCondition } from '../../server/src/rules/templating/non-boolean-condition';
import { overwrittenResult } from '../../server/src/rules/templating/overwritten-result';
import { textAsBoolean } from '../../server/src/rules/templating/text-as-boolean';
import { parseFixture } from '../support/project';
import { checker, checkFiles, findingsOf } from './harness';
import { defaults, on, renders, shows, when } from './shapes';

const both = on('debian-12', 'rocky-9');

describe('text-as-boolean', () => {
  const check = checker(textAsBoolean);
  const flag = defaults(`flag: "{% if ansible_os_family == 'RedHat' %}true{% else %}false{% endif %}"`);

  test.each([
    when('not flag', flag),
    when('flag and 1 == 1', flag),
    shows("{{ flag | ternary('a', 'b') }}", flag),
    renders('{% if flag %}a{% endif %}', flag),
  ])('the text false is tested in %s', (role) => check(role, both, [{ at: 'flag', hosts: ['debian-12'], fixed: 'flag | bool' }]));

  test.each([
    ['flag is true', flag, 'when: flag | bool'],
    ['flag != true', flag, 'when: not flag | bool'],
    ["flag == 'true'", defaults('flag: true'), 'when: flag | bool'],
  ])('%s never matches', (condition, rest, fixed) => check(when(condition, rest), on('rocky-9'), [{ at: condition, fixed }]));

  test.each([
    when('not flag | bool', flag),
    when("flag == 'false'", flag),
    when("flag == 'true' or flag == true", defaults('flag: true')),
    renders('{% if flag %}verbose = {{ flag }}{% endif %}', flag),
    renders('{% if login %}a{% endif %}', defaults('login: "no"')),
  ])('quiet on %s', (role) => check(role, both, []));

  test('set_fact made a boolean of it up to 2.18', () => {
    const role = `- set_fact: { made: "{{ flag }}" }\n${when('not made', flag)}`;
    check(role, { ...both, ansible: '2.18' }, []);
    check(role, both, ['made']);
  });
});

describe('non-boolean-condition', () => {
  const check = checker(nonBooleanCondition);

  test('what is no boolean as it is written stays a warning, however many options it takes to get there', () => {
    const role = `- debug: { msg: x }\n  when: [first, second, names | length]\n${defaults('first: false\nsecond: false\nnames: [a]')}`;
    check(role, {}, [{ at: 'names | length', severity: 'warning' }]);
  });

  test('an environment variable is text only if its default is', () => {
    const role = (fallback) =>
      `- set_fact: { on: "{{ lookup('env', 'ON', default=${fallback}) }}" }\n${when('on')}`.replaceAll(/\bon\b/g, 'is_on');
    check(role("''"), both, [{ message: 'is text' }]);
    check(role('false'), both, []);
  });

  test('braces may give the whole list of an assert, but not one of its items', () => {
    const checks = defaults("checks: ['1 == 1']");
    check(`- assert: { that: "{{ checks }}" }\n${checks}`, both, []);
    check(`- assert: { that: "{{ checks | list }}" }\n  when: asked | default(false)\n${checks}`, both, []);
    check(`- assert: { that: ["{{ checks }}"] }\n${checks}`, both, [{ at: 'checks', severity: 'error' }]);
  });

  test.each(['r.stdout | d()', 'r.stdout | default(false)'])('%s is text', (condition) => {
    check(`- { command: probe, register: r }\n${when(condition)}`, both, [{ severity: 'warning', message: 'is text' }]);
  });

  test('an item’s key is of the type of its default, unless the items show otherwise', () => {
    const loop = (items: string, fallback: string) =>
      when(`item.key | default(${fallback})`, `  loop: "{{ users }}"\n${defaults(`users: ${items}`)}`);
    check(loop('[]', "''"), both, [{ severity: 'warning', message: 'is text' }]);
    check(loop('[{ key: true }]', "''"), both, []);
    check(loop('[]', 'false'), both, []);
  });

  test('a mapping that guards its own loop', () => {
    check(when('users', `  with_dict: "{{ users }}"\n${defaults('users: {}')}`), both, [{ message: 'is a mapping' }]);
  });

  test('a list inside the list of conditions', () => check(when('[[a is defined]]'), both, [{ message: 'do not nest' }]));

  test('text that a later task may replace with a boolean', () => {
    const role = `- set_fact: { again: "false" }\n- command: probe\n  register: probe\n- set_fact: { again: true }\n  when: probe.stdout == ''\n`;
    check(role + when('again'), both, [{ at: 'again', severity: 'warning' }]);
  });

  test('up to 2.18, set_fact makes a boolean of each text that it may be given', () => {
    const role = `- command: probe\n  register: probe\n- set_fact: { pull: "{% if probe.stdout %}true{% else %}false{% endif %}" }\n${when('pull')}`;
    check(role, { ...both, ansible: '2.18' }, []);
    expect(checkFiles(parseFixture(role).files, { ...both, ansible: '2.18' }).analysis.plans[0]!.steps.at(-1)!.verdict).toBe('depends');
  });

  test('a list that is empty by default guards its own loop', () => {
    check(`- debug:\n  loop: "{{ extras }}"\n  when: extras\n${defaults('extras: []')}`, both, [{ at: 'extras', severity: 'warning' }]);
  });
});

describe('overwritten-result', () => {
  const check = checker(overwrittenResult);
  const task = (condition: string) => `- command: work\n  register: done\n  until: done is succeeded\n  when: ${condition}\n`;
  const [debian, redHat] = [task("ansible_os_family == 'Debian'"), task("ansible_os_family == 'RedHat'")];

  test('the system whose task comes first loses its result', () =>
    check(debian + redHat + when('done is changed'), both, [{ hosts: ['debian-12'] }]));
  test('a task that reads it twice has one finding', () =>
    check(debian + redHat + when('done is defined and done is changed'), both, [{ hosts: ['debian-12'] }]));
  test('a name that is used again for another job', () => check(task('true') + redHat + when('done is changed'), both, []));
  test('each result is read in time', () => check(debian + when('done.changed') + redHat + when('done.changed'), both, []));
  test('a reader for the second system only', () =>
    check(debian + redHat + when("[done.changed, ansible_os_family == 'RedHat']"), both, []));
});

describe('misread-result', () => {
  const check = checker(misreadResult);
  const after = (action: string, condition: string) => `- ${action}\n  register: r\n${when(condition)}`;

  test('a result that is registered under a private name', () =>
    check(`- include_role: { name: absent.role }\n- command: date\n  register: _today\n${shows('{{ today.stdout }}')}`, both, [
      { at: 'today', severity: 'warning', message: 'Did you mean `_today`?', fixed: '{{ _today.stdout }}', changesOtherHosts: true },
    ]));

  test.each([
    ['command: probe', 'r.rc == "0"', 'r.rc == 0'],
    ['command: probe', 'r.stdout > 1', 'r.stdout | int > 1'],
    ['stat: { path: /a }', 'r.exists', 'r.stat.exists'],
    ['stat: { path: /a }', 'r.stat.exist', 'r.stat.exists'],
    ['command: probe', "r['stout'] == 'a'", "r['stdout'] == 'a'"],
  ])('%s, then %s', (action, condition, fixed) => check(after(action, condition), both, [{ fixed, changesOtherHosts: true }]));

  test.each([
    ['stat: { path: /a }', 'r.stdout == "a"'],
    ['command: probe', 'r.stat.exists'],
    ['find: { paths: /a }', 'r.results == []'],
  ])('%s has another module’s keys in %s', (action, condition) => {
    check(after(action, condition), both, [{ message: 'Check which task registers it', fixed: false }]);
  });

  test.each([
    ['uri: { url: a }', 'r.contents == "a"'],
    ['command: probe', 'r.rc == 0 and r.stdout == "1"'],
    ['stat: { path: /a }', 'r.stat.exists and not r.failed'],
    ['my_module: {}', 'r.stdout == 1 or r.exists'],
  ])('quiet on %s, then %s', (action, condition) => check(after(action, condition), both, []));
});

describe('split-at-equals', () => {
  const check = checker(splitAtEquals);
  const vars = '#- vars/a.yml\na: 1';

  test('a keyword argument splits it too', () => {
    const text = `"{{ lookup('first_found', ['vars/a.yml'], errors='ignore') }}"`;
    check(`- name: Load\n  include_vars: ${text} # per system\n${vars}`, both, [{ at: text, fixed: `include_vars:\n    file: ${text}` }]);
  });

  test.each([`debug: msg="{{ 1 == 1 }}"`, `command: "{{ 'a' if 1 == 1 else 'b' }}"`, `set_fact: "{{ 'a' }}={{ 1 == 1 }}"`])(
    'quiet on %s',
    (action) => check(`- ${action}`, both, []),
  );
});

test('an unguarded read of a result that may be skipped is a hint behind an option', () => {
  const role = (gate: string) => `
    - { command: probe, register: found }
    - { command: look, register: out, when: found.stdout == 'x' }
    - { debug: { msg: "{{ out.stdout }}" }, when: ${gate} }
    #- defaults/main.yml
    desktop: false`;
  const severities = (gate: string) => findingsOf(role(gate), { hosts: ['debian-12'] }).map(({ rule, severity }) => `${rule} ${severity}`);
  expect(severities('not desktop')).toEqual(['skipped-result warning']);
  expect(severities('desktop')).toEqual(['skipped-result hint']);
});

describe('a result that is skipped only where a check has stopped the host', () => {
  const PROBE = '- { stat: { path: /x }, register: file }';
  const LOOK = '- { command: look, register: out, when: file.stat.exists }';
  const READ = '- { debug: { msg: "{{ out.stdout }}" } }';
  const rules = (...tasks: string[]) => findingsOf(tasks.join('\n'), { hosts: ['debian-12'] }).map(({ rule }) => rule);

  test.each([
    [PROBE, LOOK, `- assert: { that: [file.stat.exists, out.stdout == 'x'] }`],
    [PROBE, LOOK, '- assert: { that: file.stat.exists and file.stat.size > 0 }', READ],
    [PROBE, '- { fail: { msg: none }, when: not file.stat.exists or file.stat.size == 0 }', LOOK, READ],
    [PROBE.replace('file }', 'file, failed_when: not file.stat.exists }'), LOOK, READ],
    [
      '- { command: id, register: id }',
      "- { fail: { msg: none }, when: id.stdout != 'x' }",
      LOOK.replace('file.stat.exists', "id.stdout == 'x'"),
      READ,
    ],
  ])('is no finding: %s %s %s', (...tasks) => expect(rules(...tasks)).toEqual([]));

  test.each([
    [PROBE, LOOK, `- assert: { that: [out.stdout == 'x', file.stat.exists] }`],
    [PROBE, LOOK, READ, '- assert: { that: file.stat.exists }'],
    [PROBE, LOOK, '- { assert: { that: file.stat.exists }, ignore_errors: true }', READ],
    [PROBE, LOOK, '- { assert: { that: file.stat.exists }, when: file.changed or ansible_hostname == inventory_hostname }', READ],
    [PROBE, LOOK, '- assert: { that: file.stat.exists or ansible_hostname == inventory_hostname }', READ],
    [PROBE, LOOK, '- { fail: { msg: none }, when: [not file.stat.exists, ansible_hostname == inventory_hostname] }', READ],
  ])('is one if the check may let it pass: %s %s %s', (...tasks) => expect(rules(...tasks)).toEqual(['skipped-result']));
});

test('a loop over a skipped result is forgiven by the same false condition, also behind one that needs an input', () => {
  const role = `
    - when: [mode == 'update', certificate is defined]
      block:
        - { command: look, register: out }
        - { debug: { msg: "{{ item }}" }, loop: "{{ out.stdout_lines }}" }`;
  expect(findingsOf(role, { hosts: ['debian-12'] })).toEqual([]);
});
