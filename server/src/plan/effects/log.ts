import type { Cause } from '../../jinja/unknown';
import type { VarTable } from '../../model/variables';
import type { Scope } from '../scope/scope';
import type { Step } from '../walk/steps';

/**
 * What has been done to a host, the latest first. Few plans are ever asked, so an entry is only a step, the scope of a task that the walk
 * passed over, or the cause why something could not be followed. A table holds the options that a plan has changed since the way to its
 * role was walked: they count for the entries before it.
 */
export interface EffectLog {
  readonly entry: Step | Scope | Cause | VarTable;
  readonly previous: EffectLog | undefined;
}
