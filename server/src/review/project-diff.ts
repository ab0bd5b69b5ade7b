import { InputError } from '../base/errors';
import { relativePath } from '../base/paths';
import { firstFew } from '../base/words';
import { analyse } from '../plan/query/analysis';
import type { Scenario } from '../plan/query/setup';
import { projectFor } from '../project/project';
import type { Workspace } from '../project/workspace';
import { affectedTargets } from './affected';
import { analyseForReview, analyseVersion, targetIn } from './counterpart';
import { isAllClear, type Diff, type VersionDiff } from './diff';
import { joinDiffs } from './merge';
import { versionDiffs } from './versions';

const MAX_LISTED = 5;

/** Two versions of every role and playbook below a folder that the changes between them may affect. */
export function* projectDiff(old: Workspace, current: Workspace, folder: string, scenario: Scenario): Generator<void, Diff> {
  const project = projectFor(current, folder);
  if ((scenario.tasksFrom ?? scenario.callSite) !== undefined)
    throw new InputError('An entry point or a call site belongs to one role. Name that role in the place of the folder.');
  const { targets, foreign } = affectedTargets([projectFor(old, folder), project], folder);
  const diffs: VersionDiff[] = [];
  for (const path of targets) {
    const [was, is] = [targetIn(old, path), targetIn(current, path)];
    const after = is && analyseForReview(is, scenario);
    const before = after ? analyseVersion(old, after.setup) : was && analyse(was, scenario);
    const name = relativePath(project.root, path);
    for (const diff of yield* versionDiffs(before, after, scenario)) diffs.push({ ...diff, call: diff.call ?? name });
  }
  const diff = joinDiffs(diffs);
  const note = (words: string, paths: readonly string[]): string[] =>
    paths.length > 0
      ? [
          `${words}: ${firstFew(
            paths.map((path) => relativePath(folder, path)),
            MAX_LISTED,
          )}.`,
        ]
      : [];
  const unread = isAllClear(diff.hosts) ? note('Changed, and named by no role or playbook', foreign) : [];
  return { ...diff, compared: targets.map((path) => relativePath(folder, path)), notes: [...unread, ...diff.notes] };
}
