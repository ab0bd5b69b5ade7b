import { Unknown } from '../jinja/unknown';
import type { Value } from '../jinja/values';
import { EVERY_NAME, recordReads, type Scope } from './scope';

/** Variables with the values that lead to an outcome. Where a value was another, the way goes on in `forks`, by position and value. */
interface Path {
  readonly names: readonly string[];
  readonly values: readonly (Value | undefined)[];
  readonly outcome: unknown;
  forks: (Map<Value | undefined, Path> | undefined)[] | undefined;
  /** The positions of the names that can differ, as known when there were `changingCount` such names. */
  open: readonly number[];
  changingCount: number;
}

const MAX_FORKS = 256;
const ALWAYS_ASKED = 6;

/**
 * What conditions, loops and arguments came to, by the values that they really read. Most read no fact, so the work for the first host
 * serves all the others. Files are taken not to change, so it holds for one revision of the workspace.
 */
export class Outcomes {
  private readonly byRole = new Map<unknown, Map<object, Path>>();
  /** Every name seen in a table that may differ between scopes. Any other is a role's plain default or var, and need not be asked again. */
  private readonly changing = new Set<string>();
  private readonly notedSizes = new Map<object, number>();

  of<T>(key: object, scope: Scope, compute: () => T): T {
    // Lookups search from the role and the playbook, and whether a name is an input depends on the role.
    const place = scope.frame.role ?? scope.frame.play;
    let trees = this.byRole.get(place);
    if (!trees) this.byRole.set(place, (trees = new Map<object, Path>()));
    let fork: Map<Value | undefined, Path> | undefined;
    let answer: Value | undefined;
    let asked: (readonly string[])[] | undefined;
    for (let path = trees.get(key); path; path = fork.get(answer)) {
      const { names, values } = path;
      let at = -1;
      for (const position of this.openIn(path, scope)) {
        answer = scope.find(names[position] ?? '');
        if (answer === values[position]) continue;
        at = position;
        break;
      }
      if (at < 0) return path.outcome as T;
      fork = (path.forks ??= [])[at] ??= new Map();
      (asked ??= []).push(names.slice(0, at + 1));
    }
    const reads = new Map<string, Value | undefined>();
    const outcome = recordReads(reads, compute);
    if (reads.has(EVERY_NAME) || (fork?.size ?? 0) >= MAX_FORKS) return outcome;
    for (const names of asked ?? []) for (const name of names) reads.delete(name);
    const names = [...reads.keys()];
    if (names.length > ALWAYS_ASKED) this.noteChanging(scope);
    const path = {
      names,
      values: [...reads.values()],
      outcome,
      forks: undefined,
      open: names.map((_, position) => position),
      changingCount: -1,
    };
    if (fork) fork.set(answer, path);
    else trees.set(key, path);
    return outcome;
  }

  private openIn(path: Path, scope: Scope): readonly number[] {
    if (path.names.length <= ALWAYS_ASKED) return path.open;
    this.noteChanging(scope);
    if (path.changingCount !== this.changing.size) {
      const mayDiffer = (name: string, position: number): boolean =>
        this.changing.has(name) || name.startsWith('ansible_') || !isPlain(path.values[position]);
      path.open = path.names.flatMap((name, position) => (mayDiffer(name, position) ? [position] : []));
      path.changingCount = this.changing.size;
    }
    return path.open;
  }

  private noteChanging(scope: Scope): void {
    const { setFacts, includedVars } = scope.standing;
    for (const table of [...scope.changingTables(), ...setFacts.tables, ...includedVars.tables]) {
      if (table.size === 0 || this.notedSizes.get(table) === table.size) continue;
      this.notedSizes.set(table, table.size);
      for (const name of table.keys()) this.changing.add(name);
    }
  }
}

/** A name that no table holds is undefined or unknown, depending on the host and on what could not be followed. */
function isPlain(value: Value | undefined): boolean {
  return value !== undefined && !(value instanceof Unknown);
}
