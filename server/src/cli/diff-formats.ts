import { codeSpan, escapeMarkdown, messageMarkdown } from '../base/markdown';
import { fileAndLine, relativePath } from '../base/paths';
import { lineOf } from '../base/source';
import { counted } from '../base/words';
import type { Delta } from '../review/review';
import type { Terminal } from './command';
import { headline, sectionsOf, type Comparison, type Line, type Section } from './diff-report';
import { printable, styled, type Style } from './terminal-text';

const MARK_STYLES: Record<Line['mark'], Style> = { '+': 'green', '−': 'red', '~': 'yellow', '✗': 'red' };

export function diffText(comparison: Comparison, terminal: Terminal): string {
  const lineText = ({ mark, subject, detail, location }: Line): string => {
    const text = subject + detail.map((part) => (typeof part === 'string' ? part : part.code)).join('');
    return `${styled(terminal, MARK_STYLES[mark], mark)} ${printable(text)}${location ? styled(terminal, 'dim', `  ${printable(fileAndLine(terminal.cwd, location))}`) : ''}\n`;
  };
  const groupText = ({ hosts, lines }: Section['groups'][number]): string =>
    `  ${printable(hosts)}:${lines.length === 1 ? ' ' : '\n    '}${lines.map(lineText).join('    ')}`;
  const sections = sectionsOf(comparison).map(
    ({ title, groups }) => `\n${styled(terminal, 'bold', title)}\n${groups.map(groupText).join('')}`,
  );
  const { title, before, after, notes } = comparison;
  return (
    `${styled(terminal, 'bold', printable(title))} ${printable(`(${before} → ${after}): ${headline(comparison)}`)}\n` +
    notes.map((note) => `  ${printable(note)}\n`).join('') +
    sections.join('')
  );
}

// GitHub takes 65,536 characters in a comment, and a job may join the reports of several roles.
const MAX_SECTION_LENGTH = 6_000;
const MAX_PART_LENGTH = 240;
const MAX_NOTES = 5;
/** A longer section is folded. */
const MAX_OPEN_LINES = 12;

const clipped = (text: string): string => (text.length > MAX_PART_LENGTH ? `${[...text].slice(0, MAX_PART_LENGTH).join('')}…` : text);
const code = (text: string): string => codeSpan(clipped(text));
const prose = (text: string): string => escapeMarkdown(clipped(text));

function sectionMarkdown({ kind, title, count, groups }: Section): string {
  // The marks are put so that none starts a list of its own.
  const item = ({ mark, subject, detail }: Line): string =>
    `${mark === '+' || mark === '~' ? '\\' : ''}${mark} ${code(subject)}${detail.map((part) => (typeof part === 'string' ? prose(part) : code(part.code))).join('')}`;
  const rows = groups.flatMap(({ hosts, lines }) =>
    lines.map((line, index) => `${index === 0 ? `- **${prose(hosts)}**:${lines.length > 1 ? '\n  - ' : ' '}` : '  - '}${item(line)}\n`),
  );
  let room = MAX_SECTION_LENGTH;
  const shown = rows.filter((row) => (room -= row.length) >= 0);
  const body = shown.join('') + (shown.length < count ? `- … and ${count - shown.length} more, which \`rolecast diff\` lists\n` : '');
  const isOpen = kind !== 'argument' && count <= MAX_OPEN_LINES;
  return isOpen
    ? `\n**${title}**\n\n${body}`
    : `\n<details><summary><b>${title}</b>: ${counted(count, 'change')}</summary>\n\n${body}\n</details>\n`;
}

export function diffMarkdown(comparison: Comparison): string {
  const { title, before, after, notes } = comparison;
  return (
    `### ${code(title)}: ${headline(comparison)}\n` +
    notes
      .slice(0, MAX_NOTES)
      .map((note) => `\n> ${messageMarkdown(clipped(note))}\n`)
      .join('') +
    sectionsOf(comparison).map(sectionMarkdown).join('') +
    `\n<sub>Rolecast: ${code(before)} → ${code(after)}</sub>\n`
  );
}

function deltaJson(delta: Delta, cwd: string): object {
  const common = { name: delta.name, file: relativePath(cwd, delta.location.file.path), line: lineOf(delta.location) };
  if (delta.kind === 'argument') return { ...common, argument: delta.argument ?? null, hidden: !delta.values, ...delta.values };
  const sides = {
    change: !delta.before ? 'added' : delta.after ? 'changed' : 'removed',
    before: delta.before ?? null,
    after: delta.after ?? null,
  };
  if (delta.kind === 'package') return { ...common, ...sides, manager: delta.manager };
  return {
    ...common,
    ...sides,
    reason: delta.reason,
    oldName: delta.oldName,
    handler: delta.isHandler || undefined,
    repeat: delta.isRepeat || undefined,
  };
}

/** Fields may be added here, and never changed or removed. */
export function diffJson({ before, after, notes, hosts }: Comparison, cwd: string): string {
  const hostsJson = hosts.map(({ host, deltas }) => {
    const ofKind = (kind: Delta['kind']): object[] => deltas.filter((delta) => delta.kind === kind).map((delta) => deltaJson(delta, cwd));
    return { host: host.id, changed: deltas.length > 0, packages: ofKind('package'), tasks: ofKind('task'), arguments: ofKind('argument') };
  });
  return `${JSON.stringify({ version: 1, before, after, changed: hostsJson.some(({ changed }) => changed), notes, hosts: hostsJson })}\n`;
}
