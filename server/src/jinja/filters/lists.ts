import { Float } from '../../base/scalars';
import { getItem, pathGetter } from '../access';
import { arithmetic, concatenate } from '../arithmetic';
import { spend } from '../budget';
import { charactersOf, dictOf, flagOf, intOf, itemsOf, known, listOf, mappingOf, optionalInt, realOf, stringOf, textOf } from '../coerce';
import { typeError, valueError } from '../errors';
import { join } from '../join';
import { reversed } from '../methods/strings';
import { isNumeric, toNumber } from '../numbers';
import { certain, excludesOf, fromListing, listingOf } from '../partial';
import { plugin, type Context, type Plugins } from '../plugin';
import { brief, described, firstUnknown, touch, typeName } from '../python';
import { mayBeUndefined, memberOf, PartialList, Unknown, type Cause, type Member } from '../unknown';
import { BLANK, Dict, isMarker, tuple, Undefined, type Value } from '../values';

const RANDOM: Cause = { kind: 'random', text: 'a random choice' };

export function noItem(container: Value, which: string): Undefined {
  return new Undefined(which, { container, message: `there is no ${which} item in ${described(container)}` });
}

function length(value: Value): Value {
  if (typeof value === 'string') return charactersOf(value).length;
  if (Array.isArray(value)) return value.length;
  if (value instanceof Dict && !value.open) return value.size;
  if (!(value instanceof Dict || value instanceof Unknown || value === BLANK)) throw typeError(`${described(value)} has no length`);
  const { members, more, source } = listingOf(value);
  const sure = members.filter((member) => !member.doubt);
  // The unknown members of an open list may be one and the same.
  const counted = more ? sure.filter((member) => !firstUnknown(member.value)) : sure;
  const least = Math.max(counted.length, sure.length > 0 || source?.traits.truthy ? 1 : 0);
  const most = more ? Infinity : members.length;
  const cause = source?.cause ?? more;
  return !cause || least === most
    ? least
    : new Unknown(cause, { type: 'int', bounds: [least, most], maybeUndefined: mayBeUndefined(source) });
}

function end(value: Value, which: 'first' | 'last'): Value {
  if (value instanceof PartialList && !value.open && !value.members.some((member) => isMarker(member.value))) {
    const choices = [
      ...value.members.map((member) => member.value),
      ...(value.members.every((member) => member.doubt) ? [noItem([], which)] : []),
    ];
    return choices.reduce((a, b) => join(a, b, value.cause));
  }
  const item = itemsOf(value).at(which === 'first' ? 0 : -1);
  return item === undefined ? noItem(value, which) : item;
}

function isNull(value: Value): boolean {
  return value === null || value === 'None' || value === 'null';
}

function mayBeNull({ traits }: Unknown): boolean {
  return traits.candidates?.some(isNull) ?? (!traits.symbolic && (traits.type ?? 'str') === 'str');
}

export function flatten(value: Value, levels: number, skipNulls: boolean): Value {
  const members: Member[] = [];
  let more: Cause | undefined;
  let source: Unknown | undefined;
  const open = (list: Value, left: number, outerDoubt: Cause | undefined): void => {
    const listing = listingOf(list);
    [more, source] = [more ?? listing.more, source ?? listing.source];
    for (const { value: item, doubt = outerDoubt } of listing.members) {
      if (skipNulls && !doubt) touch(item);
      if (skipNulls && isNull(item)) continue;
      const type = typeName(item);
      const opens = item instanceof Unknown ? type === 'list' || type === 'unknown' : Array.isArray(item) && !type.startsWith('dict_');
      const skipped = skipNulls && item instanceof Unknown && mayBeNull(item) ? item.cause : undefined;
      if (left >= 1 && opens) open(item, left - 1, doubt);
      else members.push({ value: item, doubt: doubt ?? skipped });
    }
  };
  open(value, levels, undefined);
  return fromListing({ members, more, source });
}

export function product(lists: Value[][]): Value[][] {
  spend(lists.reduce((count, list) => count * list.length, lists.length));
  return lists.reduce<Value[][]>((rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])), [[]]);
}

/** As long as the shortest list; with a `fill`, as the longest. */
export function zip(lists: Value[][], fill?: Value): Value[][] {
  const lengths = lists.map((list) => list.length);
  const count = fill === undefined ? Math.min(...lengths) : Math.max(...lengths);
  return Array.from({ length: count }, (_, at) => lists.map((list) => (at < list.length ? list[at] : fill) ?? null));
}

function arrangements(items: Value[], size: number, ordered: boolean): Value[] {
  if (size < 0) throw valueError('the length cannot be negative');
  const rows: Value[] = [];
  const extend = (chosen: number[]): void => {
    spend(1 + items.length / 10);
    if (chosen.length === size) return void rows.push(tuple(chosen.map((at) => items[at] ?? null)));
    for (let at = ordered ? 0 : (chosen.at(-1) ?? -1) + 1; at < items.length; at++) if (!chosen.includes(at)) extend([...chosen, at]);
  };
  extend([]);
  return rows;
}

function batch(items: Value[], size: number, fill: Value): Value {
  if (size <= 0) return items.length === 0 ? [] : size === 0 ? [[], items] : [items];
  if (fill !== null) spend(size);
  const rows = Array.from({ length: Math.ceil(items.length / size) }, (_, row) => items.slice(row * size, (row + 1) * size));
  return fill === null ? rows : rows.map((row) => [...row, ...Array<Value>(size - row.length).fill(fill)]);
}

function slice(items: Value[], count: number, fill: Value): Value {
  if (count === 0) throw valueError('cannot make 0 slices');
  spend(count);
  const [size, longer] = [Math.floor(items.length / count), items.length % count];
  const start = (column: number): number => column * size + Math.min(column, longer);
  return Array.from({ length: count }, (_, at) => [
    ...items.slice(start(at), start(at + 1)),
    ...(fill !== null && at >= longer ? [fill] : []),
  ]);
}

function subelements(source: Value, path: Value, skipMissing: boolean): Value {
  const keys = Array.isArray(path) ? path : stringOf(path).split('.');
  if (!Array.isArray(source) && !(source instanceof Dict)) {
    throw valueError(`expected a list of dicts or a dict of dicts, not ${described(source)}`);
  }
  return (source instanceof Dict ? dictOf(source).values() : source).flatMap((element) => {
    let value: Value | undefined = element;
    for (const key of keys) {
      value = mappingOf(value).get(known(key));
      if (value === undefined && skipMissing) return [];
      if (value === undefined) throw valueError(`${brief(element)} has no key ${brief(key)}`);
    }
    return listOf(value).map((item) => tuple([element, item]));
  });
}

function sum(context: Context, value: Value, attribute: Value = null, start: Value = 0): Value {
  if (typeof start === 'string') throw typeError("sum cannot add strings: use 'join'");
  const items = itemsOf(value).map(pathGetter(context, attribute));
  // Python compensates for rounding when it adds floats.
  let lost = 0;
  const total = items.reduce<Value>((a, b) => {
    const next = arithmetic('+', a, b);
    if (next instanceof Float && isNumeric(a) && isNumeric(b)) {
      const [larger = 0, smaller = 0] = [toNumber(a), toNumber(b)].sort((x, y) => Math.abs(y) - Math.abs(x));
      lost += larger - next.value + smaller;
    }
    return next;
  }, start);
  return total instanceof Float && Number.isFinite(lost) ? new Float(total.value + lost) : total;
}

function random(value: Value): Value {
  if (value instanceof Unknown) return value.cause.kind === 'limit' ? new Unknown(RANDOM) : memberOf(value);
  if (typeof value === 'number' || typeof value === 'bigint') return new Unknown(RANDOM, { type: 'int' });
  const items = itemsOf(value);
  if (items.length === 0) throw valueError('cannot choose from an empty list');
  return items.length > 100 ? new Unknown(RANDOM) : items.reduce((a, b) => join(a, b, RANDOM));
}

function extract(context: Context, key: Value, container: Value, more: Value = null): Value {
  const keys = [key, ...(more === null ? [] : Array.isArray(more) ? more : [more])];
  return keys.reduce<Value>((value, next) => getItem(context, value, next), container);
}

function relisted(value: Value, change: (members: readonly Member[]) => readonly Member[]): Value {
  const listing = listingOf(value);
  return fromListing({ ...listing, members: change(listing.members) }, excludesOf(listing));
}

export const jinjaListFilters = (): Plugins => ({
  'length count': plugin('', 'int', 'The number of items, keys or characters.', (_, value) => length(value), { unknowns: true }),
  list: plugin(
    '',
    'list',
    "The items as a list: a dict's keys, a string's characters.",
    (c, value) => {
      // A vast range costs Python nothing until it is listed, which may use up its memory.
      if (value instanceof Unknown && value.cause.kind === 'limit') throw value;
      if (value instanceof PartialList || (typeName(value) === 'list' && !c.mutates)) return value;
      return relisted(value, (members) => members);
    },
    { unknowns: true, readsItems: true },
  ),
  first: plugin('', 'member', 'The first item; undefined if there is none.', (_, value) => end(value, 'first'), { unknowns: true }),
  last: plugin('', 'member', 'The last item; undefined if there is none.', (_, value) => end(value, 'last'), { unknowns: true }),
  reverse: plugin(
    '',
    'any',
    'The items, or the text, backwards.',
    (_, value) => {
      if (!(value instanceof PartialList) && typeof known(value) === 'string') return reversed(stringOf(value));
      return relisted(value, (members) => members.toReversed());
    },
    { unknowns: true, readsItems: true },
  ),
  join: plugin(
    "d='', attribute=none",
    'str',
    'The items as one text, with the separator between them.',
    (c, value, separator = '', attribute = null) => {
      const between = textOf(separator);
      return concatenate(
        itemsOf(value)
          .map(pathGetter(c, attribute))
          .flatMap((item, at) => (at === 0 ? [item] : [between, item])),
      );
    },
  ),
  sum: plugin('attribute=none, start=0', 'any', 'The total of the items, or of one attribute of each.', sum),
  batch: plugin('linecount, fill_with=none', 'list', 'The items in lists of this size.', (_, value, size, fill = null) =>
    batch(itemsOf(value), intOf(size), fill),
  ),
  slice: plugin('slices, fill_with=none', 'list', 'The items in this many lists.', (_, value, count, fill = null) =>
    slice(itemsOf(value), intOf(count), fill),
  ),
});

export const listFilters = (): Plugins => ({
  flatten: plugin(
    'levels=none, skip_nulls=true',
    'list',
    'The items of nested lists as one list, without nulls.',
    (_, value, levels = null, skipNulls = true) => flatten(value, levels === null ? Infinity : realOf(levels), flagOf(skipNulls)),
    { unknowns: true },
  ),
  zip: plugin('*lists, strict=false', 'list', 'The lists side by side, as long as the shortest.', (_, value, others, strict = false) => {
    const lists = [value, ...listOf(others)].map(itemsOf);
    if (flagOf(strict) && lists.some((list) => list.length !== lists[0]?.length)) throw valueError('the lists differ in length');
    return zip(lists).map(tuple);
  }),
  zip_longest: plugin(
    '*lists, fillvalue=none',
    'list',
    'The lists side by side, as long as the longest.',
    (_, value, others, fill = null) => zip([value, ...listOf(others)].map(itemsOf), fill).map(tuple),
  ),
  product: plugin('*lists, repeat=1', 'list', 'Every combination of one item from each list.', (_, value, others, times = 1) =>
    product(listOf(arithmetic('*', [value, ...listOf(others)], intOf(times))).map(itemsOf)).map(tuple),
  ),
  permutations: plugin('r=none', 'list', 'Every ordering of this many items.', (_, value, size = null) =>
    arrangements(itemsOf(value), optionalInt(size) ?? itemsOf(value).length, true),
  ),
  combinations: plugin('r', 'list', 'Every choice of this many items.', (_, value, size) =>
    arrangements(itemsOf(value), intOf(size), false),
  ),
  subelements: plugin(
    'subelements, skip_missing=false',
    'list',
    'Pairs of a dict and each item of the list under one of its keys.',
    (_, value, path, skip = false) => subelements(value, path, flagOf(skip)),
  ),
  extract: plugin(
    'container, morekeys=none',
    'member',
    'What the container holds under this key, and then under the further keys.',
    extract,
    { unknowns: true },
  ),
  random: plugin(
    'start=none, step=none, seed=none',
    'member',
    'A random item, or a random int below this one.',
    (_, value) => random(value),
    { unknowns: true },
  ),
  shuffle: plugin('seed=none', 'any', 'The items in random order.', (_, value) => {
    if (!Array.isArray(value) && typeof value !== 'string' && !(value instanceof Dict)) return value;
    const items = itemsOf(value);
    return items.length < 2 ? [...items] : new PartialList(RANDOM, items.map(certain), false);
  }),
});
