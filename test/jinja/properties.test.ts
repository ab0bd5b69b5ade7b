import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { TemplateError } from '../../server/src/jinja/errors';
import { identical, join } from '../../server/src/jinja/join';
import { Memo } from '../../server/src/jinja/memo';
import { parseCondition, parseTemplate } from '../../server/src/jinja/parser';
import { firstUnknown, repr, truthy, typeName } from '../../server/src/jinja/python';
import { Templar } from '../../server/src/jinja/templar';
import { Template } from '../../server/src/jinja/template';
import { PartialList, Unknown } from '../../server/src/jinja/unknown';
import { Dict, Undefined } from '../../server/src/jinja/values';
import { freeNames, rootsOf, walk } from '../../server/src/jinja/walk';
import { DIALECTS, expand, outcome, raw, unknown } from './harness';

const seeded = (numRuns: number) => ({ seed: Number(process.env.SEED ?? 1), numRuns: numRuns * Number(process.env.SCALE ?? 1) });

const word = fc.constantFrom('a', 'b', 'c', '', 'yes');
const VALUES = {
  p: fc.boolean(),
  m: fc.oneof(fc.boolean(), fc.constant(undefined)),
  s: word,
  n: fc.integer({ min: 0, max: 3 }),
  l: fc.array(word, { maxLength: 3 }),
  d: fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.oneof(word, fc.boolean()), { noNullPrototype: true }),
  x: fc.oneof(word, fc.boolean(), fc.constantFrom(null, undefined, 2), fc.array(word, { maxLength: 2 })),
};

/** Each capital stands for an expression of that sort: Boolean, String, Number, List, Dict or anY. */
const FORMS = {
  B: [
    'p',
    'm',
    'true',
    'false',
    '(B and B)',
    '(B or B)',
    '(not Y)',
    '(Y == Y)',
    '(L != [])',
    '(N < N)',
    '(N > 0)',
    '(S in L)',
    '(S in D)',
    '(S in S)',
    '(Y is defined)',
    '(L is all)',
    '(L is any)',
    '([B, B] is all)',
    '(Y | bool)',
    '(Y is string)',
    '(Y is none)',
    '(L is subset(L))',
    '(m | default(B))',
    '(Y is truthy)',
  ],
  S: [
    's',
    "'a'",
    "'b'",
    '(S ~ Y)',
    '(S + S)',
    '(S | upper)',
    '(L | first)',
    "(L | join('-'))",
    '(S if Y else S)',
    '(Y | string)',
    'L[N]',
    '(Y | ternary(S, S))',
    'S[N:]',
  ],
  N: ['n', '0', '1', '(L | length)', '(D | length)', '(N + N)', '(Y | int)'],
  L: [
    'l',
    '[]',
    '[S, S]',
    "['a', 'b']",
    '(L + L)',
    '(L | select)',
    "(L | reject('eq', S))",
    "(L | select('in', L))",
    "(L | map('lower'))",
    '(L | unique(true))',
    '(L | sort)',
    '([L, S] | flatten)',
    '(L | union(L) | sort)',
    '(L | difference(L))',
    '(L | intersect(L) | sort)',
    '(L if Y else L)',
    '(D | list)',
    '(L | reverse)',
    "(D | dict2items | selectattr('value') | map(attribute='key'))",
    '(D.values() | list)',
  ],
  D: ['d', '{}', "{'a': Y, 'c': B}", '(D | combine(D))', '(D if Y else D)', '{S: Y}', '(D | combine(D, recursive=true))'],
  Y: ['x', 'B', 'S', 'N', 'L', 'D', 'D.a', 'D[S]', 'D.get(S, Y)', '(Y | default(Y))', '(Y | default(Y, true))', '(Y or Y)', '(Y and Y)'],
};

function expression(sort: string, depth: number, picks: Iterator<number>): string {
  const forms = FORMS[sort].filter((form) => depth > 0 || !/\b[BSNLDY]\b/.test(form));
  return forms[(picks.next().value ?? 0) % forms.length].replace(/\b[BSNLDY]\b/g, (inner) => expression(inner, depth - 1, picks));
}

const anyExpression = fc
  .tuple(fc.constantFrom(...'BBSLDY'), fc.integer({ min: 1, max: 3 }), fc.noBias(fc.array(fc.nat(999), { minLength: 30, maxLength: 30 })))
  .map(([sort, depth, picks]) => expression(sort, depth, picks.values()));

const anyTemplate = fc.oneof(
  { weight: 4, arbitrary: anyExpression.map((one) => `{{ ${one} }}`) },
  fc.tuple(anyExpression, anyExpression).map(([a, b]) => `{% if ${a} %}{{ ${b} }}{% else %}no{% endif %}`),
  anyExpression.map((one) => `{% set out = [] %}{% for s in ['a', 'b'] if ${one} %}{% set _ = out.append(s) %}{% endfor %}{{ out }}`),
);

const defined = (vars: object) => Object.fromEntries(Object.entries(vars).filter(([, value]) => value !== undefined));

/** An unknown that the value is one case of. */
function hide(value: unknown, other: unknown, way: number) {
  const [real, second] = [value, other].map((one) => (one === undefined ? new Undefined('gone') : raw(one)));
  const { cause } = unknown();
  if (way === 0) return join(real, second, cause);
  if (way === 1 || value === undefined || value === null) return unknown({ maybeUndefined: true });
  if (way === 2) return unknown({ type: typeName(real) as 'str' });
  if (Array.isArray(real) && way === 3) return real.map((item, at) => (at === 0 ? unknown() : item));
  if (Array.isArray(real))
    return new PartialList(
      cause,
      real.slice(1).map((item, at) => ({ value: item, doubt: at === 0 ? undefined : cause })),
      true,
    );
  if (!(real instanceof Dict)) return unknown();
  return Object.assign(new Dict(real.entries().slice(0, 1)), { open: { cause, get: () => unknown({ maybeUndefined: true }) } });
}

/** Whether all that `vague` claims is true of `real`. */
function admits(vague, real): boolean {
  if (vague instanceof PartialList) {
    if (!Array.isArray(real)) return false;
    const certain = vague.members.every(({ value, doubt }) => doubt || real.some((item) => admits(value, item)));
    return certain && (vague.open || real.every((item) => vague.members.some(({ value }) => admits(value, item))));
  }
  if (vague instanceof Unknown) {
    const { type, candidates } = vague.traits;
    return (!type || type === typeName(real)) && (!candidates || candidates.some((one) => admits(one, real)));
  }
  if (Array.isArray(vague)) return Array.isArray(real) && real.length === vague.length && vague.every((item, at) => admits(item, real[at]));
  if (!(vague instanceof Dict)) return identical(vague, real);
  return (
    real instanceof Dict &&
    (!!vague.open || vague.size === real.size) &&
    vague.entries().every(([key, value]) => real.has(key) && admits(value, real.get(key)))
  );
}

describe.each(DIALECTS)('ansible-core 2.$minor', (dialect) => {
  test('making values unknown never gives another definite result, or a new error', () => {
    const ways = fc.noBias(fc.array(fc.nat(9), { minLength: 7, maxLength: 7 }));
    fc.assert(
      fc.property(anyTemplate, fc.record(VALUES), fc.record(VALUES), ways, (source, vars, others, way) => {
        const real = expand(source, defined(vars), { dialect });
        if (real instanceof TemplateError || firstUnknown(real)) return;
        // Up to 2.18 `none | bool` is none, which we take for false.
        if (!dialect.native && source.includes('bool') && (vars.x === null || source.includes('.get'))) return;
        const hidden = Object.fromEntries(
          Object.entries(vars).map(([name, value], at) => [name, way[at] < 5 ? hide(value, others[name], way[at]) : value]),
        );
        const vague = expand(source, defined(hidden), { dialect });
        const label = `${source} with ${repr(raw(defined(hidden)))}: ${repr(real)} became ${vague instanceof TemplateError ? vague.message : repr(vague) + JSON.stringify(vague)}`;
        expect(!(vague instanceof TemplateError) && admits(vague, real), label).toBe(true);
        // Up to 2.18 a falsy 0 is printed as the truthy '0'; an unknown of no known type is taken not to be that.
        if (dialect.native) expect([truthy(real), expect.any(Unknown)], label).toContainEqual(truthy(vague as Unknown));
      }),
      seeded(2000),
    );
  });

  test('results with a memo and without agree', () => {
    const hosts = fc.array(fc.record(VALUES), { minLength: 2, maxLength: 4 });
    fc.assert(
      fc.property(fc.array(anyTemplate, { minLength: 3, maxLength: 3 }), hosts, ([a, b, c], each) => {
        const shared = raw({
          x: a,
          d: { a: b, b: '{{ s }}', c: [c] },
          all: { one: '{{ d }}', two: '{{ x }}', three: '{{ d.b | to_json }}' },
        }) as Dict;
        const own = each.map((vars) => raw(defined(vars)) as Dict);
        const memo = new Memo();
        for (const vars of [...own, ...own]) {
          const show = (used: Memo | undefined) => {
            const templar = new Templar(
              { find: (name) => shared.get(name) ?? vars.get(name), names: () => [] },
              { dialect, parseYaml: () => null, memo: used },
            );
            return ['x', 'd', 'all']
              .map((name) => outcome(() => repr(templar.expand(shared.get(name)!))))
              .map((one) => (one instanceof TemplateError ? one.kind : one));
          };
          expect(show(memo)).toEqual(show(undefined));
        }
      }),
      seeded(150),
    );
  });
});

test('any text parses, with spans inside it, and evaluates to a value or a template error', () => {
  const piece = fc.constantFrom(
    ...`{{ }} {% %} {# #} {%- -%} ( ) [ ] { } , : . | ~ + - * ** // % = == < ' " \\ 'a' 1 0x 1.5e x l d in is not and or if else elif endif for endfor set endset`.split(
      ' ',
    ),
    ...'macro endmacro call endcall filter endfilter raw endraw with block include from import default map range loop é 😀'.split(' '),
    ' ',
    ' ',
    '\n',
  );
  fc.assert(
    fc.property(
      fc.constantFrom('', '{{ ', '{% ', '{{ x '),
      fc.array(piece, { maxLength: 14 }),
      fc.constantFrom('', ' '),
      (start, pieces, glue) => {
        const source = start + pieces.join(glue);
        for (const parsed of [parseTemplate(source), parseCondition(source)]) {
          const spans = [...parsed.errors, ...freeNames(parsed)];
          walk(rootsOf(parsed), (node) => void spans.push(node as never));
          expect(spans.filter((span) => !(0 <= span.start && span.start <= span.end && span.end <= source.length))).toEqual([]);
        }
        for (const dialect of DIALECTS) expand(source, { x: 1, l: [1], d: { a: new Template('{{ x }}') } }, { dialect });
      },
    ),
    seeded(2000),
  );
});
