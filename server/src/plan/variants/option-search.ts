import { cached, groupBy, perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import type { Condition } from '../../model/keywords';
import { entryConditions, entryGroups, type PackageMap } from '../../model/package-map';
import { FREE_FORM } from '../../model/task-action';
import { literalArgument, type Task } from '../../model/tasks';
import { rawValue } from '../../model/values';
import { namesInCondition } from '../scope/reads';
import type { Setup } from '../setup/setup';
import { isOwnStep } from '../walk/own-tasks';
import { conditionsOf, stepsOf, type HostPlan, type Step } from '../walk/steps';
import { filesByOption } from './chosen-files';
import { assumptionsForTags } from './opening-tags';
import { roundFor, type Goal, type Round } from './round';
import { branchesOf } from './template-branches';
import { renderingOf } from '../query/sources';
import { isCompatible, isSameAssumption, isTag, merge, type Assumption } from './assumptions';
import { assumptionsAgainst, assumptionsFor, assumptionsForBranch, assumptionsForLoop } from './solver';

function isOff({ verdict, deciding }: Step): boolean {
  return verdict === 'skipped'
    ? typeof deciding.skippedBy === 'object' || deciding.skippedBy === 'empty-loop' || deciding.skippedBy === 'tags'
    : deciding.doubtedBy !== undefined && deciding.doubt?.kind === 'inventory';
}

const isExit = ({ module, task }: Step): boolean => module === 'meta' && /^\s*end_/.test(literalArgument(task, FREE_FORM) ?? '');

const sequelOf = perObject<Task, object>(() => ({}));

function assumptionsForTask(step: Step): Assumption[] | undefined {
  const { scope, skippedBy } = step.deciding;
  if (skippedBy === 'tags') return assumptionsForTags(step);
  const { loop } = step.task;
  const found = assumptionsFor(scope, conditionsOf(step));
  if (!loop) return found;
  // Other items may meet a condition that these do not.
  const isByItem = (condition: Condition): boolean => namesInCondition(scope, condition).includes(loop.variable);
  const needsItems = typeof skippedBy === 'object' ? !found?.length && isByItem(skippedBy) : skippedBy === 'empty-loop';
  if (!needsItems) return found;
  const besideItems = conditionsOf(step).filter((condition) => !isByItem(condition));
  const others = found ?? assumptionsFor(scope, besideItems);
  return others && merge(others, assumptionsForLoop(step.scope, loop));
}

/** Whether the condition that skips a step reads one of some changes. */
function isSkippedFor(changes: readonly Assumption[], { deciding: { skippedBy, scope } }: Step): boolean {
  const read = typeof skippedBy === 'object' ? namesInCondition(scope, skippedBy) : [];
  return changes.some(({ kind, name }) =>
    kind === 'group' ? read.includes('group_names') || read.includes('groups') : read.includes(name),
  );
}

function restoresDefault({ scope }: Step, change: Assumption): boolean {
  const [assumed, own] = scope.bindings(change.name);
  return (
    assumed?.level === 'assumed' &&
    own !== undefined &&
    isSameAssumption(change, { kind: 'variable', name: change.name, value: own.definition.value })
  );
}

const includesAll = (all: readonly Assumption[], some: readonly Assumption[]): boolean =>
  some.every((one) => all.some((each) => isSameAssumption(each, one)));

const conditionsOfEntries = perObject((map: PackageMap) =>
  map.node.entries.map((entry) => ({ entry, conditions: entryConditions(map, entry).map((each) => ({ value: rawValue(each) })) })),
);

/** Finds sets of options that, between them, turn on every task, package and branch of a template that some option can. */
export class OptionSearch {
  /** By host, the tasks and branches that have been on in some plan. */
  private readonly opened = new Map<Host, Set<object>>();
  /** By task or branch, the hosts for which it has been a goal. */
  private readonly tried = new Map<object, Set<Host>>();
  private pending: Goal[] = [];
  private bySubject = new Map<object | undefined, Goal[]>();
  /** The changes that would turn on each `meta` task that ends the run. */
  private readonly exits: (readonly Assumption[])[] = [];

  constructor(private readonly setup: Setup) {}

  /** What is still off. */
  get remaining(): Location[] {
    return [...new Set(this.pending.map(({ place }) => place))];
  }

  /** Takes in a plan, made with the changes in `applied`. Returns the steps that are on for the first time. */
  learn(plan: HostPlan, applied: readonly Assumption[]): Step[] {
    const opened = cached(this.opened, plan.host, () => new Set<object>());
    const steps = plan.steps.filter((step) => isOwnStep(this.setup, step));
    const fresh = steps.filter((step) => step.verdict !== 'skipped' && !isOff(step) && !opened.has(step.task));
    for (const { task } of fresh) opened.add(task);
    for (const step of steps) if (isOff(step) && !opened.has(step.task)) this.addTask(step, plan.host, applied);
    for (const { task } of steps) opened.add(task.node.file);
    for (const step of steps) {
      if (step.unsupported) continue;
      if (step.module === 'template') this.addBranches(step, plan.host, applied, opened);
      else if (isExit(step)) this.addSequel(step, plan.host, applied, opened);
      else if (step.task.inclusion && step.verdict !== 'skipped') this.addFiles(step, plan.host, applied, opened);
    }
    return fresh;
  }

  private addTask(step: Step, host: Host, applied: readonly Assumption[]): void {
    const { task } = step;
    if (this.tried.get(task)?.has(host)) return;
    const found = assumptionsForTask(step) ?? [];
    const isNew = this.addGoal({ place: task.node, subject: task, step, assumptions: found }, host, applied);
    if (isNew && isExit(step)) this.exits.push(found);
  }

  /** The tasks after an `end_role` or the like that the defaults take. */
  private addSequel(step: Step, host: Host, applied: readonly Assumption[], opened: Set<object>): void {
    const subject = sequelOf(step.task);
    if (step.verdict !== 'runs') opened.add(subject);
    if (opened.has(subject) || this.tried.get(subject)?.has(host)) return;
    this.addGoal(
      { place: step.task.node, subject, assumptions: assumptionsAgainst(step.deciding.scope, conditionsOf(step)) },
      host,
      applied,
    );
  }

  private addFiles(step: Step, host: Host, applied: readonly Assumption[], opened: Set<object>): void {
    for (const { path, assumptions } of filesByOption(step)) {
      const root = this.setup.project.load(path)?.root;
      if (root && !opened.has(root.file) && !this.tried.get(root.file)?.has(host))
        this.addGoal({ place: root, subject: root.file, assumptions }, host, applied);
    }
  }

  private addBranches(step: Step, host: Host, applied: readonly Assumption[], opened: Set<object>): void {
    for (const run of step.runs) {
      const rendering = renderingOf(step, run);
      for (const branch of rendering ? branchesOf(rendering) : []) {
        if (opened.has(branch)) continue;
        const assumptions = assumptionsForBranch(run.scope, branch);
        if (assumptions?.length === 0) opened.add(branch);
        else if (assumptions && !this.tried.get(branch)?.has(host))
          this.addGoal({ place: branch.location, subject: branch, step, assumptions }, host, applied);
      }
    }
  }

  /** True if it is the first host's. */
  private addGoal(goal: Omit<Goal, 'hosts'> & { readonly subject: object }, host: Host, applied: readonly Assumption[]): boolean {
    const { subject, assumptions: found } = goal;
    // The task may lie in a file that only the applied changes bring in.
    const kept = applied.filter((each) => isCompatible([each], found));
    const assumptions =
      found.length > 0 ? merge(found, kept)?.filter((each) => !goal.step || !restoresDefault(goal.step, each)) : undefined;
    if (!assumptions?.length) return false;
    cached(this.tried, subject, () => new Set<Host>()).add(host);
    const alike = cached(this.bySubject, subject, () => []);
    const twin = alike.find((each) => !each.alone && includesAll(each.assumptions, found));
    if (twin) {
      twin.hosts.add(host);
      return false;
    }
    const made = { place: goal.place, step: goal.step, subject, assumptions, hosts: new Set([host]) };
    alike.push(made);
    this.pending.push(made);
    return true;
  }

  /** Adds the entries of the role's package maps, from the default plans. */
  addEntries(plans: readonly HostPlan[]): void {
    const [first] = plans;
    if (!first) return;
    for (const map of this.setup.role?.packageMaps ?? []) {
      for (const { entry, conditions } of conditionsOfEntries(map)) {
        const groups = entryGroups(map, entry)
          .slice(0, 1)
          .filter((name) => !this.setup.groups.includes(name));
        // A condition that the first host's facts keep false may well hold on another, so each is taken by itself.
        const solved = conditions.map((condition) => assumptionsFor(first.scope, [condition], false));
        const assumptions = merge(
          solved.flatMap((each) => each ?? []),
          groups.map((name): Assumption => ({ kind: 'group', name })),
        );
        if (!assumptions?.length) continue;
        const others = conditions.filter((_, at) => !solved[at]?.length);
        const hosts = plans.filter(({ scope }) => others.every((condition) => assumptionsFor(scope, [condition], false)));
        if (hosts.length > 0) this.pending.push({ place: entry.key, assumptions, hosts: new Set(hosts.map(({ host }) => host)) });
      }
    }
  }

  private withoutOpened(goal: Goal): Goal[] {
    for (const host of goal.hosts) if (goal.subject && this.opened.get(host)?.has(goal.subject)) goal.hosts.delete(host);
    return goal.hosts.size > 0 ? [goal] : [];
  }

  /** Undefined once no goal is left. */
  nextRound(): Round | undefined {
    // An early end would hide the tasks of the other goals, so it waits until they have had their turn.
    const goingOn = this.pending.filter(({ assumptions }) => !this.exits.some((exit) => includesAll(assumptions, exit)));
    // So do tasks that run only on request, which often undo what the others do; and branches, which often need an option to be off.
    const usual = goingOn.filter(({ assumptions }) => !assumptions.some(isTag));
    const ofTasks = usual.filter(({ subject, step }) => subject === step?.task);
    const candidates = [ofTasks, usual, goingOn, this.pending].find(({ length }) => length > 0);
    const round = candidates && roundFor(candidates);
    this.keep(this.pending.filter((goal) => !round?.goals.has(goal)));
    return round;
  }

  /** Call it once a round's plans have been learnt. A goal that the changes for others have kept off gets a round of its own. */
  endRound({ assumptions, goals }: Round, plans: readonly HostPlan[]): void {
    const retried = [...goals].flatMap((goal): Goal[] => {
      const { step } = goal;
      const others = assumptions.filter((each) => !includesAll(goal.assumptions, [each]));
      if (!step || goal.alone || others.length === 0) return [];
      const waiting = plans.filter(({ host }) => goal.hosts.has(host) && !this.opened.get(host)?.has(goal.subject ?? step.task));
      const blocked = waiting.filter((plan) => stepsOf(plan, step.task).every((each) => isSkippedFor(others, each)));
      return [{ ...goal, alone: true, hosts: new Set(blocked.map(({ host }) => host)) }];
    });
    this.keep([...this.pending, ...retried].flatMap((goal) => this.withoutOpened(goal)));
  }

  private keep(goals: Goal[]): void {
    this.pending = goals;
    this.bySubject = groupBy(goals, ({ subject }) => subject);
  }
}
