import type { Column } from '../../../server/src/ide/panel/messages';

// How wide the columns are, and whether their heads lie level or stand upright.

const MIN_LABEL_WIDTH = 170;
const COMFORTABLE_LABEL_WIDTH = 230;
const MAX_LABEL_WIDTH = 520;
const MIN_LEVEL_WIDTH = 44;
const MAX_COLUMN_GROWTH = 36;
const UPRIGHT_WIDTH = 22;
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

/** `wanted` is the width of the longest row label. */
export function layOut(columns: readonly Column[], available: number, wanted: number, measure: Measure): Layout {
  const level = columns.map((column) => Math.ceil(Math.max(MIN_LEVEL_WIDTH, ...headOf(column).names
    .flatMap(({ product, versions }) => [product, ...versions.split(' ')]).map((word) => Math.min(measure(word, 11), 110) + HEAD_PADDING))));
  const isUpright = sum(level) + Math.max(MIN_LABEL_WIDTH, Math.min(wanted, COMFORTABLE_LABEL_WIDTH)) > available;
  const least = isUpright ? columns.map(() => UPRIGHT_WIDTH) : level;
  const labelWidth = Math.max(MIN_LABEL_WIDTH, Math.min(wanted, MAX_LABEL_WIDTH, Math.max(available - sum(least), Math.min(COMFORTABLE_LABEL_WIDTH, available / 2))));
  const growth = Math.max(0, Math.min(MAX_COLUMN_GROWTH, Math.floor((available - labelWidth - sum(least)) / columns.length)));
  const widths = least.map((width) => width + growth);
  return { isUpright, widths, labelWidth: Math.floor(Math.max(labelWidth, Math.min(MAX_LABEL_WIDTH, available - sum(widths)))) };
}

/** Runs of columns of one family. */
export function familiesOf(columns: readonly Column[]): { family: string; start: number; span: number }[] {
  const families: { family: string; start: number; span: number }[] = [];
  columns.forEach(({ family }, start) => {
    const last = families.at(-1);
    if (last?.family === family) last.span++;
    else families.push({ family, start, span: 1 });
  });
  return families;
}
