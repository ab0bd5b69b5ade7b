import { perObject } from '../../base/cache';
import type { Semantics } from '../../catalog/semantics';
import { str } from '../../jinja/python';
import { Dict, type Value } from '../../jinja/values';
import { type Task } from '../../model/tasks';
import type { PlanContext } from './context';
import type { HostRun } from './host-run';
import { type Run } from './steps';
import { openResult, skippedResult } from './result-values';

export function sharedLoopResult({ context }: HostRun, task: Task, runs: readonly Run[]): Dict {
  const last = lastLoopResults(context).get(task);
  if (last?.runs.length === runs.length && last.runs.every((run, at) => isSameResult(run, runs[at]))) return last.result;
  const result = loopResult(task, runs, context.setup.semantics);
  lastLoopResults(context).set(task, { runs, result });
  return result;
}

/** A result that the last host had too is the same object, so that what comes of it is recalled. */
const lastLoopResults = perObject<PlanContext, Map<Task, { runs: readonly Run[]; result: Dict }>>(() => new Map());

const isSameResult = (a: Run, b: Run | undefined): boolean => a.result === b?.result && a.item === b?.item && a.skippedBy === b?.skippedBy;

/** An item's result holds the variables of the loop too. */
function itemResult(run: Run): Dict {
  const { result, scope } = run;
  const copy = (result instanceof Dict ? result : skippedResult(run)).copy();
  const valueOf = (name: Value | undefined): Value | undefined => (name === undefined ? undefined : scope.locals.get(str(name))?.value);
  for (const name of [valueOf('ansible_loop_var'), 'ansible_loop_var', valueOf('ansible_index_var'), 'ansible_index_var', 'ansible_loop']) {
    const value = valueOf(name);
    if (name !== undefined && value !== undefined) copy.set(name, value);
  }
  return copy;
}

function loopResult(task: Task, runs: readonly Run[], { loopResultHasSkipped }: Semantics): Dict {
  const results = runs.map(itemResult);
  if (runs.every(({ skippedBy }) => skippedBy)) {
    return new Dict([
      ['results', results],
      ['skipped', true],
      ['changed', false],
      ['msg', 'All items skipped'],
    ]);
  }
  const isAny = (key: string): boolean | undefined => {
    const values = results.map((result) => result.get(key) ?? false);
    return values.includes(true) ? true : values.every((value) => value === false) ? false : undefined;
  };
  const [changed, failed] = [isAny('changed'), isAny('failed')];
  const known: [string, Value][] = [['results', results]];
  if (changed !== undefined) known.push(['changed', changed]);
  if (failed !== undefined) known.push(['msg', failed ? 'One or more items failed' : 'All items completed']);
  const ran = results.some((result) => result.get('skipped') === undefined);
  if (ran && loopResultHasSkipped) known.push(['skipped', false]);
  // Until 2.21 dropped `skipped`, it was `failed` that a loop which succeeded lacked.
  if (failed === true || (failed === false && !loopResultHasSkipped)) known.push(['failed', failed]);
  const absent = loopResultHasSkipped ? (failed === false ? 'failed' : undefined) : ran ? 'skipped' : undefined;
  return openResult(task, known, undefined, (key) => key === absent);
}
