import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { fromRoot } from '../../../scripts/lib/project.mjs';
import { type Token, type Tokenizer, tokenizer } from './support/tokenizer';

const MARKS: [scope: string, mark: string][] = [
  ['variable', 'var'],
  ['entity.name.function', 'fn'],
  ['keyword.control', 'key'],
  ['keyword.operator.expression', 'key'],
  ['string', 'str'],
  ['constant', 'const'],
];

/** The words that got a Jinja colour, each with its kind: `var:x fn:int`. */
function jinjaColours(tokens: Token[]): string {
  return tokens
    .flatMap(({ text, scopes }) => {
      const scope = scopes.at(-1)!;
      const mark = scope.endsWith('.jinja') && MARKS.find(([prefix]) => scope.startsWith(prefix))?.[1];
      return mark ? [`${mark}:${text.trim()}`] : [];
    })
    .join(' ');
}

const visible = (tokens: Token[]) => tokens.filter(({ text }) => text.trim());
const isKeyOrInvalid = ({ scopes }: Token) => scopes.some((scope) => /^(entity\.name\.tag|invalid)/.test(scope));

const COLOURED: Record<string, [yaml: string, colours: string]> = {
  'double quotes': [`a: "x {{ f.os == 'Debian' }} y"`, "var:f var:os str:'Debian'"],
  'escaped double quotes': ['a: "{{ x ~ \\"y\\" }} z"', 'var:x str:\\"y\\"'],
  'single quotes': [`a: '{{ x ~ "y" ~ ''z'' }} w'`, `var:x str:"y" str:''z''`],
  'a plain scalar': ['a: echo {{ x | int + 1 }} done', 'var:x fn:int const:1'],
  'statements in a block': [
    'a: |\n  {% for x in range(n) -%}\n  text {{ x }}\n  {% endfor %}',
    'key:for var:x key:in fn:range var:n var:x key:endfor',
  ],
  'an expression over two lines': ['a: "{{ x\n  if y else none }}"', 'var:x key:if var:y key:else const:none'],
  'nested dictionaries': ['a: "{{ {1: {2: x}} | f }} y"', 'const:1 const:2 var:x fn:f'],
  'a flow sequence': ['a: ["{{ x }}", y]', 'var:x'],
  'an inline condition': [`- when: x is not defined or y == 'z'  # and this`, "var:x key:is not fn:defined key:or var:y str:'z'"],
  'a list of conditions': ['- when:\n    - a\n    # b\n    - not c\n  tags:\n    - d', 'var:a key:not var:c'],
  'a list at the indent of its key': ['- name: n\n  when:\n  - a\n  - b\n  tags: c', 'var:a var:b'],
  'quoted conditions': [`- when:\n    - "'a' in b"\n    - '"c" in d'`, `str:'a' key:in var:b str:"c" key:in var:d`],
  'a folded condition': [`- when: >-\n    'a' in b and\n    c\n- d`, "str:'a' key:in var:b key:and var:c"],
  'every keyword': [
    '- changed_when: a\n  failed_when: b\n  until: c\n  assert:\n    that:\n      - d\n    msg: e',
    'var:a var:b var:c var:d',
  ],
};

const HALF_TYPED = [
  'a: "{{ x"',
  `a: "{{ x == 'y }}"`,
  "a: '{{ x'",
  'a: "{{ {x"',
  'when: x == {y',
  'a: b {{ x',
  'a: b {% if x # comment',
  'a: |\n    {{ x',
  `when: x == 'y`,
  'when: (x and',
  'when:',
  'when:\n    -',
];

const NOT_JINJA = {
  'GitHub Actions': 'steps:\n  - run: echo "${{ github.ref }}"\n    if: ${{ always() }}',
  Helm: 'metadata:\n  name: "{{ .Release.Name }}-{{ include \\"a.b\\" . }}"\n  a: |\n    {{- if .Values.a }}\n    {{- end }}',
  'GitLab CI': 'job:\n  when: manual\n  rules:\n    - if: $A\n      when: never',
  CircleCI: 'steps:\n  - when:\n      condition: a\n      steps:\n        - run: b',
  Tekton: 'tasks:\n  - when:\n      - input: a\n        values: [b]',
  'comments and text': '# {{ x }} when: y\na: |\n  when: z\nb: "c when: d"\nsomewhen: e',
  'flow mappings and aliases': '- { role: a, when: b }\n- when: *shared',
};

describe('the injection grammar', () => {
  let yaml: Tokenizer;
  let injected: Tokenizer;

  before(async () => {
    yaml = await tokenizer('source.yaml', []);
    injected = await tokenizer('source.yaml', ['.']);
  });

  for (const [name, [source, colours]] of Object.entries(COLOURED)) {
    it(`colours ${name}`, () => assert.equal(jinjaColours(injected(source)), colours));
  }

  it('colours under the language id ansible too', async () => {
    const ansible = await tokenizer('source.ansible', ['.', 'test/vscode/ansible-language']);
    for (const [source, colours] of Object.values(COLOURED)) assert.equal(jinjaColours(ansible(source)), colours);
  });

  for (const half of HALF_TYPED) {
    it(`leaves the lines after ${JSON.stringify(half)} to YAML`, () => {
      const source = `- ${half}\n  next: value\n- other: [1, "two"]`;
      const rest = (tokens: Token[]) => tokens.filter(({ line }) => line >= half.split('\n').length);
      assert.deepEqual(rest(injected(source)), rest(yaml(source)));
    });
  }

  for (const [name, source] of Object.entries(NOT_JINJA)) {
    it(`leaves ${name} alone`, () => assert.deepEqual(visible(injected(source)), visible(yaml(source))));
  }

  it('keeps every key of the example project a key', () => {
    const files = readdirSync(fromRoot('examples'), { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.yml'));
    assert.ok(files.length > 10);
    for (const file of files) {
      const source = readFileSync(fromRoot('examples', file), 'utf8');
      assert.deepEqual(injected(source).filter(isKeyOrInvalid), yaml(source).filter(isKeyOrInvalid), file);
    }
  });
});
