import { perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import type { Cause } from '../../jinja/unknown';
import type { Condition } from '../../model/keywords';
import { lowerItem, taskTitle, type Task } from '../../model/tasks';
import { stepsOf } from './analysis';
import { conditionClause, describeClause, shortCircuit, type Clause } from './clauses';
import { mayQuoteValues, secretsOfRun } from './secrets';
import { trailOf } from '../scope/frame';
import type { Scope } from '../scope/scope';
import { isNoLog, mayHoldSecrets } from '../scope/secrets';
import { conditionsOf, metaAction, strongest, type HostPlan, type Run, type Step, type Verdict } from '../walk/steps';

export interface Explanation {
  readonly verdict: Verdict;
  /** One line. Code is in backticks. */
  readonly summary: string;
  /** Where to look: the deciding clause, else the task or entry. */
  readonly location: Location | undefined;
  /** All must hold. Outer ones come first. */
  readonly clauses: readonly Clause[];
  /** What a `depends` waits for. */
  readonly cause: Cause | undefined;
  /** The step that decided, which may be an include. */
  readonly step: Step | undefined;
}

const SKIPPED_BY = {
  'empty-loop': 'its loop has no items',
  tags: 'its tags are not selected',
  'not-notified': 'no task notifies it',
  verbosity: 'it prints only under -v',
  'run-once': 'it runs once, on the first host of the play',
};

export function causeOf(run: Run): Cause | undefined {
  return run.verdict === 'depends' ? (run.doubt ?? run.outcomeDoubt ?? run.input) : undefined;
}

function faultText(step: Step, run: Run): string {
  const { fault, scope } = run;
  if (!fault) return '';
  const message = secretsOfRun(step, run).mask(fault.message);
  if (fault.kind === 'guard' && fault.condition) return `${message}: ${describeClause(conditionClause(scope, fault.condition))}`;
  return isNoLog(step.scope) && fault.kind !== 'module' && fault.error?.kind !== 'undefined' ? 'an error that no_log hides' : message;
}

function causeText(step: Step, run: Run): string {
  const cause = causeOf(run);
  if (!cause) return 'a real run';
  return mayQuoteValues(cause) && cause !== step.frame.doubt ? secretsOfRun(step, run).mask(cause.text) : cause.text;
}

const wordingKey = perObject<Condition, object>(() => ({}));

/** Most conditions read the same values on every host, so their wording is kept too. */
function describeCondition(scope: Scope, condition: Condition): string {
  const describe = (): string => describeClause(conditionClause(scope, condition));
  const { outcomes } = scope.hostScope;
  return outcomes && !mayHoldSecrets(scope) ? outcomes.of(wordingKey(condition), scope, describe) : describe();
}

/** One line on why a run has its verdict. */
export function reasonOf(step: Step, run: Run = step.deciding): string {
  const { skippedBy, scope, verdict } = run;
  if (verdict === 'skipped') return typeof skippedBy === 'object' ? describeCondition(scope, skippedBy) : SKIPPED_BY[skippedBy ?? 'tags'];
  if (verdict === 'fails') return faultText(step, run) + (step.onFailure === 'stops' ? '' : ` (the failure is ${step.onFailure})`);
  const failure = run.fault ? faultText(step, run) : run.outcomeDoubt?.sound && 'a part of an expression cannot be evaluated on this host';
  if (verdict === 'depends') return `depends on ${causeText(step, run)}${failure ? `; it may fail: ${failure}` : ''}`;
  const conditions = conditionsOf(step);
  if (conditions.length > 0) return conditions.map((condition) => describeCondition(scope, condition)).join('; ');
  return step.frame.inHandlers ? 'it is notified' : 'it has no condition';
}

export function explainStep(step: Step, run: Run = step.deciding): Explanation {
  const { scope, skippedBy, doubtedBy, fault, verdict } = run;
  const own = [...conditionsOf(step), ...(run.args ? step.task.that : [])];
  const clauses = shortCircuit(
    own.map((condition) => conditionClause(scope, condition)),
    'and',
  );
  const deciding = typeof skippedBy === 'object' ? skippedBy.node : (fault?.location ?? doubtedBy?.node);
  return { verdict, summary: reasonOf(step, run), location: deciding ?? step.task.node, clauses, cause: causeOf(run), step };
}

export function notReached(summary: string, location?: Location): Explanation {
  return { verdict: 'skipped', summary, location, clauses: [], cause: undefined, step: undefined };
}

/** Why a host never gets to a task. `elsewhere` is the task on a host that does, which shows the way to it. */
export function explainAbsence(plan: HostPlan, task: Task, elsewhere: Step | undefined): Explanation {
  for (const { node, kind, title } of elsewhere ? trailOf(elsewhere.frame) : []) {
    const item = node?.kind === 'map' && kind !== 'play' ? lowerItem(node) : undefined;
    const include = item?.kind === 'task' ? strongest(stepsOf(plan, item)) : undefined;
    if (kind === 'play' && !plan.steps.some(({ frame }) => frame.play?.node === node))
      return notReached(`the play "${title}" does not run on this host`, node);
    if (!include) continue;
    const why = explainStep(include);
    const names = include.runs
      .flatMap((run) => run.included ?? [])
      .map((each) => (each.kind === 'role' ? each.role.name : each.name.replace(/.*\//, '')));
    const what =
      names.length > 0
        ? `includes ${names.join(', ')} here`
        : `${why.verdict === 'skipped' ? 'is skipped' : 'includes nothing'}: ${why.summary}`;
    if (include.verdict !== 'depends' || names.length > 0)
      return { ...why, verdict: 'skipped', summary: `not reached: "${taskTitle(include.task)}" ${what}` };
    return { ...why, summary: `"${taskTitle(include.task)}" ${why.summary}` };
  }
  const last =
    elsewhere &&
    plan.steps.findLast((step) => metaAction(step)?.startsWith('end_') || (step.verdict === 'fails' && step.onFailure === 'rescued'));
  return last
    ? { ...explainStep(last), verdict: 'skipped', summary: `not reached after "${taskTitle(last.task)}"` }
    : notReached('not reached', task.node);
}

/** `others` are the plans of the other hosts. */
export function explainTask(plan: HostPlan, task: Task, others: readonly HostPlan[]): Explanation {
  const step = strongest(stepsOf(plan, task));
  return step ? explainStep(step) : explainAbsence(plan, task, others.flatMap((other) => stepsOf(other, task))[0]);
}
