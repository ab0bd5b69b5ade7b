export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** `a, b and c` */
export function wordList(parts: readonly string[], conjunction = 'and'): string {
  return parts.length < 2 ? parts.join('') : `${parts.slice(0, -1).join(', ')} ${conjunction} ${parts.at(-1) ?? ''}`;
}

/** `a, b and 3 more` */
export function firstFew(parts: readonly string[], most: number): string {
  return parts.slice(0, most).join(', ') + (parts.length > most ? ` and ${parts.length - most} more` : '');
}

/** At most `length` long, with the ellipsis that marks a cut. */
export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Control characters, and those that change the direction of text. */
export const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** With a full stop, unless it ends in one or in a question mark. */
export const asSentence = (text: string): string => (/[.?]$/.test(text) ? text : `${text}.`);

export function wordPattern(name: string): RegExp {
  return new RegExp(`(?<!\\w)${escapeRegExp(name)}(?!\\w)`, 'g');
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** Its letters alone, in lower case, to compare names that people spell in many ways. */
export const squeezed = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');
