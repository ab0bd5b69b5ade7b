import { accessOf, accessPath } from '../../jinja/access-paths';
import { Template } from '../../jinja/template';
import { allConditions } from '../../plan/query/steps';
import type { RuleContext } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import { finderOf } from '../expressions/subexpressions';
import { earlierSteps } from '../visits/peers';
import { statusOf, type Use } from './uses';

const unitFieldsIn = finderOf(['attribute', 'item'], (node) => {
  const path = accessPath(node);
  return path?.length === 4 && path[0] === 'ansible_facts' && path[1] === 'services';
});

/** Whether an earlier task stops the run on what it finds among the services. */
function mayHaveStopped(use: Use): boolean {
  return earlierSteps(use)
    .filter(({ module }) => module === 'fail' || module === 'assert')
    .flatMap((step) => [...allConditions(step), ...step.task.that])
    .some(({ value }) => value instanceof Template && value.source.includes('services') && value.source.includes(use.name));
}

/** Reports `ansible_facts.services['httpd.service'].state` on a host without that unit. `isThere` knows what the plan has brought. */
export function checkServiceFacts(context: RuleContext, isThere: (use: Use) => boolean): void {
  const expressions = expressionsOf(context);
  for (const expr of expressions.sites.find(unitFieldsIn)) {
    const unit = accessOf(expr.node)?.object;
    if (unit?.kind !== 'item' || expr.hasFallback) continue;
    const [, , name = ''] = accessPath(unit) ?? [];
    const through = expr.locate(unit.index);
    const hits = expressions.hits(
      expr,
      'evaluated',
      ({ host }) => statusOf('service', name, host).status === 'missing',
      ({ plan, step, certain }) => {
        // What only a real run decides may be a test for the unit.
        if (!certain || !step) return false;
        const use: Use = { plan, step, run: step.deciding, name, through, kind: 'service', status: statusOf('service', name, plan.host) };
        return !isThere(use) && !mayHaveStopped(use);
      },
    );
    // systemd also lists a missing unit that another one mentions, so the task need not fail.
    expressions.report(hits, {
      location: through,
      severity: 'warning',
      fails: true,
      message: (hosts) => `Can fail on ${hosts}: there is no service \`${name}\`. Test for it first, or name the one that the host has.`,
    });
  }
}
