import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { rowAfterKey, scrollToRow, useViewport } from './viewport';

export interface ListItem {
  readonly class: string;
  /** For screen readers. */
  readonly label: string;
  readonly content: ComponentChildren;
}

interface ListProps {
  readonly label: string;
  readonly count: number;
  readonly itemHeight: number;
  /** -1 for none. */
  readonly selected: number;
  readonly item: (index: number) => ListItem | undefined;
  /** `isActivated`: by a click or Enter, rather than by an arrow key. */
  readonly onSelect: (index: number, isActivated: boolean) => void;
  /** By a double click or Ctrl+Enter. */
  readonly onOpen: (index: number) => void;
}

/** A list that draws only the items in sight. */
export function List({ label, count, itemHeight, selected, item, onSelect, onOpen }: ListProps): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const focused = Math.max(0, selected);
  const { indexes, page } = useViewport(scroller, itemHeight, count, focused);
  const wantsFocus = useRef(false);
  useLayoutEffect(() => scrollToRow(scroller.current, selected, itemHeight), [selected, page]);
  useLayoutEffect(() => {
    if (wantsFocus.current) scroller.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
    wantsFocus.current = false;
  });
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = rowAfterKey(event, focused, count, page - 1);
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) onOpen(focused);
    else if (event.key === 'Enter' || event.key === ' ') onSelect(focused, true);
    else if (next !== undefined) onSelect(next, false);
    else return;
    wantsFocus.current = next !== undefined && next !== focused;
    event.preventDefault();
  };
  return (
    <div ref={scroller} class="list" role="listbox" aria-label={label} tabIndex={-1} onKeyDown={onKeyDown}>
      <div class="list-body" role="none" style={{ height: `${count * itemHeight}px` }}>
        {indexes.map((index) => {
          const each = item(index);
          return (
            each && (
              <div
                key={index}
                class={each.class}
                role="option"
                style={{ top: `${index * itemHeight}px` }}
                tabIndex={index === focused ? 0 : -1}
                aria-selected={index === selected}
                aria-posinset={index + 1}
                aria-setsize={count}
                aria-label={each.label}
                onClick={() => onSelect(index, true)}
                onDblClick={() => onOpen(index)}
              >
                {each.content}
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
