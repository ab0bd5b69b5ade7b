import type { Span } from '../base/source';
import { escapeRegExp } from '../base/words';
import type { SyntaxProblem } from './ast';
import { sharedName } from './cache';

export type TokenKind = 'text' | 'comment' | 'open' | 'close' | 'name' | 'string' | 'number' | 'operator' | 'invalid' | 'end';

/** `text` is the source, except that a delimiter is plain (`{{`, `%}`), a string has no quotes, and text is trimmed as it is printed. */
export interface Token extends Span {
  readonly kind: TokenKind;
  readonly text: string;
}

export interface Lexed {
  /** Ends with an `end` token. */
  readonly tokens: readonly Token[];
  readonly errors: readonly SyntaxProblem[];
}

const SPACE = /\s*/y;
const WORDS: readonly (readonly [TokenKind, RegExp])[] = [
  ['name', /[A-Za-z_\u00aa-\ud7ff][\w\u00aa-\ud7ff]*/y],
  ['number', /(?<!\.)\d+(?:_\d+)*(?:(?:\.\d+(?:_\d+)*)?e[+-]?\d+(?:_\d+)*|\.\d+(?:_\d+)*)/iy],
  ['number', /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy],
  ['operator', /\*\*|\/\/|[=!<>]=|[-+*/%~[\](){}<>=.:|,;]/y],
  ['invalid', /&&|[^]/uy],
];

/** What a `#jinja2:` first line can change. */
const DEFAULTS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    variable_start_string: '{{',
    variable_end_string: '}}',
    block_start_string: '{%',
    block_end_string: '%}',
    comment_start_string: '{#',
    comment_end_string: '#}',
    trim_blocks: 'True',
    lstrip_blocks: 'False',
    keep_trailing_newline: 'False',
    newline_sequence: '\\n',
  }),
);

export interface Header {
  /** With its line break. */
  readonly length: number;
  /** Each value as it is written, without quotes. */
  readonly settings: ReadonlyMap<string, string>;
}

/** A template's `#jinja2:` first line. */
export function headerOf(source: string): Header | undefined {
  const line = /^#jinja2:(.*)\r?\n/.exec(source);
  if (!line) return undefined;
  const pairs = [...(line[1] ?? '').matchAll(/(\w+)\s*:\s*(?:'([^']+)'|"([^"]+)"|(\w+))/g)];
  return { length: line[0].length, settings: new Map(pairs.map((pair) => [pair[1] ?? '', pair[2] ?? pair[3] ?? pair[4] ?? ''])) };
}

export function newlineOf(header: Header | undefined): string {
  return (header?.settings.get('newline_sequence') ?? '\n').replace('\\r', '\r').replace('\\n', '\n');
}

class Lexer {
  readonly tokens: Token[] = [];
  readonly errors: SyntaxProblem[] = [];
  private at = 0;
  private settings = DEFAULTS;
  private newline = '\n';
  private opener = /(\{[{%#])([-+]?)/g;

  constructor(private readonly source: string) {}

  private setting(name: string): string {
    return this.settings.get(name) ?? '';
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.source);
  }

  private push(kind: TokenKind, text: string, end: number): void {
    this.tokens.push({ kind, text: kind === 'name' || kind === 'string' ? sharedName(text) : text, start: this.at, end });
    this.at = end;
  }

  private header(): void {
    const header = headerOf(this.source);
    if (!header) return;
    this.settings = new Map([...DEFAULTS, ...header.settings]);
    this.newline = newlineOf(header);
    const starts = ['variable', 'block', 'comment'].map((kind) => this.setting(`${kind}_start_string`));
    this.opener = new RegExp(
      `(${starts
        .sort((a, b) => b.length - a.length)
        .map(escapeRegExp)
        .join('|')})([-+]?)`,
      'g',
    );
    this.push('comment', this.source.slice(0, header.length), header.length);
  }

  template(): void {
    this.header();
    const { source } = this;
    for (let found = this.match(this.opener); found; found = this.match(this.opener)) {
      const [whole, opener, sign = ''] = found;
      const isOutput = opener === this.setting('variable_start_string');
      this.text(found.index, sign, !isOutput);
      if (opener === this.setting('comment_start_string')) this.comment(whole.length);
      else if (isOutput || !this.raw(whole.length)) {
        this.push('open', isOutput ? '{{' : '{%', this.at + whole.length);
        this.code(this.setting(isOutput ? 'variable_end_string' : 'block_end_string'), isOutput);
      }
    }
    // Jinja drops one final line break.
    const dropped = this.setting('keep_trailing_newline') === 'False' ? (/\r?\n$/.exec(source.slice(-2))?.[0].length ?? 0) : 0;
    this.text(Math.max(this.at, source.length - dropped), '', false);
  }

  private text(end: number, sign: string, beforeBlock: boolean): void {
    let text = this.source.slice(this.at, end);
    if (sign === '-') text = text.trimEnd();
    else if (beforeBlock && sign !== '+' && this.setting('lstrip_blocks') !== 'False') {
      const line = text.lastIndexOf('\n') + 1;
      if ((line > 0 || this.at === 0 || this.source[this.at - 1] === '\n') && text.slice(line).trim() === '') text = text.slice(0, line);
    }
    if (text !== '') this.push('text', text.replace(this.newline === '\n' ? /\r\n?/g : /\r\n?|\n/g, this.newline), end);
    this.at = end;
  }

  private skipAfterTag(sign: string, isBlock: boolean): void {
    if (sign === '-') this.at += this.match(SPACE)?.[0].length ?? 0;
    else if (isBlock && sign !== '+' && this.setting('trim_blocks') !== 'False') this.at += this.match(/\r?\n/y)?.[0].length ?? 0;
  }

  private comment(openerLength: number): void {
    const closer = this.setting('comment_end_string');
    const close = this.source.indexOf(closer, this.at + openerLength);
    if (close < 0) this.errors.push({ start: this.at, end: this.at + openerLength, message: `This comment has no closing '${closer}'.` });
    const end = close < 0 ? this.source.length : close + closer.length;
    const sign = close > this.at + openerLength ? this.source.charAt(close - 1) : '';
    this.push('comment', this.source.slice(this.at, end), end);
    this.skipAfterTag(sign, true);
  }

  private raw(openerLength: number): boolean {
    const start = this.at;
    if (!/^\s*raw\b/.test(this.source.slice(start + openerLength, start + 40))) return false;
    const [opener, closer] = [escapeRegExp(this.setting('block_start_string')), escapeRegExp(this.setting('block_end_string'))];
    const head = this.match(new RegExp(`${opener}[-+]?\\s*raw\\s*(?:-${closer}\\s*|${closer})`, 'y'));
    if (!head) return false;
    this.at += head[0].length;
    const tail = this.match(new RegExp(`${opener}([-+]?)\\s*endraw\\s*([-+]?)${closer}`, 'g'));
    if (!tail) this.errors.push({ start, end: this.at, message: "This 'raw' has no 'endraw'." });
    this.text(tail?.index ?? this.source.length, tail?.[1] ?? '', true);
    this.at += tail?.[0].length ?? 0;
    this.skipAfterTag(tail?.[2] ?? '', true);
    return true;
  }

  /** Reads the inside of a tag and its closer; without a closer, the rest of the source. */
  code(closer: string | undefined, isOutput: boolean): void {
    const { source } = this;
    const brackets: string[] = [];
    for (;;) {
      this.at += this.match(SPACE)?.[0].length ?? 0;
      if (this.at >= source.length) return;
      const char = source.charAt(this.at);
      const sign = char === '-' || (char === '+' && !isOutput) ? char : '';
      const closesBracket = (char === '}' && brackets.at(-1) === '{') || (char === ']' && brackets.at(-1) === '[');
      if (closer !== undefined && !closesBracket && source.startsWith(closer, this.at + sign.length)) {
        this.push('close', isOutput ? '}}' : '%}', this.at + sign.length + closer.length);
        this.skipAfterTag(sign, !isOutput);
        return;
      }
      if (char === '"' || char === "'") this.string(char, closer);
      else this.word();
      if ('([{'.includes(char)) brackets.push(char);
      else if (')]}'.includes(char)) brackets.pop();
    }
  }

  private word(): void {
    for (const [kind, pattern] of WORDS) {
      const text = this.match(pattern)?.[0];
      if (text !== undefined) return this.push(kind, text, this.at + text.length);
    }
  }

  private string(quote: string, closer: string | undefined): void {
    const { source, at } = this;
    let end = at + 1;
    while (end < source.length && source[end] !== quote) end += source[end] === '\\' ? 2 : 1;
    if (end < source.length) return this.push('string', source.slice(at + 1, end), end + 1);
    const close = closer === undefined ? -1 : source.indexOf(closer, at + 1);
    const text = close < 0 ? source.slice(at + 1) : source.slice(at + 1, close).trimEnd();
    this.push('string', text, at + 1 + text.length);
    this.errors.push({
      start: at,
      end: this.at,
      message: `This string has no closing ${quote}.`,
      cause: { kind: 'open-string', closer: quote },
    });
  }

  finish(): Lexed {
    this.at = this.source.length;
    this.push('end', '', this.at);
    return { tokens: this.tokens, errors: this.errors };
  }
}

export function lexTemplate(source: string): Lexed {
  const lexer = new Lexer(source);
  lexer.template();
  return lexer.finish();
}

export function lexCondition(source: string): Lexed {
  const lexer = new Lexer(source);
  lexer.code(undefined, true);
  return lexer.finish();
}
