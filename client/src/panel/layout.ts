import type { Column } from '../../../server/src/ide/panel/messages';

// How wide the columns are, and whether their heads lie level or stand upright.

const MIN_LABEL_WIDTH = 150;
/** Heads stand upright before the row labels get less of the width than this. */
const LABEL_SHARE = 0.36;
/** What even the deepest label keeps for its text, up to a share of the width. */
const READABLE_WIDTH = 260;
const MAX_LABEL_SHARE = 0.6;
const MAX_LABEL_SLACK = 120;
const MAX_LABEL_WIDTH = 520;
const MIN_LEVEL_WIDTH = 44;
const MAX_LEVEL_WIDTH = 96;
const MAX_HEAD_WIDTH = 120;
/** Before the first column of a family, as in grid.css. */
const FAMILY_GAP = 4;
const BOLD_FACTOR = 1.12;
const END_MARGIN = 10;
const UPRIGHT_WIDTH = 22;
const MAX_UPRIGHT_WIDTH = 40;
const HEAD_PADDING = 10;
/** A head names so many systems, and counts the rest. */
const MAX_NAMES = 2;

export type Measure = (text: string, size: number) => number;

export interface Layout {
  readonly isUpright: boolean;
  readonly labelWidth: number;
  readonly widths: readonly number[];
}

export function headOf({ names }: Column, most = MAX_NAMES): { names: Column['names']; more: string } {
  return { names: names.slice(0, most), more: names.length > most ? `+${names.length - most}` : '' };
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

/** One system has its versions on a line below it. Of several, each has a line. */
function linesOf(column: Column): string[] {
  const { names } = headOf(column);
  const lines = names.flatMap(({ product, versions }) =>
    names.length === 1 ? [product, ...versions.split(' ')] : `${product} ${versions}`.trim(),
  );
  return [column.who ?? '', ...lines];
}

/** Widens the narrowest first, so that the columns come out as even as the room allows. */
function evenOut(widths: readonly number[], room: number, most: number): number[] {
  let floor = most;
  while (floor > 0 && sum(widths.map((width) => Math.max(width, floor))) > room) floor--;
  return widths.map((width) => Math.max(width, floor));
}

/** `wanted` is the width of the longest row label, and `indent` that of the deepest. `chosen` is a width that the user gave the labels. */
export function layOut(columns: readonly Column[], width: number, wanted: number, measure: Measure, indent = 0, chosen?: number): Layout {
  const starts = new Set(familiesOf(columns).map(({ start }) => start));
  const available = width - END_MARGIN - starts.size * FAMILY_GAP;
  const level = columns.map((column) =>
    Math.ceil(Math.max(MIN_LEVEL_WIDTH, ...linesOf(column).map((line) => Math.min(measure(line, 11) + HEAD_PADDING, MAX_HEAD_WIDTH)))),
  );
  const comfortable =
    chosen ??
    Math.min(wanted, Math.max(MIN_LABEL_WIDTH, available * LABEL_SHARE, Math.min(indent + READABLE_WIDTH, available * MAX_LABEL_SHARE)));
  const isUpright = sum(level) + comfortable > available;
  const least = isUpright ? columns.map(() => UPRIGHT_WIDTH) : level;
  const labelWidth = chosen ?? Math.min(wanted, MAX_LABEL_WIDTH, Math.max(available - sum(least), comfortable));
  const widths = evenOut(least, available - labelWidth, isUpright ? MAX_UPRIGHT_WIDTH : MAX_LEVEL_WIDTH);
  return {
    isUpright,
    widths: widths.map((each, index) => each + (starts.has(index) ? FAMILY_GAP : 0)),
    labelWidth: Math.floor(chosen ?? Math.max(labelWidth, Math.min(MAX_LABEL_WIDTH, wanted + MAX_LABEL_SLACK, available - sum(widths)))),
  };
}

/** Runs of columns of one family. */
function familiesOf(columns: readonly Column[]): { family: string; start: number; span: number }[] {
  const families: { family: string; start: number; span: number }[] = [];
  columns.forEach(({ family }, start) => {
    const last = families.at(-1);
    if (last?.family === family) last.span++;
    else families.push({ family, start, span: 1 });
  });
  return families;
}

/** The bands over the columns. Neighbouring families that are too narrow for their names share one. */
export function bandsOf(columns: readonly Column[], widths: readonly number[], measure: Measure): { text: string; span: number }[] {
  const fits = (text: string, start: number, span: number): boolean =>
    measure(text, 11) * BOLD_FACTOR + FAMILY_GAP <= sum(widths.slice(start, start + span));
  const bands: { text: string; start: number; span: number }[] = [];
  for (const { family, start, span } of familiesOf(columns)) {
    const [last, text] = [bands.at(-1), fits(family, start, span) ? family : ''];
    if (text === '' && last?.text === '') last.span += span;
    else bands.push({ text, start, span });
  }
  return bands.map(({ text, start, span }) => ({
    span,
    text: text || (fits('Other', start, span) && start + span === columns.length ? 'Other' : ''),
  }));
}
