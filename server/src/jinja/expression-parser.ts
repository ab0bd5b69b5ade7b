import { LIMITS } from '../base/limits';
import type { Scalar } from '../base/scalars';
import type { Span } from '../base/source';
import { extentOf, type Arguments, type BinaryOperator, type CompareOperator, type Comparison, type Expr, type Keyword } from './ast';
import { numberValue, unescape } from './literals';
import { TokenStream } from './token-stream';

/** Ends the parse: the source is past a limit. */
export class TooComplex extends Error {}

const CONSTANTS = new Map<string, Scalar>([
  ['true', true],
  ['True', true],
  ['false', false],
  ['False', false],
  ['none', null],
  ['None', null],
]);
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>=', 'in'] as const;
/** Loosest first. */
const ARITHMETIC: readonly (readonly BinaryOperator[])[] = [['+', '-'], ['~'], ['*', '/', '//', '%'], ['**']];
const NO_ARGUMENTS: Arguments = { args: [], keywords: [] };
/** A chain such as `a + b + c` is as deep as it is long, and later walks recurse. */
const MAX_OPERATIONS = 1_000;

function spanOf({ start, end }: Span): Span {
  return { start, end };
}

export class ExpressionParser extends TokenStream {
  /** Off inside the `{{ }}` of a YAML string, where Ansible keeps backslashes as written. */
  protected escapes = true;
  protected operations = 0;
  private depth = 0;

  protected nested<T>(parse: () => T): T {
    if (++this.depth > LIMITS.expressionDepth) throw new TooComplex(`nested more than ${LIMITS.expressionDepth} deep`);
    const result = parse();
    this.depth--;
    return result;
  }

  /** The span from a node's start to what was last read. */
  private from(first: Expr): Span {
    if (++this.operations > MAX_OPERATIONS) throw new TooComplex(`more than ${MAX_OPERATIONS} operations in one expression`);
    return { start: extentOf(first).start, end: this.previousEnd };
  }

  /** One item, or several that make a tuple without parentheses. */
  protected tuple(item: () => Expr = () => this.expression(), stopWord = ''): Expr {
    const first = item();
    if (!this.at(',')) return first;
    const items = [first];
    while (this.accept(',') && !this.atTagEnd && !this.at(')') && !this.at(stopWord)) items.push(item());
    return { kind: 'tuple', items, ...this.from(first) };
  }

  protected expression(): Expr {
    return this.nested(() => {
      let then = this.or();
      while (this.accept('if')) {
        const test = this.or();
        const otherwise = this.accept('else') && this.expression();
        then = { kind: 'conditional', test, then, otherwise, ...this.from(then) };
      }
      return then;
    });
  }

  protected or(): Expr {
    return this.logical('or', () => this.logical('and', () => this.not()));
  }

  private logical(operator: 'and' | 'or', operand: () => Expr): Expr {
    let left = operand();
    while (this.at(operator)) {
      const operatorSpan = spanOf(this.next());
      left = { kind: 'logical', operator, operatorSpan, left, right: operand(), ...this.from(left) };
    }
    return left;
  }

  private not(): Expr {
    if (!this.at('not')) return this.compare();
    const operatorSpan = spanOf(this.next());
    const operand = this.nested(() => this.not());
    return { kind: 'unary', operator: 'not', operatorSpan, operand, start: operatorSpan.start, end: this.previousEnd };
  }

  private compare(): Expr {
    const left = this.arithmetic(0);
    const chain: Comparison[] = [];
    for (;;) {
      const { start } = this.token;
      const operator: CompareOperator | undefined =
        this.at('not') && this.at('in', this.peek(1)) ? 'not in' : COMPARISONS.find((one) => this.at(one));
      if (!operator) break;
      if (operator === 'not in') this.next();
      chain.push({ operator, operatorSpan: { start, end: this.next().end }, right: this.arithmetic(0) });
    }
    const [first, ...more] = chain;
    return first ? { kind: 'compare', left, ...first, more, ...this.from(left) } : left;
  }

  private arithmetic(level: number): Expr {
    const operators = ARITHMETIC[level];
    if (!operators) return this.filters(this.unary());
    let left = this.arithmetic(level + 1);
    for (;;) {
      const operator = operators.find((one) => this.at(one));
      if (!operator) return left;
      const operatorSpan = spanOf(this.next());
      left = { kind: 'binary', operator, operatorSpan, left, right: this.arithmetic(level + 1), ...this.from(left) };
    }
  }

  private unary(): Expr {
    const operator = this.at('-') ? '-' : this.at('+') ? '+' : undefined;
    if (!operator) return this.postfix(this.primary());
    const operatorSpan = spanOf(this.next());
    const operand = this.nested(() => this.unary());
    return { kind: 'unary', operator, operatorSpan, operand, start: operatorSpan.start, end: this.previousEnd };
  }

  protected primary(): Expr {
    const { kind, text, start, end } = this.token;
    if (kind === 'string') return this.string();
    if (kind === 'name' || kind === 'number') {
      this.next();
      const value = kind === 'number' ? numberValue(text) : CONSTANTS.get(text);
      return value === undefined ? { kind: 'name', name: text, start, end } : { kind: 'literal', value, start, end };
    }
    if (this.accept('(')) return this.parenthesised(start);
    if (this.accept('[')) return { kind: 'list', items: this.separated(']', () => this.expression()), start, end: this.previousEnd };
    if (this.accept('{')) {
      const doubled = this.at('{') && this.token.start === end;
      if (doubled) this.fail({ start, end: end + 1 }, "This is an expression already: leave out the '{{ }}'.");
      return { kind: 'dict', entries: this.separated('}', () => this.entry()), start, end: this.previousEnd };
    }
    this.expected('an expression');
    return { kind: 'missing', ...this.gap() };
  }

  private string(): Expr {
    const { start } = this.token;
    let value = '';
    while (this.token.kind === 'string') {
      const token = this.next();
      const text = token.text.replace(/\r\n?/g, '\n');
      const decoded = this.escapes ? unescape(text) : text;
      if (decoded === undefined) this.fail(token, 'This string has a malformed \\x or \\u escape.');
      value += decoded ?? text;
    }
    return { kind: 'literal', value, start, end: this.previousEnd };
  }

  private parenthesised(start: number): Expr {
    if (this.accept(')')) return { kind: 'tuple', items: [], start, end: this.previousEnd };
    const inner = this.tuple();
    this.expect(')');
    const outer = { start, end: this.previousEnd };
    return isBareTuple(inner) ? { ...inner, ...outer } : { ...inner, outer };
  }

  private entry(): { key: Expr; value: Expr } {
    const key = this.expression();
    this.expect(':');
    return { key, value: this.expression() };
  }

  protected separated<T>(closer: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.at(closer)) {
      items.push(item());
      if (!this.accept(',')) break;
    }
    if (!this.accept(closer)) this.expected(`',' or '${closer}'`);
    return items;
  }

  private postfix(first: Expr): Expr {
    let node = first;
    for (;;) {
      if (this.accept('.')) node = this.attribute(node);
      else if (this.accept('[')) node = this.subscript(node);
      else if (this.at('(')) node = { kind: 'call', callee: node, ...this.arguments(), ...this.from(node) };
      else return node;
    }
  }

  protected attribute(object: Expr): Expr {
    if (this.token.kind === 'number') return { kind: 'item', object, index: this.primary(), ...this.from(object) };
    const name = this.name("a name after '.'");
    return { kind: 'attribute', object, name: name.text, nameSpan: spanOf(name), ...this.from(object) };
  }

  private subscript(object: Expr): Expr {
    const bound = (): Expr | undefined => (this.at(':') || this.at(']') ? undefined : this.expression());
    const from = this.at(':') ? undefined : this.tuple();
    if (from && !this.at(':')) {
      this.expect(']');
      return { kind: 'item', object, index: from, ...this.from(object) };
    }
    this.next();
    const to = bound();
    const step = this.accept(':') && bound();
    this.expect(']');
    return { kind: 'slice', object, from, to, step, ...this.from(object) };
  }

  private arguments(): Arguments {
    if (!this.accept('(')) return NO_ARGUMENTS;
    const result: { args: Expr[]; keywords: Keyword[]; spreadArgs?: Expr; spreadKeywords?: Expr } = { args: [], keywords: [] };
    this.separated(')', () => {
      if (this.accept('*')) result.spreadArgs = this.expression();
      else if (this.accept('**')) result.spreadKeywords = this.expression();
      else if (this.token.kind === 'name' && this.at('=', this.peek(1))) {
        const name = this.next();
        this.next();
        if (result.keywords.some((keyword) => keyword.name === name.text)) this.fail(name, `The argument '${name.text}' is given twice.`);
        result.keywords.push({ name: name.text, nameSpan: spanOf(name), value: this.expression() });
      } else {
        const value = this.expression();
        const late = result.keywords.length > 0 || result.spreadArgs || result.spreadKeywords;
        if (late) this.fail(value, 'An argument without a name must come before the named ones.');
        result.args.push(value);
      }
    });
    return result;
  }

  private filters(first: Expr): Expr {
    let node = first;
    for (;;) {
      if (this.accept('|')) node = this.filter(node);
      else if (this.at('is')) node = this.test(node);
      else if (this.at('(')) node = { kind: 'call', callee: node, ...this.arguments(), ...this.from(node) };
      else return node;
    }
  }

  private dottedName(what: string): { name: string; nameSpan: Span } {
    const first = this.name(what);
    let name = first.text;
    while (this.accept('.')) name += `.${this.name(what).text}`;
    return { name, nameSpan: { start: first.start, end: this.previousEnd } };
  }

  protected filter(input: Expr): Expr {
    if (this.at('|') && this.token.start === this.previousEnd) {
      this.fail({ start: this.previousEnd - 1, end: this.token.end }, "Write 'or' for '||'.");
    }
    return { kind: 'filter', input, ...this.dottedName("a filter's name"), ...this.arguments(), ...this.from(input) };
  }

  private test(input: Expr): Expr {
    const { start } = this.next();
    const negated = this.accept('not') !== undefined;
    const operatorSpan = { start, end: this.previousEnd };
    const name = this.dottedName("a test's name");
    const { kind, text } = this.token;
    const bare =
      kind === 'name' ? !['else', 'or', 'and'].includes(text) : kind === 'string' || kind === 'number' || this.at('[') || this.at('{');
    if (this.at('is')) this.fail(this.token, "Tests cannot be chained with 'is': put the first in parentheses.");
    const args = bare ? { args: [this.postfix(this.primary())], keywords: [] } : this.arguments();
    return { kind: 'test', input, negated, operatorSpan, ...name, ...args, ...this.from(input) };
  }
}

/** `a, b`, as against `(a, b)`. */
export function isBareTuple(node: Expr): boolean {
  return node.kind === 'tuple' && node.items[0] !== undefined && extentOf(node.items[0]).start === node.start;
}
