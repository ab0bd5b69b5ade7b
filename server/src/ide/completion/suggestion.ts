import type { Span, TextEdit } from '../../base/source';

export type SuggestionKind = 'variable' | 'fact' | 'field' | 'value' | 'function' | 'keyword' | 'snippet' | 'file' | 'module' | 'property';

/** What to offer, before it is fitted to the text around the cursor. */
export interface Proposal {
  readonly label: string;
  readonly kind: SuggestionKind;
  /** Lower comes first. Equal ranks keep their order. */
  readonly rank: number;
  /** What is written, if that is not the label. */
  readonly text?: string | undefined;
  /** Whether `text` is a snippet, with `$1` and `${1:default}`. Its lines are indented from the line of the cursor. */
  readonly isSnippet?: boolean | undefined;
  /** A few words beside the label, such as the hosts that match. */
  readonly detail?: string | undefined;
  /** Markdown. It is made only for the item that the user looks at. */
  readonly doc?: (() => string | undefined) | undefined;
  /** What the typed text is matched against, if that is not the label. */
  readonly filterText?: string | undefined;
  /** Whether the list should open again, for what comes next. */
  readonly continues?: boolean | undefined;
  /** It is one of a long list that was cut down to what is typed, and must be asked for again as that changes. */
  readonly isNarrowed?: boolean;
}

export interface Suggestion extends Proposal {
  /** In the current text. It holds the cursor, and lies on its line. */
  readonly span: Span;
  readonly text: string;
  /** Adds the quote that the YAML value still lacks, further on in the line. */
  readonly closing?: TextEdit | undefined;
}

export function escapeSnippet(text: string): string {
  return text.replace(/[$\\]/g, '\\$&');
}

/** For a client that has no snippets. `indent` is that of the cursor's line, which such a client does not add. */
export function plainText({ text, isSnippet }: Pick<Suggestion, 'text' | 'isSnippet'>, indent: string): string {
  const plain = isSnippet
    ? text.replace(/\\([$\\])|\$\d|\$\{\d:([^}]*)\}/g, (_, escaped?: string, fallback?: string) => escaped ?? fallback ?? '')
    : text;
  return plain.replaceAll('\n', `\n${indent}`);
}

/** Of proposals with one label, the best stays. */
export function distinct<T extends Proposal>(proposals: readonly T[]): T[] {
  const seen = new Set<string>();
  return proposals.toSorted((a, b) => a.rank - b.rank).filter(({ label }) => !seen.has(label) && seen.add(label));
}
