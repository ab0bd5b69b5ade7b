import { FACT_DOCS } from '../../catalog/facts';
import { hasTemplates } from '../../model/values';
import { isInRescue, trailOf } from '../scope/frame';
import type { HostRun } from './host-run';
import { namesReadBy } from '../scope/reads';
import type { Scope } from '../scope/scope';
import { conditionsOf, type Step } from './steps';

export function isFactName(name: string): boolean {
  return name === 'ansible_facts' || (name.startsWith('ansible_') && FACT_DOCS.has(name.slice('ansible_'.length)));
}

/** Whether text may read a fact or something that tasks have set, directly or through other variables. */
export function mayReadTheHost(scope: Scope, text: string, seen = new Set<string>()): boolean {
  return (text.match(/[a-zA-Z_]\w*/g) ?? []).some((name) => {
    if (seen.has(name) || !seen.add(name)) return false;
    const binding = scope.binding(name);
    if (!binding) return scope.frame.roles[0]?.assigned('vars').has(name) === true;
    const {
      level,
      definition: { node, value },
    } = binding;
    return (
      ['fact', 'include_vars', 'set_fact'].includes(level) ||
      (node !== undefined && hasTemplates(value) && mayReadTheHost(scope, node.file.slice(node), seen))
    );
  });
}

/** A guard that fails for what the host is means "not supported". One that fails for a missing input says nothing about the host. */
export function noteUnsupported(host: HostRun, step: Step): void {
  const { fault, scope } = step.deciding;
  if (fault?.kind !== 'guard' || host.state.unsupported) return;
  // In a rescue it passes on another task's failure.
  if (isInRescue(step.frame)) return;
  const conditions = fault.condition
    ? [fault.condition]
    : [...conditionsOf(step), ...trailOf(step.frame).flatMap(({ gates }) => gates ?? [])];
  const isOfHost = (name: string): boolean => isFactName(name) || ['include_vars', 'set_fact'].includes(scope.binding(name)?.level ?? '');
  const names = namesReadBy(scope, (templar) => conditions.forEach(({ value }) => templar.condition(value)));
  const isChosenByFile = conditions.length === 0 && step.frame.includes.length > 0;
  const testsForUnset = [...names].some((name) => step.frame.roles[0]?.assigned('vars').has(name));
  if (isChosenByFile || testsForUnset || [...names].some(isOfHost)) host.state.unsupported = step;
}
