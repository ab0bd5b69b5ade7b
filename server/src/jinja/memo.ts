import { Float } from '../base/scalars';
import type { Value } from './values';

/** A variable as it was found. */
export interface Read {
  readonly name: string;
  readonly raw: Value | undefined;
}

export type Dependency = Read | Result;

/** A result with more dependencies is not copied into the results that use it, so that it is checked once for all of them. */
const INLINE_LIMIT = 24;
const RESULTS_KEPT = 10;

/** What a raw value expands to, and what that rests on. */
export class Result {
  value: Value = null;
  /** It rests on more than variables, such as files. */
  volatile = false;
  /** Texts that are not to be parsed back into data (up to 2.18). */
  texts: Set<string> | undefined;
  private uses: Dependency[] = [];
  private flat = false;

  use(dependency: Dependency): void {
    if (this.uses.at(-1) !== dependency) this.uses.push(dependency);
  }

  /** Each once, in the order of evaluation: a check that stops at the first difference reads only what evaluating would. */
  get dependencies(): readonly Dependency[] {
    if (this.flat) return this.uses;
    const unique = new Map<unknown, Dependency>();
    for (const use of this.uses) {
      const parts = use instanceof Result && use.dependencies.length <= INLINE_LIMIT ? use.dependencies : [use];
      for (const part of parts) unique.set(part instanceof Result ? part : part.name, part);
    }
    this.flat = true;
    return (this.uses = [...unique.values()]);
  }
}

export function sameRaw(a: Value | undefined, b: Value | undefined): boolean {
  return a === b || (a instanceof Float && b instanceof Float && Object.is(a.value, b.value));
}

/** Results shared by the Templars of all hosts and tasks, for one dialect. They go when their raw value does. */
export class Memo {
  /** The most recently used result comes first. `misses` counts those since the last hit. */
  private readonly entries = new WeakMap<object, { readonly results: Result[]; misses: number }>();

  find(raw: object, holds: (result: Result) => boolean): Result | undefined {
    const entry = this.entries.get(raw);
    if (!entry) return undefined;
    const { results } = entry;
    for (let at = 0; at < results.length; at++) {
      const result = results[at];
      if (!result || !holds(result)) continue;
      entry.misses = 0;
      for (let to = at; to > 0; to--) results[to] = results[to - 1] ?? result;
      return (results[0] = result);
    }
    return undefined;
  }

  add(raw: object, result: Result): void {
    const entry = this.entries.get(raw);
    if (!entry) return void this.entries.set(raw, { results: [result], misses: 0 });
    entry.results.unshift(result);
    // A value that differs for every loop item would only pay for checking older results.
    entry.results.splice(++entry.misses > RESULTS_KEPT ? 1 : RESULTS_KEPT);
  }
}
