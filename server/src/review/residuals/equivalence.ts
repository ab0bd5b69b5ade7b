import { cached } from '../../base/cache';
import type { Reference, Residual } from './residual';

/** One of the two versions that are compared. */
export interface Version {
  /** Whether the name means something there. */
  has(name: string): boolean;
  /** Takes out what differs only because of where the version lies on disk. */
  relocated(text: string): string;
}

/** Where two residuals part: in the definition of a variable, or else in themselves. */
export interface Divergence {
  readonly variable: string | undefined;
  readonly before: Residual;
  readonly after: Residual;
}

const [UNDEFINED, SET_AT_RUN_TIME] = [['undefined'], ['what the run sets']];

const definitionOf = ({ kind, body }: Reference): Residual => body ?? (kind === 'input' ? UNDEFINED : SET_AT_RUN_TIME);

/** Compares the residuals of two versions. A variable that has only been renamed is the same. */
export class Equivalence {
  private readonly compared = new Map<Residual, Map<Residual, readonly Divergence[]>>();

  constructor(
    private readonly before: Version,
    private readonly after: Version,
    /** The new name of each variable that was found to be renamed. It grows. */
    private readonly renames: Map<string, string>,
  ) {}

  /** A name was renamed if the old one is gone and the new one is new. */
  isSameName(old: string, current: string): boolean {
    return old === current || (!this.after.has(old) && !this.before.has(current));
  }

  isSameText(old: string, current: string): boolean {
    return old === current || this.before.relocated(old) === this.after.relocated(current);
  }

  private isSamePiece(old: string | Reference, current: string | Reference | undefined): boolean {
    if (typeof old === 'string' || typeof current !== 'object')
      return typeof old === 'string' && typeof current === 'string' && this.isSameText(old, current);
    if (old.name === current.name) return true;
    // An input has no definition that could have been renamed with it: its users would have to follow.
    if (old.kind === 'input' || current.kind === 'input' || !this.isSameName(old.name, current.name)) return false;
    return old.kind === 'local' || cached(this.renames, old.name, () => current.name) === current.name;
  }

  /** Empty if they are the same. */
  divergences(old: Residual, current: Residual): readonly Divergence[] {
    if (old === current) return [];
    return cached(
      cached(this.compared, old, () => new Map<Residual, readonly Divergence[]>()),
      current,
      () => {
        if (old.length !== current.length || !old.every((piece, at) => this.isSamePiece(piece, current[at])))
          return [{ variable: undefined, before: old, after: current }];
        const inner = old.flatMap((piece, at) => {
          const twin = current[at];
          if (typeof piece === 'string' || typeof twin !== 'object') return [];
          return this.divergences(definitionOf(piece), definitionOf(twin)).map((each) =>
            each.variable === undefined && twin.name ? { ...each, variable: twin.name } : each,
          );
        });
        return [...new Map(inner.map((each) => [each.variable ?? each.after, each])).values()];
      },
    );
  }

  /** For lists, whose items are compared in order. */
  divergencesOfAll(old: readonly Residual[], current: readonly Residual[]): readonly Divergence[] {
    if (old.length !== current.length) return [{ variable: undefined, before: old.flat(), after: current.flat() }];
    return old.flatMap((each, at) => this.divergences(each, current[at] ?? []));
  }
}
