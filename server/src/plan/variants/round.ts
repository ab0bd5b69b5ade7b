import { cached, perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import { Evaluation } from '../scope/evaluation';
import { assumedVariables } from '../scope/play-scope';
import { namesInCondition } from '../scope/reads';
import { allConditions, type Step } from '../walk/steps';
import { isSameAssumption, keyOf, type Assumption } from './assumptions';

/** A task, a task file, a template's branch or an entry of a package map that is off, with the changes that should turn it on for some hosts. */
export interface Goal {
  readonly place: Location;
  readonly assumptions: readonly Assumption[];
  readonly hosts: Set<Host>;
  /** Absent for an entry. */
  readonly step?: Step;
  /** The task, file or branch. */
  readonly subject?: object;
  /** It stayed off beside the changes for other goals, so it gets a plan of its own. */
  readonly alone?: boolean;
}

/** Changes that go together, and the hosts to plan them on. */
export interface Round {
  readonly assumptions: readonly Assumption[];
  readonly hosts: ReadonlySet<Host>;
  readonly goals: ReadonlySet<Goal>;
}

const namesBehindStep = perObject(
  (step: Step) => new Set(allConditions(step).flatMap((condition) => namesInCondition(step.deciding.scope, condition))),
);

/** The variables by which the changes for other goals could turn this one off again, as `late: true` does under `when: not late`. */
function namesExposing({ step, assumptions }: Goal): string[] {
  return step ? [...namesBehindStep(step)].filter((name) => !assumptions.some((own) => own.name === name)) : [];
}

function isOffUnder({ step }: Goal, assumptions: readonly Assumption[]): boolean {
  return !!step && new Evaluation(step.deciding.scope.with(assumedVariables(assumptions))).all(allConditions(step)).falseAt !== undefined;
}

/** Takes each goal in turn whose changes do not conflict with those before, so that one plan for each host covers them. */
export function roundFor(candidates: readonly Goal[]): Round {
  const goals = new Set<Goal>();
  const chosen = new Map<string, Assumption>();
  const exposed = new Map<string, Goal[]>();
  for (const goal of candidates) {
    const { assumptions } = goal;
    if (!assumptions.every((each) => isSameAssumption(each, chosen.get(keyOf(each)) ?? each))) continue;
    const added = assumptions.filter((each) => !chosen.has(keyOf(each)));
    const isSame = added.length === 0 && assumptions.length === chosen.size;
    if (goals.size > 0 && (goal.alone || candidates[0]?.alone) && !isSame) continue;
    const names = namesExposing(goal);
    const atRisk = new Set(added.flatMap(({ kind, name }) => (kind === 'variable' ? (exposed.get(name) ?? []) : [])));
    if (names.some((name) => chosen.has(keyOf({ kind: 'variable', name })))) atRisk.add(goal);
    const together = atRisk.size > 0 ? [...chosen.values(), ...added] : [];
    if ([...atRisk].some((each) => isOffUnder(each, together))) continue;
    for (const each of added) chosen.set(keyOf(each), each);
    for (const name of names) cached(exposed, name, () => []).push(goal);
    goals.add(goal);
  }
  return { assumptions: [...chosen.values()], goals, hosts: new Set([...goals].flatMap(({ hosts }) => [...hosts])) };
}
