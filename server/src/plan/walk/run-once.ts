import { cached, KeyedCache, perObject } from '../../base/cache';
import { toBoolean } from '../../jinja/python';
import type { Cause } from '../../jinja/unknown';
import { builtinName, FREE_FORM } from '../../model/task-action';
import { assignedNames, type Task } from '../../model/tasks';
import { textOf } from '../../model/values';
import { expandQuietly } from '../scope/evaluation';
import type { Frame } from '../scope/frame';
import type { Version } from '../scope/history';
import { anything } from '../scope/shared-unknowns';
import { inventoryName } from '../scope/host-scope';
import type { PlanContext } from './context';
import type { HostRun } from './host-run';
import { walkPlaybook } from './plays';
import type { Step } from './steps';
import { firstHostOf } from './targeting';
import { runTask, skippedStep } from './task-runner';
import type { Walker } from './walker';

/** What a task came to on the first host of its play. */
interface Outcome {
  readonly step: Step;
  readonly facts: readonly Version[];
  readonly includedVars: readonly Version[];
}

type Outcomes = Map<Task, Outcome[]>;

const ON_FIRST_HOST: Cause = { kind: 'inventory', text: 'what a task does on the first host of the play' };

const outcomesOfFirst = perObject<PlanContext, KeyedCache<Outcomes>>(() => new KeyedCache());

/** Ansible asks only the first host's conditions before it ends a play for all. */
const endsThePlay = perObject(
  (task: Task) => builtinName(task.module) === 'meta' && /^end_(play|batch)$/.test(textOf(task.arguments.get(FREE_FORM)?.node) ?? ''),
);

/** Runs tasks on a host. One with `run_once` runs on the play's first host, where the inventory tells which that is, and its variables go to all. */
export class RunOnce {
  private readonly visits = new Map<Task, number>();
  /** Set on the walk of a first host that others wait for. */
  private recorded: Outcomes | undefined;

  private named: boolean | undefined;

  constructor(
    private readonly walker: Walker,
    private readonly walkerOf: (first: HostRun) => Walker,
  ) {}

  /** Only a machine of the inventory can be told from the first. */
  private get isNamed(): boolean {
    const { context, host } = this.walker.host;
    return (this.named ??= inventoryName(context, host) !== undefined);
  }

  run(task: Task, frame: Frame): Step {
    const { host } = this.walker;
    if (!this.isNamed || !this.isOnce(task, frame)) return runTask(host, task, frame);
    if (this.recorded) return this.record(task, frame, this.recorded);
    const first = host.state.assumptions.length === 0 ? firstHostOf(host) : undefined;
    return (first && first !== 'self' ? this.fromFirst(first, task, frame) : undefined) ?? runTask(host, task, frame);
  }

  private isOnce(task: Task, frame: Frame): boolean {
    const raw = task.runOnce ?? frame.runOnce;
    if ((raw === undefined && !endsThePlay(task)) || frame.inHandlers) return false;
    const { host } = this.walker;
    const strategy = textOf(frame.play?.node.get('strategy')) ?? host.project.ansibleConfig?.strategy ?? 'linear';
    return strategy.endsWith('linear') && (endsThePlay(task) || toBoolean(expandQuietly(host.scope(frame, task), raw) ?? false) === true);
  }

  private record(task: Task, frame: Frame, outcomes: Outcomes): Step {
    const { host } = this.walker;
    const { time, facts, includedVars } = host.state;
    const step = runTask(host, task, frame);
    cached(outcomes, task, (): Outcome[] => []).push({
      step,
      facts: facts.latestAfter(time),
      includedVars: includedVars.latestAfter(time),
    });
    return step;
  }

  /** Undefined if the first host may not get to the task, so that this one may be the first that does. */
  private fromFirst(first: HostRun, task: Task, frame: Frame): Step | undefined {
    const { host } = this.walker;
    const { context, state } = host;
    // A role is planned without the rest of its playbook, so the first host's variables are not known.
    if (context.setup.role) {
      if (endsThePlay(task) || builtinName(task.module) === 'include_vars' || frame.doubt) return undefined;
      const value = anything(ON_FIRST_HOST);
      state.assign(
        'facts',
        assignedNames(task).map((name) => ({ name, value })),
        undefined,
      );
      return skippedStep(host, task, frame, 'run-once');
    }
    const visit = this.visits.get(task) ?? 0;
    this.visits.set(task, visit + 1);
    const outcome = outcomesOfFirst(context)
      .get([inventoryName(context, first.host), first.host.id], () => this.walk(first))
      .get(task)?.[visit];
    if (!outcome || outcome.step.frame.doubt) return undefined;
    const { verdict, deciding } = outcome.step;
    if (endsThePlay(task) && verdict === 'runs') host.halt = 'end_host';
    else if (endsThePlay(task) && verdict === 'depends' && !state.ended)
      [state.ended, state.endedAt] = [deciding.doubt ?? ON_FIRST_HOST, state.time];
    for (const history of ['facts', 'includedVars'] as const) {
      for (const { definition, doubt, setter } of outcome[history]) {
        state.setter = setter;
        state.assign(history, [definition], doubt);
      }
    }
    state.setter = undefined;
    // Its failure there is a failure of every host.
    return verdict === 'fails' ? outcome.step : skippedStep(host, task, frame, 'run-once');
  }

  private walk(first: HostRun): Outcomes {
    const walker = this.walkerOf(first);
    const outcomes: Outcomes = (walker.once.recorded = new Map());
    first.update({ gathered: false });
    walkPlaybook(walker, first.context.setup.path, () => false);
    return outcomes;
  }
}
