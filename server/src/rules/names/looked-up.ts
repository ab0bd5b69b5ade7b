import { baseName } from '../../base/paths';
import { Dict } from '../../jinja/values';
import { tableOf } from '../../model/variables';
import { provenanceOfArguments, provenanceOfGuards } from '../../plan/query/provenance';
import { Evaluation } from '../../plan/query/scope';
import { allConditions } from '../../plan/query/steps';
import type { Use } from './uses';

/** Whether a task, or the items of its loop, wait on a look at the host, which may well be for this very name. */
export function isLookedUpFirst({ step, run }: Use): boolean {
  const probes = run.doubt ? [...provenanceOfGuards(step, run).probes, ...provenanceOfArguments(step, run).probes] : [];
  return probes.some(({ subjects }) => subjects.some(({ kind }) => kind !== 'package'));
}

const NOT_FOUND = new Dict(
  Object.entries({ rc: 2, failed: true, changed: false, stdout: '', stdout_lines: [], stderr: '', stderr_lines: [] }),
);

/** An earlier try of the same program guards nothing if the task goes ahead when that try fails. */
export function afterFailedTry(use: Use): Use {
  const { kind, name, step, run } = use;
  if (kind !== 'program' || !run.doubt) return use;
  const tries = [...provenanceOfGuards(step, run).probes].filter(
    ({ step: { module, task }, subjects: [first] }) =>
      module === 'command' && task.failedWhen.length === 0 && first?.kind === 'program' && first.name === baseName(name),
  );
  if (tries.length === 0) return use;
  const scope = run.scope.with(tableOf(tries.map((each) => ({ name: each.step.task.register ?? '', value: NOT_FOUND }))));
  const { doubt, falseAt, error } = new Evaluation(scope).all(allConditions(step));
  return (falseAt ?? error) ? use : { ...use, run: { ...run, scope, doubt } };
}
