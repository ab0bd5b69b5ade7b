import { collect } from '../../base/lists';
import { taskTitle, type Task } from '../../model/tasks';
import type { Analysis } from '../../plan/query/analysis';
import { provenanceOf, provenanceOfGuards } from '../../plan/query/provenance';
import { secretsOfRun } from '../../plan/query/secrets';
import { isChecked, type Setup } from '../../plan/query/setup';
import { sourceOf, untriedInTemplate } from '../../plan/query/sources';
import { bringsNothing, isCheckedStep, isOwnStep, type Run, type Step } from '../../plan/query/steps';
import { filesByOption } from '../../plan/query/variants';
import type { Project } from '../../project/project';
import { literalTarget } from '../../semantic/file-references';
import type { Coverage, Gap } from './coverage';

// Which tasks the plans have reached, and what each left undecided.

/** Of an include of tasks, a role or variables that brought in nothing, though it may be reached. */
function gapOfInclude(step: Step, run: Run): Gap | undefined {
  const { args, outcomeDoubt } = run;
  if (!outcomeDoubt || !bringsNothing(run)) return undefined;
  // The name is unknown only because a variant has set an option to some value or other.
  if (run.scope.binding(outcomeDoubt.variable ?? '')?.level === 'assumed') return undefined;
  const { inclusion } = step.task;
  const isAbsentRole = inclusion?.of === 'role' && outcomeDoubt.kind === 'include' && typeof args?.get(inclusion.argument) === 'string';
  const kind = isAbsentRole ? 'missing' : 'dynamic';
  const cause = secretsOfRun(step, run).mask(`"${taskTitle(step.task)}" is not followed: it depends on ${outcomeDoubt.text}.`);
  return { kind, location: step.task.node, cause };
}

/** The task file that an include has found, and could not take in: it is broken, encrypted or too large. */
function unreadTaskFile(project: Project, { task }: Step, run: Run): string | undefined {
  const name = task.inclusion?.of === 'tasks' && bringsNothing(run) ? run.args?.get(task.inclusion.argument) : undefined;
  const { file, start, end } = task.node;
  return typeof name === 'string' ? literalTarget(project, { file, start, end, kind: 'tasks', name, task }) : undefined;
}

function addReached(coverage: Coverage, { setup, context }: Analysis, steps: readonly Step[]): void {
  const { reached, metFiles, metRoles, gaps } = coverage;
  // Hosts share equal arguments.
  const seen = new Set<object | undefined>();
  // The variants of the role's first call have tried the files that an input or an option may choose.
  const followed = new Set(
    steps.filter(({ task, runs }) => task.inclusion && runs.some(({ included }) => included?.length)).map(({ task }) => task),
  );
  const unfollowed = new Set<object>();
  for (const step of steps) {
    const { task, module, runs } = step;
    if (step.deciding.skippedBy === 'not-notified') continue;
    if (!reached.has(task)) metFiles.set(task.node.file.path, 'yaml');
    // No rule judges a host past the guard that turns it away.
    if (!step.unsupported) reached.add(task);
    if (!task.inclusion && module !== 'include_vars' && module !== 'template') continue;
    for (const run of runs) {
      if (module === 'template') {
        const path = !seen.has(run.args) && seen.add(run.args) ? sourceOf(step, run)?.path : undefined;
        if (path !== undefined && setup.project.workspace.isFile(path)) metFiles.set(path, 'template');
        continue;
      }
      for (const path of run.loaded ?? []) metFiles.set(path, 'yaml');
      for (const each of run.included ?? []) {
        if (each.kind === 'tasks') metFiles.set(each.path, 'yaml');
        else metRoles.set(each.role.path, task.node);
      }
      const unread = unreadTaskFile(setup.project, step, run);
      if (unread !== undefined) metFiles.set(unread, 'yaml');
      const isTried =
        (followed.has(task) || context.options.furtherCall) &&
        run.outcomeDoubt &&
        (run.outcomeDoubt.kind === 'input' || filesByOption(step).length > 0);
      const gap = unread !== undefined || isTried || unfollowed.has(task) ? undefined : gapOfInclude(step, run);
      if (gap && unfollowed.add(task)) gaps.push(gap);
    }
  }
}

function addTemplateParts({ gaps }: Coverage, setup: Setup, steps: readonly Step[]): void {
  const rendering = steps.filter(({ module, unsupported, scope }) => module === 'template' && !unsupported && isChecked(setup, scope.host));
  const places = collect(rendering, (step) => collect(step.runs, (run) => untriedInTemplate(step, run)));
  for (const location of new Map(places.map((each) => [`${each.file.path}\0${each.start}`, each])).values())
    gaps.push({ kind: 'undecided', location, cause: 'Only a real run decides it, so the code that it leads to is checked as text.' });
}

/** Whether the user could have a skipped task run on this system: by an option, a tag or `--check`. */
function isSwitchedOff({ scenario }: Setup, step: Step): boolean {
  const { task, scope, deciding } = step;
  if (deciding.skippedBy === 'tags') return !scenario.tags?.length && !scenario.skipTags?.length;
  const loop = deciding.skippedBy === 'empty-loop' ? task.loop : undefined;
  if (!loop && typeof deciding.skippedBy !== 'object') return false;
  const { traits, options, inputs, variables } = loop
    ? provenanceOf(scope, (templar) => templar.expand(loop.value))
    : provenanceOfGuards(step, deciding);
  return traits.size === 0 && (options.size + inputs.size > 0 || variables.has('ansible_check_mode'));
}

/** The search for variants does not find a way to every task. */
function addSwitches({ turnedOn }: Coverage, setup: Setup, steps: readonly Step[]): void {
  const skipped = new Map<Task, Step>();
  for (const step of steps) {
    if (step.unsupported || !isChecked(setup, step.scope.host)) continue;
    const { task, verdict, deciding } = step;
    if (verdict !== 'skipped' || deciding.skippedBy === 'verbosity') turnedOn.set(task, true);
    // A plan with the task's tag tells what else keeps it off.
    else if (deciding.skippedBy !== 'tags' || !skipped.has(task)) skipped.set(task, step);
  }
  for (const [task, step] of skipped) if (!turnedOn.has(task) && isSwitchedOff(setup, step)) turnedOn.set(task, false);
}

export function addSteps(coverage: Coverage, analysis: Analysis): void {
  const { setup, plans, variants } = analysis;
  const checked = collect([...plans, ...variants], ({ steps }) => steps.filter((step) => isCheckedStep(setup, step)));
  const own = checked.filter((step) => isOwnStep(setup, step));
  addReached(coverage, analysis, own);
  for (const { task, frame, deciding } of checked)
    if (frame.inHandlers && deciding.skippedBy !== 'not-notified') coverage.reached.add(task);
  addSwitches(coverage, setup, own);
  addTemplateParts(coverage, setup, own);
}
