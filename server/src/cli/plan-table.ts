import { groupBy } from '../base/cache';
import { describeHosts } from '../catalog/host-groups';
import { taskTitle } from '../model/tasks';
import type { Analysis } from '../plan/query/analysis';
import { reasonOf } from '../plan/query/explain';
import { trailOf } from '../plan/query/scope';
import { packageRows, taskRows, type TaskRow } from '../plan/query/matrix';
import type { Step, Verdict } from '../plan/query/steps';

// A plan as the text and Markdown formats both show it.

export const MARKS: Record<Verdict, string> = { runs: '✓', skipped: '·', fails: '✗', depends: '?' };

export interface TableRow {
  readonly label: string;
  readonly depth: number;
  /** One for each column; none for a heading. Undefined where a task is not reached. */
  readonly cells: readonly (Verdict | undefined)[];
}

export interface PlanTable {
  /** Hosts with the same plan share a column. */
  readonly columns: readonly { readonly ids: readonly string[]; readonly title: string }[];
  readonly packages: readonly TableRow[];
  readonly tasks: readonly TableRow[];
  readonly failures: readonly { readonly step: Step; readonly hosts: string; readonly reason: string }[];
}

function withHeadings(rows: readonly TaskRow[], isRole: boolean): TableRow[] {
  let previous: string[] = [];
  return rows.flatMap(({ task, sample, cells }) => {
    const trail = trailOf(sample.frame)
      .reverse()
      .filter(({ kind }) => kind !== 'block' && kind !== 'always' && !(isRole && kind === 'play'));
    const titles = trail.map(({ kind, title, path }) =>
      path === undefined ? (kind === 'rescue' ? title : `${kind} ${title}`) : path.replace(/.*\//, ''),
    );
    const headings = [
      ...(sample.frame.inHandlers ? ['handlers'] : []),
      ...titles.slice(isRole && (!sample.frame.inHandlers || titles.length === 1) ? 1 : 0),
    ];
    const firstNew = headings.findIndex((heading, index) => previous[index] !== heading);
    previous = headings;
    const opened = firstNew < 0 ? [] : headings.slice(firstNew).map((label, index) => ({ label, depth: firstNew + index, cells: [] }));
    return [...opened, { label: taskTitle(task), depth: headings.length, cells: cells.map((step) => step?.verdict) }];
  });
}

export function planTable({ plans, setup }: Analysis): PlanTable {
  const rows = taskRows(plans);
  const packages = packageRows(plans).map(({ name, absent, cells }): TableRow => {
    const isCommand = cells.some((cell) => cell?.byCommand) && cells.every((cell) => !cell || cell.byCommand);
    const notes = [
      ...(absent ? ['remove'] : []),
      ...(isCommand ? ['command'] : []),
      ...(cells.some((cell) => cell?.manager === 'pip') ? ['pip'] : []),
    ];
    return {
      label: name + (notes.length > 0 ? ` (${notes.join(', ')})` : ''),
      depth: 0,
      cells: cells.map((cell) => cell?.verdict ?? 'skipped'),
    };
  });
  const tasks = withHeadings(rows, setup.role !== undefined);
  const equal = [...groupBy(plans.keys(), (index) => [...packages, ...tasks].map(({ cells }) => cells[index]).join()).values()];
  const idsOf = (indices: readonly number[]): string[] => indices.flatMap((index) => plans[index]?.host.id ?? []);
  const merged = (row: TableRow): TableRow =>
    row.cells.length === 0 ? row : { ...row, cells: equal.map(([index = 0]) => row.cells[index]) };
  const failures = rows.flatMap(({ cells }) => {
    const failing = cells.flatMap((step) => (step?.verdict === 'fails' ? [step] : []));
    return [...groupBy(failing, (step) => reasonOf(step))].flatMap(([reason, [step, ...more]]) =>
      step
        ? [
            {
              step,
              reason,
              hosts: describeHosts(
                [step, ...more].map(({ scope }) => scope.host.id),
                setup.hosts,
              ),
            },
          ]
        : [],
    );
  });
  return {
    columns: equal.map(idsOf).map((ids) => ({ ids, title: ids.join(', ') })),
    packages: packages.map(merged),
    tasks: tasks.map(merged),
    failures,
  };
}
