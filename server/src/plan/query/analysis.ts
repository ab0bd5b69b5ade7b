import type { Location } from '../../base/source';
import { restsOnStaleWalk } from '../walk/approach';
import { PlanContext, type PlanOptions } from '../walk/context';
import { planHost } from '../walk/plan-host';
import type { Scenario } from '../setup/scenario';
import { setUp, type Setup, type Target } from './setup';
import type { HostPlan } from '../walk/steps';
import { planVariants } from '../variants/variants';

export { stepsOf } from '../walk/steps';

/** The plans of one target in one scenario, made when first asked for. It holds for one revision of the workspace. */
export class Analysis {
  readonly context: PlanContext;
  readonly revision: number;
  private readonly made: HostPlan[] = [];
  private readonly madeVariants: HostPlan[] = [];
  private variantsToMake: Iterator<HostPlan, Location[] | undefined> | undefined;
  private leftOff: readonly Location[] = [];

  constructor(
    readonly setup: Setup,
    options: PlanOptions = {},
  ) {
    this.context = new PlanContext(setup, options);
    this.revision = setup.project.workspace.revision;
  }

  get isCurrent(): boolean {
    return this.revision === this.setup.project.workspace.revision && !restsOnStaleWalk(this.context);
  }

  /** Makes the plans one at a time, so that a caller can answer other requests in between, or give up. */
  *work(withVariants: boolean): Generator<void> {
    for (let host = this.setup.hosts[this.made.length]; host; host = this.setup.hosts[this.made.length]) {
      this.made.push(planHost(this.context, host));
      yield;
    }
    if (!withVariants) return;
    this.variantsToMake ??= planVariants(this.context, this.made);
    let next = this.variantsToMake.next();
    for (; !next.done; next = this.variantsToMake.next()) {
      this.madeVariants.push(next.value);
      yield;
    }
    this.leftOff = next.value ?? this.leftOff;
  }

  /** The plans that are made so far, for a caller that cannot wait. */
  get ready(): readonly HostPlan[] {
    return this.made;
  }

  /** One for each host, with the defaults. */
  get plans(): readonly HostPlan[] {
    finish(this.work(false));
    return this.made;
  }

  /** Further plans, with options switched on, SELinux disabled or another architecture. Each says which in its `assumptions`. */
  get variants(): readonly HostPlan[] {
    finish(this.work(true));
    return this.madeVariants;
  }

  /** The tasks and package entries that an option would turn on, but that the limit on variants has left out. */
  get pastVariantLimit(): readonly Location[] {
    finish(this.work(true));
    return this.leftOff;
  }
}

/** Runs work that yields to its end, and returns its result. */
export function finish<T>(work: Iterator<unknown, T>): T {
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
  }
}

/** Throws an `InputError` if the scenario names something that does not exist. */
export function analyse(target: Target, scenario: Scenario = {}): Analysis {
  return new Analysis(setUp(target, scenario));
}
