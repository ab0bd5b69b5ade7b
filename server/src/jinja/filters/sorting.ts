import { pathGetter } from '../access';
import { spend } from '../budget';
import { decided, dictOf, flagOf, itemsOf, known } from '../coerce';
import { order } from '../compare';
import { valueError } from '../errors';
import { excludesOf, fromListing, listingOf, perhaps } from '../partial';
import { plugin, type Context, type Plugins } from '../plugin';
import { equals } from '../python';
import { Unknown } from '../unknown';
import { tuple, type Value } from '../values';
import { noItem } from './lists';

type Key = (item: Value) => Value;

export function sortKey(context: Context, attribute: Value, caseSensitive: Value, fallback: Value = null): Key {
  const [get, exact] = [pathGetter(context, known(attribute), fallback), flagOf(caseSensitive)];
  return (item) => {
    const value = get(item);
    return typeof value === 'string' && !exact ? value.toLowerCase() : value;
  };
}

/** Stable in both directions, as in Python. */
export function sortedBy<T>(items: readonly T[], key: (item: T) => Value, reverse = false): T[] {
  spend(items.length);
  const keyed = items.map((item) => ({ item, key: key(item) }));
  return keyed.sort((a, b) => (reverse ? order(b.key, a.key) : order(a.key, b.key))).map(({ item }) => item);
}

function sort(context: Context, value: Value, reverse: Value = false, caseSensitive: Value = false, attribute: Value = null): Value {
  const keys = (typeof attribute === 'string' ? attribute.split(',') : [attribute]).map((path) => sortKey(context, path, caseSensitive));
  const [listing, descending] = [listingOf(value), flagOf(reverse)];
  const doubt = listing.source?.cause ?? listing.more;
  let members;
  try {
    members = perhaps(doubt, () => sortedBy(listing.members, (member) => keys.map((key) => key(member.value)), descending));
  } catch (error) {
    if (!(error instanceof Unknown)) throw error;
    members = error;
  }
  return fromListing(members instanceof Unknown ? { source: members, ...listing } : { ...listing, members }, excludesOf(listing));
}

function extreme(sign: 1 | -1, which: string): (context: Context, value: Value, caseSensitive?: Value, attribute?: Value) => Value {
  return (context, value, caseSensitive = false, attribute = null) => {
    const [items, key] = [itemsOf(value), sortKey(context, attribute, caseSensitive)];
    return items.length === 0 ? noItem(value, which) : items.reduce((best, item) => (order(key(item), key(best)) * sign > 0 ? item : best));
  };
}

function groupBy(context: Context, value: Value, attribute: Value, fallback: Value = null, caseSensitive: Value = false): Value {
  const [key, label] = [sortKey(context, attribute, caseSensitive, fallback), pathGetter(context, attribute, fallback)];
  const groups: Value[][] = [];
  for (const item of sortedBy(itemsOf(value), key)) {
    const last = groups.at(-1);
    if (last && decided(equals(key(last[0] ?? null), key(item)))) last.push(item);
    else groups.push([item]);
  }
  return groups.map((items) => Object.assign(tuple([label(items[0] ?? null), items]), { fields: ['grouper', 'list'] }));
}

export const jinjaSortFilters = (): Plugins => ({
  sort: plugin(
    'reverse=false, case_sensitive=false, attribute=none',
    'list',
    'The items in order, ignoring case unless told otherwise.',
    sort,
    { unknowns: true, readsItems: true },
  ),
  min: plugin('case_sensitive=false, attribute=none', 'member', 'The smallest item.', extreme(-1, 'smallest')),
  max: plugin('case_sensitive=false, attribute=none', 'member', 'The largest item.', extreme(1, 'largest')),
  groupby: plugin(
    'attribute, default=none, case_sensitive=false',
    'list',
    "Pairs of an attribute's value and the items that have it, in order.",
    groupBy,
  ),
  dictsort: plugin(
    "case_sensitive=false, by='key', reverse=false",
    'list',
    "A dict's pairs, in the order of their keys or values.",
    (c, value, caseSensitive = false, by = 'key', reverse = false) => {
      if (by !== 'key' && by !== 'value') throw valueError("dictsort sorts by 'key' or 'value'");
      return sortedBy(dictOf(value).entries().map(tuple), sortKey(c, by === 'key' ? 0 : 1, caseSensitive), flagOf(reverse));
    },
    { readsItems: 'values' },
  ),
});
