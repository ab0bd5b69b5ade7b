import { spend } from '../budget';
import { flagOf, isHashable } from '../coerce';
import { valueError } from '../errors';
import { slotOf } from '../keys';
import { concatListings, excludesOf, fromListing, keepMembers, listingHolds, listingOf, type Listing } from '../partial';
import { plugin, type Context, type Plugin, type Plugins } from '../plugin';
import { equals, firstUnknown, not, touch, type Truth } from '../python';
import { Unknown, type Member } from '../unknown';
import type { Value } from '../values';
import { sortKey } from './sorting';

function isSimple(value: Value): boolean {
  return typeof value !== 'object' || (isHashable(value) && !firstUnknown(value));
}

/** Of equal items the first stays. One that may equal an earlier one is in doubt, unless it is the known one of the two. */
function distinct(listing: Listing, keyOf: (item: Value) => Value = (item) => item): Listing {
  const kept: { member: Member; key: Value }[] = [];
  const [slots, complex] = [new Map<unknown, (typeof kept)[number]>(), [] as typeof kept];
  let { source } = listing;
  for (const member of listing.members) {
    const key = keyOf(member.value);
    if (!member.doubt) touch(key);
    const entry = { member, key };
    const simple = isSimple(key);
    spend(simple ? 0.1 : complex.length / 10);
    const twin = simple ? slots.get(slotOf(key)) : complex.find((other) => equals(other.key, key) === true);
    if (twin && (!twin.member.doubt || equals(twin.member.value, member.value) === true)) {
      if (twin.member.doubt && !member.doubt) [source, twin.member] = [source ?? new Unknown(twin.member.doubt), member];
      continue;
    }
    if (twin) entry.member = { value: member.value, doubt: twin.member.doubt };
    else if (simple) slots.set(slotOf(key), entry);
    else complex.push(entry);
    kept.push(entry);
  }
  for (const entry of complex) {
    const unknown = firstUnknown(entry.key);
    spend(unknown ? kept.length / 10 : 0);
    // In an open list it is there either way, and nothing counts on how often.
    const mayRepeat = unknown && !listing.more && kept.some((other) => other !== entry && equals(other.key, entry.key) !== false);
    if (mayRepeat) entry.member = { value: entry.member.value, doubt: entry.member.doubt ?? unknown.cause };
  }
  return { members: kept.map(({ member }) => member), more: listing.more, source };
}

function unique(context: Context, value: Value, caseSensitive: Value = null, attribute: Value = null): Value {
  const listing = listingOf(value);
  const key = sortKey(context, attribute, caseSensitive);
  // With an item that Python cannot hash, Ansible compares whole items exactly.
  const hashable = listing.members.every((member) => isHashable(key(member.value)));
  if (!hashable && (caseSensitive === false || flagOf(attribute))) throw valueError('unique cannot use its options on lists or dicts');
  return fromListing(distinct(listing, hashable ? key : undefined), excludesOf(listing));
}

function holder(listing: Listing): (item: Value) => Truth {
  const plain = !listing.more && !listing.source && listing.members.every(({ value }) => isSimple(touch(value)));
  const slots = plain ? new Set(listing.members.map(({ value }) => slotOf(value))) : undefined;
  return (item) => {
    if (slots && isSimple(touch(item))) return slots.has(slotOf(item));
    spend(listing.members.length / 10);
    return listingHolds(listing, item);
  };
}

function difference(a: Listing, b: Listing): Listing {
  const holds = holder(b);
  return distinct(keepMembers(a, (item) => not(holds(item))));
}

function intersect(a: Listing, b: Listing): Listing {
  // What an open list shares with a closed one is among the closed one's items.
  return a.more && !b.more ? intersect(b, a) : distinct(keepMembers(a, holder(b)));
}

function setFilter(
  doc: string,
  combine: (a: Listing, b: Listing) => Listing,
  excludes: (a: Listing, b: Listing) => readonly Value[] = () => [],
): Plugin {
  return plugin(
    'other',
    'list',
    doc,
    (_, value, other) => {
      const [a, b] = [listingOf(value), listingOf(other)];
      return fromListing(combine(a, b), excludes(a, b));
    },
    { unknowns: true },
  );
}

export const setFilters = (): Plugins => ({
  unique: plugin('case_sensitive=none, attribute=none', 'list', 'The items without repeats, ignoring case unless told otherwise.', unique, {
    unknowns: true,
  }),
  union: setFilter(
    'The items that are in either list, each once.',
    (a, b) => distinct(concatListings(a, b)),
    (a, b) => [...excludesOf(a), ...excludesOf(b)].filter((item) => listingHolds(a, item) === false && listingHolds(b, item) === false),
  ),
  intersect: setFilter('The items that are in both lists, each once.', intersect, (a, b) => [...excludesOf(a), ...excludesOf(b)]),
  difference: setFilter('The items that are not in the other list, each once.', difference, (a, b) => [
    ...excludesOf(a),
    ...b.members.filter((member) => !member.doubt).map((member) => member.value),
  ]),
  symmetric_difference: setFilter('The items that are in just one of the lists.', (a, b) =>
    concatListings(difference(a, b), difference(b, a)),
  ),
});
