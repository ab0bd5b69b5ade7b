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
/** A shorter word, such as `port` or `user`, is a likely name for an input. */
const MIN_LONE_WORD = 8;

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
  // `_name` is by custom a private relative of the option `name`. What a task sets has no such relative.
  const isOption = (): boolean => expressions.flow.definitionsOf(known).every(({ task }) => task === undefined);
  if (words.length !== others.length) return known.startsWith('_') || (name.startsWith('_') && isOption());
  const prefixes = [prefixOf(expressions), expressions.context.role?.name.split(/[_-]/) ?? []];
  if (at < 0 || (word.length >= MIN_WORD && prefixes.some((prefix) => prefix[at] === word))) return false;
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

/** The variables of the files that are checked, by their words with one `_` between them. */
const ownNames = perObject(
  ({ flow }: ExpressionIndex) => new Map([...flow.assignments.keys()].map((name) => [name.replace(/_+/g, '_'), name])),
);

/** The role's own variable that is this name with the role's prefix, or the rest of it: a use that a renaming has left behind. */
function withPrefix(expressions: ExpressionIndex, name: string): string | undefined {
  const [prefix, words] = [prefixOf(expressions), name.split(/_+/)];
  const start = words.findIndex((word) => !prefix.includes(word));
  if ((words.length < 2 && name.length < MIN_LONE_WORD) || start < 0 || start >= prefix.length) return undefined;
  return ownNames(expressions).get([...prefix, ...words.slice(start)].join('_'));
}

/** The role's own variable that is this name with the role's prefix for another's: a line that was copied from a similar role. */
function withOwnPrefix(expressions: ExpressionIndex, name: string): string | undefined {
  const [[own, second], [first = '', ...rest]] = [prefixOf(expressions), name.split(/_+/)];
  // Roles read their neighbours' variables, but not those of a role that is theirs in all but a number or a word.
  const isSibling = /\d/.test(first) ? rest.length > 1 : /^(?!vault$)./.test(first) && rest[0] === second && rest.length > 2;
  return own !== undefined && isSibling ? ownNames(expressions).get([own, ...rest].join('_')) : undefined;
}

/** The variable that is this name with one more word after the first. A short name must leave that one unread. */
function withLostWord(expressions: ExpressionIndex, name: string): string | undefined {
  const words = name.split(/_+/);
  const isWithoutOne = (others: readonly string[]): boolean =>
    others.length === words.length + 1 && others.some((_, at) => at > 0 && others.toSpliced(at, 1).join() === words.join());
  const isDistinct = words.length > 2 && !expressions.context.plans.some(({ scope }) => scope.hostScope.uncertain);
  const isMeant = ([plain, each]: readonly [string, string]): boolean =>
    plain.startsWith(words[0] ?? '') && isWithoutOne(plain.split('_')) && (isDistinct || expressions.reach.usesOf(each).length === 0);
  const isPlain = words.length <= Math.max(prefixOf(expressions).length, 1) + 1 && (words.at(-1) ?? '').length < MIN_LONE_WORD;
  return words.length < 2 || isPlain ? undefined : [...ownNames(expressions)].find(isMeant)?.[1];
}

/** The variable that has the same words in another order. */
function withWordsSwapped(expressions: ExpressionIndex, name: string): string | undefined {
  const sorted = (each: string): string => each.split(/_+/).sort().join();
  const isSwapped = (plain: string): boolean => plain.length === name.length && sorted(plain) === sorted(name);
  // `copy_a_to_b` and `rule_1_2` have relatives that mean something else.
  return /_(to|from|\d+)(_|$)/.test(name) ? undefined : [...ownNames(expressions)].find(([plain]) => isSwapped(plain))?.[1];
}

/** `item.name` for `name`, where each use is in a task whose loop has that key. */
export function keyOfItem({ flow }: ExpressionIndex, name: string, uses: readonly Subexpression[]): string | undefined {
  const meant = uses.map(({ site: { owner, keyword } }) => {
    const loop = owner?.kind === 'task' && keyword === owner.module ? owner.loop : undefined;
    return loop && flow.keysOfItems(loop.node).includes(name) ? `${loop.variable}.${name}` : undefined;
  });
  return meant.every((each) => each === meant[0]) ? meant[0] : undefined;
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
  if (expressions.reach.usesOf(name).some(({ hasFallback }) => hasFallback)) return undefined;
  return (
    withPrefix(expressions, name) ??
    withOwnPrefix(expressions, name) ??
    withLostWord(expressions, name) ??
    withWordsSwapped(expressions, name)
  );
}
