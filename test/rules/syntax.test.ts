import { describe, expect, test } from 'vitest';
import { duplicateKey } from '../../server/src/rules/syntax/duplicate-key';
import { invalidConfig } from '../../server/src/rules/syntax/invalid-config';
import { invalidStructure } from '../../server/src/rules/syntax/invalid-structure';
import { jinjaSyntax } from '../../server/src/rules/syntax/jinja-syntax';
import { refusedToStart } from '../../server/src/rules/syntax/plan-problems';
import { yamlSyntax } from '../../server/src/rules/syntax/yaml-syntax';
import { ROOT } from '../support/project';
import { checker, checkFiles, findingsOf } from './harness';

const one = { hosts: ['debian-12'] };

describe('yaml-syntax', () => {
  const check = checker(yamlSyntax);

  test.each([
    ['{{ greeting }} world  # shown first', '"{{ greeting }} world"  # shown first', true],
    ['{{ a | default("x") }}', `'{{ a | default("x") }}'`, true],
    ["x {{ {'a': 1} }}", `"x {{ {'a': 1} }}"`, true],
    ['note: read this', '"note: read this"', false],
    ['"a" in b', `'"a" in b'`, false],
    [`'a="{{ b['c'] }}"'`, `'a="{{ b[''c''] }}"'`, false],
    ['"{{ b["c"] }}\\n"', '"{{ b[\\"c\\"] }}\\n"', false],
    ['"a" in "b"', `'"a" in "b"'`, false],
    ['*.conf', '"*.conf"', false],
  ])('quotes %s', (written, fixed, safe) => {
    check(
      `
      - debug:
          msg: ${written}`,
      one,
      [{ severity: 'error', fixed: `msg: ${fixed}`, safe }],
    );
  });

  test('reports a broken file once, and nothing else in it', () => {
    expect(
      findingsOf(
        `
      - debug:
          msg: a
         when: x = 1`,
        one,
      ).map(({ rule }) => rule),
    ).toEqual(['yaml-syntax']);
  });

  test('leaves a script beside the metadata alone', () => {
    check('- ping:\n#- meta/generate\n#!/bin/sh\nfor a in b; do\n  echo "x: y": z\ndone', one, []);
  });

  test.each(['---\n', '# Secrets\n\n', '---\r\n  '])('names the cause, once, where %j stands before a vault’s header', (before) => {
    const play = '- { hosts: all, vars_files: [secrets.yml], tasks: [ping: ] }\n';
    const files = { [`${ROOT}/site.yml`]: play + play, [`${ROOT}/secrets.yml`]: `${before}$ANSIBLE_VAULT;1.1;AES256\n6162\n` };
    expect(checkFiles(files, { ...one, path: 'site.yml' }).findings.map(({ rule, message }) => [rule, message])).toEqual([
      ['yaml-syntax', 'Ansible decrypts a file only if it starts with `$ANSIBLE_VAULT`. Remove what stands before that.'],
    ]);
  });

  test('reports the file of a dependency, and leaves a vaulted file alone', () => {
    check(
      `
      #- roles/web/meta/main.yml
      dependencies: [base]
      #- roles/web/vars/main.yml
      $ANSIBLE_VAULT;1.1;AES256
      6162
      #- roles/base/tasks/main.yml
      - ping: "x`,
      { ...one, path: 'roles/web' },
      [{ message: 'never closed' }],
    );
  });

  test('reports a lost dash once, and not at each later task', () => {
    checker(yamlSyntax)('name: a\nping:\n\ndebug: {}\n- ping:\n- ping:\n- ping:', one, ['- ping:']);
  });
});

describe('jinja-syntax', () => {
  const check = checker(jinjaSyntax);
  const defaults = '\n#- defaults/main.yml\na: true\nb: true\nn: 1';

  test.each([
    ['n = 1', '=', 'n == 1', false],
    ['n = not in [2]', '=', 'n not in [2]', false],
    ['n === 1', '=', 'n == 1', true],
    ['n => 1', '=', 'n >= 1', true],
    ['a && b', '&&', 'a and b', true],
    ['a||b', '||', 'a or b', true],
    ['a AND b', 'AND', 'a and b', true],
    ['a and !b', '!', 'a and not b', false],
    ['NOT a', 'a', 'not a', true],
    ['n = 1 && !b || n = 2', '=', 'n == 1 and not b or n == 2', false],
    [`n != 'x"`, `'x"`, "n != 'x'\n", false],
    ['(a or b', 'b', '(a or b)', false],
    ['a or b)', ')', 'a or b\n', false],
  ])('mends the condition %s', (written, at, fixed, safe) => {
    check(`- ping:\n  when: ${written}${defaults}`, one, [{ at, severity: 'error', fixed: `when: ${fixed}`, safe }]);
  });

  test.each([
    ['{{ n + {{ n }} }}', '{{ n + n }}', false],
    ['{{ 2 * {{ n + 1 }} }}', '{{ 2 * (n + 1) }}', false],
    ['{{ m.{{ n }}.home }}', '{{ m[n].home }}', false],
    ['{{ a && b }}', '{{ a and b }}', false],
    ['{{ n } x', '{{ n }} x', false],
    ['{{ n', '{{ n }}', false],
    ["{{ n | default('x' }}", "{{ n | default('x') }}", false],
    ["{{ n == 'x }}", "{{ n == 'x' }}", false],
    ['{{ n }/}a', '{{ n }}/a', false],
    ['{% if a %}x', '{% if a %}x{% endif %}', false],
    ['{% if a %}x{% else if b %}y{% endif %}', '{% elif b %}', true],
  ])('mends the text %s', (written, fixed, safe) => {
    check(`- debug:\n    msg: "${written}"${defaults}`, one, [{ fixed, safe }]);
  });

  test.each(['{{ ansible_{{ n }}.ipv4 }}', '{{ a | default({{ n }}/{{ n }}) }}'])(
    'offers nothing for the braces that build %s',
    (written) => {
      check(`- debug:\n    msg: "${written}"${defaults}`, one, [{ fixed: false }]);
    },
  );

  test('finds the place through a folded scalar', () => {
    check(`- ping:\n  when: >-\n    a and\n    n = 1${defaults}`, one, [{ at: '=', fixed: 'a and\n    n == 1' }]);
  });

  test('explains text that is meant for another program', () => {
    check(`- command: docker ps --format '{{ .Names }} {{ .Ports }}'`, one, [{ message: '{% raw %}', fixed: false }]);
    check(`- command: !unsafe docker ps --format '{{ .Names }}'`, one, []);
  });

  test('checks templates, with the delimiters of their header', () => {
    check(
      `
      - template: { src: a.j2, dest: /a }
      #- templates/a.j2
      {% if a && b %}
      {% endif %}
      #- templates/b.j2
      #jinja2:variable_start_string:'[%', variable_end_string:'%]'
      {{ .Values }} [% n + %]`,
      one,
      [{ at: '&&', fixed: 'a and b' }, '%]'],
    );
  });

  test('leaves alone what is not rendered, or has the delimiters of its task', () => {
    check(
      `
      - template: { src: a.j2, dest: /a, variable_start_string: "[[", variable_end_string: "]]" }
      - copy: { src: ../templates/b.j2, dest: /b }
      #- templates/a.j2
      {{ .Values }}
      #- templates/b.j2
      {{ .Values }}
      #- templates/README.md
      {{ .Values }}`,
      one,
      [],
    );
  });

  test('tells a rendered file from others of a like name', () => {
    check(
      `
      - template: { src: app/values.conf, dest: /etc/service.yaml }
      - template: src={{ item }} dest=/etc/
        loop: [my_cluster.yaml.j2]
      #- templates/app/values.conf
      {% if a && b %}{% endif %}
      #- templates/chart/values.conf
      {{ .Values }}
      #- templates/chart/service.yaml
      {{ .Values }}
      #- templates/chart/cluster.yaml
      {{ .Values }}`,
      one,
      ['&&'],
    );
  });

  test('knows of extensions', () => {
    const role = '- debug: { msg: "{% do [].append(1) %}" }';
    check(role, one, [{ severity: 'warning', message: 'jinja2_extensions' }]);
    check(`${role}\n#- ansible.cfg\n[defaults]\njinja2_extensions = jinja2.ext.do`, one, []);
  });

  test('reports a stray quote once', () => {
    const found = findingsOf(`- debug:\n    msg: "{{ undef(hint='the user's name') }}"`, one).filter(({ rule }) => rule === 'jinja-syntax');
    expect(found.map(({ message }) => message)).toEqual(["Invalid Jinja: This string has no closing '."]);
  });

  test('reports a statement that lacks its `if` once, and not its `endif` too', () => {
    const found = findingsOf('- template: { src: a.j2, dest: /a }\n#- templates/a.j2\n{% tls %}\na\n{% endif %}\n{% endfor %}', one);
    expect(found.map(({ location }) => location.file.slice(location))).toEqual(['tls', 'endfor']);
  });

  test('joins the halves of a closer that a blank has split', () => {
    checker(jinjaSyntax)('- debug:\n    msg: "{{ [1] | list} }"', one, [{ fixed: '"{{ [1] | list}}"' }]);
  });
});

describe('duplicate-key', () => {
  const check = checker(duplicateKey);

  test('merges two conditions', () => {
    check(
      `
      - ping:
        when: a is defined  # first
        when:
          - b is defined  # second`,
      one,
      [{ at: 'when', severity: 'warning', fixed: '    - a is defined\n    - b is defined', safe: false }],
    );
  });

  test('is a hint for equal values', () => {
    check('#- defaults/main.yml\na: 1\nb: { c: 1, c: 1 }\na: 1', one, [{ at: 'c', severity: 'hint', fixed: '{ c: 1 }', safe: true }, 'a']);
  });

  test.each([
    ['1', '1.0'],
    ['12345678901234567890', '12345678901234567891'],
    ['{ 80: a }', '{ "80": a }'],
    ['"{{ b }}"', '!unsafe "{{ b }}"'],
  ])('does not take %s and %s for equal', (first, last) => {
    check(`#- defaults/main.yml\nb: 1\na: ${first}\na: ${last}`, one, [{ severity: 'warning', fixed: `b: 1\na: ${last}`, safe: false }]);
  });

  test('keeps a comment out of the block above', () => {
    check('#- defaults/main.yml\na: 1\nb: |\n  text\na: 1\n    # why', one, [{ fixed: '  text\n# why', safe: true }]);
  });

  test('takes an override of a merged key for none', () => {
    check('#- defaults/main.yml\na: &a { x: 1 }\nb: &b { y: 1 }\nc:\n  <<: *a\n  <<: *b\n  x: 2', one, []);
  });
});

describe('invalid-structure', () => {
  const check = checker(invalidStructure);

  test('takes a play among tasks for no misspelling of `tags`', () => {
    check('- name: Play\n  hosts: all\n  tasks: [{ ping: {} }]', one, [{ at: 'tasks', message: 'belongs in a play', fixed: false }]);
  });

  test.each([
    ['- ping:\n  whne: true', { at: 'whne', fixed: 'when: true' }],
    ['- nmae: x\n  ping:', { at: 'nmae', fixed: 'name: x' }],
    ['- name: x', { message: 'no module' }],
    ['- ping:\n  debug: {}', { at: 'debug', message: 'two modules' }],
    ['- ping:\n  loop: [1]\n  with_items: [1]', { at: 'with_items' }],
    ['- block: [{ ping: }]\n  loop: [1]', { at: 'loop', message: 'include_tasks' }],
    ['name: x\nping:', { message: 'list of tasks' }],
    ['#- defaults/main.yml\n- a: 1', { message: 'mapping of variables' }],
  ])('refuses %j', (role, expected) => {
    check(role, one, [expected]);
  });

  test('accepts the forms of an action, and data beside the tasks', () => {
    check('- action: ping\n- local_action: { module: ping }\n- command: ls\n  args: { chdir: / }\n#- tasks/data.yml\na: 1', one, []);
  });

  test('reports a block’s loop once, with its `loop_control`', () => {
    checker(invalidStructure)('- block: [{ ping: {} }]\n  loop: [1]\n  loop_control: { label: a }', one, ['loop']);
    checker(invalidStructure)('- block: [{ ping: {} }]\n  loop_control: { label: a }', one, ['loop_control']);
  });
});

test('refused-to-start names a circle of dependencies', () => {
  checker(refusedToStart)(
    `
    #- roles/a/meta/main.yml
    dependencies: [b]
    #- roles/b/meta/main.yml
    dependencies: [a]`,
    { ...one, path: 'roles/a' },
    [{ severity: 'error', message: 'depends on itself' }],
  );
});

test('invalid-config names the nearest host, rule and key', () => {
  checker(invalidConfig)(
    `
    - ping:  #rolecast: ignore[yaml-sintax]
    #- .rolecast.yml
    exclud: [x]
    rules: { duplicate-keys: off }
    scenarios:
      old: { hosts: [debain-12, "rocky-*", all] }`,
    one,
    [
      { at: 'exclud', message: '`exclude`' },
      { fixed: 'duplicate-key: off' },
      { fixed: '[debian-12,' },
      { at: 'yaml-sintax', severity: 'hint' },
    ],
  );
});
