import { groupBy, perObject } from '../base/cache';
import { relativePath } from '../base/paths';
import { firstFew } from '../base/words';
import { repr } from '../jinja/python';
import { taskTitle, type Task } from '../model/tasks';
import { rawValue } from '../model/values';
import type { Setup } from '../plan/query/setup';
import type { Step } from '../plan/query/steps';
import type { Pair } from './align';
import type { PlanDifference } from './compare';
import { isInScope, type ChangedFile } from './options/changed-files';
import type { Redefinitions } from './options/redefinitions';
import { fixedFields } from './residuals/step-fields';
import { unfollowedIncludes } from './unfollowed';
import { hasBothValues, variableDeltas } from './variable-changes';

/** What a diff has no word on. Another call of the role, or another play, may have. */
export interface Unseen {
  /** Files, from the project's root. */
  readonly changed: readonly string[];
  /** Those that no plan takes in. */
  readonly unread: readonly string[];
  /** Variables with a new value. This and the rest are only given with an all-clear. */
  readonly idle: readonly string[];
  /** The titles of changed tasks that the facts of every host rule out. */
  readonly unrun: readonly string[];
  /** The names of includes that are not followed. */
  readonly unfollowed: readonly string[];
}

export const NOTHING_UNSEEN: Unseen = { changed: [], unread: [], idle: [], unrun: [], unfollowed: [] };

const MAX_LISTED = 5;

const namesOf = ({ project }: Setup, files: readonly ChangedFile[]): string[] =>
  files.map(({ path, oldPath }) => relativePath(project.root, project.workspace.isFile(path) ? path : oldPath));

const isOutOfScope = ({ path, oldPath }: ChangedFile, differences: readonly PlanDifference[]): boolean =>
  !differences.some(({ before, after }) => isInScope(after, path) || isInScope(before, oldPath));

export function unseenFiles(
  setup: Setup,
  differences: readonly PlanDifference[],
  files: readonly ChangedFile[],
  unread: readonly ChangedFile[],
): Pick<Unseen, 'changed' | 'unread'> {
  const [changed, outOfScope] = [files.filter(({ kind }) => kind === 'other'), unread.filter((file) => isOutOfScope(file, differences))];
  // Through a linked folder, a file has several names.
  const byFile = groupBy(changed, ({ path }) => setup.project.workspace.realPath(path));
  const left = [...byFile.values()].flatMap((names) => (names.every((each) => outOfScope.includes(each)) ? names.slice(0, 1) : []));
  return { changed: namesOf(setup, changed), unread: namesOf(setup, left) };
}

/** What reads a variable may be out of the plans' sight: another role, or a key that only a real run knows. */
function idleVariables(differences: readonly PlanDifference[], { variables }: Redefinitions): string[] {
  const deltas = variables.size > 0 ? differences.flatMap(({ before, after }) => variableDeltas(before, after)) : [];
  return [...new Set(deltas.filter(hasBothValues).map(({ name }) => name))].filter((name) => variables.get(name) === name);
}

const writtenText = perObject(({ node }: Task): string =>
  node.entries
    .map(({ key, value }) => `${String(key.value)} ${repr(rawValue(value))}`)
    .sort()
    .join(),
);

function unrunTasks(differences: readonly PlanDifference[]): string[] {
  const isEdited = ({ before, after }: Pair<Step>): boolean => !before || !after || writtenText(before.task) !== writtenText(after.task);
  const edited = differences.flatMap(({ pairs }) => pairs.filter(isEdited).flatMap(({ before, after }) => after ?? before ?? []));
  return [...groupBy(edited, ({ task }) => task)].flatMap(([task, steps]) => (steps.some(fixedFields) ? [] : taskTitle(task)));
}

export function unseenCode(
  { scenario }: Setup,
  differences: readonly PlanDifference[],
  redefinitions: Redefinitions,
): Pick<Unseen, 'idle' | 'unrun' | 'unfollowed'> {
  const unfollowed = unfollowedIncludes(differences.map(({ after }) => after));
  // Whoever chose the hosts knows that there are others.
  const unrun = scenario.hosts === undefined ? unrunTasks(differences) : [];
  return { idle: idleVariables(differences, redefinitions), unrun, unfollowed };
}

const inAny = (all: readonly Unseen[], list: keyof Unseen): string[] => [...new Set(all.flatMap((each) => each[list]))];

/** Those that no plan of several diffs takes in. */
export const unreadFiles = (all: readonly Unseen[]): string[] =>
  inAny(all, 'unread').filter((name) => all.every((each) => each.unread.includes(name) || !each.changed.includes(name)));

/** The notes on what none of several diffs shows. */
export function unseenNotes(all: readonly Unseen[], isAllClear: boolean): string[] {
  const idle = inAny(all, 'idle').filter((name) => isAllClear || all.every((each) => each.idle.includes(name)));
  const note = (names: readonly string[], words: string): string[] =>
    names.length > 0 ? [`${words}: ${firstFew(names, MAX_LISTED)}.`] : [];
  return [
    ...note(unreadFiles(all), 'Changed, and not loaded, rendered or copied on these hosts'),
    ...note(idle, 'Changed in value, with no effect in these plans'),
    ...note(isAllClear ? inAny(all, 'unrun') : [], 'Changed, and ruled out on these hosts'),
    ...note(isAllClear ? inAny(all, 'unfollowed') : [], 'Not followed'),
  ];
}
