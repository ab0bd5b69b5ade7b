import { InputError } from '../../base/errors';
import { decidingClauses, stoppingClause, type Clause, type Reading } from '../../plan/query/clauses';
import { explainAbsence, explainStep, type Explanation } from '../../plan/query/explain';
import { explainPackage } from '../../plan/query/explain-package';
import { conditionText } from '../../plan/query/scope';
import type { HostPlan } from '../../plan/query/steps';
import { actionView } from './action';
import { expectationOf } from './expectation';
import type { Marks } from './marks';
import type { ClauseView, MatrixName, Offer, ReadingView, Subject, WhyView } from './messages';
import { placeOf } from './places';
import { packageSwitch, taskSwitch } from './switches';
import type { Line, Table } from './table';
import { stopBefore } from '../../plan/query/stops';

const MAX_DERIVATION_DEPTH = 3;
/** Registered results share the level of `set_fact`. */
const ORIGINS = new Map([
  ['magic', 'set by Ansible'],
  ['set_fact', 'set by the task'],
  ['loop', 'loop item'],
]);

export function lineIn(table: Table, matrix: MatrixName, key: string): Line {
  const line = table[matrix].find(({ row }) => row.key === key);
  if (!line) throw new InputError('This row is no longer in the plan.');
  return line;
}

export function planOn(table: Table, id: string): HostPlan {
  const plan = table.plans.find(({ host }) => host.id === id);
  if (!plan) throw new InputError(`The host ${id} is not in the plan.`);
  return plan;
}

function readingView({ text, value, level, location, derivation }: Reading, depth: number): ReadingView {
  const derived = depth < MAX_DERIVATION_DEPTH && value !== 'hidden' ? derivation() : undefined;
  const origin = level === undefined ? (value === 'undefined' || value === 'unknown' ? 'not defined' : '') : (ORIGINS.get(level) ?? level);
  return { text, value, origin, place: placeOf(location), derivation: derived && clauseView(derived, new Set(), depth + 1) };
}

function clauseView(clause: Clause, deciding: ReadonlySet<Clause>, depth = 0): ClauseView {
  const { text, outcome, note, operator, location, children, readings } = clause;
  return {
    text,
    outcome,
    operator,
    note: children.length === 0 ? note : undefined,
    deciding: deciding.has(clause),
    place: placeOf(location),
    children: children.map((child) => clauseView(child, deciding, depth)),
    readings: readings.map((reading) => readingView(reading, depth)),
  };
}

/** The first clause that is false or broken, else those that are unknown. Where all hold, only a branch of an `or` stands out. */
function decidersOf(clauses: readonly Clause[]): Set<Clause> {
  const stopper = stoppingClause(clauses);
  const unknown = clauses.filter(({ outcome }) => outcome === 'unknown');
  return new Set(
    (stopper ? [stopper] : unknown.length > 0 ? unknown : clauses.filter(({ operator }) => operator === 'or')).flatMap(decidingClauses),
  );
}

function offersFor({ verdict, cause, step }: Explanation): Offer[] {
  if (verdict !== 'depends') return [];
  const condition = step?.runs.find((run) => run.verdict === 'depends' && run.doubtedBy)?.doubtedBy;
  const text = condition && conditionText(condition.value);
  const isSettable = cause?.variable !== undefined && /^\w+$/.test(cause.variable) && (text === undefined || cause.kind === 'input');
  return [
    ...(text === undefined ? [] : [{ kind: 'condition', condition: text } as const]),
    ...(isSettable ? [{ kind: 'variable', name: cause.variable ?? '' } as const] : []),
  ];
}

/** A task in an include that may not run has no doubtful condition of its own. The include has. */
function doubtfulOrigin(plan: HostPlan, why: Explanation): Explanation {
  const { step, cause } = why;
  if (!step || !cause || step.deciding.doubtedBy) return why;
  const origin = plan.steps
    .slice(0, plan.steps.indexOf(step))
    .findLast(({ task, deciding }) => task.inclusion && deciding.doubtedBy && deciding.doubt === cause);
  return origin ? { ...why, step: origin, clauses: [...explainStep(origin).clauses, ...why.clauses] } : why;
}

function explain(table: Table, line: Line, plan: HostPlan, visit: number | undefined): Explanation {
  if (line.package) return explainPackage(plan, line.package, table.plans);
  if (!line.task) throw new InputError('A heading has no reason of its own.');
  const { task, sample, cells } = line.task;
  const visited = visit === undefined ? undefined : plan.steps[visit];
  const step = visited?.task === task ? visited : cells[table.plans.indexOf(plan)];
  return step ? explainStep(step) : explainAbsence(plan, task, sample);
}

export function whyView(table: Table, marks: Marks, { matrix, row, host, step: visit }: Subject): WhyView {
  const [line, plan] = [lineIn(table, matrix, row), planOn(table, host)];
  const own = explain(table, line, plan, visit);
  const why = doubtfulOrigin(plan, own);
  const deciding = decidersOf(why.clauses);
  const actor = line.package
    ? line.package.cells[table.plans.indexOf(plan)]?.step
    : own.step?.task === line.task?.task
      ? own.step
      : undefined;
  const action = actor && actionView(actor);
  const switchOn =
    why.verdict === 'skipped' && (line.package ? packageSwitch(plan, line.package) : line.task && taskSwitch(plan, line.task));
  const expectation = expectationOf(table, line, [plan]);
  const stop = actor && actor.verdict !== 'skipped' ? stopBefore(plan, actor) : undefined;
  return {
    verdict: why.verdict,
    stop: stop && { event: stop.event, reason: stop.reason(), place: placeOf(stop.location) },
    summary: why.summary,
    place: placeOf(why.location),
    clauses: why.clauses.map((clause) => clauseView(clause, deciding)),
    findings: marks
      .of(line)
      .filter(({ hosts }) => hosts.length === 0 || hosts.includes(host))
      .map(({ rule, severity, message, location }) => ({ rule, severity, message, place: placeOf(location) })),
    offers: switchOn ? [switchOn] : offersFor(why),
    action: action && line.package ? { ...action, runs: [], more: 0 } : action,
    expectation: expectation && `${expectation.field.replace('neverInstalls', 'never_installs')}: ${expectation.name}`,
  };
}
