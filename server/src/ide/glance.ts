import { groupBy } from '../base/cache';
import type { Span } from '../base/source';
import { childrenOf, type TaskItem } from '../model/tasks';
import type { Analysis } from '../plan/query/analysis';
import { entryApplies, itemApplies, stepsFor, type Applies } from '../plan/query/applies';
import { consumerOf, isRemovalMap } from '../plan/query/explain-package';
import type { HostPlan } from '../plan/query/steps';
import { subjectsIn } from './glance-subjects';
import { wordingOf, type Wording } from './glance-wording';

/** Where a package or a conditional task applies, in a few words. */
export interface Glance extends Wording {
  /** The start of the task or entry, in the file's current text. */
  readonly start: number;
  /** Where the words go: at the end of that line, or of the entry in a flow map. */
  readonly offset: number;
}

const conditionalItems = (items: readonly TaskItem[]): TaskItem[] =>
  items.flatMap((item) => [...(item.when.length > 0 ? [item] : []), ...conditionalItems(childrenOf(item))]);

/** Whether a file is worth planning for its glances. */
export function hasGlances(analysis: Analysis | undefined, path: string): boolean {
  const subjects = analysis && subjectsIn(analysis, path);
  return subjects !== undefined && subjects.maps.length + conditionalItems(subjects.items).length > 0;
}

/** Those that start in `within`. It yields after each, so that a caller can answer other requests in between. Labels are shortened towards `length`. */
export function* glancesIn(
  analysis: Analysis,
  path: string,
  within: Span = { start: 0, end: Infinity },
  length?: number,
): Generator<void, Glance[]> {
  const subjects = subjectsIn(analysis, path);
  if (!subjects) return [];
  const { plans, setup } = analysis;
  const variants = groupBy(analysis.variants, ({ host }) => host.id);
  const glances: Glance[] = [];
  const add = (span: Span, inFlow: boolean, verb: string, applies: (plan: HostPlan) => Applies): void => {
    const { start, end } = subjects.move(span);
    const line = subjects.current.lineSpan(subjects.current.positionAt(start).line);
    if (start === end || line.end < within.start || line.start > within.end) return;
    const results = plans.map((plan) => ({ ...applies(plan), host: plan.host.id }));
    glances.push({ ...wordingOf(results, setup.hosts, verb, length), start, offset: inFlow ? Math.min(end, line.end) : line.end });
  };
  for (const item of conditionalItems(subjects.items)) {
    // Of a task that no plan meets, such as one behind an include of an unknown name, nothing is known.
    if (![...plans, ...analysis.variants].some((plan) => stepsFor(plan, item).length > 0)) continue;
    add(item.node, false, 'Runs', (plan) => itemApplies(plan, item, variants.get(plan.host.id) ?? []));
    yield;
  }
  for (const map of subjects.maps) {
    const isConsumed = plans.some((plan) => consumerOf(plan, map));
    const verb = isConsumed ? (isRemovalMap(map) ? 'Removed' : 'Installed') : 'Its conditions hold';
    for (const entry of map.node.entries) {
      add(entry.span, map.node.flow, verb, (plan) => entryApplies(plan, map, entry, isConsumed));
      yield;
    }
  }
  return glances.sort((a, b) => a.start - b.start);
}
