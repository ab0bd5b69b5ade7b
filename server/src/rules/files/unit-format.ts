import type { SyntaxFault } from './formats';

// After systemd.syntax(7). systemd logs a line that it cannot read and goes on, so the service starts without it.

export const UNCONTINUED = 'systemd ignores this line: the one before it does not end in `\\`.';

const SETTING = /^[A-Z][a-z]+([A-Z][a-zA-Z]*)?\s*=/;

/** A command's line that has lost the `\` before it, or a setting that a `\` too many has pulled into a command. */
export function unitFault(text: string): SyntaxFault | undefined {
  let previous: { readonly line: number; readonly isContinued: boolean } | undefined;
  let isInCommand = false;
  for (const [line, written] of text.split(/\r?\n/).entries()) {
    const content = written.trim();
    if (/^[#;]/.test(content)) continue;
    if (previous?.isContinued) {
      if (isInCommand && SETTING.test(written) && !content.endsWith('\\'))
        return {
          line: previous.line,
          message: `The \`\\\` makes the next line, with \`${written.split('=')[0] ?? ''}\`, a part of the command.`,
        };
    } else if (isInCommand && /^['"]?-/.test(content)) {
      return { line, message: UNCONTINUED };
    } else if (content !== '') isInCommand = content.startsWith('Exec');
    previous = { line, isContinued: content.endsWith('\\') };
  }
  return undefined;
}

const STATEMENT_LINE = /^\s*\{%[-+]?\s*(\w+)[^%]*%\}\s*$/;

/**
 * A template's own text with the first branch of each `if` taken, line for line, since no plan turns on all of a service's options. What
 * is left out is a comment, and a line that statements or values may end in anything is taken to go on.
 */
export function withBranchesTaken(source: string): string {
  const isLeftOut: boolean[] = [];
  const lines = source.split(/\r?\n/).map((line) => {
    const statement = STATEMENT_LINE.exec(line)?.[1];
    if (statement === 'if' || statement === 'for') isLeftOut.push(false);
    else if (statement === 'endif' || statement === 'endfor') isLeftOut.pop();
    else if (statement === 'else' || statement === 'elif') isLeftOut.splice(-1, 1, true);
    if (statement !== undefined || isLeftOut.includes(true)) return '#';
    return /\{[%#]|[%#]\}|\{\{-|-\}\}|\{\{.*\\/.test(line.replace(/\\\s*$/, '')) ? `${line} \\` : line;
  });
  return lines.join('\n');
}
