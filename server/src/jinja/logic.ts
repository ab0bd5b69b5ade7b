import { TemplateError } from './errors';
import { withHiddenFaults } from './hidden-faults';
import { candidatesOf, join, joinOutcomes, outcomeOf } from './join';
import { truthy } from './python';
import { mayBeUndefined, Unknown } from './unknown';
import { isMarker, type Value } from './values';

/** What an unknown value is, given that it turned out truthy or falsy. */
export function narrow(value: Unknown, truth: boolean): Value {
  const { cause, traits } = value;
  if (traits.type === 'bool') return truth;
  const candidates = candidatesOf(value)?.filter((one) => !isMarker(one) && truthy(one) !== !truth);
  if (candidates?.length) return candidates.reduce((a, b) => join(a, b, cause));
  return new Unknown(cause, { type: traits.type, truthy: truth });
}

/** `left and right` (which keeps a falsy left) or `left or right`, where the truth of `left` is `undecided`. */
export function shortCircuit(left: Value, undecided: Unknown, keeps: boolean, right: () => Value): Value {
  const { cause } = undecided;
  const outcome = outcomeOf(right);
  const other = outcome instanceof TemplateError ? new Unknown(cause, { maybeUndefined: outcome.kind === 'undefined' }) : outcome;
  const kept = left instanceof Unknown ? narrow(left, keeps) : new Unknown(cause, { truthy: keeps });
  const result = join(kept, other, cause);
  const isOpen = result instanceof Unknown && mayBeUndefined(left) && !mayBeUndefined(result) && truthy(result) instanceof Unknown;
  return withHiddenFaults(isOpen ? new Unknown(result.cause, { type: result.traits.type, maybeUndefined: true }) : result, () => [outcome]);
}

/** One of two branches, where the test is unknown. */
export function either(test: Unknown, yes: () => Value, no: () => Value): Value {
  const outcomes = [outcomeOf(yes), outcomeOf(no)];
  const result = withHiddenFaults(joinOutcomes(outcomes, test.cause), () => outcomes);
  const widens = mayBeUndefined(test) && result instanceof Unknown && result.constructor === Unknown && !result.traits.candidates;
  return widens ? new Unknown(result.cause, { ...result.traits, maybeUndefined: true, symbolic: false }) : result;
}
