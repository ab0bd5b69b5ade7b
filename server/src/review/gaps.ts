import { groupBy } from '../base/cache';
import { fileAndLine, relativePath } from '../base/paths';
import { firstFew } from '../base/words';
import type { Problem } from '../plan/query/steps';
import type { Comparison } from './report';

// A part that is missing from a plan would pass for a change, or hide one.

const MAX_LISTED = 5;

const UNSEEN = {
  role: 'Roles that are not in the project, on which later tasks may depend',
  encrypted: 'Encrypted, and taken to define only names that nothing else defines',
};

export const onlyIn = (own: readonly Problem[], other: readonly Problem[]): Problem[] =>
  own.filter(({ message }) => !other.some((each) => each.message === message));

/** Those of one side come first. Of the rest, a project may have dozens that are alike, and these share a note. */
export function gapNotes({ problems, before, after }: Pick<Comparison, 'problems' | 'before' | 'after'>, folder: string): string[] {
  const notes = (side: string, some: readonly Problem[]): string[] =>
    some.map(({ location, message }) => `Not planned${side}: ${fileAndLine(folder, location)}: ${message}`);
  const [fresh, old] = [onlyIn(problems.after, problems.before), onlyIn(problems.before, problems.after)];
  const alike = groupBy(onlyIn(problems.after, fresh), (problem) => problem.unseen?.of ?? problem);
  const lasting = [...alike].flatMap(([of, all]) => {
    const names = [...new Set(all.map(({ unseen, location }) => unseen?.role ?? relativePath(folder, location.file.path)))];
    return typeof of === 'string' && names.length > 1 ? `${UNSEEN[of]}: ${firstFew(names, MAX_LISTED)}.` : notes('', all);
  });
  return [...new Set([...notes(` in ${after}`, fresh), ...notes(` in ${before}`, old), ...lasting])];
}
