import { cached, KeyedCache, perObject } from '../../base/cache';
import { LIMITS } from '../../base/limits';
import { TemplateError, valueError } from '../../jinja/errors';
import { outcomeOf } from '../../jinja/join';
import { described, str, toBoolean, touch } from '../../jinja/python';
import { Template } from '../../jinja/template';
import type { Templar } from '../../jinja/templar';
import { PartialList, Unknown, type Cause } from '../../jinja/unknown';
import { BLANK, Dict, Failure, Undefined, type Value } from '../../jinja/values';
import { soleExpression } from '../../model/expressions';
import { loopControlFault } from '../../model/keywords';
import { builtinName } from '../../model/task-action';
import type { Loop, Task } from '../../model/tasks';
import { mapOf } from '../../model/values';
import { valuesTable, type VarTable } from '../../model/variables';
import type { PlanContext } from '../walk/context';
import type { Evaluation } from './evaluation';
import type { Fault } from './fault';
import { firstFound, subfolderFor } from './lookups';
import type { Scope } from './scope';
import { isAlike } from './shared-unknowns';
import { withKeysExpanded } from './templated-keys';

export interface LoopItem {
  readonly value: Value;
  readonly variables: VarTable;
  /** Why it may not be among the items. */
  readonly doubt: Cause | undefined;
  /** Stands for any number of items that are not known. */
  readonly repeated: boolean;
}

function withoutUndefined(value: Value, inFiles: boolean): Value | undefined {
  if (value === BLANK || value instanceof Undefined || (value instanceof Failure && value.error.kind === 'undefined')) return undefined;
  if (Array.isArray(value)) return value.map((each) => withoutUndefined(each, inFiles)).filter((each) => each !== undefined);
  if (!(value instanceof Dict) || !inFiles) return value;
  return new Dict(
    value
      .entries()
      .flatMap(([key, member]) => ((each) => (each === undefined ? [] : [[key, each] as const]))(withoutUndefined(member, inFiles))),
  );
}

/** Expands a candidate list, leaving out the candidates that use an undefined variable. */
function definedCandidates(raw: Value, templar: Templar, inFiles: boolean): Value | undefined {
  const member = (each: Value): Value | undefined => definedCandidates(each, templar, inFiles);
  if (Array.isArray(raw)) return raw.map(member).filter((each) => each !== undefined);
  if (raw instanceof Dict && inFiles)
    return new Dict(raw.entries().flatMap(([key, value]) => ((each) => (each === undefined ? [] : [[key, each] as const]))(member(value))));
  try {
    return templar.expand(raw);
  } catch (error) {
    if (!(error instanceof TemplateError) || !(raw instanceof Template)) throw error;
    // From 2.19 containers are lazy, so a variable that holds the list loses only those candidates too.
    const whole = templar.options.dialect.native ? soleExpression(raw, false) : undefined;
    const lazy = whole && outcomeOf(() => templar.evaluate(whole, raw));
    if (Array.isArray(lazy) || lazy instanceof Dict) return templar.expand(withoutUndefined(lazy, inFiles) ?? []);
    if (error.kind === 'undefined' || lazy === BLANK) return undefined;
    throw error;
  }
}

/** Before 2.19 a mapping is handed to the lookup as it is, and most go through its keys. */
function asTerms(value: Value | undefined, lookup: string, { options }: Templar): Value[] {
  if (Array.isArray(value) || value === undefined) return value ?? [];
  if (!(value instanceof Dict) || options.dialect.native || lookup === 'dict') return [value];
  if (lookup === 'list' || lookup === 'indexed_items') throw valueError(`with_${lookup} needs a list, and got ${described(value)}`);
  return value.open ? [...value.keys(), new Unknown(value.open.cause, { type: 'list' })] : value.keys();
}

const stripped = perObject((raw: Template) => new Template(raw.source.trim()));

/** Ansible strips a text before it templates it as terms. That matters only where it would stay text otherwise. */
function termsOf(raw: Value, expand: (raw: Value) => Value | undefined): Value | undefined {
  const value = expand(raw);
  return typeof value === 'string' && raw instanceof Template && raw.source !== stripped(raw).source ? expand(stripped(raw)) : value;
}

/** From 2.19 a `range` cannot be stored, but these lookups only go through it. */
function listsToCombine(lists: readonly Value[], templar: Templar): Value[] {
  return lists.map((raw) => {
    const whole = raw instanceof Template ? soleExpression(raw, false) : undefined;
    const isRange = whole?.kind === 'call' && whole.callee.kind === 'name' && whole.callee.name === 'range';
    return isRange && raw instanceof Template ? touch(templar.evaluate(whole, raw)) : templar.expand(raw);
  });
}

function listOf(task: Task, loop: Loop, scope: Scope, templar: Templar): Value {
  const lookup = loop.lookup && builtinName(loop.lookup);
  if (lookup === 'first_found') {
    const { firstFoundSkipsUndefinedFiles } = scope.hostScope.context.setup.semantics;
    const terms = termsOf(loop.value, (raw) => definedCandidates(raw, templar, firstFoundSkipsUndefinedFiles));
    return firstFound(scope, asTerms(terms, lookup, templar), new Dict(), subfolderFor(task));
  }
  if (!lookup) return templar.expand(loop.value);
  if ((lookup === 'nested' || lookup === 'together') && Array.isArray(loop.value))
    return templar.query(lookup, listsToCombine(loop.value, templar));
  const value = termsOf(loop.value, (raw) => templar.expand(raw)) ?? null;
  const isFlat = (list: PartialList): boolean => list.members.every((member) => !Array.isArray(member.value));
  if (value instanceof PartialList && (lookup === 'list' || (lookup === 'items' && isFlat(value)))) return value;
  return value instanceof Unknown ? new Unknown(value.cause) : templar.query(lookup, asTerms(value, lookup, templar));
}

function variablesOf(loop: Loop, value: Value, position: { index: number; items: Value[] } | Unknown): VarTable {
  const variables: [string, Value][] = [
    [loop.variable, value],
    ['ansible_loop_var', loop.variable],
  ];
  if (loop.indexVariable)
    variables.push(
      [loop.indexVariable, position instanceof Unknown ? position : position.index],
      ['ansible_index_var', loop.indexVariable],
    );
  if (loop.extended && position instanceof Unknown) variables.push(['ansible_loop', new Unknown(position.cause, { type: 'dict' })]);
  else if (loop.extended && !(position instanceof Unknown)) {
    const { index, items } = position;
    const details = new Dict([
      ['index', index + 1],
      ['index0', index],
      ['first', index === 0],
      ['last', index === items.length - 1],
      ['length', items.length],
      ['revindex', items.length - index],
      ['revindex0', items.length - index - 1],
    ]);
    if (loop.withAllItems) details.set('allitems', items);
    if (index > 0) details.set('previtem', items[index - 1] ?? null);
    if (index < items.length - 1) details.set('nextitem', items[index + 1] ?? null);
    variables.push(['ansible_loop', details]);
  }
  return valuesTable(variables);
}

const unknownItems = perObject<Loop, Map<string, LoopItem>>(() => new Map());

export function unknownItem(loop: Loop, cause: Cause): LoopItem {
  return cached(unknownItems(loop), cause.text, () => {
    const value = new Unknown(cause);
    return { value, variables: variablesOf(loop, value, new Unknown(cause, { type: 'int' })), doubt: cause, repeated: true };
  });
}

const TWINS_KEPT = 48;

/** For each position in a loop, the different items that hosts have had there; the latest first. */
const earlierItems = perObject<PlanContext, Map<Loop, LoopItem[][]>>(() => new Map());

const isTwin = (a: LoopItem, b: LoopItem): boolean =>
  a.doubt?.text === b.doubt?.text && a.repeated === b.repeated && isAlike(a.value, b.value);

const controlled = perObject<Loop, KeyedCache<Loop>>(() => new KeyedCache(TWINS_KEPT));

/** A loop with the templates of its `loop_control` evaluated. */
export function withControl({ node }: Task, loop: Loop, evaluation: Evaluation): Loop | TemplateError | Fault {
  const control = loop.control && evaluation.expand(loop.control);
  if (!(control instanceof Dict)) return control instanceof TemplateError ? control : loop;
  for (const [name, value] of control.entries()) {
    const message = loopControlFault(str(name), value, evaluation.scope.hostScope.context.setup.semantics);
    if (message) return { kind: 'arguments', phase: 'loop', message, location: mapOf(node.get('loop_control'))?.get(str(name)) };
  }
  if (control === loop.control) return loop;
  const known = (key: string): Value | undefined => (control.get(key) instanceof Unknown ? undefined : control.get(key));
  const flag = (key: string, written: boolean): boolean => toBoolean(known(key) ?? written) !== false;
  const index = known('index_var') ?? loop.indexVariable;
  const changes = {
    variable: str(known('loop_var') ?? loop.variable),
    indexVariable: index === undefined ? undefined : str(index),
    extended: flag('extended', loop.extended),
    withAllItems: flag('extended_allitems', loop.withAllItems),
  };
  return controlled(loop).get(Object.values(changes), () => ({ ...loop, ...changes }));
}

export function itemsOfLoop(task: Task, loop: Loop, evaluation: Evaluation): readonly LoopItem[] | TemplateError {
  return evaluation.recall(loop, (templar) => sharedItems(task, loop, evaluation.scope, templar));
}

/** An item that another host had too is the same object, so what came of it is recalled. */
function sharedItems(task: Task, loop: Loop, scope: Scope, templar: Templar): LoopItem[] {
  const { context } = scope.hostScope;
  const items = evaluateItems(task, loop, scope, templar);
  if (!context.outcomes || loop.extended || loop.indexVariable) return items;
  const earlier = cached(earlierItems(context), loop, () => []);
  return items.map((item, index) => {
    const others = (earlier[index] ??= []);
    const twin = others.find((other) => isTwin(other, item));
    if (!twin && others.unshift(item) > TWINS_KEPT) others.pop();
    return twin ?? item;
  });
}

function evaluateItems(task: Task, loop: Loop, scope: Scope, templar: Templar): LoopItem[] {
  const listed = listOf(task, loop, scope, templar);
  // Before 2.19, what a lookup returns is never templated again.
  const items = loop.lookup && !templar.options.dialect.native ? listed : withKeysExpanded(listed, templar);
  if (items instanceof PartialList) {
    const position = new Unknown(items.cause, { type: 'int' });
    const members = items.members
      .slice(0, LIMITS.loopItems)
      .map(({ value, doubt }) => ({ value, doubt, repeated: false, variables: variablesOf(loop, value, position) }));
    return items.open || items.members.length > members.length ? [...members, unknownItem(loop, items.cause)] : members;
  }
  if (items instanceof Unknown) return [unknownItem(loop, items.cause)];
  if (!Array.isArray(items)) throw valueError(`loop needs a list, and got ${described(items)}`);
  const known = items
    .slice(0, LIMITS.loopItems)
    .map((value, index) => ({ value, doubt: undefined, repeated: false, variables: variablesOf(loop, value, { index, items }) }));
  if (known.length === items.length) return known;
  return [
    ...known,
    unknownItem(loop, { kind: 'limit', text: `the items after the first ${LIMITS.loopItems}, which is Rolecast's limit for a loop` }),
  ];
}
