import { wordList } from '../base/words';

/** Each name once, in backticks: "`a`, `b` and `c`". */
export function codeList(names: Iterable<string>, conjunction?: string): string {
  const quoted = [...new Set(names)].map((name) => `\`${name}\``);
  return wordList(quoted, conjunction);
}

export const wordHidden = (name: string): string =>
  `\`${name}\` is Ansible’s own, and hides what a task has put under that name. Rename it.`;
