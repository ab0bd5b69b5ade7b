import { taskTitle } from '../../model/tasks';
import { packagesOf } from '../../plan/query/matrix';
import { strongest, type HostPlan } from '../../plan/query/steps';
import type { Line, Table } from './table';

export interface CellExpectation {
  readonly field: 'installs' | 'neverInstalls' | 'runs' | 'skips';
  readonly name: string;
}

/** What a test in `.rolecast.yml` would say of a row on these hosts. Undefined where no such test would pass. */
export function expectationOf(table: Table, line: Line, plans: readonly HostPlan[]): CellExpectation | undefined {
  const name = line.package?.name ?? line.task?.task.name;
  // A name with a secret in it is shown masked, and does not belong in a test.
  if (
    !name ||
    line.package?.absent ||
    (line.package && name !== line.row.label) ||
    plans.some((plan) => line.row.stopped?.charAt(table.plans.indexOf(plan)) === 'x')
  )
    return undefined;
  const letters = new Set(plans.map((plan) => line.row.cells.charAt(table.plans.indexOf(plan)).replace('-', 's')));
  // A test knows tasks by name alone, so all that have the name count.
  const verdicts = new Set(
    plans.map(
      (plan) =>
        (line.package
          ? strongest(packagesOf(plan).filter((each) => each.name === name && each.state !== 'absent'))
          : strongest(plan.steps.filter(({ task }) => taskTitle(task) === name))
        )?.verdict ?? 'skipped',
    ),
  );
  if (letters.size !== 1 || verdicts.size !== 1) return undefined;
  if (letters.has('r') && verdicts.has('runs')) return { field: line.package ? 'installs' : 'runs', name };
  return letters.has('s') && verdicts.has('skipped') ? { field: line.package ? 'neverInstalls' : 'skips', name } : undefined;
}
