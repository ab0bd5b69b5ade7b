import { nearest } from '../../base/nearest';
import { TextCache } from '../../jinja/cache';

/** Each unknown word is compared with the same thousands of known ones. */
const spellings = new TextCache((text) => {
  const squeezed = text.toLowerCase().replace(/[\s_-]/g, '');
  return { squeezed, letters: squeezed.replace(/\d/g, '') };
}, 1_000_000);

const squeezed = (text: string): string => spellings.get(text).squeezed;

function swapsNeighbours(a: string, b: string): boolean {
  if (a.length !== b.length) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return a === b.slice(0, at) + b.charAt(at + 1) + b.charAt(at) + b.slice(at + 2);
}

/** The known word that `word` is a slip for: in case, in separators, or by up to `maxEdits` letters. Another digit makes another word. */
export function meantBy(word: string, known: Iterable<string>, maxEdits = 1): string | undefined {
  const { squeezed: plain, letters } = spellings.get(word);
  const near = [...known].filter((each) => each !== word && Math.abs(each.length - word.length) <= maxEdits + 2);
  const same = near.find((each) => squeezed(each) === plain);
  if (same !== undefined || word.length < 3) return same;
  const others = near.filter((each) => each.length >= 3 && spellings.get(each).letters !== letters);
  return others.find((each) => swapsNeighbours(squeezed(each), plain)) ?? (word.length < 4 ? undefined : nearest(word, others, maxEdits));
}
