import { InputError } from '../base/errors';
import { baseName, isAbsolutePath, isInside, relativePath, resolvePath } from '../base/paths';
import { workspaceAtRef } from '../git/git-workspace';
import { analyse, finish, type Analysis } from '../plan/query/analysis';
import { analyseForReview, analyseLike, analyseVersion, targetIn } from '../review/counterpart';
import { isAllClear, type Diff } from '../review/diff';
import { gapNotes, onlyIn } from '../review/gaps';
import { projectMove, targetMove, type Move } from '../review/moves';
import { projectDiff } from '../review/project-diff';
import { targetAt, withConfig, type Scenario, type Setup } from '../plan/query/setup';
import { targetTitle } from '../plan/query/summary';
import { projectFor } from '../project/project';
import type { Workspace } from '../project/workspace';
import { diffTargets, diffVersions } from '../review/versions';
import { oneOf, onePath, parseFlags, type Command } from './command';
import { diffJson, diffMarkdown, diffText } from './diff-formats';
import type { Comparison } from '../review/report';
import { configProblems, printProblems, reportProblems } from './plan-command';
import { openWorkspace, SCENARIO_FLAGS } from './scenario-flags';

const FLAGS = {
  ...SCENARIO_FLAGS,
  base: { type: 'string' },
  other: { type: 'string' },
  'other-tasks-from': { type: 'string' },
  'other-host': { type: 'string' },
  'other-ansible': { type: 'string' },
  format: { type: 'string', default: 'text' },
} as const;

interface Request {
  readonly workspace: Workspace;
  readonly path: string;
  readonly scenario: Scenario;
  readonly cwd: string;
}

/** For a role or playbook, one of `old` and `current` is there. */
interface Sides extends Pick<Comparison, 'title' | 'before' | 'after' | 'notes'> {
  readonly old: Analysis | undefined;
  readonly current: Analysis | undefined;
  readonly work: Generator<void, Diff>;
}

function callNote(old: Setup, current: Setup): string[] {
  const place = ({ callSite, project }: Setup): string =>
    callSite ? `as ${relativePath(project.root, callSite.location.file.path)} calls it` : 'alone';
  return place(old) === place(current) ? [] : [`The role is planned ${place(old)} before, and ${place(current)} after.`];
}

function isFolderOfTargets(workspace: Workspace, path: string): boolean {
  if (!workspace.isDirectory(path) || targetIn(workspace, path)) return false;
  const { roles, playbooks } = projectFor(workspace, path);
  return [...roles.map((role) => role.path), ...playbooks].some((each) => isInside(path, each));
}

async function againstRef({ workspace, path, scenario, cwd }: Request, ref: string): Promise<Sides> {
  const { inventory, hosts = [], varsFrom = [] } = withConfig(projectFor(workspace, path), scenario);
  const named = [inventory ?? [], hosts, varsFrom].flat().filter(isAbsolutePath);
  const atRef = await workspaceAtRef(workspace, path, ref, named);
  const labels = { before: ref, after: 'working tree' };
  if (isFolderOfTargets(workspace, path) && !targetIn(atRef, path)) {
    const work = projectDiff(atRef, workspace, path, scenario);
    return { ...labels, old: undefined, current: undefined, work, title: baseName(path), notes: [] };
  }
  const removed = targetIn(workspace, path) ? undefined : targetIn(atRef, path);
  if (removed) {
    const old = analyse(removed, scenario);
    return {
      ...labels,
      old,
      current: undefined,
      work: diffVersions(old, undefined, scenario),
      title: targetTitle(old.setup),
      notes: [`It has been removed since ${ref}.`],
    };
  }
  const current = analyseForReview(targetAt(workspace, path, cwd), scenario);
  const old = analyseVersion(atRef, current.setup);
  return {
    ...labels,
    old,
    current,
    work: diffVersions(old, current, scenario),
    title: targetTitle(current.setup),
    notes: old ? callNote(old.setup, current.setup) : [`It is new since ${ref}.`],
  };
}

function againstOther({ workspace, path, scenario, cwd }: Request, otherPath: string, tasksFrom: string | undefined): Sides {
  const current = analyseForReview(targetAt(workspace, path, cwd), scenario);
  const other = targetAt(workspace, otherPath, cwd);
  if (tasksFrom !== undefined && !other.role) throw new InputError('--other-tasks-from needs a role, not a playbook.');
  const old = analyseLike(other, current.setup, tasksFrom);
  const label = ({ setup }: Analysis): string => {
    const entry = setup.tasksFrom ?? 'main';
    return path === otherPath && setup.role ? entry : (relativePath(cwd, setup.path) || '.') + (entry === 'main' ? '' : ` (${entry})`);
  };
  const title = targetTitle({ ...current.setup, tasksFrom: undefined });
  return {
    old,
    current,
    work: diffTargets(old, current, scenario),
    title,
    before: label(old),
    after: label(current),
    notes: other.role && current.setup.role ? callNote(old.setup, current.setup) : [],
  };
}

function ofVersions({ work, notes, title, before, after }: Sides): Comparison {
  const result = finish(work);
  return { ...result, title, before, after, isMove: false, notes: [...notes, ...result.notes] };
}

function ofMove({ workspace, path, scenario, cwd }: Request, move: Move): Comparison {
  if (workspace.isDirectory(path) && !targetIn(workspace, path))
    return { ...finish(projectMove(projectFor(workspace, path), path, scenario, move)), isMove: true, title: baseName(path) };
  const target = targetAt(workspace, path, cwd);
  return {
    ...finish(targetMove(target, scenario, move)),
    isMove: true,
    title: target.role?.name ?? relativePath(target.project.root, path),
  };
}

export const diff: Command = async (args, terminal) => {
  const { values, positionals } = parseFlags(args, FLAGS);
  const { base, other, 'other-tasks-from': otherTasksFrom, 'other-host': otherHost, 'other-ansible': ansible } = values;
  const { cwd } = terminal;
  const format = oneOf('format', values.format, ['text', 'json', 'markdown']);
  const path = onePath(positionals, terminal);
  const isMove = (otherHost ?? ansible) !== undefined;
  if ([base, other ?? otherTasksFrom, otherHost ?? ansible].filter((each) => each !== undefined).length !== 1) {
    throw new InputError(
      'Give one thing to compare with: --base GIT_REF, --other PATH, --other-tasks-from FILE, or a move: --other-host ID, --other-ansible VERSION.',
    );
  }
  const otherPath = other === undefined ? path : resolvePath(cwd, other);
  const hostFile = otherHost?.endsWith('.json') ? resolvePath(cwd, otherHost) : undefined;
  const request = { ...openWorkspace(values, [path, otherPath, ...(hostFile === undefined ? [] : [hostFile])], terminal), path, cwd };
  const sides = isMove
    ? undefined
    : base === undefined
      ? againstOther(request, otherPath, otherTasksFrom)
      : await againstRef(request, base);
  const result = sides ? ofVersions(sides) : ofMove(request, { host: hostFile ?? otherHost, ansible });
  const comparison = { ...result, notes: [...result.notes, ...gapNotes(result, cwd)] };
  terminal.out(
    format === 'json' ? diffJson(comparison, cwd) : format === 'text' ? diffText(comparison, terminal) : diffMarkdown(comparison, cwd),
  );
  // A broken base is no reason to refuse the change that mends it.
  const mustBeSound = base === undefined ? [sides?.old, sides?.current] : [sides?.current];
  if (mustBeSound.some((side) => side && reportProblems(side, terminal, true) !== 0)) return 2;
  // What only the new release refuses is a result of the move.
  const broken = isMove ? result.problems.before : result.compared ? onlyIn(result.problems.after, result.problems.before) : [];
  const faults = [
    ...(result.compared ? configProblems(projectFor(request.workspace, path)) : []),
    ...broken.filter(({ kind }) => kind !== 'unresolved'),
  ];
  printProblems(faults, terminal);
  if (faults.length > 0) return 2;
  return isAllClear(comparison.hosts) ? 0 : 1;
};
