import { checkText } from '../budget';
import { dictOf, flagOf, intOf, listOf, optionalInt, stringOf, textOf } from '../coerce';
import { valueError } from '../errors';
import { percentFormat } from '../format';
import { capitalize, center, replace, split, splitLines, strip } from '../methods/strings';
import { plugin, type Plugin, type Plugins } from '../plugin';
import { brief } from '../python';
import { Unknown, unmodelled } from '../unknown';
import { tuple, Undefined, type Dict, type Value } from '../values';

/** A filter from text to text. Any value is turned into text first. */
export function textFilter(signature: string, doc: string, run: (text: string, ...args: Value[]) => string): Plugin {
  return plugin(signature, 'str', doc, (_, value, ...args) => run(textOf(value), ...args));
}

function indent(text: string, width: Value = 4, first: Value = false, blank: Value = false): string {
  const lines = splitLines(`${text}\n`);
  if (typeof width !== 'string') checkText(intOf(width));
  const margin = typeof width === 'string' ? width : ' '.repeat(Math.max(0, intOf(width)));
  checkText(lines.length * margin.length);
  return lines.map((line, at) => ((at === 0 ? flagOf(first) : line !== '' || flagOf(blank)) ? margin + line : line)).join('\n');
}

function truncate(text: string, length: Value = 255, killWords: Value = false, end: Value = '...', leeway: Value = null): string {
  const [most, ending, characters] = [intOf(length), stringOf(end), [...text]];
  if (most < ending.length) throw valueError(`cannot truncate to ${most} characters and end with ${brief(ending)}`);
  if (characters.length <= most + (optionalInt(leeway) ?? 5)) return text;
  const kept = characters.slice(0, most - ending.length).join('');
  return (flagOf(killWords) || !kept.includes(' ') ? kept : kept.slice(0, kept.lastIndexOf(' '))) + ending;
}

function wrapLine(line: string, width: number, breakLong: boolean, atHyphens: boolean): string[] {
  const chunks = line
    .split(atHyphens ? /(\s+)|(?<=\p{L}{2}-)(?=\p{L}-?\p{L})/u : /(\s+)/)
    .filter((chunk) => chunk)
    .reverse();
  const lines: string[] = [];
  while (chunks.length > 0) {
    if (lines.length > 0 && chunks.at(-1)?.trim() === '') chunks.pop();
    let current = '';
    while (chunks.length > 0 && current.length + (chunks.at(-1)?.length ?? 0) <= width) current += chunks.pop();
    const next = chunks.at(-1) ?? '';
    if (next.length > width && breakLong) {
      chunks[chunks.length - 1] = next.slice(width - current.length);
      current += next.slice(0, width - current.length);
    } else if (next.length > width && current === '') current += chunks.pop();
    if (current.trim() !== '') lines.push(current.trimEnd());
  }
  return lines;
}

function wordWrap(text: string, width: Value = 79, breakLong: Value = true, separator: Value = null, atHyphens: Value = true): string {
  if (intOf(width) <= 0) throw valueError('the width must be more than 0');
  const between = separator === null ? '\n' : stringOf(separator);
  return splitLines(text)
    .map((line) => wrapLine(line, intOf(width), flagOf(breakLong), flagOf(atHyphens)).join(between))
    .join(between);
}

const ENTITIES = new Map(Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' }));
const NAMED = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\xa0' }));

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (char) => ENTITIES.get(char) ?? char);
}

function stripTags(text: string): string {
  const plain = text
    .replace(/<!--[^]*?-->|<[^<>]*>/g, '')
    .trim()
    .replace(/\s+/g, ' ');
  return plain.replace(/&(?:#(\d{1,5})|(\w+));/g, (whole, code?: string, name = '') => {
    const char = code ? String.fromCodePoint(Number(code)) : NAMED.get(name as string);
    if (char === undefined) throw unmodelled(`the HTML entity ${whole}`);
    return char;
  });
}

const COMMENT_STYLES = new Map<Value, readonly [string, string, string]>([
  ['plain', ['', '# ', '']],
  ['erlang', ['', '% ', '']],
  ['c', ['', '// ', '']],
  ['cblock', ['/*', ' * ', ' */']],
  ['xml', ['<!--', ' - ', '-->']],
]);

function comment(text: string, style: Value, options: Dict): string {
  const marks = COMMENT_STYLES.get(style);
  if (!marks) throw valueError(`there is no comment style ${brief(style)}`);
  const option = (name: string, fallback: string): string => textOf(options.get(name) ?? fallback);
  const [newline, decoration] = [option('newline', '\n'), option('decoration', marks[1])];
  const border = (name: string): string[] => {
    const count = intOf(options.get(`${name}_count`) ?? 1);
    checkText(count * 10);
    return Array.from({ length: count }, () => option(name, decoration.trimEnd()));
  };
  const lines = text.split(newline).map((line, at, all) => (line === '' && at < all.length - 1 ? decoration.trimEnd() : decoration + line));
  const above = [option('beginning', marks[0]), ...border('prefix')]
    .filter((line) => line !== '')
    .map((line) => (line === newline ? '' : line));
  return [...above, ...lines, ...border('postfix'), ...[option('end', marks[2])].filter((line) => line !== '')].join(newline);
}

function shellQuote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`;
}

function string(value: Value): Value {
  if (!(value instanceof Unknown)) return textOf(value);
  if (value.traits.type === 'str') return value;
  throw value;
}

export const jinjaTextFilters = (): Plugins => ({
  string: plugin('', 'str', 'The value as text.', (_, value) => string(value), { keepsText: true, unknowns: true }),
  lower: textFilter('', 'The text in lower case.', (text) => text.toLowerCase()),
  upper: textFilter('', 'The text in upper case.', (text) => text.toUpperCase()),
  capitalize: textFilter('', 'The first character in upper case, and the rest in lower case.', capitalize),
  title: textFilter('', 'Each word capitalised.', (text) => text.replace(/[^-\s({[<]+/g, capitalize)),
  trim: textFilter('chars=none', 'The text without white space, or these characters, at either end.', (text, chars = null) =>
    strip(text, chars, true, true),
  ),
  replace: textFilter('old, new, count=none', 'The text with each `old` replaced by `new`.', (text, old, next, count = null) =>
    replace(text, textOf(old), textOf(next), optionalInt(count) ?? -1),
  ),
  center: textFilter('width=80', 'The text centred in spaces.', (text, width = 80) => center(text, intOf(width))),
  indent: plugin('width=4, first=false, blank=false', 'str', 'Each line but the first indented.', (_, value, ...args) =>
    indent(stringOf(value), ...args),
  ),
  truncate: plugin(
    "length=255, killwords=false, end='...', leeway=none",
    'str',
    'The text cut to a length, at a space unless `killwords`.',
    (_, value, ...args) => truncate(stringOf(value), ...args),
  ),
  wordwrap: plugin(
    'width=79, break_long_words=true, wrapstring=none, break_on_hyphens=true',
    'str',
    'The text broken into lines of at most this width.',
    (_, value, ...args) => wordWrap(stringOf(value), ...args),
  ),
  wordcount: plugin('', 'int', 'The number of words.', (_, value) => textOf(value).match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
  format: textFilter('*args, **named', "Fills the text's `%s` and `%(name)s` fields.", (text, args, named) => {
    if (listOf(args).length > 0 && dictOf(named).size > 0) throw valueError('format takes arguments with names or without, not both');
    return percentFormat(text, dictOf(named).size > 0 ? named : tuple(listOf(args)));
  }),
  'escape e forceescape': textFilter('', 'The text with `&`, `<`, `>` and quotes written as HTML entities.', escapeHtml),
  safe: textFilter('', 'Marks text as safe HTML, which changes nothing in Ansible.', (text) => text),
  striptags: textFilter('', 'The text without HTML tags, and with single spaces.', stripTags),
  urlize: plugin('*args, **options', 'str', 'The text with its URLs turned into HTML links.', () =>
    unmodelled("the filter 'urlize'", 'str'),
  ),
  xmlattr: plugin('autospace=true', 'str', 'A dict as XML attributes.', (_, value, space = true) => {
    const pairs = dictOf(value)
      .entries()
      .filter(([, member]) => member !== null && !(member instanceof Undefined));
    const text = pairs.map(([key, member]) => `${escapeHtml(textOf(key))}="${escapeHtml(textOf(member))}"`).join(' ');
    return text && flagOf(space) ? ` ${text}` : text;
  }),
});

export const textFilters = (): Plugins => ({
  split: plugin(
    'sep=none, maxsplit=-1',
    'list',
    'The parts of the text between separators, or between white space.',
    (_, value, separator = null, most = -1) => split(stringOf(value), separator, intOf(most)),
  ),
  quote: plugin('', 'str', 'The text quoted as one word for a POSIX shell.', (_, value) => shellQuote(value === null ? '' : textOf(value))),
  comment: plugin(
    "style='plain', **options",
    'str',
    'The text as a comment: `plain`, `c`, `cblock`, `erlang` or `xml`.',
    (_, value, style = 'plain', options) => comment(stringOf(value), style, dictOf(options)),
  ),
});
