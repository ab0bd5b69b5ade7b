import { Analysis } from '../plan/query/analysis';
import { playsLeftOut } from '../plan/query/plays';
import type { Scenario } from '../plan/query/setup';
import { diffAtAllCalls } from './all-calls';
import { diffAtCall, type Diff } from './diff';
import { joinDiffs } from './merge';
import { choosesPlays, diffOtherPlays } from './other-plays';

/** Two roles, playbooks or entry points. A side is undefined where it does not exist. `current` was made with `scenario`. */
export function* diffTargets(old: Analysis | undefined, current: Analysis | undefined, scenario: Scenario): Generator<void, Diff> {
  const first = yield* diffAtCall(old, current);
  const sides = [old ?? [], current ?? []].flat();
  const isWhole = sides.every(({ setup }) => !setup.role && !choosesPlays(setup.project, scenario));
  const plays = isWhole ? sides.flatMap(({ setup, plans }) => playsLeftOut(setup, plans)) : [];
  const others = yield* diffOtherPlays(first, plays, (narrow) =>
    diffAtCall(old && new Analysis(narrow(old.setup)), current && new Analysis(narrow(current.setup))),
  );
  return joinDiffs([first, ...others]);
}

/** As `diffTargets`, for two versions of one. A role's calls can then be paired too. */
export function diffVersions(old: Analysis | undefined, current: Analysis | undefined, scenario: Scenario): Generator<void, Diff> {
  return old && current?.setup.role ? diffAtAllCalls(old, current, scenario) : diffTargets(old, current, scenario);
}
