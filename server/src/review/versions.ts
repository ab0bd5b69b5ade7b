import type { Analysis } from '../plan/query/analysis';
import type { Scenario } from '../plan/query/setup';
import { diffAtAllCalls } from './all-calls';
import { diffAtCall, type Diff } from './diff';
import { joinDiffs } from './merge';
import { diffPlaybooks } from './other-plays';

/** Two roles, playbooks or entry points. A side is undefined where it does not exist. `current` was made with `scenario`. */
export function* diffTargets(old: Analysis | undefined, current: Analysis | undefined, scenario: Scenario): Generator<void, Diff> {
  if (old && current && !old.setup.role && !current.setup.role) return yield* diffPlaybooks(old, current, scenario);
  return joinDiffs([yield* diffAtCall(old, current)]);
}

/** As `diffTargets`, for two versions of one. A role's calls can then be paired too. */
export function diffVersions(old: Analysis | undefined, current: Analysis | undefined, scenario: Scenario): Generator<void, Diff> {
  return old && current?.setup.role ? diffAtAllCalls(old, current, scenario) : diffTargets(old, current, scenario);
}
