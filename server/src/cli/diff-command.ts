import { InputError } from '../base/errors';
import { fileAndLine, isAbsolutePath, relativePath, resolvePath } from '../base/paths';
import { workspaceAtRef } from '../git/git-workspace';
import { analyse, type Analysis } from '../plan/query/analysis';
import { analyseLike, analyseVersion, targetIn } from '../review/counterpart';
import { problemsOf } from '../plan/query/plan-json';
import { reviewOf } from '../review/review';
import { targetAt, withConfig, type Scenario, type Setup } from '../plan/query/setup';
import { targetTitle } from '../plan/query/summary';
import { projectFor } from '../project/project';
import type { Workspace } from '../project/workspace';
import { oneOf, onePath, parseFlags, type Command } from './command';
import { diffJson, diffMarkdown, diffText } from './diff-formats';
import type { Comparison } from './diff-report';
import { reportProblems } from './plan-command';
import { openWorkspace, SCENARIO_FLAGS } from './scenario-flags';

const FLAGS = {
  ...SCENARIO_FLAGS,
  base: { type: 'string' },
  other: { type: 'string' },
  'other-tasks-from': { type: 'string' },
  format: { type: 'string', default: 'text' },
} as const;

interface Request {
  readonly workspace: Workspace;
  readonly path: string;
  readonly scenario: Scenario;
  readonly cwd: string;
}

/** One of `old` and `current` is there. */
interface Sides extends Omit<Comparison, 'hosts'> {
  readonly old: Analysis | undefined;
  readonly current: Analysis | undefined;
}

function callNote(old: Setup, current: Setup): string[] {
  const place = ({ callSite, project }: Setup): string =>
    callSite ? `as ${relativePath(project.root, callSite.location.file.path)} calls it` : 'alone';
  return place(old) === place(current) ? [] : [`The role is planned ${place(old)} before, and ${place(current)} after.`];
}

async function againstRef({ workspace, path, scenario, cwd }: Request, ref: string): Promise<Sides> {
  const { inventory, hosts = [], varsFrom = [] } = withConfig(projectFor(workspace, path), scenario);
  const named = [inventory ?? [], hosts, varsFrom].flat().filter(isAbsolutePath);
  const atRef = await workspaceAtRef(workspace, path, ref, named);
  const labels = { before: ref, after: 'working tree' };
  const removed = targetIn(workspace, path) ? undefined : targetIn(atRef, path);
  if (removed) {
    const old = analyse(removed, scenario);
    return { ...labels, old, current: undefined, title: targetTitle(old.setup), notes: [`It has been removed since ${ref}.`] };
  }
  const current = analyse(targetAt(workspace, path, cwd), scenario);
  const old = analyseVersion(atRef, current.setup);
  return {
    ...labels,
    old,
    current,
    title: targetTitle(current.setup),
    notes: old ? callNote(old.setup, current.setup) : [`It is new since ${ref}.`],
  };
}

function againstOther({ workspace, path, scenario, cwd }: Request, otherPath: string, tasksFrom: string | undefined): Sides {
  const current = analyse(targetAt(workspace, path, cwd), scenario);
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
    title,
    before: label(old),
    after: label(current),
    notes: other.role && current.setup.role ? callNote(old.setup, current.setup) : [],
  };
}

/** A part that is missing from a plan would pass for a change, or hide one. */
function gapNotes({ old, current, before, after }: Sides, cwd: string): string[] {
  const [was = [], is = []] = [old, current].map((side) => problemsOf(side?.plans ?? []));
  const notes = (label: string, problems: typeof was): string[] =>
    problems.map(({ location, message }) => `Not planned in ${label}: ${fileAndLine(cwd, location)}: ${message}`);
  return [
    ...notes(after, is),
    ...notes(
      before,
      was.filter(({ message }) => !is.some((each) => each.message === message)),
    ),
  ];
}

export const diff: Command = async (args, terminal) => {
  const { values, positionals } = parseFlags(args, FLAGS);
  const { base, other, 'other-tasks-from': otherTasksFrom } = values;
  const { cwd } = terminal;
  const format = oneOf('format', values.format, ['text', 'json', 'markdown']);
  const path = onePath(positionals, terminal);
  if ((base === undefined) === ((other ?? otherTasksFrom) === undefined)) {
    throw new InputError('Give one thing to compare with: --base GIT_REF, or --other PATH, or --other-tasks-from FILE.');
  }
  const otherPath = other === undefined ? path : resolvePath(cwd, other);
  const request = { ...openWorkspace(values, [path, otherPath], terminal), path, cwd };
  const sides = base === undefined ? againstOther(request, otherPath, otherTasksFrom) : await againstRef(request, base);
  const comparison = { ...sides, notes: [...sides.notes, ...gapNotes(sides, cwd)], hosts: reviewOf(sides.old, sides.current) };
  terminal.out(
    format === 'json' ? diffJson(comparison, cwd) : format === 'text' ? diffText(comparison, terminal) : diffMarkdown(comparison),
  );
  // A broken base is no reason to refuse the change that mends it.
  const mustBeSound = base === undefined ? [sides.old, sides.current] : [sides.current];
  if (mustBeSound.some((side) => side && reportProblems(side, terminal) !== 0)) return 2;
  return comparison.hosts.some(({ deltas }) => deltas.length > 0) ? 1 : 0;
};
