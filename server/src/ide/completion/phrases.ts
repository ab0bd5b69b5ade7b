import { PLACEHOLDER } from '../cursor';
import { conditionProposals } from './conditions';
import { placeJinja, type JinjaSpot } from './jinja-spot';
import type { Suggestion } from './suggestion';

// The label of a whole condition has spaces, as in `Debian 13 and later`, and to Jinja its first words are a syntax error.

const MAX_PHRASE = 40;
/** What a condition may follow, and so may begin after. */
const OPENER = /(?<=^|\{\{|\(|\b(and|or|not|if|elif) )(?=\s*\w)\s*/g;

/** A quick test of a line's text up to a space that was just typed. */
export function mayBeInPhrase(line: string): boolean {
  return /(\b(when|that):|\b(and|or|not|if|elif)|\{\{|\(|^\s*-) *["']?([\w.]+ ){1,4}$/.test(line) && !/^[\s-]*name:|#/.test(line);
}

/** The conditions whose labels begin with the words before the cursor. Each replaces those words. */
export function completePhrase(spot: JinjaSpot): Suggestion[] {
  const { template, index, around, isCondition } = spot;
  const before = template.source.slice(0, index);
  const end = index + PLACEHOLDER.length + (/^[\w.]*/.exec(template.source.slice(index + PLACEHOLDER.length))?.[0].length ?? 0);
  for (const { 0: blanks, 1: operator, index: at } of before.matchAll(OPENER)) {
    const typed = before.slice(at + blanks.length).toLowerCase();
    // After a `not` of its own, a variable is likelier than `not on Debian`.
    if (typed.length > MAX_PHRASE || !/^[\w.]+ [\w. ]*$/.test(typed) || /^not \w*$/.test(typed) || !(isCondition || operator)) continue;
    const fitting = conditionProposals(around, operator).filter(({ label }) => label.toLowerCase().startsWith(typed));
    const proposals = fitting.map((each) => ({ ...each, rank: -2, isNarrowed: true }));
    if (proposals.length > 0) return placeJinja(spot, { start: at + blanks.length, end }, proposals);
  }
  return [];
}
