import { itemsOf } from './coerce';
import { TemplateError } from './errors';
import { equals, touch, unknownTruth, type Truth } from './python';
import { mayBeUndefined, PartialList, Unknown, type Cause, type Member } from './unknown';
import { Dict, isMarker, type Value } from './values';

/** What is known of the items of anything iterable. */
export interface Listing {
  readonly members: readonly Member[];
  /** Why there may be more. */
  readonly more: Cause | undefined;
  /** The unknown that was listed, if it was one. The order of its members is not certain. */
  readonly source?: Unknown;
}

export function certain(value: Value): Member {
  return { value, doubt: undefined };
}

export function listingOf(value: Value): Listing {
  if (value instanceof PartialList) return { members: value.members, more: value.open ? value.cause : undefined, source: value };
  if (value instanceof Unknown) return { members: [], more: value.cause, source: value };
  if (value instanceof Dict && value.open) return { members: value.keys().map(certain), more: value.open.cause };
  return { members: itemsOf(value).map(certain), more: undefined };
}

export function excludesOf({ source }: Listing): readonly Value[] {
  return source instanceof PartialList ? source.excludes : [];
}

/** A plain list if nothing is in doubt. */
export function fromListing({ members, more, source }: Listing, excludes: readonly Value[] = []): Value {
  const cause = source?.cause ?? members.find((member) => member.doubt)?.doubt ?? more;
  if (!cause || (!more && members.length === 0)) return members.map((member) => member.value);
  return new PartialList(cause, members, more !== undefined, excludes, mayBeUndefined(source));
}

export function concatListings(a: Listing, b: Listing): Listing {
  return { members: a.members.concat(b.members), more: a.more ?? b.more, source: a.source ?? b.source };
}

/** Asks about something that may never be reached, in which case its error is not raised. */
export function perhaps<T>(doubt: Cause | undefined, ask: () => T): T | Unknown {
  if (!doubt) return ask();
  try {
    return ask();
  } catch (error) {
    if (error instanceof Unknown) return error;
    if (error instanceof TemplateError) return new Unknown(doubt);
    throw error;
  }
}

/** Whether any item passes. Like Python, it stops at the first that does. */
export function some({ members, more, source }: Listing, passes: (item: Value) => Truth): Truth {
  let open: Cause | undefined;
  for (const { value, doubt } of members) {
    const answer = perhaps(open ?? doubt ?? source?.cause, () => passes(value));
    if (answer === true && !doubt) return true;
    if (answer !== false) open ??= answer === true ? doubt : answer.cause;
  }
  const cause = open ?? more;
  if (cause) return unknownTruth(mayBeUndefined(source) && source ? source : cause);
  return source && mayBeUndefined(source) ? unknownTruth(source) : false;
}

export function listingHolds(listing: Listing, item: Value): Truth {
  const { source } = listing;
  if (listing.members.some((member) => !member.doubt)) touch(item);
  if (!mayBeUndefined(source) && !isMarker(item) && excludesOf(listing).some((excluded) => equals(excluded, item) === true)) return false;
  return some(listing, (member) => equals(member, item));
}

export function keepMembers(listing: Listing, passes: (item: Value) => Truth): Listing {
  const members: Member[] = [];
  const perhapsPasses = (value: Value, doubt: Cause): Truth => perhaps(doubt, () => passes(value));
  for (const member of listing.members) {
    const { value, doubt } = member;
    const answer = doubt ? perhapsPasses(value, doubt) : passes(value);
    if (answer !== false) members.push(answer === true || doubt ? member : { value, doubt: answer.cause });
  }
  return { members, more: listing.more, source: listing.source };
}

export function mapMembers(listing: Listing, change: (item: Value) => Value): Listing {
  const perhapsChanged = (value: Value, doubt: Cause): Value => perhaps(doubt, () => change(value));
  const members = listing.members.map(({ value, doubt }) => ({ value: doubt ? perhapsChanged(value, doubt) : change(value), doubt }));
  return { members, more: listing.more, source: listing.source };
}
