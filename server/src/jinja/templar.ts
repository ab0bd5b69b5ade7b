import type { Expr } from './ast';
import { withBudget } from './budget';
import { decideCondition } from './condition';
import { TemplateError } from './errors';
import { convertsData, keepsText, runLookup } from './lookup';
import type { TemplarOptions, Variables } from './options';
import { finalize } from './output';
import { evaluateExpression, evaluateFile, renderFile } from './program';
import { str, touch } from './python';
import { parseBack } from './python-literal';
import { Resolver } from './resolver';
import type { Trials } from './skipper';
import { isTemplated, Template } from './template';
import { traceTemplate, type Trace } from './trace';
import { derive, Unknown } from './unknown';
import { Dict, Failure, Undefined, type Value } from './values';

export type { PluginKind, TemplarOptions, Variables } from './options';

/**
 * Evaluates templates against one set of variables. Its methods throw a TemplateError where Ansible would fail.
 * Every variable that a result rests on is asked of `variables.find` at least once in a Templar's life, memo or not.
 */
export class Templar {
  private readonly resolver: Resolver;

  constructor(
    readonly variables: Variables,
    readonly options: TemplarOptions,
  ) {
    this.resolver = new Resolver(this, variables, options);
  }

  /** A value as a module's argument: expanded at every depth, with `omit` dropped from containers. */
  expand(raw: Value): Value {
    const value = this.resolver.resolve(raw);
    try {
      return typeof value === 'object' ? finalize(value, this.options.dialect.native) : value;
    } catch (error) {
      if (error instanceof TemplateError && !error.template && raw instanceof Template) {
        [error.template, error.span] = [raw, { start: 0, end: raw.source.length }];
      }
      throw error;
    }
  }

  /** A variable as an expression sees it. It may be an Undefined, and its members may be an Undefined or a Failure. */
  variable(name: string): Value {
    const value = this.resolver.variable(name);
    if (value instanceof Failure) touch(value);
    return value === undefined ? new Undefined(name) : value;
  }

  /** One item of a `when`: a Template whose source is the bare condition, or any other value. */
  condition(raw: Value): boolean | Unknown {
    return decideCondition(this.resolver, raw);
  }

  /** Any part of a parsed template or condition. The result may be an Undefined. */
  evaluate(expression: Expr, template: Template): Value {
    const value = evaluateExpression(this.resolver, template, expression);
    return value instanceof Failure ? touch(value) : value;
  }

  /** A lookup as `with_NAME` runs it, on terms that are expanded already. Gives a list or an Unknown. */
  query(name: string, terms: Value[], options = new Dict()): Value {
    const {
      resolver,
      options: { dialect },
    } = this;
    return finalize(
      withBudget(() => runLookup({ resolver, dialect }, name, terms, options)),
      dialect.native,
    );
  }

  /** A `.j2` file as the template module writes it. With `trials`, its undecided branches and loops are tried too. */
  render(template: Template, trials?: Trials): string | Unknown {
    const text = renderFile(this.resolver, template, trials);
    return typeof text === 'string' ? text : derive(text as Unknown, 'str');
  }

  /** A `.j2` file as the `template` lookup gives it with these options. */
  lookUp(template: Template, options: Dict): Value {
    if (!keepsText(this.options.dialect, options))
      return isTemplated(template.source) ? evaluateFile(this.resolver, template) : template.source;
    const text = this.render(template);
    // With `jinja2_native`, data comes back as Python prints it.
    return typeof text === 'string' && convertsData(options) ? str(parseBack(text)) : text;
  }

  /** As `render`, line by line, with a marker for each part that is unknown or fails. `kind` says where the text is written. */
  trace(template: Template, kind: 'file' | 'scalar' = 'file'): Trace {
    return traceTemplate(this.resolver, template, kind);
  }

  /** The text of `trace`. */
  renderPartly(template: Template): string {
    return this.trace(template)
      .lines.map(({ text }) => text)
      .join('');
  }
}
