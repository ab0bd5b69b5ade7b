import { cached, perObject } from '../../base/cache';
import { collect } from '../../base/lists';
import { str } from '../../jinja/python';
import { Unknown, weightier, type Cause } from '../../jinja/unknown';
import { Dict, listOf } from '../../jinja/values';
import { assignedNames, flattenTasks, taskTitle, tasksOf, type Task, type TaskItem } from '../../model/tasks';
import { gapIn } from '../effects/effects';
import { expandQuietly } from '../scope/evaluation';
import { asRescued, withDoubt, type Frame } from '../scope/frame';
import type { RoleRun } from '../scope/role-run';
import { answering, handlerBlocks, hasHandlers, rolesLoadedWith, type Handler, type HandlerBlock } from './handler-list';
import { type Run, type Step } from './steps';
import { skippedStep } from './task-runner';
import type { Walker } from './walker';

const changeBy = perObject((task: Task): Cause => ({
  kind: 'result',
  text: `whether "${taskTitle(task)}" changes anything`,
  of: 'change',
  task: task.node,
}));

/** True if a task changes something, the reason if it may, and false if it does not. One item's change counts for the whole loop. */
function changes({ task, runs, verdict, onFailure }: Step): boolean | Cause {
  let doubt: Cause | undefined;
  for (const run of verdict === 'fails' ? [] : runs) {
    const result = run.result instanceof Dict ? run.result : undefined;
    if (run.skippedBy || result?.get('changed') === false) continue;
    const isSure = result?.get('changed') === true && (onFailure === 'stops' || result.get('failed') === false);
    if (isSure && !run.doubt) return true;
    doubt ??= isSure ? run.doubt : changeBy(task);
  }
  return doubt ?? false;
}

/** Keeps the surer of two notifications. */
function note<K>(notified: Map<K, Cause | undefined>, key: K, doubt: Cause | undefined): void {
  if (!notified.has(key) || !doubt) notified.set(key, doubt);
}

/** A play's handlers: which are notified, and running them. */
export class Handlers {
  /** The roles with handlers that the walk has entered, each with the frame of its tasks. */
  private readonly entered = new Map<RoleRun, Frame>();
  private readonly read = new Map<Frame, readonly HandlerBlock[]>();
  private loaded: readonly HandlerBlock[] | undefined;
  /** Ansible matches these to handlers only when it flushes, so a role that is included meanwhile can take one over. */
  private readonly notifications = new Map<string | Unknown, Cause | undefined>();
  /** A handler's own notifications are matched at once. One that it has passed waits here for the next flush. */
  private readonly due = new Map<Handler, Cause | undefined>();
  private readonly listed = new Set<Task>();
  private flushing = false;
  private lacksSome = false;

  constructor(private readonly walker: Walker) {}

  get arePending(): boolean {
    return this.notifications.size + this.due.size > 0 || this.walker.observer !== undefined;
  }

  add(role: RoleRun, frame: Frame): void {
    if (!hasHandlers(role) || this.entered.get(role) === frame) return;
    this.entered.delete(role);
    this.entered.set(role, frame);
    this.loaded = undefined;
  }

  /** For a role that the play includes, and that is not walked. */
  passOverRole(): void {
    this.lacksSome = true;
  }

  private blocksAt(frame: Frame): readonly HandlerBlock[] {
    return cached(this.read, frame, () => handlerBlocks(this.walker.host, frame, ({ node }) => this.walker.mayGoOn(node, 1)));
  }

  /** In the order in which Ansible loads and runs them: those of `roles`, of the play, of imported roles, of included roles. */
  private get blocks(): readonly HandlerBlock[] {
    if (this.loaded) return this.loaded;
    const { host } = this.walker;
    const { listed, imported } = rolesLoadedWith(host);
    const framesOf = (roles: ReadonlyMap<RoleRun, Frame>): Frame[] => [...roles].map(([role, frame]) => this.entered.get(role) ?? frame);
    const later = [...this.entered].filter(([role]) => !listed.has(role) && !imported.has(role));
    const frames = [
      ...framesOf(listed),
      ...later.filter(([role]) => !role.isIncluded).map(([, frame]) => frame),
      host.playFrame,
      ...framesOf(imported),
      ...later.filter(([role]) => role.isIncluded).map(([, frame]) => frame),
    ];
    return (this.loaded = collect(frames, (frame) => this.blocksAt(frame)));
  }

  /** A name that is not known, on either side, may match any. */
  private resolve(notification: string | Unknown, doubt: Cause | undefined): void {
    const { blocks, due } = this;
    if (typeof notification === 'string') for (const handler of answering(blocks, notification)) note(due, handler, doubt);
    for (const block of blocks) {
      for (const handler of block) {
        const unknown = notification instanceof Unknown ? notification : handler.name instanceof Unknown ? handler.name : undefined;
        if (unknown) note(due, handler, doubt ?? unknown.cause);
      }
    }
  }

  /** Whether every handler that the play has so far is known by name. */
  private get areAllKnown(): boolean {
    const { host } = this.walker;
    const { play } = host.playFrame;
    const isLoaded = (call: unknown): boolean => host.context.rolesOfPlay(host.playFrame).some((role) => role.call === call);
    return (
      !this.lacksSome &&
      gapIn(host.state.log) === undefined &&
      (play?.roles.every(isLoaded) ?? true) &&
      !rolesLoadedWith(host).lacksSome &&
      this.blocks.every((block) => block.every(({ name }) => typeof name === 'string'))
    );
  }

  /** Notes what a task notifies. It returns the step, which fails if it certainly asks for a handler that its play lacks. */
  notify(step: Step): Step {
    const { task, frame, runs } = step;
    const raw = task.notify ?? frame.notify;
    const changed = raw && !task.inclusion && step.module !== 'meta' && !this.walker.isLean(frame) && changes(step);
    if (!raw || !changed) return step;
    let failing: Run | undefined;
    for (const run of runs) {
      if (run.skippedBy) continue;
      const doubt = changed === true ? run.doubt : changed;
      const names = collect(raw, (each) => listOf(expandQuietly(run.scope, each))).map((name) =>
        name instanceof Unknown ? name : str(name),
      );
      for (const name of names) {
        if (this.flushing) this.resolve(name, doubt);
        else note(this.notifications, name, doubt);
      }
      const unanswered = names.filter((name) => typeof name === 'string' && answering(this.blocks, name).length === 0).map(str);
      if (unanswered.length === 0) continue;
      run.unanswered = { names: unanswered, isCertain: this.areAllKnown };
      if (run.unanswered.isCertain && !doubt && run.verdict === 'runs') failing ??= run;
    }
    return failing ? this.failed(step, failing) : step;
  }

  /** Only a playbook shows all of a play's handlers. The run ends at once, whatever `rescue` or `ignore_errors` say. */
  private failed(step: Step, run: Run): Step {
    const { role, project } = this.walker.host.context.setup;
    if (role || project.ansibleConfig?.errorOnMissingHandler === false) return step;
    const location = step.task.node.get('notify');
    run.fault = { kind: 'arguments', phase: 'result', message: `there is no handler ${run.unanswered?.names[0] ?? ''}`, location };
    run.verdict = 'fails';
    return { ...step, verdict: 'fails', deciding: run, onFailure: 'stops' };
  }

  /** `rescued`: the flush stands in a block with a `rescue`. */
  flush(rescued = false): void {
    const { walker, due } = this;
    if (walker.observer) return this.doubtWhatAnySets();
    if (!this.arePending || this.flushing) return;
    for (const [notification, doubt] of this.notifications) this.resolve(notification, doubt);
    this.notifications.clear();
    this.flushing = true;
    for (const handler of handlersIn(this.blocks)) {
      const doubt = due.get(handler);
      if (walker.host.halt || !due.delete(handler)) continue;
      this.listed.add(handler.task);
      const frame = withDoubt(rescued ? asRescued(handler.frame) : handler.frame, weightier(handler.frame.doubt, doubt));
      walker.host.state.branch(doubt, () => walker.items([handler.task], frame));
    }
    this.flushing = false;
  }

  /** For a flush that may not be reached. The handlers are listed at the next one, but what they set may already hold. */
  perhapsFlush(): void {
    if (this.walker.observer) return this.doubtWhatAnySets();
    const notified = [...this.notifications.keys()].flatMap((name) =>
      name instanceof Unknown ? handlersIn(this.blocks) : answering(this.blocks, name),
    );
    const values = collect([...notified, ...this.due.keys()], ({ task }) => setBy(task));
    if (values.length > 0) this.walker.host.state.assign('facts', values, BY_HANDLER.cause);
  }

  /** On the way to a role notifications are not followed, so any handler may have run. */
  private doubtWhatAnySets(): void {
    const { host } = this.walker;
    const lists = collect([...this.entered.keys()], ({ role, parts }) =>
      role.entryFiles('handlers', parts.handlers).map((file) => tasksOf(host.load(file)?.root)),
    );
    host.state.assign('facts', collect([...new Set(lists), host.playFrame.play?.handlers ?? []], setByAny), BY_HANDLER.cause);
  }

  /** Ends a play, and lists the handlers that nothing notified. `only` narrows those to one role's. */
  finish(only?: RoleRun): void {
    const { walker } = this;
    // Two flushes follow a play's roles: after its tasks, and after its post_tasks.
    if (only) this.flush();
    this.flush();
    const frame = only && this.entered.get(only);
    const blocks = walker.observer || walker.host.halt ? [] : !only ? this.blocks : frame ? this.blocksAt(frame) : [];
    for (const handler of handlersIn(blocks)) {
      if (!this.listed.has(handler.task)) walker.record(skippedStep(walker.host, handler.task, handler.frame, 'not-notified'));
      this.listed.add(handler.task);
    }
    for (const store of [this.entered, this.read, this.notifications, this.due, this.listed]) store.clear();
    [this.loaded, this.lacksSome] = [undefined, false];
  }
}

const handlersIn = (blocks: readonly HandlerBlock[]): Handler[] => collect(blocks, (block) => block);

const BY_HANDLER = new Unknown({ kind: 'result', text: 'whether a handler ran' }, { maybeUndefined: true });
const setBy = perObject((task: Task) => assignedNames(task).map((name) => ({ name, value: BY_HANDLER })));
const setByAny = perObject((handlers: readonly TaskItem[]) => flattenTasks(handlers).flatMap(setBy));
