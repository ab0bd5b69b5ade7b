import { valueError } from './errors';
import { brief } from './python';

/** A Python pattern as a JS one for the `u` flag. Group N is named `gN`. */
export interface Translation {
  readonly source: string;
  readonly ignoreCase: boolean;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
  /** How many repeats can each take any length. Infinite if one repeats a choice or another repeat. */
  readonly repeats: number;
  /** The product of all other ways to backtrack. */
  readonly choices: number;
}

const END = '(?![^])';
const WORD = '\\p{L}\\p{N}_';
const CONTROL = new Map(Object.entries({ a: '\x07', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }));

function literal(char: string): string {
  return /^\w$/.test(char) ? char : `\\u{${(char.codePointAt(0) ?? 0).toString(16)}}`;
}

class Translator {
  readonly groupNames = new Map<string, number>();
  groupCount = 0;
  repeats = 0;
  choices = 1;
  /** Set while the whole pattern ignores case, so that JS can do it. */
  ignoreCase: boolean;
  private at = 0;
  private atomics = 0;

  constructor(
    private readonly pattern: string,
    private flags: string,
    private readonly unicode: boolean,
  ) {
    for (let global; (global = this.take(/\(\?([aiLmsux]+)\)/y));) this.flags += global[1];
    this.ignoreCase = this.flags.includes('i') && !/\(\?[a-z]*-[a-z]*i/.test(pattern);
  }

  private fail(problem: string): never {
    throw valueError(`the regular expression ${brief(this.pattern)} has ${problem}`);
  }

  private take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.at;
    const match = token.exec(this.pattern);
    this.at += match?.[0].length ?? 0;
    return match;
  }

  private char(): string {
    return this.take(/[^]/uy)?.[0] ?? this.fail('no proper end');
  }

  whole(): string {
    const source = this.alternatives().join('|');
    return this.at < this.pattern.length ? this.fail("a ')' too many") : source;
  }

  private alternatives(): string[] {
    const branches = [this.sequence()];
    while (this.take(/\|/y)) branches.push(this.sequence());
    this.choices *= branches.length;
    return branches;
  }

  private skipComments(): void {
    while (this.take(/\(\?#[^)]*\)/y) ?? (this.flags.includes('x') && this.take(/\s+|#.*/y)));
  }

  private sequence(): string {
    let source = '';
    for (this.skipComments(); this.at < this.pattern.length && !'|)'.includes(this.pattern.charAt(this.at)); this.skipComments()) {
      const { repeats, choices } = this;
      const isAnchor = /^(?:[$^]|\\[AZbB])/.test(this.pattern.slice(this.at, this.at + 2));
      if (this.quantifier()) this.fail('nothing to repeat');
      const atom = this.atom();
      this.skipComments();
      const quantifier = this.quantifier();
      if (quantifier && isAnchor) this.fail('nothing to repeat');
      source += quantifier ? this.repeated(atom, quantifier, this.repeats > repeats || this.choices > choices) : atom;
    }
    return source;
  }

  private quantifier(): string | undefined {
    return this.take(/[*+?]|\{(?:\d+|\d*,\d*)\}/y)?.[0].replace('{,', '{0,');
  }

  private repeated(atom: string, quantifier: string, ambiguous: boolean): string {
    if (quantifier === '?') this.choices *= 2;
    else if (ambiguous) this.repeats = Infinity;
    else if (!/^\{\d+\}$/.test(quantifier)) this.repeats++;
    const mode = this.take(/[?+]/y)?.[0];
    return mode === '+' ? this.atomic(`(?:${atom})${quantifier}`) : `(?:${atom})${quantifier}${mode ?? ''}`;
  }

  private atomic(source: string): string {
    const name = `a${this.atomics++}`;
    return `(?=(?<${name}>${source}))\\k<${name}>`;
  }

  private atom(): string {
    const char = this.char();
    const multiline = this.flags.includes('m');
    if (char === '(') return this.group();
    if (char === '[') return this.set();
    if (char === '.') return this.flags.includes('s') ? '[^]' : '[^\\n]';
    if (char === '^') return multiline ? '(?<![^\\n])' : '^';
    if (char === '$') return multiline ? '(?![^\\n])' : `(?=\\n?${END})`;
    return char === '\\' ? this.escape() : `[${this.range(char, char)}]`;
  }

  private escape(): string {
    const anchor = this.take(/[AZzbB]/y)?.[0];
    if (anchor === 'b' || anchor === 'B') {
      if (!this.wide) return `\\${anchor}`;
      const boundary = `(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}])`;
      return anchor === 'b' ? `(?:${boundary})` : `(?!${boundary})`;
    }
    if (anchor) return anchor === 'A' ? '^' : END;
    const reference = this.take(/(?![0-7]{3})[1-9]\d?/y);
    if (reference) return this.reference(reference[0]);
    const category = this.take(/[dswDSW]/y)?.[0];
    if (category) return `[${category < 'a' ? '^' : ''}${this.category(category.toLowerCase())}]`;
    const char = this.escapedChar();
    return `[${this.range(char, char)}]`;
  }

  private get wide(): boolean {
    return this.unicode && !this.flags.includes('a');
  }

  private category(letter: string): string {
    if (this.wide && letter === 'w') return WORD;
    if (this.wide && letter === 'd') return '\\p{Nd}';
    return `\\${letter}`;
  }

  private escapedChar(): string {
    const code = this.take(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|([0-7]{1,3})/y);
    if (code) return String.fromCodePoint(code[1] ? parseInt(code[1], 8) : parseInt(code[0].slice(1), 16));
    const char = this.char();
    return CONTROL.get(char) ?? (/[a-zA-Z\d]/.test(char) ? this.fail(`the bad escape \\${char}`) : char);
  }

  private range(from: string, to: string): string {
    const one = (low: string, high: string): string => (low === high ? literal(low) : `${literal(low)}-${literal(high)}`);
    if ((from.codePointAt(0) ?? 0) > (to.codePointAt(0) ?? 0)) this.fail(`the backward range ${from}-${to}`);
    if (this.ignoreCase || !this.flags.includes('i')) return one(from, to);
    return one(from.toLowerCase(), to.toLowerCase()) + one(from.toUpperCase(), to.toUpperCase());
  }

  private set(): string {
    const member = (): string => (this.take(/\\/y) ? (this.take(/b/y) ? '\b' : this.escapedChar()) : this.char());
    let source = this.take(/\^/y) ? '[^' : '[';
    do {
      const category = this.take(/\\([dswDSW])/y)?.[1];
      if (category && this.take(/-[^\]]/y)) this.fail('a range from a class of characters');
      const from = category ? '' : member();
      source += category ? this.category(category) : this.range(from, this.take(/-(?!\])/y) ? member() : from);
    } while (!this.take(/\]/y));
    return `${source}]`;
  }

  private reference(group: string): string {
    const number = /^\d+$/.test(group) ? Number(group) : (this.groupNames.get(group) ?? Infinity);
    if (number > this.groupCount) this.fail(`no group ${group}`);
    this.repeats++;
    return `\\k<g${number}>`;
  }

  private rest(): string[] {
    const branches = this.alternatives();
    return this.take(/\)/y) ? branches : this.fail("a '(' that is not closed");
  }

  private group(): string {
    const named = this.take(/\?P<([^\W\d]\w*)>/y)?.[1];
    if (named || !this.take(/\?/y)) {
      const number = ++this.groupCount;
      if (named && this.groupNames.has(named)) this.fail(`two groups named ${named}`);
      if (named) this.groupNames.set(named, number);
      return `(?<g${number}>${this.rest().join('|')})`;
    }
    const [, reference, condition, kind] = this.take(/P=(\w+)\)|\((\w+)\)|([:=!>]|<[=!])/y) ?? [];
    if (reference) return this.reference(reference);
    if (condition) {
      // At the end of the text a back-reference fails only if its group took something.
      const matched = `[^]*${END}(?!${this.reference(condition)})`;
      const [yes, no = ''] = this.rest();
      return `(?:(?=${matched})${yes}|(?!${matched})${no})`;
    }
    if (!kind) return this.scopedFlags();
    const start = this.at;
    const body = this.rest().join('|');
    if (kind.startsWith('<') && /[*+]|(?<!\()\?/.test(this.pattern.slice(start, this.at).replace(/\\.|\[[^\]]*\]/g, 'x'))) {
      this.fail('a look-behind of varying width');
    }
    return kind === '>' ? this.atomic(body) : `(?${kind}${body})`;
  }

  private scopedFlags(): string {
    const [, on = '', off = ''] = this.take(/([aimsux]*)(?:-([imsx]+))?:/y) ?? this.fail("a '(?' that Python does not allow there");
    const outer = this.flags;
    this.flags = [...outer, ...on].filter((flag) => !off.includes(flag)).join('');
    const body = this.rest().join('|');
    this.flags = outer;
    return `(?:${body})`;
  }
}

/** Unicode classes are slow to compile, so ASCII subjects get a translation without them. */
export function translate(pattern: string, flags: string, unicode: boolean): Translation {
  const translator = new Translator(pattern, flags, unicode);
  const source = translator.whole();
  const { ignoreCase, groupCount, groupNames, repeats, choices } = translator;
  return { source, ignoreCase, groupCount, groupNames, repeats, choices };
}
