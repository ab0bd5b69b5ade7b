import { perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import { str, toBoolean } from '../../jinja/python';
import { Dict, type Value } from '../../jinja/values';
import { FREE_FORM } from '../../model/task-action';
import type { Task } from '../../model/tasks';
import { expandQuietly, type Scope } from '../../plan/query/scope';
import { mayAct, type Run, type Step } from '../../plan/query/steps';
import type { RuleContext, Visit } from '../engine/rule';

// What a task is given on one host.

const STOPS_THE_MODULE = new Set(['ostree', 'no-manager', 'wrong-manager', 'no-systemd']);

/** Whether the module gets to work on this very host. */
export function actsHere({ run }: Visit): boolean {
  return mayAct(run) && run.delegate === undefined && !run.fault && !(run.obstacle && STOPS_THE_MODULE.has(run.obstacle.kind));
}

export const actingVisits = perObject(({ visits }: RuleContext) => visits.filter(actsHere));

export const actingVisitsTo = (context: RuleContext, ...modules: readonly string[]): Visit[] =>
  context.visitsTo(...modules).filter(actsHere);

/** The visits on which a package manager gets to work. */
export const packageVisits = perObject((context: RuleContext) => actingVisits(context).filter(({ run }) => run.packages));

/** The modules that write or edit the text of a file. */
export const WRITERS = ['template', 'copy', 'lineinfile', 'blockinfile', 'replace', 'ini_file'];

/** The modules that need nothing of the host. */
export const ON_THE_CONTROLLER = /^(set_fact|debug|assert|fail|meta|include_vars|add_host|group_by|pause)$/;

/** The arguments that name the path which a module acts on, and those that give a script. */
export const PATH_KEYS = ['path', 'dest', 'destfile', 'name'];
export const SCRIPT_KEYS = [FREE_FORM, 'cmd', 'argv'];

/** For what follows from a task's module and arguments alone, which most hosts share. */
export function byArguments<T>(compute: (visit: Visit) => T): (visit: Visit) => T {
  const known = new Map<Dict | undefined, { step: Step; value: T }>();
  return (visit) => {
    const { step, run } = visit;
    const last = known.get(run.args);
    if (last?.step.task === step.task && last.step.module === step.module) return last.value;
    const value = compute(visit);
    known.set(run.args, { step, value });
    return value;
  };
}

/** The texts in a list, or in a text with commas. */
export function wordsIn(value: Value | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(wordsIn);
  return typeof value === 'string' ? (value.match(/[^,\s]([^,]*[^,\s])?/g) ?? []) : [];
}

/** The first of some arguments that is a known text. */
export function textArgument({ args }: Run, ...keys: readonly string[]): string | undefined {
  return keys.map((key) => args?.get(key)).find((value) => typeof value === 'string');
}

export function isRemoval({ run }: Pick<Visit, 'run'>): boolean {
  const state = run.args?.get('state');
  return state === 'absent' || state === 'removed' || state === 'disabled';
}

/** Whether an option is on, or may be. */
export function mayBeOn({ args }: Run, key: string): boolean {
  const value = args?.get(key);
  return value !== undefined && value !== null && toBoolean(value) !== false;
}

export function placeOfArgument({ task }: Step, ...keys: readonly string[]): Location {
  return keys.map((key) => task.arguments.get(key)).find(Boolean)?.location ?? task.moduleLocation;
}

export function placeOfPackages(step: Step): Location {
  return placeOfArgument(step, 'name', 'pkg', 'package', ...SCRIPT_KEYS);
}

export const placeOfRegister = ({ node }: Task): Location => node.get('register') ?? node;

/** The module as a message names it: as it is written, without its collection. */
export function moduleTitle({ task, module }: Step): string {
  return task.module.includes('{{') ? module : task.module.replace(/.*\./, '');
}

/** The Python that the project names for a host's modules, or `auto`. */
export function chosenPython(scope: Scope): Value | undefined {
  const binding = scope.binding('ansible_python_interpreter');
  return binding && binding.level !== 'fact' && binding.level !== 'magic' ? expandQuietly(scope, binding.definition.value) : 'auto';
}

/** Whether an `environment` sets a variable whose name matches, or may. */
export function maySetEnvironment(scope: Scope, environment: Value | undefined, name: RegExp): boolean {
  const sets = (value: Value | undefined): boolean => {
    if (Array.isArray(value)) return value.some(sets);
    return value instanceof Dict ? value.keys().some((key) => name.test(str(key))) : value !== null;
  };
  return sets(expandQuietly(scope, environment ?? null));
}
