import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Column, HostView, MatrixName } from '../../../server/src/ide/panel/messages';
import { bandsOf, headOf, type Layout, type Measure } from './layout';
import { isHeading, type ShownRow } from './rows';
import { Icon, SeverityIcon, severityOf, standingOf, STOPPED, VerdictIcon, verdictWord } from './widgets';

export const ROW_HEIGHT = 24;
export const INDENT = 12;
/** The index of the row of column heads, and of the column of row heads. */
export const HEAD = -1;

let canvas: CanvasRenderingContext2D | null = null;

export const measure: Measure = (text, size) => {
  canvas ??= document.createElement('canvas').getContext('2d');
  if (!canvas) return text.length * size * 0.6;
  canvas.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return canvas.measureText(text).width;
};

export interface Columns {
  readonly columns: readonly Column[];
  /** For each column, its hosts in full. */
  readonly titles: readonly string[];
}

export function titlesOf(columns: readonly Column[], hosts: readonly HostView[]): string[] {
  return columns.map((column) => column.hosts.map((index) => hosts[index]?.id).join(', '));
}

const edge = (columns: readonly Column[], index: number): string => (columns[index - 1]?.family === columns[index]?.family ? '' : ' edge');

interface HeadProps extends Columns {
  readonly layout: Layout;
  readonly caption: string;
  /** The column that has the focus, if this row has it. */
  readonly focused: number | undefined;
  readonly selected: number;
  /** Sets the width of the row labels. Without one it goes back to what fits. */
  readonly resize: (width: number | undefined) => void;
}

export function GridHead({ columns, titles, layout, caption, focused, selected, resize }: HeadProps): JSX.Element {
  return (
    <div class={`grid-head${layout.isUpright ? ' upright' : ''}`} role="rowgroup">
      <div class="grid-row families" aria-hidden="true">
        <div class="row-head" />
        {bandsOf(columns, layout.widths, measure).map(({ text, span }) => (
          <div class="family edge" style={{ gridColumn: `span ${span}` }} title={text && `OS family: ${text}`}>
            <span>{text}</span>
          </div>
        ))}
      </div>
      <div class="grid-row heads" role="row" aria-rowindex={1} data-row={HEAD}>
        <div class="row-head caption" role="columnheader" data-column={HEAD} tabIndex={focused === HEAD ? 0 : -1}>
          {caption}
          <div
            class="column-sash"
            title="Drag to resize, or press Shift+Left and Shift+Right. Double-click to fit."
            onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
            onPointerMove={({ currentTarget: sash, pointerId, clientX }) =>
              sash.hasPointerCapture(pointerId) && resize(clientX - (sash.parentElement?.getBoundingClientRect().left ?? 0))
            }
            onDblClick={() => resize(undefined)}
          />
        </div>
        {columns.map((column, index) => {
          const { names, more } = headOf(column);
          return (
            <div
              class={`column-head${edge(columns, index)}${index === selected ? ' selected' : ''}`}
              role="columnheader"
              data-column={index}
              tabIndex={focused === index ? 0 : -1}
              aria-label={`${titles[index]}, ${column.family} family${column.who ? `, for ${column.who}` : ''}`}
              title={`${column.who ? `${column.who}\n` : ''}${titles[index]?.replaceAll(', ', '\n')}\n\nClick for the plan in run order`}
            >
              <div class={names.length === 1 ? 'names single' : 'names'}>
                {column.who && <span class="who">{column.who}</span>}
                {names.map(({ product, versions }) => (
                  <span class="name">
                    {product}
                    {versions && (
                      <>
                        {' '}
                        <span class="versions">{versions}</span>
                      </>
                    )}
                  </span>
                ))}
                {more && <span class="more">{layout.isUpright ? ` ${more}` : `${more} more`}</span>}
              </div>
            </div>
          );
        })}
      </div>
    </div>
  );
}

interface RowProps extends Columns, ShownRow {
  readonly matrix: MatrixName;
  readonly index: number;
  readonly focused: number | undefined;
  readonly isSelected: boolean;
}

/** Scrolling and moving the focus leave most rows as they are. */
export function GridRow(props: RowProps): JSX.Element {
  return useMemo(() => drawRow(props), Object.values(props));
}

function drawRow({ row, expanded, columns, titles, matrix, index, focused, isSelected }: RowProps): JSX.Element {
  const isTree = matrix === 'tasks';
  // An open heading leaves the verdicts to its tasks.
  const isBlank = isHeading(row) && expanded !== false;
  return (
    <div
      class={`grid-row${isHeading(row) ? ' heading' : ''}${isSelected ? ' selected' : ''}`}
      role="row"
      data-row={index}
      style={{ top: `${index * ROW_HEIGHT}px` }}
      aria-rowindex={index + 2}
      aria-level={isTree ? row.depth + 1 : undefined}
      aria-expanded={expanded}
    >
      <div
        class="row-head"
        role="rowheader"
        data-column={HEAD}
        tabIndex={focused === HEAD ? 0 : -1}
        aria-expanded={expanded}
        title={[row.label, row.detail].filter(Boolean).join(' · ')}
        aria-label={[row.label, row.detail, row.needs && `only ${row.needs}`, row.mark && `has a finding: ${row.mark}`]
          .filter(Boolean)
          .join(', ')}
      >
        {isTree && <span class="indent" style={{ width: `${row.depth * INDENT}px` }} />}
        {isTree && <span class="twistie">{expanded !== undefined && <Icon name={expanded ? 'chevron-down' : 'chevron-right'} />}</span>}
        <span class="text">
          <span class="label">{row.label}</span>
          {row.detail && <span class="detail">{row.detail}</span>}
        </span>
        {row.mark && <SeverityIcon severity={row.mark} />}
      </div>
      {columns.map(({ hosts: [host = 0] }, column) => {
        const standing = standingOf(row.cells.charAt(host));
        const severity = severityOf(row.marks?.charAt(host));
        const icon = standing !== 'fails' || isBlank ? severity : undefined;
        const isStopped = row.stopped?.charAt(host) === 'x';
        const words = `${verdictWord(standing, matrix, row.key)}${isStopped ? STOPPED : ''}${severity ? `, has a finding: ${severity}` : ''}`;
        return (
          <div
            class={`cell ${isBlank ? '' : standing}${isStopped && !isBlank ? ' stopped' : ''}${severity ? ` has-${severity}` : ''}${icon ? ' has-icon' : ''}${edge(columns, column)}`}
            role="gridcell"
            data-column={column}
            tabIndex={focused === column ? 0 : -1}
            aria-selected={isSelected && focused === column}
            aria-label={`${row.label} on ${titles[column]}: ${words}`}
            title={isBlank ? undefined : `${titles[column]}: ${words}`}
          >
            {!isBlank && !row.needs && <VerdictIcon standing={standing} isStopped={isStopped} />}
            {icon && <SeverityIcon severity={icon} />}
          </div>
        );
      })}
      {row.needs && (
        <span class="needs" aria-hidden="true">
          <span>only {row.needs}</span>
        </span>
      )}
    </div>
  );
}
