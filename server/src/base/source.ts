/** Offsets count UTF-16 code units; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Both parts count from 0, as in LSP. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface Location extends Span {
  readonly file: SourceFile;
}

export interface TextEdit extends Span {
  readonly text: string;
}

/** One version of a file's text. `path` is absolute, with forward slashes. */
export class SourceFile {
  private starts: number[] | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
  ) {}

  private get lineStarts(): number[] {
    if (!this.starts) {
      this.starts = [0];
      for (const match of this.text.matchAll(/\r\n?|\n/g)) this.starts.push(match.index + match[0].length);
    }
    return this.starts;
  }

  /** The line ending that inserted text should use. */
  get eol(): string {
    return /\r\n?|\n/.exec(this.text)?.[0] ?? '\n';
  }

  get lineCount(): number {
    return this.lineStarts.length;
  }

  positionAt(offset: number): Position {
    const starts = this.lineStarts;
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, character: offset - (starts[low] ?? 0) };
  }

  offsetAt({ line, character }: Position): number {
    const span = this.lineSpan(line);
    return Math.min(span.start + character, span.end);
  }

  /** A line without its line ending. */
  lineSpan(line: number): Span {
    const start = this.lineStarts[line] ?? this.text.length;
    let end = this.lineStarts[line + 1] ?? this.text.length;
    while (end > start && '\r\n'.includes(this.text.charAt(end - 1))) end--;
    return { start, end };
  }

  slice(span: Span): string {
    return this.text.slice(span.start, span.end);
  }
}

/** The line of a location as people count it, from 1. */
export function lineOf(location: Location): number {
  return location.file.positionAt(location.start).line + 1;
}

/** The end counts as inside, since a cursor there still touches the span. */
export function touches(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Whether two spans overlap or adjoin. */
export function meet(a: Span, b: Span): boolean {
  return a.start <= b.end && b.start <= a.end;
}

/** Whether `inner` lies in `outer`, in the same version of the same file. */
export function encloses(outer: Location, inner: Location | undefined): boolean {
  return inner?.file === outer.file && contains(outer, inner);
}

export function overlaps(a: Location, b: Location | undefined): boolean {
  return a.file.path === b?.file.path && (a.start === b.start || (a.start < b.end && b.start < a.end));
}

/** Applies edits that do not overlap. */
/** Where a text first stands in a place. */
export function placeIn(place: Location, text: string): Location | undefined {
  const at = place.file.slice(place).indexOf(text);
  return at < 0 ? undefined : { file: place.file, start: place.start + at, end: place.start + at + text.length };
}

export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let [result, done] = ['', 0];
  for (const edit of [...edits].sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}
