import { matches, type System } from './systems';

export interface Source {
  readonly title: string;
  /** Selectors of the hosts on which it shows that a name exists, or does not. It says nothing of other hosts. */
  readonly present?: readonly string[];
  readonly missing?: readonly string[];
}

export interface Evidence {
  readonly source: string;
  readonly modelLabelled: boolean;
}

export const MODEL_LABELLED: Evidence = { source: 'model-labelled', modelLabelled: true };

export const SOURCES: ReadonlyMap<string, Source> = new Map(
  Object.entries({
    model: { title: MODEL_LABELLED.source },
    apt: { title: "Debian's package index, with Provides", present: ['debian>=11'], missing: ['debian>=11'] },
  }),
);

/** The first of a row's sources that speaks for this system. */
export function evidenceFor(ids: readonly string[], claim: 'present' | 'missing', system: System): Evidence {
  const source = ids.map((id) => SOURCES.get(id)).find((candidate) => matches(candidate?.[claim] ?? [], system));
  return source ? { source: source.title, modelLabelled: false } : MODEL_LABELLED;
}
