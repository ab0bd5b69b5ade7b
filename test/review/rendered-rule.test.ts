import { test } from 'vitest';
import { FILE_RULES } from '../../server/src/rules/files/rules';
import { checker } from '../rules/harness';

const check = checker(...FILE_RULES);
const hosts = { hosts: ['debian-12', 'rocky-9'] };
const writes = (dest: string, template: string, more = '') =>
  `- { command: probe, register: r }\n- template: { src: t.j2, dest: ${dest} }\n${more}\n#- templates/t.j2\n${template}`;

test.each([
  [
    'a.json',
    '{\n"a": 1,\n{% if ansible_os_family == "RedHat" %}\n"b": 2\n{% endif %}\n}',
    { at: '"a": 1,', hosts: ['debian-12'], message: 'A comma stands before' },
  ],
  ['a.json', '{\n"a": {{ ["x"] }}\n}', { at: '"a": {{ ["x"] }}', message: 'double quotes' }],
  ['a.json', '{\n"a": "{{ r.stdout }}",\n"b": {{ true }}\n}', { message: "`True` is Python's" }],
  ['a.json', '# {{ ansible_managed }}\n{}', { message: 'no comments' }],
  ['a.yml', 'a: 1\n---\nb:\n  c: 1\n d: {{ 2 }}', { at: 'd: {{ 2 }}', message: 'not valid YAML' }],
  ['a.toml', '[a]\nb = {{ "text" }}\nc = 1', { at: 'b = {{ "text" }}', message: 'not valid TOML' }],
  ['a.ini', '[{{ "a" }}\nb = 1', { message: 'no closing' }],
])('%s: %j', (dest, template, expected) => check(writes(dest, template), hosts, [expected]));

test.each([
  ['a.json', '{\n"a": {{ r.stdout }},\n{% if r.rc %}\n"b": 1\n{% else %}\n"b": 2\n{% endif %}\n}'],
  ['a.json', '{\n"a": 1,\n{{ r.stdout }}\n}'],
  ['a.json', '// settings\n{ "a": 1, }'],
  ['a.json', '{"a": 1}\n{"a": 2}'],
  ['a.yml', 'a: !Ref b\n---\nc:\n{{ r.stdout | indent(2, true) }}\n  d: 1'],
  ['a.yml', '{% raw %}a: {{ .Values.b }} c{% endraw %}'],
  ['a.yml', 'a:\n  [urn:b:c]: "x"\n  [urn:b:d]: "y"'],
  ['a.yml', '# settings\n[main]\nmode={{ 1 }}'],
  ['a.conf', '{'],
])('leaves %s alone: %j', (dest, template) => check(writes(dest, template), hosts, []));

test('a file that a later task finishes', () => check(writes('/a.json', '{', '- lineinfile: { path: /a.json, line: "}" }'), hosts, []));
