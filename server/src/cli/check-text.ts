import { groupBy } from '../base/cache';
import { relativePath } from '../base/paths';
import { withMarks, type Secrets } from '../base/secrets';
import type { Location } from '../base/source';
import { counted, wordList } from '../base/words';
import { EXCERPT_LINES, type MaskedFinding } from '../rules/engine/masking';
import type { Finding, Severity } from '../rules/engine/rule';
import type { Applied } from './check-fix';
import type { Outcome } from './check-run';
import type { Terminal } from './command';
import { printable, styled, widthOf, type Style } from './terminal-text';

const STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', hint: 'cyan' };
const MAX_WIDTH = 160;
const MAX_HOST_LINES = 3;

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
  const style = STYLES[severity];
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

/** What was checked, on which hosts, and why on those. */
function scopeLines(outcomes: readonly Outcome[]): string[] {
  const things = (some: readonly Outcome[], kinds: readonly string[]): string =>
    wordList(
      kinds.flatMap((kind) => {
        const count = new Set(some.filter(({ job }) => job.kind === kind).map(({ job }) => job.path)).size;
        return count === 0 ? [] : [counted(count, kind)];
      }),
    );
  const describe = ({ setup }: Outcome): string =>
    setup
      ? `${counted(setup.hosts.length, 'host')} (${setup.hostSource}) with ansible-core ` +
        `${setup.semantics.version} (${setup.ansibleSource}): ${setup.hosts.map(({ id }) => id).join(', ')}`
      : '';
  const groups = [
    ...groupBy(
      outcomes.filter(({ setup }) => setup),
      describe,
    ),
  ].sort(([, a], [, b]) => b.length - a.length);
  const lines = groups.slice(0, MAX_HOST_LINES).map(([hosts, some]) => `Checked ${things(some, ['role', 'playbook'])} on ${hosts}.`);
  const rest = groups.slice(MAX_HOST_LINES).flatMap(([, some]) => some);
  if (rest.length > 0) lines.push(`Checked ${things(rest, ['role', 'playbook'])} more, each on the hosts that it claims.`);
  return lines.length > 0 ? lines : [`Checked ${things(outcomes, ['file']) || 'nothing: all is excluded'}.`];
}

export function summaryText(outcomes: readonly Outcome[], findings: readonly Finding[], inBaseline: number, terminal: Terminal): string {
  const totals = (['error', 'warning', 'hint'] as const).flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count === 0 ? [] : [styled(terminal, STYLES[severity], counted(count, severity))];
  });
  const safe = findings.filter(({ fixes }) => fixes.some((fix) => fix.safe)).length;
  const unsafe = findings.filter(({ fixes }) => fixes.length > 0).length - safe;
  const sentences = [
    totals.length === 0 ? styled(terminal, 'green', 'No findings.') : `${totals.join(', ')}.`,
    inBaseline > 0 && `${inBaseline} in the baseline.`,
    safe > 0 && `--fix mends ${safe}.`,
    unsafe > 0 && `--fix --unsafe-fixes mends ${unsafe}${safe > 0 ? ' more' : ''}.`,
  ];
  return [...scopeLines(outcomes).map((line) => styled(terminal, 'dim', printable(line))), sentences.filter(Boolean).join(' '), ''].join(
    '\n',
  );
}
