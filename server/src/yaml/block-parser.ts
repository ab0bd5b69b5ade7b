import type { Builder, Properties } from './builder';
import { blockBody, colonFollows, endsLine, indentedEnd, lineEnd, quotedEnd, templateEnd, trimEnd, valueEnd } from './extents';
import { checkPlain, FlowParser, startsTemplate, UNQUOTED_TEMPLATE } from './flow-parser';
import type { YamlEntry, YamlNode } from './nodes';
import type { Tokens } from './tokens';

/** What stands before a node. After a key's colon no collection may start on the same line. */
type After = 'colon' | 'indicator';

/** After this many problems the rest of a file is not worth reading. */
const MOST_PROBLEMS = 100;
const LONGEST_KEY = 1024;
const BLOCK_HEADER = /^[|>](?:[-+]?([1-9])?|([1-9])[-+])$/;
const VALUE_STOP = /[\r\n]|\s#/y;
const KEY_STOP = /[\r\n]|\s#|:(?:\s|$)/y;

/** Reads the indented structure of a file. After a problem it goes on with what the writer most likely meant. */
export class BlockParser {
  /** The end of the last thing read, as written. */
  private end = 0;
  private readonly text: string;
  private readonly flow: FlowParser;
  private readonly hasTabs: boolean;

  constructor(
    private readonly tokens: Tokens,
    private readonly builder: Builder,
  ) {
    this.text = tokens.text;
    this.flow = new FlowParser(tokens, builder);
    this.hasTabs = !builder.json && this.text.includes('\t');
  }

  document(): YamlNode | undefined {
    const { tokens, builder } = this;
    this.take();
    const { start, end, type } = tokens;
    while (tokens.is('directive')) this.take();
    if (type === 'directive' && !tokens.is('---')) builder.report(start, end, 'A line that starts with `%` is a directive, and `---` must follow it.');
    if (tokens.is('---')) this.take();
    const root = this.atEnd() ? undefined : this.node(-1, 'colon');
    while (tokens.is('...')) this.take();
    if (tokens.is('---')) builder.report(tokens.start, tokens.end, 'This `---` starts a second document, and Ansible reads only one in a file.');
    else if (!tokens.is('end') && builder.problems.length === 0) this.reportLine('This does not belong to what stands above it. Check its indentation.');
    return root;
  }

  private atEnd(): boolean {
    const { type } = this.tokens;
    return type === 'end' || type === '---' || type === '...' || this.builder.problems.length >= MOST_PROBLEMS;
  }

  /** Moves past the current token. Tabs may lead a line from the column `tabsFrom`, which only a plain scalar allows. */
  private take(tabsFrom = Infinity): void {
    const { tokens } = this;
    const afterIndicator = tokens.type === '-' || tokens.type === '?';
    this.end = tokens.end;
    tokens.next();
    if (!this.hasTabs) return;
    const gap = this.text.slice(tokens.previousEnd, tokens.start);
    const leads = afterIndicator || this.end === 0 || this.text[this.end - 1] === '\n';
    for (const { 0: match, 1: spaces = '', index } of gap.matchAll(leads ? /(?:^|\n)( *)\t+/g : /\n( *)\t+/g)) {
      if (spaces.length >= tabsFrom && !gap.slice(0, index).includes('#')) continue;
      const end = tokens.previousEnd + index + match.length;
      return this.builder.report(end - match.length + match.indexOf('\t'), end, 'YAML does not allow a tab here. Use spaces.');
    }
  }

  /** Moves past the current token, which really ends at `end`. */
  private takeTo(end: number, tabsFrom?: number): void {
    if (end !== this.tokens.end) this.tokens.resume(end);
    this.take(tabsFrom);
  }

  private reportLine(message: string): void {
    this.builder.report(this.tokens.start, Math.max(valueEnd(this.text, this.tokens.start), this.tokens.start + 1), message);
  }

  /** Reports the current line, and skips it with the lines that are indented more than `indent`. */
  private skip(indent: number, message: string): void {
    const { end, tokens } = this;
    this.reportLine(message);
    tokens.resume(Math.max(tokens.start + 1, indentedEnd(this.text, tokens.start, indent)));
    this.take();
    this.end = end;
  }

  private node(indent: number, after: After, inMap = false): YamlNode {
    const { tokens, builder } = this;
    let outer: Properties | undefined;
    for (;;) {
      const { column, start, first } = tokens;
      const sameLevelItem = inMap && column === indent && tokens.type === '-';
      if (this.atEnd() || (first && column <= indent && !sameLevelItem)) return builder.close(outer, builder.flowScalar('plain', this.end, this.end, outer));
      const mayNest = first || (after === 'indicator' && !outer);
      if (mayNest && tokens.type === '-') return builder.close(outer, this.seq(indent));
      if (mayNest && (tokens.type === '?' || this.keyAhead())) return builder.close(outer, this.map(indent, start, column));
      if (tokens.type !== 'anchor' && tokens.type !== 'tag') return builder.close(outer, this.leaf(indent, outer, false));
      outer = this.properties(outer);
    }
  }

  /** Reads the anchor and tag on the current line. */
  private properties(properties?: Properties): Properties | undefined {
    const { tokens } = this;
    while (tokens.type === 'anchor' || tokens.type === 'tag') {
      properties = this.builder.open(properties, tokens.type, { start: tokens.start, end: tokens.end });
      this.take();
      if (tokens.first) break;
    }
    return properties;
  }

  /** Whether a key and its colon start at the current token. */
  private keyAhead(): boolean {
    const { text } = this;
    const { type, start, end } = this.tokens;
    if (type === 'plain' || type === 'quoted') return colonFollows(text, end) && end <= lineEnd(text, start);
    if (type === 'alias') return text[end - 1] === ':' || colonFollows(text, end);
    if (type === '{') return startsTemplate(text, start) && colonFollows(text, templateEnd(text, start, lineEnd(text, start), KEY_STOP));
    if (type !== 'anchor' && type !== 'tag') return false;
    return /^(?:[&!]\S*[ \t]+){1,2}(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^\s"'[{#|>&!](?:(?!\s#).)*?)[ \t]?:(?:\s|$)/.test(text.slice(start, Math.min(lineEnd(text, start), start + LONGEST_KEY)));
  }

  private seq(indent: number): YamlNode {
    const { tokens, builder } = this;
    const { start, column } = tokens;
    const items: YamlNode[] = [];
    const bounds: number[] = [];
    let last = column;
    builder.enter(start);
    do {
      if (tokens.type !== '-') this.skip(Math.max(column, indent), this.stray(tokens.column === column ? 'Each item of this list needs a `- ` before it.' : MISALIGNED));
      else {
        const dash = tokens.start;
        if (tokens.column !== column && tokens.column !== last) builder.report(dash, dash + 1, `This item is not in line with the list's first, in column ${column + 1}.`);
        last = tokens.column;
        this.take();
        items.push(this.node(last, 'indicator'));
        bounds.push(dash, this.end);
      }
    } while (!this.atEnd() && (!tokens.first || (tokens.type === '-' ? tokens.column > indent || tokens.column === column : tokens.column > indent && tokens.column >= column)));
    return builder.seq(start, this.end, false, items, bounds);
  }

  private stray(message: string): string {
    return this.tokens.first ? message : 'Nothing but a comment can follow a finished value on its line.';
  }

  private map(indent: number, start: number, column: number): YamlNode {
    const { tokens, builder } = this;
    const entries: YamlEntry[] = [];
    let last = column;
    builder.enter(start);
    this.entry(entries);
    while (!this.atEnd() && (!tokens.first || tokens.column > (tokens.type === '-' ? column - 1 : indent))) {
      if (!tokens.first || tokens.type === '-') this.skip(Math.max(column, tokens.first ? tokens.column : 0), this.stray('A list item cannot stand among keys. Check its indentation.'));
      else {
        const known = builder.problems.at(-1)?.end === tokens.start;
        if (tokens.column !== column && tokens.column !== last && !known) this.reportLine(`This line is not in line with the keys above it, in column ${column + 1}.`);
        last = tokens.column;
        this.entry(entries);
      }
    }
    return builder.map(start, this.end, false, entries);
  }

  private entry(entries: YamlEntry[]): void {
    const { tokens, builder } = this;
    const { start, column } = tokens;
    if (tokens.is('?')) {
      this.take();
      const key = this.node(column, 'indicator', true);
      const hasValue = tokens.is(':') && tokens.column === column;
      if (hasValue) this.take();
      const value = hasValue ? this.node(column, 'indicator', true) : builder.flowScalar('plain', this.end, this.end);
      return builder.addEntry(entries, key, value, start, this.end);
    }
    if (tokens.is(':')) return this.skip(column, 'A key is missing before this colon.');
    const properties = this.properties();
    const alone = properties && (tokens.first || this.atEnd());
    const key = builder.close(properties, alone ? builder.flowScalar('plain', this.end, this.end) : this.leaf(column, properties, true));
    if (tokens.is(':') && !tokens.first) {
      if (tokens.start - start > LONGEST_KEY) builder.report(tokens.start, tokens.end, `A key can be at most ${LONGEST_KEY} characters long.`);
      this.take();
    } else {
      const tight = key.kind === 'scalar' && String(key.value).includes(':');
      builder.report(start, this.end, tight ? 'A space must follow the colon of a key.' : 'A key is expected here, and this has no colon after it.');
    }
    builder.addEntry(entries, key, this.node(column, 'colon', true), start, this.end);
  }

  /** A node that holds no block collection. */
  private leaf(indent: number, properties: Properties | undefined, isKey: boolean): YamlNode {
    const { tokens, builder, text } = this;
    const { type, start } = tokens;
    if (type === 'plain') return this.plain(indent, properties, isKey);
    if (type === 'quoted') return this.quoted(indent, properties, isKey);
    if (type === 'block-header') return this.blockScalar(indent, properties);
    if (type === 'alias') {
      const end = text[tokens.end - 1] === ':' && isKey ? tokens.end - 1 : tokens.end;
      this.takeTo(end);
      return builder.alias(start, end);
    }
    if (startsTemplate(text, start)) {
      const end = templateEnd(text, start, indentedEnd(text, start, indent), isKey ? KEY_STOP : VALUE_STOP);
      const statement = text[start + 1] === '%' && tokens.first && (isKey || indent < 0);
      if (!statement) return this.asText(start, end, UNQUOTED_TEMPLATE, 'unquoted-template');
      return this.asText(start, end, 'Ansible reads a file as YAML before any templating, so a Jinja statement can stand only inside a quoted value.');
    }
    if (type !== '[' && type !== '{') return this.asText(start, valueEnd(text, start), `A value that starts with \`${text.charAt(start)}\` needs quotes, or a line of its own.`);
    const node = this.flow.parse(indent);
    if (!isKey && !endsLine(text, tokens.end)) return this.asText(start, valueEnd(text, tokens.end), `YAML reads a leading \`${type}\` as its own, and text follows the closing bracket. Put the whole value in quotes.`);
    this.take();
    this.end = node.end;
    return node;
  }

  /** Reports a value that lacks quotes, and reads it as if it had them. */
  private asText(start: number, end: number, message: string, kind?: 'unquoted-template'): YamlNode {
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
        return this.asText(start, valueEnd(text, colon), 'Put this value in quotes: without them YAML takes the `: ` in the template for the end of a key.', 'unquoted-template');
      }
      if (end <= firstLineEnd) {
        builder.report(colon, colon + 1, 'A value that holds `: ` or ends in `:` needs quotes, or YAML takes it for a key.');
        end = valueEnd(text, colon);
      } else {
        // The last line is a key: either it is indented too far, or a key above it is still being typed.
        const line = text.lastIndexOf('\n', end - 1) + 1;
        builder.report(line + text.slice(line, end).search(/\S/), colon + 1, 'This key continues the value above it. Check the indentation and the colons, or put the value in quotes.');
        end = trimEnd(text, start, line);
      }
    }
    if (!properties?.tag) checkPlain(builder, start, end, isKey);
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
    if (oneLine) return this.asText(start, valueEnd(text, end), 'A value that starts with a quote must end with it. Put other quotes around the whole value.');
    const cut = trimEnd(text, start, isKey ? firstLineEnd : indentedEnd(text, start, indent));
    builder.report(start, trimEnd(text, start, firstLineEnd), end > 0 && end <= cut ? 'Text follows the quote that closes this one.' : 'This quote is never closed.');
    this.tokens.resume(cut);
    this.take();
    return builder.flowScalar(style, start, cut, properties, false);
  }

  private blockScalar(indent: number, properties: Properties | undefined): YamlNode {
    const { tokens, text } = this;
    const { start, end: headerEnd } = tokens;
    const header = BLOCK_HEADER.exec(text.slice(start, headerEnd));
    if (!header || !endsLine(text, headerEnd)) {
      return this.asText(start, valueEnd(text, start), `\`${text.charAt(start)}\` starts a block of text on the next line. If it is part of the value, put the value in quotes.`);
    }
    const body = blockBody(text, start, indent, Number(header[1] ?? header[2] ?? 0));
    const textEnd = trimEnd(text, start, body.end);
    tokens.resume(body.end);
    this.take();
    this.end = textEnd > lineEnd(text, start) ? lineEnd(text, textEnd) : headerEnd;
    return this.builder.decodedScalar(text[start] === '|' ? 'literal' : 'folded', start, this.end, body, properties);
  }
}

const MISALIGNED = 'This does not belong to the item above it. Check its indentation.';
