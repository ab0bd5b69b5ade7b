import type { Builder, Properties } from './builder';
import { endsLine, indentedEnd, lineEnd, quotedEnd, templateEnd, trimEnd } from './extents';
import { lacksQuotes, MESSAGES, type Complaint } from './messages';
import type { YamlEntry, YamlNode } from './nodes';
import type { Tokens } from './tokens';

/** How far to look for the end of an unquoted template, so that a file full of open braces is still read quickly. */
const LONGEST_TEMPLATE = 2000;
const TEMPLATE_STOP = /[,\]}\r\n]|:\s|\s#/y;

export function startsTemplate(text: string, offset: number): boolean {
  return text[offset] === '{' && (text[offset + 1] === '{' || text[offset + 1] === '%');
}

/** Reports what YAML would refuse in the text of a plain scalar. */
export function checkPlain(builder: Builder, start: number, end: number, isKeyOrTagged: boolean): void {
  const { text } = builder.file;
  const char = text[start];
  if (char === '@' || char === '`' || char === '%' || char === ',' || char === '|' || char === '>' || char === ']' || char === '}') {
    builder.report(start, end, lacksQuotes(`A value that starts with ${char === '`' ? 'a backquote' : `\`${char}\``} needs quotes.`));
  } else if (!isKeyOrTagged && ((char === '=' && end === start + 1) || (end === start + 2 && text.startsWith('<<', start)))) {
    builder.report(start, end, lacksQuotes(`A bare \`${text.slice(start, end)}\` has a meaning of its own in YAML. Put it in quotes.`));
  }
}

/** Reads one `[...]` or `{...}` with all that it holds. Indentation means nothing inside, as in Ansible. */
export class FlowParser {
  /** Where the collection ends, closed or not. */
  end = 0;
  private broken = false;
  private limit = 0;

  constructor(
    private readonly tokens: Tokens,
    private readonly builder: Builder,
  ) {}

  /** Leaves the tokens to go on after the collection. `indent` is that of the block collection around it. */
  parse(indent: number): YamlNode {
    const { tokens, builder } = this;
    const { start, text } = tokens;
    const known = builder.problems.length;
    const node = this.attempt(start, text.length);
    if (!this.broken) {
      tokens.resume(this.end);
      return node;
    }
    // A bracket that is still open would swallow the rest of the file, so keep to the lines that are indented as its own.
    const limit = indentedEnd(text, start, indent);
    builder.problems.length = known;
    const partial = this.attempt(start, limit);
    tokens.resume(this.broken ? limit : this.end);
    return partial;
  }

  private attempt(start: number, limit: number): YamlNode {
    this.broken = false;
    this.limit = limit;
    this.tokens.resume(start, limit);
    this.tokens.next();
    this.builder.inFlow = true;
    const node = this.collection();
    this.builder.inFlow = false;
    return node;
  }

  private take(): void {
    this.end = this.tokens.end;
    this.tokens.next();
  }

  private fail(start: number, end: number, message: Complaint): void {
    if (!this.broken) this.builder.report(start, end, message);
    this.broken = true;
  }

  private collection(): YamlNode {
    const { tokens, builder } = this;
    const { start, type: opener } = tokens;
    const closer = opener === '[' ? ']' : '}';
    const items: YamlNode[] = [];
    const bounds: number[] = [];
    const entries: YamlEntry[] = [];
    builder.enter(start);
    this.take();
    while (!this.broken && !builder.gaveUp && !tokens.is(closer)) {
      const itemStart = tokens.start;
      if (tokens.is('end') || tokens.is('---') || tokens.is('...')) this.fail(start, start + 1, MESSAGES.unclosedBracket(opener, closer));
      else if (tokens.is(',') || tokens.is(':')) this.fail(itemStart, tokens.end, `A value is missing before this \`${tokens.type}\`.`);
      else if (opener === '{') this.pair(entries, itemStart, this.key());
      else {
        items.push(this.item());
        bounds.push(itemStart, Math.max(itemStart, this.end));
      }
      if (tokens.is(',')) this.take();
      else if (!tokens.is(closer) && !tokens.is('end')) this.fail(tokens.start, tokens.end, MESSAGES.missingComma(closer));
    }
    if (!this.broken) this.take();
    return opener === '[' ? builder.seq(start, this.end, true, items, bounds) : builder.map(start, this.end, true, entries);
  }

  private key(): YamlNode {
    if (this.tokens.is('?')) this.take();
    return this.node();
  }

  private item(): YamlNode {
    const { start, type } = this.tokens;
    const node = this.key();
    if (this.broken || (type !== '?' && !this.tokens.is(':'))) return node;
    const entries: YamlEntry[] = [];
    this.builder.enter(start);
    this.pair(entries, start, node);
    return this.builder.map(start, this.end, true, entries);
  }

  private pair(entries: YamlEntry[], start: number, key: YamlNode): void {
    const { tokens, builder } = this;
    const hasValue = !this.broken && tokens.is(':');
    if (hasValue && !builder.json && tokens.text[start] !== '?' && tokens.text.slice(start, tokens.start).includes('\n')) {
      this.fail(tokens.start, tokens.end, MESSAGES.colonOnNextLine);
    }
    const touchesColon = hasValue && key.kind === 'scalar' && key.style === 'plain' && key.end === tokens.start;
    if (touchesColon && /[,[\]{}]/.test(tokens.text.charAt(tokens.end))) {
      builder.report(tokens.start, tokens.end, MESSAGES.tightColonInFlow);
    }
    if (hasValue) this.take();
    const value = hasValue ? this.node() : builder.flowScalar('plain', this.end, this.end);
    builder.addEntry(entries, key, value, start, Math.max(start, this.end));
  }

  private node(): YamlNode {
    const { tokens, builder } = this;
    let properties: Properties | undefined;
    while (tokens.type === 'anchor' || tokens.type === 'tag') {
      properties = builder.open(properties, tokens.type, { start: tokens.start, end: tokens.end });
      this.take();
    }
    return builder.close(properties, this.content(properties));
  }

  private content(properties: Properties | undefined): YamlNode {
    const { tokens, builder } = this;
    const { type, start, end, text } = tokens;
    if (startsTemplate(text, start) && type === '{') return this.template();
    if (type === '[' || type === '{') return this.collection();
    if (type === 'quoted') return this.quoted(properties);
    // A lone dash before a comma or a bracket is text to Ansible.
    const plain = type === 'plain' || (type === '-' && /[,\]}]/.test(text.charAt(end)));
    if (!plain && type !== 'alias') return builder.flowScalar('plain', this.end, this.end, properties);
    if (plain && !endsLine(text, end) && startsTemplate(text, text[end] === ' ' ? end + 1 : end)) return this.template();
    this.take();
    if (!plain) return builder.alias(start, end, properties);
    if (text[start] === ':') builder.report(start, end, MESSAGES.leadingColon);
    checkPlain(builder, start, end, tokens.is(':') || properties?.tag !== undefined);
    return builder.flowScalar('plain', start, end, properties);
  }

  private quoted(properties: Properties | undefined): YamlNode {
    const { start, end, text } = this.tokens;
    const closed = quotedEnd(text, start) === end;
    if (!closed) this.fail(start, start + 1, MESSAGES.unclosedQuote);
    this.take();
    if (!closed) this.end = trimEnd(text, start, lineEnd(text, start));
    return this.builder.flowScalar(text[start] === '"' ? 'double' : 'single', start, this.end, properties, closed);
  }

  private template(): YamlNode {
    const { tokens, builder } = this;
    const { start, text } = tokens;
    const end = Math.max(tokens.end, templateEnd(text, start, Math.min(this.limit, start + LONGEST_TEMPLATE), TEMPLATE_STOP));
    builder.report(start, end, MESSAGES.unquotedTemplate, 'unquoted-template');
    while (tokens.start < end && !tokens.is('end')) this.take();
    this.end = end;
    return builder.flowScalar('plain', start, end);
  }
}
