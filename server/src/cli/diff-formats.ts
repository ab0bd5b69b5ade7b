import { codeSpan, escapeMarkdown, messageMarkdown } from '../base/markdown';
import { fileAndLine, relativePath } from '../base/paths';
import { lineOf } from '../base/source';
import { counted, firstFew } from '../base/words';
import { systemIdOf } from '../plan/query/setup';
import type { Delta } from '../review/changes';
import { isChange } from '../review/diff';
import { machinesIn } from '../review/reach';
import type { Terminal } from './command';
import { headline, sectionsOf, type Comparison, type Line, type Phrase, type Section } from '../review/report';
import { printable, styled, type Style } from './terminal-text';

const MARK_STYLES: Record<Line['mark'], Style> = { '+': 'green', '−': 'red', '~': 'yellow', '✗': 'red', '?': 'yellow' };

/** The lines of a patch that are shown for a file that is new, and for one that has changed. */
const MAX_NEW_LINES = 12;
const MAX_PATCH_LINES = 200;

function patchLines({ mark, patch = '' }: Line, most = mark === '+' ? MAX_NEW_LINES : MAX_PATCH_LINES): string[] {
  const all = patch.split('\n').slice(mark === '+' ? 1 : 0, -1);
  const others = all.filter((line) => !line.startsWith('\\'));
  // That the last line has no break is news only if one side has it.
  const lines =
    mark === '~' && all.length - others.length === 1 && /^[-+]/.test(all[all.findIndex((line) => line.startsWith('\\')) - 1] ?? '')
      ? all
      : others;
  return lines.length > most ? [...lines.slice(0, most), `… and ${counted(lines.length - most, 'more line')}`] : lines;
}

const plain = (phrase: Phrase): string => phrase.map((part) => (typeof part === 'string' ? part : part.code)).join('');

const MAX_COMPARED = 5;
const MAX_NOTES = 8;

const shownNotes = ({ notes }: Comparison): readonly string[] =>
  notes.length > MAX_NOTES + 1
    ? [...notes.slice(0, MAX_NOTES), `… and ${notes.length - MAX_NOTES} more notes, which \`--format json\` lists.`]
    : notes;

const comparedText = ({ compared = [] }: Comparison): string =>
  compared.length > 0 ? `Compared: ${firstFew(compared, MAX_COMPARED)}.` : '';

export function diffText(comparison: Comparison, terminal: Terminal): string {
  const patchLine = (line: string): string => {
    const style = line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim';
    return `      ${styled(terminal, style, line.replace(/\r$/, '␍'))}\n`;
  };
  const lineText = (line: Line): string => {
    const { mark, subject, detail, location } = line;
    const place = location ? styled(terminal, 'dim', `  ${printable(fileAndLine(terminal.cwd, location))}`) : '';
    return `${styled(terminal, MARK_STYLES[mark], mark)} ${printable(subject + plain(detail))}${place}\n${patchLines(line).map(patchLine).join('')}`;
  };
  const groupText = ({ hosts, under, lines }: Section['groups'][number]): string =>
    `  ${printable(hosts + plain(under))}:${lines.length === 1 ? ' ' : '\n    '}${lines.map(lineText).join('    ')}`;
  const sections = sectionsOf(comparison).map(
    ({ title, groups }) => `\n${styled(terminal, 'bold', title)}\n${groups.map(groupText).join('')}`,
  );
  const { title, before, after } = comparison;
  return (
    `${styled(terminal, 'bold', printable(title))} ${printable(`(${before} → ${after}): ${headline(comparison, comparison.isMove).replaceAll('`', '')}`)}\n` +
    shownNotes(comparison)
      .map((note) => `  ${printable(note)}\n`)
      .join('') +
    sections.join('') +
    (comparedText(comparison) && `\n${styled(terminal, 'dim', printable(comparedText(comparison)))}\n`)
  );
}

// GitHub takes 65,536 characters in a comment, and a job may join the reports of several roles.
const MAX_SECTION_LENGTH = 6_000;
const MAX_PART_LENGTH = 240;
const MAX_MARKDOWN_PATCH_LINES = 40;
/** A longer section is folded. */
const MAX_OPEN_LINES = 12;

const clipped = (text: string): string => (text.length > MAX_PART_LENGTH ? `${[...text].slice(0, MAX_PART_LENGTH).join('')}…` : text);
const code = (text: string): string => codeSpan(clipped(text));
const prose = (text: string): string => escapeMarkdown(clipped(text));

const phrase = (parts: Phrase): string => parts.map((part) => (typeof part === 'string' ? prose(part) : code(part.code))).join('');

/** No line of a patch starts with a fence, and yet the fence is longer than any inside it. */
function patchMarkdown(line: Line, indent: string): string {
  const lines = patchLines(line, line.mark === '+' ? MAX_NEW_LINES : MAX_MARKDOWN_PATCH_LINES).map((each) =>
    clipped(each.replaceAll('\r', '␍')),
  );
  const fence = '`'.repeat(Math.max(2, ...(lines.join().match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return lines.length === 0 ? '' : [`${fence}diff`, ...lines, fence].map((each) => `${indent}${each}\n`).join('');
}

function sectionMarkdown({ kind, title, count, groups }: Section, isOneHost: boolean, cwd: string): string {
  // The marks are put so that none starts a list of its own.
  const item = ({ mark, subject, detail, location }: Line): string =>
    `${mark === '+' || mark === '~' ? '\\' : ''}${mark} ${code(subject)}${phrase(detail)}${location && /break|finding|possible/.test(kind) ? ` (${code(fileAndLine(cwd, location))})` : ''}`;
  const rows = groups.flatMap(({ hosts, under, lines }) => {
    const heading = isOneHost && under.length === 0 ? undefined : `- **${prose(hosts)}**${phrase(under)}:`;
    const isNested = heading !== undefined && lines.length > 1;
    const lead = (index: number): string =>
      heading === undefined ? '- ' : index > 0 ? '  - ' : isNested ? `${heading}\n  - ` : `${heading} `;
    return lines.map((line, index) => `${lead(index)}${item(line)}\n${patchMarkdown(line, isNested ? '    ' : '  ')}`);
  });
  let room = MAX_SECTION_LENGTH;
  const shown = rows.filter((row) => (room -= row.length) >= 0);
  const body = shown.join('') + (shown.length < count ? `- … and ${count - shown.length} more, which \`rolecast diff\` lists\n` : '');
  const isOpen = kind === 'break' || (kind !== 'argument' && kind !== 'variable' && count <= MAX_OPEN_LINES);
  return isOpen
    ? `\n**${title}**\n\n${body}`
    : `\n<details><summary><b>${title}</b>: ${counted(count, 'change')}</summary>\n\n${body}\n</details>\n`;
}

export function diffMarkdown(comparison: Comparison, cwd: string): string {
  const { title, before, after } = comparison;
  return (
    `### ${code(title)}${comparison.isMove ? `, from ${prose(before)} to ${prose(after)}` : ''}: ${messageMarkdown(headline(comparison, comparison.isMove))}\n` +
    shownNotes(comparison)
      .map((note) => `\n> ${messageMarkdown(clipped(note))}\n`)
      .join('') +
    sectionsOf(comparison)
      .map((section) => sectionMarkdown(section, comparison.hosts.length === 1, cwd))
      .join('') +
    `\n<sub>Rolecast: ${code(before)} → ${code(after)}${comparedText(comparison) && `. ${prose(comparedText(comparison))}`}</sub>\n`
  );
}

function deltaJson(delta: Delta, cwd: string): object {
  const { name, location, isGone, under } = delta;
  const place = { file: location && relativePath(cwd, location.file.path), line: location && lineOf(location), under };
  const change = (before: unknown, after: unknown): string =>
    before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
  const sides = (before: unknown, after: unknown): object => ({
    change: change(before, after),
    before: before ?? null,
    after: after ?? null,
  });
  switch (delta.kind) {
    case 'package':
      return { name, ...place, ...sides(delta.before, delta.after), manager: delta.manager };
    case 'task': {
      const { reason, oldName, follows, isHandler, isRepeat } = delta;
      return {
        name,
        ...place,
        ...sides(delta.before, delta.after),
        reason,
        oldName,
        follows,
        handler: isHandler || undefined,
        repeat: isRepeat || undefined,
      };
    }
    case 'argument': {
      const { argument = null, variable, isKeyword, values } = delta;
      return { name, ...place, argument, keyword: isKeyword || undefined, variable, hidden: !values, ...values };
    }
    case 'file':
      return { dest: name, ...place, change: change(delta.before, delta.after), patch: delta.patch, failure: delta.failure };
    case 'variable':
      return { name, ...place, ...sides(delta.before, delta.after) };
    case 'finding':
      return { change: isGone ? 'removed' : 'added', rule: name, severity: delta.severity, ...place, message: delta.message };
    case 'possible':
      return { name, kind: delta.of, ...place, variables: delta.variables };
    case 'missing':
      return { name, ...place };
  }
}

const JSON_LISTS = Object.entries({
  packages: 'package',
  tasks: 'task',
  arguments: 'argument',
  files: 'file',
  variables: 'variable',
  findings: 'finding',
  possible: 'possible',
  missing: 'missing',
} satisfies Record<string, Delta['kind']>);

/** Fields may be added here, and never changed or removed. */
export function diffJson({ before, after, compared, notes, hosts }: Comparison, cwd: string): string {
  const hostsJson = hosts.map(({ host, from, machines, reach, handlers, deltas }) => ({
    host: systemIdOf(host),
    from: from && systemIdOf(from),
    machines: [machinesIn(reach.changes), machines].find(({ length }) => length > 0),
    changed: deltas.some(isChange),
    ...Object.fromEntries(
      JSON_LISTS.map(([list, kind]) => [list, deltas.filter((delta) => delta.kind === kind).map((delta) => deltaJson(delta, cwd))]),
    ),
    handlers,
  }));
  return `${JSON.stringify({ version: 1, before, after, changed: hostsJson.some(({ changed }) => changed), compared, notes, hosts: hostsJson })}\n`;
}
