import { perObject } from '../../base/cache';
import { textFact } from '../../catalog/hosts';
import { moduleName } from '../../catalog/modules';
import { TemplateError } from '../../jinja/errors';
import { weightier, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import type { Task } from '../../model/tasks';
import { Evaluation, expandQuietly } from '../scope/evaluation';
import { recordReadsApart, type Scope } from '../scope/scope';
import { itemsOfLoop } from '../scope/loops';
import { COMMAND_MODULES, commandPackages, modulePackages } from './packages';
import { conditionsOf, newRun, strongest, type Run, type Step } from './steps';

function runOf(task: Task, module: string, scope: Scope, item: Value | undefined, itemDoubt: Cause | undefined): Run {
  const { frame } = scope;
  const evaluation = new Evaluation(scope);
  const { falseAt, doubt } = evaluation.all(conditionsOf({ frame, task }));
  const doubts = weightier(frame.doubt, itemDoubt ?? doubt);
  const run = newRun(scope, item, falseAt ? 'skipped' : doubts ? 'depends' : 'runs', doubts);
  run.skippedBy = falseAt;
  const args = falseAt ? undefined : evaluation.expand(task.args);
  run.input = evaluation.input;
  run.delegate = expandQuietly(scope, task.delegateTo ?? frame.delegateTo) || undefined;
  if (!(args instanceof Dict)) return run;
  run.args = args;
  if (module === 'package') run.backend = textFact(scope.host.facts, 'pkg_mgr');
  if (COMMAND_MODULES.has(module)) commandPackages(run, args);
  else modulePackages(run, args, run.backend ?? module, undefined);
  return run;
}

function stepOf(scope: Scope): Step | undefined {
  const { task, frame } = scope;
  if (!task) return undefined;
  const module = moduleName(task.module, scope.hostScope.context.setup.semantics);
  const items = task.loop && itemsOfLoop(task, task.loop, new Evaluation(scope));
  const runs =
    items && !(items instanceof TemplateError)
      ? items.map(({ value, variables, doubt }) => runOf(task, module, scope.with(variables), value, doubt))
      : [runOf(task, module, scope, undefined, undefined)];
  const deciding = strongest(runs);
  return (
    deciding && {
      task,
      frame,
      scope,
      module,
      verdict: deciding.verdict,
      runs,
      deciding,
      onFailure: 'stops',
      unsupported: undefined,
      before: undefined,
    }
  );
}

/** The task of a scope, evaluated after the walk and without a trace in it. It has its conditions, loop and arguments, and no faults. */
export const deferredStep = perObject((scope: Scope) => {
  const reads = new Map<string, Value | undefined>();
  return { step: recordReadsApart(reads, () => stepOf(scope)), reads };
});
