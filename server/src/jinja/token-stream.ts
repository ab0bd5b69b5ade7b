import type { Span } from '../base/source';
import type { SyntaxCause, SyntaxProblem } from './ast';
import type { Lexed, Token } from './lexer';

const HINTS = new Map(
  Object.entries({
    '=': "Compare with '=='.",
    '&&': "Write 'and'.",
    '!': "Write 'not'.",
    '?': "Write 'a if test else b'.",
    AND: "Write 'and'.",
    OR: "Write 'or'.",
    '#': 'An expression cannot hold a comment.',
  }),
);

/** A cursor over tokens that collects syntax errors. */
export class TokenStream {
  readonly errors: SyntaxProblem[];
  protected token: Token;
  protected previousEnd = 0;
  /** After one error in a tag, more are only its echoes. */
  protected quiet = false;
  private readonly tokens: readonly Token[];
  private index = 0;

  constructor(private readonly lexed: Lexed) {
    this.errors = [...lexed.errors];
    this.tokens = lexed.tokens.filter((token) => token.kind !== 'comment');
    this.token = this.peek(0);
  }

  protected peek(ahead: number): Token {
    return this.tokens[this.index + ahead] ?? this.tokens.at(-1) ?? { kind: 'end', text: '', start: 0, end: 0 };
  }

  protected next(): Token {
    const token = this.token;
    if (token.kind === 'end') return token;
    this.previousEnd = token.end;
    this.index++;
    this.token = this.peek(0);
    return token;
  }

  /** Whether a token is this word or operator. */
  protected at(text: string, token = this.token): boolean {
    return token.text === text && (token.kind === 'operator' || token.kind === 'name');
  }

  protected get atTagEnd(): boolean {
    return this.token.kind === 'close' || this.token.kind === 'end';
  }

  protected accept(text: string): Token | undefined {
    return this.at(text) ? this.next() : undefined;
  }

  protected expect(text: string): void {
    if (!this.accept(text)) this.expected(`'${text}'`);
  }

  /** A name, or an empty one in the gap where it belongs. */
  protected name(what: string): Token {
    if (this.token.kind === 'name') return this.next();
    this.expected(what);
    return { kind: 'name', text: '', ...this.gap() };
  }

  /** The space before the current token. It becomes part of the node being built, so that a cursor there is inside it. */
  protected gap(): Span {
    const gap = { start: this.previousEnd, end: this.token.start };
    this.previousEnd = gap.end;
    return gap;
  }

  protected expected(what: string, isTagEnd = false): void {
    const { token } = this;
    const cause = { kind: 'expected', isTagEnd, isAtEnd: token.kind === 'end' } as const;
    if (token.kind === 'end') return this.fail(this.tokens[this.index - 1] ?? token, `Expected ${what} after this.`, cause);
    const hint = token.kind === 'string' ? undefined : HINTS.get(token.text);
    this.fail(
      token,
      `Expected ${what}, but found ${token.kind === 'string' ? 'a string' : `'${token.text}'`}.${hint ? ` ${hint}` : ''}`,
      cause,
    );
  }

  protected fail({ start, end }: Span, message: string, cause?: SyntaxCause): void {
    const echo = this.quiet || (this.lexed.errors[0]?.start ?? Infinity) <= start;
    if (!echo) this.errors.push({ start, end, message, cause });
    this.quiet = true;
  }
}
