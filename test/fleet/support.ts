import { findHost } from '../../server/src/catalog/hosts';

/** What `ansible -m setup --tree` writes for a machine that runs a built-in host. */
export function factsOf(id: string, more: object = {}) {
  const facts = Object.entries({ ...findHost(id)!.facts, ...more }).map(([name, value]) => [`ansible_${name}`, value]);
  return JSON.stringify({ ansible_facts: Object.fromEntries(facts) });
}
