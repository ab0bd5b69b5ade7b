import { KeyedCache, perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import { nameStatus, type NameKind, type NameStatus } from '../../catalog/names/lookup';
import { toBoolean } from '../../jinja/python';
import type { Dict, Value } from '../../jinja/values';
import { FREE_FORM } from '../../model/task-action';
import { packageStatusOn, statusByVersion } from '../../package-index/lookup';
import { COMMAND_MODULES, mayAct, type Run, type Step } from '../../plan/query/steps';
import type { RuleContext, Visit } from '../engine/context';
import { plainCommands } from '../hosts/commands';

/** A name that a task needs the host to have. */
export interface Need {
  readonly name: string;
  /** The text that holds the name, if that is longer: a package with its version, a path below a folder. */
  readonly written?: string | undefined;
  /** The part of the task that it comes through. */
  readonly through: Location;
}

export interface Use extends Visit, Need {
  readonly kind: NameKind;
  readonly status: NameStatus;
}

const MAX_REMEMBERED = 100_000;
const statuses = new KeyedCache<NameStatus>(MAX_REMEMBERED);

/** What the tables say, remembered: every keystroke asks about the same names. */
export function statusOf(kind: NameKind, name: string, host: Host): NameStatus {
  return statuses.get([kind, host.like, name], () => nameStatus(kind, name, host));
}

/** Whether the module gets to work on this very host. */
export function actsHere({ run }: Visit): boolean {
  return (
    mayAct(run) &&
    run.delegate === undefined &&
    !run.fault &&
    !(run.obstacle && /^(ostree|no-manager|wrong-manager|no-systemd)$/.test(run.obstacle.kind))
  );
}

export const actingVisits = perObject(({ visits }: RuleContext) => visits.filter(actsHere));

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

export type NeedsOf = (visit: Visit) => readonly Need[];

/** The uses of a kind of name on every host. */
export function usesOf(context: RuleContext, kind: NameKind, needsOf: NeedsOf): Use[] {
  const uses: Use[] = [];
  for (const visit of actingVisits(context)) {
    const { plan, step, run } = visit;
    const needs = needsOf(visit);
    if (needs.length === 0) continue;
    const ofPackage = kind === 'package' ? packageStatusOn(context.project, plan.host) : undefined;
    for (const { name, written, through } of needs) {
      const listed = ofPackage?.(name) ?? statusOf(kind, name, plan.host);
      const status = (listed.status === 'unknown' && !ofPackage && statusByVersion(context.project, plan.host, kind, name)) || listed;
      uses.push({ plan, step, run, name, written, through, kind, status });
    }
  }
  return uses;
}

/** The texts in a list, or in a text with commas. */
export function wordsIn(value: Value | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(wordsIn);
  return typeof value === 'string'
    ? value
        .split(',')
        .map((word) => word.trim())
        .filter(Boolean)
    : [];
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
  return placeOfArgument(step, 'name', 'pkg', 'package', FREE_FORM, 'cmd', 'argv');
}

/** The names in the first of some arguments that is given. */
export function needsIn({ step, run }: Visit, ...keys: readonly string[]): Need[] {
  const key = keys.find((each) => run.args?.has(each));
  return key === undefined ? [] : wordsIn(run.args?.get(key)).map((name) => ({ name, through: placeOfArgument(step, key) }));
}

/** The commands that a `command`, `shell` or `raw` task certainly runs. */
export function commandsOf({ step, run }: Visit): string[][] {
  return COMMAND_MODULES.has(step.module) ? plainCommands(step, run) : [];
}

/** The names that `pick` finds in a task's commands. The program comes without its folder. */
export function needsInCommands(visit: Visit, pick: (program: string, words: readonly string[]) => readonly string[]): Need[] {
  return commandsOf(visit)
    .flatMap(([program = '', ...words]) => pick(program.slice(program.lastIndexOf('/') + 1), words))
    .map((name) => ({ name, through: placeOfArgument(visit.step, FREE_FORM, 'cmd', 'argv') }));
}

/** The values of an option, written as `--option=a,b` or `--option a,b`. */
export function optionValues(words: readonly string[], option: RegExp): string[] {
  return words.flatMap((word, index) => {
    const [flag = '', value = words[index + 1]] = word.split('=');
    return option.test(flag) ? wordsIn(value) : [];
  });
}
