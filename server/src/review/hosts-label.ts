import { groupBy } from '../base/cache';
import { firstFew } from '../base/words';
import { describeHosts } from '../catalog/host-groups';
import type { Host } from '../catalog/hosts';
import { machineOf } from '../plan/query/setup';

const MAX_LISTED_HOSTS = 4;

/** A machine is named with its systems only if some of those that it may run are not meant. */
function machineNames(ids: readonly string[], among: readonly Host[]): string[] {
  return [...groupBy(among, machineOf)].flatMap(([machine, hosts]) => {
    const meant = hosts.map(({ id }) => id).filter((id) => ids.includes(id));
    return machine === undefined ? [] : meant.length === hosts.length ? machine : meant;
  });
}

/** A few hosts by their ids, and more in words. */
export function hostsLabel(ids: readonly string[], among: readonly Host[]): string {
  if (ids.length === among.length && ids.length > 1) return 'all hosts';
  // The controller and single machines may stand beside the systems.
  const systems = among.filter((host) => machineOf(host) === undefined);
  if (systems.length < among.length) {
    const ofSystems = ids.filter((id) => systems.some((host) => host.id === id));
    const ofMachines = machineNames(ids, among);
    return [ofSystems.length > 0 ? hostsLabel(ofSystems, systems) : [], ofMachines.length > 0 ? firstFew(ofMachines, MAX_LISTED_HOSTS) : []]
      .flat()
      .join(', ');
  }
  return ids.length <= MAX_LISTED_HOSTS ? ids.join(', ') : describeHosts(ids, among);
}
