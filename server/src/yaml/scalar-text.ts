import type { Span } from '../base/source';
import type { YamlScalar } from './nodes';

export type Style = YamlScalar['style'];

const ESCAPES = new Map(
  Object.entries({
    0: '\0',
    a: '\x07',
    b: '\b',
    t: '\t',
    '\t': '\t',
    n: '\n',
    v: '\v',
    f: '\f',
    r: '\r',
    e: '\x1b',
    ' ': ' ',
    '"': '"',
    '/': '/',
    '\\': '\\',
    N: '\x85',
    _: '\xa0',
    L: '\u2028',
    P: '\u2029',
  }),
);
const HEX_ESCAPE = /x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y;
const SPECIAL = { plain: /[\r\n]/g, single: /[\r\n']/g, double: /[\r\n\\]/g };
const BLANKS = /[ \t\r\n]*/y;
const LINE_BREAK = /\r\n?|\n/g;

/** Turns a scalar as written into its string, and on request records where each character came from. */
export class ScalarText {
  value = '';
  /** Where each character of the value starts and ends in the file. */
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  badEscape: Span | undefined;

  /** `source` is the scalar's text without its quotes, and `offset` is where that starts in the file. */
  constructor(
    private readonly source: string,
    private readonly offset: number,
    private readonly mapped: boolean,
  ) {}

  private copy(start: number, end: number): void {
    this.value += this.source.slice(start, end);
    if (!this.mapped) return;
    for (let index = this.offset + start; index < this.offset + end; index++) {
      this.starts.push(index);
      this.ends.push(index + 1);
    }
  }

  private put(text: string, start: number, end: number): void {
    this.value += text;
    if (!this.mapped) return;
    for (let count = text.length; count > 0; count--) {
      this.starts.push(this.offset + start);
      this.ends.push(this.offset + end);
    }
  }

  readFlow(style: keyof typeof SPECIAL): this {
    const { source } = this;
    const special = SPECIAL[style];
    let done = 0;
    for (special.lastIndex = 0; special.test(source); special.lastIndex = done) {
      let at = special.lastIndex - 1;
      const char = source[at];
      if (char === '\r' || char === '\n') while (at > done && (source[at - 1] === ' ' || source[at - 1] === '\t')) at--;
      this.copy(done, at);
      if (char === "'") this.put("'", at, (done = at + 2));
      else done = char === '\\' ? this.escape(at) : this.fold(at, ' ');
    }
    this.copy(done, source.length);
    return this;
  }

  /** One line break reads as `single`, and each further one as itself. */
  private fold(start: number, single: string): number {
    BLANKS.lastIndex = start;
    const blanks = BLANKS.exec(this.source)?.[0] ?? '';
    const breaks = blanks.match(LINE_BREAK)?.length ?? 1;
    this.put(breaks > 1 ? '\n'.repeat(breaks - 1) : single, start, start + blanks.length);
    return start + blanks.length;
  }

  private escape(start: number): number {
    const char = this.source.charAt(start + 1);
    if (char === '\r' || char === '\n') return this.fold(start + 1, '');
    HEX_ESCAPE.lastIndex = start + 1;
    const hex = HEX_ESCAPE.exec(this.source)?.[0];
    const text = hex ? String.fromCodePoint(parseInt(hex.slice(1), 16)) : ESCAPES.get(char);
    const end = start + 1 + (hex ?? char).length;
    if (text !== undefined) this.put(text, start, end);
    else {
      this.badEscape ??= { start: this.offset + start, end: this.offset + end };
      this.copy(start, end);
    }
    return end;
  }

  /** Here `source` runs from the header through the blank lines after the text. */
  readBlock(folded: boolean, indent: number): this {
    const { source } = this;
    const chomping = /^.\d?([-+]?)/.exec(source)?.[1];
    let pending: Span[] = [];
    let previous: 'none' | 'text' | 'indented' = 'none';
    const breaks = source.matchAll(LINE_BREAK);
    for (let before = breaks.next().value, after; before; before = after) {
      after = breaks.next().value;
      const [start, end] = [before.index + before[0].length + indent, after?.index ?? source.length];
      if (start < end) {
        const kind = source[start] === ' ' || source[start] === '\t' ? 'indented' : 'text';
        const joined = folded && previous === 'text' && kind === 'text' ? pending.shift() : undefined;
        if (joined && pending.length === 0) this.put(' ', joined.start, joined.end);
        for (const span of pending) this.put('\n', span.start, span.end);
        this.copy(start, end);
        [pending, previous] = [[], kind];
      }
      if (after) pending.push({ start: end, end: end + after[0].length });
    }
    if (chomping !== '+') pending = pending.slice(0, chomping === '-' || previous === 'none' ? 0 : 1);
    for (const span of pending) this.put('\n', span.start, span.end);
    return this;
  }
}

/** Where the text of a scalar lies: inside the quotes, or for a block scalar from its header through its last blank line. */
export interface ScalarBody extends Span {
  /** A block scalar's indentation. */
  readonly indent: number;
}

export function readScalarText(text: string, style: Style, body: ScalarBody, mapped: boolean): ScalarText {
  const reader = new ScalarText(text.slice(body.start, body.end), body.start, mapped);
  return style === 'literal' || style === 'folded' ? reader.readBlock(style === 'folded', body.indent) : reader.readFlow(style);
}
