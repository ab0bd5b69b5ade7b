import { perObject } from '../../base/cache';
import type { Location } from '../../base/source';
import type { Gap } from '../../jinja/recorder';
import { splitLines, type Trace } from '../../jinja/trace';
import type { Cause } from '../../jinja/unknown';
import { locate } from '../../model/values';

export interface Line {
  /** With its line break, if it has one. What is not known stands in ‹ ›. */
  readonly text: string;
  /** The markers in `text`, in order. */
  readonly gaps: readonly Pick<Gap, 'marker' | 'reason' | 'certain'>[];
  /** False if only a real run can tell whether the file has this line. */
  readonly certain: boolean;
  /** The line of the template or file, or the task's argument, that it comes from. */
  readonly origin: Location | undefined;
}

/** A line's text with `filler` in the place of each marker. */
export const withGapsAs = ({ text, gaps }: Line, filler: string): string =>
  gaps.reduce((each, { marker }) => each.replace(marker, filler), text);

/** A file's text, as far as it is known. Hosts with equal inputs share one. */
export class Content {
  private joined: string | undefined;

  constructor(readonly lines: readonly Line[]) {}

  get text(): string {
    return (this.joined ??= this.lines.map(({ text }) => text).join(''));
  }

  /** Whether `text` has no marker. */
  get complete(): boolean {
    return this.lines.every(({ gaps }) => gaps.length === 0);
  }
}

export const EMPTY = new Content([]);

export function knownLine(text: string, origin: Location | undefined): Line {
  return { text, gaps: [], certain: true, origin };
}

export function knownContent(text: string, origin: Location | undefined): Content {
  return new Content(splitLines(text).map((line) => knownLine(line, origin)));
}

/** A line that stands for any number of others. */
export function markerLine(words: string, reason: Cause, origin: Location | undefined): Line {
  const marker = `‹${words}›`;
  return { text: `${marker}\n`, gaps: [{ marker, reason, certain: true }], certain: false, origin };
}

export const contentOfTrace = perObject(
  ({ lines }: Trace): Content =>
    new Content(lines.map(({ text, gaps, certain, template, span }) => ({ text, gaps, certain, origin: locate(template, span) }))),
);

/** Lines for a text that was made from `sources`, with the gaps whose markers it took over. */
export function linesFrom(text: string, sources: readonly Content[], origin: Location | undefined): Line[] {
  const gaps = sources.flatMap(({ lines }) => lines.flatMap((line) => line.gaps));
  const byMarker = [...new Map(gaps.map((gap) => [gap.marker, gap])).values()];
  return splitLines(text).map((line) => ({
    text: line,
    gaps: byMarker.filter(({ marker }) => line.includes(marker)),
    certain: true,
    origin,
  }));
}

export function withoutBreak({ text }: Line): string {
  return text.replace(/[\r\n]+$/, '');
}

/** So that another line can follow. */
export function terminated(line: Line): Line {
  return line.text.endsWith('\n') ? line : { ...line, text: `${line.text}\n` };
}
