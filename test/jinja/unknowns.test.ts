import { describe, expect, test } from 'vitest';
import { TemplateError } from '../../server/src/jinja/errors';
import { Template } from '../../server/src/jinja/template';
import { PartialList, Unknown } from '../../server/src/jinja/unknown';
import { Dict } from '../../server/src/jinja/values';
import { DIALECTS, expand, templar, unknown } from './harness';

const { cause } = unknown();
const me = unknown({ type: 'str', symbolic: true });
const facts = Object.assign(new Dict([['os', 'Debian']]), {
  open: { cause, get: (key) => (key === 'absent' ? undefined : unknown({ maybeUndefined: true })) },
});
const vars = {
  u: unknown(),
  flag: unknown({ type: 'bool' }),
  maybe: unknown({ maybeUndefined: true }),
  manager: unknown({ type: 'str', candidates: ['dnf', 'yum'] }),
  me,
  facts,
  web: new PartialList(cause, [{ value: me, doubt: undefined }], true),
  db: new PartialList(cause, [], true, [me]),
  pkgs: { curl: [], chrony: ['{{ flag }}'], nfs: ['{{ u }}', false], jq: ['{{ u or true }}'] },
  wanted: "{{ pkgs | dict2items | selectattr('value', 'all') | map(attribute='key') }}",
};

function members(value: unknown) {
  return (value as PartialList).members.map((member) => `${member.value}${member.doubt ? '?' : ''}`);
}

describe.each(DIALECTS)('ansible-core 2.$minor', (dialect) => {
  const decide = (source: string) => {
    const truth = templar(vars, { dialect }).condition(new Template(source));
    return truth instanceof Unknown ? 'unknown' : truth;
  };

  test.each([
    ['u and false', false],
    ['u or true', true],
    ['u and true', 'unknown'],
    ['not (flag and false)', true],
    ['u and missing', 'unknown'],
    ['[u, false] is all', false],
    ['[u, true] is any', true],
    ['[u, missing] is all', 'unknown'],
    ["manager == 'apt'", false],
    ["manager in ['dnf', 'yum']", true],
    ["manager == 'dnf'", 'unknown'],
    ['manager | length == 3', true],
    ['u is defined', true],
    ['maybe is defined', 'unknown'],
    ['u.a is defined', 'unknown'],
    ['maybe | default(1) is defined', true],
    ['me == me', true],
    ['me == 1', false],
    ['me in web', true],
    ['me in db', false],
    ["'x' in web", 'unknown'],
    ['web | length > 0', true],
    ['web != []', true],
    ['db != []', 'unknown'],
    ['me in (web | union(db))', true],
    ['me in (web | difference([me]))', false],
    ["facts.os == 'Debian'", true],
    ["'absent' in facts", false],
    ["'other' in facts", 'unknown'],
    ['facts | length > 0', true],
    ["'curl' in wanted", true],
    ["'nfs' in wanted", false],
    ["'chrony' in wanted", 'unknown'],
    ['wanted | length < 4', true],
    ['(1 if u else 1) == 1', true],
    ['(1 if u else 1 / 0) == 1', 'unknown'],
    ["u | ternary('a', 'b') != 'c'", true],
    ["({'a': 1} | combine({'b': u})).a == 1", true],
    ["(u | combine({'a': 1})).a == 1", true],
    ["({'a': 1} | combine(u)).a == 1", 'unknown'],
    ["'/etc' is exists", 'unknown'],
    ['(5 | random) is integer', true],
    ['u | community.general.unheard_of', 'unknown'],
  ])('%s is %s', (source, truth) => expect(decide(source)).toBe(truth));

  test('one unknown condition leaves the other packages certain', () => {
    expect(members(expand('{{ wanted }}', vars, { dialect }))).toEqual(['curl', 'chrony?', 'jq']);
    expect(members(expand("{{ [wanted, ['curl', 'acl']] | flatten | unique | difference(['jq']) | sort }}", vars, { dialect }))).toEqual([
      'acl',
      'chrony?',
      'curl',
    ]);
  });

  test('a statement with an unknown test joins its branches', () => {
    expect(expand('{% if u %}a{% else %}b{% endif %}-{{ manager }}', vars, { dialect })).toMatchObject({
      traits: { candidates: ['a-dnf', 'a-yum', 'b-dnf', 'b-yum'] },
    });
    const source = "{% set l = ['a'] %}{% if u %}{% set _ = l.append('b') %}{% endif %}{{ l }}";
    expect(members(expand(source, vars, { dialect }))).toEqual(['a', 'b?']);
  });

  test('text with an unknown part is an unknown string', () => {
    expect(expand('v{{ u }}', vars, { dialect })).toMatchObject({ cause, traits: { type: 'str' } });
  });

  test("a name that is not Ansible's is unknown only if the project may have it", () => {
    expect(expand('{{ 1 | mine }}', {}, { dialect })).toBeInstanceOf(TemplateError);
    expect(expand('{{ 1 | mine }}', {}, { dialect, mayHavePlugin: () => true })).toMatchObject({ cause: { kind: 'plugin' } });
  });

  const doubling = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`v${at + 1}`, `{{ [v${at}, v${at}] }}`]));
  const chain = Object.fromEntries(Array.from({ length: 3000 }, (_, at) => [`c${at + 1}`, `{{ c${at} }}`]));

  test.each(
    [
      '{{ range(10 ** 12) | list }}',
      '{{ 9 ** 999999999 }}',
      "{{ 'a' * 10 ** 10 }}",
      '{{ [1] * 10 ** 10 }}',
      "{{ '%999999999s' % 1 }}",
      "{{ ('a' * 40 ~ '!') is match('(a+)+$') }}",
      `{{ ${'('.repeat(5000)}1${')'.repeat(5000)} }}`,
      `{{ 1${' + 1'.repeat(20_000)} }}`,
      '{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}',
      '{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}',
      '{{ range(30) | permutations | length }}',
      '{{ v40 | to_json }}',
      '{{ c3000 }}',
      '{% set l = [] %}{{ l.append(l) }}{{ l }}',
      "{% set n = namespace(s='a') %}{% for i in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}{{ n.s }}",
    ].map((source) => [source.slice(0, 60), source]),
  )('%s is past a limit', (_, source) => {
    expect(expand(source, { v0: 1, c0: 1, ...doubling, ...chain }, { dialect })).toMatchObject({ cause: { kind: 'limit' } });
  });

  test('a random choice from a vast range meets no limit', () => {
    expect(expand("{{ range(10 ** 7, 10 ** 11) | random(seed='a') | hash('md5') }}", {}, { dialect })).toMatchObject({
      cause: { kind: 'random' },
    });
  });
});
