import type { Location } from '../../base/source';
import { firstUnknown, str, toBoolean } from '../../jinja/python';
import { Template } from '../../jinja/template';
import type { Value } from '../../jinja/values';
import type { Run, Step } from '../walk/steps';
import { Content, contentOfTrace, knownContent, markerLine, withoutBreak } from './content';
import { traceOfScalar } from './templates';

/** One run's arguments, as a module reads them. A method takes an option's name and then its aliases. */
export class Arguments {
  constructor(
    readonly step: Step,
    readonly run: Run,
  ) {}

  private given(names: readonly string[]): string | undefined {
    return names.find((name) => (this.run.args?.get(name) ?? null) !== null);
  }

  value(...names: string[]): Value | undefined {
    const name = this.given(names);
    return name === undefined ? undefined : this.run.args?.get(name);
  }

  /** Throws the `Unknown` if only a real run knows it. */
  known(...names: string[]): Value | undefined {
    const value = this.value(...names);
    const unknown = value === undefined ? undefined : firstUnknown(value);
    if (unknown) throw unknown;
    return value;
  }

  /** Throws as `known` does. */
  text(...names: string[]): string | undefined {
    const value = this.known(...names);
    return value === undefined ? undefined : str(value);
  }

  /** Throws as `known` does. */
  flag(name: string, fallback = false): boolean {
    return toBoolean(this.known(name) ?? fallback) ?? fallback;
  }

  /** Where it is written, or else the task. */
  origin(...names: string[]): Location {
    return this.step.task.arguments.get(this.given(names) ?? '')?.location ?? this.step.task.node;
  }

  /** Its text, with markers for what is not known. */
  content(...names: string[]): Content | undefined {
    const [name, value] = [this.given(names), this.value(...names)];
    if (name === undefined || value === undefined) return undefined;
    const unknown = firstUnknown(value);
    if (!unknown) return knownContent(str(value), this.origin(name));
    const raw = this.step.task.args.get(name);
    const traced = raw instanceof Template ? contentOfTrace(traceOfScalar(this.run.scope, raw)) : undefined;
    if (traced && !traced.complete) return traced;
    const line = markerLine(name, unknown.cause, this.origin(name));
    return new Content([{ ...line, text: withoutBreak(line), certain: true }]);
  }
}
