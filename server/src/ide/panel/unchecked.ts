import type { Analysis } from '../../plan/query/analysis';
import { coverageOf } from '../../rules/engine/plan-coverage';
import type { GapView } from './messages';
import { placeOf } from './places';
import { entryPointFor, filesReachedFrom } from '../../project/entry-points';
import type { Gap } from '../../rules/engine/coverage';

/** What the check of a role or playbook leaves out. Another role or entry point is checked when its own files are open, and is no gap here. */
export function uncheckedView(analysis: Analysis): GapView[] {
  const { role, tasksFrom } = analysis.setup;
  const reached = role ? filesReachedFrom(role, tasksFrom) : [];
  const isOfOtherEntry = ({ kind, location }: Gap): boolean =>
    kind === 'unreached' &&
    role !== undefined &&
    role.files('tasks').includes(location.file.path) &&
    !reached.includes(location.file.path) &&
    entryPointFor(role, location.file.path) !== tasksFrom;
  return coverageOf(analysis)
    .report(analysis.setup.project.workspace)
    .unchecked.filter((gap) => gap.kind !== 'unnamed' && !isOfOtherEntry(gap))
    .map(({ cause, location }) => ({ cause, place: placeOf(location) }));
}
