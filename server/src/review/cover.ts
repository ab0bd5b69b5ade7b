import { cached, groupBy } from '../base/cache';
import { relativePath } from '../base/paths';
import type { Location } from '../base/source';
import type { Host } from '../catalog/hosts';
import { flattenTasks, tasksOf, taskTitle, type Task } from '../model/tasks';
import { entryPointFor } from '../project/entry-points';
import type { Analysis } from '../plan/query/analysis';
import { packageRows } from '../plan/query/matrix';
import { secretsOfStep } from '../plan/query/secrets';
import { isNoLog } from '../plan/query/scope';
import { smallestCover } from './set-cover';
import type { Setup } from '../plan/query/setup';
import type { HostPlan, Step } from '../plan/query/steps';

/** Something that a test on a real host can exercise. `skip` is a conditional task being skipped. */
export interface Branch {
  readonly kind: 'task' | 'skip' | 'package' | 'removal' | 'vars-file' | 'task-file';
  /** A task's title, a package's name, or a file's path from the project's root. */
  readonly name: string;
  /** The task behind it. */
  readonly location: Location | undefined;
}

export interface CoveringHost {
  readonly host: Host;
  /** What it covers and the hosts before it do not. */
  readonly adds: readonly Branch[];
  /** The other hosts that could take its place. */
  readonly alternatives: readonly Host[];
  /** Where a real run on it would stop. */
  readonly failsAt: Step | undefined;
}

export interface Cover {
  /** The one that covers most comes first. */
  readonly hosts: readonly CoveringHost[];
  /** How many branches they cover. */
  readonly covered: number;
  /** The files, tasks and packages that no host gets to in this scenario. */
  readonly uncovered: readonly Branch[];
}

interface Reach {
  readonly branch: Branch;
  readonly surely: Set<HostPlan>;
  readonly maybe: Set<HostPlan>;
}

/** A failure that all hosts share says nothing about a host: mostly it asks for an input that the test will supply. */
function stopsOf(plans: readonly HostPlan[]): Map<HostPlan, Step | undefined> {
  const failures = plans.map(({ steps }) => steps.filter(({ verdict, onFailure }) => verdict === 'fails' && onFailure === 'stops'));
  const isShared = ({ task }: Step): boolean => failures.every((steps) => steps.some((step) => step.task === task));
  return new Map(plans.map((plan, index) => [plan, failures[index]?.find((step) => !isShared(step))]));
}

class Branches {
  private readonly byKind = new Map<Branch['kind'], Map<Task | string, Reach>>();
  readonly all: Reach[] = [];

  constructor(private readonly root: string) {}

  has(kind: Branch['kind'], key: Task | string): boolean {
    return this.byKind.get(kind)?.has(key) ?? false;
  }

  add(plan: HostPlan, step: Step): void {
    const { task, runs, verdict, deciding } = step;
    const reach = (kind: Branch['kind'], key: Task | string, isSure: boolean): void => {
      const found = cached(
        cached(this.byKind, kind, () => new Map<Task | string, Reach>()),
        key,
        () => {
          const name =
            typeof key !== 'string'
              ? taskTitle(key)
              : kind.endsWith('-file')
                ? relativePath(this.root, key)
                : secretsOfStep(step).mask(key);
          const made: Reach = { branch: { kind, name, location: task.node }, surely: new Set(), maybe: new Set() };
          this.all.push(made);
          return made;
        },
      );
      (isSure ? found.surely : found.maybe).add(plan);
    };
    if (verdict === 'runs' || verdict === 'depends') reach('task', task, verdict === 'runs');
    else if (typeof deciding.skippedBy === 'object') reach('skip', task, true);
    for (const run of runs) {
      if (run.verdict !== 'runs' && run.verdict !== 'depends') continue;
      const packages = run.packages && !isNoLog(run.scope) ? run.packages : [];
      for (const each of packages) reach(each.state === 'absent' ? 'removal' : 'package', each.name, each.verdict === 'runs');
      for (const path of run.loaded ?? []) reach('vars-file', path, run.verdict === 'runs');
      for (const each of run.included ?? []) if (each.kind === 'tasks') reach('task-file', each.path, run.verdict === 'runs');
    }
  }
}

/** The role's files that no host gets to, other than those of another entry point. */
function unusedFiles({ role, project, tasksFrom }: Setup, tasks: readonly Task[], branches: Branches): Branch[] {
  if (!role) return [];
  const visited = new Set([...tasks.map(({ node }) => node.file.path), ...role.entryFiles('tasks', tasksFrom)]);
  const holdsActions = (path: string): boolean =>
    flattenTasks(tasksOf(project.load(path)?.root)).some(({ inclusion }) => inclusion?.dynamic !== false);
  const taskFiles = role
    .files('tasks')
    .filter((path) => !visited.has(path) && holdsActions(path) && entryPointFor(role, path) === tasksFrom);
  const varsFiles = role.files('vars').filter((path) => !role.entryFiles('vars').includes(path) && !branches.has('vars-file', path));
  const branch = (kind: Branch['kind'], path: string): Branch => ({ kind, name: relativePath(project.root, path), location: undefined });
  return [...taskFiles.map((path) => branch('task-file', path)), ...varsFiles.map((path) => branch('vars-file', path))];
}

function uncoveredIn(setup: Setup, plans: readonly HostPlan[], branches: Branches): Branch[] {
  const tasks = [...new Set(plans.flatMap(({ steps }) => steps.map(({ task }) => task)))];
  const packages = packageRows(plans).flatMap(({ name, absent, cells }): Branch[] => {
    const [kind, step] = [absent ? 'removal' : 'package', cells.find(Boolean)?.step] as const;
    return branches.has(kind, name) ? [] : [{ kind, name: step ? secretsOfStep(step).mask(name) : name, location: step?.task.node }];
  });
  return [
    ...unusedFiles(setup, tasks, branches),
    ...tasks
      .filter((task) => !branches.has('task', task))
      .map((task): Branch => ({ kind: 'task', name: taskTitle(task), location: task.node })),
    ...packages,
  ];
}

/** The fewest of an analysis's hosts that together take every branch that any of them takes. */
export function coverOf({ plans, setup }: Analysis): Cover {
  const stops = stopsOf(plans);
  const branches = new Branches(setup.project.root);
  for (const plan of plans) {
    for (const step of plan.steps) {
      if (step === stops.get(plan)) break;
      branches.add(plan, step);
    }
  }
  // A host on which the run stops is no use in a test matrix, unless no other takes the branch.
  const needs = branches.all
    .map(({ branch, surely, maybe }) => {
      const takers = [...(surely.size > 0 ? surely : maybe)];
      const sound = takers.filter((plan) => !stops.get(plan));
      return { branch, takers: sound.length > 0 || branch.kind === 'skip' ? sound : takers };
    })
    .filter(({ takers }) => takers.length > 0);
  const distinct = [...groupBy(needs, ({ takers }) => takers.map(({ host }) => host.id).join()).values()].flatMap((same) =>
    same.slice(0, 1),
  );
  const chosen = smallestCover(
    distinct.map(({ takers }) => takers),
    ({ host }) => (host.mainstream ? 0 : host.supported ? 1 : 2),
  );

  const hosts: CoveringHost[] = [];
  for (let left = needs, waiting = chosen; ;) {
    const gain = (plan: HostPlan): number => left.filter(({ takers }) => takers.includes(plan)).length;
    const [plan, ...rest] = waiting.toSorted((a, b) => gain(b) - gain(a));
    if (!plan) break;
    const own = distinct.filter(({ takers }) => takers.every((each) => each === plan || !chosen.includes(each)));
    hosts.push({
      host: plan.host,
      adds: left.filter(({ takers }) => takers.includes(plan)).map(({ branch }) => branch),
      alternatives: plans.filter((other) => other !== plan && own.every(({ takers }) => takers.includes(other))).map(({ host }) => host),
      failsAt: stops.get(plan),
    });
    [left, waiting] = [left.filter(({ takers }) => !takers.includes(plan)), rest];
  }
  return { hosts, covered: needs.length, uncovered: uncoveredIn(setup, plans, branches) };
}
