import { KeyedCache } from '../../base/cache';
import { baseName } from '../../base/paths';
import { placeIn, type Location } from '../../base/source';
import type { Host } from '../../catalog/hosts';
import { nameStatus, type NameKind, type NameStatus } from '../../catalog/names/lookup';
import { packageStatusOn, statusByVersion } from '../../package-index/lookup';
import type { RuleContext, Visit } from '../engine/rule';
import { actingVisits, placeOfArgument, SCRIPT_KEYS, wordsIn } from '../visits/arguments';
import { plainCommands } from '../visits/commands';
import type { WrittenLine } from '../visits/lines';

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

export type NeedsOf = (visit: Visit) => readonly Need[];

/** The uses of a kind of name on every host. */
export function usesOf(context: RuleContext, kind: NameKind, needsOf: NeedsOf, visits: readonly Visit[] = actingVisits(context)): Use[] {
  const uses: Use[] = [];
  for (const visit of visits) {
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

/** The names in the first of some arguments that is given. */
export function needsIn({ step, run }: Visit, ...keys: readonly string[]): Need[] {
  const key = keys.find((each) => run.args?.has(each));
  return key === undefined ? [] : wordsIn(run.args?.get(key)).map((name) => ({ name, through: placeOfArgument(step, key) }));
}

/** The names that `pick` finds in a task's commands. The program comes without its folder. */
export function needsInCommands(visit: Visit, pick: (program: string, words: readonly string[]) => readonly string[]): Need[] {
  return plainCommands(visit)
    .flatMap(([program = '', ...words]) => pick(baseName(program), words))
    .map((name) => ({ name, through: placeOfArgument(visit.step, ...SCRIPT_KEYS) }));
}

/** A name in a line of a file that a task writes, if there is one. */
export function needInLine({ place }: WrittenLine, name: string | undefined): Need[] {
  return name === undefined ? [] : [{ name, through: placeIn(place, name) ?? place }];
}
