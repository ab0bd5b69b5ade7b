import { baseName } from '../../base/paths';
import { touches } from '../../base/source';
import { str } from '../../jinja/python';
import { itemsIn, playsOf } from '../../model/playbook';
import { childrenOf, type TaskItem } from '../../model/tasks';
import { varsOf } from '../../model/variables';
import type { YamlDocument } from '../../yaml/nodes';
import { stepsOf } from './analysis';
import { consumerOf, packageMapsOf } from './explain-package';
import type { Scope } from '../scope/scope';
import { strongest, type HostPlan, type Step } from '../walk/steps';

/** The variables that a place in a file sees, on one host. */
export interface Viewpoint {
  readonly plan: HostPlan;
  /** With the loop item of the step's deciding run. Where the host does not get there, as at the end of the plan. */
  readonly scope: Scope;
  /** The task at that place; or the one that renders the template, or takes the package map. */
  readonly step: Step | undefined;
  /** False for a task that the host never meets, and a vars file that it never loads. */
  readonly reached: boolean;
}

/** The innermost task or block at an offset. Blank lines after one count as its own, since that is where it is continued. */
export function itemAt(items: readonly TaskItem[], offset: number): TaskItem | undefined {
  const item = items.findLast(({ node }) => node.start <= offset);
  if (!item || (offset > item.node.end && item.node.file.text.slice(item.node.end, offset).trim() !== '')) return undefined;
  return (item.kind === 'block' && itemAt(childrenOf(item), offset)) || item;
}

function firstStepIn(plan: HostPlan, item: TaskItem): Step | undefined {
  const own = item.kind === 'task' ? strongest(stepsOf(plan, item)) : undefined;
  const isInside = ({ frame }: Step): boolean => {
    for (let trail = frame.trail; trail; trail = trail.parent) if (trail.node === item.node) return true;
    return false;
  };
  return own ?? (item.kind === 'block' || item.inclusion?.dynamic === false ? plan.steps.find(isInside) : undefined);
}

function viewpoint(plan: HostPlan, step: Step | undefined, reached: boolean): Viewpoint {
  return { plan, step, reached, scope: step?.deciding.scope ?? plan.scope };
}

export function viewpointOfItem(plan: HostPlan, item: TaskItem): Viewpoint {
  const step = firstStepIn(plan, item);
  return viewpoint(plan, step, step !== undefined);
}

export function viewpointOfTemplate(plan: HostPlan, path: string): Viewpoint {
  const name = baseName(path);
  const renders = (step: Step): boolean =>
    step.module === 'template' && step.runs.some((run) => baseName(str(run.args?.get('src') ?? step.task.args.get('src') ?? '')) === name);
  const step = strongest(plan.steps.filter(renders));
  const run = step?.runs.find(({ args }) => baseName(str(args?.get('src') ?? '')) === name);
  return { ...viewpoint(plan, step, run !== undefined), ...(run ? { scope: run.scope } : {}) };
}

/** `document` must be the version that was planned: `project.load(path)`. */
export function viewpointAt(plan: HostPlan, document: YamlDocument, offset: number): Viewpoint {
  const item = itemAt(itemsIn(document), offset);
  if (item) return viewpointOfItem(plan, item);
  if (document.root?.kind !== 'map') {
    const play = playsOf(document.root).find(({ node }) => touches(node, offset));
    const step = plan.steps.findLast(({ task, frame }) =>
      play ? frame.play === play : task.node.file === document.file && task.node.start <= offset,
    );
    return { plan, step: undefined, reached: step !== undefined, scope: step?.scope ?? plan.scope };
  }
  const definition = [...varsOf(document.root).values()].findLast(({ location }) => (location?.start ?? 0) <= offset);
  const map = packageMapsOf(plan).find((each) => each.definition === definition);
  const isLoaded = !definition || plan.scope.bindings(definition.name).some((each) => each.definition === definition);
  return viewpoint(plan, map && consumerOf(plan, map), isLoaded);
}

/** Where an offset of a file's current text lies in an older version of it. Inside what was changed, it is where the change began. */
export function offsetInOlder(current: string, older: string, offset: number): number {
  let prefix = 0;
  while (prefix < offset && current[prefix] === older[prefix]) prefix++;
  if (prefix === offset) return offset;
  const fromEnd = current.length - offset;
  return older.length - fromEnd >= prefix && current.endsWith(older.slice(older.length - fromEnd)) ? older.length - fromEnd : prefix;
}
