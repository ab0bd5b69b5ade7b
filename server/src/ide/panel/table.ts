import { groupBy, perObject } from '../../base/cache';
import { baseName } from '../../base/paths';
import type { Location } from '../../base/source';
import { taskTitle } from '../../model/tasks';
import { textOf } from '../../model/values';
import type { Analysis } from '../../plan/query/analysis';
import { explainPackage, isRemovalMap, packageMapsOf } from '../../plan/query/explain-package';
import { originsOfText, trailOf, type Trail } from '../../plan/query/scope';
import { packageRows, taskRows, type PackageRow, type TaskRow } from '../../plan/query/matrix';
import { VERDICTS, type HostPlan, type Step, type Verdict } from '../../plan/query/steps';
import { byFamily, familyOf } from './columns';
import type { MatrixName, Row } from './messages';
import { placeOf } from './places';
import { packageSwitch } from './switches';
import { stopBefore } from '../../plan/query/stops';
import { secretsOfStep } from '../../plan/query/secrets';

/** A row of the panel, with what the planner knows of it. Headings have neither a task nor a package. */
export interface Line {
  row: Row;
  /** Where it is written. A package may be written in several places. */
  readonly locations: readonly Location[];
  readonly task?: TaskRow;
  readonly package?: PackageRow;
}

export interface Table extends Record<MatrixName, readonly Line[]> {
  /** In the order of the panel's hosts. */
  readonly plans: readonly HostPlan[];
}

const LETTERS: Record<Verdict, string> = { runs: 'r', skipped: 's', fails: 'f', depends: 'd' };
const BY_STRENGTH = `-${VERDICTS.map((verdict) => LETTERS[verdict]).join('')}`;

export function verdictOfLetter(letter: string): Verdict | undefined {
  return VERDICTS.find((verdict) => LETTERS[verdict] === letter);
}

/** See `Row.stopped`. `steps` are by host. */
function stoppedOf(steps: readonly (Step | undefined)[], plans: readonly HostPlan[]): string | undefined {
  const letters = plans.map((plan, index) =>
    ((step) => (step && step.verdict !== 'skipped' && stopBefore(plan, step) ? 'x' : '-'))(steps[index]),
  );
  return letters.includes('x') ? letters.join('') : undefined;
}

/** A heading is past a host's stop if its first task that acts there is. */
function withTask(heading: Row, cells: string, stopped: string | undefined): Row {
  const letters = Array.from(cells, (_, at) => (/[s-]/.test(heading.cells.charAt(at)) ? stopped : heading.stopped)?.charAt(at) ?? '-');
  return { ...heading, cells: strongerOf(heading.cells, cells), stopped: letters.includes('x') ? letters.join('') : undefined };
}

function packageLocations(row: PackageRow, plans: readonly HostPlan[]): Location[] {
  const maps = [...new Set(plans.flatMap(packageMapsOf))].filter((map) => isRemovalMap(map) === row.absent);
  const entries = maps.flatMap(({ node }) => node.entries.filter(({ key }) => textOf(key) === row.name));
  if (entries.length > 0)
    return entries.map(({ key, value }) => ({
      file: key.file,
      start: key.start,
      end: value.file === key.file ? Math.max(key.end, value.end) : key.end,
    }));
  return [
    ...new Set(
      row.cells.flatMap((cell) => {
        const run = cell?.step.runs.find(({ packages }) => packages?.some(({ name }) => name === row.name));
        return cell && run ? (originsOfText(cell.step, run, row.name)[0] ?? cell.step.task.node) : [];
      }),
    ),
  ];
}

const tasksWithUnknownPackages = perObject(
  (plan: HostPlan) => new Set(plan.steps.flatMap(({ task, runs }) => (runs.some((run) => run.unknownPackages) ? task : []))),
);

function needsOf(row: PackageRow, plans: readonly HostPlan[]): string | undefined {
  for (const plan of plans) {
    const found = packageSwitch(plan, row);
    if (found) return found.text;
  }
  return undefined;
}

function packageLine(row: PackageRow, plans: readonly HostPlan[], isRole: boolean): Line {
  const acting = row.cells.flatMap((cell) => cell ?? []);
  const notes = [
    row.absent && 'removed',
    acting.some(({ manager }) => manager === 'pip') && 'pip',
    acting.length > 0 && acting.every(({ byCommand }) => byCommand) && 'by command',
  ];
  const locations = packageLocations(row, plans);
  // A host that never names the package may still get it, where a task's packages are not all known.
  const tasks = [...new Set(acting.map(({ step }) => step.task))];
  const mayGetIt = (plan: HostPlan | undefined): boolean =>
    plan !== undefined &&
    tasks.some((task) => tasksWithUnknownPackages(plan).has(task)) &&
    explainPackage(plan, row, plans).verdict === 'depends';
  const cells = row.cells.map((cell, index) => LETTERS[cell?.verdict ?? (mayGetIt(plans[index]) ? 'depends' : 'skipped')]).join('');
  const detail = notes.filter(Boolean).join(', ') || undefined;
  // Finding the task that takes a map means evaluating many, so a playbook is asked on one host of each family.
  const asked = isRole ? plans : [...groupBy(plans, ({ host }) => familyOf(host)).values()].flatMap((same) => same.slice(-1));
  const needs = /^s+$/.test(cells) ? needsOf(row, asked) : undefined;
  const stopped = stoppedOf(
    row.cells.map((cell) => cell?.step),
    plans,
  );
  const label = acting[0] ? secretsOfStep(acting[0].step).mask(row.name) : row.name;
  const key = `${row.absent ? '-' : '+'}${label === row.name ? label : hash(row.name)}`;
  return {
    package: row,
    locations,
    row: { key, kind: 'package', label, detail, depth: 0, place: placeOf(locations[0]), cells, needs, stopped },
  };
}

/** A level of the tree above a task. Two are the same if their `identity` is. */
interface Heading extends Pick<Row, 'kind' | 'label' | 'detail'> {
  readonly identity: unknown;
  readonly location: Location | undefined;
}

function headingsOf({ kind, title, node, path }: Trail, includes: ReadonlySet<unknown>): Heading[] {
  const file = baseName(path ?? '');
  const own = { identity: node ?? title, location: node, label: title };
  if (kind === 'play') return [{ ...own, kind, label: title || 'play', detail: 'play' }];
  if (kind === 'import') return [{ ...own, kind: 'file', ...(title.includes(file) ? { label: file } : { detail: file }) }];
  // An include is a task, and so has a row already. What it brings in may differ from host to host.
  const include = kind === 'include' || includes.has(node) ? [{ ...own, kind: 'include' } as const] : [];
  if (kind === 'include') return [...include, { identity: path, location: undefined, kind: 'file', label: file }];
  if (kind === 'role')
    return [...include, { ...own, ...(include.length > 0 ? { identity: title, location: undefined } : {}), kind, detail: 'role' }];
  return [{ ...own, kind: 'block', detail: kind === 'block' && title !== kind ? kind : undefined }];
}

const HANDLERS: Heading = { identity: Symbol('handlers'), location: undefined, kind: 'handlers', label: 'Handlers' };

function headingsAbove({ sample: { frame } }: TaskRow, isRole: boolean, includes: ReadonlySet<unknown>): Heading[] {
  const trail = trailOf(frame).reverse();
  const plays = trail.filter(({ kind }) => kind === 'play');
  const inner = trail.slice(plays.length);
  // The role that is planned is the title of the panel.
  const below = isRole && inner[0]?.kind === 'role' ? inner.slice(1) : inner;
  const headings = (each: Trail): Heading[] => headingsOf(each, includes);
  return [...(isRole ? [] : plays.flatMap(headings)), ...(frame.inHandlers ? [HANDLERS] : []), ...below.flatMap(headings)];
}

/** FNV-1a. Keys only have to be short, and to stay the same from plan to plan. */
function hash(text: string): string {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return (value >>> 0).toString(36);
}

function strongerOf(some: string, others: string): string {
  return some === others
    ? some
    : Array.from(others, (letter, index) =>
        BY_STRENGTH.indexOf(letter) > BY_STRENGTH.indexOf(some.charAt(index)) ? letter : some.charAt(index),
      ).join('');
}

function taskLines(rows: readonly TaskRow[], plans: readonly HostPlan[], isRole: boolean): Line[] {
  const includes = new Set(rows.flatMap(({ task }) => (task.inclusion?.dynamic ? [task.node] : [])));
  const [lines, keys] = [[] as Line[], new Set<string>()];
  const open: { identity: unknown; line: Line }[] = [];
  const add = (
    { identity, location, kind, label, detail }: Heading,
    { cells, stopped }: Pick<Row, 'cells' | 'stopped'>,
    task?: TaskRow,
  ): void => {
    let key = hash(`${open.at(-1)?.line.row.key ?? ''}/${label}`);
    while (keys.has(key)) key = hash(key);
    keys.add(key);
    const line = {
      task,
      locations: location ? [location] : [],
      row: { key, kind, label, detail, depth: open.length, place: placeOf(location), cells, stopped },
    };
    lines.push(line);
    open.push({ identity, line });
  };
  for (const each of rows) {
    const { task, sample } = each;
    const cells = each.cells.map((step) => (step ? LETTERS[step.verdict] : '-')).join('');
    const stopped = stoppedOf(each.cells, plans);
    const headings = headingsAbove(each, isRole, includes);
    const firstNew = headings.findIndex(({ identity }, depth) => open[depth]?.identity !== identity);
    open.length = firstNew < 0 ? headings.length : firstNew;
    for (const heading of headings.slice(open.length)) add(heading, { cells, stopped });
    for (const { line } of open) if (!line.task) line.row = withTask(line.row, cells, stopped);
    const module = sample.module.replace(/.*\./, '');
    add(
      {
        identity: task.node,
        location: task.node,
        kind: task.inclusion ? 'include' : 'task',
        label: taskTitle(task),
        detail: task.name ? module : undefined,
      },
      { cells, stopped },
      each,
    );
  }
  return lines;
}

export const tableOf = perObject(({ plans: unordered, setup }: Analysis): Table => {
  const plans = unordered.toSorted((a, b) => byFamily(a.host, b.host));
  const isRole = setup.role !== undefined;
  return {
    plans,
    packages: packageRows(plans).map((row) => packageLine(row, plans, isRole)),
    tasks: taskLines(taskRows(plans), plans, isRole),
  };
});
