import { cached } from '../base/cache';
import { repr } from '../jinja/python';
import { builtinName } from '../model/task-action';
import { literalRoleName, taskTitle } from '../model/tasks';
import { mapOf, rawValue } from '../model/values';
import type { Definition } from '../model/variables';
import { whyUnfollowed, type HostPlan, type Step, type Unfollowed } from '../plan/query/steps';
import { occurrencesOf } from '../semantic/occurrences';
import { align } from './align';
import type { PossibleDelta } from './changes';
import type { Plans } from './compare';
import { writtenText, type Redefinitions } from './options/redefinitions';
import { vaultsIn } from './residuals/residual';
import { fixedFields, inheritedSettings } from './residuals/step-fields';

// Roles from Galaxy are seldom there when a change is reviewed. How they are called, and with which variables, can still be compared.

interface Call extends Unfollowed {
  /** An include is a step too, so all but its `vars` is compared as for any task. */
  readonly isStep: boolean;
  /** False where only a real run knows the name, which is then likely to be of the project's own. */
  readonly isOthers: boolean;
}

function callOfInclude(step: Step): Call[] {
  const { task, frame, scope, runs } = step;
  if (!task.inclusion) return [];
  // One that an option keeps off has not looked for its role.
  const role = literalRoleName(task);
  const isOthers = role !== undefined && !scope.hostScope.context.findRole(role, frame, task) && fixedFields(step) !== undefined;
  return isOthers || runs.some(whyUnfollowed) ? [{ name: role ?? taskTitle(task), node: task.node, scope, isStep: true, isOthers }] : [];
}

const callsIn = ({ unfollowed, steps }: HostPlan): Call[] => [
  ...unfollowed.map((call) => ({ ...call, isStep: false, isOthers: true })),
  ...steps.flatMap(callOfInclude),
];

/** Their names. The other calls are among the plans' problems. */
export const unfollowedIncludes = (plans: readonly HostPlan[]): string[] => [
  ...new Set(plans.flatMap(({ steps }) => steps.flatMap(callOfInclude)).map(({ name }) => name)),
];

/** Without its name or title. */
function textOfCall({ node, scope, isStep }: Call): string {
  const entries = (mapOf(node)?.entries ?? []).map(({ key, value }) => ({ key: builtinName(String(key.value)), value }));
  const compared = entries.filter(({ key }) => (isStep ? key === 'vars' : key !== 'name' && key !== 'role'));
  const own = compared.map(({ key, value }) => `${key}=${repr(rawValue(value))}${vaultsIn(value)}`).sort();
  return [
    ...own,
    ...(isStep ? [] : [...scope.frame.conditions.map(({ value }) => value), ...inheritedSettings(scope)].map((each) => repr(each))),
  ].join('\0');
}

const knownReads = (): Map<string, boolean> => new Map();

/** What the project's own code reads shows in its plans, and is seldom meant for a role of others too. */
function isReadByProject({ scope }: Call, name: string): boolean {
  const { project } = scope.hostScope.context.setup;
  return cached(project.derive(knownReads), name, () => occurrencesOf(project, name).some(({ access }) => access === 'read'));
}

/** What a task sets, and how Ansible connects, is compared at the tasks. */
function writtenIn({ scope }: Call, name: string): Definition | undefined {
  const binding = name.startsWith('ansible_') ? undefined : scope.binding(name);
  return binding?.definition.node && binding.level !== 'set_fact' ? binding.definition : undefined;
}

const readsChanged = (text: string, redefinitions: Redefinitions): boolean =>
  text.includes('{') && redefinitions.variableIn(text) !== undefined;

function changedVariables(before: Call, after: Call, redefinitions: Redefinitions): PossibleDelta[] {
  return [...new Set([...after.scope.names(), ...before.scope.names()])].flatMap((name): PossibleDelta[] => {
    const [old, current] = [writtenIn(before, name), writtenIn(after, name)];
    const [was, is] = [old && writtenText(old), current && writtenText(current)];
    if ((was === is && !readsChanged(is ?? '', redefinitions)) || isReadByProject(current ? after : before, name)) return [];
    return [{ kind: 'possible', of: 'input', name, location: (current ?? old)?.location, isGone: !current, variables: [] }];
  });
}

/** The changed calls of what the plans cannot look into, and the changed variables that may be meant for it. */
export function unfollowedDeltas(plans: Plans, redefinitions: Redefinitions): PossibleDelta[] {
  const keys = [(call: Call): string => `${call.name} ${textOfCall(call)}`, ({ name }: Call): string => name];
  const deltas = align(callsIn(plans.before), callsIn(plans.after), keys).flatMap(({ before, after }): PossibleDelta[] => {
    const call = after ?? before;
    if (!call) return [];
    const changed: PossibleDelta = { kind: 'possible', of: 'call', name: call.name, location: call.node, isGone: !after, variables: [] };
    if (!before || !after) return call.isStep ? [] : [changed];
    const text = textOfCall(after);
    if (text !== textOfCall(before) || readsChanged(text, redefinitions)) return [changed];
    return call.isOthers ? changedVariables(before, after, redefinitions) : [];
  });
  return [...new Map(deltas.map((delta) => [`${delta.of} ${delta.name}`, delta])).values()];
}
