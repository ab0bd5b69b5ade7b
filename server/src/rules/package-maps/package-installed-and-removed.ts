import { KeyedCache } from '../../base/cache';
import type { Location } from '../../base/source';
import { namesBehindArguments, namesReadBy, originsOfText } from '../../plan/query/scope';
import type { Rule, Visit } from '../engine/rule';
import { packageVisits } from '../visits/arguments';
import { packageMapsOfTarget, type CheckedMap } from './maps';

const example = (condition: string): string => `
      - name: Manage the packages
        package:
          name: "{{ item.map | dict2items | selectattr('value', 'all') | map(attribute='key') }}"
          state: "{{ item.state }}"
        loop:
          - { map: "{{ pkgs_to_remove }}", state: absent }
          - { map: "{{ pkgs }}", state: present }
      #- vars/main.yml
      pkgs_to_remove:
        chrony:
          - "{{ ansible_facts.distribution == 'Ubuntu' }}"
      pkgs:
        chrony:
          - "{{ ${condition} }}"`;

/** One looped task often reads both maps, each in an item of its own. */
function placeOf(maps: readonly CheckedMap[], { step, run }: Visit, name: string, isRemoval: boolean): Location {
  const places = originsOfText(step, run, name);
  const items = step.task.loop?.value;
  const item = Array.isArray(items) ? items[step.runs.indexOf(run)] : undefined;
  const read = item === undefined ? namesBehindArguments(step, run) : namesReadBy(step.scope, (templar) => templar.expand(item));
  const fitting = places.filter((place) => maps.some((map) => read.has(map.name) && map.node.entry(name)?.key === place));
  const written = fitting.length > 0 ? fitting : places.filter((place) => isRemoval || place.file.slice(place) === name);
  return written.at(isRemoval ? 0 : -1) ?? step.task.node;
}

export const packageInstalledAndRemoved: Rule = {
  id: 'package-installed-and-removed',
  manual: {
    summary: 'A package of a package map that a host both gets and loses.',
    why: 'The later task undoes the earlier. Every run then changes the host, and a service loses its program in between.',
    bad: example("ansible_facts.os_family == 'Debian'"),
    good: example("ansible_facts.distribution == 'Debian'"),
    scenario: { hosts: ['debian-12', 'ubuntu-24.04'] },
  },
  check(context) {
    const maps = packageMapsOfTarget(context);
    const keys = maps.flatMap(({ node }) => node.entries.map(({ key }) => key));
    if (keys.length === 0) return;
    const lists = new Set(packageVisits(context).map(({ run }) => run.packages ?? []));
    const removed = [...lists].flatMap((list) => list.filter(({ state }) => state === 'absent')).map(({ name }) => name);
    const names = new Set(removed.filter((name) => keys.some((key) => key.value === name)));
    const seen = new KeyedCache<{ removal?: Visit; installation?: Visit }>();
    for (const visit of names.size > 0 ? packageVisits(context) : []) {
      for (const { name, state, manager, verdict } of visit.run.packages ?? []) {
        if (verdict !== 'runs' || state === 'unknown' || !names.has(name)) continue;
        const isRemoval = state === 'absent';
        const last = seen.get([visit.plan, manager === 'pip', name], () => ({}));
        last[isRemoval ? 'removal' : 'installation'] = visit;
        if (!last.removal || !last.installation) continue;
        const [removal, installation] = [placeOf(maps, last.removal, name, true), placeOf(maps, last.installation, name, false)];
        if (removal === installation || !keys.some((key) => key === removal || key === installation)) continue;
        context.reportOn(visit, {
          key: name,
          location: removal,
          severity: 'warning',
          evenIfHandled: true,
          message: (hosts) =>
            `\`${name}\` is ${isRemoval ? 'installed and then removed' : 'removed and then installed'} on ${hosts}, in every run. Make the two conditions exclude each other.`,
          related: [{ location: installation, message: 'It is installed here.' }],
        });
      }
    }
  },
};
