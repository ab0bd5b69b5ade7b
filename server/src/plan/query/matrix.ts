import { cached } from '../../base/cache';
import type { Task } from '../../model/tasks';
import { textOf } from '../../model/values';
import type { YamlNode } from '../../yaml/nodes';
import { isRemovalMap, packageMapsOf, type PackageKey } from './explain-package';
import { trailOf } from '../scope/frame';
import { isNoLog } from '../scope/secrets';
import { strongest, type HostPlan, type PackageAction, type Step } from '../walk/steps';

// Plans of many hosts, side by side. Cells are in the order of the plans.

export interface PackageCell extends PackageAction {
  readonly step: Step;
}

export interface PackageRow extends PackageKey {
  /** Undefined where the host does not get it. */
  readonly cells: (PackageCell | undefined)[];
}

export interface TaskRow {
  readonly task: Task;
  /** The task on some host that reaches it, which gives its place in the tree. */
  readonly sample: Step;
  /** Undefined where the host does not reach it; else the strongest of its visits from this place. */
  readonly cells: (Step | undefined)[];
}

/** What a plan installs and removes, in order. The packages of a `no_log` task are left out. */
export function packagesOf(plan: HostPlan): PackageCell[] {
  return plan.steps.flatMap((step) =>
    step.runs.flatMap((run) =>
      run.packages && !isNoLog(run.scope)
        ? run.packages.map(({ name, state, manager, verdict, doubt, byCommand }) => ({
            name,
            state,
            manager,
            verdict,
            doubt,
            byCommand,
            step,
          }))
        : [],
    ),
  );
}

/** By name, removals last. The entries of package maps are there even if no host gets them. */
export function packageRows(plans: readonly HostPlan[]): PackageRow[] {
  const rows = new Map<string, PackageRow>();
  const rowFor = (name: string, absent: boolean): PackageRow =>
    cached(rows, `${Number(absent)}${name}`, () => ({ name, absent, cells: plans.map(() => undefined) }));
  plans.forEach((plan, column) => {
    for (const cell of packagesOf(plan)) {
      const { cells } = rowFor(cell.name, cell.state === 'absent');
      cells[column] = strongest([cells[column] ?? cell, cell]);
    }
  });
  for (const map of new Set(plans.flatMap(packageMapsOf))) {
    for (const { key } of map.node.entries) {
      const name = textOf(key) ?? '';
      if (!rows.has(`${Number(!isRemovalMap(map))}${name}`) || isRemovalMap(map)) rowFor(name, isRemovalMap(map));
    }
  }
  return [...rows].sort(([a], [b]) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1)).map(([, row]) => row);
}

interface Place {
  readonly children: Map<YamlNode | string, Place>;
  readonly order: Place[];
  readonly key: YamlNode | string;
  row?: TaskRow;
}

function isPlayBefore(a: YamlNode | string | undefined, b: YamlNode | string): boolean {
  return (
    typeof a === 'object' &&
    typeof b === 'object' &&
    a.kind === 'map' &&
    a.get('hosts') !== undefined &&
    a.file === b.file &&
    a.start < b.start
  );
}

/** A row for each task at each place that calls it, in an order that agrees with every host's. */
export function taskRows(plans: readonly HostPlan[]): TaskRow[] {
  const newPlace = (key: YamlNode | string): Place => ({ children: new Map(), order: [], key });
  const root = newPlace('');
  plans.forEach((plan, column) => {
    const lastEntered = new Map<Place, Place>();
    const enter = (parent: Place, key: YamlNode | string): Place => {
      const place = cached(parent.children, key, () => {
        const [made, last] = [newPlace(key), lastEntered.get(parent)];
        let at = last ? parent.order.indexOf(last) + 1 : parent.order.length;
        // Plays that no host has in common stay in the order of their file.
        while (isPlayBefore(parent.order[at]?.key, key)) at++;
        parent.order.splice(at, 0, made);
        return made;
      });
      lastEntered.set(parent, place);
      return place;
    };
    for (const step of plan.steps) {
      const keys = trailOf(step.frame)
        .reverse()
        .flatMap(({ node, path, kind, title }) => [
          node ?? (step.frame.inHandlers ? `handlers of ${title}` : title),
          // A role's handlers run with those of its play, and not after its own tasks.
          kind === 'play' && step.frame.inHandlers ? 'handlers' : '',
          path ?? (kind === 'role' ? title : ''),
        ]);
      const place = [...keys.filter((key) => key !== ''), step.task.node].reduce(enter, root);
      place.row ??= { task: step.task, sample: step, cells: plans.map(() => undefined) };
      place.row.cells[column] = strongest([place.row.cells[column] ?? step, step]);
    }
  });
  const rowsIn = ({ row, order }: Place): TaskRow[] => [...(row ? [row] : []), ...order.flatMap(rowsIn)];
  return rowsIn(root);
}
