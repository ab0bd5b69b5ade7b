import { perObject } from '../../base/cache';
import { oneLine } from '../../base/words';
import type { Expr } from '../../jinja/ast';
import { TextCache } from '../../jinja/cache';
import { TemplateError } from '../../jinja/errors';
import type { Templar } from '../../jinja/templar';
import { Template } from '../../jinja/template';
import { Unknown, weightier, type Cause } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { Condition } from '../../model/keywords';
import { hasTemplates, locate } from '../../model/values';
import { valuesTable } from '../../model/variables';
import { FileNotFound } from './lookups';
import type { Scope } from './scope';
import type { Fault } from './fault';
import { inputCause } from './shared-unknowns';
import { unsafeCondition } from './unsafe-conditions';

/** Each costs another evaluation. Past these, any name that nothing defines is taken for one. */
const MAX_INPUTS = 32;

const NONE: readonly string[] = [];

/** One object for each name, so that what was computed from it on one host serves the next. */
const unknownInputs = new TextCache((name) => {
  const cause = inputCause(name);
  return { cause, table: valuesTable([[name, new Unknown(cause)]]) };
}, 100_000);

/** The name behind an error, if it is one that the role leaves to its user. A name that the role sets on other hosts is a fault here. */
export function inputBehind(error: TemplateError, scope: Scope): string | undefined {
  const missing = error.undefined;
  const { facts } = scope.hostScope;
  // Facts that were never gathered may come from a cache that the project does not show.
  if (facts.gathered === 'absent' && missing?.container === facts.dict) return 'ansible_facts';
  if (!missing || missing.container !== undefined || !/^\w+$/.test(missing.name) || scope.find(missing.name) !== undefined)
    return undefined;
  const { name } = missing;
  if (name.startsWith('ansible_distribution') && facts.gathered !== 'absent') return undefined;
  const [role] = scope.frame.roles;
  const { reads } = scope.hostScope;
  if (reads) for (const file of role?.yamlFiles ?? []) reads.files.add(file);
  return role?.assigned('tasks').has(name) || role?.assigned('vars').has(name) ? undefined : name;
}

/** What a scenario's `assume` calls a condition. */
export function conditionText(raw: Value): string | undefined {
  return raw instanceof Template ? oneLine(raw.source) : undefined;
}

interface Attempted<T> {
  readonly value: T | TemplateError;
  readonly missing: readonly string[];
}

const apply = <T>(templar: Templar, compute: (templar: Templar) => T): T => compute(templar);
const expand = (templar: Templar, raw: Value): Value => templar.expand(raw);
const decide = (templar: Templar, raw: Value): boolean | Unknown => templar.condition(raw);

/** Evaluates for one task or loop item. Where an input is missing, it notes that and goes on as if its value were unknown. */
export class Evaluation {
  /** The first input that was missing. */
  input: Cause | undefined;
  /** With the missing inputs as unknowns. */
  private current: Scope;
  private templar: Templar | undefined;
  /** All the inputs that were missing. */
  missing: readonly string[] = NONE;

  constructor(readonly scope: Scope) {
    this.current = scope;
  }

  attempt<T>(compute: (templar: Templar) => T): T | TemplateError {
    for (;;) {
      try {
        return compute((this.templar ??= this.current.templar()));
      } catch (error) {
        if (!(error instanceof TemplateError)) throw error;
        const name = inputBehind(error, this.current);
        if (name === undefined) return error;
        this.miss(name);
      }
    }
  }

  private miss(name: string): void {
    const { cause, table } = unknownInputs.get(name);
    this.input ??= cause;
    this.missing = [...this.missing, name];
    this.current = (this.missing.length === MAX_INPUTS ? this.current.withUncertainty(cause) : this.current).with(table);
    this.templar = undefined;
  }

  /** As `attempt`, for a computation that `key` stands for, and that depends on nothing but variables and files. */
  recall<T>(key: object, compute: (templar: Templar) => T): T | TemplateError {
    return this.recallFor(key, compute, apply<T>);
  }

  /** `compute` is given its `subject`, so that the many calls that find an outcome make no closure. */
  private recallFor<S, T>(key: object, subject: S, compute: (templar: Templar, subject: S) => T): T | TemplateError {
    const { current } = this;
    const { value, missing } = current.hostScope.outcomes?.known<Attempted<T>>(key, current)?.outcome ?? this.learn(key, subject, compute);
    // The inputs that were missing must stay unknown for the rest of this evaluation.
    if (missing.length > 0) for (const name of missing) this.miss(name);
    return value;
  }

  private learn<S, T>(key: object, subject: S, compute: (templar: Templar, subject: S) => T): Attempted<T> {
    const { current } = this;
    const evaluate = (): Attempted<T> => {
      const fresh = new Evaluation(current);
      return { value: fresh.attempt((templar) => compute(templar, subject)), missing: fresh.missing };
    };
    return current.hostScope.outcomes?.learn(key, current, evaluate) ?? evaluate();
  }

  expand(raw: Value): Value | TemplateError {
    return hasTemplates(raw) ? this.recallFor(raw as object, raw, expand) : raw;
  }

  /** One condition. Where only a real run could tell, the scenario may assume the outcome. */
  decide(condition: Pick<Condition, 'value'>): boolean | Unknown | TemplateError {
    const raw = condition.value;
    if (typeof raw === 'boolean') return raw;
    const refusal = raw instanceof Template ? unsafeCondition(this.current, raw) : undefined;
    if (refusal) return refusal;
    const { input } = this;
    const outcome = this.recallFor(condition, raw, decide);
    const assumed =
      outcome instanceof Unknown ? this.scope.hostScope.context.setup.scenario.assume?.get(conditionText(raw) ?? '') : undefined;
    if (assumed !== undefined) this.input = input;
    return assumed ?? outcome;
  }

  /** Evaluates in order, and stops at the first that is false or fails. */
  all(conditions: readonly Condition[]): Judgement {
    const judgement: Judgement = { falseAt: undefined, doubt: undefined, doubtedBy: undefined, error: undefined };
    for (let at = 0; at < conditions.length; at++) {
      const condition = conditions[at] as Condition;
      const outcome = this.decide(condition);
      if (outcome === true) continue;
      if (outcome === false) judgement.falseAt = condition;
      if (outcome instanceof TemplateError) judgement.error = { error: outcome, condition };
      if (judgement.falseAt ?? judgement.error) break;
      if (outcome instanceof Unknown && weightier(judgement.doubt, outcome.cause) !== judgement.doubt) {
        judgement.doubt = outcome.cause;
        judgement.doubtedBy = condition;
      }
    }
    return judgement;
  }
}

/** What became of a list of conditions. If nothing is set, all hold. */
export interface Judgement {
  falseAt?: Condition;
  doubt?: Cause;
  doubtedBy?: Condition;
  error?: { readonly error: TemplateError; readonly condition: Condition };
}

export function templateFault(error: TemplateError, phase: Fault['phase'], condition?: Condition): Fault {
  const location = locate(error.template, error.span) ?? condition?.node;
  if (error instanceof FileNotFound) return { kind: 'missing-file', phase, message: error.message, location, names: error.names, error };
  return { kind: 'template', phase, message: error.message, location, error, condition };
}

/** Of a value that Ansible templates for a task beside its arguments. */
export function valueFault(error: TemplateError, value: Value): Fault {
  return { ...templateFault(error, 'arguments'), value };
}

/** The value, or undefined where it cannot be templated. */
export function expandQuietly(scope: Scope, raw: Value | undefined): Value | undefined {
  const value = raw !== undefined && hasTemplates(raw) ? new Evaluation(scope).expand(raw) : raw;
  return value instanceof TemplateError ? undefined : value;
}

// Equal texts share one syntax tree, so a node alone does not say where an error lies.
const valueKey = perObject<Template, (node: Expr) => object>(() => perObject(() => ({})));

/** The value of a part of a template, on one host. A missing input gives an unknown. */
export function valueOf(scope: Scope, node: Expr, template: Template): Value | TemplateError {
  return new Evaluation(scope).recall(valueKey(template)(node), (templar) => templar.evaluate(node, template));
}
