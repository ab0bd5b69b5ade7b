import type { FileEdit } from '../base/file-edits';
import type { Location } from '../base/source';

/** `error`: breaks on a host. `warning`: very likely wrong. `hint`: a guess, or taste. */
export type Severity = 'error' | 'warning' | 'hint';

export interface Fix {
  readonly title: string;
  /** Whether `check --fix` may apply it: it does what the author plainly meant, and changes nothing on the hosts that were fine. */
  readonly safe: boolean;
  readonly edits: readonly FileEdit[];
}

export interface Related {
  readonly location: Location;
  readonly message: string;
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly location: Location;
  /** Empty where the fault is the same everywhere. */
  readonly hosts: readonly string[];
  /** Names the value, the hosts, the consequence and the way out. Code is in backticks. */
  readonly message: string;
  readonly related: readonly Related[];
  /** The preferred one first. */
  readonly fixes: readonly Fix[];
}
