import { perObject } from '../../base/cache';
import { wordList } from '../../base/words';
import { operandsOf } from '../../jinja/walk';
import { itemsOf, mapOf, textOf } from '../../model/values';
import type { YamlEntry, YamlNode } from '../../yaml/nodes';
import { fixIn } from '../engine/findings';
import type { Fix, Rule } from '../engine/rule';
import { clashAmong, constraintOf, type Constraint } from '../expressions/contradictions';
import { isShared, replaceWithList } from '../fixes/entry-edits';
import { asItem, bracedOf } from './conditions';
import { roleWithMap } from './examples';
import { conditionItems, packageMapsIn, type CheckedMap } from './maps';
import { unmatchableReleases } from './unmatchable-releases';

const clashIn = perObject((value: YamlNode) => {
  const conditions = itemsOf(mapOf(value)?.get('enabled') ?? value).flatMap((item) => bracedOf(item) ?? []);
  return clashAmong(conditions.flatMap((each) => operandsOf(each.node, 'and').map((node) => constraintOf(each.at(node)))));
});

/** Items that each name a value were most likely meant as alternatives. */
function joinWithOr(map: CheckedMap, entry: YamlEntry, clash: readonly Constraint[]): Fix[] {
  const items = conditionItems(map, entry);
  const areAlternatives = clash.every(
    ({ expr, oneOf }) => expr.parent?.kind === 'output' && oneOf?.every((value) => typeof value !== 'boolean'),
  );
  if (!areAlternatives || map.form !== 'conditions' || isShared(entry) || items.some((item) => item.file.slice(item).includes('\n')))
    return [];
  const scalars = clash.map(({ expr }) => expr.site.scalar);
  const joined = asItem(clash.map(({ expr }) => expr.source).join(' or '), scalars[0]);
  const kept = items.flatMap((item) => (item === scalars[0] ? joined : scalars.some((each) => each === item) ? [] : item.file.slice(item)));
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
        if (map.form === 'structured') unmatchableReleases(entry).forEach(context.report);
        const clash = conditionItems(map, entry).length > 0 ? clashIn(entry.value) : undefined;
        const places = clash?.map(({ expr }) => expr.location) ?? [];
        const location = places.pop();
        if (!clash || !location) continue;
        const parts = wordList(clash.map(({ expr }) => `\`${expr.source}\``));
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
