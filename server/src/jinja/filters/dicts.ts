import { getAttribute, orElse } from '../access';
import { spend } from '../budget';
import { decided, dictOf, flagOf, keyOf, listOf, mappingOf, stringOf } from '../coerce';
import { contains } from '../compare';
import { typeError, valueError } from '../errors';
import { methodOf } from '../methods/methods';
import { certain, fromListing } from '../partial';
import { anyKeys, keysDerivedFrom } from '../open-keys';
import { plugin, type Plugins } from '../plugin';
import { brief, described, equals, findDeep, touch } from '../python';
import { mayBeUndefined, Unknown, type Cause } from '../unknown';
import { Dict, PyObject, tuple, Undefined, type Value } from '../values';
import { flatten } from './lists';

const LIST_MERGES = ['replace', 'keep', 'append', 'prepend', 'append_rp', 'prepend_rp'];

function mergeLists(low: Value[], high: Value[], mode: string): Value[] {
  if (mode === 'replace' || mode === 'keep') return mode === 'keep' ? low : high;
  const kept = mode.endsWith('_rp') ? low.filter((item) => !decided(contains(high, item))) : low;
  return mode.startsWith('append') ? [...kept, ...high] : [...high, ...kept];
}

function mergeMembers(low: Value | undefined, high: Value, recursive: boolean, listMerge: string): Value {
  if (low === undefined || (!recursive && listMerge === 'replace')) return high;
  if (low instanceof Dict && high instanceof Dict) return recursive ? merge(low, high, true, listMerge) : high;
  if (Array.isArray(low) && Array.isArray(high)) return mergeLists(low, high, listMerge);
  const mayMerge = (value: Value): boolean =>
    value instanceof Unknown || (value instanceof Dict && recursive) || (Array.isArray(value) && listMerge !== 'replace');
  const unknown = [high, low].find((value) => value instanceof Unknown);
  return unknown && mayMerge(low) && mayMerge(high) ? new Unknown(unknown.cause, { maybeUndefined: mayBeUndefined(unknown) }) : high;
}

/** `high` wins. Where it is only partly known, it may hold any of the other's keys. */
export function merge(low: Dict, high: Dict, recursive: boolean, listMerge: string): Dict {
  spend((low.size + high.size) / 10);
  if (listMerge !== 'replace' && decided(equals(low, high))) return high.copy();
  const get = (key: Value): Value | undefined => {
    const [under, over] = [low.get(key), high.get(key)];
    if (over === undefined) return under;
    const merged = mergeMembers(under, over, recursive, listMerge);
    return merged instanceof Unknown && under !== undefined && !high.has(key) ? orElse(merged, under) : merged;
  };
  const result = new Dict([...low.keys(), ...high.keys()].map((key) => [key, get(key) ?? null]));
  const open = high.open ?? low.open;
  if (open) result.open = keysDerivedFrom([low, high], open.cause, get);
  return result;
}

function anyDict(cause: Cause): Dict {
  const dict = new Dict();
  dict.open = anyKeys(cause);
  return dict;
}

function combine(terms: Value[], recursive: boolean, listMerge: string): Value {
  findDeep(terms, (part) => void touch(part));
  const dicts = terms.flatMap((term) => (term instanceof Unknown ? [anyDict(term.cause)] : listOf(flatten([term], 1, true))));
  const unknown = terms.find((term) => term instanceof Unknown);
  if (unknown && (mayBeUndefined(unknown) || terms.length === 1)) throw unknown;
  if (dicts.length < 2) return dicts[0] ?? new Dict();
  if (!LIST_MERGES.includes(listMerge)) throw valueError(`list_merge is one of ${LIST_MERGES.join(', ')}, not ${brief(listMerge)}`);
  return dicts.map(mappingOf).reduceRight((high, low) => merge(low, high, recursive, listMerge));
}

function entriesOf(value: Value, make: (key: Value, member: Value) => Value): Value {
  const dict = mappingOf(value);
  spend(dict.size / 5);
  const { members } = dict;
  const items = dict.keys().map((key, at) => make(key, members[at] ?? null));
  return dict.open ? fromListing({ members: items.map(certain), more: dict.open.cause }) : items;
}

function dictToItems(value: Value, keyName: Value, valueName: Value): Value {
  let first: Dict | undefined;
  return entriesOf(value, (key, member) =>
    first?.size === 2
      ? first.copy([key, touch(member)])
      : (first = new Dict().set(keyOf(keyName), key).set(keyOf(valueName), touch(member))),
  );
}

function itemsToDict(value: Value, keyName: Value, valueName: Value): Value {
  const member = (item: Value, name: Value): Value => {
    const parts = typeof item === 'string' ? [...item] : item;
    const found = Array.isArray(parts) && typeof name === 'number' ? parts.at(name) : mappingOf(item).get(name);
    if (found === undefined) throw typeError(`${brief(item)} has no key ${brief(name)}`);
    return found;
  };
  return new Dict(listOf(value).map((item) => [keyOf(member(item, keyName)), member(item, valueName)]));
}

function rekey(value: Value, key: Value, duplicates: Value): Value {
  if (duplicates !== 'error' && duplicates !== 'overwrite') {
    throw valueError(`duplicates is 'error' or 'overwrite', not ${brief(duplicates)}`);
  }
  const result = new Dict();
  for (const item of value instanceof Dict ? dictOf(value).values() : listOf(value)) {
    const name = mappingOf(item).get(key);
    if (name === undefined) throw valueError(`${brief(item)} has no key ${brief(key)}`);
    if (result.has(keyOf(name)) && duplicates === 'error') throw valueError(`${brief(name)} is there twice`);
    result.set(name, item);
  }
  return result;
}

export const jinjaDictFilters = (): Plugins => ({
  items: plugin(
    '',
    'list',
    "A dict's pairs of key and value.",
    (_, value) => (value instanceof Undefined ? [] : entriesOf(value, (key, member) => tuple([key, member]))),
    { markers: 'old', readsItems: 'values' },
  ),
  attr: plugin('name', 'member', "An object's attribute; never a dict's key.", (c, value, name) => {
    if (value instanceof PyObject) return getAttribute(c, value, stringOf(name));
    return (
      methodOf(c, value, stringOf(name)) ??
      new Undefined(stringOf(name), { container: value, key: name, message: `${described(value)} has no attribute ${brief(name)}` })
    );
  }),
});

export const dictFilters = (): Plugins => ({
  dict2items: plugin(
    "key_name='key', value_name='value'",
    'list',
    'A dict as a list of `{key, value}` dicts.',
    (_, value, keyName = 'key', valueName = 'value') => dictToItems(value, keyName, valueName),
  ),
  items2dict: plugin(
    "key_name='key', value_name='value'",
    'dict',
    'A list of `{key, value}` dicts as one dict.',
    (_, value, keyName = 'key', valueName = 'value') => itemsToDict(value, keyName, valueName),
  ),
  combine: plugin(
    "*dicts, recursive=false, list_merge='replace'",
    'dict',
    'The dicts merged into one; later ones win.',
    (_, value, others, recursive = false, listMerge = 'replace') =>
      combine([value, ...listOf(others)], flagOf(recursive), stringOf(listMerge)),
    { unknowns: true },
  ),
  rekey_on_member: plugin(
    "key, duplicates='error'",
    'dict',
    'A dict of the items, each under the value of one of its keys.',
    (_, value, key, duplicates = 'error') => rekey(value, key, duplicates),
  ),
});
