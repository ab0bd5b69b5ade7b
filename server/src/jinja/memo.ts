import { Float } from '../base/scalars';
import { TextCache } from './cache';
import { Template } from './template';
import type { Dict, Value } from './values';

/** A variable as it was found. */
export interface Read {
  readonly name: string;
  readonly raw: Value | undefined;
}

export type Dependency = Read | Result;

/** A result with more dependencies is not copied into the results that use it, so that it is checked once for all of them. */
const INLINE_LIMIT = 24;
const RESULTS_KEPT = 10;
const SCALARS_KEPT = 64;
const TEXT_KEPT = 60_000;

/** What a raw value expands to, and what that rests on. */
export class Result {
  value: Value = null;
  /** It rests on more than variables, such as files. */
  volatile = false;
  /** It holds for as long as its dependencies do. */
  isLasting = false;
  /** Texts that are not to be parsed back into data (up to 2.18). */
  texts: Set<string> | undefined;
  /** In the order of evaluation: a check that stops at the first difference reads only what evaluating would. */
  dependencies: Dependency[] = [];
  /** The number of the last Resolver that checked it, and what that found. */
  checkedBy = -1;
  held = false;
  private flat = false;

  use(dependency: Dependency): void {
    const { dependencies } = this;
    if (dependencies.length === 0 || dependencies[dependencies.length - 1] !== dependency) dependencies.push(dependency);
  }

  /** Lists each dependency once, so that a check is quicker. Most results are never used again, and are spared this. */
  flatten(): readonly Dependency[] {
    const uses = this.dependencies;
    if (this.flat || (uses.length === 1 && !(uses[0] instanceof Result))) return uses;
    const unique = new Map<unknown, Dependency>();
    for (const use of uses) {
      const parts = use instanceof Result ? use.flatten() : undefined;
      for (const part of parts && parts.length <= INLINE_LIMIT ? parts : [use]) unique.set(part instanceof Result ? part : part.name, part);
    }
    this.flat = true;
    return (this.dependencies = [...unique.values()]);
  }
}

export function sameRaw(a: Value | undefined, b: Value | undefined): boolean {
  return a === b || (a instanceof Float && b instanceof Float && Object.is(a.value, b.value));
}

/** The variable that a text reads next, and by its value what follows. */
interface Fork {
  readonly name: string;
  readonly next: Map<Value | undefined, Fork | Result>;
}

/** The results of one text that are scalars made from scalars. They name no place, so they serve wherever it is written, and after an edit. */
interface ScalarResults {
  root: Fork | Result | undefined;
  count: number;
}

/** What a large map was last expanded to, and by position the lists in it. */
export interface Expansion {
  value: Dict | undefined;
  readonly lists: (Result | undefined)[];
}

interface Entry {
  readonly memo: Memo;
  readonly scalars: ScalarResults | undefined;
  /** The most recently used comes first. */
  results: Result[];
  /** Since the last hit. */
  misses: number;
  last: Expansion | undefined;
}

/** A Templar's view of its variables. */
export interface Reader {
  read(name: string): Read;
  stillHolds(result: Result): boolean;
}

const isScalar = (value: Value | undefined): boolean => typeof value !== 'object' || value === null;
const isScalarRead = (dependency: Dependency): dependency is Read => !(dependency instanceof Result) && isScalar(dependency.raw);

/** False if the result is not of that kind, or there is no room. */
function addScalar(scalars: ScalarResults, result: Result): boolean {
  const reads = scalars.count < SCALARS_KEPT && isScalar(result.value) ? result.flatten() : undefined;
  if (!reads?.every(isScalarRead)) return false;
  const from = (at: number): Fork | Result => {
    const read = reads[at];
    return read ? { name: read.name, next: new Map([[read.raw, from(at + 1)]]) } : result;
  };
  let [node, depth] = [scalars.root, 0];
  scalars.root ??= from(0);
  while (node) {
    const read = reads[depth++];
    if (node instanceof Result || node.name !== read?.name) return false;
    const { next } = node;
    node = next.get(read.raw);
    if (!node) next.set(read.raw, from(depth));
  }
  scalars.count++;
  return true;
}

/** Results shared by the Templars of all hosts and tasks, for one dialect. They go when their raw value does. */
export class Memo {
  private readonly entries = new WeakMap<object, Entry>();
  private readonly byText = new TextCache<ScalarResults>(() => ({ root: undefined, count: 0 }), TEXT_KEPT);

  private entryOf(raw: object): Entry {
    const isTemplate = raw instanceof Template;
    // Templates are many, and a WeakMap of them all slows every lookup and collection. So the first memo keeps its entry in them.
    let entry = isTemplate ? (raw.remembered as Entry | undefined) : undefined;
    if (entry?.memo === this) return entry;
    const isFree = isTemplate && !entry;
    entry = isFree ? undefined : this.entries.get(raw);
    if (entry) return entry;
    entry = { memo: this, scalars: isTemplate ? this.byText.get(raw.source) : undefined, results: [], misses: 0, last: undefined };
    if (isFree) raw.remembered = entry;
    else this.entries.set(raw, entry);
    return entry;
  }

  lastExpansionOf(raw: Dict): Expansion {
    return (this.entryOf(raw).last ??= { value: undefined, lists: new Array<undefined>(raw.size) });
  }

  find(raw: object, reader: Reader): Result | undefined {
    const entry = this.entryOf(raw);
    let node = entry.scalars?.root;
    while (node && !(node instanceof Result)) node = node.next.get(reader.read(node.name).raw);
    if (node) return node;
    const { results } = entry;
    for (let at = 0; at < results.length; at++) {
      const result = results[at];
      if (!result || !reader.stillHolds(result)) continue;
      entry.misses = 0;
      result.flatten();
      for (let to = at; to > 0; to--) results[to] = results[to - 1] ?? result;
      return (results[0] = result);
    }
    return undefined;
  }

  add(raw: object, result: Result): void {
    const entry = this.entryOf(raw);
    if (entry.scalars && addScalar(entry.scalars, result)) return;
    // A value that differs for every loop item would only pay for checking older results.
    if (++entry.misses > RESULTS_KEPT) entry.results = [result];
    else if (entry.results.unshift(result) > RESULTS_KEPT) entry.results.pop();
  }
}
