import { LIMITS } from '../../base/limits';
import { lineOf, type Location } from '../../base/source';
import { Unknown, weightier, type Cause } from '../../jinja/unknown';
import { Dict } from '../../jinja/values';
import type { RoleCall } from '../../model/role-meta';
import { FREE_FORM } from '../../model/task-action';
import { taskTitle, tasksOf, type Block, type Task, type TaskItem } from '../../model/tasks';
import { hasTemplates, rawValue } from '../../model/values';
import { NO_VARS, type VarTable } from '../../model/variables';
import type { Hop } from '../../project/call-sites';
import type { Role } from '../../project/role';
import { mayChange } from '../effects/changes';
import { validateArguments } from './argument-spec';
import { expandQuietly } from '../scope/evaluation';
import { roleNamesWith } from '../scope/play-names';
import { asReachedIn, enterBlock, enterRole, enterTaskFile, isInRescue, trailOf, withDoubt, type Frame } from '../scope/frame';
import { noteUnsupported } from './guards';
import { Handlers } from './handlers';
import type { HostRun, Refusal } from './host-run';
import { gatherForRole } from './gathering';
import { absentRole, forgetCycle, isEnabled, namesAtRisk, resolve } from './inclusions';
import { mayRun, passOver } from './lean-walk';
import { followsOwnTasks } from './own-tasks';
import { passesOf } from './passes';
import { failInclude } from './refused-include';
import { failureVariables, mayFail } from './rescue';
import { needsItsResult } from './given-results';
import { checkRoleFiles, loadOnly, nameOnLoading, refuseImport, reportLoadErrors } from './loading';
import { runKey, type RoleParts, type RoleRun } from '../scope/role-run';
import { limitMetBy, mayAct, whyUnfollowed, type Included, type Run, type Step } from './steps';
import { RunOnce } from './run-once';

/** Told of each play, block, file and role as the walk enters and leaves it. An include that is skipped is entered and left at once. */
export interface Observer {
  enter(item: Hop['item'], role?: Role): void;
  leave(item: Hop['item']): void;
}

const BLOCK_FAILS: Cause = { kind: 'result', text: 'whether a task of the block fails' };

/** Follows blocks, includes and roles for one host. */
export class Walker {
  readonly handlers: Handlers = new Handlers(this);
  readonly once: RunOnce = new RunOnce(this, (first) => new Walker(first));
  /** Whether the role being walked has run a task: true, the reason why it may have, or undefined. */
  private ran: true | Cause | undefined;
  private visited = 0;
  /** Whether a task since the start of the block may have failed, and the one that certainly did. */
  private mayHaveFailed = false;
  private failed: Step | undefined;

  /** With an `observer`, this is the way to a role, and no steps are kept. `ownOnly`: nobody will look at other roles' tasks. */
  constructor(
    readonly host: HostRun,
    readonly observer?: Observer,
    private readonly ownOnly = false,
  ) {}

  /** Whether only what the tasks here leave behind matters. */
  isLean(frame: Frame): boolean {
    return this.observer !== undefined || (this.ownOnly && !frame.inHandlers && frame.roles[0] !== this.host.context.setup.role);
  }

  items(items: readonly TaskItem[], frame: Frame): void {
    for (const item of items) {
      if (this.host.halt) return;
      this.observer?.enter(item);
      if (item.kind === 'block') this.block(item, frame);
      else if (item.inclusion) this.inclusion(asReachedIn(frame, item), frame);
      else if (!this.isLean(frame) || needsItsResult(this.host, item) || !passOver(this.host, item, frame)) this.task(item, frame);
      else {
        this.mayHaveFailed = true;
        if (frame.role && this.ran !== true) this.ran = mayRun(this.host, item, frame) ?? this.ran;
      }
      this.observer?.leave(item);
    }
  }

  private block(block: Block, frame: Frame): void {
    const { host, mayHaveFailed } = this;
    const { blockLeft } = host.state;
    if (block.rescue.length > 0) this.mayHaveFailed = false;
    this.items(block.body, enterBlock(frame, block));
    if (block.rescue.length > 0) {
      const isNeeded = host.halt === 'failure' || (!host.halt && this.mayHaveFailed);
      [host.state.blockLeft, this.mayHaveFailed] = [blockLeft, mayHaveFailed];
      if (isNeeded) this.rescue(block, frame);
      else loadOnly(this, block.rescue, frame);
    }
    if (block.always.length === 0 || (host.halt && host.halt !== 'failure')) return;
    const pending = host.halt;
    host.halt = undefined;
    this.items(block.always, enterBlock(frame, block, 'always'));
    host.halt ??= pending;
  }

  private rescue(block: Block, frame: Frame): void {
    const { host } = this;
    const doubt = host.halt ? undefined : BLOCK_FAILS;
    host.halt = undefined;
    host.state.branch(doubt, () => {
      host.state.assign('facts', failureVariables(doubt ? undefined : this.failed), undefined);
      this.items(block.rescue, withDoubt(enterBlock(frame, block, 'rescue'), weightier(frame.doubt, doubt)));
    });
  }

  record(step: Step): void {
    const { host } = this;
    if (!this.observer) host.steps.push(step);
    // An option that is changed later may open an include that was skipped on the way.
    if (step.verdict === 'skipped' ? this.observer && step.task.inclusion : mayChange(step.task)) host.state.append(step);
    for (const run of step.task.inclusion ? step.runs : []) {
      const gap = whyUnfollowed(run);
      if (gap) host.state.append(gap);
    }
    if (step.onFailure === 'rescued') host.state.blockLeft ??= step.deciding.input;
    const isRescued = step.verdict === 'fails' && step.onFailure === 'rescued';
    // An earlier task may have failed first.
    if (isRescued) [host.halt, this.failed] = ['failure', this.mayHaveFailed ? undefined : step];
    if (step.frame.rescued) this.mayHaveFailed ||= mayFail(step);
    if (step.onFailure === 'stops' && step.deciding.fault) this.goOnPast(step);
  }

  /** The plan goes on past a failure that ends the run. What a vars file should have defined must not fail all over again. */
  private goOnPast(step: Step): void {
    const { host } = this;
    if (step.verdict === 'fails') noteUnsupported(host, step);
    const first = step.module === 'fail' && isInRescue(step.frame) ? this.failed : step;
    if (first?.module === 'include_vars' && first.task.failedWhen.length === 0)
      host.loseTrack({ kind: 'include', text: 'a vars file that could not be loaded' }, first.frame.roles[0]?.assigned('vars'));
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
    // What could not be followed may have gathered facts.
    if (host.state.gathered === 'absent' && host.state.uncertain?.kind === 'include') host.update({ gathered: false });
    const step = this.handlers.notify(this.once.run(task, frame));
    this.visited += step.runs.length;
    const limit = this.observer ? undefined : limitMetBy(step);
    if (limit) host.report('limit', task.node, `"${taskTitle(task)}" is not fully evaluated: it depends on ${limit.text}.`);
    this.record(step);
    if (step.verdict === 'skipped') return;
    if (step.module !== 'meta' && this.ran !== true)
      this.ran = step.runs.some((run) => !run.skippedBy && !run.doubt) || (step.deciding.doubt ?? step.deciding.input);
    if (step.module === 'meta' && mayAct(step.deciding) && step.deciding.args?.get(FREE_FORM) === 'flush_handlers') this.flush(step);
    if (task.inclusion) this.follow(step);
  }

  private flush({ verdict, frame }: Step): void {
    this.mayHaveFailed ||= this.handlers.arePending;
    if (verdict === 'runs') this.handlers.flush(frame.rescued);
    else this.handlers.perhapsFlush();
  }

  /** What could not be followed may do anything. */
  loseTrack(cause: Cause, names?: Iterable<string>): void {
    this.host.loseTrack(cause, names);
    this.host.state.append(cause);
    this.mayHaveFailed = true;
  }

  private file(path: string, frame: Frame): void {
    const document = this.host.load(path);
    if (!this.isLean(frame) && document?.problems.length === 0)
      reportLoadErrors(this.host, document.root, frame.inHandlers ? 'handlers' : frame.role ? 'role-tasks' : 'play-tasks');
    this.items(tasksOf(document?.root), frame);
  }

  private follow(step: Step): void {
    const { task, frame } = step;
    const { host } = this;
    const { state, refusals: outer } = host;
    const { time } = state;
    const refused = new Map<Run, Refusal>();
    for (const { run, included, loopVariables, doubt, isRepeated } of passesOf(step, this.isLean(frame))) {
      if (host.halt) break;
      const since = state.time;
      const refusals: Refusal[] = (host.refusals = []);
      state.branch(doubt === frame.doubt ? undefined : doubt, () => this.include(task, included, withDoubt(frame, doubt), loopVariables));
      if (doubt && isRepeated) state.forgetSince(since, doubt);
      if (refusals[0]) refused.set(run, refusals[0]);
    }
    host.refusals = outer;
    if (refused.size > 0 && !this.isLean(frame) && failInclude(host, step, time, refused))
      [host.halt, this.failed] = ['failure', undefined];
  }

  private inclusion(task: Task, frame: Frame): void {
    if (task.inclusion?.variables && !this.host.context.setup.semantics.hasBareInclude && !this.isLean(frame))
      this.host.report('refused', task.moduleLocation, '`include` was removed in ansible-core 2.16.', { aborts: false });
    if (task.inclusion?.dynamic) this.task(task, frame);
    else this.import(task, frame);
  }

  private import(task: Task, frame: Frame): void {
    const { host } = this;
    const place = task.arguments.get(task.inclusion?.argument ?? '')?.location ?? task.node;
    const args = nameOnLoading(host, host.scope(frame, task), task.args, 'roles', place, task.module.replace('import_', 'include_'));
    const name =
      args instanceof Dict
        ? (args.get(task.inclusion?.argument ?? '') ?? '')
        : new Unknown({ kind: 'include', text: 'an import that cannot be templated' });
    const resolution = resolve(host, task, frame, args instanceof Dict ? args : new Dict(), name);
    if (resolution.kind === 'tasks' || resolution.kind === 'role') return this.include(task, resolution, frame, NO_VARS);
    const cause: Cause = resolution.kind === 'unknown' ? resolution.cause : { kind: 'include', text: 'a file that could not be imported' };
    this.loseTrack(cause, namesAtRisk(task, frame));
    if (resolution.kind === 'fault') return refuseImport(host, task, resolution.fault);
    if (args !== undefined) host.report('unresolved', task.node, `"${taskTitle(task)}" is not followed: it depends on ${cause.text}.`);
    if (typeof name === 'string') host.unfollowed.push({ name, node: task.node, scope: host.scope(frame, task) });
  }

  /** Whether to go into a file or role again. A retry loop made of includes is followed once. */
  private mayEnter(call: Task, frame: Frame): boolean {
    const isRepeat = frame.doubt !== undefined && trailOf(frame).some(({ node }) => node === call.node);
    if (!isRepeat && frame.depth < LIMITS.includeDepth) return true;
    const cause: Cause = { kind: 'include', text: `how often line ${lineOf(call.node)} includes itself` };
    if (!isRepeat)
      this.host.report(
        'limit',
        call.node,
        `Includes nest deeper than Rolecast's limit of ${LIMITS.includeDepth} here: they may form a cycle.`,
      );
    forgetCycle(this.host, call, frame, cause);
    // A cycle with two ways around would otherwise take 2^64 steps.
    if (!isRepeat) this.host.halt = 'limit';
    return false;
  }

  private include(task: Task, included: Included, frame: Frame, loopVariables: VarTable): void {
    if (!this.mayEnter(task, frame) || !this.mayGoOn(task.node, 1)) return;
    if (included.kind === 'tasks') return this.file(included.path, enterTaskFile(frame, task, included, loopVariables));
    const { host } = this;
    const given = task.args.get('public');
    const wasLoaded = !task.inclusion?.dynamic && host.context.rolesOfPlay(host.playFrame).some(({ call }) => call === task);
    const isLent = wasLoaded && !hasTemplates(given ?? null);
    if (
      !isLent &&
      host.context.isPublic(task, given === undefined ? given : expandQuietly(host.scope(frame, task).with(loopVariables), given))
    )
      this.expose(included);
    if (!wasLoaded && frame.play)
      host.state.assign(
        'facts',
        roleNamesWith(host.scope(frame), host.context.roleRun(included.role, task, included.parts, frame)),
        undefined,
      );
    this.callRole(included.role, task, included.parts, frame, loopVariables);
  }

  private expose({ role, parts }: { role: Role; parts: RoleParts }): void {
    const { exposed } = this.host.state;
    const last = exposed.at(-1);
    if (!last || runKey(last.role, last.parts) !== runKey(role, parts)) this.host.update({ exposed: [...exposed, { role, parts }] });
  }

  /** An entry of `roles` or `dependencies`. */
  roleEntry(call: RoleCall, frame: Frame): void {
    const { host } = this;
    // The roles under `roles`, and their dependencies, are found before any role's variables are in force.
    const isFirst = frame.play !== undefined && !frame.role?.isIncluded;
    const scope = host.scope(isFirst ? host.playFrame : frame);
    const name = nameOnLoading(host, scope, rawValue(call.nameNode), isFirst ? 'play' : 'roles', call.nameNode, 'include_role');
    const role = typeof name === 'string' ? host.context.findRole(name, frame) : undefined;
    if (role && frame.roles.includes(role) && trailOf(frame).some(({ node }) => node === call.node)) {
      host.report('refused', call.node, `the role ${role.name} depends on itself.`, { aborts: false });
    } else if (role) {
      if (!frame.role && hasTemplates(rawValue(call.nameNode)) && host.context.isPublic(call, undefined)) this.expose({ role, parts: {} });
      this.callRole(role, call, {}, frame, NO_VARS);
    } else {
      const written = typeof name === 'string' ? name : call.node.file.slice(call.nameNode);
      const cause = absentRole(written);
      host.unfollowed.push({ name: written, node: call.node, scope: host.scope(frame) });
      this.loseTrack(cause);
      host.report('unresolved', call.nameNode, `What follows may depend on ${cause.text}.`, { unseen: { of: 'role', role: written } });
    }
  }

  private callRole(role: Role, call: RoleCall | Task, parts: RoleParts, frame: Frame, loopVariables: VarTable): void {
    if (this.host.context.setup.scenario.ownTasksOnly && followsOwnTasks(frame, call)) {
      const cause: Cause = { kind: 'include', text: `what the role ${role.name} sets` };
      if (call.kind === 'task') this.handlers.passOverRole();
      const run = role.argumentSpec(parts.tasks) && this.host.context.roleRun(role, call, parts, frame);
      if (run) this.validate(run, enterRole(frame, run, call, loopVariables));
      return this.host.loseTrack(cause, [...role.assigned('tasks'), ...role.assigned('vars')]);
    }
    if (!this.mayGoOn(call.node, LIMITS.stepsPerRole)) return;
    const run = this.host.context.roleRun(role, call, parts, frame);
    this.observer?.enter(call, role);
    this.role(run, enterRole(frame, run, call, loopVariables));
    if (call.kind === 'role') this.observer?.leave(call);
  }

  private validate(run: RoleRun, frame: Frame): void {
    const refusal = validateArguments(this.host, run, frame);
    if (refusal) this.record(refusal);
  }

  /** `frame` is already inside the role. */
  role(run: RoleRun, frame: Frame): void {
    const { host } = this;
    const { role, call, key } = run;
    checkRoleFiles(this, run);
    if (role === host.context.setup.role && !this.observer) gatherForRole(host, run);
    for (const dependency of role.meta.dependencies) if (!host.halt) this.roleEntry(dependency, frame);
    this.handlers.add(run, frame);
    const allowsDuplicates = call?.kind === 'task' ? isEnabled(host.scope(frame), call, 'allow_duplicates') : role.meta.allowDuplicates;
    const mayHaveRun = !allowsDuplicates && host.state.completed.has(key);
    const doubt = mayHaveRun ? host.state.completed.get(key) : undefined;
    if (host.halt || (mayHaveRun && !doubt)) return;
    const [outerRan, outerEnded] = [this.ran, host.state.roleEnded];
    this.ran = undefined;
    host.state.branch(doubt, () => {
      const inner = withDoubt(frame, weightier(frame.doubt, doubt));
      this.validate(run, inner);
      for (const file of role.entryFiles('tasks', run.parts.tasks)) this.file(file, inner);
    });
    const ran = this.ran as true | Cause | undefined;
    if (ran) host.state.completed = new Map(host.state.completed).set(key, ran === true ? undefined : ran);
    if (host.halt === 'end_role') host.halt = undefined;
    host.state.roleEnded = outerEnded;
    this.ran = outerRan;
  }
}
