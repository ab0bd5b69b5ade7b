import type { Location } from '../../base/source';
import { Secrets } from '../../base/secrets';
import { clipped, oneLine } from '../../base/words';
import { extentOf, type Expr } from '../../jinja/ast';
import { TemplateError } from '../../jinja/errors';
import { repr, truthy } from '../../jinja/python';
import type { Templar } from '../../jinja/templar';
import { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import { Dict, Undefined, type Value } from '../../jinja/values';
import { operandsOf, walk } from '../../jinja/walk';
import { soleExpression } from '../../model/expressions';
import type { Condition } from '../../model/keywords';
import { locate } from '../../model/values';
import { Evaluation, valueOf } from '../scope/evaluation';
import type { Level } from '../scope/layers';
import type { Scope } from '../scope/scope';
import { isGivenToNoLog, isSecret } from '../scope/secrets';
import { maskedValue, mayQuoteValues, secretsBehind } from './secrets';

// Reasons are built on demand, by evaluating the parts of a condition again in the scope that the plan kept.

/** A variable, or a part of one, that a clause reads. */
export interface Reading {
  /** As written: `ansible_facts['os_family']`. */
  readonly text: string;
  readonly variable: string;
  /** Ready to show. */
  readonly value: string;
  /** Absent if nothing defines it. */
  readonly level: Level | undefined;
  /** Where it is defined. */
  readonly location: Location | undefined;
  /** How the variable gets its value, if it is itself an expression. */
  readonly derivation: () => Clause | undefined;
}

export interface Clause {
  readonly text: string;
  readonly location: Location | undefined;
  /** `unused`: an earlier clause had already decided. */
  readonly outcome: 'true' | 'false' | 'unknown' | 'error' | 'unused';
  /** What an unknown waits for, or the error's message. */
  readonly note: string | undefined;
  readonly operator: 'and' | 'or' | 'not' | undefined;
  readonly children: readonly Clause[];
  /** Of a clause without children. */
  readonly readings: readonly Reading[];
}

const ASSUMED = 'assumed';
const MAX_VALUE_LENGTH = 120;
const FUNCTIONS = /^(lookup|query|q|range|dict|omit|now|undef|namespace)$/;

/** A value as reasons, hovers and the panel show it. */
export function showValue(value: Value | TemplateError, maxLength = MAX_VALUE_LENGTH): string {
  if (value instanceof TemplateError) return value.kind === 'undefined' ? 'undefined' : `an error (${value.message})`;
  if (value instanceof Undefined) return 'undefined';
  if (value instanceof Unknown) return value.traits.candidates?.map((each) => showValue(each)).join(' or ') ?? 'unknown';
  if (value instanceof Dict && value.open && value.size === 0) return 'unknown';
  const text = typeof value === 'boolean' ? String(value) : repr(value);
  return clipped(text, maxLength);
}

/** The variable that `a.b['c']` starts from. */
export function rootName(node: Expr): string | undefined {
  return node.kind === 'name' ? node.name : node.kind === 'attribute' || node.kind === 'item' ? rootName(node.object) : undefined;
}

/** The value of a variable or a part of one, ready to show. The secrets in it are added to `met`. */
function shownReading(scope: Scope, node: Expr, template: Template, met: Secrets): { value: string; isMasked: boolean } {
  const value = valueOf(scope, node, template);
  const holdsNoText =
    typeof value === 'boolean' || value === null || value instanceof Undefined || (value instanceof Unknown && !value.traits.candidates);
  const variable = rootName(node) ?? '';
  const level = scope.binding(variable)?.level;
  if (holdsNoText || level === 'fact') return { value: showValue(value), isMasked: false };
  if (level !== 'magic' && level !== 'loop' && isGivenToNoLog(scope, variable)) return { value: 'hidden', isMasked: true };
  const secrets = secretsBehind(scope, (templar) => templar.evaluate(node, template));
  met.addAll(secrets);
  const shown = value instanceof TemplateError ? secrets.mask(showValue(value)) : showValue(maskedValue(value, secrets));
  return { value: shown, isMasked: shown !== showValue(value) };
}

function readingsOf(scope: Scope, root: Expr, template: Template, met: Secrets): Reading[] {
  const readings = new Map<string, Reading>();
  walk(root, (each, parent) => {
    const node = each as Expr;
    const variable = parent?.kind === 'call' && parent.callee === node ? undefined : rootName(node);
    if (variable === undefined || FUNCTIONS.test(variable)) return true;
    const text = oneLine(template.source.slice(node.start, node.end));
    const binding = scope.binding(variable);
    const raw = binding?.definition.value;
    const { value, isMasked } = isSecret(scope, variable) ? { value: 'hidden', isMasked: true } : shownReading(scope, node, template, met);
    // What a secret is made from is as good as the secret.
    const derivation = (): Clause | undefined =>
      !isMasked && node.kind === 'name' && raw instanceof Template ? templateClause(scope, raw, false) : undefined;
    readings.set(text, { text, variable, value, level: binding?.level, location: binding?.definition.location, derivation });
    if (node.kind === 'item') for (const inner of readingsOf(scope, node.index, template, met)) readings.set(inner.text, inner);
    return false;
  });
  return [...readings.values()];
}

function outcomeOf(truth: boolean | Unknown | TemplateError): Pick<Clause, 'outcome' | 'note'> {
  if (typeof truth === 'boolean') return { outcome: truth ? 'true' : 'false', note: undefined };
  return truth instanceof Unknown ? { outcome: 'unknown', note: truth.cause.text } : { outcome: 'error', note: truth.message };
}

/** The outcome of a test, with the secrets masked that its error or cause may quote. */
function tried(scope: Scope, test: (templar: Templar) => boolean | Unknown): Pick<Clause, 'outcome' | 'note'> {
  const truth = new Evaluation(scope).attempt(test);
  const { outcome, note } = outcomeOf(truth);
  const quotesValues = truth instanceof Unknown ? mayQuoteValues(truth.cause) : truth instanceof TemplateError;
  return { outcome, note: note !== undefined && quotesValues ? secretsBehind(scope, test).mask(note) : note };
}

/** Marks what a short circuit leaves out. */
export function shortCircuit(clauses: readonly Clause[], operator: 'and' | 'or'): Clause[] {
  const last = clauses.findIndex(({ outcome }) => outcome === 'error' || outcome === (operator === 'and' ? 'false' : 'true'));
  return clauses.map((clause, index) =>
    last >= 0 && index > last ? { ...clause, outcome: 'unused', note: undefined, children: [], readings: [] } : clause,
  );
}

/** `met` collects the secrets that its parts read, which the text may spell out to compare with. */
function expressionClause(scope: Scope, node: Expr, template: Template, met = new Secrets()): Clause {
  const { start, end } = extentOf(node);
  const part = (operand: Expr): Clause => expressionClause(scope, operand, template, met);
  const parts: Pick<Clause, 'operator' | 'children' | 'readings'> =
    node.kind === 'logical'
      ? { operator: node.operator, children: shortCircuit(operandsOf(node, node.operator).map(part), node.operator), readings: [] }
      : node.kind === 'unary' && node.operator === 'not' && node.operand.kind === 'logical'
        ? { operator: 'not', children: [part(node.operand)], readings: [] }
        : { operator: undefined, children: [], readings: readingsOf(scope, node, template, met) };
  return {
    text: met.mask(oneLine(template.source.slice(start, end))),
    location: locate(template, { start, end }),
    ...tried(scope, (templar) => truthy(templar.evaluate(node, template))),
    ...parts,
  };
}

/** `bare`: a condition as under `when`. Otherwise a value that is taken for its truth, as in a package map. */
export function templateClause(scope: Scope, raw: Value, bare: boolean, location?: Location): Clause {
  const whole = tried(scope, (templar) => (bare ? templar.condition(raw) : truthy(templar.expand(raw))));
  const assumed = bare && whole.outcome === 'unknown' ? new Evaluation(scope).decide({ value: raw }) : undefined;
  const node = raw instanceof Template && typeof assumed !== 'boolean' ? soleExpression(raw, bare) : undefined;
  // The whole can differ from its expression: from 2.19 a condition that gives no boolean fails.
  if (node && raw instanceof Template) return { ...expressionClause(scope, node, raw), ...whole };
  return {
    text: new Secrets().mask(raw instanceof Template ? oneLine(raw.source) : showValue(raw)),
    location: location ?? (raw instanceof Template ? locate(raw) : undefined),
    ...(typeof assumed === 'boolean' ? { ...outcomeOf(assumed), note: ASSUMED } : whole),
    operator: undefined,
    children: [],
    readings: [],
  };
}

export function conditionClause(scope: Scope, { value, node }: Condition): Clause {
  return templateClause(scope, value, true, node);
}

/** The innermost clauses that give a clause its outcome. */
export function decidingClauses(clause: Clause): Clause[] {
  const { outcome, operator, children } = clause;
  const deciding = operator === 'not' ? children : children.filter((child) => child.outcome === outcome);
  return deciding.length === 0 ? [clause] : deciding.flatMap(decidingClauses);
}

/** `ansible_os_family == 'Debian' is false (ansible_os_family is 'RedHat')` */
export function describeClause(clause: Clause): string {
  const leaves = decidingClauses(clause);
  const shown = leaves.length === 1 && clause.operator !== 'not' ? (leaves[0] ?? clause) : clause;
  const readings = new Map(
    leaves
      .flatMap((leaf) => leaf.readings)
      .filter(({ text }) => text !== shown.text)
      .map(({ text, value }) => [text, value]),
  );
  const values = [...readings].map(([text, value]) => `${text} is ${value}`).join(', ');
  const verb = shown.outcome === 'error' ? 'cannot be evaluated' : `is ${shown.note === ASSUMED ? 'assumed to be ' : ''}${shown.outcome}`;
  return `\`${shown.text}\` ${verb}${values ? ` (${values})` : ''}`;
}

/** The first of a list of conditions that is false or fails. Ansible reads no further. */
export function stoppingClause(clauses: readonly Clause[]): Clause | undefined {
  return clauses.find(({ outcome }) => outcome === 'false' || outcome === 'error');
}
