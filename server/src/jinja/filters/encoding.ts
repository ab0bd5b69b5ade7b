import { checkText } from '../budget';
import { dictOf, flagOf, intOf, itemsOf, realOf, stringOf, textOf, whollyKnown } from '../coerce';
import { formatTime, parseTime } from '../datetime';
import { TemplateError, typeError, valueError } from '../errors';
import { parseJson, writeJson } from '../json';
import { crypto } from '../libraries';
import { plugin, type Context, type Plugin, type Plugins } from '../plugin';
import { brief, described, findDeep, repr, typeName } from '../python';
import { Unknown, unmodelled } from '../unknown';
import { Dict, like, OMIT, PyObject, type Value } from '../values';
import { sortedBy } from './sorting';
import { textFilter } from './text';
import { urlDecode, urlDict, urlEncode } from './urls';
import { writeYaml } from './yaml-writer';

function entryOrder(sorted: Value): (dict: Dict) => [Value, Value][] {
  return flagOf(sorted) ? (dict) => sortedBy(dict.entries(), ([key]) => key) : (dict) => dict.entries();
}

function serializable(value: Value): Value {
  const odd = findDeep(whollyKnown(value), (part) => (part instanceof PyObject && part.typeName !== 'date' ? part : undefined));
  if (findDeep(value, (part) => part === OMIT || undefined)) throw unmodelled("'omit' as data");
  if (odd?.typeName === 'datetime') throw unmodelled('a date as data');
  if (odd) throw typeError(`${described(odd)} cannot be written as data`);
  return value;
}

function toJson(value: Value, indent: Value, sorted: Value, options: Dict): string {
  if (typeof indent === 'number') checkText(indent * 1000);
  const [comma, colon] = itemsOf(options.get('separators') ?? [indent === null ? ', ' : ',', ': ']).map(stringOf);
  const margin = indent === null ? undefined : typeof indent === 'string' ? indent : ' '.repeat(Math.max(0, intOf(indent)));
  const ascii = flagOf(options.get('ensure_ascii') ?? true);
  const text = writeJson(serializable(value), { indent: margin, comma, colon, ascii, nonFinite: true, entries: entryOrder(sorted) });
  checkText(text.length);
  return text;
}

function toYaml(value: Value, indent: Value, flow: Value, options: Dict): string {
  const known = ['width', 'sort_keys', 'explicit_start', 'explicit_end', 'allow_unicode'];
  const other = options.keys().find((key) => !known.includes(textOf(key)));
  if (other !== undefined) throw unmodelled(`the YAML option ${textOf(other)}`);
  const spaces = indent !== null && intOf(indent) > 1 && intOf(indent) < 10 ? intOf(indent) : 2;
  const width = realOf(options.get('width') ?? 80);
  const ordered = entryOrder(options.get('sort_keys') ?? true);
  // Keys that cannot be compared keep their order.
  const entries = (dict: Dict): [Value, Value][] => (new Set(dict.keys().map(typeName)).size > 1 ? dict.entries() : ordered(dict));
  const flag = (name: string): boolean => flagOf(options.get(name) ?? false);
  const text = writeYaml(serializable(value), {
    indent: spaces,
    width: width < 0 ? Infinity : width > 2 * spaces ? width : 80,
    flow: flow === null ? null : flagOf(flow),
    explicitStart: flag('explicit_start'),
    explicitEnd: flag('explicit_end'),
    entries,
  });
  checkText(text.length);
  return text;
}

/** Strings that were read from data are never templated. */
function plainData(value: Value): Value {
  if (typeName(value) === 'str' && !(value instanceof Unknown)) return textOf(value);
  if (Array.isArray(value)) return like(value, value.map(plainData));
  return value instanceof Dict && !value.open ? new Dict(value.entries().map(([key, member]) => [key, plainData(member)])) : value;
}

function fromYaml({ resolver }: Context, text: string): Value {
  try {
    return plainData(resolver.options.parseYaml(text));
  } catch (error) {
    throw error instanceof TemplateError || error instanceof Unknown
      ? error
      : valueError(`not YAML: ${error instanceof Error ? error.message : brief(text)}`);
  }
}

function fromYamlAll(context: Context, text: string): Value {
  const [first = '', ...rest] = text.replace(/^\.\.\.\s*$/gm, '').split(/^---(?=\s|$)/m);
  return [...(/^\s*[^#%\s]/m.test(first) ? [first] : []), ...rest].map((document) => fromYaml(context, document));
}

function encodingOf(name: Value): BufferEncoding {
  const simple = stringOf(name).toLowerCase().replace(/[-_]/g, '');
  if (simple === 'utf8' || simple === 'utf16le' || simple === 'latin1') return simple;
  throw unmodelled(`the encoding ${brief(name)}`);
}

function base64Decode(text: string, encoding: Value = 'utf-8', urlSafe: Value = false): string {
  const clean = text.replace(flagOf(urlSafe) ? /[^\w+/=-]/g : /[^A-Za-z\d+/=]/g, '');
  const digits = clean.replace(/=+$/, '').length;
  if (digits % 4 === 1 || clean.length < Math.ceil(digits / 4) * 4) throw valueError(`${brief(text)} is not Base64`);
  const decoded = Buffer.from(clean, 'base64').toString(encodingOf(encoding));
  if (decoded.includes('\ufffd')) throw unmodelled('bytes');
  return decoded;
}

const HASHES = new Map(Object.entries({ blake2b: 'blake2b512', blake2s: 'blake2s256' }));

function digest(text: string, type: string): string {
  const name = HASHES.get(type) ?? type.toLowerCase().replace('_', '-');
  if (!crypto().getHashes().includes(name)) throw valueError(`there is no hash type ${brief(type)}`);
  return crypto().createHash(name).update(text).digest('hex');
}

function hashFilter(type: string, doc: string): Plugin {
  return textFilter('', doc, (text) => digest(text, type));
}

function uuid(text: string, namespace: Value = '361E6D51-FAEC-444A-9079-341386DA8E2E'): string {
  const digits = stringOf(namespace).replace(/^urn:uuid:|[{}-]/g, '');
  if (!/^[\da-f]{32}$/i.test(digits)) throw valueError(`${brief(namespace)} is no UUID`);
  const bytes = crypto().createHash('sha1').update(Buffer.from(digits, 'hex')).update(text).digest();
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x50, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return bytes.toString('hex', 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function strftime(format: string, second: Value = null, utc: Value = false): Value {
  if (!format.includes('%')) return format;
  if (second === null || !flagOf(utc)) {
    return new Unknown({ kind: 'random', text: second === null ? 'the time of the run' : "the controller's time zone" }, { type: 'str' });
  }
  if (Number.isNaN(Number(textOf(second)))) throw valueError(`${brief(second)} is no number of seconds`);
  return formatTime(format, Math.floor(Number(textOf(second))) * 1000);
}

function secret(signature: string, doc: string): Plugin {
  return plugin(signature, 'str', doc, () => new Unknown({ kind: 'vault', text: 'a secret' }, { type: 'str' }));
}

function prettyPrint({ dialect }: Context, value: Value): Value {
  const sorted = (part: Value): Value => {
    if (part instanceof Dict) return new Dict(entryOrder(true)(part).map(([key, member]) => [key, sorted(member)]));
    return Array.isArray(part) ? like(part, part.map(sorted)) : part;
  };
  const text = repr(dialect.native ? whollyKnown(value) : sorted(whollyKnown(value)));
  return text.length <= 80 ? text : unmodelled("the layout of 'pprint'", 'str');
}

const KEEPS_TEXT = { keepsText: true } as const;

export const jinjaEncodingFilters = (): Plugins => ({
  tojson: plugin('indent=none', 'str', 'The value as JSON with sorted keys, safe to put in HTML.', (_, value, indent = null) =>
    toJson(value, indent, true, new Dict()).replace(/[<>&']/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`),
  ),
  pprint: plugin('', 'str', 'The value as Python would print it.', prettyPrint),
  urlencode: plugin('', 'str', 'Text escaped for a URL, or a dict as a query string.', (_, value) => urlEncode(value)),
});

export const encodingFilters = (): Plugins => ({
  to_json: plugin(
    'indent=none, sort_keys=false, **options',
    'str',
    'The value as JSON.',
    (_, value, indent = null, sorted = false, options) => toJson(value, indent, sorted, dictOf(options)),
    KEEPS_TEXT,
  ),
  to_nice_json: plugin(
    'indent=4, sort_keys=true, **options',
    'str',
    'The value as indented JSON with sorted keys.',
    (_, value, indent = 4, sorted = true, options) => toJson(value, indent, sorted, dictOf(options).copy().set('separators', [',', ': '])),
    KEEPS_TEXT,
  ),
  from_json: plugin('**options', 'any', 'The value that a JSON text holds.', (_, value) => parseJson(stringOf(value))),
  to_yaml: plugin(
    'indent=2, default_flow_style=none, **options',
    'str',
    'The value as YAML, with the innermost lists and dicts in brackets.',
    (_, value, indent = 2, flow = null, options) => toYaml(value, indent, flow, dictOf(options)),
    KEEPS_TEXT,
  ),
  to_nice_yaml: plugin(
    'indent=4, default_flow_style=false, **options',
    'str',
    'The value as YAML in block style.',
    (_, value, indent = 4, flow = false, options) => toYaml(value, indent, flow, dictOf(options)),
    KEEPS_TEXT,
  ),
  from_yaml: plugin(
    '',
    'any',
    'The value that a YAML text holds.',
    (c, value) => (typeof value === 'string' ? fromYaml(c, value) : value),
    { markers: 'old' },
  ),
  from_yaml_all: plugin('', 'any', 'The list of the documents in a YAML text.', (c, value) =>
    typeof value === 'string' ? fromYamlAll(c, value) : value === null && c.dialect.native ? [] : value,
  ),
  b64encode: textFilter("encoding='utf-8', urlsafe=false", 'The text in Base64.', (text, encoding = 'utf-8', urlSafe = false) => {
    const encoded = Buffer.from(text, encodingOf(encoding)).toString('base64');
    checkText(encoded.length);
    return flagOf(urlSafe) ? encoded.replaceAll('+', '-').replaceAll('/', '_') : encoded;
  }),
  b64decode: textFilter("encoding='utf-8', urlsafe=false", 'The text that a Base64 text holds.', base64Decode),
  hash: textFilter("hashtype='sha1'", "The text's hash in hexadecimal.", (text, type = 'sha1') => digest(text, stringOf(type))),
  md5: hashFilter('md5', "The text's MD5 hash in hexadecimal."),
  'sha1 checksum': hashFilter('sha1', "The text's SHA-1 hash in hexadecimal."),
  to_uuid: textFilter('namespace=ANSIBLE', 'A UUID that is always the same for the same text.', uuid),
  password_hash: secret("hashtype='sha512', salt=none, salt_size=none, rounds=none, ident=none", 'The password hashed for `/etc/shadow`.'),
  vault: secret("secret, salt=none, vault_id='filter_default', wrap_object=false", 'The text encrypted with a vault password.'),
  unvault: secret("secret, vault_id='filter_default'", 'The text decrypted with a vault password.'),
  urldecode: textFilter('', 'The text with URL escapes undone.', urlDecode),
  urlsplit: plugin("query=''", 'any', 'The parts of a URL as a dict, or the one part named.', (_, value, part = '') => {
    const result = part === '' ? urlDict(stringOf(value)) : urlDict(stringOf(value)).get(part);
    if (result === undefined) throw valueError(`a URL has no part ${brief(part)}`);
    return result;
  }),
  to_datetime: plugin(
    "format='%Y-%m-%d %H:%M:%S'",
    'any',
    'The date and time that a text holds.',
    (_, value, format = '%Y-%m-%d %H:%M:%S') => parseTime(stringOf(value), stringOf(format)),
  ),
  strftime: plugin('second=none, utc=false', 'str', 'A time, or the current one, in this format.', (_, value, second, utc) =>
    strftime(stringOf(value), second, utc),
  ),
});
