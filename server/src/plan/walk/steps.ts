import { groupBy, perObject } from '../../base/cache';
import { collect, joined } from '../../base/lists';
import type { Location } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import type { Obstacle } from '../../catalog/module-support';
import { findDeep, str } from '../../jinja/python';
import { Unknown, type Cause } from '../../jinja/unknown';
import type { Dict, Value } from '../../jinja/values';
import type { Condition } from '../../model/keywords';
import type { Play } from '../../model/playbook';
import { FREE_FORM } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import type { Role } from '../../project/role';
import type { YamlNode } from '../../yaml/nodes';
import type { EffectLog } from '../effects/log';
import type { Assumption } from '../variants/assumptions';
import type { Fault } from '../scope/fault';
import { trailOf, type Frame } from '../scope/frame';
import type { RoleParts } from '../scope/role-run';
import type { Systems } from '../../project/fleet/infer';
import type { Scope } from '../scope/scope';

export type Verdict = 'runs' | 'skipped' | 'fails' | 'depends';

/** Weakest first: of a loop's items, or of several visits to a task, the strongest stands for all. */
export const VERDICTS: readonly Verdict[] = ['skipped', 'depends', 'runs', 'fails'];

export function strongest<T extends { readonly verdict: Verdict }>(items: Iterable<T>): T | undefined {
  let best: T | undefined;
  for (const item of items) if (!best || VERDICTS.indexOf(item.verdict) > VERDICTS.indexOf(best.verdict)) best = item;
  return best;
}

export interface PackageAction {
  readonly name: string;
  /** `present`, `absent`, `latest`...; `unknown` where only a real run knows. */
  readonly state: string;
  /** The module that really acts, or the program of a command. */
  readonly manager: string;
  readonly verdict: Verdict;
  /** Why it may not be among the task's packages, or may not go to this host. */
  readonly doubt: Cause | undefined;
  /** Installed by `apt-get install` or the like, in a `command`, `shell` or `raw` task. */
  readonly byCommand: boolean;
}

export type Included =
  | { readonly kind: 'tasks'; readonly name: string; readonly path: string }
  | { readonly kind: 'role'; readonly role: Role; readonly parts: RoleParts };

/** One item of a looped task, or the whole of another. */
export interface Run {
  /** With the loop's variables. */
  readonly scope: Scope;
  readonly item: Value | undefined;
  verdict: Verdict;
  /** What keeps it from running. It can be set under `depends`, where an input decides only between failing and being skipped. */
  skippedBy?: Condition | 'empty-loop' | 'tags' | 'not-notified' | 'verbosity' | 'run-once';
  /** Why it may not be reached, or may be skipped. */
  doubt?: Cause | undefined;
  /** The condition that `doubt` comes from, if it is one. */
  doubtedBy?: Condition;
  /** A variable that it needs and that nothing defines. */
  input?: Cause;
  /** Why nobody can tell whether it succeeds, though it is reached: an `assert` of a result, an include of an unknown name. */
  outcomeDoubt?: Cause;
  /** Under `depends`: it fails if it is reached. */
  fault?: Fault | undefined;
  /** Templated, if it got that far. Free-form text is under `FREE_FORM`. */
  args?: Dict;
  /** The module that acts, where `package` or `dnf` hands over to another. */
  backend?: string;
  /** What speaks against the module on this host, whether or not that is certain enough to be a `fault`. */
  obstacle?: Obstacle | undefined;
  /** Set if it acts on another host. */
  delegate?: Value;
  /** What speaks against the module on every system that its delegate may run. */
  delegateObstacle?: (Obstacle & { readonly systems: Systems }) | undefined;
  packages?: readonly PackageAction[];
  /** Set if it also names packages that only a real run knows. */
  unknownPackages?: Cause;
  /** The vars files that it loads. */
  loaded?: readonly string[];
  /** More than one, where the name is one of a few. */
  included?: readonly Included[];
  /** The names in its `notify` that no handler answers to. It is not certain where the play may have handlers that are not known. */
  unanswered?: { readonly names: readonly string[]; readonly isCertain: boolean };
  /** What it registers. */
  result?: Value;
}

/** Has every field, so that all runs have one shape for V8. */
export function newRun(scope: Scope, item: Value | undefined, verdict: Verdict, doubt: Cause | undefined): Run {
  return {
    scope,
    item,
    verdict,
    skippedBy: undefined,
    doubt,
    doubtedBy: undefined,
    input: undefined,
    outcomeDoubt: undefined,
    fault: undefined,
    args: undefined,
    backend: undefined,
    obstacle: undefined,
    delegate: undefined,
    delegateObstacle: undefined,
    packages: undefined,
    unknownPackages: undefined,
    loaded: undefined,
    included: undefined,
    unanswered: undefined,
    result: undefined,
  };
}

/** Of an include of tasks, a role or variables: it may be reached, and the plan took nothing in. */
export const bringsNothing = ({ skippedBy, included, loaded }: Run): boolean => !skippedBy && !included?.length && !loaded?.length;

/** Why only a real run can tell what such an include brings in. */
export const whyUnfollowed = (run: Run): Cause | undefined => (bringsNothing(run) ? (run.outcomeDoubt ?? run.input) : undefined);

/** A task, as one host meets it. */
export interface Step {
  readonly task: Task;
  readonly frame: Frame;
  /** The variables just before it, without the loop's. */
  readonly scope: Scope;
  /** The catalog's name for the task's module. */
  readonly module: string;
  readonly verdict: Verdict;
  readonly runs: readonly Run[];
  /** The run that gives the verdict. */
  readonly deciding: Run;
  /** What becomes of a failure here. */
  readonly onFailure: 'stops' | 'ignored' | 'rescued';
  /** The earlier `assert` or `fail` by which the project says that it does not support this host. */
  readonly unsupported: Step | undefined;
  /** What was done to the host before it. */
  readonly before: EffectLog | undefined;
}

/** A call of a role, task file or playbook that is not in the project. */
export interface Unfollowed {
  readonly name: string;
  readonly node: YamlNode;
  readonly scope: Scope;
}

/** Something that kept a part of the plan from being made. */
export interface Problem {
  /** `refused`: Ansible would not load it. `unresolved`: it is not in the project, or only a real run knows it. */
  readonly kind: 'refused' | 'unresolved' | 'limit';
  /** Of a refusal: why, in whole sentences. */
  readonly reason: string;
  /** Of a refusal: it comes at a dynamic include, and not at the start. */
  readonly isIncluded: boolean;
  /** Of any other refusal: how many steps a real run takes first. None, unless it comes as a later play starts. */
  readonly stepsBefore: number;
  /** Of a refusal: the variable that is read before it exists. */
  readonly tooEarly?: string | undefined;
  /** Set where it is only a role that is not in the project, or an encrypted file. */
  readonly unseen?: { readonly of: 'role' | 'encrypted'; readonly role?: string } | undefined;
  readonly message: string;
  readonly location: Location;
}

/** What follows "Ansible refuses to". */
export function refusedDeed({ isIncluded, stepsBefore }: Pick<Problem, 'isIncluded' | 'stepsBefore'>): string {
  return isIncluded ? 'include this' : stepsBefore > 0 ? 'start this play' : 'start';
}

export interface HostPlan {
  readonly host: Host;
  /** In run order. */
  readonly steps: readonly Step[];
  /** All that was done to the host, on the way to the role too. */
  readonly log: EffectLog | undefined;
  /** The variables at the end, as a last task of the role or play would see them. */
  readonly scope: Scope;
  readonly problems: readonly Problem[];
  /** Of a playbook, those that the host is in, or may be. */
  readonly plays: ReadonlySet<Play>;
  /** Those of includes are among the steps. */
  readonly unfollowed: readonly Unfollowed[];
  /** Options that were changed: so that the call site calls the role at all, or to look behind the defaults. */
  readonly assumptions: readonly Assumption[];
}

/** A host at one item of one task. */
export interface Visit {
  readonly plan: HostPlan;
  readonly step: Step;
  readonly run: Run;
}

/** Whether the module is called, if the task is reached at all. */
export function mayAct(run: Run): boolean {
  return run.skippedBy === undefined && run.args !== undefined;
}

/** Whether the task is reached and not skipped, given only that the user supplies the role's inputs. */
export function isReached(run: Run): boolean {
  return run.skippedBy === undefined && (run.doubt === undefined || run.doubt.kind === 'input');
}

/** All the conditions of a step, the inherited ones first. */
export function conditionsOf({ frame, task }: Pick<Step, 'frame' | 'task'>): readonly Condition[] {
  return joined(frame.conditions, task.when);
}

/** What a `meta` task does, if it certainly runs. */
export function metaAction({ module, verdict, deciding }: Step): string | undefined {
  return module === 'meta' && verdict === 'runs' ? str(deciding.args?.get(FREE_FORM) ?? '').trim() : undefined;
}

/** The causes of the unknowns in a task's arguments. Hosts share their arguments, and so this. */
export const causesIn = perObject((args: Dict): readonly Cause[] => {
  const causes = new Set<Cause>();
  findDeep(args, (part) => void (part instanceof Unknown && causes.add(part.cause)));
  return [...causes];
});

const isOwnLimit = (cause: Cause | undefined, frame: Frame): boolean => cause?.kind === 'limit' && cause !== frame.doubt;

/** The limit of Rolecast's own that kept a task from being fully evaluated. */
export function limitMetBy({ runs, frame }: Step): Cause | undefined {
  for (const { doubt, outcomeDoubt, args } of runs) {
    if (isOwnLimit(doubt, frame)) return doubt;
    if (isOwnLimit(outcomeDoubt, frame)) return outcomeDoubt;
    if (args) for (const cause of causesIn(args)) if (isOwnLimit(cause, frame)) return cause;
  }
  return undefined;
}

/** Its own conditions and those of all that is around it. */
export function allConditions(step: Pick<Step, 'frame' | 'task'>): Condition[] {
  return collect(trailOf(step.frame), ({ gates }) => gates ?? []).concat(conditionsOf(step));
}

const stepsByTask = perObject((plan: HostPlan) => groupBy(plan.steps, (step) => step.task));

/** Each visit of a host to a task. None if the host never gets there. */
export function stepsOf(plan: HostPlan, task: Task): readonly Step[] {
  return stepsByTask(plan).get(task) ?? [];
}
