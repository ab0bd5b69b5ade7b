import { nearest } from '../../base/nearest';

const squeezed = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');
const withoutDigits = (text: string): string => text.replace(/\d/g, '');

function swapsNeighbours(a: string, b: string): boolean {
  if (a.length !== b.length) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return a === b.slice(0, at) + b.charAt(at + 1) + b.charAt(at) + b.slice(at + 2);
}

/** The known word that `word` is a slip for: in case, in separators, or by up to `maxEdits` letters. Another digit makes another word. */
export function meantBy(word: string, known: Iterable<string>, maxEdits = 1): string | undefined {
  const plain = squeezed(word);
  const near = [...known].filter((each) => each !== word && Math.abs(each.length - word.length) <= maxEdits + 2);
  const same = near.find((each) => squeezed(each) === plain);
  if (same !== undefined || word.length < 3) return same;
  const others = near.filter((each) => each.length >= 3 && withoutDigits(squeezed(each)) !== withoutDigits(plain));
  return others.find((each) => swapsNeighbours(squeezed(each), plain)) ?? (word.length < 4 ? undefined : nearest(word, others, maxEdits));
}
