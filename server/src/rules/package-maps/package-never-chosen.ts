import { wordList } from '../../base/words';
import { locate, textOf } from '../../model/values';
import type { YamlEntry } from '../../yaml/nodes';
import { fixIn } from '../engine/findings';
import type { Fix, Rule } from '../engine/rule';
import { isShared, replaceWithList } from '../fixes/entry-edits';
import { asItem, bracedOf, sourceOf } from './conditions';
import { contradictionIn, type Constraint } from './contradictions';
import { roleWithMap } from './examples';
import { conditionItems, packageMapsIn, type CheckedMap } from './maps';
import { unmatchableReleases } from './unmatchable-releases';

/** Items that each name a value were most likely meant as alternatives. */
function joinWithOr(map: CheckedMap, entry: YamlEntry, clash: readonly Constraint[]): Fix[] {
  const items = conditionItems(map, entry);
  const areAlternatives = clash.every(
    ({ from, node, oneOf }) => node === from.expression && oneOf?.every((value) => typeof value !== 'boolean'),
  );
  if (!areAlternatives || map.form !== 'conditions' || isShared(entry) || items.some((item) => item.file.slice(item).includes('\n')))
    return [];
  const joined = asItem(clash.map(({ from, node }) => sourceOf(from, node)).join(' or '), clash[0]?.from.scalar);
  const kept = items.flatMap((item) =>
    item === clash[0]?.from.scalar ? [joined] : clash.some(({ from }) => from.scalar === item) ? [] : [item.file.slice(item)],
  );
  return [fixIn(map.node, 'Join the conditions with `or`', false, replaceWithList(map.node, entry, kept))];
}

export const packageNeverChosen: Rule = {
  id: 'package-never-chosen',
  manual: {
    summary: 'A package that no host can get, whatever the options, because its conditions contradict each other.',
    why: `
      All the conditions of an entry must hold. Two families in two items, a distribution with another's family or code name, or a range of
      versions with nothing in it, therefore match no host, and the package is silently left out. So it is in the structured form with
      \`22.04\` under \`major_versions\`. An entry for a release or a system that Rolecast does not know is not reported.`,
    bad: roleWithMap(`
        rsync:
          - "{{ ansible_facts.os_family == 'Debian' }}"
          - "{{ ansible_facts.os_family == 'RedHat' }}"`),
    good: roleWithMap(`
        rsync:
          - "{{ ansible_facts.os_family in ['Debian', 'RedHat'] }}"`),
    scenario: { hosts: ['debian-12', 'rocky-9'] },
  },
  checkFile(context) {
    for (const map of packageMapsIn(context)) {
      // Under the test `any`, the items are alternatives.
      if (map.form === 'conditions' && !map.isTestedByAll && map.readers.some((text) => /\bis\s+any\b|[.'"]any['"]/.test(text))) continue;
      for (const entry of map.node.entries) {
        for (const { node, distribution, why } of map.form === 'structured' ? unmatchableReleases(entry) : []) {
          context.report({ location: node, severity: 'warning', message: `This matches no host of \`${distribution}\`: ${why}` });
        }
        const clash = contradictionIn(conditionItems(map, entry).flatMap((item) => bracedOf(item) ?? []));
        const places = clash?.flatMap(({ from, node }) => locate(from.template, node) ?? []) ?? [];
        const location = places.pop();
        if (!clash || !location) continue;
        const parts = wordList(clash.map(({ from, node }) => `\`${sourceOf(from, node)}\``));
        context.report({
          location,
          severity: 'warning',
          message: `No host gets \`${textOf(entry.key) ?? ''}\`: ${parts} cannot hold together. If they are alternatives, join them with \`or\`.`,
          related: places.map((place) => ({ location: place, message: 'This must hold too.' })),
          fixes: () => joinWithOr(map, entry, clash),
        });
      }
    }
  },
};
