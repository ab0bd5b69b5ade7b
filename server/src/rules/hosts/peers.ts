import { groupBy, perObject } from '../../base/cache';
import { textFact, type Host } from '../../catalog/hosts';
import { conditionsOf, isFactName, type Fault } from '../../plan/query/steps';
import { namesBehindArguments, namesReadBy } from '../../plan/query/scope';
import { renderedTemplate, renderingFault } from '../../plan/query/sources';
import type { RuleContext, Visit } from '../engine/context';

// How the same task fares on other hosts.

const byTask = perObject((context: RuleContext) => groupBy(context.visits, ({ step }) => step.task));

export function visitsToTask(context: RuleContext, { step }: Visit): readonly Visit[] {
  return byTask(context).get(step.task) ?? [];
}

/** A run's fault, or that of the file that it renders. */
export function faultOf({ step, run }: Visit): Fault | undefined {
  return run.fault ?? renderingFault(step, run);
}

function optionsOf({ plan }: Visit): string {
  return plan.assumptions.flatMap(({ kind, name }) => (kind === 'variable' || kind === 'group' ? [name] : [])).join();
}

/** The visits on which the task is carried out without a fault, with the same options but on another kind of host. */
export function soundPeers(context: RuleContext, visit: Visit): Visit[] {
  const options = optionsOf(visit);
  const peers = visitsToTask(context, visit).filter(
    (peer) => peer.plan.host !== visit.plan.host && !peer.run.skippedBy && optionsOf(peer) === options,
  );
  const failing = new Set(peers.filter(faultOf).map(({ plan }) => plan));
  return peers.filter(({ plan, step }) => !failing.has(plan) && (!step.scope.hostScope.uncertain || visit.step.scope.hostScope.uncertain));
}

export function hostsOf(visits: readonly Visit[]): Host[] {
  return [...new Set(visits.map(({ plan }) => plan.host))];
}

/** The one whose host is most like this host. */
export function nearestPeer<V extends Visit>(host: Host, peers: readonly V[]): V | undefined {
  const same = (other: Host, fact: string): number => Number(textFact(other.facts, fact) === textFact(host.facts, fact));
  const major = ({ facts }: Host): number => Number(textFact(facts, 'distribution_major_version')) || 0;
  const likeness = ({ plan: { host: other } }: V): number =>
    4 * same(other, 'os_family') +
    2 * same(other, 'distribution') +
    same(other, 'pkg_mgr') +
    1 / (1 + Math.abs(major(other) - major(host)));
  return peers.toSorted((a, b) => likeness(b) - likeness(a))[0];
}

/** The variables that the failing part of a task reads. */
export function namesBehindFault({ step, run }: Visit, fault: Fault): Set<string> {
  const conditions = fault.condition ? [fault.condition] : fault.phase === 'when' ? conditionsOf(step) : [];
  const template = run.fault ? undefined : renderedTemplate(step, run);
  const read = namesReadBy(run.scope, (templar) =>
    template ? templar.render(template) : conditions.map(({ value }) => templar.condition(value)),
  );
  return new Set([
    ...read,
    ...(conditions.length === 0 || read.has(step.task.loop?.variable ?? '') ? namesBehindArguments(step, run) : []),
  ]);
}

/** Whether a variable is a fact, or is set from facts or by a file that was loaded as the role ran. */
export function isOfHost({ run: { scope } }: Visit, name: string): boolean {
  const [binding] = scope.bindings(name);
  const node = binding?.definition.node;
  if (binding?.level === 'set_fact') return node !== undefined && (node.file.slice(node).match(/\w+/g) ?? []).some(isFactName);
  return binding?.level === 'include_vars' || isFactName(name);
}
