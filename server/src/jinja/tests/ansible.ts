import { Float } from '../../base/scalars';
import { orElse } from '../access';
import { flagOf, keyOf, listOf, mappingOf, stringOf, textOf } from '../coerce';
import { contains } from '../compare';
import { typeError, valueError } from '../errors';
import { onController } from '../filters/paths';
import { regexOf } from '../filters/regex';
import { splitUrl } from '../filters/urls';
import type { PathKind } from '../options';
import { listingHolds, listingOf, some } from '../partial';
import { plugin, type Plugin, type Plugins } from '../plugin';
import { brief, described, not, toBoolean, truthy, type Truth } from '../python';
import type { Anchoring } from '../regex';
import { Unknown } from '../unknown';
import { Dict, type Value } from '../values';
import { test } from './jinja';
import { compareVersions } from './version';

/** The truth of a key of a task's result, or `absent` if it has none. */
function flag(result: Value, key: string, absent: Truth = false): Truth {
  if (!(result instanceof Dict)) throw typeError(`expected a task's result, not ${described(result)}`);
  const value = result.get(key);
  return value === undefined ? absent : truthy(value instanceof Unknown ? orElse(value, absent) : value);
}

function resultTest(doc: string, run: (result: Value) => Truth): Plugin {
  return plugin('', 'bool', doc, (_, result) => run(result), { markers: 'old' });
}

function changed(result: Value): Truth {
  const results = result instanceof Dict && !result.has('changed') ? result.get('results') : undefined;
  if (results instanceof Unknown) throw results;
  if (Array.isArray(results) && results.length === 0) throw valueError("a result without 'changed' has no results");
  return flag(
    result,
    'changed',
    Array.isArray(results) && results[0] instanceof Dict && some(listingOf(results), (one) => flag(one, 'changed')),
  );
}

function regexTest(anchoring: Anchoring, doc: string): Plugin {
  return test(
    "pattern='', ignorecase=false, multiline=false",
    doc,
    (_, value, pattern = '', ignoreCase, multiline) => regexOf(pattern, ignoreCase, multiline).find(textOf(value), anchoring) !== undefined,
  );
}

function isSubset(part: Value, whole: Value): Truth {
  const [items, all] = [listingOf(part), listingOf(whole)];
  for (const { value, doubt } of [...items.members, ...all.members]) if (!doubt && !(value instanceof Unknown)) keyOf(value);
  return not(some(items, (item) => not(listingHolds(all, item))));
}

function isTruthy(value: Value, convert: Value = false): Truth {
  if (!flagOf(convert)) return truthy(value);
  if (value instanceof Unknown) throw value;
  return toBoolean(value) ?? truthy(value);
}

function fileTest(doc: string): Plugin {
  return test('*other', `${doc}, on the controller.`, () => onController('the files', 'bool'));
}

function pathTest(doc: string, ...kinds: PathKind[]): Plugin {
  return test('', `${doc}, on the controller.`, ({ resolver }, path) => {
    resolver.markVolatile();
    const kind = typeof path === 'string' ? resolver.options.pathKind?.(path) : undefined;
    return kind ? kinds.includes(kind) : onController('the files', 'bool');
  });
}

function isUri(value: Value, schemes: Value): boolean {
  if (typeof value !== 'string') return false;
  const { scheme } = splitUrl(value);
  return schemes === null || listOf(schemes).includes(scheme);
}

/** As the conditions of a package map mostly are. */
const isBooleans = (value: Value): value is boolean[] =>
  Array.isArray(value) && value.length < 10 && value.every((item) => typeof item === 'boolean');

const SEES_UNKNOWNS = { unknowns: true } as const;

export const ansibleTests = (): Plugins => ({
  'failed failure': resultTest('Whether the task failed.', (result) => flag(result, 'failed')),
  'succeeded success successful': resultTest('Whether the task did not fail; a skipped one counts.', (result) =>
    not(flag(result, 'failed')),
  ),
  'changed change': resultTest('Whether the task changed something.', changed),
  'skipped skip': resultTest('Whether the task was skipped.', (result) => flag(result, 'skipped')),
  unreachable: resultTest('Whether the host could not be reached.', (result) => flag(result, 'unreachable')),
  reachable: resultTest('Whether the host could be reached.', (result) => not(flag(result, 'unreachable'))),
  started: resultTest('Whether the async task has started.', (result) => flag(result, 'started', true)),
  finished: resultTest('Whether the async task has finished.', (result) => flag(result, 'finished', true)),
  timedout: {
    ...resultTest(
      'Whether the task ran out of time.',
      (result) => flagOf(flag(result, 'timedout')) && flag(mappingOf(result).get('timedout') ?? null, 'period'),
    ),
    since: 18,
  },
  match: regexTest('match', 'Whether a regular expression matches at the start of the text.'),
  search: regexTest('search', 'Whether a regular expression matches anywhere in the text.'),
  regex: test(
    "pattern='', ignorecase=false, multiline=false, match_type='search'",
    'Whether a regular expression matches: `search`, `match` or `fullmatch`.',
    (_, value, pattern = '', ignoreCase, multiline, type = 'search') => {
      if (type !== 'search' && type !== 'match' && type !== 'fullmatch') throw valueError(`there is no match type ${brief(type)}`);
      return regexOf(pattern, ignoreCase, multiline).find(textOf(value), type) !== undefined;
    },
  ),
  'version version_compare': test(
    "version, operator='eq', strict=none, version_type=none",
    'Compares two versions part by part, so that 9.10 comes after 9.4.',
    compareVersions,
  ),
  any: plugin('', 'bool', 'Whether any item is truthy.', (_, value) => some(listingOf(value), truthy), SEES_UNKNOWNS),
  all: plugin(
    '',
    'bool',
    'Whether every item is truthy; an empty list passes.',
    (_, value) => (isBooleans(value) ? !value.includes(false) : not(some(listingOf(value), (item) => not(truthy(item))))),
    SEES_UNKNOWNS,
  ),
  truthy: plugin(
    'convert_bool=false',
    'bool',
    'Whether the value counts as true in Python.',
    (_, value, convert) => isTruthy(value, convert),
    SEES_UNKNOWNS,
  ),
  falsy: plugin(
    'convert_bool=false',
    'bool',
    'Whether the value counts as false in Python.',
    (_, value, convert) => not(isTruthy(value, convert)),
    SEES_UNKNOWNS,
  ),
  contains: plugin(
    'value',
    'bool',
    'Whether the list, dict or text holds the value.',
    (_, value, item) => contains(value, item),
    SEES_UNKNOWNS,
  ),
  'subset issubset': plugin(
    'other',
    'bool',
    'Whether every item is in the other list.',
    (_, value, other) => isSubset(value, other),
    SEES_UNKNOWNS,
  ),
  'superset issuperset': plugin(
    'other',
    'bool',
    'Whether it holds every item of the other list.',
    (_, value, other) => isSubset(other, value),
    SEES_UNKNOWNS,
  ),
  'nan isnan': test(
    '',
    'Whether the value is the float "not a number".',
    (_, value) => value instanceof Float && Number.isNaN(value.value),
  ),
  'abs is_abs': test('', 'Whether the path is absolute.', (_, value) => stringOf(value).startsWith('/')),
  'directory is_dir': pathTest('Whether the path is a folder', 'directory'),
  'file is_file': pathTest('Whether the path is a file', 'file'),
  'link is_link': fileTest('Whether the path is a symbolic link'),
  exists: pathTest('Whether the path exists', 'file', 'directory'),
  link_exists: fileTest('Whether the path exists, if only as a broken link'),
  'mount is_mount': fileTest('Whether the path is a mount point'),
  'same_file is_same_file': fileTest('Whether two paths lead to one file'),
  vaulted_file: { ...fileTest('Whether the file is encrypted with a vault'), since: 18 },
  vault_encrypted: plugin('', 'bool', 'Whether the value is encrypted with a vault.', () => false, { markers: 'old' }),
  uri: test('schemes=none', 'Whether the text is a URI.', (_, value, schemes = null) => isUri(value, schemes)),
  url: test(
    'schemes=none',
    'Whether the text is a URL with a host.',
    (_, value, schemes = null) =>
      isUri(value, schemes) && (splitUrl(stringOf(value)).netloc !== '' || splitUrl(stringOf(value)).scheme === 'file'),
  ),
  urn: test('', 'Whether the text is a URN.', (_, value) => isUri(value, ['urn'])),
});
