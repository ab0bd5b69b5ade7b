import { firstFew } from '../base/words';
import { describeHosts } from '../catalog/host-groups';
import type { Host } from '../catalog/hosts';
import { machineOf } from '../plan/query/setup';

const MAX_LISTED_HOSTS = 4;

/** A few hosts by their ids, and more in words. */
export function hostsLabel(ids: readonly string[], among: readonly Host[]): string {
  if (ids.length === among.length && ids.length > 1) return 'all hosts';
  // The controller may stand beside the systems.
  const systems = among.filter((host) => machineOf(host) === undefined);
  if (systems.length < among.length)
    return ids.every((id) => systems.some((host) => host.id === id)) ? hostsLabel(ids, systems) : firstFew(ids, MAX_LISTED_HOSTS);
  return ids.length <= MAX_LISTED_HOSTS ? ids.join(', ') : describeHosts(ids, among);
}
