import { describe, expect, test } from 'vitest';
import { TextCache } from '../../server/src/jinja/cache';
import { FILTER_DOCS, LOOKUP_DOCS, TEST_DOCS } from '../../server/src/jinja/docs';
import type { TemplateError } from '../../server/src/jinja/errors';
import { matchHosts } from '../../server/src/jinja/host-pattern';
import { parseJson, toJs, writeJson } from '../../server/src/jinja/json';
import { Memo } from '../../server/src/jinja/memo';
import { isKnownPlugin } from '../../server/src/jinja/registry';
import { Templar } from '../../server/src/jinja/templar';
import { Template } from '../../server/src/jinja/template';
import { Unknown } from '../../server/src/jinja/unknown';
import type { Dict } from '../../server/src/jinja/values';
import { DIALECTS, expand, NEW, raw, templar, unknown } from './harness';

describe.each(DIALECTS)('ansible-core 2.$minor', (dialect) => {
  test.each([
    ['{{ by_os[major].name }}', 'by_os[major]', "there is no key '9'"],
    ['x {{ major > 8 and true }}', 'major > 8', "cannot compare str '9' with int 8"],
    ['{{ 1 + nope }}', 'nope', "'nope' is undefined"],
    ['{{ major | lowr }}', 'lowr', "there is no filter named 'lowr'"],
  ])('an error in %s is placed in the variable that has it', (source, place, message) => {
    const error = expand('{{ [inner] }}', { inner: source, by_os: {}, major: '9' }, { dialect }) as TemplateError;
    expect([error.template!.source.slice(error.span!.start, error.span!.end), error.message]).toEqual([place, message]);
  });

  test('a mutating method leaves the variable alone', () => {
    const shared = templar({ l: [1] }, { dialect });
    expect(shared.expand(new Template('{% set _ = l.append(2) %}{{ l }}'))).toEqual([1, 2]);
    expect(shared.variable('l')).toEqual([1]);
  });

  test('a hit in the memo reads what it rests on, and a lookup is run again', () => {
    const [memo, vars] = [new Memo(), raw({ a: ['{{ b }}'], b: '{{ c }}-', c: 'x', file: "{{ lookup('file', 'f') }}" }) as Dict];
    const run = (name: string, content: string) => {
      const reads = new Set<string>();
      const variables = { find: (wanted: string) => (reads.add(wanted), vars.get(wanted)), names: () => [] };
      return {
        value: new Templar(variables, { dialect, memo, parseYaml: parseJson, lookup: () => [content] }).variable(name),
        reads: [...reads],
      };
    };
    expect(run('a', '').value).toBe(run('a', '').value);
    expect(run('a', '').reads).toEqual(['a', 'b', 'c']);
    expect([run('file', 'one').value, run('file', 'two').value]).toEqual(['one', 'two']);
  });

  test('equal texts share their results in the memo, but each keeps its own errors', () => {
    const [memo, first, second] = [new Memo(), new Template('{{ 6 // n }}'), new Template('{{ 6 // n }}')];
    const run = (template: Template, n: number) => {
      try {
        return new Templar({ find: () => n, names: () => [] }, { dialect, memo, parseYaml: parseJson }).expand(template);
      } catch (error) {
        return (error as TemplateError).template;
      }
    };
    expect([run(first, 2), run(second, 3), run(second, 2), run(first, 3)].map(Number)).toEqual([3, 2, 3, 2]);
    expect(run(first, 0)).toBe(first);
    expect(run(second, 0)).toBe(second);
  });

  const FILES = {
    base: '<{% block a %}A{% endblock %}|{% block b %}B{% endblock %}>',
    macros: '{% macro twice(x) %}{{ x }}{{ x }}{% endmacro %}',
    line: '{{ item }};\n',
  };
  const files = templar({ l: [1, 2], u: unknown() }, { dialect, readTemplate: (name) => FILES[name] && new Template(FILES[name]) });

  test.each([
    ["{{ l }} {{ 'a\\tb' }}{{ none }}\n", '[1, 2] a\tb\n'],
    ["{% for item in l %}{% include 'line' %}{% endfor %}", '1;2;'],
    ["{% import 'macros' as m %}{% from 'macros' import twice as t %}{{ m.twice(1) }}{{ t('x') }}", '11xx'],
    ["{% extends 'base' %}dropped{% block b %}{{ super() }}2{% endblock %}", '<A|B2>'],
  ])('renders the file %j', (source, text) => expect(files.render(new Template(source))).toBe(text));

  test('a file with an unknown part is unknown, and is displayed with that part as source', () => {
    const file = new Template('{% for i in l %}{{ i }}{{ u }} {% endfor %}{% if u %}x{% endif %}{{ nope }}');
    expect(files.render(new Template(file.source.replace('nope', '1')))).toBeInstanceOf(Unknown);
    expect(() => files.render(file)).toThrow("'nope' is undefined");
    expect(files.trace(file).lines.map(({ text }) => text)).toEqual(['1‹{{ u }}› 2‹{{ u }}› ‹{% if u %}›x‹{% endif %}›‹{{ nope }}›']);
  });

  test('a JMESPath query takes a printed list for a literal', () => {
    const query = '[? value.groups | @ == null || [? contains(`{{ group_names }}`, @)] ].key';
    const vars = { query, group_names: ['web'], pkgs: { a: {}, b: { groups: ['web'] }, c: { groups: ['db'] } } };
    expect(expand('{{ pkgs | dict2items | to_json | from_json | json_query(query) }}', vars, { dialect })).toEqual(['a', 'b']);
  });
});

test('from 2.19 on, many members can read their siblings', () => {
  const d = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`k${at}`, at === 0 ? 0 : `{{ d.k${at - 1} + 1 }}`]));
  expect(toJs(templar({ d }, { dialect: NEW }).variable('d'))).toMatchObject({ k29: 29 });
});

test('JSON keeps the order of keys, floats and big ints', () => {
  const text = '{"9":2.0,"1":[18446744073709551616,null],"__proto__":"é"}';
  expect(writeJson(parseJson(text))).toBe(text);
});

test.each([
  ['all', 'a1 a2 b1'],
  ['web:db', 'a1 a2 b1'],
  ['web:&db', 'a2'],
  ['web,!db', 'a1'],
  ['!web', 'b1'],
  ['a*', 'a1 a2 b1'],
  ['b?', 'b1'],
  ['~^a\\d', 'a1 a2'],
  ['web[0]', 'a1'],
  ['web[-1]', 'a2'],
  ['all[1:]', 'a2 b1'],
  ['all[0:1]:b1', 'a1 a2 b1'],
  ['nobody', ''],
])('the host pattern %s selects %s', (pattern, hosts) => {
  const groups = new Map([
    ['all', ['a1', 'a2', 'b1']],
    ['web', ['a1', 'a2']],
    ['db', ['a2', 'b1']],
  ]);
  expect(matchHosts(pattern, groups).join(' ')).toBe(hosts);
});

test('every filter, test and lookup has a doc', () => {
  expect([...FILTER_DOCS, ...TEST_DOCS, ...LOOKUP_DOCS].filter(([, { doc }]) => !doc.endsWith('.'))).toEqual([]);
  expect(FILTER_DOCS.get('d')?.signature).toBe("d(default_value='', boolean=false)");
  expect([
    isKnownPlugin('filter', 'ansible.builtin.length', 18),
    isKnownPlugin('filter', 'ansible.builtin.length', 19),
    isKnownPlugin('test', 'lst'),
    isKnownPlugin('lookup', 'dig'),
  ]).toEqual([false, true, false, true]);
});

test('a text that is no longer asked for leaves the cache, though it is far from full', () => {
  const made: string[] = [];
  const cache = new TextCache((text) => made.push(text));
  for (const text of ['kept', 'stale', ...Array<string>(250_000).fill('kept'), 'stale']) cache.get(text);
  expect(made).toEqual(['kept', 'stale', 'stale']);
});

test('items2dict takes positions in pairs, as ansible-core does', () => {
  const byPosition = (items: string, last = 1) => expand(`{{ ${items} | items2dict(key_name=0, value_name=${last}) | to_json }}`);
  expect(byPosition("['a', 'b'] | zip([1, 2])")).toBe('{"a": 1, "b": 2}');
  expect(byPosition("[['a', 1, 2]]", -1)).toBe('{"a": 2}');
  expect(byPosition("[['a']]")).toHaveProperty('kind');
});
