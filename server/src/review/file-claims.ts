import { taskTitle } from '../model/tasks';
import { withGapsAs, type HostFile, type Line } from '../plan/query/files';
import { explainStep } from '../plan/query/explain';
import { didYouMean } from '../plan/query/setup';
import type { HostPlan } from '../plan/query/steps';
import { blindSpots, objection, stoppedBefore, undecided, type Objection } from './claims';
import { finalFiles, maskedDest, secretsOfFile } from './file-text';

// What a test can claim of the text of a file at the end of a run.

/** The stretches of a file that are certainly there as they stand. */
function certainTexts(lines: readonly Line[]): string[] {
  const known = (line: Line): string => (line.certain ? withGapsAs(line, '\0') : '\0');
  return lines.map(known).join('').split('\0');
}

function objectionsTo(plan: HostPlan, file: HostFile, text: string, isWanted: boolean): Objection[] {
  const { content, step, run, failure } = file;
  if (failure) return objection('failed', `its template fails: ${secretsOfFile(file).mask(failure.message)}`, step.task.node);
  const stopped = stoppedBefore(plan, file.edits.at(-1)?.step ?? step);
  if (stopped.length > 0) return stopped;
  const isThere = certainTexts(content.lines).some((each) => each.includes(text));
  const unknown = content.lines.find(({ gaps }) => gaps.length > 0);
  if (!isThere && unknown) {
    const words =
      file.base === 'host' ? 'the plan only edits the file that the host has' : 'a part of the file is known only to a real run';
    return objection('undecided', words, unknown.origin ?? step.task.node);
  }
  if (file.verdict === 'depends' && run.doubt) return undecided(explainStep(step, run));
  if (file.isOnlyIfMissing)
    return objection('undecided', `"${taskTitle(step.task)}" keeps a file that the host already has`, step.task.node);
  if (isThere === isWanted) return [];
  const line = content.lines.find((each) => each.text.includes(text.split('\n')[0] ?? text));
  return objection(
    'failed',
    isThere ? 'it has that text' : 'it does not have that text',
    (isThere ? line?.origin : undefined) ?? step.task.node,
  );
}

/** A file that the plan does not write neither contains a text nor lacks it. */
export function checkFileText(plan: HostPlan, dest: string, text: string, isWanted: boolean): Objection[] {
  const all = finalFiles(plan);
  const versions = all.filter((file) => file.dest === dest);
  const unnamed = all.filter(
    ({ isDestKnown, dest: other }) =>
      !isDestKnown && dest.startsWith(other.split('‹')[0] ?? '') && dest.endsWith(other.slice(other.lastIndexOf('›') + 1)),
  );
  const doubts = [
    ...blindSpots(plan),
    ...unnamed.flatMap((file) =>
      objection('undecided', `a task writes \`${maskedDest(file)}\`, which may be this file`, file.step.task.node),
    ),
  ];
  if (versions.length === 0)
    return doubts.length > 0 ? doubts : objection('failed', `no task leaves that file.${didYouMean(dest, all.map(maskedDest))}`, undefined);
  return [...versions.flatMap((file) => objectionsTo(plan, file, text, isWanted)), ...doubts];
}
