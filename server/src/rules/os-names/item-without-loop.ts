import { groupBy } from '../../base/cache';
import { isInside } from '../../base/paths';
import type { ExpressionSite } from '../../model/expressions';
import type { Task } from '../../model/tasks';
import type { Role } from '../../project/role';
import { loadersOf } from '../../semantic/files';
import type { Visit } from '../engine/rule';
import type { ExpressionIndex } from '../expressions/expression-index';
import { freeNamesIn, type Subexpression } from '../expressions/subexpressions';

/** A role with fewer may be just the body of a loop. */
const MIN_TASKS = 4;
/** What a task may never evaluate, or not fail on. */
const UNREAD = new Set(['name', 'vars', 'loop_control']);

/** The first read of `item` that the task's own loop does not give. */
function readOfItemIn(site: ExpressionSite): [Task, Subexpression][] {
  const task = site.owner?.kind === 'task' && !UNREAD.has(site.keyword) ? site.owner : undefined;
  const expr = task && task.loop?.variable !== 'item' ? freeNamesIn(site).find(({ node }) => node.name === 'item') : undefined;
  return task && expr && !expr.hasFallback ? [[task, expr]] : [];
}

function isIncludedByPath(role: Role): boolean {
  const loaders = role.entryFiles('tasks').flatMap((path) => [...loadersOf(role.project, path)]);
  return loaders.some(({ file }) => !isInside(role.path, file.path));
}

export function checkItem(expressions: ExpressionIndex): void {
  const { context } = expressions;
  const { role, setup } = context;
  // Reversed, so that a task's first read is the one that stays.
  const reads = new Map(expressions.sites.find(readOfItemIn).reverse());
  const lacksIt = ({ step, run }: Visit): boolean =>
    reads.has(step.task) && run.input?.variable !== undefined && !run.scope.defines('item');
  const lacking = groupBy(reads.size > 0 ? context.visits.filter(lacksIt) : [], ({ step }) => step.task);
  // Only a playbook shows that no loop around the role gives it. But a role that is made for such a loop reads it more than once.
  const mayBeInLoop = (own: Role): boolean =>
    lacking.size > 1 || setup.tasksFrom !== undefined || own.tasks.length < MIN_TASKS || isIncludedByPath(own);
  if (lacking.size === 0 || (role && !setup.callSite && mayBeInLoop(role))) return;
  for (const [task, expr] of reads) {
    const { loop } = task;
    for (const visit of lacking.get(task) ?? [])
      context.reportOn(visit, {
        location: expr.location,
        severity: 'warning',
        onAnySystem: true,
        despite: () => true,
        message: () =>
          `Nothing defines \`item\`, so reading it fails: ${loop ? `the loop’s variable is \`${loop.variable}\`` : 'the task has no loop'}.`,
        fixes: () => (loop ? expr.changeTo(loop.variable) : []),
      });
  }
}
