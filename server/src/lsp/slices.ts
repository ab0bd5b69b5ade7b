import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MILLISECONDS = 4;

/** The protocol library takes several turns of the event loop to read a message, dispatch it and write the answer. */
const TURNS = 8;

/** Lets waiting messages be handled. With none, it takes microseconds. */
export async function breathe(): Promise<void> {
  for (let turn = 0; turn < TURNS; turn++) await nextTurn();
}

/** Runs `work` to its end, with a pause for other requests every few milliseconds. Undefined if it was given up. */
export async function inSlices<T>(work: Iterator<unknown, T>, giveUp: () => boolean): Promise<{ readonly value: T } | undefined> {
  for (let until = performance.now() + SLICE_MILLISECONDS; ;) {
    const next = work.next();
    if (next.done) return { value: next.value };
    if (performance.now() < until) continue;
    await breathe();
    if (giveUp()) return undefined;
    until = performance.now() + SLICE_MILLISECONDS;
  }
}
