import type { Location } from '../../base/source';
import { textOf } from '../../model/values';
import { isRemovalMap } from '../../plan/query/explain-package';
import { originsOfText } from '../../plan/query/scope';
import type { HostPlan } from '../../plan/query/steps';
import type { Visit } from '../engine/context';
import type { Rule } from '../engine/rule';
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

const isRemovalState = (state: string): boolean => state === 'absent' || state === 'removed';

/** One looped task often reads both maps, so their names must tell them apart. */
function placeOf(maps: readonly CheckedMap[], { step, run }: Visit, name: string, isRemoval: boolean): Location {
  const places = originsOfText(step, run, name);
  const fits = (place: Location): boolean => maps.some((map) => isRemovalMap(map) === isRemoval && map.node.entry(name)?.key === place);
  return places.find(fits) ?? (isRemoval ? places[0] : places.findLast((place) => place.file.slice(place) === name)) ?? step.task.node;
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
    const mapped = new Set(keys.map(textOf));
    const removed = [...new Set(context.visits.map(({ run }) => run.packages))].flatMap(
      (all) => all?.filter(({ state }) => isRemovalState(state)) ?? [],
    );
    const names = new Set(removed.map(({ name }) => name).filter((name) => mapped.has(name)));
    if (names.size === 0) return;
    const seen = new Map<HostPlan, Map<string, Visit>>();
    for (const visit of context.visits) {
      for (const { name, state, manager, verdict } of visit.run.packages ?? []) {
        if (verdict !== 'runs' || state === 'unknown' || !names.has(name) || visit.run.delegate !== undefined) continue;
        const ofPlan = seen.get(visit.plan) ?? new Map<string, Visit>();
        const keyOf = (isRemoval: boolean): string => `${isRemoval} ${manager === 'pip'} ${name}`;
        const isRemoval = isRemovalState(state);
        seen.set(visit.plan, ofPlan.set(keyOf(isRemoval), visit));
        const earlier = ofPlan.get(keyOf(!isRemoval));
        if (!earlier) continue;
        const removal = placeOf(maps, isRemoval ? visit : earlier, name, true);
        const installation = placeOf(maps, isRemoval ? earlier : visit, name, false);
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
