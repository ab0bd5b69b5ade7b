import { Unknown, type Cause } from '../jinja/unknown';
import type { Value } from '../jinja/values';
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
  forks: (Map<Value | undefined, Path> | undefined)[] | undefined;
  /** The positions of the names that can differ, as known at one `version` of those. */
  open: readonly number[];
  version: number;
}

type Trees = Map<object, Path>;

const MAX_FORKS = 256;

/**
 * What conditions, loops and arguments came to, by the values that they really read. Most read no fact, so the work for the first host
 * serves all the others. Files are taken not to change, so it holds for one revision of the workspace.
 */
export class Outcomes {
  private readonly byPlay = new Map<unknown, Map<unknown, Trees>>();
  private last: { readonly play: unknown; readonly role: unknown; readonly trees: Trees } | undefined;

  constructor(private readonly changing: Changing) {}

  /** Lookups search from the role and the playbook, and those two give a name its value unless it is among the changing ones. */
  private treesAt({ frame: { role }, standing: { playDefinition: play } }: Scope): Trees {
    const { last } = this;
    if (last && last.role === role && last.play === play) return last.trees;
    let byRole = this.byPlay.get(play);
    if (!byRole) this.byPlay.set(play, (byRole = new Map<unknown, Trees>()));
    let trees = byRole.get(role);
    if (!trees) byRole.set(role, (trees = new Map<object, Path>()));
    this.last = { play, role, trees };
    return trees;
  }

  of<T>(key: object, scope: Scope, compute: () => T): T {
    const trees = this.treesAt(scope);
    this.changing.note(scope);
    let fork: Map<Value | undefined, Path> | undefined;
    let answer: Value | undefined;
    let passed: { path: Path; at: number }[] | undefined;
    for (let path = trees.get(key); path; path = fork.get(answer)) {
      const { names, values } = path;
      const open = this.toAsk(path, scope);
      let at = -1;
      for (let index = 0; at < 0 && index < open.length; index++) {
        const position = open[index] ?? 0;
        answer = scope.find(names[position] ?? '');
        if (answer !== values[position]) at = position;
      }
      if (at < 0) return path.outcome as T;
      fork = (path.forks ??= [])[at] ??= new Map();
      (passed ??= []).push({ path, at });
    }
    const reads = new Map<string, Value | undefined>();
    const outcome = recordReads(reads, compute);
    if (reads.has(EVERY_NAME) || (fork?.size ?? 0) >= MAX_FORKS) return outcome;
    for (const { path, at } of passed ?? []) for (let position = 0; position <= at; position++) reads.delete(path.names[position] ?? '');
    const values = [...reads.values()];
    const path: Path = {
      names: [...reads.keys()],
      values,
      outcome,
      readsUnbound: values.some((value) => value === undefined || value instanceof Unknown),
      uncertain: scope.standing.uncertain,
      forks: undefined,
      open: [],
      version: -1,
    };
    if (fork) fork.set(answer, path);
    else trees.set(key, path);
    return outcome;
  }

  private toAsk(path: Path, { standing }: Scope): readonly number[] {
    const { names } = path;
    // An outcome that is being made from this one must learn of every name.
    if (isRecording() || (path.readsUnbound && path.uncertain !== standing.uncertain && !isSameCause(path.uncertain, standing.uncertain)))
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

function isSameCause(a: Cause | undefined, b: Cause | undefined): boolean {
  return a?.text === b?.text && a?.kind === b?.kind && a?.variable === b?.variable;
}
