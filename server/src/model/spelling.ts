import { nearest } from '../base/nearest';
import { TextCache } from '../jinja/cache';

/** Each unknown word is compared with the same thousands of known ones. */
const spellings = new TextCache((text) => {
  const squeezed = text.toLowerCase().replace(/[\s_-]/g, '');
  return { squeezed, letters: squeezed.replace(/\d/g, '') };
}, 1_000_000);

export function swapsNeighbours(a: string, b: string): boolean {
  if (a.length !== b.length) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}

/** The known word that `word` is a typo for: in case, in separators, or by up to `maxEdits` letters. Another digit makes another word. */
export function meantBy(word: string, known: Iterable<string>, maxEdits = 1): string | undefined {
  const { squeezed: plain, letters } = spellings.get(word);
  const others: string[] = [];
  let swapped: string | undefined;
  for (const each of known) {
    if (Math.abs(each.length - word.length) > maxEdits + 2 || each === word) continue;
    const spelling = spellings.get(each);
    if (spelling.squeezed === plain) return each;
    if (each.length < 3 || spelling.letters === letters) continue;
    others.push(each);
    if (swapped === undefined && swapsNeighbours(spelling.squeezed, plain)) swapped = each;
  }
  return word.length < 3 ? undefined : (swapped ?? (word.length < 4 ? undefined : nearest(word, others, maxEdits)));
}
