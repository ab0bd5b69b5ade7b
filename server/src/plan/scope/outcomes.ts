import { LIMITS } from '../../base/limits';
import { isSameCause, Unknown, type Cause } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { Changing } from './changing';
import { EVERY_NAME, isRecording, recordReads, type Scope } from './scope';

/** Variables with the values that lead to an outcome. Where a value was another, the way goes on in `forks`, by position and value. */
interface Path {
  readonly names: readonly string[];
  readonly values: readonly (Value | undefined)[];
  readonly outcome: unknown;
  /** Whether it may have read a name that nothing defines. Such a name is unknown after what could not be followed, as `uncertain` says. */
  readonly readsUnbound: boolean;
  readonly uncertain: Cause | undefined;
  forks: (Map<unknown, Path> | undefined)[] | undefined;
  /** The positions of the names that can differ, as known at one `version` of those. */
  open: readonly number[];
  version: number;
}

type Trees = Map<unknown, Path>;

/** Enough for each item of a loop, or every host would build a long list for itself. */
const MAX_FORKS = LIMITS.loopItems;

/**
 * What conditions, loops and arguments came to, by the values that they really read. Most read no fact, so the work for the first host
 * serves all the others. Files are taken not to change, so it holds for one revision of the workspace.
 */
export class Outcomes {
  private readonly byPlay = new Map<unknown, Map<unknown, Trees>>();
  private answer: Value | undefined;
  private last: { readonly play: unknown; readonly role: unknown; readonly trees: Trees } | undefined;

  constructor(private readonly changing: Changing) {}

  /** Lookups search from the role and the playbook, and those two give a name its value unless it is among the changing ones. */
  private treesAt({ frame: { role }, hostScope: { playDefinition: play } }: Scope): Trees {
    const { last } = this;
    if (last && last.role === role && last.play === play) return last.trees;
    let byRole = this.byPlay.get(play);
    if (!byRole) this.byPlay.set(play, (byRole = new Map<unknown, Trees>()));
    let trees = byRole.get(role);
    if (!trees) byRole.set(role, (trees = new Map<unknown, Path>()));
    this.last = { play, role, trees };
    return trees;
  }

  /** Undefined if no scope with these values has come this way yet. */
  known<T>(key: object, scope: Scope): { readonly outcome: T } | undefined {
    this.changing.note(scope);
    let path = this.treesAt(scope).get(key);
    while (path) {
      const at = this.firstDifference(path, scope);
      if (at < 0) return path as { outcome: T };
      path = path.forks?.[at]?.get(this.answer);
    }
    return undefined;
  }

  of<T>(key: object, scope: Scope, compute: () => T): T {
    const known = this.known<T>(key, scope);
    return known ? known.outcome : this.learn(key, scope, compute);
  }

  /** For what is not `known`. */
  learn<T>(key: object, scope: Scope, compute: () => T): T {
    const reads = new Map<string, Value | undefined>();
    const outcome = recordReads(reads, compute);
    if (reads.has(EVERY_NAME)) return outcome;
    let fork = this.treesAt(scope);
    let branch: unknown = key;
    for (let path = fork.get(branch); path; path = fork.get(branch)) {
      const at = this.firstDifference(path, scope);
      if (at < 0) return outcome;
      for (let position = 0; position <= at; position++) reads.delete(path.names[position] ?? '');
      branch = this.answer;
      fork = (path.forks ??= [])[at] ??= new Map();
      if (fork.size >= MAX_FORKS) return outcome;
    }
    const values = [...reads.values()];
    fork.set(branch, {
      names: [...reads.keys()],
      values,
      outcome,
      readsUnbound: values.some(mayBeUnbound),
      uncertain: scope.hostScope.uncertain,
      forks: undefined,
      open: [],
      version: -1,
    });
    return outcome;
  }

  /** The position of the first name that has another value in this scope, which is left in `answer`; or -1. */
  private firstDifference(path: Path, scope: Scope): number {
    const open = this.toAsk(path, scope);
    for (let index = 0; index < open.length; index++) {
      const position = open[index] ?? 0;
      this.answer = scope.find(path.names[position] ?? '');
      if (this.answer !== path.values[position]) return position;
    }
    return -1;
  }

  private toAsk(path: Path, { hostScope }: Scope): readonly number[] {
    const { names } = path;
    // An outcome that is being made from this one must learn of every name.
    if (isRecording() || (path.readsUnbound && path.uncertain !== hostScope.uncertain && !isSameCause(path.uncertain, hostScope.uncertain)))
      return names.map((_, position) => position);
    const { changing } = this;
    if (path.version !== changing.version) {
      const open: number[] = [];
      for (let position = 0; position < names.length; position++) if (changing.has(names[position] ?? '')) open.push(position);
      path.open = open;
      path.version = changing.version;
    }
    return path.open;
  }
}

/** Computed once for all the hosts that read the same values, unless the scope has no cache. */
export function sharedOutcome<T>(key: object, scope: Scope, compute: () => T): T {
  const { outcomes } = scope.hostScope;
  return outcomes ? outcomes.of(key, scope, compute) : compute();
}

const mayBeUnbound = (value: Value | undefined): boolean => value === undefined || value instanceof Unknown;
