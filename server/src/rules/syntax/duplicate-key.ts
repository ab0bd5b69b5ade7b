import { lineOf } from '../../base/source';
import { CONDITION_KEYWORDS } from '../../model/keywords';
import { itemsOf, textOf } from '../../model/values';
import { duplicatesIn, type Duplicate } from '../../yaml/duplicates';
import { formatScalar } from '../../yaml/edit';
import type { YamlEntry, YamlScalar } from '../../yaml/nodes';
import { sameData } from '../../yaml/same-data';
import { fixIn } from '../engine/findings';
import type { Fix, Rule } from '../engine/rule';
import { isShared, removeKeepingComments, replaceWithList } from '../fixes/entry-edits';
import { eitherOf } from '../package-maps/conditions';
import { packageMapsIn } from '../package-maps/maps';

/** Both entries' items as one list, in the place of the entry that Ansible keeps. */
function merge({ map, lost, kept }: Duplicate, title: string, items: readonly string[] | undefined): Fix[] {
  if (!items || isShared(lost) || isShared(kept)) return [];
  return [fixIn(map, title, false, [...removeKeepingComments(map, lost), ...replaceWithList(map, kept, items)])];
}

function itemsOfBoth({ map, lost, kept }: Duplicate): string[] | undefined {
  const items = [lost, kept].flatMap(({ value }) => itemsOf(value));
  const textOfItem = (item: YamlScalar): string =>
    typeof item.value === 'string' ? formatScalar(item.value.trim(), item.style, map.flow) : item.file.slice(item);
  return items.every((item): item is YamlScalar => item.kind === 'scalar' && !item.tag) ? items.map(textOfItem) : undefined;
}

function fixesFor(duplicate: Duplicate, isSame: boolean, isPackage: boolean): Fix[] {
  const { map, lost, kept } = duplicate;
  const remove = (entry: YamlEntry, title: string): Fix[] =>
    isShared(entry) && entry.value.start >= entry.span.start ? [] : [fixIn(map, title, isSame, removeKeepingComments(map, entry))];
  if (isSame) return remove(kept, 'Remove the repeated entry');
  const key = String(kept.key.value);
  const isList =
    CONDITION_KEYWORDS.has(key) || /^(that|tags|notify)$/.test(key) || (lost.value.kind === 'seq' && kept.value.kind === 'seq');
  return [
    ...(isPackage ? merge(duplicate, 'Merge the two entries with `or`', eitherOf(lost.value, kept.value)) : []),
    ...(isList && !isPackage ? merge(duplicate, 'Merge the two into one list', itemsOfBoth(duplicate)) : []),
    ...remove(lost, `Remove the entry on line ${lineOf(lost.key)}, which is ignored`),
  ];
}

export const duplicateKey: Rule = {
  id: 'duplicate-key',
  manual: {
    summary: 'A key that a mapping has twice.',
    why: `
      Ansible keeps the last value and drops the others: a second \`when\` replaces the first, and a package that is listed twice goes only to
      the hosts of its last entry. In a package map, the fix merges the entries with \`or\`. Two equal values are only a hint.`,
    bad: `
      - name: Start the timer
        service: { name: fstrim.timer, state: started }
        when: ansible_facts.service_mgr == 'systemd'
        when: ansible_facts.os_family == 'Debian'`,
    good: `
      - name: Start the timer
        service: { name: fstrim.timer, state: started }
        when:
          - ansible_facts.service_mgr == 'systemd'
          - ansible_facts.os_family == 'Debian'`,
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  checkFile(context) {
    for (const duplicate of context.document?.root ? duplicatesIn(context.document.root) : []) {
      const { map, lost, kept } = duplicate;
      const [name, line] = [`\`${textOf(kept.key) ?? 'null'}\``, lineOf(lost.key)];
      const isSame = sameData(lost.value, kept.value);
      const isRefused = context.project.ansibleConfig?.duplicateKeyFails;
      const isPackage = packageMapsIn(context).some(({ node, form }) => node === map && form === 'conditions');
      const consequence = isPackage
        ? 'so the hosts of the first do not get the package. Merge them with `or`'
        : 'and ignores the first. Merge them, or remove one';
      const fate = isSame ? ', with the same value. Remove one.' : `. Ansible keeps only this entry, ${consequence}.`;
      context.report({
        location: kept.key,
        severity: isRefused ? 'error' : isSame ? 'hint' : 'warning',
        message: `${name} is on line ${line} already${isRefused ? ', and with `duplicate_dict_key = error` Ansible refuses the file. Remove one.' : fate}`,
        related: [{ location: lost.key, message: 'The entry that is ignored.' }],
        fixes: () => fixesFor(duplicate, isSame, isPackage),
      });
    }
  },
};
