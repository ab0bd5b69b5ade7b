import { collect } from '../../base/lists';
import { dirName, joinPath } from '../../base/paths';
import { Secrets } from '../../base/secrets';
import { wordList } from '../../base/words';
import { playsOf } from '../../model/playbook';
import { taskTitle, tasksOf, type Task } from '../../model/tasks';
import { unsimulatedPlay, unsimulatedRole, type Unsimulated } from '../../model/unsimulated';
import type { Analysis } from '../../plan/query/analysis';
import { provenanceOf, provenanceOfGuards } from '../../plan/query/provenance';
import { secretsOfRun } from '../../plan/query/secrets';
import { isChecked, type Setup } from '../../plan/query/setup';
import { sourceOf, untriedInTemplate } from '../../plan/query/sources';
import { isCheckedStep, isOwnStep, type Problem, type Run, type Step } from '../../plan/query/steps';
import { graphOf } from '../../project/call-graph';
import { playbooksCalling } from '../../project/call-routes';
import { hostTablesOf } from '../../project/inventory-source';
import type { Project } from '../../project/project';
import { isThirdParty } from '../../project/third-party';
import { filesBelow } from '../../project/yaml-files';
import { literalTarget, referencesIn } from '../../semantic/file-references';
import { placedKind } from '../../semantic/files';
import { ownFiles } from '../../semantic/own-files';
import type { YamlDocument } from '../../yaml/nodes';
import { Coverage, startOf, type Gap } from './coverage';
import { checkedFiles, type CheckedFile } from './file-context';
import { guardedFaults } from './guarded-faults';

// What the plans of a role or playbook have met, and where they could not go on.

/** Set if the role is for Windows or network devices. */
export function unsimulatedTarget({ role, project, tasksFrom }: Setup): Unsimulated | undefined {
  const [entry] = role?.entryFiles('tasks', tasksFrom) ?? [];
  const platform = role && unsimulatedRole(role.meta, tasksOf(entry === undefined ? undefined : project.load(entry)?.root));
  return platform && { platform, location: startOf(entry ?? role.yamlFiles[0] ?? role.path) };
}

function gapOfProblem(project: Project, { kind, location, message }: Problem): Gap {
  const isEncrypted = project.load(location.file.path)?.problems[0]?.kind === 'vault';
  const ofPlan = kind === 'limit' ? 'limit' : kind === 'refused' ? 'broken' : 'missing';
  return {
    kind: project.workspace.unreadable.has(location.file.path) ? 'unreadable' : isEncrypted ? 'encrypted' : ofPlan,
    location,
    cause: new Secrets().mask(message),
  };
}

/** Of an include of tasks, a role or variables that brought in nothing, though it may be reached. */
function gapOfInclude(step: Step, run: Run): Gap | undefined {
  const { args, outcomeDoubt, included, loaded, skippedBy } = run;
  if (!outcomeDoubt || skippedBy || included?.length || loaded?.length) return undefined;
  // The name is unknown only because a variant has set an option to some value or other.
  if (run.scope.binding(outcomeDoubt.variable ?? '')?.level === 'assumed') return undefined;
  const { inclusion } = step.task;
  const isAbsentRole = inclusion?.of === 'role' && outcomeDoubt.kind === 'include' && typeof args?.get(inclusion.argument) === 'string';
  const kind = isAbsentRole ? 'missing' : 'dynamic';
  const cause = secretsOfRun(step, run).mask(`"${taskTitle(step.task)}" is not followed: it depends on ${outcomeDoubt.text}.`);
  return { kind, location: step.task.node, cause };
}

/** The task file that an include has found, and could not take in: it is broken, encrypted or too large. */
function unreadTaskFile(project: Project, { task }: Step, { args, included, skippedBy }: Run): string | undefined {
  const name = task.inclusion?.of === 'tasks' && !skippedBy && !included?.length ? args?.get(task.inclusion.argument) : undefined;
  const { file, start, end } = task.node;
  return typeof name === 'string' ? literalTarget(project, { file, start, end, kind: 'tasks', name, task }) : undefined;
}

function addSteps(coverage: Coverage, { setup, context }: Analysis, steps: readonly Step[]): void {
  const { reached, metFiles, metRoles, gaps } = coverage;
  // Hosts share equal arguments.
  const seen = new Set<object | undefined>();
  // The variants of the role's first call have tried the files that an input may choose.
  const followed = new Set(
    steps.flatMap(({ task, runs }) => (task.inclusion && runs.some(({ included }) => included?.length) ? task : [])),
  );
  const unfollowed = new Set<object>();
  for (const step of steps) {
    const { task, module, runs } = step;
    if (step.deciding.skippedBy === 'not-notified') continue;
    if (!reached.has(task)) metFiles.set(task.node.file.path, 'yaml');
    reached.add(task);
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
      const isTried = (followed.has(task) || context.options.furtherCall) && run.outcomeDoubt?.kind === 'input';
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
    if (step.verdict === 'skipped') skipped.set(step.task, step);
    else turnedOn.set(step.task, true);
  }
  for (const [task, step] of skipped) if (!turnedOn.has(task) && isSwitchedOff(setup, step)) turnedOn.set(task, false);
}

function addPlannedVariables({ plannedVariables }: Coverage, { setup, plans, variants }: Analysis): void {
  const { project, inventory, callSite, path, kinds = [] } = setup;
  const layers = new Set(collect([...plans, ...variants], ({ steps }) => steps.map(({ scope }) => scope.hostScope.inventory)));
  // Machines are of one kind only once their own values have been tried.
  const folder = dirName(callSite?.playbook ?? path);
  const ofKinds = kinds.flatMap(({ machines }) => machines).flatMap((name) => hostTablesOf(project, inventory, folder, name));
  for (const table of [...[...layers].flat().map((layer) => layer.table), ...ofKinds]) {
    const [first] = table.values();
    if (first?.location) plannedVariables.add(first.location.file.path);
  }
}

/** What a file names outright. A check's plans pass over some of that, or never get there. */
function addReferences(coverage: Coverage, project: Project, document: YamlDocument): void {
  for (const reference of referencesIn(document)) {
    const { kind, task } = reference;
    const isLoaded = kind === 'role' || kind === 'playbook' || kind === 'tasks' || (kind === 'vars' && !task);
    const path = isLoaded ? literalTarget(project, reference) : undefined;
    if (path === undefined || !project.workspace.isFile(path)) continue;
    const role = kind === 'role' ? /^(.*)\/(?:tasks|meta|handlers|defaults|vars)\//.exec(path)?.[1] : undefined;
    if (role === undefined) coverage.metFiles.set(path, 'yaml');
    else if (!coverage.metRoles.has(role)) coverage.metRoles.set(role, reference);
  }
}

/** Notes that the rules have read a file, and what it leads to. */
export function addFile(coverage: Coverage, project: Project, checked: CheckedFile): void {
  const { file, document } = checked;
  coverage.checkedFiles.set(file.path, checked);
  if (!document) return;
  addReferences(coverage, project, document);
  for (const play of playsOf(document.root)) {
    const unsimulated = play.kind === 'play' ? unsimulatedPlay(play) : undefined;
    if (unsimulated) coverage.gaps.push(gapOfPlatform(unsimulated));
    if (play.kind === 'play') addVariableFiles(coverage, project, dirName(file.path));
  }
}

const gapOfPlatform = ({ platform, location }: Unsimulated): Gap => ({
  kind: 'unsimulated',
  location,
  cause: `Not simulated: ${platform}.`,
});

function addVariableFiles({ metFiles }: Coverage, project: Project, folder: string): void {
  for (const name of ['group_vars', 'host_vars']) {
    const below = joinPath(folder, name);
    if (!project.workspace.isDirectory(below)) continue;
    for (const path of filesBelow(project.workspace, below))
      if (project.mayRead(path) && placedKind(project, path) === 'yaml') metFiles.set(path, 'yaml');
  }
}

/** Those in which a check looks for the calls of its roles. */
function playbooksSearched({ role, path, callSite, scenario }: Setup): string[] {
  if (!role) return [path];
  return callSite && scenario.callSite === undefined ? playbooksCalling(role) : [];
}

function addPlans(coverage: Coverage, analysis: Analysis): void {
  const { setup, plans, variants } = analysis;
  const { project, role, inventory, fleet } = setup;
  const { gaps } = coverage;
  if (role) coverage.checkedRoles.add(role.path);
  else for (const folder of inventory?.folders ?? []) addVariableFiles(coverage, project, folder);
  const checkedSteps = collect([...plans, ...variants], ({ steps }) => steps.filter((step) => isCheckedStep(setup, step)));
  const ownSteps = checkedSteps.filter((step) => isOwnStep(setup, step));
  addSteps(coverage, analysis, ownSteps);
  for (const { task, frame, deciding } of checkedSteps)
    if (frame.inHandlers && deciding.skippedBy !== 'not-notified') coverage.reached.add(task);
  addSwitches(coverage, setup, ownSteps);
  addTemplateParts(coverage, setup, ownSteps);
  gaps.push(...guardedFaults(analysis));
  addPlannedVariables(coverage, analysis);
  const problems = new Map(
    [...plans, ...variants].flatMap((plan) => plan.problems).map((each) => [`${each.location.start} ${each.message}`, each]),
  );
  for (const problem of problems.values()) gaps.push(gapOfProblem(project, problem));
  for (const location of analysis.pastVariantLimit)
    gaps.push({ kind: 'options', location, cause: 'It is reached only with an option that was not tried: there are too many.' });
  for (const { item } of setup.callSite?.hops ?? [])
    if (item.kind === 'task' && item.loop)
      gaps.push({ kind: 'items', location: item.node, cause: 'What it calls is checked for an unknown item.' });
  for (const playbook of playbooksSearched(setup).filter((each) => graphOf(project).routesIn(each).isPastLimit))
    gaps.push({
      kind: 'routes',
      location: startOf(playbook),
      cause: 'Some of its roles are not tried with every value that it gives them.',
    });
  const left = setup.hosts.filter((host) => !isChecked(setup, host)).map(({ id }) => id);
  if (left.length > 0) {
    const cause = `ansible-core ${setup.semantics.version} cannot manage ${wordList(left)}.`;
    gaps.push({ kind: 'unmanageable', location: startOf(role?.entryFiles('meta')[0] ?? project.root), cause });
  }
  const unsimulated = unsimulatedTarget(setup);
  if (unsimulated) gaps.push(gapOfPlatform(unsimulated));
  for (const { name, location } of fleet.unsimulated) gaps.push({ kind: 'unsimulated', location, cause: `Not simulated: ${name}.` });
}

/** Notes the check of a role or playbook, in which the rules have read `files`. */
export function addCheck(coverage: Coverage, analysis: Analysis, files: readonly CheckedFile[]): void {
  const { project, role, callSite, scenario } = analysis.setup;
  if (role && !callSite && !scenario.alone && isThirdParty(role)) {
    coverage.gaps.push({ kind: 'installed', location: startOf(role.path), cause: "It is somebody else's, and no play calls it." });
    return;
  }
  addPlans(coverage, analysis);
  for (const file of files) addFile(coverage, project, file);
}

/** For an editor: the accounts of a check of one role or playbook, without running the rules. */
export function coverageOf(analysis: Analysis): Coverage {
  const { project } = analysis.setup;
  const coverage = new Coverage();
  const { yaml, templates } = ownFiles(analysis);
  const documents = yaml.flatMap((path) => project.load(path) ?? []);
  addCheck(coverage, analysis, checkedFiles(documents, project.readAll(templates)));
  return coverage;
}
