import { CST, Lexer } from 'yaml';

export type TokenType =
  | 'plain'
  | 'quoted'
  | 'block-header'
  | 'alias'
  | 'anchor'
  | 'tag'
  | 'directive'
  | '---'
  | '...'
  | 'end'
  | '-'
  | '?'
  | ':'
  | ','
  | '['
  | ']'
  | '{'
  | '}';

/**
 * The meaningful tokens of the `yaml` package's lexer, one at a time. That lexer follows YAML 1.2, which is stricter about
 * indentation than Ansible, so where the two differ the parser finds a token's real end and calls `resume`.
 */
export class Tokens {
  type: TokenType = 'end';
  start = 0;
  end = 0;
  column = 0;
  /** Whether only blanks stand before the token on its line. */
  first = true;
  /** Where the token before this one ended. */
  previousEnd = 0;
  private lexemes: Iterator<string, void>;
  private offset: number;
  private lineStart: number;

  /** In `text` every line break is LF or CRLF. `origin` is past a byte order mark. */
  constructor(
    readonly text: string,
    private readonly origin: number,
  ) {
    this.lexemes = new Lexer().lex(text.slice(origin));
    this.offset = this.lineStart = this.end = origin;
  }

  /** Lets the current token end at `offset`, and has a fresh lexer, which knows no indentation, read on from there up to `limit`. */
  resume(offset: number, limit?: number): void {
    this.lexemes = new Lexer().lex(this.text.slice(offset, limit));
    this.offset = this.end = offset;
  }

  next(): void {
    this.previousEnd = this.end;
    let newLine = this.end === this.origin || this.text[this.end - 1] === '\n';
    if (newLine) this.lineStart = this.end;
    for (;;) {
      let lexeme = this.lexemes.next().value;
      const plain = lexeme === CST.SCALAR;
      if (plain) lexeme = this.lexemes.next().value;
      if (lexeme === CST.DOCUMENT || lexeme === CST.FLOW_END || lexeme === '') continue;
      this.start = this.offset;
      this.offset += lexeme?.length ?? 0;
      const type = lexeme === undefined ? 'end' : plain ? 'plain' : typeOf(lexeme);
      if (type === 'newline') {
        newLine = true;
        this.lineStart = this.offset;
      } else if (type !== 'blank') {
        this.type = type;
        this.end = this.offset;
        this.first = newLine;
        this.column = this.start - this.lineStart;
        return;
      }
    }
  }

  /** Reads `type` afresh, where the compiler would remember an earlier test of it. */
  is(type: TokenType): boolean {
    return this.type === type;
  }
}

function typeOf(lexeme: string): TokenType | 'newline' | 'blank' {
  const char = lexeme[0];
  switch (char) {
    case ' ':
    case '\t':
    case '#':
    case CST.BOM:
      return 'blank';
    case '\n':
    case '\r':
      return 'newline';
    case '-':
      return lexeme === '-' ? '-' : '---';
    case '"':
    case "'":
      return 'quoted';
    case '?':
    case ':':
    case ',':
    case '[':
    case ']':
    case '{':
    case '}':
      return char;
    case '|':
    case '>':
      return 'block-header';
    case '*':
      return 'alias';
    case '&':
      return 'anchor';
    case '!':
      return 'tag';
    case '.':
      return '...';
    default:
      return 'directive';
  }
}
