import type { Location } from '../../base/source';
import type { TemplateError } from '../../jinja/errors';
import type { Cause } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { Condition } from '../../model/keywords';

/** Why a task fails. */
export interface Fault {
  /** `guard` is the role's own `assert` or `fail`; `module` cannot work on this kind of host; `refused` is a problem in what it includes. */
  readonly kind: 'template' | 'guard' | 'missing-file' | 'bad-file' | 'refused' | 'module' | 'arguments';
  /** The part of the task. */
  readonly phase: 'when' | 'loop' | 'arguments' | 'action' | 'result';
  /** Reads after "fails: ". */
  readonly message: string;
  /** The innermost cause, which may be in a vars file. */
  readonly location?: Location | undefined;
  readonly error?: TemplateError;
  readonly condition?: Condition;
  /** The keyword or connection variable that fails, before templating. */
  readonly value?: Value;
  /** The names that were looked for, of a `missing-file`. */
  readonly names?: readonly string[];
  /** Set in a template's branch or loop that only a real run can decide. */
  readonly doubt?: Cause;
  /** Ansible's parser raises it, so the run ends without `rescue` or `always`. */
  readonly aborts?: boolean;
}
