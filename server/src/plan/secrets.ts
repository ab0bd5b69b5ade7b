import { toBoolean } from '../jinja/python';
import { hasTemplates } from '../model/values';
import { expandQuietly } from './evaluation';
import { namesReadBy } from './reads';
import type { Scope } from './scope';

// Vaulted values are never known in the first place. These are the others that must not be shown or exported.

/** Whether the task that a scope belongs to has `no_log`, or may have. */
export function isNoLog(scope: Scope): boolean {
  const raw = scope.task?.noLog ?? scope.frame.noLog;
  return raw !== undefined && toBoolean(expandQuietly(scope, raw) ?? true) !== false;
}

/** Whether a variable's value must stay hidden here: the task has `no_log`, or one that has it set the variable. Facts are never secret. */
export function isSecret(scope: Scope, variable: string): boolean {
  const [binding] = scope.bindings(variable);
  if (!binding || binding.level === 'fact' || binding.level === 'magic') return false;
  return isNoLog(scope) || binding.definition.secret === true;
}

/** Like `isSecret`, and also for a variable whose value is made from a secret one. */
export function holdsSecret(scope: Scope, variable: string): boolean {
  if (isSecret(scope, variable)) return true;
  const loop = scope.task?.loop;
  const raw = (variable === loop?.variable ? loop.value : scope.find(variable)) ?? null;
  return hasTemplates(raw) && [...namesReadBy(scope, (templar) => templar.expand(raw))].some((name) => isSecret(scope, name));
}

/** A quick test: if it is false, no variable of the scope is secret. */
export function mayHoldSecrets(scope: Scope): boolean {
  return scope.standing.setFacts.hasSecrets || scope.standing.includedVars.hasSecrets || isNoLog(scope);
}
