/** Reads the settings out of the configuration files of programs. */
import type { Line } from '../../plan/query/files';

export interface Statement {
  /** The keys to look for in the program's table: the setting's own, then `SETTING=VALUE` for each value. */
  readonly keys: readonly { readonly key: string; readonly written: string }[];
  readonly line: Line;
}

export type Parser = (lines: readonly Line[]) => Statement[];

type Value = string | readonly [key: string, written: string];

/** `valuesUnder` is the setting whose values these are too. */
function statement(line: Line, written: string, key: string, values: readonly Value[] = [], valuesUnder = key): Statement {
  const ofValues = values.map((value) => {
    const [normal, shown] = typeof value === 'string' ? [value.toLowerCase(), value] : value;
    return { key: `${valuesUnder}=${normal}`, written: `${written} ${shown}` };
  });
  return { line, keys: [{ key, written }, ...ofValues] };
}

/** For a format with one setting a line. */
function byLine(pattern: RegExp, read: (line: Line, name: string, rest: string) => Statement | undefined): Parser {
  return (lines) =>
    lines.flatMap((line, index) => {
      const [, name, rest = ''] = (/\\\r?\n$/.test(lines[index - 1]?.text ?? '') ? undefined : pattern.exec(line.text)) ?? [];
      return (name === undefined ? undefined : read(line, name, rest.trim())) ?? [];
    });
}

const wordsOf = (text: string): string[] => text.replace(/(^|\s)#.*/, '').match(/[^\s,"']+/g) ?? [];

const KEY_TYPE_LISTS = /^(pubkey|hostbased)(accepted)?(keytypes|algorithms)$|^casignaturealgorithms$/;

const opensshLines = byLine(/^\s*(\w+)[\s=](.*)/, (line, name, rest) => {
  const key = name.toLowerCase();
  // It does not check the names in a list of those to remove.
  const values = /^[\s="]*-/.test(rest) ? [] : wordsOf(rest.replace(/^[\s="]*[+^]?/, ''));
  return statement(line, name, key, values, KEY_TYPE_LISTS.test(key) ? 'hostkeyalgorithms' : key);
});

export const openssh: Parser = (lines) => {
  const statements = opensshLines(lines);
  const isLenient = statements.some(({ keys }) => keys[0]?.key === 'ignoreunknown');
  return isLenient ? statements.map(({ line, keys }) => ({ line, keys: keys.slice(1) })) : statements;
};

export const chrony = byLine(/^\s*(\w+)(.*)/, (line, name, rest) =>
  /^(server|pool|peer)$/i.test(name) ? statement(line, name, 'server', wordsOf(rest).slice(1)) : statement(line, name, name.toLowerCase()),
);

export const sudoers = byLine(/^\s*([^\s#]+)(.*)/, (line, first, rest) => {
  if (first.startsWith('@include')) return statement(line, first, first);
  if (/^Defaults\b/.test(first)) {
    // A list of users or hosts may have spaces after its commas.
    const settings = (first.endsWith(',') ? rest.replace(/^(\S+,\s*)*\S+/, '') : rest).replace(/"[^"]*"?|#.*/g, '');
    const names = settings.split(',').flatMap((setting) => /^\s*!*\s*(\w+)/.exec(setting)?.[1] ?? []);
    return { line, keys: names.map((key) => ({ key, written: `Defaults ${key}` })) };
  }
  const commands = rest.replace(/\s#.*/, '').split(/(?<!\\),/);
  const wildcard = commands.flatMap(
    (command) => /(?:\/\S+|sudoedit)\s+(?:\S+\s+)*?(\S*[*?]\S*)\s/.exec(`${command.trim().replace(/\s\*$/, '')} `)?.[1] ?? [],
  );
  return { line, keys: wildcard.slice(0, 1).map(() => ({ key: 'command=wildcard', written: '*' })) };
});

/** A format whose statements end in `;` or a block in braces. */
interface BracedSyntax {
  readonly token: RegExp;
  readonly comment: RegExp;
  /** Blocks whose lines are data or another language. */
  readonly dataBlocks: RegExp;
  /** How a token starts that goes on in the next line. Empty for any other. */
  openerOf(token: string): string;
}

interface Braced {
  readonly line: Line;
  readonly name: string;
  readonly values: readonly string[];
  readonly hasBlock: boolean;
}

function bracedIn(lines: readonly Line[], syntax: BracedSyntax): Braced[] {
  const found: Braced[] = [];
  let [words, first]: [string[], Line | undefined] = [[], undefined];
  let dataDepth = 0;
  let opener = '';
  for (const line of lines) {
    for (const [token] of (opener + line.text).matchAll(syntax.token)) {
      opener = syntax.openerOf(token);
      if (syntax.comment.test(token) || (words.length === 0 && token.startsWith('‹'))) continue;
      if (token !== ';' && token !== '{' && token !== '}') {
        if (words.push(token) === 1) first = line;
        continue;
      }
      const [name, ...values] = words;
      if (name !== undefined && first && dataDepth === 0 && token !== '}')
        found.push({ line: first, name, values, hasBlock: token === '{' });
      if (token === '{' && (dataDepth > 0 || syntax.dataBlocks.test(name ?? ''))) dataDepth++;
      if (token === '}' && dataDepth > 0) dataDepth--;
      words = [];
    }
  }
  return found;
}

const NGINX: BracedSyntax = {
  token: /#.*|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|[;{}]|(?:\u2039[^\u203a]*\u203a|\$\{\w+\}|[^\s;{}])+/gs,
  comment: /^#/,
  dataBlocks: /^(map|types|geo|geoip2|split_clients|charset_map|match)$|_lua_block$/,
  openerOf: (token) => (/^["']/.test(token) && token.endsWith('\n') ? token.charAt(0) : ''),
};

export const nginx: Parser = (lines) => bracedIn(lines, NGINX).map(({ line, name, values }) => statement(line, name, name, values));

const BIND: BracedSyntax = {
  token: /\/\*.*?(?:\*\/|$)|(?:#|\/\/).*|"[^"]*"?|[;{}]|(?:\u2039[^\u203a]*\u203a|[^\s;{}"])+/gs,
  comment: /^(#|\/[/*])/,
  dataBlocks: /^(plugin|dyndb)$/,
  openerOf: (token) => (token.startsWith('/*') && !token.endsWith('*/') ? '/* ' : ''),
};

export const bind: Parser = (lines) => {
  // A lone word is an element of a list, such as the name of an ACL.
  const all = bracedIn(lines, BIND).filter(({ values, hasBlock }) => hasBlock || values.length > 0);
  const mayHaveAnchors = all.some(({ name }) => /^(include|trust-anchors|(managed|trusted)-keys)$/.test(name));
  return all.map(({ line, name, values: [value] }) =>
    statement(line, name, name, value === 'yes' && !mayHaveAnchors ? [['unanchored', value]] : []),
  );
};

const apacheLines = byLine(/^\s*(\w+)(.*)/, (line, name, rest) =>
  statement(
    line,
    name,
    name.toLowerCase(),
    wordsOf(rest).map((word) => word.replace(/^[+-]/, '')),
  ),
);

/** What stands in a section that tests the server is taken to be guarded, unless the test is only for mod_ssl. */
export const apache: Parser = (lines) => {
  const open: boolean[] = [];
  return apacheLines(
    lines.filter(({ text }) => {
      if (/^\s*<\/If\w+/i.test(text)) open.pop();
      else if (/^\s*<If\w+/i.test(text)) open.push(!/<IfModule\s+(mod_ssl\.c|ssl_module)/i.test(text));
      return !open.includes(true);
    }),
  );
};

export const postgresql = byLine(/^\s*([\w.]+)[\s=](.*)/, (line, name, rest) =>
  statement(line, name, name.toLowerCase(), wordsOf(rest.replace(/^=/, ''))),
);

export const pgHba = byLine(/^\s*(\w+)(.*)/, (line, type, rest) => ({
  line,
  keys: [
    { key: type, written: type },
    ...wordsOf(rest)
      .slice(2)
      .map((word) => ({ key: `method=${word}`, written: word })),
  ],
}));

/** The lines of an INI file's sections of one kind. Those that an edit adds to the host's own file are in no known section. */
function inSections(lines: readonly Line[], wanted: RegExp): Line[] {
  let isWanted = false;
  return lines.filter(({ text }) => (isWanted = /^\s*\[/.test(text) ? wanted.test(text.trim()) : isWanted));
}

const mysqlLines = byLine(/^\s*([\w-]+)(.*)/, (line, name, rest) =>
  statement(line, name, name.replaceAll('-', '_'), wordsOf(rest.replace(/^=/, ''))),
);

export const mysql: Parser = (lines) => mysqlLines(inSections(lines, /^\[(mysqld|server)\]/));
export const mariadb: Parser = (lines) => mysqlLines(inSections(lines, /^\[(mysqld|server|mariadbd?)\]/));

export const php = byLine(/^\s*([\w.]+)\s*=(.*)/, (line, name, rest) =>
  statement(line, name, name, /^"?(on|true|yes|1)\b/i.test(rest) ? [['on', `= ${rest.replace(/\W*;.*/, '')}`]] : []),
);

/** A line that starts with white space goes on with the setting before it. */
export const postfix: Parser = (lines) => {
  let name = '';
  return lines.flatMap((line): Statement[] => {
    const [, named, rest = ''] = /^(?:(\w+)\s*=|\s+(?=[^\s#]))(.*)/.exec(line.text) ?? [];
    name = named ?? name;
    const marks = wordsOf(rest).flatMap((word) => /^(?:proxy:)?(\w+:|[<>]=)/.exec(word)?.[1] ?? []);
    const keys = [
      ...(named === undefined ? [] : [{ key: named, written: named }]),
      ...(/^\s*\d+\.\d/.test(rest) ? [{ key: `${name}=dotted`, written: `${name} = ${rest.trim()}` }] : []),
      ...marks.map((mark) => ({ key: `*=${mark}`, written: mark })),
    ];
    return [{ line, keys }];
  });
};

/** Only the settings outside all sections: within one, names are the section's own. */
export const dovecot: Parser = (lines) => {
  let depth = 0;
  return lines.flatMap((line): Statement[] => {
    const text = line.text.replace(/(^|\s)#.*/, '').trim();
    const [, name, sign] = (depth === 0 ? /^(\w+)\s*([={])/.exec(text) : undefined) ?? [];
    if (/^[^=]*\{$/.test(text)) depth++;
    else if (text === '}') depth = Math.max(0, depth - 1);
    if (name === undefined) return [];
    return [sign === '{' ? statement(line, `${name} {`, `${name}{`) : statement(line, name, name)];
  });
};

export const systemd = byLine(/^\s*([A-Z]\w+)\s*=(.*)/, (line, name, rest) => {
  const value = /^[-@:]*\+/.test(rest) ? '+' : rest.replace(/:.*/, ':');
  return { line, keys: [name, `${name}=${value}`].map((key) => ({ key, written: key })) };
});

const haproxyLines = byLine(/^\s*([a-z][\w.-]*)(.*)/, (line, name, rest) => {
  const hasHeaders = /^httpchk\s[^#]*\\r\\n/.test(rest);
  return statement(line, name, name, hasHeaders ? [['httpchk+headers', 'httpchk … \\r\\n']] : wordsOf(rest).slice(0, 1));
});

/** What stands between `.if` and `.endif` is taken to be guarded. */
export const haproxy: Parser = (lines) => {
  let depth = 0;
  return haproxyLines(lines.filter(({ text }) => (depth += Number(/^\s*\.if\s/.test(text)) - Number(/^\s*\.endif\b/.test(text))) === 0));
};

const openvpnLines = byLine(/^\s*(?:--)?([a-z][\w-]*)(\s.*|)$/m, (line, name) => statement(line, name, name));

export const openvpn: Parser = (lines) => (lines.some(({ text }) => /^\s*ignore-unknown-option\b/.test(text)) ? [] : openvpnLines(lines));
