import { groupBy, perObject } from '../../base/cache';
import { majorVersionOf, textFact, type Host } from '../../catalog/hosts';
import { Dict, type Value } from '../../jinja/values';
import { dependsOnSystem, provenanceOfConditions, provenanceOfVariable } from '../../plan/query/provenance';
import type { HostPlan, Step } from '../../plan/query/steps';
import { isHostChange } from '../../plan/query/variants';
import type { RuleContext, Visit } from '../engine/rule';
import { faultOf } from './faults';

// The visits to one task on other hosts, and the other steps of one host.

export const visitsByTask = perObject((context: RuleContext) => groupBy(context.visits, ({ step }) => step.task));

/** For a rule that reports only in the task itself: the visits to some modules, or to all, in the files whose findings are wanted. */
export function wantedVisits(context: RuleContext, ...modules: readonly string[]): readonly Visit[] {
  return (modules.length > 0 ? context.visitsTo(...modules) : context.visits).filter(({ step }) => context.wants(step.task.node.file.path));
}

export function visitsToTask(context: RuleContext, { step }: Visit): readonly Visit[] {
  return visitsByTask(context).get(step.task) ?? [];
}

const optionsOf = perObject(({ assumptions }: HostPlan) => assumptions.flatMap((each) => (isHostChange(each) ? [] : each.name)).join());

/** Of one task's visits, by the options that were changed: those in whose plan it is carried out without a fault. */
const soundAmong = perObject((visits: readonly Visit[]) => {
  const reached = visits.filter(({ run }) => !run.skippedBy);
  const failing = new Set(reached.filter(faultOf).map(({ plan }) => plan));
  return groupBy(
    reached.filter(({ plan }) => !failing.has(plan)),
    ({ plan }) => optionsOf(plan),
  );
});

/** The visits on which the task is carried out without a fault, with the same options but on another kind of host. */
export function soundPeers(context: RuleContext, visit: Visit): Visit[] {
  const peers = soundAmong(visitsToTask(context, visit)).get(optionsOf(visit.plan)) ?? [];
  const isUncertain = ({ step }: Visit): boolean => step.scope.hostScope.uncertain !== undefined;
  return peers.filter((peer) => peer.plan.host !== visit.plan.host && (!isUncertain(peer) || isUncertain(visit)));
}

export function hostsOf(visits: readonly Pick<Visit, 'plan'>[]): Host[] {
  return [...new Set(visits.map(({ plan }) => plan.host))];
}

/** The one whose host is most like this host. */
export function nearestPeer<V extends Visit>(host: Host, peers: readonly V[]): V | undefined {
  const same = (other: Host, fact: string): number => Number(textFact(other.facts, fact) === textFact(host.facts, fact));
  const gap = (other: Host): number => Math.abs((majorVersionOf(other) || 0) - (majorVersionOf(host) || 0));
  const likeness = ({ plan: { host: other } }: V): number =>
    4 * same(other, 'os_family') + 2 * same(other, 'distribution') + same(other, 'pkg_mgr') + 1 / (1 + gap(other));
  return peers.toSorted((a, b) => likeness(b) - likeness(a))[0];
}

/** Whether a variable could have another value on another system or architecture. */
export function isOfHost({ run }: Visit, name: string): boolean {
  return provenanceOfVariable(run.scope, name).traits.size > 0;
}

/** Whether a step is skipped for the kind of system that the host is. */
export function isSkippedForSystem({ deciding: { skippedBy, scope } }: Step): boolean {
  return typeof skippedBy === 'object' && dependsOnSystem(provenanceOfConditions(scope, [skippedBy]));
}

/** Whether a value is what a skipped task registers. */
export function isSkippedResult(value: Value | undefined): boolean {
  return value instanceof Dict && value.get('skipped') === true;
}

/** The steps of a plan before this one, skipped ones too. For what they did to the host, ask `effectsBefore`. */
export function earlierSteps({ plan, step }: Pick<Visit, 'plan' | 'step'>): Step[] {
  return plan.steps.slice(0, plan.steps.indexOf(step));
}

/** The steps after this one that may run. */
export function laterSteps({ plan, step }: Visit): Step[] {
  return plan.steps.slice(plan.steps.indexOf(step) + 1).filter(({ verdict }) => verdict !== 'skipped');
}
