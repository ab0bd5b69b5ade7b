import { distance } from 'fastest-levenshtein';

/** The candidate with the fewest edits from `word`, ignoring case, if it needs at most `maxEdits`. */
export function nearest(word: string, candidates: Iterable<string>, maxEdits = Infinity): string | undefined {
  const lowered = word.toLowerCase();
  let best: string | undefined;
  let fewest = maxEdits + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= fewest) continue;
    const edits = distance(lowered, candidate.toLowerCase());
    if (edits < fewest) [best, fewest] = [candidate, edits];
  }
  return best;
}
