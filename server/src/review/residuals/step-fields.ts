import { cached, perObject } from '../../base/cache';
import { firstUnknown, repr, str, toBoolean } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Dict, type Value } from '../../jinja/values';
import { conditionsOf as conditionsIn, TASK_KEYWORDS, type Condition } from '../../model/keywords';
import { builtinName } from '../../model/task-action';
import { lowerItem, type Task } from '../../model/tasks';
import { hasTemplates, mapOf, rawValue } from '../../model/values';
import { expandQuietly, trailOf, type Scope, type Trail } from '../../plan/query/scope';
import { sourceOf } from '../../plan/query/sources';
import { conditionsOf, type Run, type Step } from '../../plan/query/steps';
import type { YamlMap, YamlNode } from '../../yaml/nodes';
import { isEntry, nodePathAt } from '../../yaml/query';
import { residualOfValue, residualsOfCondition, type Folding } from './partial-evaluation';
import { digest, vaultsIn, type Residual } from './residual';

// All that decides what a step does, as named lists of residuals: one for each item of a loop.

export type Fields = Map<string, Residual[]>;

export interface StepFields {
  readonly arguments: Fields;
  readonly keywords: Fields;
}

/** Stands among the arguments for the bytes of a script or an archive. */
const SOURCE_FILE = 'the file it takes';

/** These are compared in their own way, or only say where other things come from. */
const NO_SETTINGS = new Set(
  'name action args local_action when loop loop_control vars module_defaults register tags collections changed_when failed_when until environment'.split(
    ' ',
  ),
);
const PLAY_SETTINGS = new Set(
  'hosts serial strategy order gather_facts gather_subset gather_timeout fact_path force_handlers max_fail_percentage'.split(' '),
);
const FLAGS = new Set(
  'any_errors_fatal become check_mode delegate_facts diff force_handlers gather_facts ignore_errors ignore_unreachable no_log run_once'.split(
    ' ',
  ),
);
const LISTS = new Set(['notify', 'listen']);
/** Variables that act as keywords. */
const CONNECTION_VARIABLES = 'become become_user become_method user connection host port python_interpreter'
  .split(' ')
  .map((name) => `ansible_${name}`);

function blockAround({ node }: Trail, { hostScope }: Scope): YamlNode | undefined {
  const path = node && nodePathAt(hostScope.context.setup.project.load(node.file.path)?.root, node.start);
  return path?.findLast((each): each is YamlMap => !isEntry(each) && each.kind === 'map');
}

/** The mapping whose keywords a part of the trail hands down. */
function handedDown(trail: Trail, scope: Scope): YamlMap | undefined {
  const map = mapOf(trail.kind === 'rescue' || trail.kind === 'always' ? blockAround(trail, scope) : trail.node);
  const item = map && (trail.kind === 'role' || trail.kind === 'include') ? lowerItem(map) : undefined;
  return item?.kind === 'task' && item.inclusion?.dynamic ? item.inclusion.apply?.node : map;
}

const settingsIn = perObject((map: YamlMap): [string, Value][] =>
  map.entries.flatMap(({ key, value }): [string, Value][] => {
    const name = String(key.value);
    const isSetting = (TASK_KEYWORDS.has(name) && !NO_SETTINGS.has(name)) || (PLAY_SETTINGS.has(name) && map.get('hosts') !== undefined);
    return isSetting ? [[name, rawValue(value)]] : [];
  }),
);

const inherited = new WeakMap<Step['frame'], Map<string, Value>>();

/** The keywords that plays, blocks and calls hand down to a scope's tasks. */
export function inheritedSettings(scope: Scope): Map<string, Value> {
  const { frame } = scope;
  return cached(inherited, frame, () => {
    const trail = trailOf(frame).reverse();
    const settings = new Map(trail.flatMap((each) => ((map) => (map ? settingsIn(map) : []))(handedDown(each, scope))));
    const parts = [
      ...trail.flatMap(({ kind }) => (kind === 'rescue' || kind === 'always' ? kind : [])),
      ...(frame.rescued ? ['a block with a rescue'] : []),
    ];
    return parts.length > 0 ? settings.set('in', parts) : settings;
  });
}

/** As written, the inherited ones included. */
function settingsOf(step: Step): Map<string, Value> {
  const { task, frame, scope } = step;
  // Ansible's own tasks, such as gathering facts, stand at the play.
  const settings = new Map([...inheritedSettings(scope), ...(task.node === frame.play?.node ? [] : settingsIn(task.node))]);
  const add = (name: string, values: readonly Value[]): void => void (values.length > 0 && settings.set(name, [...values]));
  add('environment', [...frame.environment, ...(task.environment === undefined ? [] : [task.environment])]);
  add(
    'tags',
    [...new Set([...frame.tags, ...task.tags])].sort((a, b) => (str(a) < str(b) ? -1 : 1)),
  );
  const pause = mapOf(task.node.get('loop_control'))?.get('pause');
  if (pause) settings.set('pause', rawValue(pause));
  if (task.node.get('local_action')) settings.set('delegate_to', 'localhost');
  for (const name of CONNECTION_VARIABLES) {
    const binding = scope.binding(name);
    if (binding?.definition.node) settings.set(name, binding.definition.value);
  }
  return settings;
}

function canonical(name: string, value: Value): Value {
  if (LISTS.has(name)) return [value].flat();
  // `0644` is the number 420 in YAML, and means the same as the text.
  if (name === 'mode' && typeof value === 'number') return value.toString(8).padStart(4, '0');
  if (name === 'mode' && typeof value === 'string' && /^[0-7]+$/.test(value)) return value.padStart(4, '0');
  return FLAGS.has(name) ? (toBoolean(value) ?? value) : value;
}

/** The names that a task gives a value as it runs. */
export function localsOf({ loop, register }: Task, withResult: boolean): Set<string> {
  const names = [loop?.variable, loop?.indexVariable, loop && 'ansible_loop', withResult ? register : undefined];
  return new Set(names.filter((name) => name !== undefined));
}

class FieldReader implements StepFields {
  readonly arguments: Fields = new Map();
  readonly keywords: Fields = new Map();

  constructor(
    private readonly step: Step,
    private readonly folding: Folding,
  ) {}

  private add(fields: Fields, name: string, residual: Residual): void {
    const known = fields.get(name);
    if (known) known.push(residual);
    else fields.set(name, [residual]);
  }

  private residual(scope: Scope, raw: Value): Residual {
    return residualOfValue(scope, this.folding, raw, this.folding === 'fixed' ? localsOf(this.step.task, false) : undefined);
  }

  /** Whether they can hold. */
  conditions(name: string, scope: Scope, conditions: readonly Pick<Condition, 'value'>[], withResult = false): boolean {
    const { task } = this.step;
    const locals = this.folding === 'fixed' ? localsOf(task, withResult) : new Set(withResult && task.register ? [task.register] : []);
    const all = conditions.map(({ value }) => residualsOfCondition(scope, this.folding, value, locals));
    const parts = all.includes(undefined) ? [['False']] : all.flatMap((each) => each ?? []);
    for (const part of parts.length === 0 && conditions.length > 0 && withResult ? [['True']] : parts) this.add(this.keywords, name, part);
    return !all.includes(undefined);
  }

  readKeywords(scope: Scope, settings: ReadonlyMap<string, Value>): void {
    const { task } = this.step;
    for (const [name, raw] of settings) {
      const value = this.folding === 'known' || !hasTemplates(raw) ? expandQuietly(scope, raw) : undefined;
      this.add(
        this.keywords,
        name,
        value === undefined || firstUnknown(value) ? this.residual(scope, canonical(name, raw)) : [repr(canonical(name, value))],
      );
    }
    this.conditions('changed_when', scope, task.changedWhen, true);
    this.conditions('failed_when', scope, task.failedWhen, true);
    this.conditions('until', scope, task.until, true);
    this.conditions('break_when', scope, task.loop?.breakWhen ?? [], true);
    this.conditions('that', scope, task.that);
    if (task.register !== undefined) this.add(this.keywords, 'register', [{ name: task.register, kind: 'local', body: undefined }]);
  }

  readLoop(): void {
    const { task, scope } = this.step;
    const { loop } = task;
    if (loop)
      this.add(this.keywords, 'loop', [
        `${loop.lookup ?? ''} `.trimStart(),
        ...residualOfValue(scope, this.folding, loop.value),
        vaultsIn(loop.node),
      ]);
  }

  /** `expanded` holds the values that the plan found. */
  readArguments(scope: Scope, expanded: Dict | undefined): void {
    const { task, frame } = this.step;
    const isBare = (name: string): boolean =>
      name === (task.inclusion ? 'apply' : builtinName(task.module) === 'assert' ? 'that' : undefined);
    let isOpen = !expanded || expanded.open !== undefined;
    for (const [key, value] of (expanded ?? task.args).entries()) {
      const [name, raw] = [str(key), task.args.get(key)];
      if (isBare(name) || (name === 'var' && this.step.module === 'debug')) continue;
      if (!(expanded ? firstUnknown(value) : hasTemplates(value) || firstUnknown(value)))
        this.add(this.arguments, name, [repr(canonical(name, value))]);
      else this.add(this.arguments, name, [...this.residual(scope, raw ?? value), vaultsIn(task.arguments.get(name)?.node)]);
      isOpen ||= raw === undefined && firstUnknown(value) !== undefined;
    }
    const shown = this.step.module === 'debug' ? conditionsIn(task.arguments.get('var')?.node)[0]?.value : undefined;
    if (shown instanceof Template) this.add(this.arguments, 'var', this.residual(scope, asOutput(shown)));
    if (!isOpen) return;
    for (const raw of task.computedArgs) this.add(this.arguments, 'args', this.residual(scope, raw));
    for (const raw of [...frame.moduleDefaults, ...(task.moduleDefaults === undefined ? [] : [task.moduleDefaults])])
      this.add(this.keywords, 'module_defaults', this.residual(scope, raw));
  }

  readSource(run: Run): void {
    const { step } = this;
    const path = step.module === 'script' || step.module === 'unarchive' ? sourceOf(step, run)?.path : undefined;
    const bytes = path === undefined ? undefined : run.scope.hostScope.context.setup.project.workspace.fileSystem.read(path);
    if (bytes) this.add(this.arguments, SOURCE_FILE, [digest(bytes)]);
  }
}

const asOutput = perObject((bare: Template) => (bare.source.includes('{{') ? bare : new Template(`{{ ${bare.source} }}`)));

/** What the plan found. A part that only a real run knows stands as its expression. */
export const knownFields = perObject((step: Step): StepFields => {
  const reader = new FieldReader(step, 'known');
  const runs = step.runs.filter((run) => run.verdict !== 'skipped');
  const { task } = step;
  const settings = settingsOf(step);
  const mayVary =
    [...settings.values()].some(hasTemplates) ||
    [task.changedWhen, task.failedWhen, task.until, task.that].some(({ length }) => length > 0);
  for (const run of runs) {
    reader.readArguments(run.scope, run.args);
    reader.readSource(run);
    if (run === runs[0] || mayVary) reader.readKeywords(run.scope, settings);
    if (run.verdict === 'depends') reader.conditions('when', run.scope, conditionsOf(step));
  }
  const isVague = ({ item }: Run): boolean => item === undefined || firstUnknown(item) !== undefined;
  const { loop } = task;
  // A list that is known in part gives known items that may not be there.
  const isPartial = (): boolean =>
    runs.some(({ doubt }) => doubt) && firstUnknown(expandQuietly(step.scope, loop?.value) ?? null) !== undefined;
  if (loop && (runs.some(isVague) || (loop.lookup !== 'first_found' && isPartial()))) reader.readLoop();
  // A keyword that is the same for every item stands once.
  for (const [name, all] of reader.keywords) {
    const size = mayVary || name === 'when' ? all.length / runs.length : all.length;
    if (Number.isInteger(size) && all.every((each, at) => isSameResidual(each, all[at % size])))
      reader.keywords.set(name, all.slice(0, size));
  }
  return reader;
});

function isSameResidual(a: Residual, b: Residual | undefined): boolean {
  return (
    a === b || (a.length === b?.length && a.every((piece, at) => piece === b[at] || (typeof piece !== 'string' && piece.kind === 'local')))
  );
}

/** What a step would do under any options. Undefined if the host's facts rule it out. */
export const fixedFields = perObject((step: Step): StepFields | undefined => {
  const reader = new FieldReader(step, 'fixed');
  if (!reader.conditions('when', step.scope, conditionsOf(step))) return undefined;
  reader.readArguments(step.scope, undefined);
  reader.readKeywords(step.scope, settingsOf(step));
  reader.readLoop();
  return reader;
});
