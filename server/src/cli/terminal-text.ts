import type { Verdict } from '../plan/steps';
import type { Terminal } from './command';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Style = keyof typeof CODES;

export const VERDICT_STYLES: Record<Verdict, Style> = { runs: 'green', skipped: 'dim', fails: 'red', depends: 'yellow' };

export function styled({ colour }: Terminal, style: Style, text: string): string {
  return colour ? `\u001b[${CODES[style]}m${text}\u001b[0m` : text;
}

/** A role's text on one line, with nothing that a terminal would take for a command. */
export function printable(text: string): string {
  return text.replace(/\s*[\r\n\t]\s*/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

export function fit(text: string, width: number): string {
  const characters = [...printable(text)];
  return characters.length > width ? `${characters.slice(0, width - 1).join('')}…` : characters.join('') + ' '.repeat(width - characters.length);
}

/** Rows as aligned columns. */
export function columns(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, index) => rows.reduce((widest, row) => Math.max(widest, [...printable(row[index] ?? '')].length), 0));
  return rows.map((row) => `${row.map((cell, index) => fit(cell, widths[index] ?? 0)).join('  ').trimEnd()}\n`).join('');
}
