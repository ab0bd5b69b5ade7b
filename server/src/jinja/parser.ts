import { LIMITS } from '../base/limits';
import type { Span } from '../base/source';
import { onSweep } from '../base/sweep';
import type { Expr, ImportStatement, Parameter, ParsedCondition, ParsedTemplate, Statement, SyntaxProblem } from './ast';
import { TextCache } from './cache';
import { ExpressionParser, TooComplex } from './expression-parser';
import { lexCondition, lexTemplate } from './lexer';

type WithoutSpan<T> = T extends Span ? Omit<T, keyof Span> : never;

class Parser extends ExpressionParser {
  /** The tags that would end or continue each open statement, innermost last. */
  private readonly awaited: (readonly string[])[] = [];
  escapesInOutput = false;

  condition(): Expr {
    const expression = this.tuple();
    if (!this.atTagEnd) this.expected('an operator or the end');
    return expression;
  }

  body(): Statement[] {
    const body: Statement[] = [];
    while (this.token.kind !== 'end') {
      const { kind, text, start, end } = this.token;
      if (kind === 'open' && text === '{%' && this.awaited.some((tags) => tags.includes(this.peek(1).text))) break;
      const statement = kind === 'open' ? this.tag() : (this.next(), { kind: 'text' as const, text });
      if (statement) body.push({ ...statement, start, end: Math.max(end, this.previousEnd) });
    }
    return body;
  }

  private openTag(): boolean {
    const isOutput = this.next().text === '{{';
    this.quiet = false;
    this.operations = 0;
    this.escapes = !isOutput || this.escapesInOutput;
    return isOutput;
  }

  private closeTag(closer = '%}'): void {
    if (this.token.kind !== 'close') this.expected(`'${closer}'`, true);
    while (!this.atTagEnd) this.next();
    this.next();
  }

  private tag(): WithoutSpan<Statement> | undefined {
    if (this.openTag()) {
      const expression = this.tuple();
      this.closeTag('}}');
      return { kind: 'output', expression };
    }
    const keyword = this.name('a statement');
    return this.nested(() => this.statement(keyword.text, keyword));
  }

  /** Closes the current tag, and reads a body up to one of `tags`, of which the last is the closing one. Stops inside the tag found. */
  private section(opening: Span, ...tags: string[]): { body: Statement[]; tag: string | undefined } {
    this.accept(':');
    this.closeTag();
    this.awaited.push(tags);
    const body = this.body();
    this.awaited.pop();
    if (this.token.kind !== 'end' && tags.includes(this.peek(1).text)) {
      this.openTag();
      return { body, tag: this.next().text };
    }
    this.quiet = this.errors.some((error) => error.start >= opening.start);
    const closer = `{% ${tags.at(-1)} %}`;
    this.fail(opening, `This has no '${closer}'.`, { kind: 'open-statement', closer });
    return { body, tag: undefined };
  }

  private lastSection(opening: Span, closing: string): Statement[] {
    const { body, tag } = this.section(opening, closing);
    if (tag === 'endblock' && this.token.kind === 'name') this.next();
    if (tag) this.closeTag();
    return body;
  }

  private elseSection(opening: Span, tag: string | undefined, closing: string): Statement[] {
    if (tag === 'else' && this.at('if')) this.fail(this.token, "Write 'elif' for 'else if'.");
    if (tag === 'else') return this.lastSection(opening, closing);
    if (tag) this.closeTag();
    return [];
  }

  private statement(keyword: string, opening: Span): WithoutSpan<Statement> | undefined {
    switch (keyword) {
      case 'if':
        return this.if(opening);
      case 'for':
        return this.for(opening);
      case 'set':
        return this.set(opening);
      case 'with':
        return { kind: 'with', assignments: this.assignments(), body: this.lastSection(opening, 'endwith') };
      case 'macro': {
        const { text: name, start, end } = this.name("the macro's name");
        return {
          kind: 'macro',
          name,
          nameSpan: { start, end },
          parameters: this.parameters(),
          body: this.lastSection(opening, 'endmacro'),
        };
      }
      case 'call': {
        const parameters = this.at('(') ? this.parameters() : [];
        const call = this.expression();
        if (call.kind !== 'call') this.fail(call, 'Expected a call of a macro.');
        return { kind: 'callBlock', parameters, call, body: this.lastSection(opening, 'endcall') };
      }
      case 'filter':
        return {
          kind: 'filterBlock',
          filter: this.moreFilters(this.filter(this.captured())),
          body: this.lastSection(opening, 'endfilter'),
        };
      case 'block': {
        const name = this.name("the block's name").text;
        this.accept('scoped');
        this.accept('required');
        return { kind: 'block', name, body: this.lastSection(opening, 'endblock') };
      }
      case 'autoescape':
        this.expression();
        return { kind: 'block', name: undefined, body: this.lastSection(opening, 'endautoescape') };
      default: {
        const statement = this.singleTag(keyword, opening);
        this.closeTag();
        return statement;
      }
    }
  }

  private singleTag(keyword: string, opening: Span): WithoutSpan<Statement> | undefined {
    if (keyword === 'print') return { kind: 'output', expression: this.expression() };
    if (keyword === 'import' || keyword === 'from') return this.import(keyword);
    if (keyword === 'include' || keyword === 'extends') {
      const template = this.expression();
      const ignoreMissing = this.accept('ignore') !== undefined;
      if (ignoreMissing) this.expect('missing');
      this.context();
      return { kind: keyword, template, ignoreMissing };
    }
    if (keyword === 'do') {
      const value = this.tuple();
      this.needsExtension(keyword, opening, 'do');
      return { kind: 'set', target: { kind: 'missing', start: opening.end, end: opening.end }, value, body: undefined };
    }
    if ((keyword === 'break' || keyword === 'continue') && this.awaited.some((tags) => tags.length > 1 && tags.includes('endfor'))) {
      this.needsExtension(keyword, opening, 'loopcontrols');
      return { kind: 'loopControl', leavesLoop: keyword === 'break' };
    }
    const stray = /^(end|else$|elif$)/.test(keyword);
    const message = stray ? `This '${keyword}' belongs to no open statement.` : `There is no '${keyword}' statement.`;
    this.fail(opening, message, { kind: 'unknown-statement', name: keyword });
    return undefined;
  }

  /** The statement is parsed, and is an error unless the dialect has the extension. */
  private needsExtension(name: string, { start, end }: Span, extension: string): void {
    this.errors.push({ start, end, message: `There is no '${name}' statement.`, cause: { kind: 'unknown-statement', name, extension } });
  }

  private if(opening: Span): WithoutSpan<Statement> {
    const branches = [];
    let tag: string | undefined;
    do {
      const test = this.tuple(() => this.or());
      const section = this.section(opening, 'elif', 'else', 'endif');
      branches.push({ test, body: section.body });
      tag = section.tag;
    } while (tag === 'elif');
    return { kind: 'if', branches, otherwise: this.elseSection(opening, tag, 'endif') };
  }

  private for(opening: Span): WithoutSpan<Statement> {
    const target = this.target();
    this.expect('in');
    const iterable = this.tuple(() => this.or(), 'recursive');
    const filter = this.accept('if') && this.expression();
    const recursive = this.accept('recursive') !== undefined;
    const { body, tag } = this.section(opening, 'else', 'endfor');
    return { kind: 'for', target, iterable, filter, recursive, body, otherwise: this.elseSection(opening, tag, 'endfor') };
  }

  private set(opening: Span): WithoutSpan<Statement> {
    let target = this.target();
    if (target.kind === 'name' && this.accept('.')) target = this.attribute(target);
    if (!this.accept('=')) {
      return { kind: 'set', target, value: this.moreFilters(this.captured()), body: this.lastSection(opening, 'endset') };
    }
    const value = this.tuple();
    this.closeTag();
    return { kind: 'set', target, value, body: undefined };
  }

  private target(): Expr {
    const assignable = (node: Expr): boolean => node.kind === 'name' || (node.kind === 'tuple' && node.items.every(assignable));
    const target = this.tuple(() => this.primary(), 'in');
    if (!assignable(target)) this.fail(target, 'Only a name can be assigned to.');
    return target;
  }

  private assignments(): { target: Expr; value: Expr }[] {
    const assignments = [];
    while (!this.atTagEnd && (assignments.length === 0 || this.accept(','))) {
      const target = this.target();
      this.expect('=');
      assignments.push({ target, value: this.expression() });
    }
    return assignments;
  }

  private captured(): Expr {
    return { kind: 'captured', start: this.previousEnd, end: this.previousEnd };
  }

  private moreFilters(first: Expr): Expr {
    let node = first;
    while (this.accept('|')) node = this.filter(node);
    return node;
  }

  private parameters(): Parameter[] {
    this.expect('(');
    return this.separated(')', () => {
      const { text: name, start, end } = this.name("a parameter's name");
      return { name, nameSpan: { start, end }, fallback: this.accept('=') && this.expression() };
    });
  }

  private import(keyword: string): WithoutSpan<ImportStatement> {
    const template = this.expression();
    this.expect(keyword === 'from' ? 'import' : 'as');
    const bindings = [];
    do {
      const first = this.name('a name');
      const { text: alias, start, end } = keyword === 'from' && this.accept('as') ? this.name('a name') : first;
      bindings.push({ name: keyword === 'from' ? first.text : undefined, alias, aliasSpan: { start, end } });
    } while (keyword === 'from' && this.accept(','));
    return { kind: 'import', template, bindings, withContext: this.context() };
  }

  private context(): boolean {
    const word = this.accept('with') ?? this.accept('without');
    if (word) this.expect('context');
    return word?.text === 'with';
  }
}

function refusal(source: string, error: unknown): SyntaxProblem[] {
  if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
  const reason = error instanceof TooComplex ? error.message : 'nested too deep';
  return [{ start: 0, end: source.length, message: `Past a limit: ${reason}.`, limit: reason }];
}

function checkLength(source: string, limit: number): void {
  if (source.length > limit) throw new TooComplex(`longer than ${limit} characters`);
}

function sorted(errors: SyntaxProblem[]): SyntaxProblem[] {
  return errors.sort((a, b) => a.start - b.start);
}

function template(source: string, isFile: boolean): ParsedTemplate {
  try {
    checkLength(source, isFile ? LIMITS.fileBytes : LIMITS.expressionLength);
    const parser = new Parser(lexTemplate(source));
    parser.escapesInOutput = isFile;
    return { body: parser.body(), errors: sorted(parser.errors) };
  } catch (error) {
    return { body: [], errors: refusal(source, error) };
  }
}

/** Like `parseCondition`, for text that is seen once. */
export function parseExpression(source: string): ParsedCondition {
  try {
    checkLength(source, LIMITS.expressionLength);
    const parser = new Parser(lexCondition(source));
    return { expression: parser.condition(), errors: sorted(parser.errors) };
  } catch (error) {
    return { expression: { kind: 'missing', start: 0, end: source.length }, errors: refusal(source, error) };
  }
}

const templates = new TextCache((source) => template(source, false));
const files = new TextCache((source) => template(source, true));
const conditions = new TextCache(parseExpression);
onSweep(() => files.clear());

/** A templated YAML string. Backslashes inside `{{ }}` stay as written. */
export function parseTemplate(source: string): ParsedTemplate {
  return templates.get(source);
}

/** A `.j2` file, where Python's escapes apply in every string. */
export function parseTemplateFile(source: string): ParsedTemplate {
  return files.get(source);
}

/** A bare expression, as in `when`. Python's escapes apply. */
export function parseCondition(source: string): ParsedCondition {
  return conditions.get(source);
}
