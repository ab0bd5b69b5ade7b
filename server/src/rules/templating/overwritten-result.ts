import { groupBy } from '../../base/cache';
import { Dict } from '../../jinja/values';
import { taskTitle, type Task } from '../../model/tasks';
import { stepsOf } from '../../plan/query/analysis';
import type { HostPlan, Step } from '../../plan/query/steps';
import type { Rule } from '../engine/rule';
import { expressionsOf, type ExpressionIndex } from '../expressions/expression-index';
import type { SiteVisit } from '../expressions/reach';
import type { Subexpression } from '../expressions/subexpressions';
import { placeOfRegister } from '../visits/arguments';
import { earlierSteps } from '../visits/peers';

interface Loss {
  readonly ran: Step;
  readonly skipped: Step;
}

const mayRun = (plan: HostPlan, task: Task): boolean => stepsOf(plan, task).some(({ verdict }) => verdict !== 'skipped');

/** A name such as `result` is often used again for something else. Two tasks do one job only if each host runs one of them. */
function areAlternatives({ plans }: ExpressionIndex, { ran, skipped }: Loss): boolean {
  const others = plans.filter((plan) => mayRun(plan, skipped.task));
  return others.length > 0 && !others.some((plan) => mayRun(plan, ran.task));
}

/** The result that a skipped task has replaced before any task read it. */
function lossBefore({ plan, step, scope }: SiteVisit, name: string, readers: ReadonlySet<object | undefined>): Loss | undefined {
  // A task that fails on the result is left to `skipped-result`.
  const value = scope.find(name);
  if (!step || !(value instanceof Dict && value.has('skipped')) || step.runs.some(({ fault }) => fault)) return undefined;
  const earlier = earlierSteps({ plan, step }).filter(({ task }) => task.register === name || readers.has(task));
  const skipped = earlier.findLast(({ task }) => task.register === name);
  if (typeof skipped?.deciding.skippedBy !== 'object' || skipped.verdict !== 'skipped') return undefined;
  const ran = earlier.slice(0, earlier.indexOf(skipped)).findLast(({ task, verdict }) => task.register !== name || verdict !== 'skipped');
  return ran?.task.register === name ? { ran, skipped } : undefined;
}

/** True if it is reported. */
function checkUse(expressions: ExpressionIndex, expr: Subexpression, name: string, readers: ReadonlySet<object | undefined>): boolean {
  const hits = expressions.hits(expr, 'decides', undefined, (visit) => {
    const loss = lossBefore(visit, name, readers);
    return loss !== undefined && areAlternatives(expressions, loss);
  });
  const loss = hits[0] && lossBefore(hits[0], name, readers);
  if (!loss) return false;
  const { ran, skipped } = loss;
  expressions.report(hits, {
    location: expr.location,
    severity: 'warning',
    message: (hosts) =>
      `On ${hosts}, \`${name}\` no longer holds the result of "${taskTitle(ran.task)}": "${taskTitle(skipped.task)}" is skipped, ` +
      'and registers all the same. Give each a name of its own.',
    related: [
      { location: placeOfRegister(ran.task), message: 'The result that is lost' },
      { location: placeOfRegister(skipped.task), message: 'The skipped task that replaces it' },
    ],
  });
  return true;
}

const example = (first: string, second: string, condition: string): string => `
      - name: Install with apt
        apt: { name: git }
        register: ${first}
        when: ansible_facts.os_family == 'Debian'
      - name: Install with dnf
        dnf: { name: git }
        register: ${second}
        when: ansible_facts.os_family == 'RedHat'
      - name: Set it up
        command: git config --system core.autocrlf false
        when: ${condition}`;

export const overwrittenResult: Rule = {
  id: 'overwritten-result',
  manual: {
    summary: 'Tasks for different systems register one name, so that a skipped one replaces the result of the one that ran.',
    why: 'A skipped task registers too. Nothing fails, but `changed` and `failed` are then always false on the systems whose task comes first.',
    bad: example('installed', 'installed', 'installed is changed'),
    good: example('by_apt', 'by_dnf', 'by_apt is changed or by_dnf is changed'),
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  check(context) {
    const expressions = expressionsOf(context);
    for (const [name, assignments] of expressions.flow.assignments) {
      if (assignments.filter(({ task }) => task?.register === name).length < 2) continue;
      const uses = expressions.reach.usesOf(name).filter(({ site: { owner } }) => owner?.kind !== 'task' || owner.register !== name);
      const readers = new Set(uses.map(({ site }) => site.owner));
      const wanted = uses.filter(({ site }) => context.wants(site.location.file.path));
      // One finding for each task is enough.
      for (const ofTask of groupBy(wanted, ({ site }) => site.owner ?? site).values())
        ofTask.some((expr) => checkUse(expressions, expr, name, readers));
    }
  },
};
