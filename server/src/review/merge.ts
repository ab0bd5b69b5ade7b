import { groupBy } from '../base/cache';
import { identityOf, type Delta, type PossibleDelta } from './changes';
import { isAllClear, isChange, subjectOf, type Diff, type VersionDiff } from './diff';
import { isNoRepeat } from './finding-changes';
import { joinReaches } from './reach';
import { unseenNotes } from './unseen';
import { hasBothValues } from './variable-changes';

// One report from several diffs.

/** Of several changes to one variable, one that only a single side has says the least. */
function isTelling(delta: Delta, _: number, all: readonly Delta[]): boolean {
  return delta.kind !== 'variable' || hasBothValues(delta) || !all.some((other) => other.name === delta.name && hasBothValues(other));
}

/** One report for several roles and playbooks. What two of them share stands once. */
export function mergeDiffs(diffs: readonly Diff[]): Diff {
  const distinct = <T>(items: readonly T[]): T[] => [...new Set(items)];
  const hosts = [
    ...groupBy(
      diffs.flatMap((each) => each.hosts),
      ({ host }) => host.id,
    ).values(),
  ].flatMap((same) =>
    same
      .slice(0, 1)
      .map((first) => ({
        ...first,
        machines: distinct(same.flatMap(({ machines }) => machines)),
        reach: joinReaches(same.map(({ reach }) => reach)),
        deltas: [...new Map(same.flatMap(({ deltas }) => deltas).map((delta) => [identityOf(delta), delta])).values()]
          .filter(isTelling)
          .filter(isNoRepeat),
        handlers: distinct(same.flatMap(({ handlers }) => handlers)),
      })),
  );
  const problems = { before: diffs.flatMap((each) => each.problems.before), after: diffs.flatMap((each) => each.problems.after) };
  return { hosts, problems, notes: distinct(diffs.flatMap(({ notes }) => notes)) };
}

/** Whether a change is the one that another call could only suspect. A file as a whole, or a task that is gone, has no place to match. */
function explains(change: Delta, { location, of, isGone }: PossibleDelta): boolean {
  if (!isChange(change) || change.kind === 'possible' || !location || change.location?.file.path !== location.file.path) return false;
  return of === 'file' || isGone || change.location.start === location.start;
}

/** What a later call adds, though an earlier one has a change of the same thing: other lines of a file, or another verdict. */
function newsIn(delta: Delta): string {
  if (delta.kind === 'file') return identityOf(delta, false);
  return delta.kind === 'argument' ? String(delta.argument) : delta.kind === 'task' ? String(delta.after === 'fails') : '';
}

/** Each change stays with the first call that has it as it stands, or else with the first that has it under other options. */
function withoutRepeats(diffs: readonly VersionDiff[]): Diff[] {
  const all = diffs.flatMap(({ hosts }, call) => hosts.flatMap(({ host, deltas }) => deltas.map((delta) => ({ call, host, delta }))));
  const bySubject = groupBy(all, ({ host, delta }) => `${host.id} ${subjectOf(delta)} ${newsIn(delta)}`);
  const kept = [...bySubject.values()].flatMap((same) => {
    const best = same.find(({ delta }) => !delta.under) ?? same[0];
    return same.filter(({ call }) => call === best?.call);
  });
  const isExplained = ({ call, delta }: (typeof all)[number]): boolean =>
    delta.kind === 'possible' && all.some((other) => other.call !== call && explains(other.delta, delta));
  const left = kept.filter((each) => !isExplained(each));
  const firstCalls = groupBy(
    left.toSorted((a, b) => a.call - b.call),
    ({ host, delta }) => `${host.id} ${subjectOf(delta)}`,
  );
  const shown = new Map(
    left.map(({ call, host, delta }) => {
      const name = delta.kind !== 'argument' && firstCalls.get(`${host.id} ${subjectOf(delta)}`)?.[0]?.call !== call && diffs[call]?.call;
      return [delta, name ? { ...delta, under: [name, ...(delta.under ?? [])] } : delta];
    }),
  );
  return diffs.map((diff) => ({
    ...diff,
    hosts: diff.hosts.map((host) => ({ ...host, deltas: host.deltas.flatMap((delta) => shown.get(delta) ?? []) })),
  }));
}

/** The same two versions, compared at several calls, in several plays or for several targets. */
export function joinDiffs(diffs: readonly VersionDiff[]): Diff {
  const { hosts, problems, notes } = diffs[0] && diffs.length === 1 ? diffs[0] : mergeDiffs(withoutRepeats(diffs));
  const unseen = diffs.map((each) => each.unseen);
  return { hosts, problems, notes: [...unseenNotes(unseen, isAllClear(hosts)), ...notes] };
}
