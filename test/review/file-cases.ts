// Each case is a list of tasks, the files that they need, and the text that ansible-core 2.20 leaves in `OUT/f`.

export interface FileCase {
  name: string;
  tasks: string[];
  files?: Record<string, string>;
  text: string;
  dest?: string;
}

export const VARS = { lines: '1\n2', inner: '{{ 3 }}', managed: '{{ ansible_managed }}', data: { a: 1, b: 'é' } };

const template = (name: string, source: string, text: string, options = '', files = {}): FileCase => ({
  name,
  tasks: [`template: { src: SRC/t.j2, dest: OUT/f${options && `, ${options}`} }`],
  files: { 't.j2': source, ...files },
  text,
});

const edit = (module: string, name: string, before: string, options: string[], text: string): FileCase => ({
  name: `${module}: ${name}`,
  tasks: ['copy: { src: SRC/before, dest: OUT/f }', ...options.map((each) => `${module}: { path: OUT/f, ${each} }`)],
  files: { before },
  text,
});

const INDENTED = '  {% if true %}\nin\n  {% endif %}\nlast\n';
const INI = '[a]\n; x = 1\ny=2\ny = 3\n\n# end\n[b]\nx = 9';

export const FILE_CASES: FileCase[] = [
  template('a template that prints nothing', '{% if false %}\na\n{% endif %}\n', ''),
  template('a template that is only a comment', '{# a #}\n', ''),
  template('a header holds for included files too', '#jinja2: lstrip_blocks: True\n{% include "i.j2" %}\nend\n', 'in\nlastend\n', '', {
    'i.j2': INDENTED,
  }),
  template(
    'the header of an included file is text',
    '{% include "i.j2" %}|{% include "no.j2" ignore missing %}|\n',
    '#jinja2: trim_blocks: False\nh\n||\n',
    '',
    { 'i.j2': '#jinja2: trim_blocks: False\n{% if true %}\nh\n{% endif %}\n' },
  ),
  template(
    'a header wins over an option',
    `#jinja2: trim_blocks: True\n${INDENTED}`,
    'in\nlast\n',
    'trim_blocks: false, lstrip_blocks: true',
  ),
  template('trim_blocks off', INDENTED, '  \nin\n  \nlast\n', 'trim_blocks: no'),
  template('newline_sequence leaves values alone', 'a\n{{ lines }}\n\n', 'a\r\n1\n2\r\n\r\n', "newline_sequence: '\\r\\n'"),
  template(
    'other delimiters do not hold inside variables',
    '[[ inner ]] {{ x }}\n',
    '3 {{ x }}\n',
    "variable_start_string: '[[', variable_end_string: ']]'",
  ),
  template('text without Jinja keeps its line endings', 'a\r\nb\r\n', 'a\r\nb\r\n'),
  template('text with Jinja does not', 'a\r\n{{ 1 }}\r\n\r\n', 'a\n1\n'),
  template('one value that is no text', '{{ data }}\n', "{'a': 1, 'b': 'é'}"),
  template('ansible_managed', '{{ managed | comment }}\n{{ template_destpath | basename }}\n', '#\n# Ansible managed\n#\nf\n'),
  template('macros', '{% macro m(x) %}\n- {{ x }}\n{% endmacro %}\n{{ m(1) }}{{ m(2) | indent(2, true) }}', '- 1\n  - 2\n'),
  { name: 'copy: data as JSON', tasks: ['copy: { content: "{{ data }}", dest: OUT/f }'], text: '{"a": 1, "b": "\\u00e9"}' },
  {
    name: 'copy: into a folder, and not over a file without force',
    tasks: ['copy: { src: SRC/f, dest: OUT/ }', 'copy: { content: other, dest: OUT/f, force: false }'],
    files: { f: '{{ as it is }}\r\n' },
    text: '{{ as it is }}\r\n',
  },
  { name: 'copy: a tree', tasks: ['copy: { src: SRC/tree, dest: OUT }'], files: { 'tree/in/f': 'x' }, dest: 'tree/in/f', text: 'x' },
  edit(
    'lineinfile',
    'the last match, or the first',
    'a 1\na 2\nb 1\nb 2',
    ['regexp: ^a, line: A', 'regexp: ^b, line: B, firstmatch: true'],
    'a 1\nA\nB\nb 2',
  ),
  edit(
    'lineinfile',
    'placing',
    'a\nb\na\nc',
    [
      'line: x, insertafter: ^a',
      'line: y, insertbefore: ^b',
      'line: z, insertbefore: BOF',
      'line: w, insertafter: none',
      'line: b, insertbefore: BOF',
    ],
    'z\na\ny\nb\na\nx\nc\nw\n',
  ),
  edit('lineinfile', 'after a last line with no break', 'a', ['line: b, insertafter: a'], 'ab\n'),
  edit(
    'lineinfile',
    'backrefs',
    'k=1\n',
    ["regexp: '^k=(\\d)$', line: 'k=\\1\\g<1>', backrefs: true", 'regexp: none, line: x, backrefs: true'],
    'k=11\n',
  ),
  edit(
    'lineinfile',
    'absent, in a CRLF file',
    'a\r\nb.\r\nc\r\nbb\r\n',
    ['line: a, state: absent', 'search_string: b., state: absent'],
    'c\nbb\n',
  ),
  edit(
    'blockinfile',
    'inserted, then replaced',
    'a\nb',
    ['block: one, insertafter: ^a', 'block: "two\\nthree\\n"'],
    'a\n# BEGIN ANSIBLE MANAGED BLOCK\ntwo\nthree\n# END ANSIBLE MANAGED BLOCK\nb',
  ),
  edit(
    'blockinfile',
    'markers and blank lines',
    'a\nb\n',
    ["block: x, marker: '<{mark}>', marker_end: E, insertbefore: ^b, prepend_newline: true, append_newline: true", 'block: y', "block: ''"],
    'a\n\n<BEGIN>\nx\n<E>\n\nb\n',
  ),
  edit(
    'replace',
    'between two patterns',
    'x\n[a]\nx1\nx2\n[b]\nx\n',
    ["regexp: '^x(\\d?)$', replace: 'y\\1', after: '\\[a\\]', before: '\\[b\\]'", "regexp: '2\\n'"],
    'x\n[a]\ny1\ny[b]\nx\n',
  ),
  edit(
    'ini_file',
    'a comment is taken over, and an exclusive option is left once',
    INI,
    ['section: a, option: x, value: 5', 'section: a, option: y, value: 3', 'section: a, option: z, value: true, no_extra_spaces: true'],
    '[a]\nx = 5\ny = 3\nz=True\n\n# end\n[b]\nx = 9\n',
  ),
  edit(
    'ini_file',
    'sections',
    INI,
    [
      'section: a, state: absent',
      'section: c, option: k, values: [1, 2]',
      'option: top, allow_no_value: true',
      'section: b, option: x, value: 8, exclusive: false',
    ],
    'top\n[b]\nx = 9\nx = 8\n[c]\nk = 1\nk = 2\n',
  ),
  {
    name: 'ini_file: a new file',
    tasks: ['file: { path: OUT/f, state: absent }', 'ini_file: { path: OUT/f, section: s, option: o, value: 1 }'],
    text: '\n[s]\no = 1\n',
  },
  {
    name: 'yum_repository',
    tasks: [
      '{ name: r, description: R, baseurl: [a, b], gpgcheck: yes, priority: 1',
      '{ name: s, description: S, baseurl: c, enabled: false',
    ].map((each) => `yum_repository: ${each}, file: f, reposdir: OUT }`),
    dest: 'f.repo',
    text: '[r]\nbaseurl = a\n\tb\ngpgcheck = 1\nname = R\npriority = 1\n\n[s]\nbaseurl = c\nenabled = 0\nname = S\n\n',
  },
];

/** One playbook that runs every case in a folder of its own, `ROOT/out/N`. */
export function casesProject(root: string, cases: readonly FileCase[]): Record<string, string> {
  const tasks = cases.flatMap(({ tasks }, at) =>
    tasks.map((task) => `    - ${task.replaceAll('SRC', `src/${at}`).replaceAll('OUT', `${root}/out/${at}`)}\n`),
  );
  return Object.fromEntries([
    [`${root}/site.yml`, `- hosts: all\n  gather_facts: false\n  vars: ${JSON.stringify(VARS)}\n  tasks:\n${tasks.join('')}`],
    ...cases.flatMap(({ files = {} }, at) => Object.entries(files).map(([name, text]) => [`${root}/src/${at}/${name}`, text])),
  ]);
}
