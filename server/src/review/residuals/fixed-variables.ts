import { cached, perObject } from '../../base/cache';
import { isGlobal, isLookupFunction } from '../../jinja/globals';
import { findDeep } from '../../jinja/python';
import { Template } from '../../jinja/template';
import type { Definition } from '../../model/variables';
import { provenanceOfVariable } from '../../plan/query/provenance';
import { isGivenLevel, isOptionLevel, type Scope } from '../../plan/query/scope';

/** The variables that Ansible sets, and that are the same however it is run. */
const FIXED_MAGIC = /^(role_(name|path)|ansible_(role_name|version|collection_name)|playbook_dir)$/;

/** The words of a definition's templates that have no branch, and so read all the variables that they name. */
const wordsAlwaysRead = perObject(({ value }: Definition): readonly string[] => {
  const words = new Set<string>();
  findDeep(value, (part) => {
    const own: string[] = (part instanceof Template ? part.source.match(/(?<![.'"\w])\w+/g) : undefined) ?? [];
    if (!own.some((word) => word === 'if' || word === 'and' || word === 'or')) for (const word of own) words.add(word);
  });
  return [...words];
});

function restsOnFactsAlone(scope: Scope, name: string): boolean {
  const { options, inputs, variables } = provenanceOfVariable(scope, name);
  return (
    inputs.size === 0 &&
    [...options].every((each) => isGivenLevel(scope.binding(each)?.level)) &&
    !variables.has('group_names') &&
    !variables.has('groups')
  );
}

/** What a task or a loop has set was made once, whoever reads it. */
const ofValues = new WeakMap<Definition, boolean>();

/** Whether no option, group or input could give a variable another value on this host. */
export function isFixed(scope: Scope, name: string): boolean {
  const binding = scope.binding(name);
  // Counts as a read, for the caches.
  scope.find(name);
  if (!binding) return name === 'omit' || (isGlobal(name) && !isLookupFunction(name));
  const { level, definition } = binding;
  if (level === 'fact' || isGivenLevel(binding?.level)) return true;
  if (level === 'magic') return FIXED_MAGIC.test(name);
  if (level === 'loop' || level === 'set_fact') return cached(ofValues, definition, () => restsOnFactsAlone(scope, name));
  const isOption = (word: string): boolean => isOptionLevel(scope.binding(word)?.level);
  return !isOptionLevel(level) && !wordsAlwaysRead(definition).some(isOption) && restsOnFactsAlone(scope, name);
}
