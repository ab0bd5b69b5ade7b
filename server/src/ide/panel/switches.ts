import { itemApplies } from '../../plan/query/applies';
import type { Assumption } from '../../plan/query/variants';
import type { PackageKey } from '../../plan/query/explain-package';
import type { TaskRow } from '../../plan/query/matrix';
import { isSecret } from '../../plan/query/scope';
import type { HostPlan } from '../../plan/query/steps';
import type { Offer } from './messages';
import { yamlText } from './yaml-text';
import { packageSwitches } from '../../plan/query/switches';

// The groups and options that would switch on what is off by default.

export type Switch = Extract<Offer, { kind: 'switch' }>;

function switchOf(assumptions: readonly Assumption[] | undefined): Switch | undefined {
  const groups = assumptions?.flatMap(({ kind, name }) => (kind === 'group' ? name : [])) ?? [];
  const vars =
    assumptions?.flatMap((each) => {
      const value = each.kind === 'variable' ? yamlText(each.value) : undefined;
      return value === undefined ? [] : [[each.name, value] as const];
    }) ?? [];
  const parts = [
    groups.length > 0 && `in group ${groups.join(', ')}`,
    vars.length > 0 && `with ${vars.map(([name, value]) => `${name}: ${value}`).join(', ')}`,
  ];
  const isComplete = assumptions?.length && groups.length + vars.length === assumptions.length;
  return isComplete ? { kind: 'switch', text: parts.filter(Boolean).join(', '), groups, vars } : undefined;
}

export function packageSwitch(plan: HostPlan, key: PackageKey): Switch | undefined {
  return switchOf(packageSwitches(plan, key));
}

export function taskSwitch(plan: HostPlan, { task, sample }: TaskRow): Switch | undefined {
  const found = task.when.length > 0 ? switchOf(itemApplies(plan, task, []).offBy) : undefined;
  return found?.vars.some(([name]) => isSecret(sample.scope, name)) ? undefined : found;
}
