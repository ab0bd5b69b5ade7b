import { getItem, orElse } from '../access';
import { concatenate } from '../arithmetic';
import { spend } from '../budget';
import { charactersOf, decided, dictOf, flagOf, intOf, itemsOf, keyOf, listOf, mappingOf, realOf, stringOf } from '../coerce';
import { order } from '../compare';
import { valueError } from '../errors';
import { braceFormat, pad } from '../format';
import { dictFromArguments } from '../globals';
import { certain, fromListing } from '../partial';
import { byName, invoke, plugin, type Context, type Implementation, type Plugin } from '../plugin';
import { brief, equals, touch, typeName } from '../python';
import { memberOf, Unknown, unmodelled } from '../unknown';
import { Callable, Dict, sequence, tuple, type Value } from '../values';
import * as text from './strings';

function onText(signature: string, returns: Plugin['returns'], run: (self: string, ...args: Value[]) => Value): Plugin {
  return plugin(signature, returns, '', (_, self, ...args) => run(stringOf(self), ...args));
}

function matches(pattern: RegExp): Plugin {
  return onText('', 'bool', (self) => pattern.test(self));
}

function notModelled(what: string): Plugin {
  return plugin('*args, **options', 'any', '', () => unmodelled(what));
}

const stringMethods = (): Map<string, Plugin> =>
  byName({
    'lower casefold': onText('', 'str', (self) => self.toLowerCase()),
    upper: onText('', 'str', (self) => self.toUpperCase()),
    capitalize: onText('', 'str', text.capitalize),
    title: onText('', 'str', text.title),
    swapcase: onText('', 'str', (self) =>
      self.replace(/\p{Cased}/gu, (char) => (text.isLower(char) ? char.toUpperCase() : char.toLowerCase())),
    ),
    strip: onText('chars=none', 'str', (self, chars = null) => text.strip(self, chars, true, true)),
    lstrip: onText('chars=none', 'str', (self, chars = null) => text.strip(self, chars, true, false)),
    rstrip: onText('chars=none', 'str', (self, chars = null) => text.strip(self, chars, false, true)),
    removeprefix: onText('prefix', 'str', (self, prefix) =>
      self.startsWith(stringOf(prefix)) ? self.slice(stringOf(prefix).length) : self,
    ),
    removesuffix: onText('suffix', 'str', (self, suffix) =>
      self.endsWith(stringOf(suffix)) ? self.slice(0, self.length - stringOf(suffix).length) : self,
    ),
    split: onText('sep=none, maxsplit=-1', 'list', (self, separator = null, most = -1) => text.split(self, separator, intOf(most))),
    rsplit: onText('sep=none, maxsplit=-1', 'list', (self, separator = null, most = -1) => text.rsplit(self, separator, intOf(most))),
    splitlines: onText('keepends=false', 'list', text.splitLines),
    partition: onText('sep', 'any', (self, separator) => text.partition(self, separator, false)),
    rpartition: onText('sep', 'any', (self, separator) => text.partition(self, separator, true)),
    replace: onText('old, new, count=-1', 'str', (self, old, next, most = -1) =>
      text.replace(self, stringOf(old), stringOf(next), intOf(most)),
    ),
    join: onText('items', 'str', (self, items) =>
      concatenate(itemsOf(items).flatMap((item, at) => (at === 0 ? [stringOf(item)] : [self, stringOf(item)]))),
    ),
    startswith: onText('prefix, start=none, end=none', 'bool', (self, prefix, start = null, end = null) =>
      text.affixes(prefix).some((one) => text.within(self, start, end).startsWith(one)),
    ),
    endswith: onText('suffix, start=none, end=none', 'bool', (self, suffix, start = null, end = null) =>
      text.affixes(suffix).some((one) => text.within(self, start, end).endsWith(one)),
    ),
    find: onText('sub, start=none, end=none', 'int', (self, part, start = null, end = null) => text.find(self, part, start, end, false)),
    rfind: onText('sub, start=none, end=none', 'int', (self, part, start = null, end = null) => text.find(self, part, start, end, true)),
    index: onText('sub, start=none, end=none', 'int', (self, part, start = null, end = null) => text.index(self, part, start, end, false)),
    rindex: onText('sub, start=none, end=none', 'int', (self, part, start = null, end = null) => text.index(self, part, start, end, true)),
    count: onText('sub, start=none, end=none', 'int', (self, part, start = null, end = null) =>
      part === '' ? charactersOf(text.within(self, start, end)).length + 1 : text.within(self, start, end).split(stringOf(part)).length - 1,
    ),
    center: onText("width, fillchar=' '", 'str', (self, width, fill = ' ') => text.center(self, intOf(width), stringOf(fill))),
    ljust: onText("width, fillchar=' '", 'str', (self, width, fill = ' ') => pad(self, intOf(width), '<', stringOf(fill))),
    rjust: onText("width, fillchar=' '", 'str', (self, width, fill = ' ') => pad(self, intOf(width), '>', stringOf(fill))),
    zfill: onText('width', 'str', (self, width) =>
      self.replace(/^([+-]?)([^]*)/, (_, sign: string, rest: string) => sign + pad(rest, intOf(width) - sign.length, '>', '0')),
    ),
    expandtabs: onText('tabsize=8', 'str', (self, size = 8) => text.expandTabs(self, size)),
    format: plugin('*args, **named', 'str', '', (c, self, args, named) =>
      braceFormat(stringOf(self), listOf(args), mappingOf(named), (value, key) => getItem(c, value, key)),
    ),
    format_map: plugin('named', 'str', '', (c, self, named) =>
      braceFormat(stringOf(self), [], mappingOf(named), (value, key) => getItem(c, value, key)),
    ),
    'isdigit isdecimal': matches(/^\p{Nd}+$/u),
    isnumeric: matches(/^\p{N}+$/u),
    isalpha: matches(/^\p{L}+$/u),
    isalnum: matches(/^[\p{L}\p{N}]+$/u),
    isspace: matches(/^\s+$/),
    isascii: matches(/^\p{ASCII}*$/u),
    isprintable: matches(/^(?: |[^\p{C}\p{Z}])*$/u),
    isidentifier: matches(/^[\p{XID_Start}_]\p{XID_Continue}*$/u),
    islower: onText('', 'bool', text.isLower),
    isupper: onText('', 'bool', text.isUpper),
    istitle: onText('', 'bool', (self) => self === text.title(self) && self !== self.toLowerCase()),
    encode: notModelled('bytes'),
    'translate maketrans': notModelled('a translation table'),
  });

function mutator(signature: string, run: Implementation): Plugin {
  return plugin(signature, 'any', '', run, { mutates: true });
}

/** A method that changes a list and gives null. */
function change(signature: string, run: (self: Value[], ...args: Value[]) => unknown): Plugin {
  return mutator(signature, (_, self, ...args) => {
    run(self as Value[], ...args);
    return null;
  });
}

function position(items: Value[], item: Value, from = 0): number {
  spend(items.length / 10);
  const at = items.findIndex((one, index) => index >= from && decided(equals(one, item)));
  if (at < 0) throw valueError(`${brief(item)} is not in the list`);
  return at;
}

const tupleMethods = (): Map<string, Plugin> =>
  byName({
    index: plugin('item, start=0', 'int', '', (_, self, item, start = 0) => position(listOf(self), item, intOf(start))),
    count: plugin('item', 'int', '', (_, self, item) => listOf(self).filter((one) => decided(equals(one, item))).length),
  });

const listMethods = (): Map<string, Plugin> =>
  new Map([
    ...tupleMethods(),
    ...byName({
      copy: plugin('', 'list', '', (_, self) => [...listOf(self)]),
      append: change('item', (self, item) => self.push(item)),
      extend: change('items', (self, items) => [...itemsOf(items)].forEach((item) => self.push(item))),
      insert: change('index, item', (self, at, item) => self.splice(intOf(at), 0, item)),
      remove: change('item', (self, item) => self.splice(position(self, item), 1)),
      clear: change('', (self) => self.splice(0)),
      reverse: change('', (self) => self.reverse()),
      sort: change('reverse=false', (self, reverse = false) => self.sort(flagOf(reverse) ? (a, b) => order(b, a) : order)),
      pop: mutator('index=-1', (_, self, at = -1) => {
        if (listOf(self).at(intOf(at)) === undefined) throw valueError(`there is no item ${brief(at)} to pop`);
        return listOf(self).splice(intOf(at), 1)[0] ?? null;
      }),
    }),
  ]);

/** Up to 2.18 a view is no list: it cannot be indexed or added to one. */
function view(name: string, pick: (entry: [Value, Value]) => Value): Plugin {
  return plugin('', 'any', '', ({ dialect }, self) => {
    const dict = mappingOf(self);
    const items = dict.entries().map(pick);
    if (dialect.native && name !== 'keys') dict.values().forEach(touch);
    spend(items.length / 10);
    if (dict.open) return fromListing({ members: items.map(certain), more: dict.open.cause });
    return dialect.native ? items : sequence(`dict_${name}`, items);
  });
}

function get(self: Value, key: Value, fallback: Value): Value {
  const dict = mappingOf(self);
  const value = dict.get(key instanceof Unknown && key.traits.symbolic ? key : keyOf(key));
  if (value === undefined) return key instanceof Unknown ? memberOf(key) : fallback;
  return value instanceof Unknown && !dict.has(key) ? orElse(value, fallback) : value;
}

const dictMethods = (): Map<string, Plugin> =>
  byName({
    keys: view('keys', ([key]) => key),
    values: view('values', ([, value]) => value),
    items: view('items', tuple),
    get: plugin('key, default=none', 'member', '', (_, self, key, fallback = null) => get(self, key, fallback), { unknowns: true }),
    copy: plugin('', 'dict', '', (_, self) => mappingOf(self).copy()),
    fromkeys: plugin(
      'keys, value=none',
      'dict',
      '',
      (_c, _, keys, value = null) => new Dict(itemsOf(keys).map((key) => [keyOf(key), value])),
    ),
    update: mutator('*pairs, **members', (_, self, pairs, members) => {
      for (const [key, value] of dictOf(dictFromArguments(pairs, members)).entries()) mappingOf(self).set(key, value);
      return null;
    }),
    __setitem__: mutator('key, value', (_, self, key, value) => {
      mappingOf(self).set(keyOf(key), value);
      return null;
    }),
    setdefault: mutator('key, default=none', (_, self, key, fallback = null) => {
      if (!dictOf(self).has(keyOf(key))) dictOf(self).set(key, fallback);
      return dictOf(self).get(key) ?? null;
    }),
    pop: mutator('key, default=none', (_, self, key, fallback) => {
      const value = dictOf(self).get(keyOf(key));
      spend(dictOf(self).size / 100);
      if (!dictOf(self).delete(key) && fallback === undefined) throw valueError(`there is no key ${brief(key)} to pop`);
      return value === undefined ? fallback : value;
    }),
    popitem: mutator('', (_, self) => {
      const last = dictOf(self).entries().at(-1);
      if (!last) throw valueError('cannot pop from an empty dict');
      dictOf(self).delete(last[0]);
      return tuple(last);
    }),
    clear: mutator('', (_, self) => {
      for (const key of dictOf(self).keys().reverse()) dictOf(self).delete(key);
      return null;
    }),
  });

const intMethods = (): Map<string, Plugin> =>
  byName({ bit_length: plugin('', 'int', '', (_, self) => (self === 0 ? 0 : Math.abs(intOf(self)).toString(2).length)) });
const floatMethods = (): Map<string, Plugin> => byName({ is_integer: plugin('', 'bool', '', (_, self) => Number.isInteger(realOf(self))) });

const BUILDERS = new Map(
  Object.entries({
    str: stringMethods,
    list: listMethods,
    tuple: tupleMethods,
    range: tupleMethods,
    dict: dictMethods,
    int: intMethods,
    float: floatMethods,
  }),
);
const tables = new Map<string, Map<string, Plugin>>();

/** The methods of a Python type, by name. */
export function methodsOf(type: string): ReadonlyMap<string, Plugin> {
  let table = tables.get(type);
  if (!table) tables.set(type, (table = BUILDERS.get(type)?.() ?? new Map()));
  return table;
}

export function isDictMethod(name: string): boolean {
  return methodsOf('dict').has(name);
}

export function isMutator(name: string): boolean {
  return (methodsOf('list').get(name) ?? methodsOf('dict').get(name))?.mutates === true;
}

export function methodOf(context: Context, self: Value, name: string): Callable | undefined {
  const method = methodsOf(self instanceof Dict ? 'dict' : typeName(self)).get(name);
  if (!method) return undefined;
  return new Callable(name, (args, keywords) => {
    // Reached under a computed name, so the template has no copies of its own.
    if (method.mutates && !context.mutates) throw unmodelled(`a change by '${name}'`);
    return invoke(context, name, method, self, args, keywords);
  });
}
