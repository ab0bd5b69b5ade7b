import { escapeMarkdown, markdownTable, messageMarkdown } from '../base/markdown';
import { fileAndLine } from '../base/paths';
import { taskTitle } from '../model/tasks';
import type { Analysis } from '../plan/query/analysis';
import { describeSetup, targetTitle } from '../plan/query/summary';
import type { Terminal } from './command';
import { MARKS, planTable, type PlanTable, type TableRow } from './plan-table';
import { columns, fit, printable, styled, VERDICT_STYLES, widthOf } from './terminal-text';

const LEGEND = `${MARKS.runs} runs   ${MARKS.skipped} skipped   ${MARKS.fails} fails   ${MARKS.depends} depends on a real run   (blank: not reached)`;
const MAX_LABEL_WIDTH = 64;
const MIN_LABEL_WIDTH = 24;

/** Each column's hosts stand on a line of their own, with a rule down to the column, since ids are far wider than a mark. */
function staircase(table: PlanTable, indent: number, terminal: Terminal): string {
  return table.columns
    .map(({ ids }, index) => {
      const start = indent + 2 * index + 2;
      const room = Math.max(30, (terminal.columns ?? 160) - start);
      const lines = ids.reduce<string[]>((all, id) => {
        const last = all.at(-1);
        return last !== undefined && last.length + id.length + 3 <= room ? [...all.slice(0, -1), `${last} ${id}`] : [...all, id];
      }, []);
      return lines
        .map(
          (line, row) =>
            `${' '.repeat(indent)}${styled(terminal, 'dim', `${'│ '.repeat(index)}${row === 0 ? '╭' : '│'}`)} ${printable(line)}\n`,
        )
        .join('');
    })
    .join('');
}

export function planText(analysis: Analysis, terminal: Terminal): string {
  const table = planTable(analysis);
  const labelOf = ({ label, depth }: TableRow): string => '  '.repeat(depth + 1) + label;
  const widest = [...table.packages, ...table.tasks].reduce((most, row) => Math.max(most, widthOf(labelOf(row))), MIN_LABEL_WIDTH);
  const width = Math.min(
    widest,
    MAX_LABEL_WIDTH,
    Math.max(MIN_LABEL_WIDTH, (terminal.columns ?? Infinity) - 2 * table.columns.length - 24),
  );
  const line = (row: TableRow): string =>
    row.cells.length === 0
      ? styled(terminal, 'cyan', '  '.repeat(row.depth + 1) + printable(row.label))
      : `${fit(labelOf(row), width)} ${row.cells.map((cell) => (cell ? styled(terminal, VERDICT_STYLES[cell], MARKS[cell]) : ' ')).join(' ')}`.trimEnd();
  const section = (title: string, rows: readonly TableRow[]): string =>
    rows.length === 0
      ? ''
      : `\n${staircase(table, width + 1, terminal)}${styled(terminal, 'bold', fit(title, width))} ${styled(terminal, 'dim', '│ '.repeat(table.columns.length).trimEnd())}\n${rows.map(line).join('\n')}\n`;
  const failures = table.failures.map(
    ({ step, hosts, reason }) =>
      `  ${printable(`${fileAndLine(terminal.cwd, step.task.node)} "${taskTitle(step.task)}"`)}\n    ${styled(terminal, 'red', `fails on ${printable(hosts)}`)}: ${printable(reason)}\n`,
  );
  return (
    `${styled(terminal, 'bold', printable(targetTitle(analysis.setup)))}\n${columns(describeSetup(analysis.setup, analysis.plans).map(([label, text]) => [`  ${label}`, text]))}` +
    section('Packages', table.packages) +
    (section('Tasks', table.tasks) || '\nNo task applies to these hosts.\n') +
    (failures.length > 0 ? `\n${styled(terminal, 'bold', 'Failures')}\n${failures.join('')}` : '') +
    `\n${LEGEND}\nAdd --explain NAME to see why, for a package or a task.\n`
  );
}

export function planMarkdown(analysis: Analysis, cwd: string): string {
  const table = planTable(analysis);
  const row = ({ label, depth, cells }: TableRow): string[] => [
    '&emsp;'.repeat(depth) + (cells.length === 0 ? `**${escapeMarkdown(label)}**` : escapeMarkdown(label)),
    ...table.columns.map((_, index) => ((cell) => (cell ? MARKS[cell] : ''))(cells[index])),
  ];
  const section = (title: string, rows: readonly TableRow[]): string =>
    rows.length === 0 ? '' : `\n${markdownTable([title, ...table.columns.map((column) => escapeMarkdown(column.title))], rows.map(row))}`;
  const choices = describeSetup(analysis.setup, analysis.plans).map(([label, text]) => `- ${label}: ${messageMarkdown(text)}\n`);
  const failures = table.failures.map(
    ({ step, hosts, reason }) =>
      `- ${escapeMarkdown(`${fileAndLine(cwd, step.task.node)} "${taskTitle(step.task)}" fails on ${hosts}`)}: ${messageMarkdown(reason)}\n`,
  );
  return (
    `## ${escapeMarkdown(targetTitle(analysis.setup))}\n\n${choices.join('')}${section('Package', table.packages)}${section('Task', table.tasks)}` +
    `${failures.length > 0 ? `\n### Failures\n\n${failures.join('')}` : ''}\n${LEGEND.replaceAll('   ', ', ')}\n`
  );
}
