import type { Cause } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { Task } from '../../model/tasks';
import type { Evaluation } from '../scope/evaluation';
import type { Frame } from '../scope/frame';
import type { HostRun } from './host-run';
import type { Run } from './steps';

/** A task on its way to a verdict for one item. */
export interface Attempt {
  readonly host: HostRun;
  readonly task: Task;
  readonly frame: Frame;
  readonly module: string;
  readonly evaluation: Evaluation;
  readonly run: Run;
  /** Why what it does may not happen, beyond the doubt over everything around it. */
  effectDoubt: Cause | undefined;
  /** It stands for any number of loop items. */
  readonly repeated: boolean;
  /** The facts that it sets are its delegate's. */
  setsElsewhere: boolean;
  /** What is known of the result of an action that Ansible performs by itself. */
  returned: readonly [string, Value][] | undefined;
}
