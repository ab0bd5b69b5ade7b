import { LIMITS } from '../base/limits';
import { nearest } from '../base/nearest';
import type { Scalar } from '../base/scalars';
import type { SourceFile, Span } from '../base/source';
import { lacksQuotes, MESSAGES, type Complaint } from './messages';
import type { YamlEntry, YamlNode, YamlProblem, YamlScalar } from './nodes';
import { isDate, isRealDate, resolveAs, resolveJson, resolvePlain } from './resolve';
import { readScalarText, type ScalarBody, type Style } from './scalar-text';
import { isMergeKey, MapNode, ScalarNode, SeqNode } from './tree';

/** A node's anchor and tag, and the builder's counts from before the node. */
export interface Properties {
  anchor?: Span;
  tag?: Span;
  readonly nodes: number;
  readonly deepest: number;
  readonly unsafe: boolean;
}

interface Anchor {
  readonly start: number;
  /** Undefined while the node is being read. */
  readonly node?: YamlNode;
  readonly size: number;
  readonly height: number;
}

/** Ends the parse of a file that is past a limit. */
export class Refusal extends Error {
  constructor(readonly problem: YamlProblem) {
    super(problem.message);
  }
}

const TAGS = {
  scalar: [
    '!unsafe',
    '!vault',
    '!vault-encrypted',
    '!',
    '!!str',
    '!!int',
    '!!float',
    '!!bool',
    '!!null',
    '!!binary',
    '!!timestamp',
    '!!python/unicode',
  ],
  seq: ['!unsafe', '!', '!!seq', '!!omap', '!!pairs'],
  map: ['!unsafe', '!', '!!map', '!!set', '!!python/dict'],
};
const NEEDS_DECODING = { plain: /[\r\n]/, single: /[\r\n']/, double: /[\r\n\\]/ };
const MOST_PROBLEMS = 100;
const ANCHOR_NAME = /^[\w-]+$/;

/** Makes nodes as Ansible's loader makes values: types, tags, anchors and merges. Collects the problems and keeps the limits. */
export class Builder {
  readonly problems: YamlProblem[] = [];
  /** Whether the parser is inside `[]` or `{}`. */
  inFlow = false;
  private readonly anchors = new Map<string, Anchor>();
  private aliases = 0;
  private nodes = 0;
  private depth = 0;
  private deepest = 0;
  private unsafe = false;

  constructor(
    readonly file: SourceFile,
    readonly json: boolean,
  ) {}

  /** After so many problems the rest of a file is not worth reading. */
  get gaveUp(): boolean {
    return this.problems.length >= MOST_PROBLEMS;
  }

  report(start: number, end: number, complaint: Complaint, kind: YamlProblem['kind'] = 'syntax'): void {
    if (!this.gaveUp && this.problems.at(-1)?.start !== start)
      this.problems.push({ kind, start, end, ...(typeof complaint === 'string' ? { message: complaint } : complaint) });
  }

  private refuse(start: number, end: number, excess: string): never {
    throw new Refusal({ kind: 'limit', start, end, message: `Rolecast does not read this file: ${excess}.` });
  }

  /** Call before the children of a collection; `seq` or `map` leaves it. */
  enter(start: number): void {
    this.reach(++this.depth, start, start + 1);
  }

  private reach(depth: number, start: number, end: number): void {
    if (depth > LIMITS.yamlDepth) this.refuse(start, end, `it is nested deeper than the limit of ${LIMITS.yamlDepth} levels`);
    if (depth > this.deepest) this.deepest = depth;
  }

  seq(start: number, end: number, flow: boolean, items: YamlNode[], bounds: number[]): YamlNode {
    this.depth--;
    this.nodes++;
    return new SeqNode(this.file, start, end, flow, items, bounds);
  }

  map(start: number, end: number, flow: boolean, written: YamlEntry[]): YamlNode {
    this.depth--;
    this.nodes++;
    const only = this.json && written.length === 1 ? written[0] : undefined;
    if (only?.value instanceof ScalarNode && (only.key.value === '__ansible_unsafe' || only.key.value === '__ansible_vault')) {
      const { value, key } = only;
      const tag = key.value === '__ansible_vault' ? 'vault' : 'unsafe';
      return new ScalarNode(this.file, value.start, value.end, value.style, value.value, tag, value.body, true);
    }
    return new MapNode(this.file, start, end, flow, written);
  }

  addEntry(entries: YamlEntry[], key: YamlNode, value: YamlNode, start: number, end: number): void {
    if (key.kind !== 'scalar') return this.report(start, Math.min(end, Math.max(key.end, start + 1)), MESSAGES.complexKey);
    if (isMergeKey(key) && (value.kind === 'seq' ? value.items : [value]).some((source) => source.kind !== 'map')) {
      const explained = (this.problems.at(-1)?.start ?? -1) >= start;
      if (!explained) this.report(start, end, MESSAGES.merge);
    }
    entries.push({ key, value, span: { start, end } });
  }

  /** A scalar of any style but the block ones. A quote that is not `closed` has its text run to `end`. */
  flowScalar(style: keyof typeof NEEDS_DECODING, start: number, end: number, properties?: Properties, closed = true): YamlScalar {
    const inset = style === 'plain' ? 0 : 1;
    const bodyEnd = closed ? end - inset : end;
    const text = this.file.text.slice(start + inset, bodyEnd);
    if (closed && !NEEDS_DECODING[style].test(text)) return this.scalar(style, start, end, text, undefined, properties);
    return this.decodedScalar(style, start, end, { start: start + inset, end: bodyEnd, indent: 0 }, properties);
  }

  decodedScalar(style: Style, start: number, end: number, body: ScalarBody, properties?: Properties): YamlScalar {
    const { value, badEscape } = readScalarText(this.file.text, style, body, false);
    if (badEscape) {
      const message = `\`${this.file.slice(badEscape)}\` is not an escape that double quotes allow. Double the backslash, or use single quotes.`;
      this.report(badEscape.start, badEscape.end, message);
    }
    return this.scalar(style, start, end, value, body, properties);
  }

  private scalar(
    style: Style,
    start: number,
    end: number,
    text: string,
    body: ScalarBody | undefined,
    properties?: Properties,
  ): YamlScalar {
    this.nodes++;
    let value: Scalar | undefined = text;
    let tag: YamlScalar['tag'] = this.unsafe ? 'unsafe' : undefined;
    const written = properties?.tag && this.tagName(properties.tag);
    if (written === '!vault' || written === '!vault-encrypted') tag = 'vault';
    else if (written === '!!binary') tag = 'binary';
    else if (written === '!!timestamp') tag = 'date';
    else if (written && /^!!(?:int|float|bool|null)$/.test(written)) {
      value = resolveAs(written.slice(2), text);
      if (value === undefined) this.report(start, end, `This is not a value that \`${written}\` can take.`);
    } else if (style === 'plain' && (!written || written === '!')) {
      value = this.json ? resolveJson(text) : resolvePlain(text);
      if (isDate(text)) {
        tag = 'date';
        if (!isRealDate(text))
          this.report(start, end, lacksQuotes(`YAML reads \`${text}\` as a date, and there is no such date. Put it in quotes.`));
      }
    }
    return new ScalarNode(this.file, start, end, style, value === undefined ? text : value, tag, body, this.inFlow);
  }

  private tagName(tag: Span): string {
    return this.file.slice(tag).replace(/^!<tag:yaml\.org,2002:(.*)>$/, '!!$1');
  }

  /** Adds the anchor or tag at `span` to the properties of the node that follows. `close` ends them. */
  open(earlier: Properties | undefined, kind: 'anchor' | 'tag', span: Span): Properties {
    const properties = earlier ?? { nodes: this.nodes, deepest: this.deepest, unsafe: this.unsafe };
    if (properties[kind]) this.report(span.start, span.end, `A value can have only one ${kind}.`);
    properties[kind] = span;
    this.deepest = this.depth;
    if (kind === 'tag') {
      this.unsafe ||= this.tagName(span) === '!unsafe';
      if (/[^\s,]/.test(this.file.text.charAt(span.end))) this.report(span.start, span.end + 1, MESSAGES.tightTag);
    } else {
      const name = this.file.slice(span).slice(1);
      const other = this.anchors.get(name);
      if (!ANCHOR_NAME.test(name)) {
        this.report(span.start, span.end, MESSAGES.anchorName);
      } else if (other && other.start !== span.start) {
        const line = this.file.positionAt(other.start).line + 1;
        this.report(span.start, span.end, `The anchor \`&${name}\` is already defined on line ${line}, and Ansible refuses a second one.`);
      }
      this.anchors.set(name, { start: span.start, size: 0, height: 0 });
    }
    return properties;
  }

  close<Node extends YamlNode>(properties: Properties | undefined, node: Node): Node {
    if (!properties) return node;
    const { anchor, tag } = properties;
    if (anchor) {
      const [size, height] = [this.nodes - properties.nodes, this.deepest - this.depth];
      this.anchors.set(this.file.slice(anchor).slice(1), { start: anchor.start, node, size, height });
    }
    if (tag && !TAGS[node.kind].includes(this.tagName(tag))) {
      const advice = 'Text that starts with `!` needs quotes, and a condition is negated with `not`.';
      this.report(
        tag.start,
        tag.end,
        lacksQuotes(`YAML reads \`${this.file.slice(tag)}\` as a tag, and Ansible has no such tag for this value. ${advice}`),
      );
    }
    this.deepest = Math.max(this.deepest, properties.deepest);
    this.unsafe = properties.unsafe;
    return node;
  }

  alias(start: number, end: number, properties: Properties | undefined): YamlNode {
    if (properties) this.report(start, end, MESSAGES.aliasWithProperties);
    const name = this.file.text.slice(start + 1, end);
    const anchor = this.anchors.get(name);
    if (++this.aliases > LIMITS.yamlAliases) this.refuse(start, end, `it has more than the limit of ${LIMITS.yamlAliases} aliases`);
    if (anchor?.node) {
      this.nodes += anchor.size;
      if (this.nodes > LIMITS.yamlExpandedNodes) {
        this.refuse(start, end, `its aliases expand past the limit of ${LIMITS.yamlExpandedNodes} values`);
      }
      this.reach(this.depth + anchor.height, start, end);
      return anchor.node;
    }
    if (anchor)
      this.report(start, end, `\`*${name}\` stands inside the value that it names. Rolecast does not read endless values.`, 'limit');
    else if (!ANCHOR_NAME.test(name)) this.report(start, end, MESSAGES.leadingStar);
    else {
      const similar = nearest(name, this.anchors.keys(), 2);
      this.report(start, end, `No anchor \`&${name}\` stands above this alias.${similar ? ` Did you mean \`*${similar}\`?` : ''}`);
    }
    return this.flowScalar('plain', start, end);
  }
}
