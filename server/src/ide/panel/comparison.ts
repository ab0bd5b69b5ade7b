import { groupBy } from '../../base/cache';
import { describeHosts } from '../../catalog/host-groups';
import { isEmpty, type PackageChange, type PlanDifference, type TaskChange } from '../../plan/compare';
import type { PackageCell } from '../../plan/matrix';
import type { Step } from '../../plan/steps';
import type { Workspace } from '../../project/workspace';
import type { ChangeView, ComparisonView, Place } from './messages';
import { placeOf } from './places';

const changeOf = (before: unknown, after: unknown): ChangeView['change'] => (before && after ? 'changed' : after ? 'added' : 'removed');

/** Lines of another version of a file lead nowhere. */
function placeIn(workspace: Workspace, step: Step | undefined): Place | undefined {
  const node = step?.task.node;
  return node && workspace.goodDocument(node.file.path)?.file.text === node.file.text ? placeOf(node) : undefined;
}

function packageChange({ name, before, after }: PackageChange, workspace: Workspace): ChangeView {
  const stateOf = ({ state, verdict }: PackageCell): string => (verdict === 'runs' ? state : `${state} (${verdict})`);
  const detail = [before, after].flatMap((cell) => (cell ? stateOf(cell) : [])).join(' → ');
  return { of: 'package', change: changeOf(before, after), label: name, detail: detail === 'present' ? undefined : detail, place: placeIn(workspace, (after ?? before)?.step) };
}

function taskChange({ title, before, after, changedArguments }: TaskChange, workspace: Workspace): ChangeView {
  const verdicts = [before, after].flatMap((step) => step?.verdict ?? []).join(' → ');
  const detail = changedArguments.length > 0 ? `other ${changedArguments.join(', ').replace('_raw_params', 'arguments')}` : verdicts === 'runs' ? undefined : verdicts;
  return { of: 'task', change: changeOf(before, after), label: title, detail, place: placeIn(workspace, after ?? before) };
}

/** `before` and `after` name the two sides. */
export function comparisonView(workspace: Workspace, before: string, after: string, differences: readonly PlanDifference[]): ComparisonView {
  const hosts = differences.map((each) => each.after.host);
  const describe = (some: readonly PlanDifference[]): string =>
    (hosts.length === 1 ? '' : some.length === hosts.length ? 'all hosts' : describeHosts(some.map((each) => each.after.host.id), hosts));
  const changed = differences.filter((each) => !isEmpty(each)).map((difference) => ({
    difference,
    changes: [...difference.packages.map((each) => packageChange(each, workspace)), ...difference.tasks.map((each) => taskChange(each, workspace))],
  }));
  const groups = [...groupBy(changed, ({ changes }) => JSON.stringify(changes)).values()]
    .map((same) => ({ hosts: describe(same.map(({ difference }) => difference)), changes: same[0]?.changes ?? [] }));
  const unchanged = differences.filter(isEmpty);
  return { before, after, groups, same: unchanged.length > 0 ? describe(unchanged) : undefined };
}
