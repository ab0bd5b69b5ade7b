import { Unknown, type Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';

/** Holds what a host's tasks have set for other hosts with `delegate_facts`, by host and name. No template can name it. */
export const DELEGATED_FACTS = '(delegated facts)';

const CAUSE: Cause = { kind: 'inventory', text: 'the inventory (hostvars)' };
const NOT_KNOWN = new Unknown(CAUSE, { maybeUndefined: true });

/** `all` with further facts of one host. */
export function withFactsOf(all: Value | undefined, delegate: string, facts: readonly (readonly [string, Value])[]): Dict {
  const byHost = all instanceof Dict ? all.copy() : new Dict();
  const earlier = byHost.get(delegate);
  return byHost.set(delegate, new Dict([...(earlier instanceof Dict ? earlier.entries() : []), ...facts]));
}

function over(known: Dict, below: Value | undefined, member: (own: Value, below: Value | undefined) => Value): Dict {
  const lower = (key: Value): Value | undefined => (below instanceof Dict ? below.get(key) : NOT_KNOWN);
  const dict = new Dict();
  dict.open = { cause: CAUSE, get: (key) => (known.has(key) ? member(known.get(key) ?? null, lower(key)) : lower(key)) };
  return dict;
}

/** `hostvars` with the delegated facts laid over it. */
export function withDelegatedFacts(hostvars: Value, all: Value | undefined): Value {
  if (!(all instanceof Dict) || !(hostvars instanceof Dict)) return hostvars;
  return over(all, hostvars, (facts, entry) => (facts instanceof Dict ? over(facts, entry, (value) => value) : NOT_KNOWN));
}
