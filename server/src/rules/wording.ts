import { wordList } from '../base/words';

/** Each name once, in backticks: "`a`, `b` and `c`". */
export function codeList(names: Iterable<string>, conjunction?: string): string {
  const quoted = [...new Set(names)].map((name) => `\`${name}\``);
  return wordList(quoted, conjunction);
}
