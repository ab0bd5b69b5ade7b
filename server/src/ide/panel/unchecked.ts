import type { Analysis } from '../../plan/query/analysis';
import type { GapView } from './messages';
import { placeOf } from './places';
import { entryPointFor, filesReachedFrom } from '../../project/entry-points';
import type { Coverage, Gap } from '../../rules/engine/coverage';
import { furtherCalls } from '../../rules/engine/further-calls';
import { MAX_FURTHER_CALLS } from '../session';

const UNTRIED_CALL = 'This call gives the role other values, and only `rolecast check` tries so many.';

/** What the check of a role or playbook leaves out. Another role or entry point is checked when its own files are open, and is no gap here. */
export function uncheckedView(analysis: Analysis, coverage: Coverage): GapView[] {
  const { role, tasksFrom, scenario } = analysis.setup;
  const reached = role ? filesReachedFrom(role, tasksFrom) : [];
  const isOfOtherEntry = ({ kind, location }: Gap): boolean =>
    kind === 'unreached' &&
    role !== undefined &&
    role.files('tasks').includes(location.file.path) &&
    !reached.includes(location.file.path) &&
    entryPointFor(role, location.file.path) !== tasksFrom;
  const gaps = coverage.report(analysis.setup.project.workspace).unchecked.filter((gap) => gap.kind !== 'unnamed' && !isOfOtherEntry(gap));
  const calls = role ? furtherCalls(role, { ...scenario, tasksFrom }).slice(MAX_FURTHER_CALLS) : [];
  return [
    ...gaps.map(({ cause, location }) => ({ cause, place: placeOf(location) })),
    ...calls.map(({ location }) => ({ cause: UNTRIED_CALL, place: placeOf(location) })),
  ];
}
