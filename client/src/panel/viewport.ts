import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

const SPARE_ROWS = 8;

export interface Viewport {
  readonly width: number;
  /** How many rows fit. */
  readonly page: number;
  /** The rows to draw: those in sight, a few around them, and the one that has the focus. */
  readonly indexes: readonly number[];
}

/** For a scrolling list of rows of one height. */
export function useViewport(scroller: RefObject<HTMLElement | null>, rowHeight: number, count: number, focused: number): Viewport {
  const [box, setBox] = useState({ top: 0, width: innerWidth, height: innerHeight });
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return undefined;
    const measure = (): void =>
      setBox((before) => {
        const now = { top: Math.floor(element.scrollTop / rowHeight), width: element.clientWidth, height: element.clientHeight };
        return now.top === before.top && now.width === before.width && now.height === before.height ? before : now;
      });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener('scroll', measure, { passive: true });
    return () => observer.disconnect();
  }, [scroller, rowHeight]);
  const page = Math.ceil(box.height / rowHeight);
  const first = Math.max(0, Math.min(box.top, count - page) - SPARE_ROWS);
  const end = Math.min(count, first + page + 2 * SPARE_ROWS);
  const indexes = Array.from({ length: end - first }, (_, offset) => first + offset);
  if (focused >= 0 && focused < first) indexes.unshift(focused);
  if (focused >= end && focused < count) indexes.push(focused);
  return { width: box.width, page, indexes };
}

/** `covered` is the height of what sticks to the top. */
export function scrollToRow(scroller: HTMLElement | null, index: number, rowHeight: number, covered = 0): void {
  if (!scroller || index < 0) return;
  const top = index * rowHeight;
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + rowHeight + covered - scroller.clientHeight));
}

/** The row that a key moves to. */
export function rowAfterKey({ key }: KeyboardEvent, index: number, count: number, page: number): number | undefined {
  const steps = new Map([
    ['ArrowDown', 1],
    ['ArrowUp', -1],
    ['PageDown', page],
    ['PageUp', -page],
    ['End', count],
    ['Home', -count],
  ]);
  const step = steps.get(key);
  return step === undefined ? undefined : Math.max(0, Math.min(count - 1, index + step));
}
