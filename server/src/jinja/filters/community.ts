import { dictFrom, dictOf, flagOf, itemsOf, keyOf, known, listOf, stringOf, textOf } from '../coerce';
import { valueError } from '../errors';
import { plugin, type Plugin, type Plugins } from '../plugin';
import { brief } from '../python';
import { compileRegex } from '../regex';
import { looseParts } from '../tests/version';
import { derive, Unknown } from '../unknown';
import { Dict, type Value } from '../values';
import { jsonQuery } from './json-query';
import { sortedBy } from './sorting';

function keyMatcher(target: Value, mode: Value): (key: Value) => boolean {
  const names = (typeof target === 'string' ? [target] : listOf(target)).map(textOf);
  const matches = (key: string, name: string): boolean => {
    if (mode === 'starts_with') return key.startsWith(name);
    if (mode === 'ends_with') return key.endsWith(name);
    if (mode === 'regex') return compileRegex(name).find(key, 'match') !== undefined;
    if (mode === 'equality' || mode === 'equal') return key === name;
    throw valueError(`there is no matching_parameter ${brief(mode)}`);
  };
  return (key) => names.some((name) => matches(textOf(key), name));
}

function removeKeys(value: Value, matches: (key: Value) => boolean): Value {
  if (Array.isArray(value)) return value.map((item) => removeKeys(item, matches));
  if (value instanceof Unknown && ['list', 'dict', undefined].includes(value.traits.type)) return derive(value, value.traits.type);
  if (!(value instanceof Dict)) return value;
  return new Dict(
    dictOf(value)
      .entries()
      .flatMap(([key, member]) => (matches(key) ? [] : [[key, removeKeys(member, matches)] as const])),
  );
}

function keysOfEach(keeps: boolean, doc: string): Plugin {
  return plugin("target, matching_parameter='equal'", 'list', doc, (_, value, target, mode = 'equal') => {
    const matches = keyMatcher(target, mode);
    return listOf(value).map(
      (item) =>
        new Dict(
          dictOf(item)
            .entries()
            .filter(([key]) => matches(key) === keeps),
        ),
    );
  });
}

function counter(value: Value): Dict {
  const counts = new Dict();
  for (const item of itemsOf(value)) counts.set(keyOf(item), Number(counts.get(item) ?? 0) + 1);
  return counts;
}

export const communityFilters = (): Plugins => ({
  'community.general.json_query json_query': plugin('expr', 'any', 'What a JMESPath query finds in the value.', (_, value, query) =>
    jsonQuery(value, stringOf(query)),
  ),
  'community.general.version_sort': plugin(
    'reverse=false',
    'list',
    'Versions in order, compared part by part.',
    (_, value, reverse = false) => sortedBy(itemsOf(value), (item) => looseParts(stringOf(item)), flagOf(reverse)),
  ),
  'community.general.dict': plugin('', 'dict', 'A list of pairs as a dict.', (_, value) => dictFrom(value)),
  'community.general.dict_kv': plugin(
    'key',
    'dict',
    'A dict that holds the value under this key.',
    (_, value, key) => new Dict([[keyOf(key), value]]),
    { unknowns: true },
  ),
  'community.general.counter': plugin('', 'dict', 'How often each item occurs.', (_, value) => counter(value)),
  'community.general.keep_keys': keysOfEach(true, 'Each dict of a list with only these keys.'),
  'community.general.remove_keys': keysOfEach(false, 'Each dict of a list without these keys.'),
  'ansible.utils.remove_keys': plugin(
    "target, matching_parameter='equality'",
    'any',
    'The value without these keys, at any depth.',
    (_, value, target, mode = 'equality') => removeKeys(known(value), keyMatcher(target, mode)),
  ),
});
