import { joined } from '../../base/lists';
import { toBoolean } from '../../jinja/python';
import type { Value } from '../../jinja/values';
import { namesUnderNoLog } from '../../model/written-secrets';
import { expandQuietly } from './evaluation';
import { namesBehindValue } from './reads';
import type { Scope } from './scope';

// Vaulted values are never known in the first place. These are the others that must not be shown or exported.

const secretNames = ({ hostScope }: Scope): readonly string[] => joined(hostScope.setFacts.secrets, hostScope.includedVars.secrets);

/** The variables whose values a `no_log` task has set, or may have. */
export function hiddenNames(scope: Scope): string[] {
  return secretNames(scope).filter((name) => scope.bindings(name).some(({ definition }) => definition.secret));
}

/** Whether the task that a scope belongs to has `no_log`, or may have. */
export function isNoLog(scope: Scope): boolean {
  const raw = scope.task?.noLog ?? scope.frame.noLog;
  return raw !== undefined && toBoolean(expandQuietly(scope, raw) ?? true) !== false;
}

/** Whether a variable's value must stay hidden here: the task has `no_log`, or one that has it set the variable or something that it is made from. */
export function isSecret(scope: Scope, variable: string): boolean {
  const binding = scope.binding(variable);
  if (!binding || binding.level === 'fact' || binding.level === 'magic' || !mayHoldSecrets(scope)) return false;
  if (isNoLog(scope) || binding.definition.secret) return true;
  const { loop } = scope.task ?? {};
  const raw = binding.level === 'loop' && loop ? loop.value : binding.definition.value;
  return readsSecret(scope, raw);
}

/** Whether some `no_log` task of the role, or of the file, is given a variable. Its author then takes it for a secret. */
export function isGivenToNoLog({ frame, task, hostScope }: Scope, variable: string): boolean {
  const { project } = hostScope.context.setup;
  return (frame.roles[0]?.files('tasks') ?? (task ? [task.node.file.path] : [])).some((path) => {
    const document = project.load(path);
    return document !== undefined && namesUnderNoLog(document).has(variable);
  });
}

/** Whether templating a value reads what a `no_log` task has set. */
export function readsSecret(scope: Scope, raw: Value): boolean {
  const secrets = secretNames(scope);
  if (secrets.length === 0) return false;
  const names = namesBehindValue(scope, raw);
  return secrets.some((name) => names.has(name) && scope.binding(name)?.definition.secret);
}

/** A quick test: if it is false, no variable of the scope is secret. */
export function mayHoldSecrets(scope: Scope): boolean {
  return secretNames(scope).length > 0 || isNoLog(scope);
}
