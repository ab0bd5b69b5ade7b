import type { Row } from '../../../server/src/ide/panel/messages';

// Which rows of a matrix are shown, given the filters and what is folded.

/** In a plan with more rows than this, roles start folded. */
const MAX_UNFOLDED_ROWS = 150;

export interface Filters {
  readonly search: string;
  readonly onlyDifferences: boolean;
  readonly onlyProblems: boolean;
}

export interface ShownRow {
  readonly row: Row;
  /** Undefined for a row without children. */
  readonly expanded: boolean | undefined;
}

export const isHeading = ({ kind }: Row): boolean => kind !== 'task' && kind !== 'include' && kind !== 'package';
export const isFiltering = ({ search, onlyDifferences, onlyProblems }: Filters): boolean =>
  search.trim() !== '' || onlyDifferences || onlyProblems;
const hasProblem = (row: Row): boolean => row.mark !== undefined || row.marks !== undefined || (!isHeading(row) && row.cells.includes('f'));

/** Being skipped and not being reached come to the same for a host. */
const differs = ({ cells, stopped = '' }: Row): boolean => stopped.includes('-') || !/^(r+|f+|d+|[s-]+)$/.test(cells);

export function matchesSearch(search: string, ...texts: (string | undefined)[]): boolean {
  const text = texts.join(' ').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** The rows that pass, with the headings above them. The words of a search may be in a row or in the headings above it. */
export function filterRows(rows: readonly Row[], filters: Filters): readonly Row[] {
  if (!isFiltering(filters)) return rows;
  const kept: Row[] = [];
  const above: { row: Row; text: string; isKept: boolean }[] = [];
  for (const row of rows) {
    above.length = row.depth;
    const text = [above.at(-1)?.text, row.label, row.detail].join(' ');
    const isFound = matchesSearch(filters.search, text);
    above.push({ row, text, isKept: false });
    if (!isFound || (filters.onlyProblems && !hasProblem(row)) || (filters.onlyDifferences && (isHeading(row) || !differs(row)))) continue;
    for (const each of above) {
      if (!each.isKept) kept.push(each.row);
      each.isKept = true;
    }
  }
  return kept;
}

/** `toggled` are the rows whose folding the user has reversed. */
export function foldRows(rows: readonly Row[], toggled: ReadonlySet<string>, filtering: boolean): ShownRow[] {
  const foldsRoles = !filtering && rows.length > MAX_UNFOLDED_ROWS;
  const shown: ShownRow[] = [];
  let hiddenBelow = Infinity;
  rows.forEach((row, index) => {
    if (row.depth > hiddenBelow) return;
    const hasChildren = (rows[index + 1]?.depth ?? 0) > row.depth;
    const expanded = hasChildren ? (foldsRoles && row.kind === 'role') === toggled.has(toggleKey(row, filtering)) : undefined;
    hiddenBelow = expanded === false ? row.depth : Infinity;
    shown.push({ row, expanded });
  });
  return shown;
}

/** What a filter finds starts unfolded, so folding it is remembered apart. */
export const toggleKey = ({ key }: Row, filtering: boolean): string => (filtering ? `?${key}` : key);

/** The innermost row that is written at a line. */
export function rowAtLine(rows: readonly Row[], path: string, line: number): Row | undefined {
  let best: Row | undefined;
  for (const row of rows) {
    const { place } = row;
    if (place?.path === path && place.line <= line && line <= place.endLine && place.line > (best?.place?.line ?? 0)) best = row;
  }
  return best;
}

export function ancestorsOf(rows: readonly Row[], row: Row): Row[] {
  const ancestors: Row[] = [];
  for (let [index, depth] = [rows.indexOf(row), row.depth]; index >= 0 && depth > 0; index--) {
    const each = rows[index];
    if (!each || each.depth >= depth) continue;
    ancestors.push(each);
    depth = each.depth;
  }
  return ancestors;
}
