import { isTemplated } from '../jinja/template';
import { parseSite, type ExpressionSite } from './expressions';
import { builtinName } from './task-action';
import type { Task } from './tasks';
import { sliceTemplate } from './values';

const BARE_ARGUMENTS = new Map([
  ['debug', 'var'],
  ['assert', 'that'],
]);

/** The expression in `debug: var=NAME` or `assert: that=NAME`, which `sitesOf` leaves out. */
export function bareArgumentSites(task: Task): ExpressionSite[] {
  const module = builtinName(task.module);
  const { node, value, location } = task.arguments.get(BARE_ARGUMENTS.get(module) ?? '') ?? {};
  if (node || typeof value !== 'string' || isTemplated(value) || !location) return [];
  const scalar = task.node.entries.map((entry) => entry.value).find(({ start, end }) => start <= location.start && location.end <= end);
  const start = scalar?.kind === 'scalar' ? String(scalar.value).indexOf(value, scalar.indexAt(location.start)) : -1;
  if (scalar?.kind !== 'scalar' || start < 0) return [];
  // Padded, so that its spans are also those of the scalar's text.
  const template = sliceTemplate(scalar, ' '.repeat(start) + value, 0);
  return [
    {
      template,
      ...parseSite(template, true),
      isCondition: module === 'assert',
      location: scalar,
      scalar,
      owner: task,
      keyword: task.module,
    },
  ];
}
