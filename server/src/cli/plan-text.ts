import { escapeMarkdown, markdownTable, messageMarkdown } from '../base/markdown';
import { fileAndLine } from '../base/paths';
import { counted } from '../base/words';
import { taskTitle } from '../model/tasks';
import type { Analysis } from '../plan/query/analysis';
import { describeSetup, targetTitle } from '../plan/query/summary';
import type { Remedy } from '../plan/query/unknowns';
import type { Terminal } from './command';
import { MARKS, planTable, type Mark, type PlanTable, type TableRow } from './plan-table';
import { columns, fit, printable, styled, VERDICT_STYLES, widthOf } from './terminal-text';

const MAX_LABEL_WIDTH = 64;
const MIN_LABEL_WIDTH = 24;

function legendOf({ tasks }: PlanTable): string[] {
  const stopped = tasks.some(({ cells }) => cells.includes('stopped')) ? [`${MARKS.stopped} the run stops earlier`] : [];
  return [
    `${MARKS.runs} runs`,
    `${MARKS.skipped} skipped`,
    `${MARKS.fails} fails`,
    `${MARKS.depends} depends on a real run`,
    ...stopped,
    '(blank: not reached)',
  ];
}

function flagFor(remedy: Remedy): string {
  if (remedy.kind === 'assume') return `--assume '${remedy.condition.replaceAll("'", "'\\''")}'`;
  if (remedy.kind === 'limit') return '-i INVENTORY --limit MACHINE';
  return remedy.kind === 'result' ? `--result ${remedy.name}=...` : `-e ${remedy.name}=...`;
}

const STOPS = ', and the run stops there';

/** Each column's hosts stand on a line of their own, with a rule down to the column, since ids are far wider than a mark. */
function staircase(table: PlanTable, indent: number, terminal: Terminal): string {
  return table.columns
    .map(({ ids }, index) => {
      const start = indent + 2 * index + 2;
      const room = Math.max(30, (terminal.columns ?? 160) - start);
      const lines = ids
        .flatMap((id) => id.split(/(?<=,) /))
        .reduce<string[]>((all, id) => {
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

export function planText(analysis: Analysis, terminal: Terminal, onlyDifferences = false): string {
  const table = planTable(analysis, onlyDifferences);
  const mark = (cell: Mark | undefined): string =>
    cell ? styled(terminal, cell === 'stopped' ? 'dim' : VERDICT_STYLES[cell], MARKS[cell]) : ' ';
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
      : `${fit(labelOf(row), width)} ${row.cells.map(mark).join(' ')}  ${row.note ? styled(terminal, 'dim', printable(row.note)) : ''}`.trimEnd();
  const section = (title: string, rows: readonly TableRow[]): string =>
    rows.length === 0
      ? ''
      : `\n${staircase(table, width + 1, terminal)}${styled(terminal, 'bold', fit(title, width))} ${styled(terminal, 'dim', '│ '.repeat(table.columns.length).trimEnd())}\n${rows.map(line).join('\n')}\n`;
  const failures = table.failures.map(
    ({ step, hosts, reason, stops }) =>
      `  ${printable(`${fileAndLine(terminal.cwd, step.task.node)} "${taskTitle(step.task)}"`)}\n    ${styled(terminal, 'red', `fails on ${printable(hosts)}${stops ? STOPS : ''}`)}: ${printable(reason)}\n`,
  );
  const unknowns = table.unknowns.map(
    ({ tasks, text, remedy }) =>
      `  ${counted(tasks, 'task')}: ${printable(text)}${remedy ? `  ${styled(terminal, 'dim', printable(flagFor(remedy)))}` : ''}\n`,
  );
  return (
    `${styled(terminal, 'bold', printable(targetTitle(analysis.setup)))}\n${columns(describeSetup(analysis.setup, analysis.plans).map(([label, text]) => [`  ${label}`, text]))}` +
    section('Packages', table.packages) +
    (section('Tasks', table.tasks) ||
      (onlyDifferences ? '\nNo task differs between these hosts.\n' : '\nNo task applies to these hosts.\n')) +
    (failures.length > 0 ? `\n${styled(terminal, 'bold', 'Failures')}\n${failures.join('')}` : '') +
    (unknowns.length > 0 ? `\n${styled(terminal, 'bold', 'Depends on')}\n${unknowns.join('')}` : '') +
    `\n${legendOf(table).join('   ')}\nAdd --explain NAME to see why, for a package or a task.\n`
  );
}

export function planMarkdown(analysis: Analysis, cwd: string, onlyDifferences = false): string {
  const table = planTable(analysis, onlyDifferences);
  const row = ({ label, depth, cells, note }: TableRow): string[] => [
    '&emsp;'.repeat(depth) +
      (cells.length === 0 ? `**${escapeMarkdown(label)}**` : escapeMarkdown(label)) +
      (note ? ` (${messageMarkdown(note)})` : ''),
    ...table.columns.map((_, index) => ((cell) => (cell ? MARKS[cell] : ''))(cells[index])),
  ];
  const section = (title: string, rows: readonly TableRow[]): string =>
    rows.length === 0 ? '' : `\n${markdownTable([title, ...table.columns.map((column) => escapeMarkdown(column.title))], rows.map(row))}`;
  const choices = describeSetup(analysis.setup, analysis.plans).map(([label, text]) => `- ${label}: ${messageMarkdown(text)}\n`);
  const failures = table.failures.map(
    ({ step, hosts, reason, stops }) =>
      `- ${escapeMarkdown(`${fileAndLine(cwd, step.task.node)} "${taskTitle(step.task)}" fails on ${hosts}${stops ? STOPS : ''}`)}: ${messageMarkdown(reason)}\n`,
  );
  const unknowns = table.unknowns.map(({ tasks, text }) => `- ${counted(tasks, 'task')}: ${escapeMarkdown(text)}\n`);
  return (
    `## ${escapeMarkdown(targetTitle(analysis.setup))}\n\n${choices.join('')}${section('Package', table.packages)}${section('Task', table.tasks)}` +
    `${failures.length > 0 ? `\n### Failures\n\n${failures.join('')}` : ''}${unknowns.length > 0 ? `\n### Depends on\n\n${unknowns.join('')}` : ''}\n${legendOf(table).join(', ')}\n`
  );
}
