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
const RESULTS_KEPT = 6;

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
  private readonly results = new WeakMap<object, Result[]>();

  find(raw: object, holds: (result: Result) => boolean): Result | undefined {
    const results = this.results.get(raw);
    const at = results?.findIndex(holds) ?? -1;
    if (!results || at < 0) return undefined;
    if (at > 0) results.unshift(...results.splice(at, 1));
    return results[0];
  }

  add(raw: object, result: Result): void {
    const results = this.results.get(raw);
    if (!results) this.results.set(raw, [result]);
    else if (results.unshift(result) > RESULTS_KEPT) results.pop();
  }
}
