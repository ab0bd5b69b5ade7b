import { LIMITS } from '../base/limits';
import { Unknown } from './unknown';
import { Dict, type Value } from './values';

/** Code that meets a value it cannot know throws that Unknown, and the operation around it answers with one. */
export function pastLimit(limit: string): Unknown {
  return new Unknown({ kind: 'limit', text: `a value past the limit of ${limit}` }, { maybeUndefined: true });
}

const STEPS = `${LIMITS.evaluationSteps} steps or items`;

/** Evaluation is synchronous, so one counter serves the template that is running. */
let spent = 0;

/** Gives one template an allowance of its own. */
export function withBudget<T>(compute: () => T): T {
  const outer = spent;
  spent = 0;
  try {
    return compute();
  } finally {
    spent = outer;
  }
}

export function spend(steps: number): void {
  spent += steps;
  if (spent > LIMITS.evaluationSteps) throw pastLimit(STEPS);
}

export function checkItems(count: number): void {
  if (count > LIMITS.evaluationSteps) throw pastLimit(STEPS);
}

/** Call it before building a text of this length. */
export function checkText(length: number): void {
  if (length > LIMITS.evaluationText) throw pastLimit(`${LIMITS.evaluationText / 1e6} million characters`);
  if (length > 1000) spend(length / 100);
}

/** Shared parts make a value that is cheap to build and endless to walk, so they count each time. */
export function checkSize(root: Value): void {
  let count = 0;
  const visit = (value: Value, depth: number): void => {
    checkItems(++count);
    if (depth > LIMITS.expressionDepth) throw pastLimit(`${LIMITS.expressionDepth} levels of nesting`);
    for (const member of Array.isArray(value) ? value : value instanceof Dict ? value.values() : []) visit(member, depth + 1);
  };
  visit(root, 0);
  spend(count / 50);
}
