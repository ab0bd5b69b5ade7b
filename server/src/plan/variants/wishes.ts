import { perObject } from '../../base/cache';
import { entryConditions, entryGroups } from '../../model/package-map';
import { FREE_FORM } from '../../model/task-action';
import { literalArgument } from '../../model/tasks';
import { rawValue } from '../../model/values';
import { assumptionsFor, isCompatible, isSameAssumption, merge, type Assumption } from './assumptions';
import { Evaluation } from '../scope/evaluation';
import { namesInCondition } from '../scope/reads';
import { assumedVariables } from '../scope/play-scope';
import type { Setup } from '../setup/setup';
import { allConditions, conditionsOf, type HostPlan, type Step } from '../walk/steps';

/** The changes that would open a task, or an entry of a package map. */
interface Wish {
  readonly assumptions: readonly Assumption[];
  readonly step?: Step;
}

export function isOwnStep({ role }: Setup, step: Step): boolean {
  return step.frame.roles[0] === role;
}

const namesBehindStep = perObject(
  (step: Step) => new Set(allConditions(step).flatMap((condition) => namesInCondition(step.deciding.scope, condition))),
);

/** Whether the changes for other tasks close this one again, as `late: true` does under `when: not late`. */
function isSpoilt({ step, assumptions }: Wish, others: readonly Assumption[], together: readonly Assumption[]): boolean {
  const isNews = (other: Assumption): boolean => other.kind === 'variable' && !assumptions.some(({ name }) => name === other.name);
  if (!step || !others.some((other) => isNews(other) && namesBehindStep(step).has(other.name))) return false;
  return new Evaluation(step.deciding.scope.with(assumedVariables(together))).all(allConditions(step)).falseAt !== undefined;
}

/** What would open each task or package that is off in these plans, and that no plan has opened for the host yet. */
export class Wishes {
  private readonly opened = new Map<string, Set<object>>();
  private readonly granted = new Set<object>();
  private readonly pending = new Map<object, Wish>();
  /** What would open each `meta` task that ends the run. */
  private readonly exits: (readonly Assumption[])[] = [];

  constructor(private readonly setup: Setup) {}

  collect(plan: HostPlan, applied: readonly Assumption[]): void {
    const opened = this.opened.get(plan.host.id) ?? new Set<object>();
    this.opened.set(plan.host.id, opened);
    const steps = plan.steps.filter((step) => isOwnStep(this.setup, step));
    const isOff = ({ verdict, deciding }: Step): boolean =>
      verdict === 'skipped'
        ? typeof deciding.skippedBy === 'object'
        : deciding.doubtedBy !== undefined && deciding.doubt?.kind === 'inventory';
    for (const step of steps) if (step.verdict !== 'skipped' && !isOff(step)) opened.add(step.task);
    for (const step of steps) {
      const { task, deciding } = step;
      if (!isOff(step) || opened.has(task) || this.granted.has(task) || this.pending.has(task)) continue;
      const found = assumptionsFor(deciding.scope, conditionsOf(step)) ?? [];
      const kept = applied.filter((each) => isCompatible([each], found));
      const assumptions = found.length > 0 ? merge(found, kept) : undefined;
      if (assumptions) this.pending.set(task, { assumptions, step });
      if (assumptions && step.module === 'meta' && /^\s*end_/.test(literalArgument(task, FREE_FORM) ?? '')) this.exits.push(found);
    }
  }

  /** Package maps take part in the first round only: each round costs a plan for every host, and maps often list alternatives. */
  collectEntries({ scope }: HostPlan): void {
    for (const map of this.setup.role?.packageMaps ?? []) {
      for (const entry of map.node.entries) {
        const conditions = entryConditions(map, entry).map((each) => ({ value: rawValue(each) }));
        const groups = entryGroups(map, entry)
          .slice(0, 1)
          .filter((name) => !this.setup.groups.includes(name));
        // A condition that this host's facts keep false may well hold on another, so each is taken by itself.
        const found = conditions.flatMap((condition) => assumptionsFor(scope, [condition], false) ?? []);
        const all = merge(
          found,
          groups.map((name): Assumption => ({ kind: 'group', name })),
        );
        if (all?.length) this.pending.set(entry, { assumptions: all });
      }
    }
  }

  forgetEntries(): void {
    for (const [key, { step }] of this.pending) if (!step) this.pending.delete(key);
  }

  private endsEarly(assumptions: readonly Assumption[]): boolean {
    return this.exits.some((exit) => exit.every((needed) => assumptions.some((each) => isSameAssumption(each, needed))));
  }

  /** As many of the wishes as go together. */
  grant(): Assumption[] {
    let chosen: Assumption[] = [];
    const served: Wish[] = [];
    // An early end would hide the tasks of the other wishes, so it waits until they have had their turn.
    const goingOn = [...this.pending].filter(([, { assumptions }]) => !this.endsEarly(assumptions));
    for (const [key, wish] of goingOn.length > 0 ? goingOn : [...this.pending]) {
      const together = isCompatible(wish.assumptions, chosen) ? merge(chosen, wish.assumptions) : undefined;
      if (!together) continue;
      const added = wish.assumptions.filter((each) => together.includes(each) && !chosen.includes(each));
      if (isSpoilt(wish, chosen, together) || served.some((other) => isSpoilt(other, added, together))) continue;
      chosen = together;
      served.push(wish);
      this.pending.delete(key);
      this.granted.add(key);
    }
    return chosen;
  }
}
