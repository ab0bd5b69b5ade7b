import { perObject } from '../../base/cache';
import { TemplateError } from '../../jinja/errors';
import { isLookupFunction } from '../../jinja/globals';
import { outcomeOf } from '../../jinja/join';
import { parseTemplate } from '../../jinja/parser';
import { findDeep } from '../../jinja/python';
import { Template } from '../../jinja/template';
import { Unknown } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { freeNames } from '../../jinja/walk';
import type { Setup } from '../setup/setup';
import { sharedOutcome } from './outcomes';
import type { Scope } from './scope';

// Up to 2.18, Ansible marks the text that comes from a host or a lookup as unsafe, and all that a template makes beside it.
// Since CVE-2023-5764 it refuses to evaluate such text as a condition. What is only perhaps unsafe counts as safe here.

const MAX_DEPTH = 8;

/** By minor version, the first patch release that refuses. Source: ansible-core's changelogs. */
const FIRST_PATCH: Readonly<Record<number, number>> = { 14: 12, 15: 7, 16: 1 };

/** Whether the project pins, or the user names, a release that still takes such a condition. */
function predatesRefusal({ ansible: { older, patch = Infinity }, semantics }: Setup): boolean {
  return older !== undefined || patch < (FIRST_PATCH[semantics.minor] ?? 0);
}

const isText = (value: Value): boolean => typeof value === 'string' || (value instanceof Unknown && value.traits.type === 'str');

function holdsText(value: Value): boolean {
  return isText(value) || (Array.isArray(value) ? value : value instanceof Dict ? value.values() : []).some(holdsText);
}

function expanded(scope: Scope, raw: Value): Value {
  const value = outcomeOf(() => scope.templar().expand(raw));
  return value instanceof TemplateError ? null : value;
}

/** The first name that makes a value's templates unsafe: a variable, or the function that runs a lookup. */
function unsafeNameIn(scope: Scope, raw: Value, depth: number): string | undefined {
  const isUnsafe = (name: string): boolean => (scope.binding(name) ? isUnsafeVariable(scope, name, depth + 1) : isLookupFunction(name));
  const names = (template: Template): string[] => freeNames(parseTemplate(template.source)).map(({ name }) => name);
  return depth > MAX_DEPTH ? undefined : findDeep(raw, (part) => (part instanceof Template ? names(part).find(isUnsafe) : undefined));
}

function isUnsafeVariable(scope: Scope, name: string, depth: number): boolean {
  const binding = scope.binding(name);
  if (!binding || binding.doubt) return false;
  const { level, definition, setter = scope } = binding;
  const { task } = setter;
  if (task?.register === name) return definition.value instanceof Dict;
  if (!holdsText(expanded(scope, definition.value))) return false;
  if (level === 'fact') return name.startsWith('ansible_');
  const loop = level === 'loop' && task?.loop?.variable === name ? task.loop : undefined;
  if (loop?.lookup) return true;
  // Items and facts are stored once they are expanded.
  const raw = loop ? loop.value : level === 'set_fact' ? task?.args.get(name) : definition.value;
  return unsafeNameIn(setter, raw ?? null, depth) !== undefined;
}

const textKey = perObject<Template, object>(() => ({}));

function givesText(scope: Scope, condition: Template): boolean {
  return sharedOutcome(textKey(condition), scope, () => {
    const value = expanded(scope, condition);
    return isText(value) && value !== '';
  });
}

/** The error of a condition whose braces put unsafe text into it. Braces that give a boolean do no harm. */
export function unsafeCondition(scope: Scope, condition: Template): TemplateError | undefined {
  const { source } = condition;
  const { setup } = scope.hostScope.context;
  const { dialect, version } = setup.semantics;
  if (dialect.native || predatesRefusal(setup) || !source.includes('{{') || !givesText(scope, condition)) return undefined;
  const name = unsafeNameIn(scope, condition, 0);
  if (name === undefined) return undefined;
  const what = isLookupFunction(name) ? 'a lookup' : `\`${name}\``;
  return new TemplateError(
    'other',
    `ansible-core ${version} does not trust the text of ${what}, and refuses a condition that braces put it into`,
    { cause: 'unsafe-condition', template: condition, span: { start: 0, end: source.length } },
  );
}
