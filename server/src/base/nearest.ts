import { distance } from 'fastest-levenshtein';

/** The candidate with the fewest edits from `word`, ignoring case, if it needs at most `maxEdits`. */
export function nearest(word: string, candidates: Iterable<string>, maxEdits = Infinity): string | undefined {
  const lowered = word.toLowerCase();
  // Each edit spoils one piece at most, so a near candidate holds another whole. That is far quicker to see.
  const size = Math.floor(lowered.length / (maxEdits + 1));
  const pieces = size === 0 ? [''] : Array.from({ length: maxEdits + 1 }, (_, at) => lowered.slice(at * size, (at + 1) * size));
  let best: string | undefined;
  let fewest = maxEdits + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= fewest) continue;
    const other = candidate.toLowerCase();
    const edits = pieces.some((piece) => other.includes(piece)) ? distance(lowered, other) : Infinity;
    if (edits < fewest) [best, fewest] = [candidate, edits];
  }
  return best;
}
