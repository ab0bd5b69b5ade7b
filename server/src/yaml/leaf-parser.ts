import type { Builder, Properties } from './builder';
import { blockBody, colonFollows, endsLine, indentedEnd, lineEnd, quotedEnd, templateEnd, trimEnd, valueEnd } from './extents';
import { checkPlain, FlowParser, startsTemplate } from './flow-parser';
import { MESSAGES, type Complaint } from './messages';
import type { YamlNode } from './nodes';
import type { Tokens } from './tokens';

const BLOCK_HEADER = /^[|>](?:[-+]?([1-9])?|([1-9])[-+])$/;
const VALUE_STOP = /[\r\n]|\s#/y;
export const KEY_STOP = /[\r\n]|\s#|:(?:\s|$)/y;

/** Reads what stands between the indicators of block collections: scalars, aliases and flow collections. */
export class LeafParser {
  /** The end of the last thing read, as written. */
  protected end = 0;
  protected readonly text: string;
  private readonly flow: FlowParser;
  private readonly hasTabs: boolean;

  constructor(
    protected readonly tokens: Tokens,
    protected readonly builder: Builder,
  ) {
    this.text = tokens.text;
    this.flow = new FlowParser(tokens, builder);
    this.hasTabs = !builder.json && this.text.includes('\t');
  }

  /** Moves past the current token. Tabs may lead a line from the column `tabsFrom`, which only a plain scalar allows. */
  protected take(tabsFrom = Infinity): void {
    const { tokens } = this;
    const afterIndicator = tokens.type === '-' || tokens.type === '?';
    this.end = tokens.end;
    tokens.next();
    if (!this.hasTabs) return;
    const gap = this.text.slice(tokens.previousEnd, tokens.start);
    const leads = afterIndicator || this.end === 0 || this.text[this.end - 1] === '\n';
    const comment = gap.includes('#') ? gap.indexOf('#') : Infinity;
    for (const { 0: match, 1: spaces = '', index } of gap.matchAll(leads ? /(?:^|\n)( *)\t+/g : /\n( *)\t+/g)) {
      if (spaces.length >= tabsFrom && index < comment) continue;
      const end = tokens.previousEnd + index + match.length;
      return this.builder.report(end - match.length + match.indexOf('\t'), end, MESSAGES.tab);
    }
  }

  /** Moves past the current token, which really ends at `end`. */
  private takeTo(end: number, tabsFrom?: number): void {
    if (end !== this.tokens.end) this.tokens.resume(end);
    this.take(tabsFrom);
  }

  /** A node that holds no block collection. */
  protected leaf(indent: number, properties: Properties | undefined, isKey: boolean): YamlNode {
    const { tokens, builder, text } = this;
    const { type, start } = tokens;
    if (type === 'plain') return this.plain(indent, properties, isKey);
    if (type === 'quoted') return this.quoted(indent, properties, isKey);
    if (type === 'block-header') return this.blockScalar(indent, properties);
    if (type === 'alias') {
      const end = text[tokens.end - 1] === ':' && isKey ? tokens.end - 1 : tokens.end;
      this.takeTo(end);
      return builder.alias(start, end, properties);
    }
    if (type === ':' && isKey && properties) return builder.flowScalar('plain', this.end, this.end, properties);
    if (startsTemplate(text, start)) {
      const end = templateEnd(text, start, indentedEnd(text, start, indent), isKey ? KEY_STOP : VALUE_STOP);
      const statement = text[start + 1] === '%' && tokens.first && (isKey || indent < 0);
      if (!statement) return this.asText(start, end, MESSAGES.unquotedTemplate, 'unquoted-template');
      return this.asText(start, end, MESSAGES.statement);
    }
    if (type !== '[' && type !== '{') return this.asText(start, valueEnd(text, start), MESSAGES.leadingIndicator(text.charAt(start)));
    const node = this.flow.parse(indent);
    if (!isKey && !endsLine(text, tokens.end)) return this.asText(start, valueEnd(text, tokens.end), MESSAGES.textAfterBracket(type));
    this.take();
    this.end = node.end;
    return node;
  }

  /** Reports a value that lacks quotes, and reads it as if it had them. */
  private asText(start: number, end: number, message: Complaint, kind?: 'unquoted-template'): YamlNode {
    end = Math.max(end, start + 1);
    this.builder.report(start, end, message, kind);
    this.tokens.resume(end);
    this.take();
    return this.builder.flowScalar('plain', start, end);
  }

  private plain(indent: number, properties: Properties | undefined, isKey: boolean): YamlNode {
    const { builder, text } = this;
    const { start } = this.tokens;
    let { end } = this.tokens;
    const firstLineEnd = lineEnd(text, start);
    if (end > firstLineEnd) end = isKey ? trimEnd(text, start, firstLineEnd) : indentedEnd(text, start, indent, end);
    if (!isKey && colonFollows(text, end)) {
      const colon = text.indexOf(':', end);
      const written = text.slice(start, end);
      if (written.lastIndexOf('{{') > written.lastIndexOf('}}')) {
        return this.asText(start, valueEnd(text, colon), MESSAGES.colonInTemplate, 'unquoted-template');
      }
      if (end <= firstLineEnd) {
        builder.report(colon, colon + 1, MESSAGES.colonInValue);
        end = valueEnd(text, colon);
      } else {
        // The last line is a key: either it is indented too far, or a key above it is still being typed.
        const line = text.lastIndexOf('\n', end - 1) + 1;
        builder.report(line + text.slice(line, end).search(/\S/), colon + 1, MESSAGES.keyInValue);
        end = trimEnd(text, start, line);
      }
    }
    checkPlain(builder, start, end, isKey || properties?.tag !== undefined);
    this.takeTo(end, indent + 1);
    return builder.flowScalar('plain', start, end, properties);
  }

  private quoted(indent: number, properties: Properties | undefined, isKey: boolean): YamlNode {
    const { builder, text } = this;
    const { start } = this.tokens;
    const style = text[start] === '"' ? 'double' : 'single';
    const end = quotedEnd(text, start);
    const firstLineEnd = lineEnd(text, start);
    const oneLine = end > 0 && end <= firstLineEnd;
    const fits = isKey ? oneLine : end > 0 && endsLine(text, end) && (oneLine || !/\n(?:---|\.\.\.)\s/.test(text.slice(start, end)));
    if (fits) {
      this.takeTo(end);
      return builder.flowScalar(style, start, end, properties);
    }
    if (oneLine) return this.asText(start, valueEnd(text, end), MESSAGES.textAfterQuote);
    const cut = trimEnd(text, start, isKey ? firstLineEnd : indentedEnd(text, start, indent));
    builder.report(start, trimEnd(text, start, firstLineEnd), end > 0 && end <= cut ? MESSAGES.textAfterLongQuote : MESSAGES.unclosedQuote);
    this.tokens.resume(cut);
    this.take();
    return builder.flowScalar(style, start, cut, properties, false);
  }

  private blockScalar(indent: number, properties: Properties | undefined): YamlNode {
    const { tokens, text } = this;
    const { start, end: headerEnd } = tokens;
    const header = BLOCK_HEADER.exec(text.slice(start, headerEnd));
    if (!header || !endsLine(text, headerEnd)) {
      return this.asText(start, valueEnd(text, start), MESSAGES.blockHeader(text.charAt(start)));
    }
    const body = blockBody(text, start, indent, Number(header[1] ?? header[2] ?? 0));
    const textEnd = trimEnd(text, start, body.end);
    const tab = this.hasTabs && !header[1] && !header[2] ? /^.*\r?\n[ \r\n]*\t/.exec(text.slice(start, body.end)) : null;
    if (tab) this.builder.report(start + tab[0].length - 1, start + tab[0].length, MESSAGES.tabInBlock);
    tokens.resume(body.end);
    this.take();
    this.end = textEnd > lineEnd(text, start) ? lineEnd(text, textEnd) : headerEnd;
    return this.builder.decodedScalar(text[start] === '|' ? 'literal' : 'folded', start, this.end, body, properties);
  }
}
