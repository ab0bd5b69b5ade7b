import fc from 'fast-check';

// Small roles that act on nothing. Every variable has a default, so nothing in them is an input.

const INTS = ['i', 'j'];
const BOOLS = ['p', 'q'];
const TEXTS = ['s', 't'];
const LISTS = ['l', 'm'];
export const VARIABLES = [...INTS, ...BOOLS, ...TEXTS, ...LISTS];

const format = (pattern: string, ...parts: fc.Arbitrary<string>[]) =>
  fc.tuple(...parts).map((texts) => texts.reduce((result, text) => result.replace('_', () => text), pattern));
const pick = (...texts: string[]) => fc.constantFrom(...texts);
const SHALLOW = { maxDepth: 2, depthSize: 'small', depthIdentifier: 'expression' } as const;

const expression = fc.letrec<Record<'int' | 'bool' | 'text' | 'list', string>>((tie) => ({
  int: fc.oneof(
    SHALLOW,
    pick(...INTS.map((name) => `(${name} | int)`), '0', '1', '9', '10'),
    format('(_ + _)', tie('int'), tie('int')),
    format('(_ | length)', tie('list')),
    format('(_ | int)', tie('text')),
    format('(_ // _)', tie('int'), tie('int')),
  ),
  bool: fc.oneof(
    SHALLOW,
    pick(...BOOLS, 'true', 'false', '(d.absent is defined)', '(r is skipped)', '(r is failed)'),
    format('(_ and _)', tie('bool'), tie('bool')),
    format('(_ or _)', tie('bool'), tie('bool')),
    format('(not _)', tie('bool')),
    format('(_ < _)', tie('int'), tie('int')),
    format('(_ == _)', tie('text'), tie('text')),
    format('(_ in _)', tie('text'), tie('list')),
    format("(_ is version('9', '>='))", tie('text')),
    format('(_ | length > 0)', tie('list')),
  ),
  text: fc.oneof(
    SHALLOW,
    pick(...TEXTS, "'a'", "'9'", "'10'"),
    format('(_ ~ _)', tie('text'), tie('int')),
    format('(_ if _ else _)', tie('text'), tie('bool'), tie('text')),
    format("(_ | first | default('z'))", tie('list')),
    format('d[_]', tie('text')),
  ),
  list: fc.oneof(
    SHALLOW,
    pick(...LISTS, '[]', "['a', '9']"),
    format('(_ + [_])', tie('list'), tie('text')),
    format("(_ | reject('eq', _) | list)", tie('list'), tie('text')),
    format('(_ | unique | sort)', tie('list')),
  ),
}));

const templated = (source: fc.Arbitrary<string>) => source.map((text) => `{{ ${text} }}`);
const assignment = fc
  .oneof(
    fc.tuple(pick(...INTS), templated(expression.int)),
    fc.tuple(pick(...BOOLS), templated(expression.bool)),
    fc.tuple(pick(...TEXTS), templated(expression.text)),
    fc.tuple(pick(...LISTS), templated(expression.list)),
  )
  .map(([name, value]) => ({ [name]: value }));
const literals = fc.record(
  {
    i: fc.constantFrom(0, 3, 9),
    p: fc.boolean(),
    s: pick('a', '9', '10'),
    l: fc.subarray(['a', '9', 'b']),
    j: fc.constantFrom(1, 10),
    q: fc.boolean(),
    t: pick('b', '8.10'),
    m: fc.subarray(['10', 'a']),
  },
  { noNullPrototype: true },
);
const someLiterals = fc
  .tuple(literals, fc.subarray(VARIABLES, { maxLength: 3 }))
  .map(([all, names]) => Object.fromEntries(Object.entries(all).filter(([name]) => names.includes(name))));
const optional = (key: string, value: fc.Arbitrary<unknown>, freq: number) =>
  fc.option(
    value.map((each) => ({ [key]: each })),
    { nil: {}, freq },
  );
const merged = (...parts: fc.Arbitrary<object>[]) => fc.tuple(...parts).map((all): Record<string, unknown> => Object.assign({}, ...all));
const when = optional('when', fc.array(expression.bool, { minLength: 1, maxLength: 2 }), 2);
const vars = fc.oneof(
  fc.constant({}),
  fc.constant({}),
  someLiterals.map((each) => ({ vars: each })),
);

const action = merged(
  fc.oneof(
    assignment.map((set_fact) => ({ set_fact })),
    assignment.map((set_fact) => ({ set_fact })),
    templated(expression.text).map((msg) => ({ debug: { msg } })),
    expression.bool.map((that) => ({ assert: { that }, ignore_errors: true })),
    fc.constant({ include_vars: 'more.yml' }),
    fc.constant({ debug: { msg: 'x' }, register: 'r' }),
    templated(expression.list).map((loop) => ({ debug: { msg: '{{ item }}' }, loop })),
  ),
  when,
  vars,
);

function taskList(depth: number, inclusions: object[]): fc.Arbitrary<object[]> {
  const inner = depth > 0 ? taskList(depth - 1, inclusions) : undefined;
  const choices = [
    { arbitrary: action, weight: 4 },
    ...(inclusions.length > 0 ? [{ arbitrary: merged(fc.constantFrom(...inclusions), when, vars), weight: 2 }] : []),
    ...(inner
      ? [
          {
            arbitrary: merged(
              inner.map((block) => ({ block })),
              optional('always', inner, 2),
              when,
              vars,
            ),
            weight: 1,
          },
        ]
      : []),
  ];
  return fc.array(fc.oneof(...choices), { minLength: 2, maxLength: 4 });
}

const INCLUSIONS = [{ include_tasks: 'part.yml' }, { import_tasks: 'part.yml' }];

const BY_HOST = {
  i: '{{ ansible_distribution_major_version | int }}',
  p: "{{ ansible_os_family == 'Debian' }}",
  s: '{{ ansible_facts.distribution_major_version }}',
  l: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') | list }}",
};
const packageMap = fc
  .array(fc.subarray(['{{ p }}', '{{ q }}', '{{ i | int > 9 }}', "{{ ansible_pkg_mgr == 'dnf' }}"], { maxLength: 2 }), {
    minLength: 8,
    maxLength: 10,
  })
  .map((lists) => Object.fromEntries(lists.map((conditions, index) => [index === 0 ? 'a' : String(index + 3), conditions])));

/** A role's files, by their path in it. A `rescue` around its tasks keeps a failure from ending the playbook. */
export const generatedRole = fc
  .record({
    defaults: literals,
    roleVars: someLiterals,
    more: someLiterals,
    main: taskList(1, INCLUSIONS),
    last: taskList(0, INCLUSIONS),
    part: taskList(1, []),
  })
  .map(({ defaults, roleVars, more, main, last, part }) => ({
    'defaults/main.yml': { ...defaults, d: { a: 'x', 9: 'y' }, r: { changed: false } },
    'vars/main.yml': roleVars,
    'vars/more.yml': more,
    'tasks/main.yml': [main, last].map((block) => ({ block, rescue: [{ meta: 'noop' }] })),
    'tasks/part.yml': part,
  }));

/** The same, with some defaults that differ from host to host. */
export const roleForManyHosts = fc
  .tuple(generatedRole, fc.subarray(Object.entries(BY_HOST), { minLength: 2 }), packageMap)
  .map(([role, byHost, pkgs]) => ({ ...role, 'defaults/main.yml': { ...role['defaults/main.yml'], ...Object.fromEntries(byHost), pkgs } }));
