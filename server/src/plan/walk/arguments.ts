import { perObject } from '../../base/cache';
import { joined } from '../../base/lists';
import { TemplateError } from '../../jinja/errors';
import { anyKeys } from '../../jinja/open-keys';
import { described, toBoolean } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import { Dict, OMIT, type Value } from '../../jinja/values';
import { parseKeyValues } from '../../model/key-values';
import { keywordTypeFault } from '../../model/keywords';
import { lateErrorOf } from '../../model/load-errors';
import { builtinName } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { expandQuietly, templateFault, valueFault } from '../scope/evaluation';
import { defaultsFor } from './module-defaults';
import type { Fault } from '../scope/fault';
import type { Attempt } from './attempt';

// What Ansible templates before it calls a module.

const writtenArguments = perObject((task: Task): Dict => {
  const module = builtinName(task.module);
  // It holds bare expressions, which are not templated as arguments are.
  const bare = module === 'assert' && task.that.length > 0 ? 'that' : undefined;
  if (!task.inclusion && (!bare || !task.args.has(bare))) return task.args;
  return new Dict(task.args.entries().filter(([name]) => name !== (bare ?? 'apply')));
});

export function argumentsOf(attempt: Attempt): Dict | Fault {
  const { task, frame, evaluation } = attempt;
  const own = evaluation.expand(writtenArguments(task));
  if (own instanceof TemplateError) return templateFault(own, 'arguments');
  if (!(own instanceof Dict)) return new Dict();
  if (task.computedArgs.length === 0 && frame.moduleDefaults.length === 0 && task.moduleDefaults === undefined) return own;
  const merged = new Dict();
  for (const raw of task.computedArgs) {
    const value = evaluation.expand(raw);
    if (value instanceof TemplateError) return templateFault(value, 'arguments');
    if (value instanceof Unknown) merged.open = anyKeys(value.cause);
    else if (value instanceof Dict) for (const [key, member] of value.entries()) merged.set(key, member);
    else if (typeof value === 'string' && attempt.module === 'set_fact')
      for (const pair of parseKeyValues(value, false).pairs) merged.set(pair.key, pair.value);
    else if (value !== OMIT && value !== null)
      return { kind: 'arguments', phase: 'arguments', message: `its arguments must be a mapping, and are ${described(value)}` };
  }
  for (const [key, member] of own.entries()) merged.set(key, member);
  // An argument that is omitted does not fall back to its default.
  const isGiven = (name: Value): boolean => merged.has(name) || task.args.has(name);
  const defaults = defaultsFor(attempt, attempt.module, isGiven);
  if (defaults instanceof TemplateError) return templateFault(defaults, 'arguments');
  for (const [key, member] of defaults.entries()) merged.set(key, member);
  return merged;
}

export function checkSettings({ host, task, frame, module, evaluation }: Attempt): Fault | undefined {
  const refusal = lateErrorOf(task, host.context.setup.semantics);
  if (refusal) return { kind: 'arguments', phase: 'arguments', message: refusal.message.replace(/\.$/, ''), location: refusal.location };
  if (task.inclusion || module === 'meta') return undefined;
  for (const setting of joined(frame.settings, task.settings)) {
    const { name, node } = setting;
    const value = evaluation.expand(setting.value);
    if (value instanceof TemplateError) return valueFault(value, setting.value);
    const message = keywordTypeFault(name, value);
    if (message && (task.settings.includes(setting) || !task.node.get(name)))
      return { kind: 'arguments', phase: 'arguments', message, location: node, value: setting.value };
  }
  return undefined;
}

export function findDelegate(attempt: Attempt): Fault | undefined {
  const { host, task, frame, evaluation, run } = attempt;
  const raw = task.delegateTo ?? frame.delegateTo;
  if (raw === undefined || task.inclusion) return undefined;
  const delegate = evaluation.expand(raw);
  if (delegate instanceof TemplateError) return valueFault(delegate, raw);
  if (delegate === null || delegate === '') {
    const { delegateBeforeWhen, refusesEmptyDelegate } = host.context.setup.semantics;
    const isRefused = raw instanceof Template ? delegateBeforeWhen : refusesEmptyDelegate;
    return isRefused
      ? { kind: 'arguments', phase: 'arguments', message: 'its delegate_to is empty', location: task.node.get('delegate_to'), value: raw }
      : undefined;
  }
  if (delegate === OMIT || delegate === run.scope.find('inventory_hostname')) return undefined;
  run.delegate = delegate;
  attempt.setsElsewhere = toBoolean(expandQuietly(run.scope, task.delegateFacts ?? frame.delegateFacts) ?? false) === true;
  return undefined;
}
