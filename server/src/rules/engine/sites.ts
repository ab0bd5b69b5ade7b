import { cached } from '../../base/cache';
import { collect } from '../../base/lists';
import { untilSwept } from '../../base/sweep';
import type { ExpressionSite } from '../../model/expressions';
import { sitesIn, type CheckedFile } from './file-context';

/** Picks something from a site, by the site alone. */
type Search<T> = (site: ExpressionSite) => readonly T[];

const foundIn = untilSwept<object, Map<Search<unknown>, readonly unknown[]>>(() => new Map());

/** The Jinja of some files. */
export class Sites {
  constructor(private readonly files: readonly CheckedFile[]) {}

  get all(): ExpressionSite[] {
    return collect(this.files, sitesIn);
  }

  /** Each file is searched once, however many checks and edits of other files follow. So `search` must not be made anew for each call. */
  find<T>(search: Search<T>): T[] {
    return collect(
      this.files,
      (each) => cached(foundIn(each.document ?? each.file), search, () => collect(sitesIn(each), search)) as readonly T[],
    );
  }
}
