import { KeyedCache, perObject } from '../../base/cache';
import { Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { rawOf, type Condition } from '../../model/keywords';
import { type Task } from '../../model/tasks';
import { Evaluation, expandQuietly, templateFault, type Judgement } from '../scope/evaluation';
import { isSimulated } from './gathering';
import { probe } from './probes';
import { causesIn } from './steps';
import { causeOf, DECIDED, NEVER_CHANGES, openResult, SKIPPED_RESULT } from './result-values';
import { completed, givenResult } from './given-results';
import { readsOwnResult, withOwnResult } from './register';
import type { Attempt } from './attempt';

// What a task returns, and what its own conditions make of that.

/** What Ansible does by itself runs no program, and so has none of these. */
const OF_A_PROGRAM = /^(rc|cmd|std(out|err)(_lines)?)$/;

const RESULTS_KEPT = 256;

/** For the results that are the same on every host. */
const plainResults = perObject<Task, KeyedCache<Dict>>(() => new KeyedCache(RESULTS_KEPT));

function moduleResult({ task, frame, module, run, host, returned }: Attempt): Dict {
  const given = run.fault ? undefined : givenResult(host, task);
  if (given) {
    const result = completed(given, task, module);
    if (result.get('failed') === true)
      run.fault = { kind: 'guard', phase: 'action', message: 'the scenario gives it a result that is a failure' };
    return result;
  }
  const isOnHost = run.delegate === undefined && isSimulated(host.state.gathered);
  const answer = run.args && isOnHost && !run.fault ? probe(host.host, module, run.args, causeOf(task)) : undefined;
  if (answer) return openResult(task, [['failed', false], ...answer], module);
  const mayFail = (task.ignoreErrors ?? frame.ignoreErrors ?? false) !== false || task.failedWhen.length > 0 || frame.rescued;
  const isDecided = returned !== undefined && !run.input && causesIn(run.args ?? SKIPPED_RESULT).length === 0;
  const failed = run.outcomeDoubt ? undefined : run.fault ? true : mayFail && !isDecided ? undefined : false;
  return plainResults(task).get([module, failed, ...(returned ?? []).map(([, value]) => value)], () => {
    const known: [string, Value][] = [...(returned ?? [])];
    if (failed !== undefined) known.push(['failed', failed]);
    if (NEVER_CHANGES.has(module)) known.push(['changed', false]);
    return openResult(task, known, module, returned && ((key) => OF_A_PROGRAM.test(key)));
  });
}

const undecided = perObject((task: Task) => new Unknown(causeOf(task), { type: 'bool' }));
const amendedResults = perObject<Dict, KeyedCache<Dict>>(() => new KeyedCache());

function withOutcome(result: Dict, key: 'changed' | 'failed', outcome: boolean | Unknown): Dict {
  return amendedResults(result).get([key, outcome], () => result.copy().set(key, outcome));
}

/** Applies `changed_when`, `failed_when` and `until`, which can turn a failure into a success and are themselves able to fail. */
export function judgeResult(attempt: Attempt): void {
  const { host, task, frame, run } = attempt;
  const isRead = task.register !== undefined || (task.notify ?? frame.notify) !== undefined || frame.rescued || readsOwnResult(task);
  if (!isRead && task.changedWhen.length + task.failedWhen.length + task.until.length === 0 && !givenResult(host, task)) return;
  // An error in an expression leaves no result to judge.
  if (run.fault?.kind === 'template') return;
  const result = judged(attempt, judged(attempt, moduleResult(attempt), 'changed', task.changedWhen), 'failed', task.failedWhen);
  run.result = task.until.length === 0 || run.fault ? result : retried(attempt, result);
}

/** Evaluates conditions on a task's own result, and gives the run the fault that they have or may have. */
function judgeOn(attempt: Attempt, result: Dict, conditions: readonly Condition[]): Judgement {
  const { run } = attempt;
  const evaluation = new Evaluation(withOwnResult(attempt, result));
  const judgement = evaluation.all(conditions);
  run.input ??= evaluation.input;
  const { doubt, error } = judgement;
  if (doubt && (error ?? doubt.mayFail)) run.outcomeDoubt ??= doubt;
  else if (error) run.fault ??= templateFault(error.error, 'result', error.condition);
  return judgement;
}

/** A module is taken to get there in the end. What Ansible does by itself comes out the same on every attempt. */
function retried(attempt: Attempt, result: Dict): Dict {
  const { task, run, host } = attempt;
  const isFinal = DECIDED.has(attempt.module) || givenResult(host, task) !== undefined;
  if (expandQuietly(run.scope, rawOf(task.node, 'retries')) === 0) return result;
  const { falseAt } = judgeOn(attempt, result, task.until);
  // A `failed_when` has the last word, though the result says `failed`.
  if (falseAt && isFinal && task.failedWhen.length > 0 && !run.fault) return withOutcome(result, 'failed', true);
  if (falseAt && isFinal)
    run.fault = { kind: 'guard', phase: 'result', message: 'its until never holds', condition: falseAt, location: falseAt.node };
  return run.fault ? withOutcome(result, 'failed', true) : result;
}

function judged(attempt: Attempt, result: Dict, key: 'changed' | 'failed', conditions: readonly Condition[]): Dict {
  if (conditions.length === 0) return result;
  const { task, run, module } = attempt;
  const { falseAt, doubt, error } = judgeOn(attempt, result, conditions);
  const outcome = falseAt ? false : doubt || error ? undecided(task) : true;
  if (error && !doubt) return withOutcome(result, 'failed', true);
  if (key === 'failed' && run.fault?.phase === 'action' && outcome !== true) {
    if (outcome === false) run.fault = undefined;
    else run.outcomeDoubt = causeOf(task);
  } else if (key === 'failed' && outcome === true && (NEVER_CHANGES.has(module) || result.size > 1)) {
    const condition = conditions.at(-1);
    run.fault ??= { kind: 'guard', phase: 'result', message: 'its failed_when is true', condition, location: condition?.node };
  }
  return withOutcome(result, key, outcome);
}
