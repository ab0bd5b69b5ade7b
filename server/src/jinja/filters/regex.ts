import { flagOf, intOf, listOf, mappingOf, stringOf, textOf } from '../coerce';
import { typeError, valueError } from '../errors';
import { plugin, type Context, type Plugins } from '../plugin';
import { brief } from '../python';
import { compileRegex, type Regex } from '../regex';
import { tuple, type Value } from '../values';

const SPECIAL_CHARACTERS = new Map<Value, RegExp>([
  ['python', /[()[\]{}?*+\-|^$\\.&~# \t\n\r\v\f]/g],
  ['posix_basic', /[\].[^$*\\]/g],
  ['posix_extended', /[\].[^$*\\+?(){}|]/g],
]);

function escape({ dialect }: Context, text: Value, type: Value = 'python'): Value {
  const special = type === 'posix_extended' && dialect.minor < 22 ? undefined : SPECIAL_CHARACTERS.get(type);
  if (!special) throw valueError(`re_type cannot be ${brief(type)}`);
  return textOf(text).replace(special, '\\$&');
}

export function regexOf(pattern: Value, ignoreCase: Value = false, multiline: Value = false): Regex {
  return compileRegex(stringOf(pattern), (flagOf(ignoreCase) ? 'i' : '') + (flagOf(multiline) ? 'm' : ''));
}

function replace(
  { dialect }: Context,
  value: Value,
  pattern: Value = '',
  replacement: Value = '',
  ...options: (Value | undefined)[]
): Value {
  const [ignoreCase, multiline, most, required] = options;
  if ((most !== undefined || required !== undefined) && dialect.minor < 17) {
    throw typeError('regex_replace takes a count only from ansible-core 2.17 on');
  }
  const { text, count } = regexOf(pattern, ignoreCase, multiline).replace(
    textOf(value),
    stringOf(replacement),
    intOf(most ?? 0) || Infinity,
  );
  if (required && count !== intOf(required)) {
    throw valueError(`${brief(pattern)} should match ${brief(required)} times, and matches ${count} times`);
  }
  return text;
}

function search(_: Context, value: Value, pattern: Value, references: Value, named: Value): Value {
  const options = mappingOf(named);
  const names = listOf(references).map((reference) => {
    const [, name, number] = /^\\(?:g<(\S+)>|(\d+))/.exec(stringOf(reference)) ?? [];
    if ((name ?? number) === undefined) throw valueError(`${brief(reference)} names no group: write \\1 or \\g<name>`);
    return name ?? number ?? '';
  });
  const regex = regexOf(pattern, options.get('ignorecase'), options.get('multiline'));
  const groups = regex.find(textOf(value))?.groups;
  if (!groups) return null;
  return names.length === 0 ? (groups[0] ?? '') : names.map((name) => groups[regex.groupNumber(name)] ?? null);
}

function findAll(_: Context, value: Value, pattern: Value, multiline?: Value, ignoreCase?: Value): Value {
  return regexOf(pattern, ignoreCase, multiline)
    .findAll(textOf(value))
    .map(({ groups }) => (groups.length <= 2 ? (groups.at(-1) ?? '') : tuple(groups.slice(1).map((group) => group ?? ''))));
}

export const regexFilters = (): Plugins => ({
  regex_replace: plugin(
    "pattern='', replacement='', ignorecase=false, multiline=false, count=0, mandatory_count=0",
    'str',
    'The text with each match replaced; `\\1` and `\\g<name>` stand for groups.',
    replace,
  ),
  regex_search: plugin(
    'regex, *groups, **options',
    'any',
    'The first match, or the list of the groups named; null if nothing matches.',
    search,
  ),
  regex_findall: plugin('regex, multiline=false, ignorecase=false', 'list', 'Every match, or its groups if the pattern has any.', findAll),
  regex_escape: plugin("re_type='python'", 'str', 'The text with the special characters of a regular expression escaped.', escape),
});
