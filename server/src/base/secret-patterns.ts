import type { Span } from './source';

// What looks like a secret: by its name, or by its place in a text.

/** A quick test: no name or text without a match holds a secret. */
export const SECRET_HINT = /pass|pw|psk|secret|token|cred|key|auth|bearer|:\/\/[^\s/]*@|curl|gh[pous]_|github_pat_|glpat-|xox/i;

const KEYS =
  'api|private|priv|secret|access|activation|licen[cs]e|encrypt(ion)?|signing|auth|admin|master|app|(pre)?shared|session|certificate|gossip';
const SECRET_ENDING = new RegExp(
  '(password|passwd|passphrase|secret)s?$|(^|_)(tokens?|credentials?|creds|psk|pwd?|pass|authorization|masterauth|secret_key_base)$|' +
    `(^|_)((require|store|key|root|admin|user|db|ssh|bind)(pass|pwd?)|(api|auth|access)token|(${KEYS})_?key)$`,
);
/** Settings about secrets, and other uses of these words. */
const OTHER_MEANING =
  /(^|_)((update|no|use|ask|allow|generate|change)_?pass(word|wd)?|(proxy|fastcgi|uwsgi|scgi|grpc|memcached)_pass|(ht|ch)passwd|(server|num|max)_tokens)$/;
const WITH_QUALIFIER = /(^|_)(password|passwd|passphrase|secret|token)_([a-z\d]+)$/;
/** As a last word, these say something about a secret, and are not the secret. */
const ATTRIBUTE = new RegExp(
  '^(file(name)?|path|dir(ectory)?|folder|name(space)?|length|len|size|type|kind|format|policy|mode|method|algo(rithm)?|encryption|scheme|' +
    'auth(entication)?|enabled?|required?|lock|expir[a-z]*|age|ttl|timeout|lifetime|ur[il]|endpoint|host|port|user(name)?|owner|group|id|' +
    'version|provider|backend|engine|store|manager|command|cmd|script|prompt|regex|chars|complexity|history|state|source|src|dest|ref|' +
    'field|header|attribute|query|check|reset|result|stat|status|login|update|template|packages?|service|modules?|rules?|options?|config|perm(ission)?|changed|webhook)s?$',
);

/** `db_password`, `apiToken`, `X-Api-Key` and `password_prod`, but not `password_file` or `proxy_pass`. */
export function isSecretName(name: string): boolean {
  if (name.length > 100 || !SECRET_HINT.test(name) || /[\s/]{2}|^\/| .* /.test(name)) return false;
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/_?\d*$/, '');
  if (SECRET_ENDING.test(words)) return !OTHER_MEANING.test(words);
  const qualifier = WITH_QUALIFIER.exec(words)?.[3];
  return qualifier !== undefined && !ATTRIBUTE.test(qualifier);
}

/** Keys that name the setting which a `value` beside them holds, as in `ini_file`, `debconf` and what `dict2items` gives. */
export const NAMING_KEYS: readonly string[] = ['name', 'key', 'option', 'question', 'vtype'];

/** False for a switch, a small number or the path of a key file, which are often found under a secret's name. */
export function mayBeSecret(text: string): boolean {
  return !/^(|y(es)?|no?|true|false|on|off|none|null|~|[*!x]|-?\d{1,3}|[~.]{0,2}\/[a-z\d_./-]+)$/.test(
    text.trim().replace(/^([A-Za-z]+),?$/, (_, word: string) => word.toLowerCase()),
  );
}

const VALUE = String.raw`"[^"\n]*"|'[^'\n]*'|[^\s"'\x60&;]+`;
const ASSIGNMENT = new RegExp(String.raw`(?<![\w.-])([\w.-]+)["']?([ \t]*(?::|=>?)[ \t]*)(?=(${VALUE}))`, 'dg');
const FLAG = new RegExp(String.raw`(?<![\w-])--([\w-]+) +(?!-)(?=(${VALUE}))`, 'dg');
/** The first group of each is the secret. */
const CREDENTIALS = [
  /:\/\/[^\s/:@"'`]*:([^\s/"'`]{1,500})@/dg,
  /https?:\/\/([^\s/:@"'`]{12,500})@/dg,
  /authorization["']?[ \t]*[:=]?[ \t]*["']?(?:basic|bearer|token|apikey) +([^\s"'`]+)/dgi,
  /\bBearer +(?=[\w.~+/=-]*[\d_])([\w.~+/=-]{8,})/dg,
  /\bcurl\b[^\n]{0,500}? (?:-u|--user)[ =]?["']?[^\s:]+:([^\s"'`]+)/dg,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----\s+([\w+/=:,\s][^]{0,20000}?)\s*(?:-----END|$)/dg,
  /\b((?:gh[pous]_|github_pat_|glpat-|xox[abpr]-)[\w-]{10,})/dg,
];
/** A reference to a value, a hidden one, or YAML's own marks. */
const NO_LITERAL = /^(\{|\[|\u2039|<|%|\$[{(A-Za-z_]|[|>][+-]?$|=|!(vault|unsafe)$)|\{\{/;

/** Where a text gives credentials away: in a URL, an Authorization header, `--password X`, `token=X`, a line `password: X`, a private key. */
export function credentialsIn(text: string): Span[] {
  if (!SECRET_HINT.test(text)) return [];
  const spans: Span[] = [];
  const add = ([from, to]: readonly [number, number] = [0, 0]): void => {
    const quote = /["']/.test(text.charAt(from)) ? 1 : 0;
    const value = text.slice(from + quote, to - quote);
    if (!NO_LITERAL.test(value) && mayBeSecret(value)) spans.push({ start: from + quote, end: to - quote });
  };
  for (const pattern of CREDENTIALS) for (const match of text.matchAll(pattern)) add(match.indices?.[1]);
  for (const match of text.matchAll(FLAG)) if (isSecretName(match[1] ?? '')) add(match.indices?.[2]);
  for (const match of text.matchAll(ASSIGNMENT)) {
    const [, name = '', sign, value = ''] = match;
    // `passwd: files` is a line of nsswitch.conf.
    if (!isSecretName(name) || (name === 'passwd' && !sign?.includes('='))) continue;
    const place = match.indices?.[3];
    // In prose, more words follow.
    const isWhole = sign === '=' || /^["']/.test(value) || /^(["'`;]|[ \t]*(#|\r?\n|$))/.test(text.substr(place?.[1] ?? 0, 80));
    if (isWhole) add(place);
  }
  return spans;
}
