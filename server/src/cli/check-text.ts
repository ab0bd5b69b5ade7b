import { relativePath } from '../base/paths';
import { withMarks, type Secrets } from '../base/secrets';
import type { Location } from '../base/source';
import { counted } from '../base/words';
import { EXCERPT_LINES, type MaskedFinding } from '../rules/engine/masking';
import type { Severity } from '../rules/engine/rule';
import type { Applied } from './check-fix';
import type { Terminal } from './command';
import { printable, styled, widthOf, type Style } from './terminal-text';

export const SEVERITY_STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', hint: 'cyan' };
const MAX_WIDTH = 160;

function place({ file, start }: Location, cwd: string): string {
  const { line, character } = file.positionAt(start);
  return printable(`${relativePath(cwd, file.path)}:${line + 1}:${character + 1}`);
}

function excerpt({ file, start, end }: Location, secrets: Secrets, style: Style, terminal: Terminal): string[] {
  const first = file.positionAt(start).line;
  const last = Math.min(file.positionAt(Math.max(start, end - 1)).line, first + EXCERPT_LINES - 1);
  const gutter = (label: string): string => styled(terminal, 'dim', `  ${label.padStart(String(last + 1).length)} | `);
  const lines: string[] = [];
  for (let line = first; line <= last; line++) {
    const span = file.lineSpan(line);
    const from = line === first && start - span.start > MAX_WIDTH - 40 ? start - 40 : span.start;
    const to = Math.min(span.end, from + MAX_WIDTH);
    const hidden = secrets.spansIn(file.slice(span));
    const part = (a: number, b: number): string => {
      const inPart = hidden.map((each) => ({
        start: Math.max(span.start + each.start, a) - a,
        end: Math.min(span.start + each.end, b) - a,
      }));
      return printable(
        withMarks(
          file.text.slice(a, b),
          inPart.filter((each) => each.start < each.end),
        ).replaceAll('\t', ' '),
      );
    };
    const cut = from > span.start ? '…' : '';
    lines.push(`${gutter(String(line + 1))}${cut}${part(from, to)}${to < span.end ? '…' : ''}`);
    if (line > first) continue;
    const carets = '^'.repeat(Math.max(1, widthOf(part(start, Math.min(end, to)))));
    lines.push(`${gutter('')}${' '.repeat(widthOf(cut + part(from, start)))}${styled(terminal, style, carets)}`);
  }
  return lines;
}

export function findingText({ rule, severity, location, message, related, fixes, secrets }: MaskedFinding, terminal: Terminal): string {
  const style = SEVERITY_STYLES[severity];
  return [
    `${styled(terminal, 'bold', place(location, terminal.cwd))}: ${styled(terminal, style, severity)}: ${printable(message)} ${styled(terminal, 'dim', `[${rule}]`)}`,
    ...excerpt(location, secrets, style, terminal),
    ...related.map((each) => `  see ${place(each.location, terminal.cwd)}: ${printable(each.message)}`),
    ...fixes.slice(0, 1).map(({ title, safe }) => `  ${styled(terminal, 'green', safe ? 'fix' : 'fix (unsafe)')}: ${printable(title)}`),
    '\n',
  ].join('\n');
}

export function appliedText(applied: readonly Applied[], cwd: string): string {
  const lines = applied.map(({ finding, fix }) => `Fixed ${place(finding.location, cwd)}: ${printable(fix.title)} [${finding.rule}]\n`);
  const files = new Set(applied.flatMap(({ fix }) => fix.edits.map(({ path }) => path)));
  return `${lines.join('')}Applied ${counted(applied.length, 'fix', 'fixes')} in ${counted(files.size, 'file')}.\n`;
}
