import { sweep, untilSwept, WORTH_SWEEPING } from '../../server/src/base/sweep';

const filler = untilSwept(() => ({}));

/** Sweeps as after the roles of a large project. */
export function sweepNow(): void {
  for (let count = 0; count < WORTH_SWEEPING; count++) filler({});
  sweep();
}
