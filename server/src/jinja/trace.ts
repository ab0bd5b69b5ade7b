import { collect } from '../base/lists';
import type { Span } from '../base/source';
import type { Statement } from './ast';
import { problemUnder } from './dialect';
import { headerOf, newlineOf } from './lexer';
import { finalNewlines, toText } from './output';
import { parseTemplate, parseTemplateFile } from './parser';
import { runTraced } from './program';
import type { Resolver } from './resolver';
import { isTemplated, type Template } from './template';
import { Unknown } from './unknown';
import { type Code, type Gap, PLACEHOLDERS, Recorder } from './recorder';

// Renders a template as far as it is known. What is not stands as its source, in ‹ ›, and the rest goes on around it.

export interface TracedLine {
  /** With its line break. */
  readonly text: string;
  /** The gaps whose markers are in `text`, in order. */
  readonly gaps: readonly Gap[];
  /** False where a part of it is in such a branch or loop. */
  readonly certain: boolean;
  /** The line of text, or the statement, that printed its first word. */
  readonly template: Template;
  readonly span: Span;
}

export interface Trace {
  readonly lines: readonly TracedLine[];
  /** Code that prints nothing itself, and that decides what the gaps will hold: a `set` of an unknown value, a macro. */
  readonly behindGaps: readonly Code[];
  /** The statements that were run, or may be. */
  readonly entered: ReadonlyMap<Template, ReadonlySet<Statement>>;
}

/** Each line with its line break. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

interface Piece {
  readonly text: string;
  readonly template: Template;
  readonly span: Span;
}

/** Cuts what a statement printed at its line breaks. Literal text has a line of the template for each of its own. */
function piecesOf(text: string, template: Template, node: Span, isText: boolean): Piece[] {
  let { start } = node;
  return splitLines(text).map((line) => {
    if (!isText) return { text: line, template, span: node };
    const next = template.source.indexOf('\n', start);
    const span = { start, end: next < 0 || next > node.end ? node.end : next };
    start = Math.min(span.end + 1, node.end);
    return { text: line, template, span };
  });
}

const NO_GAPS: readonly Gap[] = [];

function linesOf(pieces: readonly Piece[], marks: Recorder['gaps']): TracedLine[] {
  const lines: TracedLine[] = [];
  let [depth, raw] = [0, ''];
  let origin: Piece | undefined;
  pieces.forEach((piece, at) => {
    if (!origin || (raw.trim() === '' && piece.text.trim() !== '')) origin = piece;
    raw += piece.text;
    if (!raw.endsWith('\n') && at < pieces.length - 1) return;
    const gaps: Gap[] = [];
    let certain = depth === 0;
    const text = raw.replace(PLACEHOLDERS, (whole, index: string) => {
      const mark = marks[Number(index)];
      if (!mark) return whole;
      const { template, nodes, locals, marker, reason } = mark.gap;
      gaps.push({ template, nodes, locals, marker, reason, certain: depth === 0 });
      depth += mark.depth;
      certain &&= depth === 0;
      return marker;
    });
    // A copy has no spare room, and a check may keep a hundred thousand lines.
    lines.push({ text, gaps: gaps.length > 0 ? gaps.slice() : NO_GAPS, certain, template: origin.template, span: origin.span });
    [raw, origin] = ['', undefined];
  });
  return lines;
}

function printedPieces({ run, parts, origins }: Recorder, template: Template, native: boolean): Piece[] {
  const pieces = collect(origins, ({ template: home, node, isText }, at) => {
    const text = run && toText(run, [parts[at] ?? null]);
    return typeof text === 'string' ? piecesOf(text, home, node, isText) : [];
  });
  // From 2.19, a template that gives nothing, or one value which is no text, gets no final line break.
  const values = parts.filter((part) => part !== null);
  if (native && values.length <= 1 && typeof values[0] !== 'string') return pieces;
  const { source } = template;
  const ending = pieces.slice(-finalNewlines(source) - 1).reduce((text, piece) => text + piece.text, '');
  const missing = newlineOf(headerOf(source)).repeat(Math.max(0, finalNewlines(source) - finalNewlines(ending)));
  return [...pieces, ...piecesOf(missing, template, { start: source.length - 1, end: source.length - 1 }, false)];
}

export function traceTemplate(resolver: Resolver, template: Template, kind: 'file' | 'scalar'): Trace {
  const { source } = template;
  const whole = { start: 0, end: source.length };
  const recorder = new Recorder();
  const { behindGaps, entered } = recorder;
  // Ansible hands Jinja only a text that has something for it, so other text keeps its line endings.
  if (!isTemplated(source) && !headerOf(source))
    return { lines: linesOf(piecesOf(source, template, whole, true), []), behindGaps, entered };
  const parsed = kind === 'file' ? parseTemplateFile(source) : parseTemplate(source);
  const stop = runTraced(resolver, template, parsed, recorder);
  if (!stop)
    return { lines: linesOf(printedPieces(recorder, template, resolver.options.dialect.native), recorder.gaps), behindGaps, entered };
  const reason = stop instanceof Unknown ? stop.cause : stop;
  const marker = `‹${stop instanceof Unknown ? stop.cause.text : stop.message}›`;
  const nodes: readonly Statement[] = problemUnder(resolver.options.dialect, parsed.errors)
    ? [{ kind: 'text', text: source, ...whole }]
    : parsed.body;
  const gap: Gap = { template, nodes, locals: new Map(), marker, reason, certain: true };
  return { lines: [{ text: marker, gaps: [gap], certain: true, template, span: whole }], behindGaps: [], entered: new Map() };
}
