import { firstFew } from '../base/words';
import type { Analysis } from '../plan/query/analysis';
import type { Scenario } from '../plan/query/setup';
import { furtherCalls } from '../rules/engine/further-calls';
import { identityOf } from './changes';
import { analyseForReview, analyseVersion, twinRoute } from './counterpart';
import { diffAtCall, isChange, mergeDiffs, unseenNotes, type Diff, type HostDiff, type VersionDiff } from './diff';

// A change that does nothing as one play calls a role may show with the values that another gives it.

/** Each costs a whole diff, and a role of shared variables may have dozens. */
const MAX_FURTHER_CALLS = 6;
const MAX_LISTED_CALLS = 3;

/** What one call has only under other options, another may have as it stands. */
function withoutSuperseded(host: HostDiff): HostDiff {
  const sure = new Set(host.deltas.flatMap((delta) => (delta.under ? [] : identityOf(delta, false))));
  return { ...host, deltas: host.deltas.filter((delta) => !delta.under || !sure.has(identityOf(delta, false))) };
}

const sureChanges = ({ hosts }: Diff): string[] =>
  hosts.flatMap(({ deltas }) => deltas.flatMap((delta) => (isChange(delta) && !delta.under ? identityOf(delta, false) : [])));

const isOutsideLimit = ({ setup: { scenario, fleet } }: Analysis): boolean =>
  scenario.limit !== undefined && fleet.members.every(({ standsInFor }) => standsInFor !== undefined);

/** Two versions of a playbook, or of a role at each call that gives it other values. `current` was made with `scenario`. */
export function* diffAtAllCalls(old: Analysis | undefined, current: Analysis, scenario: Scenario): Generator<void, Diff> {
  const first = yield* diffAtCall(old, current);
  const { role, tasksFrom } = current.setup;
  const calls = role && old ? furtherCalls(role, { ...scenario, tasksFrom }) : [];
  const diffs: VersionDiff[] = [first];
  const [shown, telling, left] = [new Set(sureChanges(first)), new Set<string>(), new Set<string>()];
  for (const route of calls) {
    const after = analyseForReview(current.setup, { ...scenario, callSite: route.id, route });
    if (isOutsideLimit(after)) continue;
    if (!old?.setup.role || !twinRoute(old.setup.role, route) || diffs.length > MAX_FURTHER_CALLS) {
      left.add(route.id);
      continue;
    }
    const diff = yield* diffAtCall(analyseVersion(old.setup.project.workspace, after.setup), after);
    diffs.push(diff);
    if (sureChanges(diff).some((change) => !shown.has(change))) telling.add(route.id);
  }
  const listed = (ids: ReadonlySet<string>): string => firstFew([...ids], MAX_LISTED_CALLS);
  const merged = diffs.length > 1 ? mergeDiffs(diffs) : first;
  const notes = [
    ...unseenNotes(diffs),
    ...merged.notes,
    ...(telling.size > 0 ? [`Some changes show only as the role is called at ${listed(telling)}.`] : []),
    ...(left.size > 0 ? [`Not compared with the values that it gets at ${listed(left)}.`] : []),
  ];
  return { hosts: merged.hosts.map(withoutSuperseded), problems: merged.problems, notes };
}
