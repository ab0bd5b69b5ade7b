import { taskTitle } from '../../server/src/model/tasks';
import { reasonOf } from '../../server/src/plan/query/explain';
import { packagesOf } from '../../server/src/plan/query/matrix';
import type { Scenario } from '../../server/src/plan/setup/scenario';
import { analyseFixture } from '../support/project';

export function planOf(fixture: string, scenario: Scenario = {}, path = '.') {
  return analyseFixture(fixture, { hosts: ['debian-12'], ...scenario }, path).plans[0]!;
}

/** By task name. Tasks without one are left out. */
export function verdicts(...args: Parameters<typeof planOf>) {
  return Object.fromEntries(
    planOf(...args)
      .steps.filter(({ task }) => task.name)
      .map(({ task, verdict }) => [task.name, verdict]),
  );
}

export function reasons(...args: Parameters<typeof planOf>) {
  return Object.fromEntries(planOf(...args).steps.map((step) => [taskTitle(step.task), reasonOf(step)]));
}

export function packages(...args: Parameters<typeof planOf>) {
  return packagesOf(planOf(...args)).map(({ name, state, manager, verdict }) => `${name} ${state} ${manager} ${verdict}`);
}
