import type { Analysis } from '../../plan/query/analysis';
import { coverageOf } from '../../rules/engine/plan-coverage';
import type { GapView } from './messages';
import { placeOf } from './places';

/** What the check of a role or playbook leaves out. Another role that it calls is checked in its own files, and is no gap here. */
export function uncheckedView(analysis: Analysis): GapView[] {
  return coverageOf(analysis)
    .report(analysis.setup.project.workspace)
    .unchecked.filter(({ kind }) => kind !== 'unnamed')
    .map(({ cause, location }) => ({ cause, place: placeOf(location) }));
}
