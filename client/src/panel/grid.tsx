import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { MatrixName, Row } from '../../../server/src/ide/panel/messages';
import { open } from './bridge';
import { withMember } from '../../../server/src/ide/panel/choice-list';
import { GridHead, GridRow, HEAD, INDENT, measure, ROW_HEIGHT, titlesOf } from './grid-parts';
import { layOut } from './layout';
import { foldRows, isFiltering, isHeading, toggleKey } from './rows';
import type { Context } from './state';
import { rowAfterKey, scrollToRow, useViewport } from './viewport';

const LONGEST_LABELS = 5;
const LABEL_MARGIN = 44;
const MIN_CHOSEN_WIDTH = 80;
const RESIZE_STEP = 40;

function widestLabel(rows: readonly Row[], isTree: boolean): number {
  const longest = rows.toSorted((a, b) => b.label.length + 2 * b.depth - a.label.length - 2 * a.depth).slice(0, LONGEST_LABELS);
  return (
    Math.max(0, ...longest.map(({ label, detail = '', depth }) => measure(label, 13) + measure(detail, 12) + depth * INDENT)) +
    LABEL_MARGIN +
    (isTree ? 24 : 0)
  );
}

/** `rows` are those that the filters let through. */
export function Grid({ view, state, update, matrix, rows }: Context & { matrix: MatrixName; rows: readonly Row[] }): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const wantsFocus = useRef(false);
  const [focusedHead, setFocusedHead] = useState<number>();
  const filtering = isFiltering(state);
  const shown = useMemo(() => foldRows(rows, new Set(state.toggled), filtering), [rows, state.toggled, filtering]);
  const columns = state.merge ? view[matrix].merged : view.columns;
  const titles = useMemo(() => titlesOf(columns, view.hosts), [columns, view]);
  const selection = state.selection?.matrix === matrix ? state.selection : undefined;
  const selected = useMemo(() => shown.findIndex(({ row }) => row.key === selection?.row), [shown, selection?.row]);
  const at = {
    row: focusedHead === undefined ? Math.max(0, selected) : HEAD,
    column: Math.min(
      columns.length - 1,
      focusedHead ?? columns.findIndex(({ hosts }) => hosts.some((index) => view.hosts[index]?.id === selection?.host)),
    ),
  };
  const { width, page, indexes } = useViewport(scroller, ROW_HEIGHT, shown.length, at.row);
  const wanted = useMemo(() => widestLabel(view[matrix].rows, matrix === 'tasks'), [view, matrix]);
  const indent = useMemo(() => view[matrix].rows.reduce((deepest, { depth }) => Math.max(deepest, depth), 0) * INDENT, [view, matrix]);
  const fit = (labels: number): number => Math.max(MIN_CHOSEN_WIDTH, Math.min(labels, width - MIN_CHOSEN_WIDTH));
  const chosen = ((labels) => labels && fit(labels))(state.labelWidths[matrix]);
  const layout = useMemo(() => layOut(columns, width, wanted, measure, indent, chosen), [columns, width, wanted, indent, chosen]);
  const resize = (labels: number | undefined): void => update({ labelWidths: { ...state.labelWidths, [matrix]: labels && fit(labels) } });

  useLayoutEffect(() => {
    scrollToRow(scroller.current, selected, ROW_HEIGHT, scroller.current?.querySelector('.grid-head')?.clientHeight);
  }, [selection?.row, state.pane]);

  useLayoutEffect(() => {
    const cell = wantsFocus.current && scroller.current?.querySelector<HTMLElement>('[tabindex="0"]');
    wantsFocus.current = false;
    if (!cell || !scroller.current) return;
    cell.focus({ preventScroll: true });
    const { scrollLeft, clientWidth } = scroller.current;
    if (at.column !== HEAD)
      scroller.current.scrollLeft = Math.min(
        cell.offsetLeft - layout.labelWidth,
        Math.max(scrollLeft, cell.offsetLeft + cell.offsetWidth - clientWidth),
      );
  });

  const hostOf = (column: number): string | undefined => {
    const ids = columns[column]?.hosts.map((index) => view.hosts[index]?.id);
    return ids?.includes(selection?.host) ? selection?.host : ids?.[0];
  };
  const moveTo = (row: number, column: number): void => {
    const key = shown[row]?.row.key;
    wantsFocus.current = true;
    setFocusedHead(key === undefined ? column : undefined);
    if (key !== undefined) update({ selection: { matrix, row: key, host: hostOf(column) } });
  };
  const toggle = (row: Row): void => {
    const key = toggleKey(row, filtering);
    update(({ toggled }) => ({ toggled: withMember(toggled, key, !toggled.includes(key)) }));
  };
  const activate = (index: number, column: number, onTwistie = false): void => {
    const { row, expanded } = shown[index] ?? {};
    moveTo(index, column);
    if (!row) update(column === HEAD ? {} : { tab: 'host', host: hostOf(column), selection: undefined });
    else if (expanded !== undefined && (onTwistie || (isHeading(row) && (column !== HEAD || !row.place)))) toggle(row);
    else if (column === HEAD) open(row.place);
    else update({ pane: 'why' });
  };

  const positionOf = ({ target }: Event): [row: number, column: number] | undefined => {
    const cell = (target as Element).closest<HTMLElement>('[data-column]');
    return cell ? [Number(cell.parentElement?.dataset.row), Number(cell.dataset.column)] : undefined;
  };
  const onClick = (event: MouseEvent): void => {
    const position = positionOf(event);
    if (position) activate(...position, (event.target as Element).closest('.twistie') !== null);
  };
  const onDblClick = (event: MouseEvent): void => {
    if (!(event.target as Element).closest('.twistie')) open(shown[positionOf(event)?.[0] ?? HEAD]?.row.place, true);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    const { row, expanded } = shown[at.row] ?? {};
    const isOnTree = row !== undefined && at.column === HEAD;
    const nextRow = rowAfterKey(event, at.row, shown.length, Math.max(1, page - 4));
    if (altKey || ((ctrlKey || metaKey) && !/^(Home|End|Enter)$/.test(key))) return;
    if (key === 'Enter' && (ctrlKey || metaKey)) open(row?.place, true);
    else if (shiftKey && /^Arrow(Left|Right)$/.test(key)) resize(layout.labelWidth + (key === 'ArrowLeft' ? -RESIZE_STEP : RESIZE_STEP));
    else if (key === ' ' || key === 'Enter') activate(at.row, at.column, key === ' ' && isOnTree);
    else if (key === 'ArrowUp' && at.row <= 0) moveTo(HEAD, at.column);
    else if ((key === 'Home' || key === 'End') && !ctrlKey && !metaKey) moveTo(at.row, key === 'Home' ? HEAD : columns.length - 1);
    else if (nextRow !== undefined) moveTo(nextRow, at.column);
    else if (isOnTree && expanded === (key === 'ArrowLeft') && /^Arrow/.test(key)) toggle(row);
    else if (isOnTree && key === 'ArrowLeft' && row.depth > 0)
      moveTo(
        shown.findLastIndex((each, index) => index < at.row && each.row.depth < row.depth),
        HEAD,
      );
    else if (key === 'ArrowLeft' || key === 'ArrowRight')
      moveTo(at.row, Math.max(HEAD, Math.min(columns.length - 1, at.column + (key === 'ArrowLeft' ? -1 : 1))));
    else return;
    event.preventDefault();
  };

  const template = [layout.labelWidth, ...layout.widths].map((each) => `${each}px`).join(' ');
  const caption = matrix === 'packages' ? 'Package' : 'Task';
  return (
    <div
      ref={scroller}
      class={`grid ${matrix}${layout.isUpright ? ' dense' : ''}`}
      style={{ '--columns': template }}
      role={matrix === 'tasks' ? 'treegrid' : 'grid'}
      aria-label={`${caption}s by host`}
      aria-readonly="true"
      aria-rowcount={shown.length + 1}
      aria-colcount={columns.length + 1}
      tabIndex={-1}
      onClick={onClick}
      onDblClick={onDblClick}
      onKeyDown={onKeyDown}
    >
      <GridHead
        columns={columns}
        titles={titles}
        layout={layout}
        caption={caption}
        resize={resize}
        selected={selected < 0 ? HEAD : at.column}
        focused={at.row === HEAD ? at.column : undefined}
      />
      <div class="grid-body" role="rowgroup" style={{ height: `${shown.length * ROW_HEIGHT}px` }}>
        {indexes.map((index) => {
          const each = shown[index];
          return (
            each && (
              <GridRow
                key={each.row.key}
                {...each}
                columns={columns}
                titles={titles}
                matrix={matrix}
                index={index}
                isSelected={index === selected}
                focused={index === at.row ? at.column : undefined}
              />
            )
          );
        })}
      </div>
    </div>
  );
}
