import { describe, expect, test } from 'vitest';
import { missingHandler } from '../../server/src/rules/hosts/missing-handler';
import { invalidArgument } from '../../server/src/rules/syntax/invalid-argument';
import { invalidStructure } from '../../server/src/rules/syntax/invalid-structure';
import { listBuiltAsText } from '../../server/src/rules/syntax/list-built-as-text';
import { checker, findingsOf } from './harness';

const one = { hosts: ['debian-12'] };

describe('missing-handler', () => {
  const check = checker(missingHandler);
  const role = (handler: string) => `
#- roles/web/tasks/main.yml
- {command: /bin/true, notify: Restart nginx}
#- roles/web/handlers/main.yml
- {${handler}, debug: }`;
  const web = { ...one, path: 'roles/web' };

  test('says that a task which a handler includes cannot be notified', () =>
    check(
      `
- {command: /bin/true, notify: Restart all}
- meta: flush_handlers
- {command: /bin/true, notify: Restart nginx}
#- handlers/main.yml
- {name: Restart all, include_tasks: restart.yml}
#- handlers/restart.yml
- {name: Restart nginx, debug: }`,
      one,
      [{ at: 'Restart nginx', message: 'a handler includes cannot be notified', fixed: false }],
    ));

  test('is an error, and names a handler that is near', () => {
    check(role('name: restart nginx'), web, [{ severity: 'error', message: 'Write `restart nginx`', fixed: 'notify: restart nginx' }]);
    check(role('name: Reload the firewall'), web, [{ severity: 'error', message: 'Add it' }]);
  });

  test('explains that a block cannot be notified', () => {
    const fixture = '- {command: /bin/true, notify: Both}\n#- handlers/main.yml\n- {name: Both, block: [{ping: }]}';
    check(fixture, one, [{ message: 'block or import' }]);
  });

  test('explains a name that needs the host', () => {
    check(role(`name: "Restart {{ 'nginx' if ansible_os_family == 'Debian' else 'httpd' }}"`), web, [
      { message: 'without the host’s variables' },
    ]);
  });

  test.each([
    ['a topic', role('name: other, listen: Restart nginx')],
    ['a name from the defaults', `${role('name: "Restart {{ unit }}"')}\n#- roles/web/defaults/main.yml\nunit: nginx`],
    ['another role’s handler', `${role('name: other')}\n#- roles/proxy/handlers/main.yml\n- {name: Restart nginx, debug: }`],
    ['a dependency that is not there', `${role('name: other')}\n#- roles/web/meta/main.yml\ndependencies: [example.nginx]`],
    ['the setting that allows it', `${role('name: other')}\n#- ansible.cfg\n[defaults]\nerror_on_missing_handler = false`],
  ])('accepts %s', (_name, fixture) => {
    check(fixture, web, []);
  });
});

describe('invalid-argument', () => {
  const check = checker(invalidArgument);
  const role = (value: string) =>
    `- ping:\n#- defaults/main.yml\nmode: ${value}\n#- meta/main.yml\nargument_specs: {main: {options: {mode: {choices: [plain, tls]}}}}`;

  test('is an error for a default that the spec forbids, and a hint for an empty one', () => {
    check(role('turbo'), one, [{ severity: 'error', at: 'mode', message: 'turbo' }]);
    check(role('""'), one, [{ severity: 'hint' }]);
  });

  test('stands at the call that gives the value, in a playbook or in another role', () => {
    const called = `#- roles/web/tasks/main.yml\n${role('plain').replaceAll('#- ', '#- roles/web/')}`;
    const play = (calls: string) => `#- site.yml\n- { hosts: all, roles: [${calls}] }\n${called}`;
    const inPlay = { ...one, path: 'site.yml', ownTasksOnly: true };
    check(play('web, { role: web, mode: tls }'), inPlay, []);
    check(play('web, { role: web, mode: turbo }'), inPlay, [{ severity: 'error', at: 'mode', message: 'turbo' }]);
    check(play('web, { role: web, mdoe: tls }'), inPlay, [{ severity: 'error', at: 'mdoe' }]);
    const caller = `#- roles/app/tasks/main.yml\n- { include_role: { name: web }, vars: { mode: turbo } }\n${play('app')}`;
    check(caller, { ...one, path: 'roles/app' }, [{ severity: 'error', at: 'mode', message: 'turbo' }]);
  });
});

describe('list-built-as-text', () => {
  const check = checker(listBuiltAsText);
  const role = (use: string, value: string) =>
    `- debug: {msg: "{{ ${use} }}"}\n#- vars/main.yml\npeers: [a, b]\nbuilt: ${JSON.stringify(value)}`;
  const bracketed = "[{% for p in peers %}'{{ p }}', {% endfor %}]";
  const appended = '{% set all = [] %}{% for p in peers %}{{ all.append(p) }}{% endfor %}{{ all }}';

  test.each([
    ["built | join(',')", bracketed],
    ["built | join(',')", `${appended} `],
    ['built | first', "[{% for h in groups['db'] %}'{{ hostvars[h].ip }}', {% endfor %}]"],
    ['built.port', "{ 'port': {{ 80 }} }"],
  ])('reports %s of %s', (use, value) => {
    check(role(use, value), one, [{ severity: 'error', message: '2.19' }]);
  });

  test('reports a sum outside the braces in any version', () => {
    for (const sum of ["{{ peers }} + {% if peers %}['c']{% endif %}", "['c'] + {{ peers }}"])
      check(role('built | first', sum), one, [{ severity: 'error', message: 'inside one' }]);
    check(role('built | first', "{{ peers }} + ['c']"), { ...one, ansible: '2.17' }, [{ severity: 'error', message: 'inside one' }]);
  });

  test('is a hint before 2.19', () => {
    check(role('built | first', bracketed), { ...one, ansible: '2.18' }, [{ severity: 'hint' }]);
  });

  test.each([
    ['built', bracketed],
    ['built | from_yaml | first', bracketed],
    ['built | first', appended],
    ['built | length', '[{{ peers[0] }}]:80'],
  ])('accepts %s of %s', (use, value) => {
    check(role(use, value), one, []);
  });
});

test('a keyword of the wrong type is refused when its task runs, and on a play before that', () => {
  const check = checker(invalidStructure);
  check('- { debug: , check_mode: perhaps }', one, [{ at: 'perhaps', severity: 'error', message: 'refuses to run this' }]);
  check('#- site.yml\n- { hosts: all, become: perhaps, tasks: [debug: ] }', { ...one, path: 'site.yml' }, [{ message: 'refuses to load' }]);
});

describe('arguments that Ansible cannot split', () => {
  const check = checker(invalidStructure);

  test('names the lone quote of a comment, and not the one that it puts out of step', () => {
    const fixture = "- shell: |\n    # It's late\n    echo 'a b'";
    const [finding] = findingsOf(fixture, one);
    expect(finding).toMatchObject({ rule: 'invalid-structure', location: { start: fixture.indexOf("'s") } });
  });

  test.each(['- debug: msg="a', "- action: command echo it's", '- shell: "echo {% raw %}${#names}{% endraw %}"'])('refuses %s', (task) => {
    check(task, one, [{ severity: 'error', message: 'is never closed' }]);
  });

  test.each([`- shell: { cmd: "echo it's" }`, `- shell: echo "it's"`, "- shell: echo it\\'s", '- shell: echo {{ a'])(
    'leaves %s alone',
    (task) => {
      check(task, one, []);
    },
  );
});

test('a missing task file is reported in spite of ignore_errors', () => {
  expect(findingsOf('- { include_tasks: absent.yml, ignore_errors: true }', one)).toMatchObject([
    { rule: 'missing-file', severity: 'error' },
  ]);
});

test('two loops are refused, unless the second is `loop`, which takes the place of the first', () => {
  const check = checker(invalidStructure);
  check('- { debug: , loop: [1], with_items: [2] }', one, [{ at: 'with_items', severity: 'error' }]);
  check('- { debug: , with_items: [2], loop: [1] }', one, [{ at: 'with_items', severity: 'warning', message: 'ignores' }]);
});
