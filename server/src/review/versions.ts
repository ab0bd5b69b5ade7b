import { Analysis } from '../plan/query/analysis';
import { playsLeftOut } from '../plan/query/plays';
import type { Scenario } from '../plan/query/setup';
import { diffAtAllCalls } from './all-calls';
import { diffAtCall, type Diff, type VersionDiff } from './diff';
import { diffFurtherScenarios } from './further-scenarios';
import { joinDiffs } from './merge';
import { choosesPlays, diffOtherPlays } from './other-plays';

/** Undefined where it does not exist. */
type Side = Analysis | undefined;

function* diffAllPlays(old: Side, current: Side, scenario: Scenario): Generator<void, VersionDiff[]> {
  const first = yield* diffAtCall(old, current);
  const sides = [old ?? [], current ?? []].flat();
  const isWhole = sides.every(({ setup }) => !setup.role && !choosesPlays(setup.project, scenario));
  const plays = isWhole ? sides.flatMap(({ setup, plans }) => playsLeftOut(setup, plans)) : [];
  const others = yield* diffOtherPlays(first, plays, (narrow) =>
    diffAtCall(old && new Analysis(narrow(old.setup)), current && new Analysis(narrow(current.setup))),
  );
  return [first, ...others];
}

/** Two roles, playbooks or entry points. `current` was made with `scenario`. */
export function* diffTargets(old: Side, current: Side, scenario: Scenario): Generator<void, Diff> {
  return joinDiffs(yield* diffAllPlays(old, current, scenario));
}

/** One for each call, set of plays or further scenario. Unlike those of two targets, the calls of two versions of a role can be paired. */
export function* versionDiffs(old: Side, current: Side, scenario: Scenario): Generator<void, VersionDiff[]> {
  const diffs = yield* old && current?.setup.role ? diffAtAllCalls(old, current, scenario) : diffAllPlays(old, current, scenario);
  return old && current ? [...diffs, ...(yield* diffFurtherScenarios(old, current, scenario, diffs, diffAllPlays))] : diffs;
}

/** As `diffTargets`, for two versions of one. */
export function* diffVersions(old: Side, current: Side, scenario: Scenario): Generator<void, Diff> {
  return joinDiffs(yield* versionDiffs(old, current, scenario));
}
