import type { Span } from '../base/source';
import type { Statement } from './ast';
import { deepCopy } from './contents';
import type { Dialect } from './dialect';
import type { Context } from './plugin';
import type { Truth } from './python';
import type { Resolver } from './resolver';
import type { Template } from './template';
import type { Cause, Unknown } from './unknown';
import type { Value } from './values';

/** The names that a template sets itself. */
export class Scope {
  private readonly values = new Map<string, Value>();

  constructor(private readonly parent?: Scope) {}

  get(name: string): Value | undefined {
    const value = this.values.get(name);
    return value === undefined ? this.parent?.get(name) : value;
  }

  set(name: string, value: Value): void {
    this.values.set(name, value);
  }

  own(): Iterable<[string, Value]> {
    return this.values;
  }
}

/** `value` is for a YAML string, and `text` for a file. */
export type Mode = 'value' | 'text';

export type Block = (run: Run, output: Value[]) => void;

/** Runs each statement in place of the evaluator, to watch what it prints and to go on where it cannot be run. */
export interface Tracer {
  /** As without a tracer. Otherwise a fault counts only at the statement that meets it. */
  readonly endsAtFault: boolean;
  /** Why the output as a whole is unknown. */
  readonly stop?: Unknown | undefined;
  statement(run: Run, output: Value[], node: Statement, block: Block): void;
}

/** The ways through a template whose tests are unknown. It is run once for each. */
export class Paths {
  cause: Cause | undefined;
  private readonly choices: boolean[] = [];
  private at = 0;

  choose(cause: Cause): boolean {
    this.cause ??= cause;
    return (this.choices[this.at++] ??= true);
  }

  /** Sets up the next way, if there is one. */
  advance(): boolean {
    const last = this.choices.lastIndexOf(true);
    this.choices.length = last + 1;
    if (last >= 0) this.choices[last] = false;
    this.at = 0;
    return last >= 0;
  }
}

/** One pass through a template. */
export class Run implements Context {
  readonly dialect: Dialect;
  /** `template` changes with each include, and this does not. */
  readonly outermost: Template;
  scope: Scope | undefined;
  /** The operation under way, for an error's place. */
  at: Span | undefined;
  /** The body of the filter block that is being filtered. */
  captured: Value = null;
  /** The versions of each `{% block %}`, the most derived first. */
  blocks: Map<string, Block[]> | undefined;
  /** How many macros and includes are under way. */
  depth = 0;
  private copies: Map<Value, Value> | undefined;

  constructor(
    readonly resolver: Resolver,
    public template: Template,
    readonly mode: Mode,
    /** Whether the template may change a value in place. */
    readonly mutates: boolean,
    private readonly paths: Paths | undefined,
    readonly tracer?: Tracer,
  ) {
    this.dialect = resolver.options.dialect;
    this.outermost = template;
  }

  /** The value itself, or the one copy of it that this pass may change. */
  own(value: Value): Value {
    if (!this.mutates || typeof value !== 'object' || value === null) return value;
    const copy = (this.copies ??= new Map()).get(value) ?? deepCopy(value);
    this.copies.set(value, copy);
    return copy;
  }

  /** The answer on this way through the template. */
  decide(truth: Truth): boolean {
    if (typeof truth === 'boolean') return truth;
    if (!this.paths) throw truth;
    return this.paths.choose(truth.cause);
  }

  within<T>(scope: Scope, compute: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    try {
      return compute();
    } finally {
      this.scope = outer;
    }
  }
}
