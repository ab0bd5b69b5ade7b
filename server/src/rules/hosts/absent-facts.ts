import { listerOf } from '../../catalog/results';
import { accessPath } from '../../jinja/access-paths';
import type { Expr } from '../../jinja/ast';
import { hasEffectBefore } from '../../plan/query/effects';
import type { HostPlan } from '../../plan/query/steps';
import type { Related, RuleContext } from '../engine/rule';
import { expressionsOf } from '../expressions/expression-index';
import type { SiteVisit } from '../expressions/reach';
import { finderOf, type Subexpression } from '../expressions/subexpressions';
import { isSkippedForSystem } from '../visits/peers';

// A plan leaves `lsb`, `packages` and `services` unknown. Here they are judged where the host is sure to lack them.

const INSTEAD_OF_LSB = new Map([
  ['id', 'distribution'],
  ['release', 'distribution_version'],
  ['major_release', 'distribution_major_version'],
  ['codename', 'distribution_release'],
]);

const factReadsIn = finderOf(['attribute', 'item'], (node) => /^(lsb\.\w+|packages|services)$/.test(factOf(node)));

function factOf(node: Expr): string {
  const path = accessPath(node)?.join('.') ?? '';
  return /^ansible_(?:facts\.|(?=lsb\.))(.*)/.exec(path)?.[1] ?? '';
}

/** Model-labelled: these come with neither `lsb_release` nor /etc/lsb-release. */
const lacksLsb = ({ host }: HostPlan): boolean => !host.real && /^(RedHat|Alpine)$/.test(String(host.facts.os_family));

const hasInstalledLsb = ({ step }: SiteVisit): boolean =>
  step !== undefined && hasEffectBefore({ step }, 'package', ({ name }) => name.includes('lsb'));

function reportRead(context: RuleContext, expr: Subexpression, hits: readonly SiteVisit[], why: string, related: Related[] = []): void {
  const message = (hosts: string): string => `Fails on ${hosts}: ${why}.`;
  for (const hit of hits) if (hit.certain) context.reportOn(hit, { location: expr.location, severity: 'warning', message, related });
}

export function checkAbsentFacts(context: RuleContext): void {
  const expressions = expressionsOf(context);
  for (const expr of context.sites.find(factReadsIn).filter((each) => !each.hasFallback)) {
    const fact = factOf(expr.node);
    const instead = INSTEAD_OF_LSB.get(fact.slice('lsb.'.length));
    if (instead !== undefined) {
      const hits = expressions.hits(expr, 'evaluated', lacksLsb, (visit) => !hasInstalledLsb(visit));
      reportRead(context, expr, hits, `the \`lsb\` fact is empty unless lsb_release is installed. Use the \`${instead}\` fact`);
    }
    const module = listerOf(fact);
    // The play may have gathered them. A role that gathers them itself does not count on that.
    if (module === undefined || context.setup.callSite) continue;
    const gatherers = context.visitsTo(module);
    const skipsAll = (plan: HostPlan): boolean =>
      gatherers.some((each) => each.plan === plan) && plan.steps.every((step) => step.module !== module || isSkippedForSystem(step));
    const why = `\`${module}\` is skipped there, so there is no \`ansible_facts.${fact}\`. Gather it there too, or add a \`default\``;
    const related = gatherers.slice(0, 1).map(({ step }) => ({ location: step.task.node, message: 'Other hosts gather it here.' }));
    reportRead(context, expr, expressions.hits(expr, 'evaluated', skipsAll), why, related);
  }
}
