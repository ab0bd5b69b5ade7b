import { InputError } from '../base/errors';
import { relativePath, resolvePath } from '../base/paths';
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
  const { targets, foreign, loose } = affectedTargets([projectFor(old, folder), project], folder);
  const diffs: VersionDiff[] = [];
  const compared = new Set<string>();
  for (const path of targets) {
    const [was, is] = [targetIn(old, path), targetIn(current, path)];
    const after = is && analyseForReview(is, scenario);
    const before = after ? analyseVersion(old, after.setup) : was && analyse(was, scenario);
    const name = relativePath(project.root, path);
    const own = yield* versionDiffs(before, after, scenario);
    diffs.push(...own.map((diff) => ({ ...diff, call: diff.call ?? name })));
    for (const each of own.flatMap(({ unseen }) => unseen.changed)) compared.add(resolvePath(projectFor(current, path).root, each));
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
  const unread = isAllClear(diff.hosts)
    ? [
        ...note('Changed, and named by no role or playbook', foreign),
        ...note(
          'Changed, with no effect in these plans',
          loose.filter((path) => !compared.has(path)),
        ),
      ]
    : [];
  return { ...diff, compared: targets.map((path) => relativePath(folder, path)), notes: [...unread, ...diff.notes] };
}
