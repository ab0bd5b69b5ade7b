import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MILLISECONDS = 4;

/** Lets waiting messages be handled. One turn of the event loop reads them, and the protocol library dispatches on the next. */
export async function breathe(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** Runs `work` to its end, with a pause for other requests every few milliseconds. Undefined if it was given up. */
export async function inSlices<T>(work: Iterator<unknown, T>, giveUp: () => boolean): Promise<{ readonly value: T } | undefined> {
  for (let until = performance.now() + SLICE_MILLISECONDS; ; ) {
    const next = work.next();
    if (next.done) return { value: next.value };
    if (performance.now() < until) continue;
    await breathe();
    if (giveUp()) return undefined;
    until = performance.now() + SLICE_MILLISECONDS;
  }
}
