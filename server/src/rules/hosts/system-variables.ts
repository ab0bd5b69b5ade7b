import { perObject } from '../../base/cache';
import { dirName } from '../../base/paths';
import { mapOf } from '../../model/values';
import { varsOf } from '../../model/variables';
import { failingIfCertain } from '../../plan/query/certain-run';
import { bringsNothing, mayAct, type HostPlan, type Step } from '../../plan/query/steps';
import type { YamlEntry } from '../../yaml/nodes';
import type { RuleContext, Visit } from '../engine/rule';
import { faultOf } from '../visits/faults';
import { systemInName } from './file-names';

// The variables that a role defines in a file for each system.

function filesOfSystems({ role }: RuleContext): string[] {
  const paths = [...(role?.files('vars') ?? []), ...(role?.files('defaults') ?? [])];
  return paths.filter((path) => systemInName(path) ?? systemInName(dirName(path)));
}

/** Where the vars files of other systems define a name. */
export function definitionsOf(context: RuleContext, name: string): YamlEntry[] {
  return filesOfSystems(context).flatMap((path) => mapOf(context.project.load(path)?.root)?.entry(name) ?? []);
}

const isUnfollowed = ({ task, runs }: Step): boolean => task.inclusion !== undefined && runs.some(bringsNothing);

/** By plan, what only the files of other systems define. Nothing, if the role may load its own through an include that was not followed. */
const namesLackedIn = perObject((context: RuleContext) => {
  const names = new Set(filesOfSystems(context).flatMap((path) => [...varsOf(context.project.load(path)?.root).keys()]));
  return perObject(({ problems, steps, scope }: HostPlan): string[] =>
    problems.length > 0 || steps.some(isUnfollowed) ? [] : [...names].filter((name) => !scope.defines(name)),
  );
});

/** An earlier role that is not installed may define any name, but hardly one that this role's files define for other systems. */
export function asLikely(context: RuleContext, visit: Visit): Visit {
  const { plan, step, run } = visit;
  if (!run.scope.hostScope.uncertain || !mayAct(run) || faultOf(visit)) return visit;
  const lacking = namesLackedIn(context)(plan);
  const failing = lacking.length > 0 ? failingIfCertain(step, run) : undefined;
  const missing = failing?.fault?.error?.undefined;
  return failing && missing && missing.container === undefined && lacking.includes(missing.name) ? { ...visit, run: failing } : visit;
}
