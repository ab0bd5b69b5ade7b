import { groupBy } from '../../base/cache';
import { oneLine } from '../../base/words';
import { describeHosts } from '../../catalog/host-groups';
import { FREE_FORM } from '../../model/task-action';
import { isEmpty, type PackageChange, type PlanDifference, type TaskChange } from '../../review/compare';
import type { PackageCell } from '../../plan/query/matrix';
import type { Step } from '../../plan/query/steps';
import type { Workspace } from '../../project/workspace';
import { argumentsOf } from './action';
import type { ChangeView, ComparisonView, Place } from './messages';
import { placeOf } from './places';

const MAX_VALUE_LENGTH = 200;

const changeOf = (before: unknown, after: unknown): ChangeView['change'] => (before && after ? 'changed' : after ? 'added' : 'removed');

/** Lines of another version of a file lead nowhere. */
function placeIn(workspace: Workspace, step: Step | undefined): Place | undefined {
  const node = step?.task.node;
  return node && workspace.goodDocument(node.file.path)?.file.text === node.file.text ? placeOf(node) : undefined;
}

function packageChange({ name, before, after }: PackageChange, workspace: Workspace): ChangeView {
  const stateOf = ({ state, verdict }: PackageCell): string => (verdict === 'runs' ? state : `${state} (${verdict})`);
  const detail = [before, after].flatMap((cell) => (cell ? stateOf(cell) : [])).join(' → ');
  return {
    of: 'package',
    change: changeOf(before, after),
    label: name,
    detail: detail === 'present' ? undefined : detail,
    place: placeIn(workspace, (after ?? before)?.step),
  };
}

/** `dest: /etc/chrony/chrony.conf → /etc/chrony.conf`. Of a loop, only the names. */
function argumentChanges(before: Step, after: Step, names: readonly string[]): string {
  const [old, current] = [before, after].map((step) => new Map(step.runs.length === 1 ? argumentsOf(step, step.deciding) : []));
  return names
    .map((name) => (name === FREE_FORM ? '' : name))
    .map((name) => {
      const [was, is] = [old?.get(name), current?.get(name)].map((value) => value && oneLine(value).slice(0, MAX_VALUE_LENGTH));
      if (was === is || before.runs.length > 1 || after.runs.length > 1)
        return `other ${name === '' || name.startsWith('(') ? 'arguments' : name}`;
      return `${name && `${name}: `}${was ?? 'not given'} → ${is ?? 'not given'}`;
    })
    .join(' · ');
}

function taskChange({ title, before, after, changedArguments }: TaskChange, workspace: Workspace): ChangeView {
  const verdicts = [before, after].flatMap((step) => step?.verdict ?? []).join(' → ');
  const detail =
    before && after && changedArguments.length > 0
      ? argumentChanges(before, after, changedArguments)
      : verdicts === 'runs'
        ? undefined
        : verdicts;
  return { of: 'task', change: changeOf(before, after), label: title, detail, place: placeIn(workspace, after ?? before) };
}

/** `before` and `after` name the two sides. */
export function comparisonView(
  workspace: Workspace,
  before: string,
  after: string,
  differences: readonly PlanDifference[],
): ComparisonView {
  const hosts = differences.map((each) => each.after.host);
  const describe = (some: readonly PlanDifference[]): string =>
    hosts.length === 1
      ? ''
      : some.length === hosts.length
        ? 'all hosts'
        : describeHosts(
            some.map((each) => each.after.host.id),
            hosts,
          );
  const changed = differences
    .filter((each) => !isEmpty(each))
    .map((difference) => ({
      difference,
      changes: [
        ...difference.packages.map((each) => packageChange(each, workspace)),
        ...difference.tasks.map((each) => taskChange(each, workspace)),
      ],
    }));
  const groups = [...groupBy(changed, ({ changes }) => JSON.stringify(changes)).values()].map((same) => ({
    hosts: describe(same.map(({ difference }) => difference)),
    changes: same[0]?.changes ?? [],
  }));
  const unchanged = differences.filter(isEmpty);
  return { before, after, groups, same: unchanged.length > 0 ? describe(unchanged) : undefined };
}
