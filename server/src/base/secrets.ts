import { escapeMarkdown } from './markdown';
import { credentialsIn } from './secret-patterns';
import type { Span } from './source';
import { oneLine } from './words';

/** Stands in all output for a secret. */
export const SECRET_MARK = '‹secret›';

/** A shorter text is hidden only where it stands alone. This much of a longer one is hidden where a message has cut it short. */
const SHORT = 4;
const MIN_LINE = 8;

/** The forms in which quoting and escaping leave a text. */
function spellingsOf(text: string): string[] {
  if (/^[A-Za-z\d.-]+$/.test(text)) return [text];
  const json = JSON.stringify(text).slice(1, -1);
  const python = json.replaceAll('\\"', '"');
  const lines = text.includes('\n') ? text.split('\n').map((line) => line.trim()) : [];
  return [
    ...new Set([
      text,
      json,
      python,
      python.replaceAll("'", "\\'"),
      text.replaceAll("'", "''"),
      text.replaceAll("'", `'"'"'`),
      oneLine(text),
      escapeMarkdown(text),
      ...lines.filter((line) => line.length >= MIN_LINE),
    ]),
  ];
}

function standsAlone(text: string, start: number, end: number): boolean {
  const around = text.charAt(start - 1) + text.charAt(end);
  return !/\w/.test(around) && around !== '  ';
}

function wordAround(text: string, { start, end }: Span): string {
  while (/\w/.test(text.charAt(start - 1))) start--;
  while (/\w/.test(text.charAt(end))) end++;
  return text.slice(start, end);
}

function addPlaces(spans: Span[], text: string, secret: string, isFragment: boolean): void {
  const head = secret.slice(0, SHORT);
  for (let start = text.indexOf(head); start >= 0; start = text.indexOf(head, start + 1)) {
    let end = start + head.length;
    while (end - start < secret.length && text[end] === secret[end - start]) end++;
    const isWhole = end - start === secret.length;
    const isSecret = isWhole
      ? secret.length >= SHORT || isFragment || standsAlone(text, start, end)
      : text[end] === '…' || text.startsWith('...', end);
    if (!isSecret) continue;
    spans.push({ start, end });
    start = end - 1;
  }
}

/** In order, with those that overlap or adjoin joined. */
function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start <= last.end) result[result.length - 1] = { start: last.start, end: Math.max(last.end, span.end) };
    else result.push(span);
  }
  return result;
}

/** `spans` are in order, and apart. */
export function withMarks(text: string, spans: readonly Span[]): string {
  return (
    spans.map(({ start }, index) => text.slice(spans[index - 1]?.end ?? 0, start) + SECRET_MARK).join('') +
    text.slice(spans.at(-1)?.end ?? 0)
  );
}

/** Texts that must not be shown. A string cannot carry a mark, so the text itself is noted. */
export class Secrets {
  /** For each, whether it is a fragment: a part cut from a secret, which is hidden even inside a word. */
  private readonly texts = new Map<string, boolean>();
  private spellings: (readonly [string, boolean])[] = [];
  /** How many of the texts `spellings` covers. */
  private spelt = 0;

  static union(all: Iterable<Secrets>): Secrets {
    const result = new Secrets();
    for (const each of new Set(all)) result.addAll(each);
    return result;
  }

  get isEmpty(): boolean {
    return this.texts.size === 0;
  }

  add(text: string, isFragment = false): void {
    const trimmed = text.trim();
    // A value such as `.` or `/` tells nothing, and hiding it would take the punctuation out of a message.
    const isTrivial = trimmed === '' || (!isFragment && trimmed.length === 1 && !/[\p{L}\d]/u.test(trimmed));
    if (!isTrivial && !this.texts.has(trimmed)) this.texts.set(trimmed, isFragment);
  }

  addAll(other: Secrets): void {
    for (const [text, isFragment] of other.texts) this.add(text, isFragment);
  }

  /** Those that a text holds. */
  within(text: string): string[] {
    return [...this.texts.keys()].filter((secret) => text.includes(secret));
  }

  /** Whether a text holds one particular secret, however it is quoted. */
  static isSpeltIn(text: string, secret: string): boolean {
    return text.includes(secret) || spellingsOf(secret).some((spelling) => text.includes(spelling));
  }

  /** Where these secrets stand in a text. Unless `onlyThese` is set, credentials that show by their form count too. */
  spansIn(text: string, onlyThese = false): Span[] {
    if (this.spelt < this.texts.size) {
      for (const [secret, isFragment] of [...this.texts].slice(this.spelt))
        for (const spelling of spellingsOf(secret)) this.spellings.push([spelling, isFragment]);
      this.spelt = this.texts.size;
    }
    const spans = onlyThese ? [] : credentialsIn(text);
    for (const [spelling, isFragment] of this.spellings) addPlaces(spans, text, spelling, isFragment);
    return merged(spans);
  }

  /** The text with a mark in place of each secret. A mark inside a longer word that `isName` would only give the secret away. */
  mask(text: string, isName?: (word: string) => boolean): string {
    const spans = this.spansIn(text);
    if (!isName) return withMarks(text, spans);
    const isMasked = (span: Span): boolean => {
      const word = wordAround(text, span);
      return word.length === span.end - span.start || !isName(word);
    };
    return withMarks(text, spans.filter(isMasked));
  }
}
