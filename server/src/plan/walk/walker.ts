import { LIMITS } from '../../base/limits';
import { lineOf, type Location } from '../../base/source';
import { TemplateError } from '../../jinja/errors';
import { toBoolean } from '../../jinja/python';
import { Unknown, type Cause } from '../../jinja/unknown';
import { Dict } from '../../jinja/values';
import type { RoleCall } from '../../model/role-meta';
import { taskTitle, tasksOf, type Block, type Task, type TaskItem } from '../../model/tasks';
import { rawValue } from '../../model/values';
import { NO_VARS, type VarTable } from '../../model/variables';
import type { Hop } from '../../project/call-sites';
import type { Role } from '../../project/role';
import { hasEffects } from '../effects/changes';
import { validateArguments } from './argument-spec';
import { Evaluation, expandQuietly } from '../scope/evaluation';
import { enterBlock, enterRole, enterTaskFile, trailOf, withDoubt, type Frame } from '../scope/frame';
import { noteUnsupported } from './guards';
import { Handlers } from './handlers';
import type { HostRun } from './host-run';
import { absentRole, namesAtRisk, resolve } from './inclusions';
import { changesPackages, mayRun, passOver } from './lean-walk';
import { followsOwnTasks } from './own-tasks';
import { passesOf } from './passes';
import type { RoleParts, RoleRun } from '../scope/role-run';
import { limitMetBy, metaAction, weightier, type Included, type Step } from './steps';
import { runTask } from './task-runner';

/** Told of each play, block, file and role as the walk enters and leaves it. An include that is skipped is entered and left at once. */
export interface Observer {
  enter(item: Hop['item'], role?: Role): void;
  leave(item: Hop['item']): void;
}

const BLOCK_FAILS: Cause = { kind: 'result', text: 'whether a task of the block fails' };
const FAILED_TASK = new Unknown({ kind: 'result', text: 'the task that failed' }, { type: 'dict' });

/** Follows blocks, includes and roles for one host. */
export class Walker {
  readonly handlers: Handlers = new Handlers(this);
  /** Whether the role being walked has run a task: true, the reason why it may have, or undefined. */
  private ran: true | Cause | undefined;
  private visited = 0;

  /** With an `observer`, this is the way to a role, and no steps are kept. `ownOnly`: nobody will look at the tasks of other roles. */
  constructor(
    readonly host: HostRun,
    readonly observer?: Observer,
    private readonly ownOnly = false,
  ) {}

  /** Whether only what the tasks here leave behind matters. */
  isLean(frame: Frame): boolean {
    return this.observer !== undefined || (this.ownOnly && frame.roles[0] !== this.host.context.setup.role);
  }

  items(items: readonly TaskItem[], frame: Frame): void {
    for (const item of items) {
      if (this.host.halt) return;
      this.observer?.enter(item);
      if (item.kind === 'block') this.block(item, frame);
      else if (item.inclusion && !item.inclusion.dynamic) this.import(item, frame);
      else if (!this.isLean(frame) || !passOver(this.host, item, frame)) this.task(item, frame);
      else if (frame.role && this.ran !== true) this.ran = mayRun(this.host, item, frame) ?? this.ran;
      this.observer?.leave(item);
    }
  }

  private block(block: Block, frame: Frame): void {
    const { host } = this;
    const { blockLeft } = host.state;
    this.items(block.body, enterBlock(frame, block));
    if (block.rescue.length > 0) host.state.blockLeft = blockLeft;
    if (block.rescue.length > 0 && (host.halt === 'failure' || !host.halt)) {
      const doubt = host.halt ? undefined : BLOCK_FAILS;
      host.halt = undefined;
      host.state.branch(doubt, () => {
        host.state.assign(
          'facts',
          ['ansible_failed_task', 'ansible_failed_result'].map((name) => ({ name, value: FAILED_TASK })),
          undefined,
        );
        this.items(block.rescue, withDoubt(enterBlock(frame, block, 'rescue'), weightier(frame.doubt, doubt)));
      });
    }
    if (block.always.length === 0 || (host.halt && host.halt !== 'failure')) return;
    const pending = host.halt;
    host.halt = undefined;
    this.items(block.always, enterBlock(frame, block, 'always'));
    host.halt ??= pending;
  }

  record(step: Step): void {
    const { host } = this;
    if (!this.observer) host.steps.push(step);
    else if (step.verdict !== 'skipped' && changesPackages(step.task)) host.state.earlier = [...host.state.earlier, step];
    if (step.verdict !== 'skipped' && hasEffects(step.module)) host.state.append(step);
    for (const { skippedBy, included, outcomeDoubt, input } of step.task.inclusion ? step.runs : []) {
      const gap = skippedBy || included?.length ? undefined : (outcomeDoubt ?? input);
      if (gap) host.state.append(gap);
    }
    if (step.onFailure === 'rescued') host.state.blockLeft ??= step.deciding.input;
    if (step.verdict !== 'fails') return;
    if (step.onFailure === 'rescued') host.halt = 'failure';
    else if (step.onFailure === 'stops') noteUnsupported(host, step);
  }

  /** Counts what is about to be done against the limit of a host's plan. False, with the plan stopped, once that is reached. */
  mayGoOn(place: Location, steps: number): boolean {
    const { host } = this;
    const { context } = host;
    this.visited += steps;
    // What is too much for one host will be for the others, and trying again on each would take minutes.
    if (this.visited <= LIMITS.stepsPerHost / (context.hasOverflowed ? 50 : 1)) return true;
    if (host.halt !== 'limit')
      host.report('limit', place, `The plan stops here, at Rolecast's limit of ${LIMITS.stepsPerHost} tasks and loop items for a host.`);
    [host.halt, context.hasOverflowed] = ['limit', true];
    return false;
  }

  task(task: Task, frame: Frame): void {
    const { host } = this;
    if (!this.mayGoOn(task.node, 0)) return;
    const step = runTask(host, task, frame);
    this.visited += step.runs.length;
    const limit = this.observer ? undefined : limitMetBy(step);
    if (limit) host.report('limit', task.node, `"${taskTitle(task)}" is not fully evaluated: it depends on ${limit.text}.`);
    this.record(step);
    if (step.verdict === 'skipped') return;
    if (step.module !== 'meta' && this.ran !== true)
      this.ran = step.runs.some((run) => !run.skippedBy && !run.doubt) || (step.deciding.doubt ?? step.deciding.input);
    this.handlers.notify(step);
    if (metaAction(step) === 'flush_handlers') this.handlers.flush();
    if (task.inclusion) this.follow(step);
  }

  private follow(step: Step): void {
    const { task, frame } = step;
    const { state } = this.host;
    for (const { included, loopVariables, doubt, isRepeated } of passesOf(step, this.isLean(frame))) {
      if (this.host.halt) return;
      const since = state.time;
      state.branch(doubt === frame.doubt ? undefined : doubt, () => this.include(task, included, withDoubt(frame, doubt), loopVariables));
      if (doubt && isRepeated) state.forgetSince(since, doubt);
    }
  }

  private import(task: Task, frame: Frame): void {
    const { host } = this;
    const evaluation = new Evaluation(host.scope(frame, task));
    const args = evaluation.expand(task.args);
    const name =
      args instanceof Dict
        ? (args.get(task.inclusion?.argument ?? '') ?? '')
        : new Unknown({ kind: 'include', text: 'an import that cannot be templated' });
    const resolution = resolve(host, task, frame, args instanceof Dict ? args : new Dict(), name);
    if (resolution.kind === 'tasks' || resolution.kind === 'role') return this.include(task, resolution, frame, NO_VARS);
    const cause: Cause = resolution.kind === 'unknown' ? resolution.cause : { kind: 'include', text: 'a file that could not be imported' };
    host.loseTrack(cause, namesAtRisk(task, frame));
    host.state.append(cause);
    if (resolution.kind === 'fault')
      host.report('refused', resolution.fault.location ?? task.node, `Ansible refuses to start: ${resolution.fault.message}`);
    else if (args instanceof TemplateError) host.report('refused', task.node, `Ansible refuses to start: ${args.message}`);
    else host.report('unresolved', task.node, `"${taskTitle(task)}" is not followed: it depends on ${cause.text}.`);
  }

  /** Whether to go into a file or role again. A retry loop made of includes is followed once. */
  private mayEnter(call: Task | RoleCall, frame: Frame): boolean {
    const isRepeat = frame.doubt !== undefined && trailOf(frame).some(({ node }) => node === call.node);
    if (!isRepeat && frame.depth < LIMITS.includeDepth) return true;
    const cause: Cause = { kind: 'include', text: `how often line ${lineOf(call.node)} includes itself` };
    if (!isRepeat)
      this.host.report(
        'limit',
        call.node,
        `Includes nest deeper than Rolecast's limit of ${LIMITS.includeDepth} here: they may form a cycle.`,
      );
    this.host.loseTrack(cause, frame.roles[0]?.assigned('tasks'));
    // A cycle with two ways around would otherwise take 2^64 steps.
    if (!isRepeat) this.host.halt = 'limit';
    return false;
  }

  private include(task: Task, included: Included, frame: Frame, loopVariables: VarTable): void {
    if (!this.mayEnter(task, frame) || !this.mayGoOn(task.node, 1)) return;
    if (included.kind === 'tasks')
      return this.items(tasksOf(this.host.load(included.path)?.root), enterTaskFile(frame, task, included, loopVariables));
    const isPublic = toBoolean(expandQuietly(this.host.scope(frame, task), task.args.get('public')) ?? !task.inclusion?.dynamic) === true;
    const wasLoaded = !task.inclusion?.dynamic && this.host.context.rolesOfPlay(this.host.playFrame).some(({ call }) => call === task);
    const { exposed } = this.host.state;
    if (isPublic && !wasLoaded && exposed.at(-1)?.role !== included.role) this.host.update({ exposed: [...exposed, included] });
    this.callRole(included.role, task, included.parts, frame, loopVariables);
  }

  /** An entry of `roles` or `dependencies`. */
  roleEntry(call: RoleCall, frame: Frame): void {
    const { host } = this;
    const name = expandQuietly(host.scope(frame), rawValue(call.nameNode));
    const role = typeof name === 'string' ? host.context.findRole(name, frame) : undefined;
    if (role && frame.roles.includes(role) && trailOf(frame).some(({ node }) => node === call.node)) {
      host.report('refused', call.node, `Ansible refuses to start: the role ${role.name} depends on itself.`);
    } else if (role) this.callRole(role, call, {}, frame, NO_VARS);
    else {
      const cause = absentRole(typeof name === 'string' ? name : call.node.file.slice(call.nameNode));
      host.loseTrack(cause);
      host.state.append(cause);
      host.report('unresolved', call.nameNode, `What follows may depend on ${cause.text}.`);
    }
  }

  private callRole(role: Role, call: RoleCall | Task, parts: RoleParts, frame: Frame, loopVariables: VarTable): void {
    if (this.host.context.setup.scenario.ownTasksOnly && followsOwnTasks(frame, call)) {
      return this.host.loseTrack({ kind: 'include', text: `what the role ${role.name} sets` }, [
        ...role.assigned('tasks'),
        ...role.assigned('vars'),
      ]);
    }
    if (!this.mayGoOn(call.node, LIMITS.stepsPerRole)) return;
    const run = this.host.context.roleRun(role, call, parts, frame);
    this.observer?.enter(call, role);
    this.role(run, enterRole(frame, run, call, loopVariables));
    if (call.kind === 'role') this.observer?.leave(call);
  }

  /** `frame` is already inside the role. */
  role(run: RoleRun, frame: Frame): void {
    const { host } = this;
    const { role, call, key } = run;
    this.checkFiles(run);
    for (const dependency of role.meta.dependencies) if (!host.halt) this.roleEntry(dependency, frame);
    this.handlers.add(run);
    const allowsDuplicates = call?.kind === 'task' ? call.args.get('allow_duplicates') !== false : role.meta.allowDuplicates;
    const mayHaveRun = !allowsDuplicates && host.state.completed.has(key);
    const doubt = mayHaveRun ? host.state.completed.get(key) : undefined;
    if (host.halt || (mayHaveRun && !doubt)) return;
    const [outerRan, outerEnded] = [this.ran, host.state.roleEnded];
    this.ran = undefined;
    host.state.branch(doubt, () => {
      const inner = withDoubt(frame, weightier(frame.doubt, doubt));
      const refusal = validateArguments(host, run, inner);
      if (refusal) this.record(refusal);
      for (const file of role.entryFiles('tasks', run.parts.tasks)) this.items(tasksOf(host.load(file)?.root), inner);
    });
    const ran = this.ran as true | Cause | undefined;
    if (ran) host.state.completed = new Map(host.state.completed).set(key, ran === true ? undefined : ran);
    if (host.halt === 'end_role') host.halt = undefined;
    host.state.roleEnded = outerEnded;
    this.ran = outerRan;
  }

  /** Ansible loads a role's main files before it runs anything. */
  private checkFiles(run: RoleRun): void {
    const { host } = this;
    if (host.reads) for (const path of run.loadedFiles) host.reads.files.add(path);
    for (const {
      file,
      problems: [problem],
    } of run.unreadableFiles) {
      if (!problem) continue;
      host.reads?.files.add(file.path);
      host.report(
        problem.kind === 'limit' ? 'limit' : problem.kind === 'vault' ? 'unresolved' : 'refused',
        { file, start: problem.start, end: problem.end },
        problem.message,
      );
      host.loseTrack({ kind: problem.kind === 'vault' ? 'vault' : 'include', text: `a file of ${run.role.name} that cannot be read` });
    }
  }
}
