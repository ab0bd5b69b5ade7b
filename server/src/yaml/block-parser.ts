import type { Properties } from './builder';
import { colonFollows, indentedEnd, lineEnd, templateEnd, valueEnd } from './extents';
import { startsTemplate } from './flow-parser';
import { KEY_STOP, LeafParser } from './leaf-parser';
import { MESSAGES } from './messages';
import type { YamlEntry, YamlNode } from './nodes';

/** What stands before a node. After a key's colon no collection may start on the same line. */
type After = 'colon' | 'indicator';

const LONGEST_KEY = 1024;
const KEY_WITH_PROPERTIES = /^(?:[&!]\S*[ \t]+){1,2}(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^\s"'[{#|>&!](?:(?!\s#).)*?)[ \t]?:(?:\s|$)/;

/** Reads the indented structure of a file. After a problem it goes on with what the writer most likely meant. */
export class BlockParser extends LeafParser {
  document(): YamlNode | undefined {
    const { tokens, builder } = this;
    this.take();
    const { start, end, type } = tokens;
    while (tokens.is('directive')) this.take();
    if (type === 'directive' && !tokens.is('---')) builder.report(start, end, MESSAGES.directive);
    if (tokens.is('---')) this.take();
    const root = this.atEnd() ? undefined : this.node(-1, 'colon');
    while (tokens.is('...')) this.take();
    if (tokens.is('---')) builder.report(tokens.start, tokens.end, MESSAGES.secondDocument);
    else if (!tokens.is('end') && builder.problems.length === 0) this.reportLine(MESSAGES.strayAtTop);
    return root;
  }

  private atEnd(): boolean {
    const { type } = this.tokens;
    return type === 'end' || type === '---' || type === '...' || this.builder.gaveUp;
  }

  private reportLine(message: string): void {
    this.builder.report(this.tokens.start, Math.max(valueEnd(this.text, this.tokens.start), this.tokens.start + 1), message);
  }

  /** Reports the current line, and skips it with the lines that are indented more than `indent`. */
  private skip(indent: number, message: string | undefined): void {
    const { end, tokens } = this;
    if (message !== undefined) this.reportLine(message);
    tokens.resume(Math.max(tokens.start + 1, indentedEnd(this.text, tokens.start, indent)));
    this.take();
    this.end = end;
  }

  private node(indent: number, after: After, inMap = false): YamlNode {
    const { tokens, builder } = this;
    let outer: Properties | undefined;
    for (;;) {
      const { column, start, first } = tokens;
      const mayBeLevel = tokens.type === 'block-header' || (inMap && tokens.type === '-');
      if (this.atEnd() || (first && (column < indent || (column === indent && !mayBeLevel)))) {
        return builder.close(outer, builder.flowScalar('plain', this.end, this.end, outer));
      }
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
    if (colonFollows(text, end)) return true;
    return KEY_WITH_PROPERTIES.test(text.slice(start, Math.min(lineEnd(text, start), start + LONGEST_KEY)));
  }

  private seq(indent: number): YamlNode {
    const { tokens, builder } = this;
    const { start, column } = tokens;
    const items: YamlNode[] = [];
    const bounds: number[] = [];
    let last = column;
    builder.enter(start);
    do {
      if (!tokens.first && items.length > 0) this.skip(column, MESSAGES.trailingText);
      else if (tokens.type !== '-') {
        this.skip(column, tokens.column === column ? MESSAGES.missingDash : MESSAGES.strayInList);
      } else {
        const dash = tokens.start;
        if (tokens.column !== column && tokens.column !== last) builder.report(dash, dash + 1, MESSAGES.misalignedItem(column));
        last = tokens.column;
        this.take();
        items.push(this.node(last, 'indicator'));
        bounds.push(dash, this.end);
      }
    } while (!this.atEnd() && this.continuesSeq(indent, column));
    return builder.seq(start, this.end, false, items, bounds);
  }

  /** What is indented further than the parent, but wrongly, is read as part of the list. */
  private continuesSeq(indent: number, column: number): boolean {
    const { first, type, column: at } = this.tokens;
    return !first || (type === '-' ? at > indent || at === column : at > indent && at >= column);
  }

  private map(indent: number, start: number, column: number): YamlNode {
    const { tokens, builder } = this;
    const entries: YamlEntry[] = [];
    let last = column;
    const earlier = builder.problems.length;
    builder.enter(start);
    this.entry(entries);
    while (!this.atEnd() && (!tokens.first || tokens.column > (tokens.type === '-' ? column - 1 : indent))) {
      if (!tokens.first) this.skip(column, MESSAGES.trailingText);
      // One slip, such as a lost dash, makes a mapping of a whole list.
      else if (tokens.type === '-') this.skip(tokens.column, builder.problems.length === earlier ? MESSAGES.itemAmongKeys : undefined);
      else {
        const known = builder.problems.at(-1)?.end === tokens.start;
        if (tokens.column !== column && tokens.column !== last && !known) this.reportLine(MESSAGES.misalignedKey(column));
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
    if (tokens.is(':')) return this.skip(column, MESSAGES.missingKey);
    const properties = this.properties();
    const alone = properties && (tokens.first || this.atEnd());
    const key = builder.close(properties, alone ? builder.flowScalar('plain', this.end, this.end) : this.leaf(column, properties, true));
    if (tokens.is(':') && !tokens.first) {
      if (tokens.start - start > LONGEST_KEY) {
        builder.report(tokens.start, tokens.end, `A key can be at most ${LONGEST_KEY} characters long.`);
      }
      this.take();
    } else {
      const tight = key.kind === 'scalar' && String(key.value).includes(':');
      builder.report(start, this.end, tight ? MESSAGES.tightColon : MESSAGES.missingColon);
    }
    builder.addEntry(entries, key, this.node(column, 'colon', true), start, this.end);
  }
}
