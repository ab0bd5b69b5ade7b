import { UNPRINTABLE } from '../base/words';
import type { Verdict } from '../plan/query/steps';
import type { Terminal } from './command';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Style = keyof typeof CODES;

export const VERDICT_STYLES: Record<Verdict, Style> = { runs: 'green', skipped: 'dim', fails: 'red', depends: 'yellow' };

export function styled({ colour }: Terminal, style: Style, text: string): string {
  return colour ? `\u001b[${CODES[style]}m${text}\u001b[0m` : text;
}

/** A role's text on one line, with nothing that a terminal would take for a command. */
export function printable(text: string): string {
  return text.replace(/\s*[\r\n\t]\s*/g, ' ').replace(UNPRINTABLE, '\ufffd');
}

const ASCII = /^[ -~]*$/;
const WIDE = /[\p{Script=Han}\p{Script=Hangul}\u3000-\u30ff\uff00-\uff60\p{Emoji_Presentation}\ufe0f]/u;

let segmenter: Intl.Segmenter | undefined;

/** What a terminal draws as one sign each: a letter with its accents, or a joined emoji. */
function signsOf(text: string): string[] {
  return ASCII.test(text) ? [...text] : Array.from((segmenter ??= new Intl.Segmenter()).segment(text), ({ segment }) => segment);
}

/** The columns that text takes in a terminal. */
export function widthOf(text: string): number {
  return ASCII.test(text) ? text.length : signsOf(text).reduce((sum, sign) => sum + (WIDE.test(sign) ? 2 : 1), 0);
}

/** Printable text, padded or cut to exactly `width` columns. */
export function fit(text: string, width: number): string {
  let shown = printable(text);
  if (widthOf(shown) > width) {
    let room = width - 1;
    shown = `${signsOf(shown)
      .filter((sign) => (room -= widthOf(sign)) >= 0)
      .join('')}…`;
  }
  return shown + ' '.repeat(Math.max(0, width - widthOf(shown)));
}

/** Rows as aligned columns. */
export function columns(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, index) => rows.reduce((widest, row) => Math.max(widest, widthOf(printable(row[index] ?? ''))), 0));
  return rows
    .map(
      (row) =>
        `${row
          .map((cell, index) => fit(cell, widths[index] ?? 0))
          .join('  ')
          .trimEnd()}\n`,
    )
    .join('');
}
