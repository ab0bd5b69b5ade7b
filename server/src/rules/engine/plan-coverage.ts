import { collect } from '../../base/lists';
import { dirName, joinPath } from '../../base/paths';
import { Secrets } from '../../base/secrets';
import { wordList } from '../../base/words';
import { playsOf } from '../../model/playbook';
import { tasksOf } from '../../model/tasks';
import { unsimulatedPlay, unsimulatedRole, type Unsimulated } from '../../model/unsimulated';
import type { Analysis } from '../../plan/query/analysis';
import { isChecked, type Setup } from '../../plan/query/setup';
import type { Problem } from '../../plan/query/steps';
import { graphOf } from '../../project/call-graph';
import { playbooksCalling } from '../../project/call-routes';
import { hostTablesOf } from '../../project/inventory-source';
import type { Project } from '../../project/project';
import { isThirdParty } from '../../project/third-party';
import { filesBelow } from '../../project/yaml-files';
import { literalTarget, referencesIn } from '../../semantic/file-references';
import { placedKind } from '../../semantic/files';
import type { YamlDocument } from '../../yaml/nodes';
import type { RuleContext } from './context';
import { startOf, type Coverage, type Gap } from './coverage';
import type { CheckedFile } from './file-context';
import { guardedFaults } from './guarded-faults';
import { addSteps } from './step-coverage';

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
  addSteps(coverage, analysis);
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

/** Notes the check of a role or playbook, once the rules have run. */
export function addCheck(coverage: Coverage, context: RuleContext): void {
  const { analysis, files } = context;
  const { project, role, callSite, scenario } = analysis.setup;
  if (role && !callSite && !scenario.alone && isThirdParty(role)) {
    coverage.gaps.push({ kind: 'installed', location: startOf(role.path), cause: "It is somebody else's, and no play calls it." });
    return;
  }
  addPlans(coverage, analysis);
  coverage.gaps.push(...guardedFaults(context));
  for (const file of files) addFile(coverage, project, file);
}
