import { perObject } from '../base/cache';
import { collect } from '../base/lists';
import { toBoolean } from '../jinja/python';
import { isTemplated } from '../jinja/template';
import { Dict, type Value } from '../jinja/values';
import type { YamlMap, YamlNode } from '../yaml/nodes';
import { conditionsOf, keywordsOf, rawOf, type Condition, type Keywords } from './keywords';
import { actionOf, builtinName, FREE_FORM, type Action } from './task-action';
import { hasTemplates, isEmpty, itemsOf, mapOf, rawValue, sliceTemplate, textOf, textsOf } from './values';
import { NO_VARS, tableOf, type VarTable } from './variables';

export interface Loop {
  /** The lookup of a `with_*` loop; undefined for `loop`. */
  readonly lookup: string | undefined;
  readonly node: YamlNode;
  readonly value: Value;
  readonly variable: string;
  readonly indexVariable: string | undefined;
  readonly extended: boolean;
  /** Whether `ansible_loop` has `allitems`. */
  readonly withAllItems: boolean;
  /** The options of `loop_control` that are evaluated once, before the first item. */
  readonly control: Dict | undefined;
  readonly label: Value | undefined;
  readonly breakWhen: readonly Condition[];
}

/** A task that brings in others. Imports are resolved on loading, includes when they are reached. */
export interface Inclusion {
  readonly of: 'tasks' | 'role';
  readonly dynamic: boolean;
  /** The argument that names the file or role. */
  readonly argument: string;
  readonly apply: Keywords | undefined;
  /** Set for the bare `include` of ansible-core up to 2.15, whose other arguments are variables. */
  readonly variables: VarTable | undefined;
}

export interface Task extends Keywords, Action {
  readonly kind: 'task';
  readonly name: string;
  readonly inclusion: Inclusion | undefined;
  readonly loop: Loop | undefined;
  readonly register: string | undefined;
  /** A `register` that is a mapping. Each value is its expression as a template. */
  readonly projections: VarTable;
  readonly changedWhen: readonly Condition[];
  readonly failedWhen: readonly Condition[];
  readonly until: readonly Condition[];
  /** The conditions of an `assert`. */
  readonly that: readonly Condition[];
  /** Ansible does not template these. */
  readonly listen: readonly string[];
}

export interface Block extends Keywords {
  readonly kind: 'block';
  readonly name: string;
  readonly body: readonly TaskItem[];
  readonly rescue: readonly TaskItem[];
  readonly always: readonly TaskItem[];
}

export type TaskItem = Task | Block;

function loopOf(task: YamlMap): Loop | undefined {
  // A `loop` below a `with_` replaces its terms, and keeps its lookup.
  const withLookup = task.entries.find(({ key }) => typeof key.value === 'string' && key.value.startsWith('with_'));
  const entry = task.entries.findLast((each) => each === withLookup || each.key.value === 'loop');
  const replacesTerms = withLookup !== undefined && entry !== withLookup;
  if (!entry || (isEmpty(entry.value) && !replacesTerms)) return undefined;
  const control = mapOf(task.get('loop_control'));
  const option = (name: string): Value | undefined => control && rawOf(control, name);
  const early = ['loop_var', 'index_var', 'extended', 'extended_allitems', 'pause'].filter((name) => option(name) !== undefined);
  return {
    lookup: withLookup && String(withLookup.key.value).slice('with_'.length),
    node: entry.value,
    value: rawValue(entry.value),
    variable: textOf(control?.get('loop_var')) ?? 'item',
    indexVariable: textOf(control?.get('index_var')),
    extended: toBoolean(option('extended') ?? false) !== false,
    withAllItems: toBoolean(option('extended_allitems') ?? true) !== false,
    control: early.length === 0 ? undefined : new Dict(early.map((name) => [name, option(name) ?? null])),
    label: option('label'),
    breakWhen: conditionsOf(control?.get('break_when')),
  };
}

function variablesBeside(action: Action, argument: string): VarTable {
  const others = [...action.arguments].filter(([name]) => name !== argument);
  return tableOf(others.map(([name, { value, key, node }]) => ({ name, value, location: key, node })));
}

function inclusionOf(action: Action, loop: Loop | undefined): Inclusion | undefined {
  const [, verb, of] = /^(include|import)(?:_(tasks|role))?$/.exec(builtinName(action.module)) ?? [];
  if (!verb) return undefined;
  const apply = mapOf(action.arguments.get('apply')?.node);
  const names = of === 'role' ? ['name', 'role', FREE_FORM] : [FREE_FORM, 'file'];
  const argument = names.find((name) => action.arguments.has(name)) ?? FREE_FORM;
  const isBare = verb === 'include' && of === undefined;
  return {
    of: of === 'role' ? 'role' : 'tasks',
    // A bare `include` is an import wherever it can be one.
    dynamic: isBare ? loop !== undefined || hasTemplates(action.args.get(argument) ?? null) : verb === 'include',
    argument,
    apply: apply && keywordsOf(apply),
    variables: isBare ? variablesBeside(action, argument) : undefined,
  };
}

function assertionsOf(action: Action): Condition[] {
  const that = builtinName(action.module) === 'assert' ? action.arguments.get('that') : undefined;
  return conditionsOf(that?.node);
}

function projectionsOf(register: YamlNode | undefined): VarTable {
  if (register?.kind !== 'map') return NO_VARS;
  const open = '{{ ';
  return tableOf(
    register.entries.map(({ key, value: node }) => {
      const isExpression = node.kind === 'scalar' && typeof node.value === 'string' && !isTemplated(node.value);
      const value = isExpression ? sliceTemplate(node, `${open}${node.value} }}`, -open.length) : rawValue(node);
      return { name: textOf(key) ?? '', value, location: key, node };
    }),
  );
}

function lowerTask(node: YamlMap): Task {
  const [action, loop] = [actionOf(node), loopOf(node)];
  return {
    kind: 'task',
    ...keywordsOf(node),
    ...action,
    name: textOf(node.get('name')) ?? '',
    inclusion: inclusionOf(action, loop),
    loop,
    register: textOf(node.get('register')),
    projections: projectionsOf(node.get('register')),
    changedWhen: conditionsOf(node.get('changed_when')),
    failedWhen: conditionsOf(node.get('failed_when')),
    until: conditionsOf(node.get('until')),
    that: assertionsOf(action),
    listen: textsOf(node.get('listen')),
  };
}

export const lowerItem = perObject((node: YamlMap): TaskItem => {
  if (!node.get('block') && !node.get('rescue') && !node.get('always')) return lowerTask(node);
  return {
    kind: 'block',
    ...keywordsOf(node),
    name: textOf(node.get('name')) ?? '',
    body: tasksOf(node.get('block')),
    rescue: tasksOf(node.get('rescue')),
    always: tasksOf(node.get('always')),
  };
});

const lowerList = perObject((node: YamlNode) => itemsOf(node).flatMap((item) => (item.kind === 'map' ? [lowerItem(item)] : [])));

export function tasksOf(node: YamlNode | undefined): readonly TaskItem[] {
  return node?.kind === 'seq' ? lowerList(node) : [];
}

export function childrenOf(item: TaskItem): readonly TaskItem[] {
  return item.kind === 'block' ? [...item.body, ...item.rescue, ...item.always] : [];
}

/** Every task in a list, those in blocks too. */
export function flattenTasks(items: readonly TaskItem[]): Task[] {
  return collect(items, (item) => (item.kind === 'task' ? [item] : flattenTasks(childrenOf(item))));
}

/** What to call a task in a list or a sentence. */
export function taskTitle(task: Task): string {
  const target = task.inclusion && task.arguments.get(task.inclusion.argument);
  return task.name || (target ? `${task.module} ${textOf(target.node) ?? ''}`.trim() : task.module);
}

/** The variables that a task sets by name: its `register`, and the keys of a `set_fact`. */
export function assignedNames(task: Task): string[] {
  const facts = builtinName(task.module) === 'set_fact' ? [...task.arguments.keys()].filter((name) => name !== 'cacheable') : [];
  return task.register ? [...facts, task.register] : [...facts, ...task.projections.keys()];
}

/** An argument's text, if it is written without a template. */
export function literalArgument(task: Task, name: string): string | undefined {
  const argument = task.arguments.get(name);
  return typeof argument?.value === 'string' ? argument.value : undefined;
}

/** A task that Ansible adds by itself, placed at `node`. */
export function syntheticTask(node: YamlMap, name: string, module: string): Task {
  return { ...lowerTask(node), name, module, arguments: new Map(), args: new Dict(), computedArgs: [], inclusion: undefined };
}

/** The role that a task includes or imports, if its name is written out. */
export const literalRoleName = (task: Task): string | undefined =>
  task.inclusion?.of === 'role' ? literalArgument(task, task.inclusion.argument) : undefined;
