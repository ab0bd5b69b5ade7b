import { UNPRINTABLE } from './words';

const asLine = (text: string): string => text.replace(/\s*[\r\n]\s*|\t/g, ' ').replace(UNPRINTABLE, '\ufffd');

/** A user's text as Markdown that shows just that text, on one line, and in a table too. */
export function escapeMarkdown(text: string): string {
  return asLine(text).replace(/[\\`*_{}[\]()<>#!|~&$@]|:(?=\/\/)|(?<=\bwww)\./g, (character) =>
    character === '@' ? '@\u200b' : `\\${character}`,
  );
}

/** A user's text as a code span. In a table even a code span needs its bars escaped. */
export function codeSpan(text: string, inTable = false): string {
  const line = asLine(text);
  const fence = '`'.repeat((line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0) + 1);
  const padding = /^`|`$/.test(line) || line === '' ? ' ' : '';
  return fence + padding + (inTable ? line.replace(/(\\*)\|/g, '$1$1\\|') : line) + padding + fence;
}

/** A message or reason, in which backticks mark code, as safe Markdown. */
export function messageMarkdown(message: string, inTable = false): string {
  return message
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? codeSpan(part, inTable) : escapeMarkdown(part)))
    .join('');
}

/** The cells must already be escaped. */
export function markdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |\n`).join('');
}
