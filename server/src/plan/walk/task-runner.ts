import { cached } from '../../base/cache';
import { joined } from '../../base/lists';
import { moduleName } from '../../catalog/modules';
import { sharedName } from '../../jinja/cache';
import { TemplateError } from '../../jinja/errors';
import { Template } from '../../jinja/template';
import { isSameCause, weightier, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import type { Loop, Task } from '../../model/tasks';
import type { Attempt } from './attempt';
import { act } from './actions';
import { argumentsOf, checkSettings, findDelegate } from './arguments';
import { connectionFault } from './connection';
import { isControllerOnly, patternText } from '../setup/play-pattern';
import { Evaluation, expandQuietly, templateFault } from '../scope/evaluation';
import { DELEGATED_FACTS } from '../scope/delegated-facts';
import type { Frame } from '../scope/frame';
import type { HostRun } from './host-run';
import { itemsOfLoop, withControl, type LoopItem } from '../scope/loops';
import { withVerdict } from './packages';
import { register, registerLoop, withEarlierResult, withOwnResult } from './register';
import { ignoresErrors } from './rescue';
import { skippedLoopResult } from './result-values';
import { judgeResult } from './results';
import type { Scope } from '../scope/scope';
import { causesIn, conditionsOf, newRun, strongest, type Run, type Step } from './steps';
import { isSelectedByTags } from './tags';

function moduleOf(task: Task, scope: Scope): string {
  const { modules, setup } = scope.hostScope.context;
  const known = modules.get(task);
  if (known !== undefined) return known;
  if (!task.module.includes('{{')) return cached(modules, task, () => sharedName(moduleName(task.module, setup.semantics)));
  const written = expandQuietly(scope, new Template(task.module));
  return typeof written === 'string' ? moduleName(written, setup.semantics) : task.module;
}

/** Whether the conditions let the task go on. */
function passesConditions(attempt: Attempt): boolean {
  const { task, frame, evaluation, run } = attempt;
  if (frame.conditions.length === 0 && task.when.length === 0) return true;
  const { falseAt, doubt, doubtedBy, error } = evaluation.all(conditionsOf(attempt));
  if (doubt && isSameCause(weightier(run.doubt, doubt), doubt)) {
    run.doubt = doubt;
    run.doubtedBy = doubtedBy;
  }
  attempt.effectDoubt ??= doubt;
  if (falseAt) run.skippedBy = falseAt;
  if (error) run.fault = templateFault(error.error, 'when', error.condition);
  return !falseAt && !error;
}

function perform(attempt: Attempt): void {
  const { run, host, task, frame, evaluation } = attempt;
  const delegatesFirst = host.context.setup.semantics.delegateBeforeWhen;
  if (delegatesFirst) run.fault = findDelegate(attempt);
  if (run.fault || !passesConditions(attempt)) return;
  const args =
    (delegatesFirst ? undefined : findDelegate(attempt)) ?? connectionFault(attempt) ?? checkSettings(attempt) ?? argumentsOf(attempt);
  if (!(args instanceof Dict)) {
    run.fault = args;
    return;
  }
  run.args = args;
  const unsure = causesIn(args).find(({ mayFail }) => mayFail);
  if (unsure) run.outcomeDoubt = unsure;
  // Where its failure would not stop the host, a task that lacks an input may or may not have had its effect.
  if (frame.rescued || (task.ignoreErrors ?? frame.ignoreErrors) !== undefined) attempt.effectDoubt ??= evaluation.input ?? unsure;
  act(attempt, args);
  if (!run.skippedBy) judgeResult(attempt);
}

function settle(run: Run): void {
  if (run.skippedBy) run.verdict = run.input ? 'depends' : 'skipped';
  else if (run.doubt ?? run.outcomeDoubt) run.verdict = 'depends';
  else if (run.fault) run.verdict = 'fails';
  else run.verdict = run.input ? 'depends' : 'runs';
  // The user must give a missing input in any case. It leaves open only the packages whose own conditions read it.
  const lacksOnlyInput = run.input !== undefined && !(run.skippedBy ?? run.doubt ?? run.outcomeDoubt ?? run.fault);
  run.packages &&= withVerdict(run.packages, lacksOnlyInput ? 'runs' : run.verdict);
}

function skipped(run: Run, skippedBy: Run['skippedBy']): Run {
  run.verdict = 'skipped';
  run.skippedBy = skippedBy;
  return run;
}

const ON_DELEGATE: Cause = { kind: 'inventory', text: 'the host that a task is delegated to' };
const MAY_FAIL: Cause = { kind: 'result', text: 'whether a task that sets variables fails' };

/** Whether a task's delegate may be the host itself. A host without a name may be any but the controller. */
function mayBeOwn({ delegate, scope }: Run): boolean {
  if (typeof delegate !== 'string') return delegate !== undefined;
  if (typeof scope.find('inventory_hostname') === 'string') return false;
  return !isControllerOnly(delegate) || (scope.frame.play !== undefined && isControllerOnly(patternText(scope.frame.play.hosts)));
}

function checkLabel({ host, run }: Attempt, { label }: Loop): void {
  const value = label !== undefined && host.context.setup.semantics.labelMayFail ? new Evaluation(run.scope).expand(label) : undefined;
  if (!(value instanceof TemplateError) || value.kind !== 'undefined') return;
  // It is templated for an item that is skipped too.
  run.fault ??= templateFault(value, 'loop');
  run.skippedBy = undefined;
}

class TaskRunner {
  private readonly scope: Scope;
  private readonly module: string;
  private readonly doubt: Cause | undefined;
  private setsElsewhere = false;

  constructor(
    private readonly host: HostRun,
    private readonly task: Task,
    private readonly frame: Frame,
  ) {
    this.scope = host.scope(frame, task);
    this.module = moduleOf(task, this.scope);
    this.doubt = weightier(frame.doubt, host.state.ended ?? host.state.roleEnded ?? host.state.blockLeft);
  }

  private attempt(scope: Scope, item?: LoopItem): Attempt {
    const { host, task, frame, module } = this;
    host.state.setter = scope;
    const run = newRun(scope, item?.value, 'runs', weightier(this.doubt, item?.doubt));
    return {
      host,
      task,
      frame,
      module,
      run,
      evaluation: new Evaluation(scope),
      effectDoubt: item?.doubt ?? host.state.roleEnded ?? host.state.blockLeft,
      repeated: item?.repeated ?? false,
      setsElsewhere: false,
      returned: undefined,
    };
  }

  private finish(attempt: Attempt, input?: Cause, registered?: Value): Run {
    const { run, evaluation } = attempt;
    const missing = input ?? evaluation.input;
    if (missing) run.input = missing;
    this.setsElsewhere ||= attempt.setsElsewhere;
    settle(run);
    register(attempt, registered);
    return run;
  }

  private runs(): Run[] {
    const { task, frame } = this;
    const whole = this.attempt(this.scope);
    if (!frame.inHandlers && !isSelectedByTags(this.scope, joined(frame.tags, task.tags), this.host.state.assumptions))
      return [skipped(whole.run, 'tags')];
    const { loop } = task;
    if (!loop) {
      perform(whole);
      return [this.finish(whole)];
    }
    const controlled = withControl(task, loop, whole.evaluation);
    if ('phase' in controlled) {
      whole.run.fault = controlled;
      return [this.finish(whole)];
    }
    const items = controlled instanceof TemplateError ? controlled : itemsOfLoop(task, controlled, whole.evaluation);
    if (items instanceof TemplateError) {
      // An undefined loop is forgiven if the conditions are false without it. Any other error in it is not.
      if (items.kind === 'undefined') this.conditionsWithoutLoop(whole, loop);
      if (!whole.run.skippedBy) whole.run.fault = templateFault(items, 'loop');
      return [this.finish(whole)];
    }
    const { input } = whole.evaluation;
    if (input) this.conditionsWithoutLoop(whole, loop);
    if (whole.run.skippedBy || items.length === 0) {
      whole.run.skippedBy ??= 'empty-loop';
      whole.evaluation.input = undefined;
      return [this.finish(whole, undefined, input && skippedLoopResult(task))];
    }
    return this.runItems(loop, items, input);
  }

  private runItems(loop: Loop, items: readonly LoopItem[], input: Cause | undefined): Run[] {
    const runs: Run[] = [];
    let broken: Cause | undefined;
    for (const item of items) {
      const attempt = this.attempt(
        withEarlierResult(this.scopeNow(), runs).with(item.variables),
        broken ? { ...item, doubt: item.doubt ?? broken } : item,
      );
      const { run } = attempt;
      perform(attempt);
      checkLabel(attempt, loop);
      runs.push(this.finish(attempt, input));
      if (loop.breakWhen.length === 0) continue;
      const { falseAt, doubt, error } = new Evaluation(withOwnResult(attempt, run.result)).all(loop.breakWhen);
      if (error && !doubt) {
        [run.fault, run.skippedBy] = [run.fault ?? templateFault(error.error, 'result', error.condition), undefined];
        settle(run);
      }
      if (!falseAt && !doubt && !item.doubt) break;
      if (!falseAt) broken ??= doubt ?? item.doubt;
    }
    registerLoop(this.host, this.task, this.frame, runs, broken !== undefined || items.some(({ doubt }) => doubt));
    return runs;
  }

  /** An item sees what the items before it have set. */
  private scopeNow(): Scope {
    return this.host.scope(this.frame, this.task);
  }

  private conditionsWithoutLoop({ run }: Attempt, { variable, indexVariable }: Loop): void {
    const evaluation = new Evaluation(this.scope);
    const { falseAt, doubt } = evaluation.all(conditionsOf({ frame: this.frame, task: this.task }));
    // The user gives a missing input, but nobody gives the item.
    if (evaluation.missing.some((name) => name === variable || name === indexVariable || name === 'ansible_loop')) return;
    if (evaluation.input) run.input = evaluation.input;
    if (falseAt) run.skippedBy = falseAt;
    else run.doubt = weightier(run.doubt, doubt);
  }

  step(): Step {
    const { host, task, frame, scope, module } = this;
    const { unsupported, log: before } = host.state;
    const since = host.state.time;
    const runs = this.runs();
    const deciding = strongest(runs) ?? this.attempt(scope).run;
    host.state.setter = undefined;
    const isIgnored = ignoresErrors(scope, task.ignoreErrors ?? frame.ignoreErrors);
    // An include has succeeded by the time that its file turns out to be missing or broken.
    const isPastIgnoring = module === 'meta' || (task.inclusion !== undefined && deciding.fault?.phase === 'action');
    const onFailure =
      isIgnored && !isPastIgnoring ? 'ignored' : frame.rescued && !deciding.fault?.aborts && module !== 'meta' ? 'rescued' : 'stops';
    if (host.state.time !== since) this.keepVariables(since, runs, onFailure);
    return { task, frame, scope, module, verdict: deciding.verdict, runs, deciding, onFailure, unsupported, before };
  }

  /** The items and conditions of a task see the variables that it sets. The host keeps them only if it succeeds, and they are its own. */
  private keepVariables(since: number, runs: readonly Run[], onFailure: Step['onFailure']): void {
    const { host, task, module } = this;
    if (module !== 'set_fact' && module !== 'include_vars') return;
    const mayBeFailed = ({ result }: Run): boolean =>
      task.failedWhen.length > 0 && result instanceof Dict && result.get('failed') !== false;
    const failing = onFailure === 'stops' ? [] : runs.filter((run) => !run.skippedBy && (run.fault !== undefined || mayBeFailed(run)));
    const isRegistered = (name: string): boolean => name === DELEGATED_FACTS || name === task.register || task.projections.has(name);
    const isElsewhere = this.setsElsewhere && !runs.some(mayBeOwn);
    if (isElsewhere || failing.some(({ verdict }) => verdict === 'fails'))
      for (const history of [host.state.facts, host.state.includedVars]) history.undo(since, isRegistered);
    else if (this.setsElsewhere || failing.length > 0) host.state.doubtSince(since, this.setsElsewhere ? ON_DELEGATE : MAY_FAIL);
  }
}

/** Evaluates a task on a host, and applies what it does to the host's state. What it includes is left to the caller. */
export function runTask(host: HostRun, task: Task, frame: Frame): Step {
  return new TaskRunner(host, task, frame).step();
}

/** A task that is listed but not evaluated. */
export function skippedStep(host: HostRun, task: Task, frame: Frame, skippedBy: NonNullable<Run['skippedBy']>): Step {
  const scope = host.scope(frame, task);
  const deciding = skipped(newRun(scope, undefined, 'skipped', undefined), skippedBy);
  return {
    task,
    frame,
    scope,
    module: moduleOf(task, scope),
    verdict: 'skipped',
    runs: [deciding],
    deciding,
    onFailure: 'stops',
    unsupported: host.state.unsupported,
    before: host.state.log,
  };
}
