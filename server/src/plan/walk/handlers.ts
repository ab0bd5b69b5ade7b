import { perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import { str } from '../../jinja/python';
import { Unknown, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { rawOf } from '../../model/keywords';
import { assignedNames, flattenTasks, taskTitle, tasksOf, type Task, type TaskItem } from '../../model/tasks';
import { NO_VARS } from '../../model/variables';
import { pathOf } from '../../project/file-lookup';
import { expandQuietly } from '../scope/evaluation';
import { enterBlock, enterRole, enterTaskFile, forHandlers, trailOf, withDoubt, type Frame } from '../scope/frame';
import type { RoleRun } from '../scope/role-run';
import { weightier, type Step } from './steps';
import { skippedStep } from './task-runner';
import type { Walker } from './walker';

interface Handler {
  readonly task: Task;
  readonly frame: Frame;
}

/** Stands for a notification whose name is not known. */
const ANY_NAME = '\0';

const listOf = (value: Value | undefined): Value[] => (Array.isArray(value) ? value : value === undefined || value === null ? [] : [value]);
const changeBy = perObject((task: Task): Cause => ({
  kind: 'result',
  text: `whether "${taskTitle(task)}" changes anything`,
  of: 'change',
  task: task.node,
}));

/** A play's handlers: which are notified, and running them. */
export class Handlers {
  private roles: RoleRun[] = [];
  private readonly notified = new Map<string, Cause | undefined>();
  private readonly listed = new Set<Task>();
  private flushing = false;

  constructor(private readonly walker: Walker) {}

  add(role: RoleRun): void {
    if (role.role.entryFiles('handlers', role.parts.handlers).length === 0) return;
    if (!this.roles.some((each) => each.role === role.role && each.parts.handlers === role.parts.handlers)) this.roles.push(role);
  }

  notify({ task, frame, runs }: Step): void {
    const names = task.notify ?? frame.notify;
    if (!names || task.inclusion || this.walker.isLean(frame)) return;
    for (const run of runs) {
      const changed = run.result instanceof Dict ? run.result.get('changed') : undefined;
      if (run.skippedBy || run.verdict === 'fails' || changed === false) continue;
      const doubt = changed === true ? run.doubt : changeBy(task);
      for (const name of collect(names, (each) => listOf(expandQuietly(run.scope, each)))) {
        const key = name instanceof Unknown ? ANY_NAME : str(name);
        if (!this.notified.has(key) || !doubt) this.notified.set(key, name instanceof Unknown ? name.cause : doubt);
      }
    }
  }

  private handlersIn(items: readonly TaskItem[], frame: Frame): Handler[] {
    const { host } = this.walker;
    return collect(items, (item) => {
      if (item.kind === 'block') return this.handlersIn(item.body, enterBlock(frame, item));
      if (item.inclusion?.of !== 'tasks' || item.inclusion.dynamic) return [{ task: item, frame }];
      const name = str(expandQuietly(host.scope(frame, item), item.args.get(item.inclusion.argument)) ?? '');
      const path = pathOf(host.context.findTaskFile(name, item, frame));
      if (path === undefined || trailOf(frame).some((each) => each.path === path) || !this.walker.mayGoOn(item.node, 1)) return [];
      return this.handlersIn(tasksOf(host.load(path)?.root), enterTaskFile(frame, item, { name, path }, NO_VARS));
    });
  }

  private ofRole(run: RoleRun): Handler[] {
    const { host } = this.walker;
    const files = run.role.entryFiles('handlers', run.parts.handlers);
    if (files.length === 0) return [];
    const frame = forHandlers(enterRole(host.playFrame, run, undefined, NO_VARS));
    return collect(files, (file) => this.handlersIn(tasksOf(host.load(file)?.root), frame));
  }

  /** In the order in which Ansible runs them. */
  private all(): Handler[] {
    const { context, playFrame } = this.walker.host;
    if (playFrame.play) for (const role of context.rolesOfPlay(playFrame)) this.add(role);
    const ofPlay = this.handlersIn(playFrame.play?.handlers ?? [], forHandlers(playFrame));
    return collect(this.roles, (role) => this.ofRole(role)).concat(ofPlay);
  }

  private namesOf({ task, frame }: Handler): string[] {
    const raw: Value[] = [rawOf(task.node, 'name') ?? '', ...task.listen];
    const names = collect(raw, (each) =>
      typeof each === 'string' ? [each] : listOf(expandQuietly(this.walker.host.scope(frame, task), each)),
    ).map(str);
    return [...names, ...frame.roles.slice(0, 1).map((role) => `${role.name} : ${names[0] ?? ''}`), ANY_NAME];
  }

  flush(): void {
    const { walker } = this;
    if (walker.observer) return this.doubtWhatTheySet();
    if (this.notified.size === 0 || this.flushing) return;
    this.flushing = true;
    for (const handler of this.all()) {
      const doubts = this.namesOf(handler)
        .filter((name) => this.notified.has(name))
        .map((name) => this.notified.get(name));
      if (doubts.length === 0 || walker.host.halt) continue;
      const doubt = doubts.includes(undefined) ? undefined : doubts[0];
      this.listed.add(handler.task);
      walker.host.state.branch(doubt, () => walker.items([handler.task], withDoubt(handler.frame, weightier(handler.frame.doubt, doubt))));
    }
    this.notified.clear();
    this.flushing = false;
  }

  /** On the way to a role notifications are not followed, so any handler may have run. */
  private doubtWhatTheySet(): void {
    const { host } = this.walker;
    const lists = collect(this.roles, ({ role, parts }) =>
      role.entryFiles('handlers', parts.handlers).map((file) => tasksOf(host.load(file)?.root)),
    );
    host.state.assign('facts', collect([...lists, host.playFrame.play?.handlers ?? []], setByHandlers), BY_HANDLER.cause);
  }

  /** Ends a play, and lists the handlers that nothing notified. `only` narrows those to one role's. */
  finish(only?: RoleRun): void {
    const { walker } = this;
    this.flush();
    const handlers = walker.observer || walker.host.halt ? [] : only ? this.ofRole(only) : this.all();
    for (const { task, frame } of handlers)
      if (!this.listed.has(task)) walker.record(skippedStep(walker.host, task, frame, 'not-notified'));
    this.roles = [];
    this.notified.clear();
    this.listed.clear();
  }
}

const BY_HANDLER = new Unknown({ kind: 'result', text: 'whether a handler ran' }, { maybeUndefined: true });
const setByHandlers = perObject((handlers: readonly TaskItem[]) =>
  flattenTasks(handlers)
    .flatMap(assignedNames)
    .map((name) => ({ name, value: BY_HANDLER })),
);
