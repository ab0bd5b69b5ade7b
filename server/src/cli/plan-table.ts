import { groupBy } from '../base/cache';
import { firstFew, wordList } from '../base/words';
import { describeHosts } from '../catalog/host-groups';
import type { Host } from '../catalog/hosts';
import { taskTitle } from '../model/tasks';
import type { Analysis } from '../plan/query/analysis';
import { reasonOf } from '../plan/query/explain';
import { trailOf } from '../plan/query/scope';
import { packageRows, taskRows, type PackageRow, type TaskRow } from '../plan/query/matrix';
import { secretsOfStep } from '../plan/query/secrets';
import { hostInfo, systemIdOf, type Setup } from '../plan/query/setup';
import type { HostPlan, Step, Verdict } from '../plan/query/steps';
import { stopBefore, stopOf } from '../plan/query/stops';
import { packageSwitches } from '../plan/query/switches';
import { decidingUnknowns, type DecidingUnknown } from '../plan/query/unknowns';
import { describeAssumption } from '../plan/query/variants';

// A plan as the text and Markdown formats both show it.

/** `stopped`: it would be reached, had an earlier failure not ended the run. */
export type Mark = Verdict | 'stopped';

export const MARKS: Record<Mark, string> = { runs: '✓', skipped: '·', fails: '✗', depends: '?', stopped: '–' };

const [UNKNOWNS_SHOWN, NAMES_SHOWN] = [5, 4];

export interface TableRow {
  readonly label: string;
  readonly depth: number;
  /** One for each column; none for a heading. Undefined where a task is not reached. */
  readonly cells: readonly (Mark | undefined)[];
  /** What would turn on a package that no host gets. */
  readonly note?: string | undefined;
}

export interface PlanTable {
  /** Hosts with the same plan share a column. */
  readonly columns: readonly { readonly ids: readonly string[]; readonly title: string }[];
  readonly packages: readonly TableRow[];
  readonly tasks: readonly TableRow[];
  readonly failures: readonly { readonly step: Step; readonly hosts: string; readonly reason: string; readonly stops: boolean }[];
  readonly unknowns: readonly DecidingUnknown[];
}

/** A failure past the first is still shown, so that one fault does not hide the next. */
function markOf(plan: HostPlan | undefined, step: Step, verdict: Verdict): Mark {
  return plan && (verdict === 'runs' || verdict === 'depends') && stopBefore(plan, step) ? 'stopped' : verdict;
}

function marksOf(steps: readonly (Step | undefined)[], plans: readonly HostPlan[]): (Mark | undefined)[] {
  return steps.map((step, index) => step && markOf(plans[index], step, step.verdict));
}

/** The hosts of a column, with the machines or groups that run them. */
function namesOf(setup: Setup, hosts: readonly Host[]): string[] {
  if (setup.kinds) {
    const systems = [...groupBy(hosts, systemIdOf)].map(([id, same]) => ({
      id,
      machines: same.flatMap((host) => hostInfo(setup, host).machines),
    }));
    // Machines that may run any of several systems are named once.
    return [...groupBy(systems, ({ machines }) => firstFew(machines, NAMES_SHOWN))].map(
      ([machines, same]) =>
        `${machines} (${wordList(
          same.map(({ id }) => id),
          'or',
        )})`,
    );
  }
  const groupsOf = (host: Host): string => {
    const { groups, machines, standsInFor } = hostInfo(setup, host);
    const names = groups.includes('ungrouped') ? machines : groups.filter((group) => group !== 'all');
    return standsInFor === undefined ? (setup.fleet.isDeployment ? firstFew(names, NAMES_SHOWN) : '') : `in place of ${standsInFor}`;
  };
  return [...groupBy(hosts, groupsOf)].flatMap(([names, same]) => [...same.map(({ id }) => id), ...(names === '' ? [] : [`(${names})`])]);
}

function switchNote(plans: readonly HostPlan[], row: PackageRow): string | undefined {
  if (row.cells.some((cell) => cell && cell.verdict !== 'skipped')) return undefined;
  for (const plan of plans) {
    const switches = packageSwitches(plan, row);
    if (switches) return `only with ${wordList(switches.map(describeAssumption))}`;
  }
  return undefined;
}

function differs(cells: readonly (Mark | undefined)[]): boolean {
  return new Set(cells.map((cell) => cell ?? 'skipped')).size > 1;
}

function withHeadings(rows: readonly TaskRow[], plans: readonly HostPlan[], isRole: boolean): TableRow[] {
  let previous: string[] = [];
  return rows.flatMap(({ task, sample, cells }) => {
    const trail = trailOf(sample.frame)
      .reverse()
      .filter(({ kind }) => kind !== 'block' && kind !== 'always' && !(isRole && kind === 'play'));
    const titles = trail.map(({ kind, title, path }) =>
      path === undefined ? (kind === 'rescue' ? title : `${kind} ${title}`) : path.replace(/.*\//, ''),
    );
    const plays = trail.filter(({ kind }) => kind === 'play').length;
    const headings = [
      ...titles.slice(0, plays),
      ...(sample.frame.inHandlers ? ['handlers'] : []),
      ...titles.slice(isRole && (!sample.frame.inHandlers || titles.length === 1) ? 1 : plays),
    ];
    const firstNew = headings.findIndex((heading, index) => previous[index] !== heading);
    previous = headings;
    const opened = firstNew < 0 ? [] : headings.slice(firstNew).map((label, index) => ({ label, depth: firstNew + index, cells: [] }));
    return [...opened, { label: taskTitle(task), depth: headings.length, cells: marksOf(cells, plans) }];
  });
}

/** `onlyDifferences`: leave out the rows that are the same on every host. */
export function planTable({ plans, setup }: Analysis, onlyDifferences = false): PlanTable {
  const rows = taskRows(plans);
  const packages = packageRows(plans)
    .map((row): TableRow => {
      const { name, absent, cells } = row;
      const step = cells.find(Boolean)?.step;
      const isCommand = cells.some((cell) => cell?.byCommand) && cells.every((cell) => !cell || cell.byCommand);
      const notes = [
        ...(absent ? ['remove'] : []),
        ...(isCommand ? ['command'] : []),
        ...(cells.some((cell) => cell?.manager === 'pip') ? ['pip'] : []),
      ];
      return {
        label: (step ? secretsOfStep(step).mask(name) : name) + (notes.length > 0 ? ` (${notes.join(', ')})` : ''),
        depth: 0,
        cells: cells.map((cell, index) => (cell ? markOf(plans[index], cell.step, cell.verdict) : 'skipped')),
        note: switchNote(plans, row),
      };
    })
    .filter(({ cells }) => !onlyDifferences || differs(cells));
  const tasks = withHeadings(
    rows.filter(({ cells }) => !onlyDifferences || differs(marksOf(cells, plans))),
    plans,
    setup.role !== undefined,
  );
  const equal = [...groupBy(plans.keys(), (index) => [...packages, ...tasks].map(({ cells }) => cells[index]).join()).values()];
  const idsOf = (indices: readonly number[]): string[] =>
    namesOf(
      setup,
      indices.flatMap((index) => plans[index]?.host ?? []),
    );
  const merged = (row: TableRow): TableRow =>
    row.cells.length === 0 ? row : { ...row, cells: equal.map(([index = 0]) => row.cells[index]) };
  const describe = (hosts: readonly Host[]): string =>
    setup.kinds
      ? namesOf(setup, hosts).join(', ')
      : describeHosts(
          hosts.map(({ id }) => id),
          setup.hosts,
        );
  const failures = rows.flatMap(({ cells }) => {
    const failing = cells.flatMap((step) => (step?.verdict === 'fails' ? [step] : []));
    return [...groupBy(failing, (step) => reasonOf(step))].flatMap(([reason, [step, ...more]]) =>
      step
        ? [
            {
              step,
              reason,
              hosts: describe([step, ...more].map(({ scope }) => scope.host)),
              stops: plans.some((plan) => [step, ...more].some((each) => stopOf(plan)?.step === each)),
            },
          ]
        : [],
    );
  });
  return {
    columns: equal.map(idsOf).map((ids) => ({ ids, title: ids.join(', ').replace(/, \(/g, ' (') })),
    packages: packages.map(merged),
    tasks: tasks.map(merged),
    failures,
    unknowns: decidingUnknowns(plans, UNKNOWNS_SHOWN),
  };
}
