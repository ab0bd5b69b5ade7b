/** Compares the arguments of tasks with what their modules take. */
import { KeyedCache, perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import type { Location } from '../../base/source';
import { compareVersions } from '../../base/versions';
import { collectionTable, stageAt, type Life, type OptionSpec, type Plugin } from '../../catalog/module-specs';
import { moduleName } from '../../catalog/modules';
import { toBoolean } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import type { Dict, Value } from '../../jinja/values';
import { itemsIn } from '../../model/playbook';
import { meantBy } from '../../model/spelling';
import { builtinName, isSplitInJinja } from '../../model/task-action';
import { flattenTasks, type Task } from '../../model/tasks';
import { stepsOf } from '../../plan/query/analysis';
import { mayAct, type Step } from '../../plan/query/steps';
import type { RuleContext, Visit } from '../engine/rule';
import { mayBeInListedCollection } from './listed-collections';
import { pluginCalled, releaseOf, type Release } from './releases';

export interface Refusal {
  /** `unknown`: no release has it. The others are stages in its life. */
  readonly kind: 'unknown' | 'not-boolean' | 'not yet' | 'removed' | 'deprecated';
  readonly module: string;
  readonly option: string;
  /** Set where the fault is the option's value. */
  readonly value?: string;
  readonly life: Life;
  /** The options, or the option's choices, that the module takes in its place. */
  readonly valid: readonly string[];
  /** The one of those that it is a slip for. */
  readonly meant?: string | undefined;
  readonly release: Release;
}

export interface RefusedArgument {
  readonly task: Task;
  readonly refusal: Refusal;
  readonly location: Location;
  /** Set where the value, or the module that acts, is that of one host. */
  readonly visit?: Visit;
}

type Fault = Pick<Refusal, 'kind' | 'value' | 'life' | 'valid' | 'meant'>;

function faultOfName(name: string, life: Life | undefined, all: Iterable<[string, Life]>, release: Release): Fault | undefined {
  const stage = life && stageAt(life, release.version);
  // Unless a limit says otherwise, the project may well have the newer release.
  if (stage === 'current' || (stage === 'not yet' && !release.isStated)) return undefined;
  const valid = [...all].filter(([, each]) => /^(current|deprecated)$/.test(stageAt(each, release.version))).map(([each]) => each);
  if (life && stage) return { kind: stage, life, valid };
  // Giving modules their full names by search and replace also hits options, such as `shell`.
  const meant =
    meantBy(name, valid, name.length > 7 ? 2 : 1) ?? valid.find((each) => [`${name}ed`, `${name}ped`, builtinName(name)].includes(each));
  const isPastTables = compareVersions(release.least, collectionTable(release.product)?.newest ?? release.least) > 0;
  return isPastTables && meant === undefined ? undefined : { kind: 'unknown', life: {}, valid, meant };
}

function faultOfValue({ isFlag, choices }: OptionSpec, value: Value, release: Release): Fault | undefined {
  if (isFlag)
    return typeof value === 'string' && toBoolean(value) === undefined ? { kind: 'not-boolean', value, life: {}, valid: [] } : undefined;
  if (!choices) return undefined;
  if (Array.isArray(value)) return value.map((item) => faultOfValue({ isFlag, choices, life: {} }, item, release)).find(Boolean);
  if (typeof value !== 'string' && typeof value !== 'boolean') return undefined;
  // Ansible turns a boolean back into the choice that YAML made it from, as `yes`.
  const truth = typeof value === 'boolean' ? value : /^(True|False)$/.test(value) ? value === 'True' : undefined;
  const text = (truth === undefined ? undefined : [...choices.keys()].find((choice) => toBoolean(choice) === truth)) ?? String(value);
  // An option that takes a list may be given as `a,b`.
  if (!choices.has(text) && text.includes(',') && text.split(',').every((part) => choices.has(part.trim()))) return undefined;
  const fault = faultOfName(text, choices.get(text), choices, release);
  return fault && { ...fault, value: text };
}

function refusalsOf(context: RuleContext, { collection, name: module, spec }: Plugin, args: Dict): Refusal[] {
  if (!spec) return [];
  const release = releaseOf(context, collection);
  const lives = function* (): Iterable<[string, Life]> {
    for (const [name, { life }] of spec) yield [name, life];
  };
  const refusals: Refusal[] = [];
  for (const option of args.keys()) {
    const value = args.get(option);
    if (typeof option !== 'string' || option.startsWith('_') || value === undefined) continue;
    const known = spec.get(option);
    const ofName = faultOfName(option, known?.life, lives(), release);
    // A template may give `omit`, which does not excuse a slip in the name.
    if (value instanceof Template && ofName?.meant === undefined) continue;
    const fault = known && (!ofName || ofName.kind === 'deprecated') ? (faultOfValue(known, value, release) ?? ofName) : ofName;
    if (fault) refusals.push({ ...fault, module, option, release });
  }
  return refusals;
}

/** The modules that may act for a task's. `package` has too many for its arguments to be judged without a host. */
function modulesOf(context: RuleContext, written: string): Plugin[] {
  const isDnf = /^(dnf|yum)$/.test(builtinName(written));
  const names = isDnf ? [moduleName(written, context.setup.semantics), 'dnf', 'dnf5'] : [written];
  return names.flatMap((name) => pluginCalled(context, 'module', name) ?? []).filter(({ stage }) => !isDnf || stage === 'current');
}

function placeOf(task: Task, { option, value }: Refusal): Location {
  const argument = task.arguments.get(option);
  return (value === undefined ? argument?.key : argument?.location) ?? task.moduleLocation;
}

function refusedAsWritten(context: RuleContext, task: Task): RefusedArgument[] {
  const [first = [], ...others] = modulesOf(context, task.module).map((module) => refusalsOf(context, module, task.args));
  // `split-at-equals` explains those.
  if (first.length === 0 || isSplitInJinja(task)) return [];
  return first
    .filter(({ option }) => others.every((refusals) => refusals.some((other) => other.option === option)))
    .map((refusal) => ({ task, refusal, location: placeOf(task, refusal) }));
}

function refusedOnHosts(context: RuleContext, written: readonly RefusedArgument[]): RefusedArgument[] {
  // Hosts share their arguments.
  const judged = new KeyedCache<Refusal[]>();
  const judge = ({ task, module }: Step, args: Dict, backend: string | undefined): Refusal[] => {
    const plugin = pluginCalled(context, 'module', backend ?? (/\{\{|(^|\.)yum$/.test(task.module) ? module : task.module));
    // `package` keeps `use` for itself.
    const isNew = ({ option }: Refusal): boolean =>
      !(option === 'use' && module === 'package') && !written.some((each) => each.task === task && each.refusal.option === option);
    const mayBeOmitted = ({ option }: Refusal): boolean => {
      const raw = task.args.get(option);
      return args.get(option) instanceof Unknown && raw instanceof Template && /\bomit\b/.test(raw.source);
    };
    return plugin && !isSplitInJinja(task) ? refusalsOf(context, plugin, args).filter((each) => isNew(each) && !mayBeOmitted(each)) : [];
  };
  return collect(context.visits, (visit) => {
    const { step, run } = visit;
    const { args, backend } = run;
    const isAsWritten = args === step.task.args && backend === undefined;
    if (!args || run.skippedBy || run.obstacle || isAsWritten || !context.wants(step.task.node.file.path)) return [];
    const refusals = judged.get([args, step.task, backend ?? step.module], () => judge(step, args, backend));
    return refusals.map((refusal) => ({ task: step.task, refusal, location: placeOf(step.task, refusal), visit }));
  });
}

/** The tasks in the files whose findings are wanted. */
export const wantedTasks = perObject(({ files }: RuleContext) =>
  files.flatMap(({ document }) => (document ? flattenTasks(itemsIn(document)) : [])),
);

/** An option that is like none of the module's shows that a namesake may be meant, such as `awx.awx.user`. */
function isOfNamesake(context: RuleContext, { task, refusal: { kind, value, meant } }: RefusedArgument): boolean {
  return kind === 'unknown' && value === undefined && meant === undefined && mayBeInListedCollection(context, task.module);
}

export const refusedArguments = perObject((context: RuleContext): readonly RefusedArgument[] => {
  const written = wantedTasks(context).flatMap((task) => refusedAsWritten(context, task));
  const all = [...written, ...refusedOnHosts(context, written)];
  const ofNamesakes = new Set(all.filter((each) => isOfNamesake(context, each)).map(({ task }) => task));
  return all.filter(({ task }) => !ofNamesakes.has(task));
});

/** The steps at which a task's module may be called, in any plan. */
export function actingSteps({ plans, variants }: RuleContext, task: Task): Step[] {
  return [...plans, ...variants].flatMap((plan) => stepsOf(plan, task)).filter(({ runs }) => runs.some(mayAct));
}

/** Whether the task is called somewhere, and its failure ends the play. */
export function stopsThePlay(context: RuleContext, task: Task): boolean {
  return task.failedWhen.length === 0 && actingSteps(context, task).some(({ onFailure }) => onFailure === 'stops');
}
