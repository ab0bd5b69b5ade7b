import { cached, groupBy, perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import type { Location } from '../../base/source';
import { TemplateError } from '../../jinja/errors';
import type { Templar } from '../../jinja/templar';
import type { Value } from '../../jinja/values';
import type { Condition } from '../../model/keywords';
import { hasTemplates, textOf } from '../../model/values';
import type { YamlNode, YamlScalar } from '../../yaml/nodes';
import { Evaluation } from './evaluation';
import { itemsOfLoop } from './loops';
import { sharedOutcome } from './outcomes';
import { recordReads, type Scope } from './scope';
import type { Run, Step } from '../walk/steps';
import { isNamesake } from './shared-unknowns';

/** Single facts are asked for as `ansible_facts.os_family`. */
const variableOf = (name: string): string => (name.includes('.') ? name.slice(0, name.indexOf('.')) : name);

type VariableReads = Map<string, Value | undefined>;

function namesIn(reads: VariableReads): Set<string> {
  const names = new Set<string>();
  for (const [name, raw] of reads) if (!isNamesake(name, raw)) names.add(variableOf(name));
  return names;
}

/** The variables that an evaluation reads, directly or through others. It may fail; what it read until then counts. */
export function namesReadBy(scope: Scope, evaluate: (templar: Templar) => unknown): Set<string> {
  const names = new Set<string>();
  const find = (name: string): ReturnType<Scope['find']> => {
    const raw = scope.find(name);
    if (!isNamesake(name, raw)) names.add(variableOf(name));
    return raw;
  };
  try {
    evaluate(scope.templar({ find, names: (pattern) => scope.names(pattern) }));
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
  }
  return names;
}

const readsKey = perObject<object, object>(() => ({}));

/** The variables that a condition reads. */
export function namesInCondition(scope: Scope, condition: Condition): readonly string[] {
  return sharedOutcome(readsKey(condition), scope, () => [...namesReadBy(scope, (templar) => templar.condition(condition.value))]);
}

/** What some of a task's values and conditions read. The plan has evaluated the same, so this only asks for the variables again. */
export function readsOf(scope: Scope, raws: readonly Value[], conditions: readonly Pick<Condition, 'value'>[] = []): VariableReads {
  const reads: VariableReads = new Map();
  const { task } = scope;
  recordReads(reads, () => {
    const evaluation = new Evaluation(scope);
    for (const raw of raws) {
      if (task?.loop && raw === task.loop.value && !task.loop.lookup) itemsOfLoop(task, task.loop, evaluation);
      else evaluation.expand(raw);
    }
    for (const condition of conditions) evaluation.decide(condition);
  });
  return reads;
}

/** The variables that templating a value reads. */
export function namesBehindValue(scope: Scope, raw: Value): ReadonlySet<string> {
  return hasTemplates(raw) ? sharedOutcome(readsKey(raw as object), scope, () => namesIn(readsOf(scope, [raw]))) : new Set();
}

const ofRun = new WeakMap<Run, ReadonlySet<string>>();

/** The variables behind a run's loop and arguments. */
export function namesBehindArguments({ task, scope }: Step, run: Run): ReadonlySet<string> {
  return cached(ofRun, run, () => {
    const reads: VariableReads = new Map();
    recordReads(reads, () => {
      const evaluation = new Evaluation(run.scope);
      for (const raw of [task.args, ...task.computedArgs]) if (evaluation.expand(raw) instanceof TemplateError) break;
      if (task.loop) itemsOfLoop(task, task.loop, new Evaluation(scope));
    });
    return namesIn(reads);
  });
}

/** In the order in which they are written. */
function scalarsBelow(node: YamlNode, withKeys: boolean): YamlScalar[] {
  if (node.kind === 'scalar') return [node];
  if (node.kind === 'seq') return collect(node.items, (item) => scalarsBelow(item, withKeys));
  return collect(node.entries, ({ key, value }) => (withKeys ? [key, ...scalarsBelow(value, true)] : scalarsBelow(value, false)));
}

const scalarsByText = perObject((node: YamlNode) => groupBy(scalarsBelow(node, true), (scalar) => textOf(scalar) ?? ''));

function wordIn(node: YamlScalar, text: string): Location[] {
  const written = textOf(node) ?? '';
  const isEdge = (index: number): boolean => !/[\w.+-]/.test(written.charAt(index));
  for (let start = written.indexOf(text); start >= 0 && text !== ''; start = written.indexOf(text, start + 1)) {
    if (isEdge(start - 1) && isEdge(start + text.length))
      return [typeof node.value === 'string' ? node.locate({ start, end: start + text.length }) : node];
  }
  return [];
}

/** Every place where a word in a run's arguments may have been written: in the task, its loop, or a variable that they read. The likeliest is first. */
export function originsOfText(step: Step, run: Run, text: string): Location[] {
  const { task, frame } = step;
  const seen = new Set<YamlNode>();
  const nodes = [task.node.get(task.module), task.node.get('args'), task.node.get('action'), task.loop?.node];
  // A value that `set_fact` stored no longer shows what it was made from, so its template is read again.
  const follow = (names: Iterable<string>, scope = run.scope): void => {
    for (const name of names) {
      const binding = scope.binding(name);
      const node = binding?.definition.node;
      if (!node || seen.has(node)) continue;
      seen.add(node);
      if (binding.level === 'set_fact') follow(node.file.slice(node).match(/\w+/g) ?? [], binding.setter);
    }
  };
  follow(namesBehindArguments(step, run));
  for (let trail = frame.trail; trail; trail = trail.parent) {
    const loop =
      trail.node?.kind === 'map' ? trail.node.entries.find(({ key }) => /^(loop|with_\w+)$/.test(String(key.value)))?.value : undefined;
    if (loop) seen.add(loop);
    if (loop) follow(loop.file.slice(loop).match(/\w+/g) ?? []);
  }
  const places = [...nodes, ...seen].filter((node) => node !== undefined);
  const exact = (node: YamlNode): readonly Location[] => scalarsByText(node).get(text) ?? [];
  const others = collect(places, (node) => (exact(node).length > 0 ? [] : scalarsBelow(node, false)));
  return [...collect(places, exact), ...collect(others, (scalar) => wordIn(scalar, text))];
}
