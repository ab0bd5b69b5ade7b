import type { Cause } from '../../jinja/unknown';
import type { Scope } from '../scope/scope';
import type { Step } from '../walk/steps';

/**
 * What has been done to a host, the latest first. Few plans are ever asked, so an entry is only a step, the scope of a task that the walk
 * passed over, or the cause why something could not be followed. `plan/query/effects.ts` turns it into effects.
 */
export interface EffectLog {
  readonly entry: Step | Scope | Cause;
  readonly previous: EffectLog | undefined;
}
