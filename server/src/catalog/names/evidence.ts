import { SOURCES } from './data/sources';
import { matches, type System } from './systems';

export interface Evidence {
  readonly source: string;
  readonly modelLabelled: boolean;
}

/** The first of a row's sources that speaks for this system. Where none does, the cell is model-labelled. */
export function evidenceFor(ids: readonly string[], claim: 'present' | 'missing', system: System): Evidence {
  const source = ids.map((id) => SOURCES[id]).find((candidate) => matches(candidate?.[claim] ?? [], system));
  return { source: source?.title ?? 'model-labelled', modelLabelled: !source };
}
