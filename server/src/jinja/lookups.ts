import { spend } from './budget';
import { dictOf, itemsOf, known, listOf, mappingOf, stringOf, textOf } from './coerce';
import { typeError, valueError } from './errors';
import { flatten, product, zip } from './filters/lists';
import { percentFormat } from './format';
import { matchHosts, splitPattern } from './host-pattern';
import { join } from './join';
import { parseInteger } from './numbers';
import { certain, concatListings, fromListing, listingOf, type Listing } from './partial';
import { orElse } from './access';
import { plugin, type Context, type Plugin, type Plugins } from './plugin';
import { brief, described, toBoolean, touch, typeName } from './python';
import { compileRegex } from './regex';
import { mayBeUndefined, memberOf, Unknown, type Cause, type Member } from './unknown';
import { Dict, tuple, Undefined, type Value } from './values';

function lookup(options: string, doc: string, run: (context: Context, terms: Value[], ...options: Value[]) => Value): Plugin {
  return plugin(`*terms, ${options && `${options}, `}**options`, 'list', doc, (c, _, terms, ...rest) => run(c, listOf(terms), ...rest), {
    unknowns: true,
  });
}

const causeOf = (name: string, call = `'${name}'`): Cause => ({
  kind: name === 'random_choice' ? 'random' : 'lookup',
  text: `lookup(${call})`,
  lookup: name,
});

/** A lookup that asks the controller or the network when it runs. */
function external(name: string, options: string, doc: string, givesText = true): Plugin {
  return lookup(options, doc, (_, terms) => {
    const cause = causeOf(name);
    return givesText ? terms.map(() => new Unknown(cause, { type: 'str' })) : new Unknown(cause, { type: 'list' });
  });
}

/** A default that is no text is given as it is. */
function environment(_: Context, terms: Value[], fallback: Value = null): Value {
  const [first] = terms;
  const cause = causeOf('env', typeof first === 'string' ? `'env', ${brief(first)}` : undefined);
  const text = (): Unknown => new Unknown(cause, { type: 'str' });
  return terms.map(() => (fallback === null || typeof fallback === 'string' ? text() : join(text(), fallback, cause)));
}

function variable({ resolver, dialect }: Context, term: Value, fallback: Value | undefined): Value {
  if (term instanceof Unknown) return memberOf(term);
  const name = stringOf(term);
  const raw = resolver.find(name);
  const value = raw === undefined ? new Undefined(name) : resolver.resolve(raw);
  const hasFallback = fallback !== undefined && fallback !== null;
  if (hasFallback && value instanceof Unknown) return orElse(value, fallback);
  if (hasFallback && value instanceof Undefined && (raw === undefined || !dialect.native)) return fallback;
  return dialect.native ? value : touch(value);
}

/** A pattern that is one name is asked for as that variable, so the answer can be shared like any other. */
function namesMatching({ resolver }: Context, term: Value): Member[] {
  const pattern = stringOf(term);
  const exact = /^\^(\w+)\$$/.exec(pattern)?.[1];
  if (exact === undefined) return resolver.names(compileRegex(pattern)).map(certain);
  const raw = resolver.find(exact);
  return raw === undefined ? [] : [{ value: exact, doubt: raw instanceof Unknown && mayBeUndefined(raw) ? raw.cause : undefined }];
}

/** Lists among the terms are opened by one level. */
function opened(terms: Value[]): Value {
  const start: Listing = { members: [], more: undefined };
  const listing = (term: Value): Listing =>
    ['list', 'tuple', 'range', 'unknown'].includes(typeName(term)) ? listingOf(term) : { ...start, members: [certain(term)] };
  if (terms.some((term) => term instanceof Unknown)) return fromListing(terms.map(listing).reduce(concatListings, start));
  return terms.flatMap((term) => (Array.isArray(touch(term)) ? term : [term])).map(touch);
}

function combined({ dialect }: Context, terms: Value[], rows: (lists: Value[][]) => Value[][]): Value {
  if (terms.length === 0) throw valueError('the lookup needs at least one list');
  return rows(terms.map((term) => (Array.isArray(known(term)) || term instanceof Dict || dialect.native ? itemsOf(term) : [term]))).map(
    (row) => listOf(opened(row)),
  );
}

function subelements([source = null, path, flags = new Dict(), extra]: Value[]): Value {
  if (extra !== undefined || path === undefined || typeof known(path) !== 'string') {
    throw valueError('subelements takes a list, a key and perhaps flags');
  }
  if (source instanceof Dict && (source.get('skipped') ?? false) !== false) return [];
  const skipMissing = toBoolean(known(mappingOf(flags).get('skip_missing') ?? false));
  return (source instanceof Dict ? dictOf(source).values() : listOf(source)).flatMap((element) => {
    const rest = dictOf(element).copy();
    if (known(rest.get('skipped') ?? false) !== false) return [];
    const keys = stringOf(path).split('.');
    let value: Value | undefined = rest;
    for (const key of keys) value = value !== undefined && known(value) instanceof Dict ? mappingOf(value).get(key) : undefined;
    if (value === undefined && skipMissing) return [];
    if (value === undefined) throw valueError(`${brief(element)} has no key ${brief(path)}`);
    const items = listOf(value);
    const without = (dict: Dict, [key = '', ...deeper]: string[]): Dict => {
      const copy = dict.copy();
      if (deeper.length === 0) copy.delete(key);
      return deeper.length === 0 ? copy : copy.set(key, without(mappingOf(copy.get(key) ?? null), deeper));
    };
    const parent = without(rest, keys);
    return items.map((item) => tuple([parent, item]));
  });
}

function sequence(term: string, options: Dict): Value[] {
  const settings = options.copy();
  const short = /^(?:(\w+)-)?(\w+)(?:\/(\w+))?(?::(.+))?$/.exec(term);
  const pairs = short
    ? ['start', 'end', 'stride', 'format'].map((name, at) => [name, short[at + 1]])
    : [...term.matchAll(/([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?/g)].map(([, name, ...values]) => [
        name,
        values.find((one) => one !== undefined) ?? '',
      ]);
  for (const [name = '', value] of pairs) {
    if (!/^(start|end|stride|count|format)$/.test(name)) throw valueError(`sequence has no setting '${name}'`);
    if (value !== undefined) settings.set(name, value);
  }
  const [start = 1, end, stride = 1, count] = ['start', 'end', 'stride', 'count'].map((name) => {
    const value = settings.get(name) ?? null;
    const number = value === null ? undefined : parseInteger(textOf(value), 0);
    if (value !== null && number === undefined) throw valueError(`the ${name} of a sequence must be an int, not ${described(value)}`);
    return number === undefined ? undefined : Number(number);
  });
  if ((end === undefined) === (count === undefined)) throw valueError('a sequence needs either an end or a count');
  if (end !== undefined && (end - start) * stride < 0) throw valueError(`a sequence cannot go from ${start} to ${end} by ${stride}`);
  const length = stride === 0 ? 0 : (count ?? Math.floor(((end ?? 0) - start) / stride) + 1);
  spend(length);
  return Array.from({ length }, (_, at) => percentFormat(textOf(settings.get('format') ?? '%d'), start + at * stride));
}

function hostNames({ resolver }: Context, terms: Value[]): Value {
  const groups = dictOf(resolver.variable('groups') ?? new Dict()).entries();
  const members = new Map(groups.map(([name, hosts]) => [textOf(name), listOf(hosts).map(textOf)]));
  return matchHosts(
    terms
      .flat()
      .flatMap((term) => splitPattern(textOf(term)))
      .join(','),
    members,
  );
}

function dictItems(term: Value): Listing {
  if (term instanceof Unknown) return listingOf(new Unknown(term.cause, { maybeUndefined: mayBeUndefined(term) }));
  if (!(touch(term) instanceof Dict)) throw typeError(`the dict lookup needs a dict, not ${described(term)}`);
  const dict = mappingOf(term);
  return {
    members: dict.entries().map(([key, value]) =>
      certain(
        new Dict([
          ['key', key],
          ['value', value],
        ]),
      ),
    ),
    more: dict.open?.cause,
  };
}

export const builtinLookups = (): Plugins => ({
  vars: lookup('default=none', 'The values of the variables with these names.', (c, terms, fallback) =>
    terms.map((term) => variable(c, term, fallback)),
  ),
  varnames: lookup('', 'The names of the variables that match these regular expressions.', (c, terms) =>
    fromListing({ members: terms.flatMap((term) => namesMatching(c, term)), more: undefined }),
  ),
  dict: lookup('', 'The entries of a dict, each with `key` and `value`.', (_, terms) =>
    fromListing(terms.map(dictItems).reduce(concatListings, { members: [], more: undefined })),
  ),
  items: lookup('', 'The terms, with lists opened by one level.', (_, terms) => opened(terms)),
  list: lookup('', 'The terms as they are.', (_, terms) => terms),
  indexed_items: lookup('', 'Pairs of a position and an item.', (_, terms) => listOf(opened(terms)).map((item, at) => tuple([at, item]))),
  nested: lookup('', 'Every combination of one item from each list.', (c, terms) => combined(c, terms, product)),
  together: lookup('', 'The lists side by side; short ones are filled with null.', (c, terms) =>
    combined(c, terms, (lists) => zip(lists, null)),
  ),
  subelements: lookup('', 'Pairs of a dict and each item of the list under one of its keys.', (_, terms) => subelements(terms)),
  sequence: lookup('', 'Numbers as text, from `start=`, `end=` or `count=`, `stride=` and `format=`.', (c, terms, options) =>
    (terms.length === 0 && mappingOf(options).size > 0 && c.dialect.minor >= 18 ? [''] : terms).flatMap((term) =>
      sequence(textOf(term), dictOf(options)),
    ),
  ),
  inventory_hostnames: lookup('', 'The hosts that an inventory pattern selects.', hostNames),
  config: external('config', "on_missing='error'", "The value of one of Ansible's settings.", false),
  csvfile: external(
    'csvfile',
    "file='ansible.csv', col=1, delimiter='TAB', default=none",
    'A cell from the row of a CSV file that starts with the term.',
    false,
  ),
  env: lookup("default=''", 'An environment variable on the controller.', environment),
  file: external('file', 'lstrip=false, rstrip=true', 'The content of a file on the controller.'),
  fileglob: external('fileglob', '', 'The files on the controller that match a wildcard.', false),
  first_found: external('first_found', 'files=[], paths=[], skip=false', 'The path of the first of these files that exists.', false),
  ini: external(
    'ini',
    "section='global', file='ansible.ini', type='ini', re=false, default=''",
    'A value from an INI or properties file.',
    false,
  ),
  lines: external('lines', '', 'The lines that a command prints on the controller.', false),
  password: external(
    'password',
    'length=20, chars=none, encrypt=none, seed=none',
    'A generated password, kept in a file on the controller.',
  ),
  pipe: external('pipe', '', 'What a command prints on the controller.'),
  random_choice: external('random_choice', '', 'One of the terms, at random.', false),
  template: external('template', 'template_vars={}, convert_data=true', 'A template file, rendered.', false),
  unvault: external('unvault', '', 'The content of a file, decrypted if it is vaulted.'),
  url: external('url', 'split_lines=true, validate_certs=true', 'The content of a URL.', false),
});

export const collectionLookups = (): Plugins => ({
  'community.general.flattened flattened': lookup('', 'The terms, with lists opened at every depth.', (_, terms) =>
    flatten(terms, Infinity, false),
  ),
  'community.general.cartesian cartesian': lookup('', 'Every combination of one item from each list.', (c, terms) =>
    combined(c, terms, product),
  ),
});
