import { groupBy } from '../base/cache';
import { firstFew } from '../base/words';
import { Analysis } from '../plan/query/analysis';
import type { Scenario } from '../plan/query/setup';
import { furtherCalls } from '../rules/engine/further-calls';
import type { Delta, PossibleDelta } from './changes';
import { analyseForReview, analyseVersion, twinRoute } from './counterpart';
import { diffAtCall, isChange, mergeDiffs, subjectOf, unseenNotes, type Diff, type VersionDiff } from './diff';

// A change that does nothing as one play calls a role may show with the values that another gives it.

/** Each costs a whole diff, and a role of shared variables may have dozens. */
const MAX_COMPARED_CALLS = 7;
const MAX_LISTED_CALLS = 3;

const isOutsideLimit = ({ setup: { scenario, fleet } }: Analysis): boolean =>
  scenario.limit !== undefined && fleet.members.every(({ standsInFor }) => standsInFor !== undefined);

/** Whether a change is the one that another call could only suspect. A file as a whole, or a task that is gone, has no place to match. */
function explains(change: Delta, { location, of, isGone }: PossibleDelta): boolean {
  if (change.kind === 'possible' || !location || change.location?.file.path !== location.file.path) return false;
  return of === 'file' || isGone || change.location.start === location.start;
}

/** Each change stays with the first call that has it as it stands, or else with the first that has it under other options. */
function withoutRepeats(diffs: readonly Diff[]): Diff[] {
  const all = diffs.flatMap(({ hosts }, call) => hosts.flatMap(({ host, deltas }) => deltas.map((delta) => ({ call, host, delta }))));
  const bySubject = groupBy(all, ({ host, delta }) => `${host.id} ${subjectOf(delta)} ${delta.kind === 'argument' && delta.argument}`);
  const kept = [...bySubject.values()].flatMap((same) => {
    const best = same.find(({ delta }) => !delta.under) ?? same[0];
    return same.filter(({ call }) => call === best?.call);
  });
  const isExplained = ({ call, delta }: (typeof all)[number]): boolean =>
    delta.kind === 'possible' && all.some((other) => other.call !== call && explains(other.delta, delta));
  const deltas = new Set(kept.filter((each) => !isExplained(each)).map(({ delta }) => delta));
  return diffs.map((diff) => ({
    ...diff,
    hosts: diff.hosts.map((host) => ({ ...host, deltas: host.deltas.filter((delta) => deltas.has(delta)) })),
  }));
}

const isSure = (delta: Delta): boolean => isChange(delta) && !delta.under && delta.kind !== 'possible';
const sureSubjects = ({ hosts }: Diff): string[] => hosts.flatMap(({ deltas }) => deltas.filter(isSure).map(subjectOf));

/** The calls may rule a change out by values that are no options, such as what an earlier task sets. */
function* differsAlone({ setup: old }: Analysis, { setup }: Analysis): Generator<void, boolean> {
  const alone = { ...setup, scenario: { ...setup.scenario, alone: true }, callSite: undefined, otherCallSites: undefined };
  const { hosts } = yield* diffAtCall(analyseVersion(old.project.workspace, alone), new Analysis(alone));
  return hosts.some(({ deltas }) => deltas.some((delta) => isChange(delta) && delta.kind !== 'finding' && delta.kind !== 'possible'));
}

/** Two versions of a playbook, or of a role at each call that gives it other values. `current` was made with `scenario`. */
export function* diffAtAllCalls(old: Analysis | undefined, current: Analysis, scenario: Scenario): Generator<void, Diff> {
  const first = yield* diffAtCall(old, current);
  const { role, tasksFrom } = current.setup;
  const diffs: VersionDiff[] = [first];
  const [shown, telling, left] = [new Set(sureSubjects(first)), new Set<string>(), new Set<string>()];
  for (const route of role && old ? furtherCalls(role, { ...scenario, tasksFrom }) : []) {
    const after = analyseForReview(current.setup, { ...scenario, callSite: route.id, route });
    if (isOutsideLimit(after)) continue;
    if (!old?.setup.role || !twinRoute(old.setup.role, route) || diffs.length >= MAX_COMPARED_CALLS) {
      left.add(route.id);
      continue;
    }
    const diff = yield* diffAtCall(analyseVersion(old.setup.project.workspace, after.setup), after);
    diffs.push(diff);
    if (sureSubjects(diff).some((subject) => !shown.has(subject))) telling.add(route.id);
  }
  const listed = (ids: ReadonlySet<string>): string => firstFew([...ids], MAX_LISTED_CALLS);
  const { hosts, problems, notes } = diffs.length > 1 ? mergeDiffs(withoutRepeats(diffs)) : first;
  const isAllClear = !hosts.some(({ deltas }) => deltas.some(isChange));
  const hidesChange = old && current.setup.callSite && first.isRoleEdited && isAllClear && (yield* differsAlone(old, current));
  return {
    hosts,
    problems,
    notes: [
      ...unseenNotes(diffs),
      ...notes,
      ...(telling.size > 0 ? [`Some changes show only as the role is called at ${listed(telling)}.`] : []),
      ...(hidesChange ? ['The role does differ when it is planned alone, without the values that it is called with.'] : []),
      ...(left.size > 0 ? [`Not compared with the values that it gets at ${listed(left)}.`] : []),
    ],
  };
}
