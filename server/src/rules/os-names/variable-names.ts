import { groupBy, perObject } from '../../base/cache';
import { MAGIC_VARIABLES } from '../../catalog/facts';
import { isGlobal } from '../../jinja/globals';
import { meantBy, swapsNeighbours } from '../../model/spelling';
import { localsOf } from '../../semantic/template-locals';
import type { ExpressionIndex } from '../expressions/expression-index';
import type { Subexpression } from '../expressions/subexpressions';

// Which defined variable an undefined name may stand for.

const MIN_WORD = 4;
const MAX_PREFIX_WORDS = 3;

/** Whether it is none of Ansible's or Jinja's own names. */
export const isOrdinary = (name: string): boolean =>
  !name.startsWith('ansible_') && !MAGIC_VARIABLES.has(name) && !isGlobal(name) && name !== 'item';

export const stemOf = (name: string): string => name.replace(/s?(_+|$)/g, '');

const knownNames = perObject(({ context, flow }: ExpressionIndex): Set<string> => {
  const inScope = [...(context.plans[0]?.scope.names() ?? []), ...MAGIC_VARIABLES.keys()].filter((name) => !name.startsWith('ansible_'));
  return new Set([...flow.assignments.keys(), ...inScope]);
});

const vocabularyOf = perObject(
  (expressions: ExpressionIndex) => new Set([...knownNames(expressions)].flatMap((each) => each.toLowerCase().split('_'))),
);

/** Variables come in families that differ by a short word, as `app_uid` and `app_gid` do. Those are no typos. */
export function isOtherWord(expressions: ExpressionIndex, name: string, known: string): boolean {
  const [words, others] = [name.toLowerCase().split('_'), known.toLowerCase().split('_')];
  const at = words.findIndex((word, index) => word !== others[index]);
  const [word = '', other = ''] = [words[at], others[at]];
  // `_name` is by custom a private relative of `name`.
  if (words.length !== others.length) return name.startsWith('_') || known.startsWith('_');
  if (at < 0) return false;
  // `var1` is one of a series.
  if (/\d$/.test(word) !== /\d$/.test(other)) return true;
  const isPlural = word === `${other}s` || other === `${word}s`;
  const isShort = Math.max(word.length, other.length) < MIN_WORD && !(word.length > 2 && swapsNeighbours(word, other));
  return isShort || (!isPlural && vocabularyOf(expressions).has(word)) || /^(https?|[dsu]?(tls|ssl|key))$/.test(word);
}

/** The words that most of a role's variables start with. */
const prefixOf = perObject(({ context, flow }: ExpressionIndex): string[] => {
  const names = context.role ? [...flow.assignments.keys()].map((name) => name.split(/_+/)) : [];
  const prefix: string[] = [];
  for (let sharing = names; prefix.length < MAX_PREFIX_WORDS;) {
    const most = [...groupBy(sharing, (words) => words[prefix.length])].find(([, some]) => some.length > Math.max(1, names.length / 2));
    if (!most?.[0]) break;
    prefix.push(most[0]);
    sharing = most[1];
  }
  return prefix;
});

/** The role's own variable that is this name with the role's prefix, or the rest of it: a use that a renaming has left behind. */
function withPrefix(expressions: ExpressionIndex, name: string): string | undefined {
  const [prefix, words] = [prefixOf(expressions), name.split(/_+/)];
  const start = words.findIndex((word) => !prefix.includes(word));
  if (words.length < 2 || start < 0 || start >= prefix.length) return undefined;
  const renamed = [...prefix, ...words.slice(start)].join('_');
  return [...expressions.flow.assignments.keys()].find((each) => each.replace(/_+/g, '_') === renamed);
}

/** The variable that these uses of one undefined name were meant to read. */
export function variableMeantBy(expressions: ExpressionIndex, name: string, uses: readonly Subexpression[]): string | undefined {
  // In `for user in users`, the list is an input.
  const locals = (): string[] =>
    [...new Set(uses.map(({ site }) => site))]
      .flatMap((site) => localsOf(site).map((local) => local.name))
      .filter((local) => stemOf(local) !== stemOf(name));
  const near = meantBy(name, knownNames(expressions)) ?? meantBy(name, locals());
  if (near !== undefined) return isOtherWord(expressions, name, near) ? undefined : near;
  // An old name with a fallback is mostly one that is still honoured.
  return expressions.reach.usesOf(name).some(({ hasFallback }) => hasFallback) ? undefined : withPrefix(expressions, name);
}
