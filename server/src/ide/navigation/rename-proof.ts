import { groupBy } from '../../base/cache';
import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { fileAndLine } from '../../base/paths';
import { contains, type Location } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import { taskTitle } from '../../model/tasks';
import { Analysis } from '../../plan/query/analysis';
import { setUp, type Setup, type Target } from '../../plan/query/setup';
import { planHost, type HostPlan, type Step } from '../../plan/query/steps';
import { comparePlans } from '../../review/compare';
import type { Session } from '../session';
import { nameOf } from './rename';
import type { Subject } from './subject';
import type { Project } from '../../project/project';
import { handlerMentionsOf } from '../../semantic/handlers';
import { tasksIn } from '../../semantic/occurrences';
import { analyseIn, workspaceAfter } from '../../review/counterpart';
import { targetFor } from '../../semantic/targets';

/** Every role and playbook is tried on one host. Further hosts follow in turn, until so many tasks have been compared. */
const MAX_STEPS = 4000;
/** In a project with more roles, a playbook is tried on its own tasks. The roles that are edited are tried by themselves. */
const MAX_ROLES = 12;

/** One of each family first, then one of each distribution. */
function mostTellingFirst(hosts: readonly Host[]): Host[] {
  const newest = (keyOf: (host: Host) => unknown): Host[] => [...groupBy(hosts, keyOf).values()].flatMap((same) => same.slice(-1));
  return [...new Set([...newest(({ facts }) => facts.os_family), ...newest(({ product }) => product), ...hosts])];
}

/** Each edited file's role or playbook, from the entry point that runs the file. */
function setupsFor(session: Session, paths: readonly string[]): Setup[] {
  const targets = paths.flatMap((path) => ((target) => (target ? [{ target, path }] : []))(targetFor(session.workspace, path)));
  const scenarioOf = ({ target, path }: { target: Target; path: string }): ReturnType<Session['scenarioFor']> => ({
    ...session.scenarioFor(target, path),
    // What the settings and the panel say by the old name is in no file, and so is not renamed.
    vars: undefined,
    assume: undefined,
    ownTasksOnly: !target.role && target.project.roles.length > MAX_ROLES,
  });
  const distinct = groupBy(targets, (each) => `${each.target.path}#${scenarioOf(each).tasksFrom ?? ''}`);
  return [...distinct.values()].flatMap(([first]) => (first ? setUp(first.target, scenarioOf(first)) : []));
}

/** Tasks are paired by their titles, which do nothing. A handler's title is what notifies it. */
function outsideTitles(project: Project, edit: FileEdit): FileEdit {
  const file = project.read(edit.path);
  if (!file || !('edits' in edit)) return edit;
  const handlers = new Set<unknown>(handlerMentionsOf(project, file).map(({ scalar }) => scalar));
  const titles = tasksIn(project, file)
    .flatMap(({ node }) => node.get('name') ?? [])
    .filter((node) => !handlers.has(node));
  return { ...edit, edits: edit.edits.filter((each) => !titles.some((title) => contains(title, each))) };
}

/** A handler's name is a part of its task and of each `notify`, so there only what runs is compared. */
function firstChange(before: HostPlan, after: HostPlan, isHandler: boolean): Step | undefined {
  if (isHandler) return before.steps.find(({ verdict }, index) => verdict !== after.steps[index]?.verdict);
  const { tasks, files, packages } = comparePlans(before, after);
  const [task] = tasks;
  const [other] = [...files, ...packages];
  return task ? (task.before ?? task.after) : (other?.before ?? other?.after)?.step;
}

/** A definition that a plan uses and that the edits leave alone. */
function missedDefinition(plan: HostPlan, name: string, edits: readonly FileEdit[]): Location | undefined {
  const isEdited = ({ file, start, end }: Location): boolean =>
    edits.some((each) => each.path === file.path && 'edits' in each && each.edits.some((edit) => start <= edit.start && edit.end <= end));
  const loading = plan.steps.filter(
    (_, index) => plan.steps[index - 1]?.deciding.loaded || plan.steps[index - 1]?.frame.play !== plan.steps[index]?.frame.play,
  );
  return [plan.scope, ...loading.map(({ scope }) => scope)]
    .flatMap((scope) => scope.bindings(name))
    .flatMap(({ definition }) => definition.location ?? [])
    .find((location) => location.file.slice(location).replace(/["']/g, '') === name && !isEdited(location));
}

/** Plans with and without a rename's edits, a host at a time. Throws an `InputError` that names the first difference. */
export function* proveRename(session: Session, subject: Subject, edits: readonly FileEdit[]): Generator<void> {
  const { workspace } = session;
  const name = nameOf(subject) ?? '';
  const refusal = (reason: string): InputError => new InputError(`\`${name}\` cannot be renamed: ${reason}.`);
  const place = (location: Location): string => fileAndLine(subject.project.root, location);
  const edited = workspaceAfter(
    workspace,
    edits.map((edit) => outsideTitles(subject.project, edit)),
  );
  const isVariable = subject.kind === 'variable' || subject.kind === 'key';
  const setups = setupsFor(session, [subject.cursor.file.path, ...edits.map(({ path }) => path)]);
  const trials = setups.map((setup) => ({
    old: new Analysis(setup),
    current: analyseIn(edited, setup),
    hosts: mostTellingFirst(setup.hosts),
  }));
  for (let [turn, steps] = [0, 0]; steps < MAX_STEPS && trials.some(({ hosts }) => turn < hosts.length); turn++) {
    for (const { old, current, hosts } of trials) {
      const host = hosts[turn];
      if (!host) continue;
      const [before, after] = [planHost(old.context, host), planHost(current.context, host)];
      const missed = isVariable ? missedDefinition(before, name, edits) : undefined;
      if (missed) throw refusal(`${place(missed)} defines it too, in a file that only a computed name loads`);
      const changed = firstChange(before, after, subject.kind === 'handler');
      if (changed) throw refusal(`on ${host.id}, that would change what "${taskTitle(changed.task)}" does (${place(changed.task.node)})`);
      steps += before.steps.length;
      yield;
    }
  }
}
