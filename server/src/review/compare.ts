import { groupBy } from '../base/cache';
import type { FileEdit } from '../base/file-edits';
import { relativePath } from '../base/paths';
import { applyEdits } from '../base/source';
import { repr, str } from '../jinja/python';
import { taskTitle } from '../model/tasks';
import { projectFor } from '../project/project';
import type { Workspace } from '../project/workspace';
import { Analysis } from '../plan/query/analysis';
import { packagesOf, type PackageCell } from '../plan/query/matrix';
import { isNoLog } from '../plan/query/scope';
import { setUp, type Setup } from '../plan/query/setup';
import { strongest, type HostPlan, type Step } from '../plan/query/steps';

/** One side is absent where the host does not get the package there. */
export interface PackageChange {
  readonly name: string;
  readonly before: PackageCell | undefined;
  readonly after: PackageCell | undefined;
}

/** One side is absent where the host skips the task there, or does not have it. */
export interface TaskChange {
  readonly title: string;
  readonly before: Step | undefined;
  readonly after: Step | undefined;
  /** Set where the verdict is the same: the arguments whose values differ. */
  readonly changedArguments: readonly string[];
}

export interface PlanDifference {
  readonly before: HostPlan;
  readonly after: HostPlan;
  readonly packages: readonly PackageChange[];
  readonly tasks: readonly TaskChange[];
}

export function isEmpty({ packages, tasks }: PlanDifference): boolean {
  return packages.length === 0 && tasks.length === 0;
}

function packageChanges(before: HostPlan, after: HostPlan): PackageChange[] {
  const index = (plan: HostPlan): Map<string, PackageCell[]> =>
    groupBy(packagesOf(plan), ({ name, state, manager }) => `${name} ${state === 'absent'} ${manager === 'pip'}`);
  const [old, current] = [index(before), index(after)];
  // A package whose task gains or loses `no_log` neither comes nor goes.
  const isHiddenIn = (plan: HostPlan, cell: PackageCell | undefined): boolean =>
    plan.steps.some(({ runs }) => runs.some((run) => run.packages?.some(({ name }) => name === cell?.name) && isNoLog(run.scope)));
  return [...new Set([...old.keys(), ...current.keys()])].sort().flatMap((key) => {
    const [a, b] = [strongest(old.get(key) ?? []), strongest(current.get(key) ?? [])];
    if ((!a && isHiddenIn(before, b)) || (!b && isHiddenIn(after, a))) return [];
    return a?.verdict === b?.verdict && a?.state === b?.state ? [] : [{ name: (a ?? b)?.name ?? '', before: a, after: b }];
  });
}

const PACKAGE_NAMES = /^(name|pkg|package)$/;

/** Each argument's values over the loop. The packages that a task names are compared as packages, unless they are hidden. */
export function argumentValues(step: Step, isHidden = false): Map<string, string[]> {
  const { project, role } = step.scope.hostScope.context.setup;
  const hasPackages = step.runs.some(({ packages }) => packages?.length) && !isHidden;
  const entries = step.runs
    .flatMap((run) => (run.skippedBy ? [] : (run.args?.entries() ?? [])))
    .filter(([name]) => !(hasPackages && PACKAGE_NAMES.test(str(name))));
  const show = (values: typeof entries): string[] => {
    const texts = values.map(([, value]) =>
      repr(value)
        .replaceAll(`${role?.path ?? project.root}/`, '')
        .replaceAll(project.root, '.'),
    );
    return hasPackages ? [...new Set(texts)].sort() : texts;
  };
  return new Map([...groupBy(entries, ([name]) => str(name))].map(([name, values]) => [name, show(values)]));
}

/** Stands for the changed arguments of a `no_log` task. */
export const HIDDEN_ARGUMENTS = '(hidden)';

export function changedArguments(before: Step, after: Step): string[] {
  const isHidden = [before, after].some(({ scope, runs }) => isNoLog(scope) || runs.some((run) => isNoLog(run.scope)));
  const [old, current] = [argumentValues(before, isHidden), argumentValues(after, isHidden)];
  const changed = [...new Set([...old.keys(), ...current.keys()])].filter((name) => old.get(name)?.join() !== current.get(name)?.join());
  return isHidden && changed.length > 0 ? [HIDDEN_ARGUMENTS] : changed;
}

/** Tasks are matched by role, name and module, so that moving one to another line or file is no change. */
function taskChanges(before: HostPlan, after: HostPlan): TaskChange[] {
  const index = (plan: HostPlan): Map<string, Step[]> =>
    groupBy(
      plan.steps.filter(({ verdict }) => verdict !== 'skipped'),
      ({ task, frame, module }) => {
        const [role] = frame.roles;
        const owner = !role || role === plan.scope.frame.roles[0] ? '' : relativePath(role.project.root, role.path);
        return `${owner}\0${task.name || (task.inclusion ? taskTitle(task) : '')}\0${module}`;
      },
    );
  const [old, current] = [index(before), index(after)];
  return [...new Set([...current.keys(), ...old.keys()])].flatMap((key) => {
    const [was, is] = [old.get(key) ?? [], current.get(key) ?? []];
    const isSame = (a: Step, b: Step): boolean => a.verdict === b.verdict && changedArguments(a, b).length === 0;
    // Of several with one name, those that still have their twin are set aside first.
    const added = is.filter((step) => ((twin) => twin < 0 || !was.splice(twin, 1))(was.findIndex((each) => isSame(each, step))));
    return Array.from({ length: Math.max(was.length, added.length) }, (_, position): TaskChange => {
      const [a, b] = [was[position], added[position]];
      const task = (b ?? a)?.task;
      return {
        title: task ? taskTitle(task) : '',
        before: a,
        after: b,
        changedArguments: a && b && a.verdict === b.verdict ? changedArguments(a, b) : [],
      };
    });
  });
}

/** The two may be of different hosts, entry points or versions of a role. */
export function comparePlans(before: HostPlan, after: HostPlan): PlanDifference {
  return { before, after, packages: packageChanges(before, after), tasks: taskChanges(before, after) };
}

/** Host by host, for the hosts that both have. Those with no difference are included. */
export function compareAnalyses(before: Analysis, after: Analysis): PlanDifference[] {
  return after.plans.flatMap((plan) => before.plans.filter(({ host }) => host.id === plan.host.id).map((old) => comparePlans(old, plan)));
}

/** The same target, scenario and hosts in another workspace. */
export function analyseIn(workspace: Workspace, { path, role, scenario, hosts, hostSource }: Setup): Analysis {
  const project = projectFor(workspace, path);
  return new Analysis({ ...setUp({ project, path, role: role && project.role(path) }, scenario), hosts, hostSource });
}

/** The new text of each file that the edits touch. */
export function textsAfter(workspace: Workspace, edits: readonly FileEdit[]): Map<string, string> {
  return new Map(
    [...groupBy(edits, ({ path }) => path)].map(([path, all]) => {
      const text = all.flatMap((each) => ('create' in each ? each.create : []))[0] ?? workspace.source(path)?.text ?? '';
      return [
        path,
        applyEdits(
          text,
          all.flatMap((each) => ('edits' in each ? each.edits : [])),
        ),
      ];
    }),
  );
}

export function workspaceAfter(workspace: Workspace, edits: readonly FileEdit[]): Workspace {
  return workspace.withEdits(textsAfter(workspace, edits));
}
