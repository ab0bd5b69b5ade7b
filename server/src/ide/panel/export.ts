import { escapeMarkdown, markdownTable } from '../../base/markdown';
import { relativePath } from '../../base/paths';
import type { Errands, Place, PlanView, Row } from './messages';
import { verdictOfLetter } from './table';

// The rows that the panel shows, as text.

const MARKS = new Map([
  ['r', '✓'],
  ['s', '·'],
  ['f', '✗'],
  ['d', '?'],
]);
const LEGEND = '✓ runs, · skipped, ✗ fails, ? depends on a real run, blank: not reached';

type Selection = Errands['export']['params'];

const isHeading = ({ kind }: Row): boolean => kind !== 'task' && kind !== 'include' && kind !== 'package';
const isStopped = ({ stopped }: Row, host: number): boolean => stopped?.charAt(host) === 'x';
const verdictAt = ({ cells }: Row, host: number): string => verdictOfLetter(cells.charAt(host)) ?? 'not reached';

const noteOf = ({ detail, needs }: Row): string | undefined => [detail, needs && `only ${needs}`].filter(Boolean).join('; ') || undefined;

function markdown(view: PlanView, rows: readonly Row[], { matrix, merge }: Selection): string {
  const columns = merge ? view[matrix].merged : view.columns;
  const header = [
    matrix === 'packages' ? 'Package' : 'Task',
    ...columns.map(({ hosts }) => escapeMarkdown(hosts.map((index) => view.hosts[index]?.id).join(', '))),
  ];
  const body = rows.map((row) => {
    const label = escapeMarkdown(row.kind === 'package' && noteOf(row) ? `${row.label} (${noteOf(row)})` : row.label);
    const cells = columns.map(({ hosts: [first = 0] }) => {
      const mark = isHeading(row) ? '' : (MARKS.get(row.cells.charAt(first)) ?? '');
      return mark && isStopped(row, first) ? `(${mark})` : mark;
    });
    return ['&emsp;'.repeat(row.depth) + (isHeading(row) ? `**${label}**` : label), ...cells];
  });
  const circumstances = escapeMarkdown([...view.circumstances.map(({ text }) => text), ...view.scenario].join(', '));
  const legend = LEGEND + (rows.some(({ stopped }) => stopped) ? ', in brackets: the run stops earlier' : '');
  return `## ${escapeMarkdown(view.title)}\n\n${circumstances}\n\n${markdownTable(header, body)}\n${legend}\n`;
}

/** A spreadsheet takes a field that starts with one of these signs for a formula, even in quotes. */
function csvField(text: string): string {
  const inert = /^\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|^[\t\r\n]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

const fileOf = (view: PlanView, place: Place | undefined): string | undefined => place && relativePath(view.root, place.path);

function csv(view: PlanView, rows: readonly Row[], { matrix }: Selection): string {
  const header = [...(matrix === 'packages' ? ['package', 'note'] : ['task', 'module']), 'file', 'line', ...view.hosts.map(({ id }) => id)];
  const body = rows
    .filter((row) => !isHeading(row))
    .map((row) => [
      row.label,
      noteOf(row) ?? '',
      fileOf(view, row.place) ?? '',
      String(row.place?.line ?? ''),
      ...view.hosts.map((_, host) => `${verdictAt(row, host)}${isStopped(row, host) ? ', but the run stops earlier' : ''}`),
    ]);
  return [header, ...body].map((fields) => `${fields.map(csvField).join(',')}\r\n`).join('');
}

function json(view: PlanView, rows: readonly Row[], { matrix }: Selection): string {
  const entries = rows
    .filter((row) => !isHeading(row))
    .map((row) => ({
      name: row.label,
      [matrix === 'packages' ? 'note' : 'module']: noteOf(row),
      file: fileOf(view, row.place),
      line: row.place?.line,
      verdicts: Object.fromEntries(view.hosts.map(({ id }, host) => [id, verdictAt(row, host)])),
      stopsEarlier: row.stopped && view.hosts.filter((_, host) => isStopped(row, host)).map(({ id }) => id),
    }));
  return `${JSON.stringify({ version: 1, target: relativePath(view.root, view.target) || '.', hosts: view.hosts.map(({ id }) => id), [matrix]: entries }, undefined, 2)}\n`;
}

export function exportText(view: PlanView, selection: Selection): string {
  const keys = new Set(selection.rows);
  return { markdown, csv, json }[selection.format](
    view,
    view[selection.matrix].rows.filter(({ key }) => keys.has(key)),
    selection,
  );
}
