import { FACT_DOCS } from '../catalog/facts';
import { accessPath } from '../jinja/access-paths';
import type { AnyNode, Expr } from '../jinja/ast';
import { TemplateError } from '../jinja/errors';
import { Template } from '../jinja/template';
import { PartialList, Unknown } from '../jinja/unknown';
import { Dict, isMarker, type Value } from '../jinja/values';
import { children } from '../jinja/walk';
import { tableOf, type Definition } from '../model/variables';
import { isSecret, namesReadBy, valueOf, type Scope } from '../plan/query/scope';
import type { Viewpoint } from '../plan/query/scopes-at';
import { preferring, type Surroundings } from './surroundings';
import { maskedValue, secretsBehind } from '../plan/query/secrets';

// What completion and hover both ask about the expression at the cursor.

/** More items of a loop add time, and seldom a new key or value. One more than this is looked at, to tell that there are more. */
export const MAX_ITEMS = 6;
const OF_THE_TEMPLATE = new Unknown({ kind: 'unmodelled', text: 'the rest of the template' });

/** The fact that an expression reads, in any spelling: `os_family`, `selinux.status`; `''` for `ansible_facts` itself. */
export function factOf(node: Expr): string | undefined {
  const path = accessPath(node) ?? [];
  const [root = '', ...keys] = path[0] === 'hostvars' ? path.slice(2) : path;
  if (root === 'ansible_facts') return keys.join('.');
  const name = root.replace(/^ansible_/, '');
  return name !== root && FACT_DOCS.has(name) ? [name, ...keys].join('.') : undefined;
}

/** What a `for` goes through, as far as it is known. */
export function membersOf(value: Value | TemplateError): Value[] {
  if (value instanceof PartialList) return value.members.map((member) => member.value);
  return Array.isArray(value) ? value : value instanceof Dict ? value.keys() : [];
}

/** Whether a value rests on a variable that `no_log` hides, however indirectly. */
export function isHidden(scope: Scope, node: Expr, template: Template): boolean {
  return [...namesReadBy(scope, (templar) => templar.evaluate(node, template))].some((name) => isSecret(scope, name));
}

/** An expression's value as it may be shown: with a mark in place of each secret. */
export function shownValue(scope: Scope, node: Expr, template: Template): Value | TemplateError {
  const value = valueOf(scope, node, template);
  if (factOf(node) !== undefined || typeof value === 'boolean') return value;
  const secrets = secretsBehind(scope, (templar) => templar.evaluate(node, template));
  if (!(value instanceof TemplateError)) return maskedValue(value, secrets);
  const message = secrets.mask(value.message);
  return message === value.message ? value : Object.assign(Object.create(value) as TemplateError, { message });
}

/** A text that is given another name must not come out from under its mark. */
function holdsSecret(scope: Scope, node: Expr, template: Template, value: Value | TemplateError | undefined): boolean {
  if (isHidden(scope, node, template)) return true;
  const texts = (Array.isArray(value) ? value : [value]).filter((each) => typeof each === 'string');
  const secrets = texts.length > 0 ? secretsBehind(scope, (templar) => templar.evaluate(node, template)) : undefined;
  return texts.some((text) => secrets?.spansIn(text, true).length);
}

function bindingsOf(target: Expr, value: Value | TemplateError | undefined, secret: boolean): Definition[] {
  const known = value === undefined || value instanceof TemplateError || isMarker(value) ? OF_THE_TEMPLATE : value;
  if (target.kind === 'name') return [{ name: target.name, value: known, secret }];
  return target.kind === 'tuple'
    ? target.items.flatMap((item, index) => bindingsOf(item, Array.isArray(known) ? known[index] : undefined, secret))
    : [];
}

/** The Jinja around the cursor. */
export interface JinjaPlace {
  readonly template: Template;
  readonly roots: readonly AnyNode[];
  /** Outermost first. */
  readonly nodes: readonly AnyNode[];
  readonly index: number;
}

/** A statement that has bound a name by the time the cursor is reached. `certain` is false inside an `if` that is over. */
interface Binder {
  readonly node: AnyNode;
  readonly certain: boolean;
}

function bindersOf({ roots, nodes, index }: JinjaPlace): Binder[] {
  const earlier = (siblings: readonly AnyNode[], certain: boolean): Binder[] =>
    siblings
      .filter(({ end }) => end <= index)
      .flatMap((node) => {
        if (node.kind === 'if') return earlier(children(node), false);
        return node.kind === 'set' || node.kind === 'macro' || node.kind === 'import' ? [{ node, certain }] : [];
      });
  const opensScope = (node: AnyNode): boolean =>
    node.kind === 'with' || node.kind === 'macro' || (node.kind === 'for' && index > node.iterable.end);
  const inside = (node: AnyNode): readonly AnyNode[] =>
    node.kind === 'if'
      ? ([...node.branches.map(({ body }) => body), node.otherwise].find((body) => body.some((each) => nodes.includes(each))) ?? [])
      : children(node);
  return [
    ...earlier(roots, true),
    ...nodes.flatMap((node) => [...(opensScope(node) ? [{ node, certain: true }] : []), ...earlier(inside(node), true)]),
  ];
}

function afterBinder(scope: Scope, { node, certain }: Binder, { template, nodes }: JinjaPlace): Scope[] {
  const unknown = (name: string): Definition => ({ name, value: OF_THE_TEMPLATE });
  const bind = (definitions: Definition[]): Scope => scope.with(tableOf(definitions));
  const assign = (target: Expr, value: Expr): Definition[] => {
    const given = valueOf(scope, value, template);
    return bindingsOf(target, given, holdsSecret(scope, value, template, given));
  };
  if (node.kind === 'set') {
    // What a template fills in later, as with `append` or a namespace, is not followed.
    const mayChange =
      node.target.kind === 'name' && new RegExp(`\\b${node.target.name}\\.\\w+\\s*(\\(|=(?!=))`).test(template.source.slice(node.end));
    return [bind(certain && !node.body && !mayChange ? assign(node.target, node.value) : bindingsOf(node.target, undefined, false))];
  }
  if (node.kind === 'with') return [bind(node.assignments.flatMap(({ target, value }) => assign(target, value)))];
  if (node.kind === 'import') return [bind(node.bindings.map(({ alias }) => unknown(alias)))];
  if (node.kind === 'macro')
    return [bind([node.name, ...(nodes.includes(node) ? node.parameters.map(({ name }) => name) : [])].map(unknown))];
  if (node.kind !== 'for') return [scope];
  const members = membersOf(valueOf(scope, node.iterable, template));
  return (members.length > 0 ? members.slice(0, MAX_ITEMS + 1) : [undefined]).map((item) =>
    bind([...bindingsOf(node.target, item, holdsSecret(scope, node.iterable, template, item)), unknown('loop')]),
  );
}

function taskScopes({ cursor, task }: Surroundings, { step, scope }: Viewpoint): Scope[] {
  const keyword = cursor.site?.keyword ?? '';
  // A package map is read by a task that may loop, but has no business with that loop's item.
  if (!step || !task) return [step && cursor.document ? step.scope : scope];
  if (/^(loop$|with_)/.test(keyword)) return [step.scope];
  const { register } = step.task;
  const seesResult = register !== undefined && /^(until|changed_when|failed_when)$/.test(keyword);
  const pending = new Unknown({ kind: 'result', text: 'the result of this task' });
  const runs = keyword === 'when' ? step.runs : preferring(step.runs, ({ skippedBy }) => !skippedBy);
  return runs
    .slice(0, MAX_ITEMS + 1)
    .map((run) => (seesResult ? run.scope.with(tableOf([{ name: register, value: run.result ?? pending }])) : run.scope));
}

/** The scopes in which one host evaluates the Jinja at the cursor: one for each of the first items of the loops around it. */
export function scopesIn(around: Surroundings, place: JinjaPlace): (view: Viewpoint) => Scope[] {
  const binders = bindersOf(place);
  return (view) =>
    binders.reduce(
      (scopes, binder) => scopes.flatMap((scope) => afterBinder(scope, binder, place)).slice(0, MAX_ITEMS + 1),
      taskScopes(around, view),
    );
}
