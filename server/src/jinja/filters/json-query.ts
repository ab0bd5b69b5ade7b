import { messageOf } from '../../base/errors';
import { spend } from '../budget';
import { whollyKnown } from '../coerce';
import { sizeOf } from '../contents';
import { valueError } from '../errors';
import { fromJs, toJs } from '../json';
import { jmespath } from '../libraries';
import { brief } from '../python';
import type { Value } from '../values';

/** Python's JMESPath takes a `literal` that is not JSON for a string; roles rely on that, and the JS library does not do it. */
function withStrictLiterals(query: string): string {
  return query.replace(/'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`((?:\\.|[^`\\])*)`/g, (whole, literal?: string) => {
    if (literal === undefined) return whole;
    try {
      JSON.parse(literal.replaceAll('\\`', '`'));
      return whole;
    } catch {
      return `\`"${literal.trimStart()}"\``;
    }
  });
}

export function jsonQuery(value: Value, query: string): Value {
  const data = toJs(whollyKnown(value));
  spend(sizeOf(value) / 10);
  let found: unknown;
  try {
    found = jmespath().search(data, withStrictLiterals(query));
  } catch (error) {
    throw valueError(`the query ${brief(query)} fails: ${messageOf(error)}`);
  }
  return fromJs(found);
}
