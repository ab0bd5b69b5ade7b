import { TemplateError } from '../../jinja/errors';
import { candidatesOf } from '../../jinja/join';
import { mayBeUndefined, Unknown } from '../../jinja/unknown';
import type { Value } from '../../jinja/values';
import type { Condition } from '../../model/keywords';
import { valuesTable } from '../../model/variables';
import { Evaluation } from './evaluation';
import { recordReads, type Scope } from './scope';

/** Whether a condition is undecided only between false and a failure, as `os == 'CentOS'` is where a task has perhaps set `os: Debian`. */
export function isNeverTrue(scope: Scope, condition: Condition): boolean {
  const reads = new Map<string, Value | undefined>();
  if (!(recordReads(reads, () => new Evaluation(scope).decide(condition)) instanceof Unknown)) return false;
  return [...reads].some(([name, raw]) => {
    // What a vars file gives may be the user's to change.
    const isPerhapsSet = raw !== undefined && mayBeUndefined(raw) && scope.binding(name)?.level === 'set_fact';
    const candidates = isPerhapsSet ? (candidatesOf(raw) ?? []) : [];
    const outcomes = candidates.map((value) => new Evaluation(scope.with(valuesTable([[name, value]]))).decide(condition));
    return outcomes.includes(false) && outcomes.every((outcome) => outcome === false || outcome instanceof TemplateError);
  });
}
