import { perObject } from '../base/cache';
import { SECRET_MARK, Secrets } from '../base/secrets';
import { TemplateError } from '../jinja/errors';
import { toJs } from '../jinja/json';
import { firstUnknown, repr } from '../jinja/python';
import { isMarker, type Value } from '../jinja/values';
import { Evaluation, type Binding, type Scope } from '../plan/query/scope';
import { maskedValue, namesReadUnderNoLog, secretsBehind } from '../plan/query/secrets';
import type { HostPlan } from '../plan/query/steps';
import type { Delta, VariableDelta } from './changes';
import { relocated } from './compare';

interface Defined {
  readonly scope: Scope;
  readonly binding: Binding;
}

const OWN_LEVELS: ReadonlySet<Binding['level']> = new Set([
  'role default',
  'group var',
  'host var',
  'play var',
  'vars file',
  'role var',
  'include_vars',
  'set_fact',
  'role param',
]);

/** The project's own variables, each as the last role or play that has it leaves it. */
export const variablesOf = perObject((plan: HostPlan): Map<string, Defined> => {
  const lastScopes = new Map([...plan.unfollowed, ...plan.steps].map(({ scope }) => [scope.frame.role ?? scope.frame.play, scope]));
  const [variables, seen] = [new Map<string, Defined>(), new Set<string>()];
  for (const scope of lastScopes.size > 0 ? [plan.scope, ...[...lastScopes.values()].reverse()] : []) {
    for (const name of scope.names()) {
      const binding = seen.has(name) ? undefined : scope.binding(name);
      seen.add(name);
      if (binding && OWN_LEVELS.has(binding.level) && binding.setter?.task?.register !== name) variables.set(name, { scope, binding });
    }
  }
  return variables;
});

/** Undefined where it cannot be told. */
function valueOf({ scope }: Defined, name: string): Value | undefined {
  const raw = scope.find(name);
  const value = raw === undefined ? undefined : new Evaluation(scope).expand(raw);
  return value === undefined || value instanceof TemplateError || isMarker(value) || firstUnknown(value) ? undefined : value;
}

export const hasBothValues = (delta: Delta): boolean =>
  delta.kind === 'variable' && delta.before !== undefined && delta.after !== undefined;

/** The variables whose values are known, and differ. */
export function variableDeltas(before: HostPlan, after: HostPlan): VariableDelta[] {
  const [old, current] = [variablesOf(before), variablesOf(after)];
  return [...new Set([...old.keys(), ...current.keys()])].sort().flatMap((name): VariableDelta[] => {
    const sides = [old.get(name), current.get(name)];
    const values = sides.map((side) => side && valueOf(side, name));
    const texts = sides.map((side, at) => side && relocated(side.scope, repr(values[at] ?? null)));
    if (sides.some((side, at) => side && values[at] === undefined) || texts[0] === texts[1]) return [];
    const secrets = Secrets.union(sides.flatMap((side) => (side ? secretsBehind(side.scope, (templar) => templar.variable(name)) : [])));
    const isHidden = [before, after].some((plan) => namesReadUnderNoLog(plan).has(name));
    const [was, is] = values.map((value) => (value === undefined ? undefined : isHidden ? SECRET_MARK : toJs(maskedValue(value, secrets))));
    return [
      { kind: 'variable', name, location: (sides[1] ?? sides[0])?.binding.definition.location, isGone: !sides[1], before: was, after: is },
    ];
  });
}
