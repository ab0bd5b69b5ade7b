import { describe, expect, test } from 'vitest';
import { fromJs } from '../../server/src/jinja/json';
import type { Dict } from '../../server/src/jinja/values';
import { packages, verdicts } from './check';

const given = (results: Record<string, unknown>) => ({
  results: new Map(Object.entries(results).map(([name, result]) => [name, fromJs(result) as Dict])),
});

describe('a result that the scenario gives', () => {
  const role = `
    - {name: ask, command: swapon -s, register: swap, ignore_errors: true}
    - {name: has swap, debug: , when: swap.stdout_lines | length == 2}
    - {name: failed, debug: , when: swap is failed}`;

  test('is unknown without one', () => {
    expect(verdicts(role)).toEqual({ ask: 'runs', 'has swap': 'depends', failed: 'depends' });
  });

  test.each(['ask', 'swap'])('is found by %s, with its lines', (name) => {
    expect(verdicts(role, given({ [name]: { stdout: 'a\nb', rc: 0 } }))).toEqual({ ask: 'runs', 'has swap': 'runs', failed: 'skipped' });
  });

  test('fails the task by its rc, unless failed_when says otherwise', () => {
    const scenario = given({ swap: { stdout: '', rc: 1 } });
    expect(verdicts(role, scenario)).toEqual({ ask: 'fails', 'has swap': 'skipped', failed: 'runs' });
    expect(verdicts(role.replace('ignore_errors: true', 'failed_when: swap.rc > 1'), scenario)).toMatchObject({
      ask: 'runs',
      failed: 'skipped',
    });
  });

  test('leaves the keys that it does not name unknown', () => {
    const fixture = `
      - {stat: {path: /etc/app}, register: app}
      - {name: exists, debug: , when: app.stat.exists}
      - {name: is a folder, debug: , when: app.stat.isdir}`;
    expect(verdicts(fixture, given({ app: { stat: { exists: true } } }))).toEqual({ exists: 'runs', 'is a folder': 'depends' });
  });

  test('counts on the way to a role, and decides a handler', () => {
    const fixture = `
      #- site.yml
      - hosts: all
        pre_tasks: [{command: hostname, register: who}]
        roles: [web]
      #- roles/web/tasks/main.yml
      - {name: write, copy: {dest: /etc/a, content: a}, when: who.stdout == 'a', notify: restart}
      #- roles/web/handlers/main.yml
      - {name: restart, debug: }`;
    expect(verdicts(fixture, given({ who: { stdout: 'a' }, write: { changed: true } }), 'roles/web')).toEqual({
      write: 'runs',
      restart: 'runs',
    });
  });
});

describe('register with a mapping', () => {
  test('sets each name, in any order', () => {
    const fixture = `
      - {debug: {msg: hello}, register: {loud: text | upper, text: _task.result.msg}}
      - {name: chained, debug: , when: loud == 'HELLO'}
      - {command: id, register: {who: _task.result.stdout}}
      - {name: defined, debug: , when: who is defined}
      - {name: unknown, debug: , when: who == 'root'}`;
    expect(verdicts(fixture, { ansible: '2.21' })).toEqual({ chained: 'runs', defined: 'runs', unknown: 'depends' });
  });

  test('has the last result and the whole of a loop', () => {
    const fixture = `
      - debug: {msg: "{{ item }}"}
        loop: [a, b]
        register: {last: _task.result.msg, count: _task.loop_result.results | length, whole: _task.polymorphic_result}
      - {name: both, debug: , when: "last == 'b' and count == 2 and whole.results[0].item == 'a' and whole.skipped is undefined"}`;
    expect(verdicts(fixture, { ansible: '2.21' })).toEqual({ both: 'runs' });
  });

  test('_task serves a condition without any register', () => {
    const fixture = `- {name: check, debug: {msg: bad}, failed_when: "_task.result.msg == 'bad'"}`;
    expect(verdicts(fixture, { ansible: '2.21' })).toEqual({ check: 'fails' });
  });
});

test.each([
  ['- {name: it, debug: , loop: [{}], loop_control: {label: "{{ item.name }}"}}', '2.20', '2.21'],
  ['- {name: it, debug: {msg: "{{ \'a\' | register_secret }}"}}', '2.21', '2.22'],
  ['- {name: it, debug: , delegate_to: ""}', '2.22', '2.21'],
  ['- {name: it, include_role: {name: other, vars_from: more}}\n#- roles/other/tasks/main.yml\n- debug:', '2.21', '2.20'],
])('%s fails in %s, and runs in %s', (fixture, failing, running) => {
  expect([failing, running].map((ansible) => verdicts(fixture, { ansible }).it)).toEqual(['fails', 'runs']);
});

test('an input that nothing defines leaves open only the packages that read it', () => {
  const fixture = `
    - package: {name: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') }}"}
    #- vars/main.yml
    pkgs:
      curl: []
      ipvsadm: ["{{ proxy_mode == 'ipvs' }}"]
      libselinux: ["{{ ansible_os_family == 'RedHat' }}"]`;
  expect(packages(fixture)).toEqual(['curl present apt runs', 'ipvsadm present apt depends']);
});

describe('what a task itself may fail on', () => {
  test.each([
    ['an input in failed_when', 'debug: , failed_when: limit > 1', 'depends'],
    ['a variable that must be in the environment', `debug: {msg: "{{ lookup('env', 'HOME', default=undef()) }}"}`, 'depends'],
    ['a bad option of a loop, though it is skipped', 'debug: , loop: [1], loop_control: {pause: long}, when: false', 'fails'],
    ['an undefined value that debug shows', 'debug: {var: "{}.nothing"}', 'runs'],
    [
      'what a collection’s filter makes of an undefined value',
      'assert: {that: nothing | community.general.json_diff is undefined}',
      'depends',
    ],
  ])('%s', (_, task, verdict) => expect(verdicts(`- {name: task, ${task}}`)).toEqual({ task: verdict }));

  test('a debug of what only a real run knows may have failed', () => {
    const role = `
      - {debug: {var: "'a' | community.general.json_diff"}, register: shown, ignore_errors: true}
      - {name: failed, debug: , when: shown is failed}`;
    expect(verdicts(role)).toEqual({ failed: 'depends' });
  });
});

test('what the template lookup makes with its own settings is not known', () => {
  const role = `- {name: task, debug: , when: "lookup('template', 'a.j2', trim_blocks=false) == 'a'"}\n#- templates/a.j2\n{% if true %}\na{% endif %}`;
  expect(verdicts(role)).toEqual({ task: 'depends' });
});

test('varnames is in doubt of a name that may have been set', () => {
  const role = `
    - {command: probe, register: found}
    - {set_fact: {mode: a}, when: found.rc == 0}
    - {name: perhaps, debug: , when: "q('varnames', '^mode$') | length > 0"}
    - {name: surely, debug: , when: "q('varnames', '^found$') == ['found']"}
    - {name: never, debug: , when: "q('varnames', '^mod$') | length > 0"}`;
  expect(verdicts(role)).toEqual({ perhaps: 'depends', surely: 'runs', never: 'skipped' });
});

test('a skipped loop over an input has `results`, as it does once the input is given', () => {
  const tasks = `
    - { command: "ls {{ item }}", loop: "{{ disks }}", register: listed, when: false }
    - { name: each, debug: { var: item }, loop: "{{ listed.results }}" }
    - { name: skipped, debug: {}, when: listed is skipped }`;
  expect(verdicts(tasks)).toEqual({ each: 'depends', skipped: 'runs' });
});
