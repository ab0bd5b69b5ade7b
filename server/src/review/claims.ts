import { encloses, type Location } from '../base/source';
import { bareName } from '../catalog/names/bare-name';
import { flattenTasks, tasksOf, taskTitle, type Task } from '../model/tasks';
import { locate } from '../model/values';
import type { Role } from '../project/role';
import { stepsOf, type Analysis } from '../plan/query/analysis';
import { explainStep, explainTask, type Explanation } from '../plan/query/explain';
import { explainPackage } from '../plan/query/explain-package';
import { filesOf } from '../plan/query/files';
import { packageRows } from '../plan/query/matrix';
import { didYouMean } from '../plan/query/setup';
import { isNoLog } from '../plan/query/scope';
import { secretsOfRun, secretsOfStep } from '../plan/query/secrets';
import { sourceOf } from '../plan/query/sources';
import { strongest, whyUnfollowed, type HostPlan, type Step } from '../plan/query/steps';
import { stopBefore } from '../plan/query/stops';
import { secretsOfFile } from './file-text';

// What a test can claim of one host's plan. Each check returns what speaks against the claim.

export interface Objection {
  /** `undecided`: only a real run can tell. `note`: the claim holds, with something that the reader should know. */
  readonly kind: 'failed' | 'undecided' | 'note';
  /** Code is in backticks. */
  readonly message: string;
  /** Where the cause is. */
  readonly location: Location | undefined;
}

/** Plans of other hosts, which show the way to what this one does not reach. They are made only to explain a failure. */
export type Others = () => readonly HostPlan[];

export const objection = (kind: Objection['kind'], message: string, location: Location | undefined): Objection[] => [
  { kind, message, location },
];

export function undecided({ summary, cause, location }: Pick<Explanation, 'summary' | 'cause' | 'location'>): Objection[] {
  const remedy = cause?.variable === undefined ? '' : `. Set \`${cause.variable}\` in the scenario's \`vars\` to settle it`;
  return objection('undecided', summary + remedy, location);
}

export function stoppedBefore(plan: HostPlan, step: Step): Objection[] {
  const stop = stopBefore(plan, step);
  if (!stop) return [];
  const location = stop.step ? explainStep(stop.step).location : stop.location;
  return objection('failed', `the run stops before that, since ${stop.event}: ${stop.reason()}`, location);
}

/** Parts of the plan that could do anything: what is not in the project, and includes that only a real run can follow. */
export function blindSpots(plan: HostPlan): Objection[] {
  const ofIncludes = plan.steps.flatMap((step) => {
    const { task, runs } = step;
    const run = task.inclusion && runs.find(whyUnfollowed);
    const cause = run && whyUnfollowed(run);
    if (!run || plan.problems.some(({ location }) => encloses(task.node, location))) return [];
    const summary = secretsOfRun(step, run).mask(`"${taskTitle(task)}" is not followed: it depends on ${cause?.text}`);
    return undecided({ cause, summary, location: task.node });
  });
  return [
    ...plan.problems.flatMap(({ message, location }) => objection('undecided', `a part is not planned: ${message}`, location)),
    ...ofIncludes,
  ];
}

function unknownPackages(plan: HostPlan): Objection[] {
  return plan.steps.flatMap(({ task, runs }) => {
    const cause = runs.find((run) => run.unknownPackages && run.verdict !== 'skipped')?.unknownPackages;
    const summary = `the packages of "${taskTitle(task)}" depend on ${cause?.text}`;
    return cause ? undecided({ summary, cause, location: task.node }) : [];
  });
}

/** `nginx` stands for `nginx=1.24` too. */
function installOf(plan: HostPlan, wanted: string): { name: string; verdict: Step['verdict']; step: Step } | undefined {
  const all = plan.steps.flatMap((step) =>
    step.runs
      .flatMap((run) => run.packages ?? [])
      .filter(
        ({ name, state, manager, verdict }) =>
          state !== 'absent' && verdict !== 'skipped' && (name === wanted || bareName(name, manager) === wanted),
      )
      .map(({ name, state, verdict }) => ({ name, step, verdict: state === 'unknown' && verdict === 'runs' ? 'depends' : verdict })),
  );
  return all.find(({ verdict }) => verdict === 'runs') ?? strongest(all);
}

function whyPackage(plan: HostPlan, name: string, others: readonly HostPlan[]): Explanation {
  const why = explainPackage(plan, { name, absent: false }, others);
  return why.step && isNoLog(why.step.scope) ? { ...why, summary: `"${taskTitle(why.step.task)}" decides, and has no_log` } : why;
}

function undecidedInstall(plan: HostPlan, name: string): Objection[] {
  const why = whyPackage(plan, name, []);
  return undecided(why.verdict === 'runs' ? { ...why, summary: 'its `state` depends on a real run' } : why);
}

export function checkInstalls(plan: HostPlan, wanted: string, others: Others): Objection[] {
  const found = installOf(plan, wanted);
  if (found?.verdict === 'runs') return stoppedBefore(plan, found.step);
  if (found?.verdict === 'depends') return undecidedInstall(plan, found.name);
  const doubts = found ? [] : [...unknownPackages(plan), ...blindSpots(plan)];
  if (doubts.length > 0) return doubts;
  const names = packageRows(others())
    .filter(({ absent, name, cells }) => !absent && cells.every((cell) => !cell || secretsOfStep(cell.step).mask(name) === name))
    .map(({ name }) => name);
  const { summary, location } = whyPackage(plan, found?.name ?? wanted, others());
  const hint = location || names.includes(wanted) ? '' : `.${didYouMean(wanted, names)}`;
  return objection('failed', `it is not installed: ${summary}${hint}`, location);
}

export function checkNeverInstalls(plan: HostPlan, unwanted: string): Objection[] {
  const found = installOf(plan, unwanted);
  if (!found) return [...unknownPackages(plan), ...blindSpots(plan)];
  if (found.verdict === 'depends') return undecidedInstall(plan, found.name);
  const { summary, location } = whyPackage(plan, found.name, []);
  return objection('failed', `${found.verdict === 'fails' ? 'a task tries to install it' : 'it is installed'}: ${summary}`, location);
}

/** By the name that Ansible prints, with or without its `role : `. It includes the tasks of files that none of these hosts reaches. */
export function tasksByName({ plans, setup }: Analysis): Map<string, Set<Task>> {
  const byName = new Map<string, Set<Task>>();
  const add = (task: Task, role: Role | undefined): void => {
    for (const name of [taskTitle(task), ...(role ? [`${role.name} : ${taskTitle(task)}`] : [])])
      byName.set(name, (byName.get(name) ?? new Set<Task>()).add(task));
  };
  const steps = plans.flatMap((plan) => plan.steps);
  for (const { task, frame } of steps) add(task, frame.roles[0]);
  const mayHideRoles = !setup.role || steps.some(({ task, verdict }) => task.inclusion?.of === 'role' && verdict === 'skipped');
  const roles = new Set([setup.role ?? [], steps.flatMap(({ frame }) => frame.roles), mayHideRoles ? setup.project.roles : []].flat());
  for (const role of roles) {
    const files = [...role.files('tasks'), ...role.files('handlers')];
    for (const task of files.flatMap((file) => flattenTasks(tasksOf(role.project.load(file)?.root))))
      if (task.inclusion?.dynamic !== false) add(task, role);
  }
  return byName;
}

const visitsTo = (plan: HostPlan, tasks: ReadonlySet<Task>): Step[] => [...tasks].flatMap((task) => stepsOf(plan, task));

/** Of several tasks with one name, one that runs is enough. */
export function checkRuns(plan: HostPlan, tasks: ReadonlySet<Task>, others: Others): Objection[] {
  const visits = visitsTo(plan, tasks);
  const running = plan.steps.find((step) => step.verdict === 'runs' && tasks.has(step.task));
  if (running) return stoppedBefore(plan, running);
  const task = strongest(visits)?.task ?? [...tasks][0];
  if (!task) return [];
  const why = explainTask(plan, task, visits.length > 0 ? [] : others());
  if (why.verdict === 'depends') return undecided(why);
  if (visits.length === 0 && blindSpots(plan).length > 0) return blindSpots(plan);
  return objection(
    'failed',
    `it ${why.verdict === 'fails' ? 'fails' : visits.length > 0 ? 'is skipped' : 'does not run'}: ${why.summary}`,
    why.location,
  );
}

/** A task that the host never reaches counts as skipped. */
export function checkSkips(plan: HostPlan, tasks: ReadonlySet<Task>): Objection[] {
  const step = strongest(visitsTo(plan, tasks));
  // Code that was not followed may hold such a task, or call it again.
  if (!step || step.verdict === 'skipped') return blindSpots(plan);
  const why = explainStep(step);
  return why.verdict === 'depends' ? undecided(why) : objection('failed', `it ${why.verdict}: ${why.summary}`, why.location);
}

/** Any command may fail on a real run, so a role's own check of a result is only noted. A fault that waits behind a doubt is not. */
export function checkNothingFails(plan: HostPlan): Objection[] {
  const ofSteps = plan.steps
    .filter(({ onFailure }) => onFailure === 'stops')
    .flatMap((step) => {
      const run =
        step.verdict === 'fails'
          ? step.deciding
          : step.runs.find((each) => each.verdict === 'depends' && (each.fault ?? each.input ?? each.outcomeDoubt));
      if (!run) return [];
      const why = explainStep(step, run);
      const title = `"${taskTitle(step.task)}"`;
      if (run.verdict === 'fails') return objection('failed', `${title} fails: ${why.summary}`, why.location);
      if (run.input) return undecided({ ...why, cause: run.input, summary: `${title} depends on ${run.input.text}` });
      const isBreakage = run.fault !== undefined && run.fault.kind !== 'guard';
      if (step.task.inclusion && !run.fault) return [];
      return isBreakage || why.cause?.kind === 'input' || step.module === 'include_vars'
        ? undecided({ ...why, summary: `${title} ${why.summary}` })
        : objection('note', `${title} ${why.summary}`, why.location);
    });
  const ofFiles = filesOf(plan).flatMap((file) => {
    const { step, run, failure, sourcePath } = file;
    const missing = sourcePath === undefined && file.base === 'template' ? sourceOf(step, run)?.name : undefined;
    const reason = failure?.message ?? (missing && `there is no template ${missing}`);
    if (!reason || step.onFailure !== 'stops') return [];
    const message = secretsOfFile(file).mask(`"${taskTitle(step.task)}" fails${run.doubt ? ' if it runs' : ''}: ${reason}`);
    return objection(run.doubt ? 'undecided' : 'failed', message, locate(failure?.template, failure?.span) ?? step.task.node);
  });
  return [...ofSteps, ...ofFiles, ...blindSpots(plan)];
}
