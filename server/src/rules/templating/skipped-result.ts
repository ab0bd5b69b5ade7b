import { groupBy } from '../../base/cache';
import { contains, encloses, type Location } from '../../base/source';
import { oneLine } from '../../base/words';
import { accessOf } from '../../jinja/access-paths';
import { TemplateError } from '../../jinja/errors';
import { Dict } from '../../jinja/values';
import type { Condition } from '../../model/keywords';
import { taskTitle, type Task } from '../../model/tasks';
import { locate, textOf } from '../../model/values';
import { valuesTable } from '../../model/variables';
import { stepsOf } from '../../plan/query/analysis';
import { provenanceOfVariable } from '../../plan/query/provenance';
import { Evaluation, namesInCondition, type Scope } from '../../plan/query/scope';
import { allConditions, conditionsOf, isReached, type HostPlan, type Step } from '../../plan/query/steps';
import { atMost } from '../engine/findings';
import type { Fix, Rule, Severity, Visit } from '../engine/rule';
import { isEnsured } from '../expressions/ensured';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import { accessesIn, parentOf, type Subexpression } from '../expressions/subexpressions';
import { guess } from '../fixes/fix';
import { addGuard } from '../fixes/task-edits';
import { placeOfRegister } from '../visits/arguments';
import { faultOf } from '../visits/faults';
import { isSkippedResult, visitsByTask } from '../visits/peers';

const SKIPPED = new Dict([
  ['changed', false],
  ['skipped', true],
]);
const EMPTY = new Map([
  ['stdout', "''"],
  ['stderr', "''"],
  ['stdout_lines', '[]'],
  ['stderr_lines', '[]'],
  ['files', '[]'],
  ['results', '[]'],
]);

function isOfSkipped(error: unknown): error is TemplateError {
  return error instanceof TemplateError && isSkippedResult(error.undefined?.container);
}

function subexpressionAt({ sites }: ExpressionIndex, { template, span }: TemplateError): Subexpression | undefined {
  const place = locate(template, span);
  const isThere = ({ start, end }: Location): boolean => start === place?.start && end === place.end;
  return sites.find(accessesIn).find((expr) => expr.site.location.file === place?.file && isThere(expr.location));
}

/** The operand of the nearest `or` that holds a part of a condition. */
function alternativeOf(expr: Subexpression): Subexpression | undefined {
  for (let { parent } = expr; parent; parent = parentOf(expr.site, parent)) {
    if (parent.kind === 'logical' && parent.operator === 'or')
      return expr.at(contains(parent.left, expr.node) ? parent.left : parent.right);
  }
  return undefined;
}

function guardFor(expr: Subexpression, task: Task, test: string): Fix[] {
  if (expr.site.owner !== task) return [];
  // The task must still run where another alternative holds.
  const alternative = expr.site.keyword === 'when' ? alternativeOf(expr) : undefined;
  if (alternative) return alternative.replace(`Test \`${test}\` first`, `${test} and ${alternative.source}`);
  return guess('Skip this task too', addGuard(task.node, test));
}

function fixesOf(expr: Subexpression | undefined, { task }: Step, key: string): Fix[] {
  const holder = expr && accessOf(expr.node)?.object;
  if (!holder) return [];
  const fallback = expr.parent?.kind === 'attribute' || expr.parent?.kind === 'item' ? undefined : EMPTY.get(key);
  const fixes = [
    ...guardFor(expr, task, `${expr.sourceOf(holder)} is not skipped`),
    ...(fallback ? expr.append(`| default(${fallback})`) : []),
  ];
  return fallback === '[]' ? fixes.reverse() : fixes;
}

/** The task whose result a variable holds, also through a loop or `set_fact`. */
function registeredBy(plan: HostPlan, scope: Scope, name: string | undefined): Step | undefined {
  const [probe] = name === undefined ? [] : provenanceOfVariable(scope, name).probes;
  return probe && (stepsOf(plan, probe.step.task).findLast((step) => step.frame === probe.step.frame) ?? probe.step);
}

/** A task that only an option skips may be meant to have that option set, above all if its default is empty. */
function severityOfSkip({ deciding: { skippedBy, scope } }: Step): Severity {
  const names = typeof skippedBy === 'object' ? namesInCondition(scope, skippedBy) : [];
  if (names.length === 0 || !names.every((name) => scope.binding(name)?.level === 'role default' || scope.find(name) === undefined))
    return 'error';
  return names.some((name) => (scope.find(name) ?? '') === '') ? 'hint' : 'warning';
}

/** `condition` is the one that may skip the earlier task, where only a real run knows. */
function report(expressions: ExpressionIndex, visit: Visit, error: TemplateError, severity: Severity, condition?: Condition): void {
  const { plan, step, run } = visit;
  const location = locate(error.template, error.span) ?? step.task.node;
  const key = error.undefined?.name ?? '';
  const source = registeredBy(plan, run.scope, /^\w+/.exec(location.file.slice(location).trim())?.[0]);
  const earlier = source && registeredBy(plan, source.scope, source.task.register);
  const title = source ? `"${taskTitle(source.task)}"` : 'the task that registers it';
  const overwrites = earlier && earlier.verdict !== 'skipped';
  const delegate = step.task.node.get('delegate_to');
  const isBeforeWhen = expressions.context.setup.semantics.delegateBeforeWhen && delegate !== undefined && encloses(delegate, location);
  const advice = overwrites
    ? `A skipped task registers too, and so replaces the result of "${taskTitle(earlier.task)}". Give each a name of its own.`
    : isBeforeWhen
      ? 'Ansible reads `delegate_to` before `when`, so give it a `default`.'
      : 'Add the same condition here, or a `default`.';
  expressions.context.reportOn(visit, {
    location,
    severity: source && !condition ? atMost(severity, severityOfSkip(source)) : severity,
    despite: (doubt) => doubt.kind === 'result' && condition !== undefined,
    message: (hosts) =>
      condition
        ? `Fails whenever \`${oneLine(textOf(condition.node) ?? '')}\` is false: ${title} is then skipped, and its result has no \`${key}\`. ${advice}`
        : `Fails on ${hosts}: ${title} is skipped there, so its result has no \`${key}\`. ${advice}`,
    related: source && [
      { location: placeOfRegister(source.task), message: 'The result is registered here, also when the task is skipped' },
    ],
    fixes: () => (overwrites || isBeforeWhen ? [] : fixesOf(subexpressionAt(expressions, error), step, key)),
  });
}

/** A task that only a real run may skip, and a later one that reads its output whatever happens. */
function checkUnguarded(expressions: ExpressionIndex, visit: Visit, name: string): void {
  const { plan, step, run } = visit;
  const setter = run.scope.binding(name)?.setter;
  const source = setter?.task && stepsOf(plan, setter.task).findLast(({ frame }) => frame === setter.frame);
  const condition = source?.deciding.doubtedBy;
  if (!condition || source.task.loop || source.deciding.doubt?.kind !== 'result' || step.frame.inHandlers || step.task.register === name)
    return;
  const shared = new Set(allConditions(source).map(({ node }) => textOf(node)));
  const gates = allConditions(step).map(({ node }) => textOf(node));
  if (gates.includes(textOf(condition.node)) || step.frame.doubt !== source.frame.doubt) return;
  const evaluation = new Evaluation(run.scope.with(valuesTable([[name, SKIPPED]])));
  const { falseAt, doubt, error } = evaluation.all(conditionsOf(step).filter(({ node }) => !shared.has(textOf(node))));
  if (falseAt || doubt) return;
  const { task } = step;
  const asserted = error ? undefined : evaluation.all(task.that).error;
  const failure = (error ?? asserted)?.error ?? (task.that.length > 0 || evaluation.expand([task.loop?.value ?? null, task.args]));
  if (!isOfSkipped(failure) || !(isReached(run) || run.doubt?.variable === name)) return;
  if (isEnsured(expressions, visit, condition, task.that.slice(0, asserted ? task.that.indexOf(asserted.condition) : 0))) return;
  // Whoever switches a task on may know that the host has what the earlier one looks for.
  report(expressions, visit, failure, expressions.context.plans.includes(plan) ? 'warning' : 'hint', condition);
}

/** Each host counts once for a task, with its first visit. */
function checkReaders(expressions: ExpressionIndex, name: string): void {
  const readers = new Set(expressions.reach.usesOf(name).flatMap(({ site }) => (site.owner?.kind === 'task' ? site.owner : [])));
  for (const task of readers) {
    const visits = visitsByTask(expressions.context).get(task) ?? [];
    const sound = visits.filter(({ run }) => !run.skippedBy && !run.fault);
    for (const [first] of groupBy(sound, ({ plan }) => plan.host.id).values()) if (first) checkUnguarded(expressions, first, name);
  }
}

export const skippedResult: Rule = {
  id: 'skipped-result',
  manual: {
    summary: 'A task reads the output of an earlier one that was skipped.',
    why:
      'A skipped task still registers its variable, but with no `stdout`, `rc` or `stat`. So `is defined` is no guard, and of two tasks that register ' +
      'the same name, the later one wins even if it is skipped.',
    bad: `
      - name: List the repository files
        command: ls /etc/yum.repos.d
        register: repo_files
        when: ansible_os_family == 'RedHat'
      - name: Show them
        debug:
          msg: "{{ item }}"
        loop: "{{ repo_files.stdout_lines }}"`,
    good: `
      - name: List the repository files
        command: ls /etc/yum.repos.d
        register: repo_files
        when: ansible_os_family == 'RedHat'
      - name: Show them
        debug:
          msg: "{{ item }}"
        loop: "{{ repo_files.stdout_lines | default([]) }}"`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    for (const visit of expressions.faults) {
      const error = faultOf(visit)?.error;
      if (!isOfSkipped(error)) continue;
      context.claim(visit.run);
      report(expressions, visit, error, 'error');
    }
    for (const [name, assignments] of expressions.flow.assignments)
      if (assignments.some(({ task }) => task?.register === name && task.when.length > 0)) checkReaders(expressions, name);
  },
};
