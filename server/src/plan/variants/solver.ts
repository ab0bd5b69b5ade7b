import { baseName } from '../../base/paths';
import type { Expr } from '../../jinja/ast';
import { TemplateError } from '../../jinja/errors';
import { truthy } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import { freeNames } from '../../jinja/walk';
import { isDefaultFilter, soleExpression } from '../../model/expressions';
import type { Condition } from '../../model/keywords';
import { builtinName } from '../../model/task-action';
import type { Loop } from '../../model/tasks';
import { hasTemplates } from '../../model/values';
import { isSetByRoles } from '../../project/setters';
import { Evaluation, valueOf } from '../scope/evaluation';
import { sharedOutcome } from '../scope/outcomes';
import { isOptionLevel } from '../scope/layers';
import type { Scope } from '../scope/scope';
import { isVague, merge, type Assumption } from './assumptions';
import { anyValue, switched } from './option-types';
import { usesValueOf, type Branch, type Gate } from './template-branches';

// Which options a user would have to change, for a condition to hold or a loop to have items.

const NEVER_OPTION = /^(ansible_|item$|omit$|lookup$|query$|q$|vars$|range$|dict$)/;
const MAX_DEPTH = 6;

/** Whether a variable is the user's to set: undefined or a plain default, and set by no role as it runs. */
export function isOption(scope: Scope, name: string): boolean {
  const binding = scope.binding(name);
  if (binding ? !isOptionLevel(binding.level) || hasTemplates(binding.definition.value) : scope.find(name) !== undefined) return false;
  // A file of `vars_files` holds the play's settings, unless the host's facts choose it.
  const isOfPlay = binding?.level === 'vars file' && scope.hostScope.play.some(({ table, needsHost }) => table.has(name) && !needsHost);
  const { project } = scope.hostScope.context.setup;
  const path = binding?.definition.location?.file.path;
  const owner = !binding ? scope.frame.roles[0] : binding.level === 'role default' && path !== undefined ? project.roleOf(path) : undefined;
  // A role may be named after Ansible, and its defaults after the role.
  const isReserved =
    NEVER_OPTION.test(name) && !(binding?.level === 'role default' && owner && name.startsWith(`${baseName(owner.path)}_`));
  return !isReserved && !isSetByRoles(project, name, { settings: isOfPlay ? path : undefined, owner });
}

/** What a variant has set for one task may be set otherwise for the next. */
export const isChangeable = (scope: Scope, name: string): boolean => scope.binding(name)?.level === 'assumed' || isOption(scope, name);

interface Derivation {
  readonly node: Expr;
  readonly template: Template;
  readonly scope: Scope;
}

/** The expression that a variable is, or that a `set_fact` has stored in it. */
function derivationOf(scope: Scope, name: string): Derivation | undefined {
  const raw = scope.find(name);
  const { setter, level } = (raw instanceof Template ? undefined : scope.binding(name)) ?? {};
  const template = level === 'set_fact' && !setter?.task?.loop ? setter?.task?.arguments.get(name)?.value : raw;
  const node = template instanceof Template ? soleExpression(template, false) : undefined;
  return node && template instanceof Template ? { node, template, scope: setter ?? scope } : undefined;
}

/** The options that an expression reads, also through the variables that are made from them. Undefined if it reads anything else. */
function optionsBehind(scope: Scope, node: Expr, depth = 0): string[] | undefined {
  const options: string[] = [];
  for (const { name } of freeNames({ expression: node, errors: [] })) {
    const derived = depth < MAX_DEPTH ? derivationOf(scope, name) : undefined;
    const found = isOption(scope, name) ? [name] : derived && optionsBehind(derived.scope, derived.node, depth + 1);
    if (!found) return undefined;
    options.push(...found);
  }
  return [...new Set(options)];
}

const literalOf = (node: Expr): Value | undefined => (node.kind === 'literal' ? node.value : undefined);

export function withoutConversions(node: Expr): Expr {
  return node.kind === 'filter' && /^(bool|default|d|lower|string)$/.test(builtinName(node.name)) ? withoutConversions(node.input) : node;
}

/** `x | d([])` and `x | d` ask whether a value of any type is given. */
function mayBeSwitch(node: Expr): boolean {
  if (node.kind !== 'filter' || !isDefaultFilter(node.name)) return true;
  const [fallback] = node.args;
  return fallback !== undefined && typeof literalOf(fallback) === 'boolean';
}

/** The group that a test of membership names. `evaluate` may know names that are not written out. */
export function groupTested(left: Expr, right: Expr, evaluate: (node: Expr) => unknown = literalOf): string | undefined {
  const nameOf = (node: Expr | undefined): string | undefined => {
    const value = node && evaluate(node);
    return typeof value === 'string' ? value : undefined;
  };
  const list = withoutConversions(right);
  const isGroups = (node: Expr): boolean => node.kind === 'name' && node.name === 'groups';
  if (list.kind === 'name' && list.name === 'group_names') return nameOf(left);
  if (left.kind !== 'name' || left.name !== 'inventory_hostname') return undefined;
  if (list.kind === 'attribute' && isGroups(list.object)) return list.name;
  const key =
    list.kind === 'item' && isGroups(list.object)
      ? list.index
      : list.kind === 'call' && list.callee.kind === 'attribute' && isGroups(list.callee.object)
        ? list.args[0]
        : undefined;
  return nameOf(key);
}

/** Looks for changes that give an expression the truth value wanted. Facts stay as they are. */
class Solver {
  constructor(private readonly scope: Scope) {}

  solve(node: Expr, template: Template, want: boolean, depth: number): Assumption[] | undefined {
    const truth = new Evaluation(this.scope).attempt((templar) => truthy(templar.evaluate(node, template)));
    // `inventory_hostname in groups.x` is not known to be false, since the group may not exist; but it is true for a member.
    if (truth === want || (truth instanceof Unknown && truth.cause.kind !== 'inventory')) return [];
    if (truth instanceof Unknown && node.kind !== 'logical')
      return this.solveLeaf(node, template, want, depth)?.filter(({ kind }) => kind === 'group') ?? [];
    if (node.kind === 'unary' && node.operator === 'not') return this.solve(node.operand, template, !want, depth);
    if (node.kind !== 'logical')
      return this.solveLeaf(node, template, want, depth) ?? (truth instanceof TemplateError ? undefined : this.loosen(node));
    const left = this.solve(node.left, template, want, depth);
    if ((node.operator === 'or') === want) return left ?? this.solve(node.right, template, want, depth);
    const right = left && this.solve(node.right, template, want, depth);
    // `x is defined and x.y`: the right side cannot be evaluated until the left holds.
    if (left && !right && left.some(isVague)) return left;
    return left && right ? merge(left, right) : undefined;
  }

  private solveLeaf(leaf: Expr, template: Template, want: boolean, depth: number): Assumption[] | undefined {
    const node = withoutConversions(leaf);
    if (node.kind === 'name') return this.setTo(node.name, want, depth, mayBeSwitch(leaf));
    if (node.kind === 'test' && /^(truthy|true|falsy|false)$/.test(node.name))
      return this.solveLeaf(node.input, template, (want !== node.negated) === node.name.startsWith('t'), depth);
    if (node.kind !== 'compare' || node.more.length > 0 || want === (node.operator === '!=' || node.operator === 'not in'))
      return undefined;
    const isMembership = node.operator.endsWith('in');
    const group = isMembership ? groupTested(node.left, node.right, (each) => valueOf(this.scope, each, template)) : undefined;
    if (group !== undefined)
      return this.scope.hostScope.context.setup.scenario.inventoryHost === undefined ? [{ kind: 'group', name: group }] : undefined;
    const subject = withoutConversions(node.left);
    const [wanted] = isMembership
      ? 'items' in node.right
        ? node.right.items
        : []
      : node.operator.endsWith('=') && !/[<>]/.test(node.operator)
        ? [node.right]
        : [];
    const value = wanted && literalOf(wanted);
    return subject.kind === 'name' && value !== undefined && isChangeable(this.scope, subject.name)
      ? [{ kind: 'variable', name: subject.name, value }]
      : undefined;
  }

  private setTo(name: string, want: boolean, depth: number, isUsedAsSwitch: boolean): Assumption[] | undefined {
    const raw = this.scope.find(name);
    if (isChangeable(this.scope, name)) {
      const isSwitch =
        (raw === undefined && (isUsedAsSwitch || !want)) ||
        typeof raw === 'boolean' ||
        (typeof raw === 'string' && /^(yes|no|true|false)$/i.test(raw));
      return [isSwitch ? switched(this.scope, name, want) : anyValue(name)];
    }
    const derived = depth < MAX_DEPTH ? derivationOf(this.scope, name) : undefined;
    return derived && new Solver(derived.scope).solve(derived.node, derived.template, want, depth + 1);
  }

  /** An expression that reads nothing but options can come out either way. */
  private loosen(node: Expr): Assumption[] | undefined {
    const names = optionsBehind(this.scope, node);
    return names?.length ? names.map(anyValue) : undefined;
  }
}

/** For one condition. Hosts share the answer. */
function assumptionsForOne(scope: Scope, value: Value, bare: boolean): readonly Assumption[] | undefined {
  if (!(value instanceof Template)) return value === false ? undefined : [];
  const node = soleExpression(value, bare);
  return node ? sharedOutcome(node, scope, () => new Solver(scope).solve(node, value, true, 0)) : [];
}

/** For a loop to have items, or others: the empty lists and mappings behind it are given some. If none is empty, all may be otherwise. */
function assumptionsForItems(scope: Scope, ...nodes: readonly Expr[]): Assumption[] {
  const options = nodes.flatMap((node) => optionsBehind(scope, node) ?? []);
  const empty = options.filter((name) => truthy(scope.find(name) ?? null) === false);
  return [...new Set(empty.length > 0 ? empty : options)].map(anyValue);
}

export function assumptionsForLoop(scope: Scope, { value }: Loop): Assumption[] {
  const terms = [value].flat().flatMap((term) => (term instanceof Template ? (soleExpression(term, false) ?? []) : []));
  return assumptionsForItems(scope, ...terms);
}

function solveGate(scope: Scope, { template, test, want }: Gate): Assumption[] | undefined {
  if (want !== 'items') return new Solver(scope).solve(test, template, want, 0);
  const isEmpty = new Evaluation(scope).attempt((templar) => truthy(templar.evaluate(test, template))) === false;
  const found = isEmpty ? assumptionsForItems(scope, test) : [];
  return isEmpty && found.length === 0 ? undefined : found;
}

function solveBranch(scope: Scope, { gates }: Branch): Assumption[] | undefined {
  let assumptions: Assumption[] | undefined = [];
  for (const gate of gates) {
    const found = solveGate(scope, gate);
    if (found?.some((each) => each.kind === 'variable' && each.value === true && usesValueOf(gate, each.name))) return undefined;
    assumptions = found && merge(assumptions, found);
    if (!assumptions) return undefined;
  }
  return assumptions;
}

/** As `assumptionsFor`, for a template to enter a branch. Hosts share the answer. */
export function assumptionsForBranch(scope: Scope, branch: Branch): readonly Assumption[] | undefined {
  return sharedOutcome(branch, scope, () => solveBranch(scope, branch));
}

/** What a user would have to change for conditions to hold, or at least not be false. Undefined if the host's facts forbid it. */
export function assumptionsFor(scope: Scope, conditions: readonly Pick<Condition, 'value'>[], bare = true): Assumption[] | undefined {
  let assumptions: Assumption[] | undefined = [];
  for (const { value } of conditions) {
    const found = assumptionsForOne(scope, value, bare);
    if (found) assumptions = found.length > 0 ? merge(assumptions, found) : assumptions;
    else if (!mayFollowFrom(assumptions, value)) return undefined;
    if (!assumptions) return undefined;
  }
  return assumptions;
}

/** What a user would have to change for one of some conditions to be false. */
export function assumptionsAgainst(scope: Scope, conditions: readonly Condition[]): Assumption[] {
  for (const { value } of conditions) {
    const node = value instanceof Template ? soleExpression(value, true) : undefined;
    const found = node && new Solver(scope).solve(node, value as Template, false, 0);
    if (found?.length) return found;
  }
  return [];
}

/** Whether a condition reads an option that is being changed, and no fact. */
function mayFollowFrom(assumptions: readonly Assumption[], condition: Value): boolean {
  const source = condition instanceof Template ? condition.source : '';
  return assumptions.some(({ kind, name }) => kind === 'variable' && source.includes(name)) && !source.includes('ansible_');
}
