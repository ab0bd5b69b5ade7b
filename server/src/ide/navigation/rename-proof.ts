import { groupBy } from '../../base/cache';
import { InputError } from '../../base/errors';
import type { FileEdit } from '../../base/file-edits';
import { fileAndLine } from '../../base/paths';
import { encloses, type Location } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import { taskTitle } from '../../model/tasks';
import { Analysis } from '../../plan/query/analysis';
import { setUp, type Setup, type Target } from '../../plan/query/setup';
import { planHost, type HostPlan, type Step } from '../../plan/query/steps';
import { analyseIn, comparePlans, workspaceAfter } from '../../review/compare';
import type { Session } from '../session';
import { nameOf } from './rename';
import type { Subject } from './subject';
import type { Project } from '../../project/project';
import { handlerMentionsOf } from '../../semantic/handlers';
import { tasksIn } from '../../semantic/occurrences';

/** A rename that touches more roles and playbooks is tried on one release of each distribution. */
const MAX_TARGETS_ON_EVERY_HOST = 4;

/** Each edited file's role or playbook, from the entry point that runs the file. */
function setupsFor(session: Session, paths: readonly string[]): Setup[] {
  const targets = paths.flatMap((path) => ((target) => (target ? [{ target, path }] : []))(session.targetFor(path)));
  const scenarioOf = ({ target, path }: { target: Target; path: string }): ReturnType<Session['scenarioFor']> => ({
    ...session.scenarioFor(target, path),
    // What the settings and the panel say by the old name is in no file, and so is not renamed.
    vars: undefined,
    assume: undefined,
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
  return { ...edit, edits: edit.edits.filter((each) => !titles.some((title) => encloses(title, each))) };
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
  const hostsOf = ({ hosts }: Setup): readonly Host[] =>
    setups.length <= MAX_TARGETS_ON_EVERY_HOST
      ? hosts
      : [...groupBy(hosts, ({ product }) => product).values()].flatMap((same) => same.slice(-1));
  for (const setup of setups) {
    const [old, current] = [new Analysis(setup), analyseIn(edited, setup)];
    for (const host of hostsOf(setup)) {
      const [before, after] = [planHost(old.context, host), planHost(current.context, host)];
      const missed = isVariable ? missedDefinition(before, name, edits) : undefined;
      if (missed) throw refusal(`${place(missed)} defines it too, in a file that only a computed name loads`);
      const changed = firstChange(before, after, subject.kind === 'handler');
      if (changed) throw refusal(`on ${host.id}, that would change what "${taskTitle(changed.task)}" does (${place(changed.task.node)})`);
      yield;
    }
  }
}
