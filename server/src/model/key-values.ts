import { decodePythonEscapes } from '../base/python-escapes';
import type { Span } from '../base/source';

export interface KeyValue {
  readonly key: string;
  /** Without its quotes, and with escapes decoded. */
  readonly value: string;
  readonly keySpan: Span;
  /** Inside the quotes. */
  readonly valueSpan: Span;
}

export interface KeyValues {
  readonly pairs: KeyValue[];
  /** What is not a pair, which Ansible passes on as `_raw_params`. */
  readonly rest: string;
  /** Why Ansible would refuse the text. */
  readonly error?: string;
}

/** The options that `command`, `shell`, `raw` and `script` take out of their free text. */
const FREE_FORM_KEYS = new Set(['creates', 'removes', 'chdir', 'executable', 'warn', 'stdin', 'stdin_add_newline', 'strip_empty_ends']);
const JINJA_BLOCKS = [
  ['{{', '}}'],
  ['{%', '%}'],
  ['{#', '#}'],
] as const;

/** Reads `name=curl state={{ wanted }}` as Ansible reads module arguments and `-e`. */
export function parseKeyValues(text: string, freeForm: boolean): KeyValues {
  const { words, open } = splitWords(text);
  const pairs: KeyValue[] = [];
  let rest = '';
  for (const [index, word] of words.entries()) {
    const written = text.slice(word.start, word.end);
    const equals = written.slice(1).search(/(?<!\\)=/) + 1;
    if (equals > 0 && (!freeForm || FREE_FORM_KEYS.has(written.slice(0, equals)))) {
      pairs.push(pairAt(text, word, word.start + equals));
      continue;
    }
    // The blanks after a word stay with it, so a script keeps its lines. A lone backslash joins two lines.
    const gap = text.slice(word.end, words[index + 1]?.start ?? text.length);
    if (written === '\\') continue;
    rest += (equals === 0 && written.includes('\\=') ? decodePythonEscapes(written).replaceAll('\\=', '=') : written) + gap;
  }
  if (pairs.length > 0) rest = rest.replace(/(?<! ) +$/, '');
  if (!open) return { pairs, rest };
  return { pairs, rest, error: `Ansible cannot split these arguments: a ${text.slice(open.start, open.end)} is never closed.` };
}

function pairAt(text: string, word: Span, equals: number): KeyValue {
  const decoded = decodePythonEscapes(text.slice(equals + 1, word.end)).trim();
  const quoted = /^(["'])(?:[^]*[^\\])?\1$/.test(decoded);
  const inset = quoted ? 1 : 0;
  return {
    key: decodePythonEscapes(text.slice(word.start, equals)).trim(),
    value: quoted ? decoded.slice(1, -1) : decoded,
    keySpan: { start: word.start, end: equals },
    valueSpan: { start: equals + 1 + inset, end: word.end - inset },
  };
}

/** The quote or Jinja block for which Ansible refuses a text. Where a comment has a lone quote, that has put the others out of step. */
export function unclosedIn(text: string): Span | undefined {
  const { open } = /["'{]/.test(text) ? splitWords(text) : {};
  for (const { 0: comment, index } of open ? text.matchAll(/(?<!\S)#.*/g) : []) {
    const own = splitWords(comment).open;
    if (own) return { start: index + own.start, end: index + own.end };
  }
  return open;
}

/** Splits at spaces and line breaks, but not inside quotes or Jinja blocks. `open` is what is never closed. */
function splitWords(text: string): { words: Span[]; open?: Span } {
  const words: Span[] = [];
  const depths = JINJA_BLOCKS.map(() => 0);
  let quote: string | undefined;
  let quoteAt = 0;
  let start: number | undefined;
  for (const { 0: piece, index } of text.matchAll(/[^ \n]+/g)) {
    start ??= index;
    for (const { 0: mark, index: at } of piece.matchAll(/(?<!\\)["']/g)) {
      if (quote === undefined) quoteAt = index + at;
      quote = quote === mark ? undefined : (quote ?? mark);
    }
    if (/[{}]/.test(piece)) {
      for (const [kind, [open, close]] of JINJA_BLOCKS.entries()) {
        depths[kind] = Math.max(0, (depths[kind] ?? 0) + piece.split(open).length - piece.split(close).length);
      }
    }
    if (quote !== undefined || depths.some((depth) => depth > 0)) continue;
    words.push({ start, end: index + piece.length });
    start = undefined;
  }
  if (start === undefined) return { words };
  const opener = quote ?? JINJA_BLOCKS.find((_, kind) => depths[kind])?.[0] ?? '';
  const at = quote ? quoteAt : text.lastIndexOf(opener);
  return { words: [...words, { start, end: text.length }], open: { start: at, end: at + opener.length } };
}
